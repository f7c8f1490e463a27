// The handlers of CourseService for the class list. course.proto says what each does.

#ifndef ATWOOD_SERVER_LTI_MEMBERS_CALLS_H_
#define ATWOOD_SERVER_LTI_MEMBERS_CALLS_H_

#include "absl/status/statusor.h"
#include "atwood/v1/class_list.pb.h"
#include "server/course/course_context.h"

namespace atwood::server {

absl::StatusOr<v1::ListStudentsResponse> ListStudents(const v1::ListStudentsRequest& request,
                                                      const CourseContext& context);
absl::StatusOr<v1::ImportClassListResponse> ImportClassList(
    const v1::ImportClassListRequest& request, const CourseContext& context);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_MEMBERS_CALLS_H_
