// What a server keeps: its database, and the key that it makes for itself in its data folder.

#ifndef ATWOOD_SERVER_COMMANDS_STORAGE_H_
#define ATWOOD_SERVER_COMMANDS_STORAGE_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "server/config/settings.h"
#include "server/metrics/metrics.h"
#include "server/store/database.h"

namespace atwood::server::commands_internal {

// Null without sign-in. A database that is away is only logged, since it may come back and all else
// works without it. One that is lost, damaged or of a newer schema is an error. A database is made
// only for a key file that awaits one. `metrics` must outlive the result.
absl::StatusOr<std::unique_ptr<Database>> OpenStorage(const Settings& settings, Metrics& metrics);

// For a command. It makes no database, and one that is away is an error.
absl::StatusOr<std::unique_ptr<Database>> OpenExistingDatabase(const Settings& settings);

// Where these settings keep SQLite's files, or would without a database's URL.
std::string SqliteFolderOf(const Settings& settings);

// Makes `key_file`, and the folder that it lies in, unless something is there already. Of servers
// that race to do so, all come to use the one key.
absl::Status MakeFirstKey(const std::string& key_file);

}  // namespace atwood::server::commands_internal

#endif  // ATWOOD_SERVER_COMMANDS_STORAGE_H_
