#include "core/model/dependencies.h"

#include <algorithm>
#include <string>

#include "absl/cleanup/cleanup.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

namespace atwood {
namespace {

absl::Status CycleError(absl::Span<const WrittenValue> definitions, absl::Span<const int> cycle) {
  std::vector<std::string> others;
  for (const int index : cycle.subspan(1)) others.push_back(definitions[index].name);
  const WrittenValue& first = definitions[cycle[0]];
  return BadInput(first.value.PlaceAt(),
                  absl::StrCat(Quoted(first.name), " is defined in terms of itself",
                               others.empty() ? "" : ", in a cycle through ", QuotedList(others)));
}

}  // namespace

absl::StatusOr<std::vector<int>> OrderByUse(absl::Span<const WrittenValue> definitions,
                                            Scope& scope,
                                            absl::FunctionRef<absl::Status(int)> read) {
  const int count = static_cast<int>(definitions.size());
  absl::flat_hash_map<std::string, int> index_of;
  for (int i = 0; i < count; ++i) index_of[definitions[i].name] = i;
  std::vector<std::vector<int>> uses(count);
  const absl::Cleanup stop_listening = [&] { scope.on_use = nullptr; };
  for (int i = 0; i < count; ++i) {
    scope.on_use = [&](const std::string& name) {
      if (const auto used = index_of.find(name); used != index_of.end()) {
        uses[i].push_back(used->second);
      }
    };
    ATWOOD_RETURN_IF_ERROR(read(i));
  }

  enum class State { kNew, kOnPath, kPlaced };
  std::vector<State> states(count, State::kNew);
  std::vector<int> order, path;
  for (int start = 0; start < count; ++start) {
    if (states[start] == State::kNew) path.push_back(start);
    while (!path.empty()) {
      const int top = path.back();
      states[top] = State::kOnPath;
      if (uses[top].empty()) {
        states[top] = State::kPlaced;
        order.push_back(top);
        path.pop_back();
        continue;
      }
      const int used = uses[top].back();
      uses[top].pop_back();
      if (states[used] == State::kOnPath) {
        const size_t first = std::find(path.begin(), path.end(), used) - path.begin();
        return CycleError(definitions, absl::MakeConstSpan(path).subspan(first));
      }
      if (states[used] == State::kNew) path.push_back(used);
    }
  }
  return order;
}

}  // namespace atwood
