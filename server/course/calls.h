// The handlers of CourseService. course.proto says what each does.

#ifndef ATWOOD_SERVER_COURSE_CALLS_H_
#define ATWOOD_SERVER_COURSE_CALLS_H_

#include "absl/status/statusor.h"
#include "atwood/v1/course.pb.h"
#include "server/course/course_context.h"

namespace atwood::server {

absl::StatusOr<v1::PublishAssignmentResponse> PublishAssignment(
    const v1::PublishAssignmentRequest& sent, const CourseContext& context);
absl::StatusOr<v1::ListAssignmentsResponse> ListAssignments(
    const v1::ListAssignmentsRequest& request, const CourseContext& context);
absl::StatusOr<v1::GetAssignmentResponse> GetAssignment(const v1::GetAssignmentRequest& request,
                                                        const CourseContext& context);
absl::StatusOr<v1::SetExtensionResponse> SetExtension(const v1::SetExtensionRequest& request,
                                                      const CourseContext& context);
absl::StatusOr<v1::ListExampleAssignmentsResponse> ListExampleAssignments(
    const v1::ListExampleAssignmentsRequest& request, const CourseContext& context);

absl::StatusOr<v1::PreviewSubmissionResponse> PreviewSubmission(
    const v1::PreviewSubmissionRequest& request, const CourseContext& context);
absl::StatusOr<v1::SubmitAnswerResponse> SubmitAnswer(const v1::SubmitAnswerRequest& request,
                                                      const CourseContext& context);
absl::StatusOr<v1::ListAttemptsResponse> ListAttempts(const v1::ListAttemptsRequest& request,
                                                      const CourseContext& context);
absl::StatusOr<v1::GetSubmittedAnswerResponse> GetSubmittedAnswer(
    const v1::GetSubmittedAnswerRequest& request, const CourseContext& context);

absl::StatusOr<v1::RegradeAssignmentResponse> RegradeAssignment(
    const v1::RegradeAssignmentRequest& request, const CourseContext& context);

absl::StatusOr<v1::ListScoresResponse> ListScores(const v1::ListScoresRequest& request,
                                                  const CourseContext& context);
absl::StatusOr<v1::ExportGradebookResponse> ExportGradebook(
    const v1::ExportGradebookRequest& request, const CourseContext& context);
absl::StatusOr<v1::GetCommonMistakesResponse> GetCommonMistakes(
    const v1::GetCommonMistakesRequest& request, const CourseContext& context);
absl::StatusOr<v1::ListUnsentScoresResponse> ListUnsentScores(
    const v1::ListUnsentScoresRequest& request, const CourseContext& context);
absl::StatusOr<v1::ResendScoresResponse> ResendScores(const v1::ResendScoresRequest& request,
                                                      const CourseContext& context);
absl::StatusOr<v1::DismissScoresResponse> DismissScores(const v1::DismissScoresRequest& request,
                                                        const CourseContext& context);
absl::StatusOr<v1::DeleteStudentResponse> DeleteStudent(const v1::DeleteStudentRequest& request,
                                                        const CourseContext& context);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_CALLS_H_
