// The handlers of GradingService, and the grading of one answer, which courses use too.

#ifndef ATWOOD_SERVER_GRADING_GRADING_H_
#define ATWOOD_SERVER_GRADING_GRADING_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "atwood/v1/grading.pb.h"
#include "server/work/job.h"
#include "server/work/source.h"

namespace atwood::server {

absl::StatusOr<v1::GetProblemResponse> GetProblem(const v1::GetProblemRequest& request,
                                                  const CallContext& context);
absl::StatusOr<v1::PreviewAnswerResponse> PreviewAnswer(const v1::PreviewAnswerRequest& request,
                                                        const CallContext& context);
absl::StatusOr<v1::GradeAnswerResponse> GradeAnswer(const v1::GradeAnswerRequest& request,
                                                    const CallContext& context);
std::unique_ptr<Job> GradeClass(const v1::GradeClassRequest& request, const CallContext& context);
std::unique_ptr<Source> CheckAssignment(const v1::CheckAssignmentRequest& request,
                                        const CallContext& context);

// Grades one answer, and counts its verdict. `lagrangian` may be null. Thread-safe.
absl::StatusOr<v1::Grade> GradeOne(absl::string_view student, absl::string_view part,
                                   const v1::Answer& answer, const v1::Answer* lagrangian,
                                   const Grader& grader, Metrics& metrics);
// A spreadsheet or a phone may have changed the id `student`. If a wrong answer is right for a
// likely original id, returns a remark for the instructor, and otherwise nothing. Thread-safe.
std::string DoubtAboutId(absl::string_view student, absl::string_view part,
                         const v1::Answer& answer, const Grader& grader);
// How an answer is read. `part` is an index of the assignment's parts.
v1::Reading PreviewOne(const Grader& grader, int part, absl::string_view student,
                       const v1::Answer& answer);
// An answer to the choice `part` of `earlier`, as the labels under which `student` sees the same
// options in `grader`. Nothing if it cannot be read, or if one of those options is gone.
std::optional<v1::Answer> Relabelled(const Grader& earlier, const Grader& grader,
                                     absl::string_view student, absl::string_view part,
                                     const v1::Answer& answer);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_GRADING_GRADING_H_
