// The handlers of CourseService that delete, restore and copy. course.proto says what each does.

#ifndef ATWOOD_SERVER_COURSE_LIFE_CALLS_H_
#define ATWOOD_SERVER_COURSE_LIFE_CALLS_H_

#include "absl/status/statusor.h"
#include "atwood/v1/course.pb.h"
#include "server/course/course_context.h"

namespace atwood::server {

absl::StatusOr<v1::DeleteAssignmentResponse> DeleteAssignment(
    const v1::DeleteAssignmentRequest& request, const CourseContext& context);
absl::StatusOr<v1::RestoreAssignmentResponse> RestoreAssignment(
    const v1::RestoreAssignmentRequest& request, const CourseContext& context);

absl::StatusOr<v1::CopyCourseResponse> CopyCourse(const v1::CopyCourseRequest& request,
                                                  const CourseContext& context);
absl::StatusOr<v1::ListTaughtCoursesResponse> ListTaughtCourses(
    const v1::ListTaughtCoursesRequest& request, const CourseContext& context);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_LIFE_CALLS_H_
