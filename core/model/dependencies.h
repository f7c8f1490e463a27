// Puts definitions that may be given in any order into one in which each follows those it uses.

#ifndef ATWOOD_CORE_MODEL_DEPENDENCIES_H_
#define ATWOOD_CORE_MODEL_DEPENDENCIES_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/formula/tokens/scope.h"
#include "core/model/model.h"

namespace atwood {

// Calls `read` once for each of `definitions`, by index, and notes which of their names it looks up
// in `scope`. Returns the indices in an order that respects those uses, or an error that shows a
// cycle.
absl::StatusOr<std::vector<int>> OrderByUse(absl::Span<const WrittenValue> definitions,
                                            Scope& scope,
                                            absl::FunctionRef<absl::Status(int)> read);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_DEPENDENCIES_H_
