#include "server/lti/launch.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "nlohmann/json.hpp"
#include "server/auth/token.h"
#include "server/course/records/assignments.h"
#include "server/jwt/jwt.h"
#include "server/lti/gradebook/line_items.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/roles.h"

namespace atwood::server::lti_internal {
namespace {

constexpr size_t kMaxNameBytes = 200;
constexpr size_t kMaxSetUpBytes = 16 << 10;
constexpr char kGradebookClaim[] = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint";
constexpr char kReviewType[] = "LtiSubmissionReviewRequest",
               kPickingType[] = "LtiDeepLinkingRequest";

template <typename... Words>
absl::Status Refused(const Words&... words) {
  return absl::UnauthenticatedError(absl::StrCat("the launch ", words...));
}

// Null if it is absent, or if `object` is not one.
const Json& Member(const Json& object, const std::string& name) {
  static const auto* const nothing = new Json;
  const auto found = object.find(name);
  return found == object.end() ? *nothing : *found;
}

const Json& Claim(const Json& claims, const char* name) {
  return Member(claims, absl::StrCat(kLtiClaim, name));
}

std::string TextOf(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

bool Lists(const Json& list, const std::string& wanted) {
  return list.is_array() && std::find(list.begin(), list.end(), wanted) != list.end();
}

std::string MembersUrl(const Json& claims) {
  const Json& service =
      Member(claims, "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice");
  return TextOf(Member(service, "context_memberships_url"));
}

const Json& PickingSettings(const Json& claims) {
  return Member(claims, absl::StrCat(kDeepLinkingClaim, "deep_linking_settings"));
}

absl::Status CheckAddress(const Json& claims, const v1::Platform& platform) {
  if (TextOf(Member(claims, "iss")) != platform.issuer()) return Refused("is from another issuer");
  const Json &audience = Member(claims, "aud"), &party = Member(claims, "azp");
  const std::string& client = platform.client_id();
  const bool has_several = audience.is_array() && audience.size() > 1;
  if (!HasAudience(claims, client) ||
      ((has_several || !party.is_null()) && TextOf(party) != client)) {
    return Refused("is addressed to another tool");
  }
  const std::string deployment = TextOf(Claim(claims, "deployment_id"));
  if (std::ranges::count(platform.deployment_ids(), deployment) > 0 ||
      (platform.learn_from_launches() && CheckSubject(deployment).ok())) {
    return absl::OkStatus();
  }
  return Refused("is from the deployment ", Quoted(deployment),
                 ", which the operator has not registered");
}

absl::Status CheckTimes(const Json& claims, absl::Time now) {
  const absl::StatusOr<JwtTimes> times = TimesOf(claims);
  if (!times.ok()) return Refused("has expired or is badly dated: ", times.status().message());
  if (times->expiry + kJwtClockLeeway <= now) return Refused("has expired");
  if (std::max(times->issued, times->not_before) <= now + kJwtClockLeeway) return absl::OkStatus();
  return Refused("is dated in the future, so one of the two servers has a wrong clock");
}

absl::Status ReadUser(const Json& claims, const v1::Platform& platform, Launch& launch) {
  launch.platform_user = TextOf(Member(claims, "sub"));
  launch.deployment = TextOf(Claim(claims, "deployment_id"));
  if (!CheckSubject(launch.platform_user).ok()) return Refused("names no user");
  const std::string context = TextOf(Member(Claim(claims, "context"), "id"));
  if (context.empty()) return Refused("is not from a course");
  const bool is_picking = TextOf(Claim(claims, "message_type")) == kPickingType;
  const Rights rights = RightsOf(Claim(claims, "roles"), is_picking);
  if (is_picking && !rights.may_pick) {
    return absl::PermissionDeniedError("only the course's staff may add links");
  }
  const std::string &issuer = platform.issuer(), &client = platform.client_id();
  launch.caller = {.subject = SubjectOf(platform, launch.platform_user),
                   .role = rights.role,
                   .course = kLtiPrefix + NameFrom({issuer, client, launch.deployment, context})};
  launch.is_learner = rights.is_learner;
  launch.is_from_moodle =
      TextOf(Member(Claim(claims, "tool_platform"), "product_family_code")) == "moodle";
  launch.may_only_mark = launch.is_from_moodle && rights.role == Role::kInstructor &&
                         !rights.administers && !is_picking;
  launch.memberships_url = MembersUrl(claims);
  launch.page_url = TextOf(Member(Claim(claims, "launch_presentation"), "return_url"));
  launch.name = utf8::Clipped(TextOf(Member(claims, "name")), kMaxNameBytes);
  return absl::OkStatus();
}

absl::Status ReadLink(const Json& claims, const std::string& launch_url, Launch& launch) {
  const std::string target = TextOf(Claim(claims, "target_link_uri"));
  if (OriginOf(target).value_or("") != OriginOf(launch_url).value_or("?")) {
    return Refused("is addressed to ", Quoted(target), ", and this tool is at ", launch_url);
  }
  // A column that is reviewed need not belong to a link.
  if (TextOf(Member(Claim(claims, "resource_link"), "id")).empty() &&
      TextOf(Claim(claims, "message_type")) != kReviewType) {
    return Refused("has no link");
  }
  const Json& custom = Claim(claims, "custom");
  launch.assignment = TextOf(Member(custom, "assignment"));
  launch.lab = TextOf(Member(custom, "lab"));
  if (!launch.assignment.empty()) ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(launch.assignment));
  if (!IsLabSetUp(launch.lab)) return BadInput({}, "the link's `lab` is not a set-up of the lab");
  const Json& endpoint = Member(claims, kGradebookClaim);
  const auto url = [&](const char* name) {
    const std::string text = TextOf(Member(endpoint, name));
    return IsLineItemUrl(text) ? text : std::string();
  };
  launch.line_item = url("lineitem");
  launch.line_items = url("lineitems");
  launch.link_id = TextOf(Member(Claim(claims, "resource_link"), "id"));
  if (!CheckSubject(launch.link_id).ok()) launch.link_id.clear();
  return absl::OkStatus();
}

// Moodle has a message for it. Canvas launches the address that came with the score.
absl::Status ReadReview(const Json& claims, const v1::Platform& platform, Launch& launch) {
  const std::string target = TextOf(Claim(claims, "target_link_uri"));
  auto query = DecodeForm(target.substr(std::min(target.find('?'), target.size() - 1) + 1));
  const bool is_message = TextOf(Claim(claims, "message_type")) == kReviewType;
  if (!is_message && !query.contains("review")) return absl::OkStatus();
  const std::string user = is_message ? UserIdOf(Claim(claims, "for_user")) : query["review"];
  if (user.empty()) return Refused("names no student to review");
  if (launch.caller.role == Role::kStudent && user != launch.platform_user) {
    return absl::PermissionDeniedError("only the course's staff may see the work of others");
  }
  const std::string& named = query["assignment"];
  if (!named.empty()) ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(named));
  launch.review = {SubjectOf(platform, user), named.empty() ? launch.assignment : named};
  return absl::OkStatus();
}

absl::Status ReadPicking(const Json& claims, const v1::Platform& platform, Launch& launch) {
  const Json& settings = PickingSettings(claims);
  if (!Lists(Member(settings, "accept_types"), "ltiResourceLink")) {
    return BadInput({}, "the platform takes no LTI links in this place");
  }
  launch.picking = {TextOf(Member(settings, "deep_link_return_url")),
                    StringMember(settings, "data")};
  return CheckBelongs(platform, launch.picking->return_url, "the page that takes the link");
}

}  // namespace

absl::StatusOr<Launch> ReadLaunch(const Json& claims, const v1::Platform& platform,
                                  const std::string& nonce, const std::string& launch_url,
                                  absl::Time now) {
  ATWOOD_RETURN_IF_ERROR(CheckAddress(claims, platform));
  ATWOOD_RETURN_IF_ERROR(CheckTimes(claims, now));
  if (TextOf(Member(claims, "nonce")) != nonce) return Refused("answers another login");
  if (TextOf(Claim(claims, "version")) != "1.3.0") return Refused("is not of LTI 1.3");
  Launch launch;
  ATWOOD_RETURN_IF_ERROR(ReadUser(claims, platform, launch));
  const std::string type = TextOf(Claim(claims, "message_type"));
  if (type == kPickingType) {
    ATWOOD_RETURN_IF_ERROR(ReadPicking(claims, platform, launch));
    return launch;
  }
  if (type != "LtiResourceLinkRequest" && type != kReviewType)
    return Refused("is of an unknown kind");
  ATWOOD_RETURN_IF_ERROR(ReadLink(claims, launch_url, launch));
  ATWOOD_RETURN_IF_ERROR(ReadReview(claims, platform, launch));
  return launch;
}

bool LearnOrigins(const Json& claims, v1::Platform& platform) {
  if (!platform.learn_from_launches()) return false;
  const Json& gradebook = Member(claims, kGradebookClaim);
  bool has_learnt = false;
  for (const std::string& url :
       {TextOf(Member(gradebook, "lineitem")), TextOf(Member(gradebook, "lineitems")),
        MembersUrl(claims), TextOf(Member(PickingSettings(claims), "deep_link_return_url"))}) {
    if (CheckReferral(platform.auth_url(), url).ok() && AddOrigin(url, platform)) has_learnt = true;
  }
  return has_learnt;
}

bool IsLabSetUp(absl::string_view text) {
  // Those that a form's encoding leaves. A platform gives "$" and ";" meanings of its own.
  const auto fits = [](char c) {
    return absl::ascii_isalnum(c) || absl::StrContains("*-._%+=&:", c);
  };
  return text.size() <= kMaxSetUpBytes && std::ranges::all_of(text, fits) &&
         !DecodeForm(text).contains("token");
}

}  // namespace atwood::server::lti_internal
