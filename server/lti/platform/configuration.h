// What this tool asks of a platform: its addresses, scopes, placements and custom variables.

#ifndef ATWOOD_SERVER_LTI_PLATFORM_CONFIGURATION_H_
#define ATWOOD_SERVER_LTI_PLATFORM_CONFIGURATION_H_

#include <string>

#include "server/jwt/jose.h"

namespace atwood::server {

inline constexpr char kToolConfiguration[] =
    "https://purl.imsglobal.org/spec/lti-tool-configuration";

// `base_url` is the lab's, with its last slash.

// The body of a Dynamic Registration, for a platform that has this OpenID configuration.
Json RegistrationFor(const std::string& base_url, const Json& openid);
// A developer key, in Canvas's own format.
Json CanvasKey(const std::string& base_url);

// The `product_family_code` of an OpenID configuration: "canvas", "moodle" and so on.
std::string FamilyOf(const Json& openid);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_PLATFORM_CONFIGURATION_H_
