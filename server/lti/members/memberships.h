// A client of Names and Role Provisioning Services 2.0, by which a platform lists a course's
// members.

#ifndef ATWOOD_SERVER_LTI_MEMBERS_MEMBERSHIPS_H_
#define ATWOOD_SERVER_LTI_MEMBERS_MEMBERSHIPS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "server/course/roll/class_list.h"
#include "server/store/database.h"

namespace atwood::server::members_internal {

// The active learners, under the subjects that their launches have. It gives all of them or fails.
absl::StatusOr<std::vector<Listed>> FetchLearners(Database& database, const PlatformList& list);

}  // namespace atwood::server::members_internal

#endif  // ATWOOD_SERVER_LTI_MEMBERS_MEMBERSHIPS_H_
