// The steps of an LTI 1.3 launch, which is OpenID Connect's login from a third party:
//
//   platform → login → the platform's auth URL → launch → the lab, with a token
//
// The login gives the browser a secret to keep, with the platform or in a cookie, and the launch
// wants it back. Nobody can then be signed in by a launch that another person began.

#ifndef ATWOOD_SERVER_LTI_TOOL_H_
#define ATWOOD_SERVER_LTI_TOOL_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/auth/key_ring.h"
#include "server/lti/platform/keys.h"
#include "server/net/exchange.h"
#include "server/store/database.h"

namespace atwood::server {

inline constexpr char kLoginPath[] = "/lti/login", kLaunchPath[] = "/lti/launch",
                      kKeysPath[] = "/lti/keys", kPemPath[] = "/lti/key.pem",
                      kRegisterPath[] = "/lti/register", kCanvasPath[] = "/lti/canvas.json";
inline constexpr absl::string_view kLtiPaths[] = {kLoginPath, kLaunchPath,   kKeysPath,
                                                  kPemPath,   kRegisterPath, kCanvasPath};

// A request for one of those pages.
struct LtiRequest {
  std::string field(const std::string& name) const {
    const auto found = fields.find(name);
    return found == fields.end() ? "" : found->second;
  }

  const HttpRequest& http;
  std::map<std::string, std::string> fields;  // Of its query or its form.
  std::string base_url;                       // Of the lab, with its last slash.
  absl::Time now;
  const KeyRing& ring;
  Database& database;
  PlatformKeys& platform_keys;
};

// It waits for the database and for the platform.
absl::StatusOr<HttpResponse> AnswerLti(const LtiRequest& request);
// The page that shows an error of AnswerLti to the user.
HttpResponse RefusalPage(const absl::Status& status, bool was_registering);

// If a launch has led to the lab with this `query`, the origins of its platform.
std::vector<std::string> FramingOrigins(const KeyRing& ring, absl::string_view query,
                                        absl::Time now);

namespace lti_internal {

absl::StatusOr<HttpResponse> AnswerRegistration(const LtiRequest& request);

}  // namespace lti_internal
}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_TOOL_H_
