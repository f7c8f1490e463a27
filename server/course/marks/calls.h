// The handlers of CourseService for marks by hand, and for the flags by which students ask for one.

#ifndef ATWOOD_SERVER_COURSE_MARKS_CALLS_H_
#define ATWOOD_SERVER_COURSE_MARKS_CALLS_H_

#include "absl/status/statusor.h"
#include "atwood/v1/course.pb.h"
#include "server/course/course_context.h"

namespace atwood::server {

absl::StatusOr<v1::SetMarkResponse> SetMark(const v1::SetMarkRequest& request,
                                            const CourseContext& context);
absl::StatusOr<v1::ListMarksResponse> ListMarks(const v1::ListMarksRequest& request,
                                                const CourseContext& context);
absl::StatusOr<v1::FlagAnswerResponse> FlagAnswer(const v1::FlagAnswerRequest& request,
                                                  const CourseContext& context);
absl::StatusOr<v1::ListFlagsResponse> ListFlags(const v1::ListFlagsRequest& request,
                                                const CourseContext& context);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_MARKS_CALLS_H_
