// Routines that are written around those of a tape, such as the step of a method, with registers of
// their own after the tape's.

#ifndef ATWOOD_CORE_KERNEL_TAPE_SUPPLEMENT_H_
#define ATWOOD_CORE_KERNEL_TAPE_SUPPLEMENT_H_

#include <array>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/kernel/tape/tape.h"

namespace atwood {

struct Supplement {
  int register_count = 0;                        // With all that come before its own.
  std::vector<std::pair<int, Lanes>> constants;  // Those that could not be shared.
  // Whoever writes it numbers these, and says what they mean.
  std::vector<Routine> routines;
  std::vector<Block> blocks;
};

// Those of one tape. Each is written when it is first wanted, and is then shared by every run.
class Supplements {
 public:
  using Key = std::array<int, 3>;

  // Thread-safe. The result lasts as long as this does.
  const Supplement& Get(const Key& key, absl::FunctionRef<Supplement()> write) const {
    std::unique_lock lock(mutex_);
    if (const auto found = written_.find(key); found != written_.end()) return found->second;
    // Nobody waits for this. If two write it at once, the first to finish is kept.
    lock.unlock();
    Supplement supplement = write();
    lock.lock();
    return written_.try_emplace(key, std::move(supplement)).first->second;
  }

  size_t bytes() const {
    const std::lock_guard lock(mutex_);
    size_t total = 0;
    for (const auto& [key, each] : written_) {
      total += each.constants.capacity() * sizeof(each.constants[0]);
      for (const Routine& routine : each.routines) total += sizeof routine + routine.bytes();
    }
    return total;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Key, Supplement> written_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_TAPE_SUPPLEMENT_H_
