#include "server/lti/platform/services.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/lti/platform/keys.h"
#include "server/lti/platform/platforms.h"

namespace atwood::server {
namespace {

constexpr absl::Duration kAssertionTime = absl::Minutes(5);
// A platform may give a list of thousands in one page, or in pages of ten.
constexpr size_t kMostPageBytes = 8 << 20;
constexpr size_t kMostPages = 1000;

absl::StatusOr<std::string> AskForToken(const v1::Platform& platform, const RsaKey& key,
                                        const std::string& scopes) {
  const absl::Time now = absl::Now();
  const std::string& audience = platform.token_audience();
  const Json claims = {{"iss", platform.client_id()},
                       {"sub", platform.client_id()},
                       {"aud", audience.empty() ? platform.token_url() : audience},
                       {"iat", absl::ToUnixSeconds(now - kBackdating)},
                       {"exp", absl::ToUnixSeconds(now + kAssertionTime)},
                       {"jti", RandomName()}};
  const std::string form = EncodeForm(
      {{"grant_type", "client_credentials"},
       {"client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"},
       {"client_assertion", key.Sign(claims)},
       {"scope", scopes}});
  return Ask(platform, "the platform's token service", platform.token_url(),
             {"Accept: application/json"}, form);
}

// Of a header such as `<URL>; rel="first", <URL>; rel="next"`. Empty if there is none. Moodle has
// written these with curly quotes, and with the URL escaped as for HTML.
std::string NextPage(absl::string_view links) {
  for (const absl::string_view link : absl::StrSplit(links, '<')) {
    const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(link, '>');
    const std::string rest = absl::StrReplaceAll(absl::AsciiStrToLower(parts.second),
                                                 {{"\"", ""}, {"“", ""}, {"”", ""}, {" ", ""}});
    if (absl::StrContains(rest, ";rel=next")) {
      return absl::StrReplaceAll(parts.first, {{"&amp;", "&"}});
    }
  }
  return "";
}

}  // namespace

absl::StatusOr<ServiceAccess> RequestAccess(Database& database, const v1::Platform& platform,
                                            absl::string_view purpose, const std::string& scope,
                                            const std::string& wished) {
  ATWOOD_ASSIGN_OR_RETURN(const RsaKey key, ToolKey(database));
  std::string asked = wished.empty() ? scope : absl::StrCat(scope, " ", wished);
  absl::StatusOr<std::string> text = AskForToken(platform, key, asked);
  // Canvas gives no token at all if one of the scopes is not allowed.
  if (!wished.empty() && !text.ok() && !absl::IsUnavailable(text.status())) {
    asked = scope;
    text = AskForToken(platform, key, asked);
  }
  absl::Status forbidden = absl::FailedPreconditionError(absl::StrCat(
      "the platform does not let this tool ", purpose, "; its administrator can allow that"));
  if (absl::StrContains(text.status().message(), "invalid_scope")) return forbidden;
  ATWOOD_RETURN_IF_ERROR(text.status());

  const Json grant = ParseJsonObject(*text).value_or(Json::object());
  const std::string token = StringMember(grant, "access_token").value_or("");
  if (token.empty() || !std::ranges::all_of(token, absl::ascii_isgraph)) {
    return absl::FailedPreconditionError("the platform's token service gave no token");
  }
  const auto life = grant.find("expires_in");
  const bool has_life = life != grant.end() && life->is_number();
  ServiceAccess access = {
      .authorization = absl::StrCat("Authorization: Bearer ", token),
      .scopes = absl::StrSplit(StringMember(grant, "scope").value_or(asked), ' '),
      .life = has_life ? absl::Seconds(life->get<double>()) : absl::Minutes(10)};
  if (!access.Allows(scope)) return forbidden;
  return access;
}

std::string WithQuery(const std::string& url, const Fields& fields) {
  return absl::StrCat(url, absl::StrContains(url, '?') ? "&" : "?", EncodeForm(fields));
}

absl::Status ReadPages(const v1::Platform& platform, const ServiceAccess& access,
                       absl::string_view what, std::string url, absl::string_view media_type,
                       absl::FunctionRef<absl::Status(const Json& page)> take) {
  const std::vector<std::string> headers = {access.authorization,
                                            absl::StrCat("Accept: ", media_type)};
  std::set<std::string> seen;
  while (!url.empty()) {
    if (!seen.insert(url).second || seen.size() > kMostPages) {
      return absl::FailedPreconditionError(absl::StrCat(what, " has pages without end"));
    }
    ATWOOD_ASSIGN_OR_RETURN(const Fetched answer,
                            AskWhole(platform, what, url, headers, "", kMostPageBytes));
    // A page may be a list, and our parser, which limits nesting, takes only objects.
    const absl::StatusOr<Json> wrapped =
        ParseJsonObject(absl::StrCat(R"({"page":)", answer.body, "}"));
    if (!wrapped.ok()) {
      return absl::FailedPreconditionError(
          absl::StrCat("the answer of ", what, " ", wrapped.status().message()));
    }
    ATWOOD_RETURN_IF_ERROR(take(wrapped->at("page")));
    url = NextPage(answer.links);
  }
  return absl::OkStatus();
}

}  // namespace atwood::server
