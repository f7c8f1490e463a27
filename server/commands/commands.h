// The commands of atwood-server, once their flags have been read.

#ifndef ATWOOD_SERVER_COMMANDS_COMMANDS_H_
#define ATWOOD_SERVER_COMMANDS_COMMANDS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/auth/caller.h"
#include "server/config/settings.h"

namespace atwood::server::commands_internal {

// With no command: serves until it is told to stop. Call it before any thread has started.
absl::Status ServeCommand(const Settings& settings);

// `health`, for a container that has no other HTTP client. It is OK if the server that has these
// settings is serving, has not begun to drain, and, unless `is_live_enough`, reaches its database.
// It asks on the gRPC port, which every server has.
absl::Status HealthCommand(const Settings& settings, bool is_live_enough);

// `new-database`: makes the database whatever the key file says. It replaces nothing.
absl::Status NewDatabaseCommand(const Settings& settings);

struct KeyOptions {
  enum class Action { kNew, kRotate, kStage, kPromote, kRetire, kList };
  Action action = Action::kList;
  std::string id;  // To promote or retire.
};

// `key`: prints key ids on standard output and advice on standard error, and never a secret.
absl::Status KeyCommand(const std::string& key_file, const KeyOptions& options);

// Warns on standard error if every user of the machine can read the file.
void WarnIfReadableByAll(const std::string& key_file);

// The flags of `token`, and of `link`, which puts the same tokens in links to the lab.
struct TokenOptions {
  std::string subject;
  std::string roster;
  std::string column;
  std::optional<std::string> course;
  std::string role = "student";
  std::string expires = "30d";
  std::vector<std::string> quota;
};

// The same, checked.
struct TokenOrder {
  Caller caller;  // With a roster, what its rows leave unsaid.
  absl::Duration lifetime;
  std::string roster;  // Empty for a single token.
  std::string column;
  std::string lab_url;  // Empty for bare tokens.
};

absl::StatusOr<TokenOrder> ParseTokenOptions(const TokenOptions& options);

// Prints one token, or CSV with a token for each member of the roster. On an error prints nothing.
absl::Status TokenCommand(const std::string& key_file, const TokenOrder& order);

}  // namespace atwood::server::commands_internal

#endif  // ATWOOD_SERVER_COMMANDS_COMMANDS_H_
