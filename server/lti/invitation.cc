// Dynamic Registration, by invitation. A platform opens the invitation's address with that of its
// OpenID configuration. We fetch the configuration, post our own, and are told our client id.

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/course/records/assignments.h"
#include "server/log/logging.h"
#include "server/lti/calls.h"
#include "server/lti/pages.h"
#include "server/lti/platform/configuration.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/tickets.h"
#include "server/lti/tool.h"

namespace atwood::server {
namespace lti_internal {
namespace {

constexpr char kInvitationPurpose[] = "lti invitation";
constexpr int kUsualInvitationDays = 7, kMostInvitationDays = 90;

// Anybody can serve a configuration that names another's issuer, but not from the issuer's address.
absl::Status CheckIsOfIssuer(const std::string& url, const std::string& issuer) {
  const std::string path = absl::AsciiStrToLower(url.substr(0, url.find('?')));
  const bool may_climb = absl::StrContains(path, "..") || absl::StrContains(path, "%2e");
  if (OriginOf(issuer).ok() && !absl::StrContains(issuer, '?') && !may_climb &&
      absl::StartsWith(url, absl::StrCat(absl::StripSuffix(issuer, "/"), "/"))) {
    return absl::OkStatus();
  }
  return absl::PermissionDeniedError(absl::StrCat(
      "the platform's configuration is not at the address of the issuer ", Quoted(issuer)));
}

// What a stranger's address answers is not quoted, since it may be a host of our own network.
absl::StatusOr<Json> FetchConfiguration(const std::string& url,
                                        const std::vector<std::string>& headers) {
  const absl::StatusOr<Fetched> answer = Fetch(url, headers, "");
  if (!answer.ok()) {
    return absl::UnavailableError(absl::StrCat(
        "the platform's configuration could not be reached: ", answer.status().message()));
  }
  absl::StatusOr<Json> openid = ParseJsonObject(answer->body);
  if (answer->status == 200 && openid.ok()) return openid;
  return absl::FailedPreconditionError(absl::StrCat(
      "the platform gave no OpenID configuration; it answered with status ", answer->status));
}

absl::StatusOr<std::string> EndpointOf(const Json& openid, const char* name,
                                       const std::string& configuration_url) {
  std::string url = StringMember(openid, name).value_or("");
  const absl::Status fit = CheckReferral(configuration_url, url);
  if (fit.ok()) return url;
  return BadInput({}, absl::StrCat("the platform's `", name, "` ", fit.message()));
}

// `issuer` is the one that was invited, or empty for any.
absl::StatusOr<v1::Platform> RegisterWith(const LtiRequest& request, const std::string& issuer) {
  const std::string url = request.field("openid_configuration");
  const std::string token = request.field("registration_token");
  if (const absl::Status fit = CheckReferral(issuer.empty() ? request.base_url : issuer, url);
      !fit.ok()) {
    return BadInput({}, absl::StrCat("`openid_configuration` ", fit.message()));
  }
  if (!issuer.empty()) ATWOOD_RETURN_IF_ERROR(CheckIsOfIssuer(url, issuer));
  if (!std::ranges::all_of(token, absl::ascii_isgraph)) {
    return BadInput({}, "`registration_token` is not a token");
  }
  std::vector<std::string> headers = {"Accept: application/json"};
  if (!token.empty()) headers.push_back(absl::StrCat("Authorization: Bearer ", token));
  ATWOOD_ASSIGN_OR_RETURN(const Json openid, FetchConfiguration(url, headers));

  v1::Platform platform;
  platform.set_issuer(StringMember(openid, "issuer").value_or(""));
  ATWOOD_RETURN_IF_ERROR(CheckIsOfIssuer(url, platform.issuer()));
  if (!issuer.empty() && platform.issuer() != issuer) {
    return absl::PermissionDeniedError("the invitation is for another issuer");
  }
  ATWOOD_ASSIGN_OR_RETURN(*platform.mutable_auth_url(),
                          EndpointOf(openid, "authorization_endpoint", url));
  ATWOOD_ASSIGN_OR_RETURN(*platform.mutable_token_url(), EndpointOf(openid, "token_endpoint", url));
  ATWOOD_ASSIGN_OR_RETURN(*platform.mutable_keys_url(), EndpointOf(openid, "jwks_uri", url));
  ATWOOD_ASSIGN_OR_RETURN(const std::string endpoint,
                          EndpointOf(openid, "registration_endpoint", url));
  // Canvas gives a bare host name here, and takes its token URL for the audience.
  const std::string audience = StringMember(openid, "authorization_server").value_or("");
  if (absl::StrContains(audience, "://")) platform.set_token_audience(audience);
  AddOrigin(url, platform);
  AddOrigin(endpoint, platform);

  headers.emplace_back("Content-Type: application/json");
  ATWOOD_ASSIGN_OR_RETURN(const std::string text,
                          Ask(platform, "the platform's registration service", endpoint, headers,
                              RegistrationFor(request.base_url, openid).dump()));
  const Json answer = ParseJsonObject(text).value_or(Json::object());
  platform.set_client_id(StringMember(answer, "client_id").value_or(""));
  const auto deployment = StringMember(answer.value(kToolConfiguration, Json()), "deployment_id");
  if (deployment) platform.add_deployment_ids(*deployment);
  platform.set_learn_from_launches(!deployment || FamilyOf(openid) == "canvas");
  return CheckedPlatform(platform);
}

absl::Status KeepNew(Database& database, const v1::Platform& platform) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows added,
      database.Query(Access::kWrite,
                     "INSERT INTO platforms (id, issuer, registration) VALUES ($1, $2, $3) "
                     "ON CONFLICT DO NOTHING RETURNING 1",
                     {IdOf(platform), platform.issuer(), Bytes{platform.SerializeAsString()}}));
  if (!added.empty()) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "a platform with this issuer and client id is registered, and only the operator may change "
      "it");
}

}  // namespace

absl::StatusOr<HttpResponse> AnswerRegistration(const LtiRequest& request) {
  const absl::StatusOr<Json> invitation =
      RedeemTicket(request.ring, kInvitationPurpose, request.field("invitation"), request.now);
  if (!invitation.ok()) {
    return absl::UnauthenticatedError(
        "the address has no invitation, or one that has expired; the operator makes one with "
        "`atwood platform invite`");
  }
  if (request.field("openid_configuration").empty()) {
    return NoticePage(
        "This is an invitation to register atwood. Paste its address into Moodle, "
        "under Manage tools, or into Canvas, as a new LTI Registration.");
  }
  // It is spent first, so that of two registrations at once, one goes on.
  const std::string nonce = invitation->at("nonce");
  const absl::Time kept_until = request.now + absl::Hours(24 * (kMostInvitationDays + 1));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows fresh,
      request.database.Query(Access::kWrite,
                             "INSERT INTO nonces (nonce, expires_at) VALUES ($1, $2) "
                             "ON CONFLICT DO NOTHING RETURNING 1",
                             {nonce, kept_until}));
  if (fresh.empty()) return absl::UnauthenticatedError("the invitation has been used already");
  const absl::StatusOr<v1::Platform> platform = RegisterWith(request, invitation->at("issuer"));
  absl::Status kept = platform.ok() ? KeepNew(request.database, *platform) : platform.status();
  if (!kept.ok()) {
    ATWOOD_RETURN_IF_ERROR(
        request.database.Query(Access::kWrite, "DELETE FROM nonces WHERE nonce = $1", {nonce})
            .status());
    return kept;
  }
  Log(Level::kInfo, "platform_registered",
      {{"issuer", platform->issuer()}, {"client_id", platform->client_id()}});
  return RegisteredPage();
}

}  // namespace lti_internal

absl::StatusOr<v1::InvitePlatformResponse> InvitePlatform(const v1::InvitePlatformRequest& request,
                                                          const CourseContext& context) {
  if (request.days() < 0 || request.days() > lti_internal::kMostInvitationDays) {
    return BadInput({}, absl::StrCat("an invitation can last from 1 to ",
                                     lti_internal::kMostInvitationDays, " days"));
  }
  for (const std::string& url : {request.tool_url(), request.issuer()}) {
    const absl::Status fit = url.empty() ? absl::OkStatus() : OriginOf(url).status();
    if (!fit.ok()) return BadInput({}, absl::StrCat(Quoted(url), " ", fit.message()));
    if (absl::StrContains(url, '?')) return BadInput({}, absl::StrCat(Quoted(url), " has a query"));
  }
  const int days = request.days() == 0 ? lti_internal::kUsualInvitationDays : request.days();
  const absl::Time expiry = context.now + days * absl::Hours(24);
  const std::string ticket =
      lti_internal::IssueTicket(context.keys, lti_internal::kInvitationPurpose,
                                {{"nonce", RandomName()}, {"issuer", request.issuer()}}, expiry);
  const std::string& tool = request.tool_url().empty() ? context.public_url : request.tool_url();
  v1::InvitePlatformResponse response;
  response.set_url(
      absl::StrCat(absl::StripSuffix(tool, "/"), kRegisterPath, "?invitation=", ticket));
  *response.mutable_expire_time() = ToTimestamp(expiry);
  return response;
}

}  // namespace atwood::server
