#include "server/lti/members/memberships.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/roles.h"
#include "server/lti/platform/services.h"

namespace atwood::server::members_internal {
namespace {

constexpr char kScope[] =
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly";
constexpr char kMediaType[] = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json";
constexpr char kService[] = "the platform's class list";
constexpr char kTestUser[] = "http://purl.imsglobal.org/vocab/lti/system/person#TestUser";

bool IsActiveLearner(const Json& member) {
  if (!member.is_object()) return false;
  const Json roles = member.value("roles", Json());
  return StringMember(member, "status").value_or("Active") == "Active" &&
         RightsOf(roles, /*is_picking=*/false).is_learner &&
         std::find(roles.begin(), roles.end(), kTestUser) == roles.end();
}

absl::StatusOr<Listed> LearnerOf(const Json& member, const v1::Platform& platform) {
  const auto field = [&](const char* name) {
    return PersonField(StringMember(member, name).value_or(""));
  };
  const std::string user = UserIdOf(member);
  if (user.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(kService, " has a member with no `user_id`"));
  }
  Person person = {
      .name = PersonField(absl::StrCat(field("given_name"), " ", field("family_name"))),
      .email = field("email"),
      .number = field("lis_person_sourcedid"),
      .login = field("ext_user_username")};
  person.Update({.name = field("name")});
  return Listed{SubjectOf(platform, user), std::move(person), IdOf(platform), user};
}

absl::Status AddLearners(const Json& page, const v1::Platform& platform,
                         std::vector<Listed>& learners) {
  const auto members = page.find("members");
  if (members == page.end() || !members->is_array()) {
    return absl::FailedPreconditionError(absl::StrCat(kService, " has no `members`"));
  }
  for (const Json& member : *members) {
    if (!IsActiveLearner(member)) continue;
    if (learners.size() == kLargestClass) return ClassTooLarge();
    ATWOOD_ASSIGN_OR_RETURN(learners.emplace_back(), LearnerOf(member, platform));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<Listed>> Learners(Database& database, const PlatformList& list) {
  ATWOOD_ASSIGN_OR_RETURN(const v1::Platform platform, ReadPlatform(database, list.platform));
  ATWOOD_ASSIGN_OR_RETURN(const ServiceAccess access,
                          RequestAccess(database, platform, "read the class list", kScope));
  std::vector<Listed> learners;
  // Moodle would make one page of all, and that slowly. There is no filter by role, since it leaves
  // that out of the next page's address but counts as if it were there.
  ATWOOD_RETURN_IF_ERROR(
      ReadPages(platform, access, kService, WithQuery(list.url, {{"limit", "200"}}), kMediaType,
                [&](const Json& page) { return AddLearners(page, platform, learners); }));
  return learners;
}

}  // namespace

absl::StatusOr<std::vector<Listed>> FetchLearners(Database& database, const PlatformList& list) {
  absl::StatusOr<std::vector<Listed>> learners = Learners(database, list);
  // It was our token that the platform refused, and the caller must not take it for their own.
  if (absl::IsUnauthenticated(learners.status())) {
    return absl::FailedPreconditionError(learners.status().message());
  }
  return learners;
}

}  // namespace atwood::server::members_internal
