// The commands that work on a server's database: `revoke`, `course` and `move-database`. They take
// the server's own settings for it.

#ifndef ATWOOD_SERVER_COMMANDS_ADMIN_COMMANDS_H_
#define ATWOOD_SERVER_COMMANDS_ADMIN_COMMANDS_H_

#include <string>

#include "absl/status/status.h"
#include "server/config/settings.h"

namespace atwood::server::commands_internal {

// Returns only once a newly minted token would be accepted, which is within a second.
absl::Status RevokeCommand(const Settings& settings, const std::string& subject);

// Prints CSV with a row for each course.
absl::Status ListCoursesCommand(const Settings& settings);
absl::Status ArchiveCourseCommand(const Settings& settings, const std::string& course,
                                  bool archived);
// Without `force` it fails, and says what it would erase.
absl::Status EraseCourseCommand(const Settings& settings, const std::string& course, bool force);

// From the SQLite of the data folder to the PostgreSQL of the URL.
absl::Status MoveDatabaseCommand(const Settings& settings);

}  // namespace atwood::server::commands_internal

#endif  // ATWOOD_SERVER_COMMANDS_ADMIN_COMMANDS_H_
