#include "server/lti/context/claims.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/utf8.h"
#include "nlohmann/json.hpp"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/variables.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxCourseTitleBytes = 300;
// Each costs a query at a launch that finds no assignment.
constexpr size_t kMostAncestors = 200;

Json LtiClaim(const Json& claims, const char* name) {
  return claims.value(absl::StrCat("https://purl.imsglobal.org/spec/lti/claim/", name), Json());
}

std::string Substituted(const Json& custom, const CustomVariable& variable) {
  const std::string text = StringMember(custom, variable.name).value_or("");
  return text.starts_with('$') ? std::string() : text;
}

// To the millisecond, as it will be stored.
std::optional<absl::Time> Iso8601(absl::string_view text) {
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, text, &time, nullptr)) return std::nullopt;
  if (!ToTime(ToTimestamp(std::min(time, absl::FromUnixSeconds(int64_t{1} << 40))), "").ok()) {
    return std::nullopt;
  }
  return absl::FromUnixMillis(absl::ToUnixMillis(time));
}

PlatformTimes TimesIn(const Json& custom) {
  PlatformTimes times = {.opens = Iso8601(Substituted(custom, kOpenTime))};
  // Canvas gives an instructor the latest of the class's due times in the standard variable, so one
  // student's extension would be everybody's. An activity that only closes is due when it does.
  for (const CustomVariable& variable : {kEarliestDueTime, kDueTime, kCloseTime}) {
    if (!times.due) times.due = Iso8601(Substituted(custom, variable));
  }
  for (const absl::string_view text : absl::StrSplit(Substituted(custom, kAllDueTimes), ',')) {
    const std::optional<absl::Time> due = Iso8601(text);
    if (!due) continue;
    if (!times.dues_in_class) times.dues_in_class.emplace();
    times.dues_in_class->insert(*due);
  }
  return times;
}

// A course's name has its issuer and client in it, so no other platform's can be reached. Canvas
// makes a new deployment when it copies a course in which the tool itself is installed.
std::vector<std::string> AncestorsIn(const Json& claims, const v1::Platform& platform) {
  // A platform that registered itself need not have listed the launch's own.
  std::vector<std::string> deployments = {LtiClaim(claims, "deployment_id").get<std::string>()};
  deployments.reserve(1 + platform.deployment_ids_size());
  for (const std::string& id : platform.deployment_ids()) {
    if (id != deployments[0]) deployments.push_back(id);
  }
  const std::string history = Substituted(LtiClaim(claims, "custom"), kContextHistory);
  std::vector<std::string> courses;
  for (const absl::string_view context : absl::StrSplit(history, ',', absl::SkipWhitespace())) {
    for (const std::string& deployment : deployments) {
      if (courses.size() == kMostAncestors) return courses;
      courses.push_back(
          absl::StrCat(kLtiPrefix, NameFrom({platform.issuer(), platform.client_id(), deployment,
                                             std::string(absl::StripAsciiWhitespace(context))})));
    }
  }
  return courses;
}

}  // namespace

Arrival WithContextClaims(Arrival arrival, const Json& claims, const v1::Platform& platform) {
  const std::string title = StringMember(LtiClaim(claims, "context"), "title").value_or("");
  arrival.course_title = utf8::Clipped(title, kMaxCourseTitleBytes);
  arrival.ancestors = AncestorsIn(claims, platform);
  std::erase(arrival.ancestors, arrival.caller.course);
  arrival.times = TimesIn(LtiClaim(claims, "custom"));
  return arrival;
}

}  // namespace atwood::server
