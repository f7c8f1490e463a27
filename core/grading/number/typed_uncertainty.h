// A value with its uncertainty as a student types it: `9.81 ± 0.05 m/s^2`, `(9.81 +/- 0.05)e3`,
// `9.81(5)` or `9.81 m/s^2 ± 0.5%`.

#ifndef ATWOOD_CORE_GRADING_NUMBER_TYPED_UNCERTAINTY_H_
#define ATWOOD_CORE_GRADING_NUMBER_TYPED_UNCERTAINTY_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace atwood {

// Both are text for ReadTypedNumber, with any unit or power of ten that was written once for both.
struct ValueAndUncertainty {
  std::string value, uncertainty;
  bool percent = false;  // The uncertainty is a bare number of hundredths of the value.
};

// The usual readings of `typed`: one, or two for the likes of `9.81 ± 0.05 × 10^3`. A fault gives
// INVALID_ARGUMENT with a Diagnostic. `pure` says that the value may itself be a percentage.
absl::StatusOr<std::vector<ValueAndUncertainty>> SplitUncertainty(absl::string_view typed,
                                                                  bool pure);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_NUMBER_TYPED_UNCERTAINTY_H_
