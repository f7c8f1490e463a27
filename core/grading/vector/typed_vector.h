// A vector of numbers as a student types it: `(3, 4) m/s`, `3 m/s i + 4 m/s j`, `v_x = 3, v_y = 4`.

#ifndef ATWOOD_CORE_GRADING_VECTOR_TYPED_VECTOR_H_
#define ATWOOD_CORE_GRADING_VECTOR_TYPED_VECTOR_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace atwood {

// The text of each of the `size` components, for ReadTypedNumber, with any factor or unit that was
// written once for all of them. A fault gives INVALID_ARGUMENT with a Diagnostic.
absl::StatusOr<std::vector<std::string>> SplitTypedVector(absl::string_view typed, size_t size);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_VECTOR_TYPED_VECTOR_H_
