// The calls of CourseService and LtiService, which atwood/v1/course.proto and lti.proto describe.

#ifndef ATWOOD_CLIENT_COURSES_H_
#define ATWOOD_CLIENT_COURSES_H_

#include <memory>

#include "absl/status/statusor.h"
#include "atwood/client/client.h"
#include "atwood/v1/course.pb.h"
#include "atwood/v1/lti.pb.h"

namespace atwood::client {

// Thread-safe. It shares the client's connection, and repeats calls as that does.
class Courses {
 public:
  explicit Courses(const Client& client) : connection_(client.connection_) {}

  absl::StatusOr<v1::PublishAssignmentResponse> PublishAssignment(
      const v1::PublishAssignmentRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListAssignmentsResponse> ListAssignments(
      const v1::ListAssignmentsRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::GetAssignmentResponse> GetAssignment(const v1::GetAssignmentRequest& request,
                                                          const CallOptions& options = {}) const;
  absl::StatusOr<v1::PreviewSubmissionResponse> PreviewSubmission(
      const v1::PreviewSubmissionRequest& request, const CallOptions& options = {}) const;
  // An empty `request_id` is filled in, so that the library's own repeats count once.
  absl::StatusOr<v1::SubmitAnswerResponse> SubmitAnswer(const v1::SubmitAnswerRequest& request,
                                                        const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListAttemptsResponse> ListAttempts(const v1::ListAttemptsRequest& request,
                                                        const CallOptions& options = {}) const;
  absl::StatusOr<v1::GetSubmittedAnswerResponse> GetSubmittedAnswer(
      const v1::GetSubmittedAnswerRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::SetExtensionResponse> SetExtension(const v1::SetExtensionRequest& request,
                                                        const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListExampleAssignmentsResponse> ListExampleAssignments(
      const v1::ListExampleAssignmentsRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListScoresResponse> ListScores(const v1::ListScoresRequest& request,
                                                    const CallOptions& options = {}) const;
  absl::StatusOr<v1::ExportGradebookResponse> ExportGradebook(
      const v1::ExportGradebookRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::GetCommonMistakesResponse> GetCommonMistakes(
      const v1::GetCommonMistakesRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::RegradeAssignmentResponse> RegradeAssignment(
      const v1::RegradeAssignmentRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListUnsentScoresResponse> ListUnsentScores(
      const v1::ListUnsentScoresRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::ResendScoresResponse> ResendScores(const v1::ResendScoresRequest& request,
                                                        const CallOptions& options = {}) const;
  absl::StatusOr<v1::DismissScoresResponse> DismissScores(const v1::DismissScoresRequest& request,
                                                          const CallOptions& options = {}) const;
  absl::StatusOr<v1::DeleteStudentResponse> DeleteStudent(const v1::DeleteStudentRequest& request,
                                                          const CallOptions& options = {}) const;
  absl::StatusOr<v1::FlagAnswerResponse> FlagAnswer(const v1::FlagAnswerRequest& request,
                                                    const CallOptions& options = {}) const;
  absl::StatusOr<v1::SetMarkResponse> SetMark(const v1::SetMarkRequest& request,
                                              const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListMarksResponse> ListMarks(const v1::ListMarksRequest& request,
                                                  const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListFlagsResponse> ListFlags(const v1::ListFlagsRequest& request,
                                                  const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListStudentsResponse> ListStudents(const v1::ListStudentsRequest& request,
                                                        const CallOptions& options = {}) const;
  absl::StatusOr<v1::ImportClassListResponse> ImportClassList(
      const v1::ImportClassListRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::DeleteAssignmentResponse> DeleteAssignment(
      const v1::DeleteAssignmentRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::RestoreAssignmentResponse> RestoreAssignment(
      const v1::RestoreAssignmentRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::CopyCourseResponse> CopyCourse(const v1::CopyCourseRequest& request,
                                                    const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListTaughtCoursesResponse> ListTaughtCourses(
      const v1::ListTaughtCoursesRequest& request, const CallOptions& options = {}) const;

  absl::StatusOr<v1::RegisterPlatformResponse> RegisterPlatform(
      const v1::RegisterPlatformRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::ListPlatformsResponse> ListPlatforms(const v1::ListPlatformsRequest& request,
                                                          const CallOptions& options = {}) const;
  absl::StatusOr<v1::InvitePlatformResponse> InvitePlatform(
      const v1::InvitePlatformRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::DeletePlatformResponse> DeletePlatform(
      const v1::DeletePlatformRequest& request, const CallOptions& options = {}) const;
  absl::StatusOr<v1::CreateDeepLinkResponse> CreateDeepLink(
      const v1::CreateDeepLinkRequest& request, const CallOptions& options = {}) const;

 private:
  std::shared_ptr<const cpp_internal::Connection> connection_;
};

}  // namespace atwood::client

#endif  // ATWOOD_CLIENT_COURSES_H_
