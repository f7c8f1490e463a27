// Draws a student's variant: their own values for the quantities that the assignment varies.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_VARIANT_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_VARIANT_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/grading/assignment/assignment.h"
#include "core/model/values.h"

namespace atwood {

// The values that `vary` draws for `student`; none if `student` is empty. A fault in a range gives
// INVALID_ARGUMENT with a Diagnostic, whoever the student is. A `secret` joins the assignment's
// seed, so that the values cannot be worked out from the file.
absl::StatusOr<std::vector<Setting>> DrawVariant(const Assignment& assignment,
                                                 absl::string_view student,
                                                 absl::string_view secret = "");

// The indices of part.options in the order that `student` sees; none if `student` is empty. It
// depends on their keys, and not on their order in the file.
absl::StatusOr<std::vector<int>> DrawOptionOrder(const Assignment& assignment, const Part& part,
                                                 absl::string_view student,
                                                 absl::string_view secret = "");

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_VARIANT_H_
