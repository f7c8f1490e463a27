#include "core/kernel/tape/shared_constants.h"

#include <algorithm>
#include <mutex>
#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace atwood {
namespace {

Lanes shared_rows[kMostSharedConstants];

std::string_view BitsOf(absl::Span<const Lanes> rows) {
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(Lanes)};
}

}  // namespace

const Lanes* SharedConstants() { return shared_rows; }

std::optional<Block> ShareConstants(absl::Span<const Lanes> rows) {
  static std::mutex mutex;
  static auto& blocks = *new absl::flat_hash_map<std::string_view, Block>;
  static int used = 0;
  const std::lock_guard lock(mutex);
  if (const auto found = blocks.find(BitsOf(rows)); found != blocks.end()) return found->second;
  const int count = static_cast<int>(rows.size());
  if (count > kMostSharedConstants - used) return std::nullopt;
  std::ranges::copy(rows, shared_rows + used);
  const Block block{kFirstSharedConstant + used, count};
  blocks[BitsOf({shared_rows + used, rows.size()})] = block;
  used += count;
  return block;
}

}  // namespace atwood
