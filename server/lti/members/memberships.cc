#include "server/lti/members/memberships.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/auth/token.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/services.h"

namespace atwood::server::members_internal {
namespace {

constexpr char kScope[] =
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly";
constexpr char kMediaType[] = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json";
constexpr char kService[] = "the platform's class list";

// Canvas gives a role's whole address, and Moodle only its last word.
bool HasRole(const Json& member, absl::string_view name) {
  const auto roles = member.find("roles");
  if (roles == member.end() || !roles->is_array()) return false;
  const std::string whole =
      absl::StrCat("http://purl.imsglobal.org/vocab/lis/v2/membership#", name);
  return std::any_of(roles->begin(), roles->end(), [&](const Json& role) {
    return role.is_string() && (role.get<std::string>() == name || role == whole);
  });
}

bool IsActiveLearner(const Json& member) {
  return StringMember(member, "status").value_or("Active") == "Active" &&
         HasRole(member, "Learner") && !HasRole(member, "Instructor") &&
         !HasRole(member, "http://purl.imsglobal.org/vocab/lti/system/person#TestUser");
}

absl::StatusOr<Listed> LearnerOf(const Json& member, const v1::Platform& platform) {
  const auto field = [&](const char* name) {
    return PersonField(StringMember(member, name).value_or(""));
  };
  // It should be a string, but a launch would have the same digits.
  const Json id = member.value("user_id", Json());
  const std::string user =
      id.is_number_integer() ? id.dump() : StringMember(member, "user_id").value_or("");
  if (!CheckSubject(user).ok()) {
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
