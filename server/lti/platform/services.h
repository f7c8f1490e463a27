// A client for a platform's services, such as its gradebook and its class list. Like Ask, it calls
// only the origins that are registered for the platform, and waits for their answers.

#ifndef ATWOOD_SERVER_LTI_PLATFORM_SERVICES_H_
#define ATWOOD_SERVER_LTI_PLATFORM_SERVICES_H_

#include <algorithm>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "atwood/v1/lti.pb.h"
#include "server/jwt/jose.h"
#include "server/net/fetch.h"
#include "server/store/database.h"

namespace atwood::server {

// An OAuth 2 access token.
struct ServiceAccess {
  bool Allows(const std::string& scope) const { return std::ranges::count(scopes, scope) > 0; }

  std::string authorization;  // The whole header.
  std::vector<std::string> scopes;
  absl::Duration life;
};

// Gets a token for `scope`, and for `wished` too if the platform allows that. If it does not allow
// `scope`, the error is FAILED_PRECONDITION, and says that we may not do `purpose`: "send scores".
absl::StatusOr<ServiceAccess> RequestAccess(Database& database, const v1::Platform& platform,
                                            absl::string_view purpose, const std::string& scope,
                                            const std::string& wished = "");

// `url` with `fields` added to any query that it has.
std::string WithQuery(const std::string& url, const Fields& fields);

// Gets the JSON at `url`, which is of `media_type`, and each page that follows it by a Link header.
// Fails as Ask does, or with the first error of `take`. `what` names the service: "the class list".
absl::Status ReadPages(const v1::Platform& platform, const ServiceAccess& access,
                       absl::string_view what, std::string url, absl::string_view media_type,
                       absl::FunctionRef<absl::Status(const Json& page)> take);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_PLATFORM_SERVICES_H_
