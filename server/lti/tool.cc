#include "server/lti/tool.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/auth/token.h"
#include "server/course/records/assignments.h"
#include "server/course/records/columns.h"
#include "server/course/records/outbox.h"
#include "server/course/roll/class_list.h"
#include "server/lti/context/claims.h"
#include "server/lti/launch.h"
#include "server/lti/pages.h"
#include "server/lti/platform/configuration.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/roles.h"
#include "server/lti/tickets.h"

namespace atwood::server {
namespace lti_internal {
namespace {

constexpr char kStatePurpose[] = "lti state";
constexpr absl::Duration kLoginTime = absl::Minutes(10);
// An evening's work. A reload of the course page launches again.
constexpr absl::Duration kSessionTime = absl::Hours(12);

std::string LaunchUrl(const LtiRequest& request) { return request.base_url + "lti/launch"; }

// Each login has its own, so that several can be under way. The prefix keeps other hosts of the
// campus from setting it.
std::string CookieName(const LtiRequest& request, const std::string& nonce) {
  return absl::StrCat(absl::StartsWith(request.base_url, "https:") ? "__Host-" : "", "atwood-",
                      nonce);
}

void SetCookie(const std::string& name, const std::string& value, absl::Duration life,
               HttpResponse& response) {
  response.headers.emplace_back(
      "Set-Cookie", absl::StrCat(name, "=", value, "; Max-Age=", absl::ToInt64Seconds(life),
                                 "; Path=/; Secure; SameSite=None; Partitioned"));
}

// A form's field counts only from our own page: on another site's, it could be anybody's secret.
std::string SecretOf(const LtiRequest& request, const std::string& cookie_name) {
  for (absl::string_view cookie :
       absl::StrSplit(request.http.Header("cookie"), absl::ByAnyChar(";,"))) {
    cookie = absl::StripAsciiWhitespace(cookie);
    if (absl::ConsumePrefix(&cookie, cookie_name + "=")) return std::string(cookie);
  }
  const bool is_ours = request.http.Header("origin") == OriginOf(request.base_url).value_or("?");
  return is_ours ? request.field("secret") : "";
}

Fields RelayData(const char* step, const v1::Platform& platform, const std::string& cookie_name,
                 const std::string& storage) {
  return {{"step", step},
          {"key", cookie_name},
          {"storage", storage},
          {"platform", OriginOf(platform.auth_url()).value_or("")}};
}

absl::Status Admit(Session& session, const Launch& launch, const Arrival& arrival,
                   const std::string& platform, const std::string& launch_url,
                   const std::string& nonce, absl::Time now) {
  ATWOOD_RETURN_IF_ERROR(session.Run("DELETE FROM nonces WHERE expires_at < $1", {now}));
  // It is kept well beyond its login's end, for the sake of the replicas' clocks.
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows fresh,
      session.Query("INSERT INTO nonces VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING 1",
                    {nonce, now + 2 * kLoginTime}));
  if (fresh.empty()) return absl::UnauthenticatedError("the launch has been used already");
  ATWOOD_ASSIGN_OR_RETURN(const bool may_change, NoteArrival(session, arrival, now));
  if (!may_change) return absl::OkStatus();
  const Caller& user = launch.caller;
  ATWOOD_RETURN_IF_ERROR(
      NotePlatformList(session, user.course, {platform, launch.memberships_url}));
  if (launch.is_from_moodle && launch.picking) {
    ATWOOD_RETURN_IF_ERROR(NoteEditor(session, user.course, launch.platform_user));
  }
  if (launch.is_learner) {
    ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(user.course, user.subject)));
    ATWOOD_RETURN_IF_ERROR(
        Enrol(session, {user.course, user.subject, launch.name, platform, launch.platform_user}));
  }
  // A review need not say what its link leads to.
  if (launch.review) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(NoteLink(session,
                                  {user.course, launch.assignment, platform, launch_url,
                                   launch.link_id, launch.line_item, launch.line_items},
                                  now));
  if (!launch.is_learner || launch.assignment.empty()) return absl::OkStatus();
  return OpenCell(session, {user.course, launch.assignment, user.subject, launch.line_item});
}

// Canvas's review of a student's own work names the assignment only in its address, which she could
// have made up. So that counts as her link only if she has work there.
absl::Status NoteOwnReview(Session& session, Launch& launch) {
  const Caller& user = launch.caller;
  if (!launch.review || launch.review->student != user.subject || !launch.assignment.empty()) {
    return absl::OkStatus();
  }
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows work, session.Query("SELECT 1 FROM attempts WHERE course = $1 AND assignment = $2"
                                     " AND student = $3 LIMIT 1",
                                     {user.course, launch.review->assignment, user.subject}));
  if (!work.empty()) launch.assignment = launch.review->assignment;
  return absl::OkStatus();
}

// The token is in the fragment, which a browser sends to nobody.
std::string Destination(const LtiRequest& request, const v1::Platform& platform,
                        const Launch& launch) {
  const absl::Time end = request.now + kSessionTime;
  Caller caller = launch.caller;
  caller.link = launch.assignment;
  Fields fields = {{"token", MintToken(request.ring, caller, request.now, end)}};
  if (launch.picking) {
    Json ticket = {{"platform", IdOf(platform)},
                   {"deployment", launch.deployment},
                   {"launch_url", LaunchUrl(request)},
                   {"return_url", launch.picking->return_url},
                   {"is_moodle", launch.is_from_moodle}};
    if (launch.picking->data) ticket["data"] = *launch.picking->data;
    const std::string purpose = PickingPurpose(launch.caller.course, launch.caller.subject);
    fields.emplace_back("picking", IssueTicket(request.ring, purpose, ticket, end));
  }
  if (launch.lab.empty()) fields.emplace_back("view", "course");
  const std::string& assignment = launch.review ? launch.review->assignment : launch.assignment;
  if (!assignment.empty()) fields.emplace_back("assignment", assignment);
  if (launch.review && launch.review->student != launch.caller.subject) {
    fields.emplace_back("student", launch.review->student);
  }
  // A school may show Canvas at another address than that of its services.
  v1::Platform framer = platform;
  if (platform.learn_from_launches()) AddOrigin(launch.page_url, framer);
  const Json framers = {{"origins", absl::StrJoin(OriginsOf(framer), " ")}};
  return absl::StrCat(request.base_url,
                      "?frame=", IssueTicket(request.ring, kFramingPurpose, framers, end), "#",
                      EncodeForm(fields), launch.lab.empty() ? "" : "&", launch.lab);
}

absl::StatusOr<HttpResponse> AnswerLogin(const LtiRequest& request) {
  if (request.field("iss").empty() || request.field("login_hint").empty()) {
    return BadInput({}, "a login needs `iss` and `login_hint` from a learning platform");
  }
  ATWOOD_ASSIGN_OR_RETURN(
      const v1::Platform platform,
      FindPlatform(request.database, request.field("iss"), request.field("client_id")));
  const std::string nonce = RandomName(), secret = RandomName();
  const bool is_whole_window = request.http.Header("sec-fetch-dest") == "document";
  const std::string storage = is_whole_window ? "" : request.field("lti_storage_target");
  const Json state = {{"platform", IdOf(platform)},
                      {"nonce", nonce},
                      {"secret", NameFrom({secret})},
                      {"storage", storage}};
  Fields query = {
      {"scope", "openid"},
      {"response_type", "id_token"},
      {"response_mode", "form_post"},
      {"prompt", "none"},
      {"client_id", platform.client_id()},
      {"redirect_uri", LaunchUrl(request)},
      {"login_hint", request.field("login_hint")},
      {"state", IssueTicket(request.ring, kStatePurpose, state, request.now + kLoginTime)},
      {"nonce", nonce}};
  if (request.fields.contains("lti_message_hint")) {
    query.emplace_back("lti_message_hint", request.field("lti_message_hint"));
  }
  const std::string onward =
      absl::StrCat(platform.auth_url(), absl::StrContains(platform.auth_url(), '?') ? "&" : "?",
                   EncodeForm(query));

  Fields data = RelayData("login", platform, CookieName(request, nonce), storage), again;
  data.insert(data.end(), {{"secret", secret}, {"onward", onward}});
  for (const char* name : {"iss", "client_id", "login_hint", "lti_message_hint"}) {
    if (request.fields.contains(name)) again.emplace_back(name, request.field(name));
  }
  HttpResponse response = is_whole_window ? Redirect(onward) : RelayPage(data, again);
  SetCookie(CookieName(request, nonce), secret, kLoginTime, response);
  return response;
}

absl::StatusOr<HttpResponse> AnswerLaunch(const LtiRequest& request) {
  ATWOOD_ASSIGN_OR_RETURN(const Json state, RedeemTicket(request.ring, kStatePurpose,
                                                         request.field("state"), request.now));
  if (request.fields.contains("error")) {
    return absl::UnauthenticatedError("the platform refused the login with " +
                                      Quoted(request.field("error")));
  }
  const std::string nonce = state.at("nonce"), storage = state.at("storage");
  const std::string cookie_name = CookieName(request, nonce);
  ATWOOD_ASSIGN_OR_RETURN(v1::Platform platform,
                          ReadPlatform(request.database, state.at("platform")));
  if (NameFrom({SecretOf(request, cookie_name)}) != StringMember(state, "secret")) {
    if (storage.empty() || request.fields.contains("secret")) {
      return absl::UnauthenticatedError("the launch was begun in another browser, or is spent");
    }
    return RelayPage(RelayData("launch", platform, cookie_name, storage),
                     {{"id_token", request.field("id_token")},
                      {"state", request.field("state")},
                      {"secret", ""}});
  }

  const absl::StatusOr<Jwt> jwt = ParseRs256(request.field("id_token"));
  if (!jwt.ok()) {
    return absl::UnauthenticatedError(
        absl::StrCat("the launch has no well-formed JWT: ", jwt.status().message()));
  }
  ATWOOD_ASSIGN_OR_RETURN(const RsaKey key, request.platform_keys.Find(platform, *jwt->key_id));
  const absl::StatusOr<Json> claims = key.Verifies(*jwt) ? jwt->Claims() : absl::UnknownError("");
  if (!claims.ok()) return absl::UnauthenticatedError("the launch is not signed by the platform");
  const bool has_new_origins = LearnOrigins(*claims, platform);
  ATWOOD_ASSIGN_OR_RETURN(Launch launch,
                          ReadLaunch(*claims, platform, nonce, LaunchUrl(request), request.now));
  if (launch.may_only_mark) {
    ATWOOD_ASSIGN_OR_RETURN(const bool edits,
                            MayEdit(request.database, platform, launch.memberships_url,
                                    launch.caller.course, launch.platform_user));
    if (!edits) launch.caller.role = Role::kAssistant;
  }
  Arrival arrival = WithContextClaims(
      {.caller = launch.caller, .name = launch.name, .assignment = launch.assignment}, *claims,
      platform);
  // Only a plain launch has the times of its own user. A review may carry the reviewed student's.
  if (launch.review || launch.picking) arrival.times = {};
  ATWOOD_RETURN_IF_ERROR(
      request.database.Transact(Access::kWrite, [&](Session& session) -> absl::Status {
        if (has_new_origins) ATWOOD_RETURN_IF_ERROR(StoreOrigins(session, platform));
        ATWOOD_RETURN_IF_ERROR(NoteOwnReview(session, launch));
        return Admit(session, launch, arrival, IdOf(platform), LaunchUrl(request), nonce,
                     request.now);
      }));
  HttpResponse response = Redirect(Destination(request, platform, launch));
  SetCookie(cookie_name, "", absl::ZeroDuration(), response);
  return response;
}

HttpResponse PublicFile(const char* type, std::string body) {
  return {200, {{"Content-Type", type}, {"Cache-Control", "max-age=600"}}, std::move(body)};
}

absl::StatusOr<HttpResponse> AnswerKeys(const LtiRequest& request) {
  ATWOOD_ASSIGN_OR_RETURN(const RsaKey key, ToolKey(request.database));
  if (request.http.path == kPemPath) return PublicFile("text/plain", key.PublicPem());
  return PublicFile("application/json", Json{{"keys", Json::array({key.PublicJwk()})}}.dump());
}

}  // namespace

}  // namespace lti_internal

absl::StatusOr<HttpResponse> AnswerLti(const LtiRequest& request) {
  const std::string& path = request.http.path;
  if (path == kKeysPath || path == kPemPath) return lti_internal::AnswerKeys(request);
  if (path == kRegisterPath) return lti_internal::AnswerRegistration(request);
  if (path == kCanvasPath) {
    return lti_internal::PublicFile("application/json", CanvasKey(request.base_url).dump(2));
  }
  // This is no launch. Whenever an activity is saved, Moodle gets its address to see what is there.
  if (request.http.method != "POST" && request.fields.empty()) {
    return lti_internal::NoticePage("To open atwood, follow its link in your course.");
  }
  return path == kLoginPath ? lti_internal::AnswerLogin(request)
                            : lti_internal::AnswerLaunch(request);
}

std::vector<std::string> FramingOrigins(const KeyRing& ring, absl::string_view query,
                                        absl::Time now) {
  const absl::StatusOr<Json> ticket = lti_internal::RedeemTicket(
      ring, lti_internal::kFramingPurpose, DecodeForm(query)["frame"], now);
  if (!ticket.ok()) return {};
  return absl::StrSplit(ticket->value("origins", ""), ' ');
}

}  // namespace atwood::server
