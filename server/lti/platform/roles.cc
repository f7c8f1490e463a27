#include "server/lti/platform/roles.h"

#include <algorithm>
#include <set>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/auth/token.h"
#include "server/lti/platform/services.h"

namespace atwood::server {
namespace {

// Each role without the vocabulary's address, and a role in the course without "membership#" too,
// which is how older platforms write it.
std::set<std::string> ShortNames(const Json& roles) {
  std::set<std::string> names;
  if (!roles.is_array()) return names;
  for (const Json& role : roles) {
    if (!role.is_string()) continue;
    absl::string_view name = role.get_ref<const std::string&>();
    if (absl::ConsumePrefix(&name, "http://purl.imsglobal.org/vocab/lis/v2/")) {
      absl::ConsumePrefix(&name, "membership#");
    }
    names.emplace(name);
  }
  return names;
}

absl::StatusOr<std::set<std::string>> FetchEditors(Database& database, const v1::Platform& platform,
                                                   const std::string& members_url) {
  if (members_url.empty()) return absl::NotFoundError("the platform offers no class list");
  ATWOOD_ASSIGN_OR_RETURN(
      const ServiceAccess access,
      RequestAccess(database, platform, "read the class list",
                    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"));
  std::set<std::string> editors;
  const auto take = [&](const Json& page) {
    const auto members = page.find("members");
    if (members == page.end() || !members->is_array()) return absl::DataLossError("no `members`");
    for (const Json& member : *members) {
      const std::string user = member.is_object() ? UserIdOf(member) : "";
      if (!user.empty() && ShortNames(member.value("roles", Json())).contains("Instructor")) {
        editors.insert(user);
      }
    }
    return absl::OkStatus();
  };
  ATWOOD_RETURN_IF_ERROR(ReadPages(
      platform, access, "the class list", WithQuery(members_url, {{"role", "Instructor"}}),
      "application/vnd.ims.lti-nrps.v2.membershipcontainer+json", take));
  return editors;
}

}  // namespace

Rights RightsOf(const Json& roles, bool is_picking) {
  const std::set<std::string> names = ShortNames(roles);
  const auto has = [&](const char* name) { return names.contains(name); };
  // Canvas lists an assistant as an Instructor as well.
  const bool assists = std::ranges::any_of(names, [](const std::string& name) {
    return absl::StartsWith(name, "membership/Instructor#TeachingAssistant") ||
           name == "membership/Instructor#Grader" || name == "TeachingAssistant";
  });
  Rights rights;
  rights.administers = has("institution/person#Administrator") ||
                       has("system/person#Administrator") || has("system/person#SysAdmin");
  const bool is_outsider = !has("Learner") && !has("Mentor") && !has("ContentDeveloper");
  if (assists) {
    rights.role = Role::kAssistant;
  } else if (has("Instructor") || has("Administrator") ||
             (rights.administers && is_outsider && is_picking)) {
    rights.role = Role::kInstructor;
  }
  rights.is_learner = rights.role == Role::kStudent && has("Learner");
  rights.may_pick = rights.role != Role::kStudent || has("ContentDeveloper");
  return rights;
}

std::string UserIdOf(const Json& user) {
  const auto id = user.find("user_id");
  if (id == user.end()) return "";
  const std::string text =
      id->is_number_integer() ? id->dump() : StringMember(user, "user_id").value_or("");
  return CheckSubject(text).ok() ? text : "";
}

absl::Status NoteEditor(Session& session, const std::string& course,
                        const std::string& platform_user) {
  return session.Run(
      "INSERT INTO editors (course, platform_user) VALUES ($1, $2) ON CONFLICT DO NOTHING",
      {course, platform_user});
}

absl::StatusOr<bool> MayEdit(Database& database, const v1::Platform& platform,
                             const std::string& members_url, const std::string& course,
                             const std::string& platform_user) {
  const absl::StatusOr<std::set<std::string>> listed =
      FetchEditors(database, platform, members_url);
  if (!listed.ok()) {
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows known,
        database.Query(Access::kRead, "SELECT platform_user FROM editors WHERE course = $1",
                       {course}));
    return known.empty() ||
           std::ranges::any_of(known, [&](const Row& row) { return row.text(0) == platform_user; });
  }
  ATWOOD_RETURN_IF_ERROR(database.Transact(Access::kWrite, [&](Session& session) -> absl::Status {
    ATWOOD_RETURN_IF_ERROR(session.Lock(absl::StrCat("editors of ", course)));
    ATWOOD_RETURN_IF_ERROR(session.Run("DELETE FROM editors WHERE course = $1", {course}));
    for (const std::string& user : *listed)
      ATWOOD_RETURN_IF_ERROR(NoteEditor(session, course, user));
    return absl::OkStatus();
  }));
  return listed->contains(platform_user);
}

}  // namespace atwood::server
