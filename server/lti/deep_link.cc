// The answer to a Deep Linking request.

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "nlohmann/json.hpp"
#include "server/course/records/assignments.h"
#include "server/course/records/links.h"
#include "server/lti/calls.h"
#include "server/lti/launch.h"
#include "server/lti/platform/keys.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/tickets.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxTitleBytes = 250;
constexpr absl::Duration kAnswerTime = absl::Minutes(5);
// Moodle keeps an activity's maximum as a whole number, and by default refuses one above this.
constexpr double kMoodleMostPoints = 100;

std::string IsoTime(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::FromUnixSeconds(time.seconds()),
                          absl::UTCTimeZone());
}

absl::StatusOr<Published> LinkAssignment(const std::string& id, const CourseContext& context) {
  const std::string& course = context.caller.course;
  ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(id));
  // The request names no course, so this has not been done yet.
  ATWOOD_RETURN_IF_ERROR(EnterCourse(context.database, context.caller, course, "CreateDeepLink"));
  return context.database.Get(Access::kWrite, [&](Session& session) -> absl::StatusOr<Published> {
    ATWOOD_RETURN_IF_ERROR(session.Lock(AssignmentLock(course, id)));
    ATWOOD_ASSIGN_OR_RETURN(Published published, ReadPublished(session, course, id));
    // A designer may select content, but is not one of the staff.
    if (!context.is_staff() && context.now < published.opens) return NoSuchAssignment(id);
    ATWOOD_RETURN_IF_ERROR(NoteSentLink(session, published));
    return published;
  });
}

absl::StatusOr<Json> ItemFor(const v1::CreateDeepLinkRequest& request, bool is_moodle,
                             const CourseContext& context) {
  const auto titled = [&](const std::string& otherwise) {
    return utf8::Clipped(request.title().empty() ? otherwise : request.title(), kMaxTitleBytes);
  };
  if (request.has_lab()) {
    if (request.lab().empty() || !lti_internal::IsLabSetUp(request.lab())) {
      return BadInput({}, "the set-up must be what follows the # of a link, in at most 16 KiB");
    }
    return Json{{"title", titled("atwood lab")}, {"custom", {{"lab", request.lab()}}}};
  }
  ATWOOD_ASSIGN_OR_RETURN(const Published published,
                          LinkAssignment(request.assignment_id(), context));
  const std::string title = titled(published.title.empty() ? published.id : published.title);
  Json item = {{"title", title}, {"custom", {{"assignment", published.id}}}};
  if (published.max_points() > 0) {
    Json& column = item["lineItem"];
    column = {{"scoreMaximum", published.max_points()},
              {"label", title},
              {"resourceId", published.id},
              {"submissionReview", Json::object()}};
    if (is_moodle) {
      column["scoreMaximum"] =
          std::lround(std::clamp(published.max_points(), 1.0, kMoodleMostPoints));
    }
  }
  // There is no end to `available`, which would shut out a student who has an extension.
  const v1::Assignment terms = published.ToMessage();
  if (terms.has_open_time()) item["available"]["startDateTime"] = IsoTime(terms.open_time());
  if (terms.has_due_time()) item["submission"]["endDateTime"] = IsoTime(terms.due_time());
  return item;
}

}  // namespace

absl::StatusOr<v1::CreateDeepLinkResponse> CreateDeepLink(const v1::CreateDeepLinkRequest& request,
                                                          const CourseContext& context) {
  const absl::StatusOr<Json> ticket = lti_internal::RedeemTicket(
      context.keys, lti_internal::PickingPurpose(context.caller.course, context.caller.subject),
      request.ticket(), context.now);
  if (!ticket.ok() && context.caller.role < Role::kInstructor) {
    return absl::PermissionDeniedError(
        "only the course's staff may add links, from the course page");
  }
  if (!ticket.ok()) {
    return BadInput({}, std::string(ticket.status().message()), "begin again from the course page");
  }
  ATWOOD_ASSIGN_OR_RETURN(const v1::Platform platform,
                          ReadPlatform(context.database, ticket->at("platform")));
  ATWOOD_ASSIGN_OR_RETURN(Json item, ItemFor(request, ticket->value("is_moodle", false), context));
  item.update({{"type", "ltiResourceLink"}, {"url", ticket->at("launch_url")}});

  const std::string lti = lti_internal::kLtiClaim, linking = lti_internal::kDeepLinkingClaim;
  Json claims = {{"iss", platform.client_id()},
                 {"sub", platform.client_id()},  // Blackboard requires it.
                 {"aud", platform.issuer()},
                 {"iat", absl::ToUnixSeconds(context.now - kBackdating)},
                 {"exp", absl::ToUnixSeconds(context.now + kAnswerTime)},
                 {"nonce", RandomName()},
                 {lti + "deployment_id", ticket->at("deployment")},
                 {lti + "message_type", "LtiDeepLinkingResponse"},
                 {lti + "version", "1.3.0"},
                 {linking + "content_items", Json::array({item})}};
  if (ticket->contains("data")) claims[linking + "data"] = ticket->at("data");
  ATWOOD_ASSIGN_OR_RETURN(const RsaKey key, ToolKey(context.database));
  v1::CreateDeepLinkResponse response;
  response.set_return_url(ticket->at("return_url").get<std::string>());
  response.set_jwt(key.Sign(claims));
  return response;
}

}  // namespace atwood::server
