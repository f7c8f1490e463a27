// What a user's roles in a platform allow here.

#ifndef ATWOOD_SERVER_LTI_PLATFORM_ROLES_H_
#define ATWOOD_SERVER_LTI_PLATFORM_ROLES_H_

#include <string>

#include "absl/status/statusor.h"
#include "atwood/v1/lti.pb.h"
#include "server/auth/caller.h"
#include "server/jwt/jose.h"
#include "server/store/database.h"

namespace atwood::server {

struct Rights {
  Role role = Role::kStudent;  // Never an operator's.
  bool is_learner = false;     // The gradebook has a row for this user.
  bool may_pick = false;       // They may select content.
  bool administers = false;    // The institution or the platform.
};

// `roles` is a launch's claim. An administrator with no role in the course may be one of another
// faculty, and so is an instructor only if the platform has let them come to select content.
Rights RightsOf(const Json& roles, bool is_picking);

// The `user_id` of a member or of a `for_user` claim. Empty if it is not fit to be one.
std::string UserIdOf(const Json& user);

// Moodle launches a teacher who may only mark as an Instructor too. Only those who may edit can
// select content, or are instructors in its class list, and we keep a list of them for each course.
absl::Status NoteEditor(Session& session, const std::string& course,
                        const std::string& platform_user);
// Asks the class list at `members_url`. If that is empty or fails, our own list decides, and if
// that is empty too, nothing tells the teachers apart and all may edit.
absl::StatusOr<bool> MayEdit(Database& database, const v1::Platform& platform,
                             const std::string& members_url, const std::string& course,
                             const std::string& platform_user);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_PLATFORM_ROLES_H_
