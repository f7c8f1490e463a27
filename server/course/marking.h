// Grades an answer by a published assignment, when it is submitted or regraded.

#ifndef ATWOOD_SERVER_COURSE_MARKING_H_
#define ATWOOD_SERVER_COURSE_MARKING_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "atwood/v1/grading.pb.h"
#include "core/grading/grader.h"
#include "server/course/course_context.h"
#include "server/course/records/assignments.h"

namespace atwood::server::course_internal {

// Equations follow through from a Lagrangian whose score counted before the attempt `before`. A
// student who has the credit for a right one thus gains nothing by sending an easy wrong one.
absl::StatusOr<v1::Grade> Mark(const CourseContext& context, const Published& published,
                               const Grader& grader, const std::string& student,
                               const std::string& part, const v1::Answer& answer, int64_t before);

// The answer to grade again for one that was given in the stored version `earlier`. That to a
// choice names the options by the labels that they have now; there is none if one of them is gone.
absl::StatusOr<std::optional<v1::Answer>> AsMeant(const CourseContext& context,
                                                  const Published& published, const Grader& grader,
                                                  int64_t earlier, const std::string& student,
                                                  const std::string& part, v1::Answer answer);

// Whether `part` is a number, a table or a choice of `grader`, for which `student` was shown other
// values or labels in the stored version `earlier`.
absl::StatusOr<bool> HadOtherValues(const CourseContext& context, const Published& published,
                                    const Grader& grader, int64_t earlier,
                                    const std::string& student, const std::string& part);

}  // namespace atwood::server::course_internal

#endif  // ATWOOD_SERVER_COURSE_MARKING_H_
