// The handlers of LtiService. lti.proto says what each does.

#ifndef ATWOOD_SERVER_LTI_CALLS_H_
#define ATWOOD_SERVER_LTI_CALLS_H_

#include "absl/status/statusor.h"
#include "atwood/v1/lti.pb.h"
#include "server/course/course_context.h"

namespace atwood::server {

absl::StatusOr<v1::RegisterPlatformResponse> RegisterPlatform(
    const v1::RegisterPlatformRequest& request, const CourseContext& context);
absl::StatusOr<v1::ListPlatformsResponse> ListPlatforms(const v1::ListPlatformsRequest& request,
                                                        const CourseContext& context);
absl::StatusOr<v1::DeletePlatformResponse> DeletePlatform(const v1::DeletePlatformRequest& request,
                                                          const CourseContext& context);
absl::StatusOr<v1::InvitePlatformResponse> InvitePlatform(const v1::InvitePlatformRequest& request,
                                                          const CourseContext& context);
absl::StatusOr<v1::CreateDeepLinkResponse> CreateDeepLink(const v1::CreateDeepLinkRequest& request,
                                                          const CourseContext& context);

namespace lti_internal {

// A registration as it is to be stored, or what is wrong with it.
absl::StatusOr<v1::Platform> CheckedPlatform(v1::Platform platform);

}  // namespace lti_internal
}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_CALLS_H_
