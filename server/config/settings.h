// All that can be set on a server. Each setting is a flag and an environment variable.

#ifndef ATWOOD_SERVER_CONFIG_SETTINGS_H_
#define ATWOOD_SERVER_CONFIG_SETTINGS_H_

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "server/log/logging.h"
#include "server/net/address.h"
#include "server/net/tls_files.h"
#include "server/quota/limits.h"

namespace atwood::server {

struct Settings {
  Address listen;
  std::optional<Address> http, metrics;
  std::vector<std::string> http_origins;
  int workers = 1;
  std::optional<Level> log_level;  // Nothing for no log.
  size_t model_cache_bytes = 0;
  // A peer is pinged after this much silence, and dropped after as much again.
  absl::Duration keepalive;
  // For a request to arrive. A private server keeps this default, since its one client may be
  // suspended in mid-request.
  absl::Duration upload_time = absl::Hours(24);
  absl::Duration drain;
  std::string key_file;                                  // Empty without sign-in.
  std::string data_directory, database_url, public_url;  // Each may be empty.
  bool makes_key = false;  // The key file is the data folder's own, and may not be there yet.
  bool allow_anonymous = false;
  // The operator's word that tokens cross no network in clear, although there is no `tls`.
  bool behind_tls_proxy = false, localhost_only = false;
  bool hide_equations = false;
  std::optional<TlsFiles> tls;  // Not used on a Unix socket.
  Limits user_limits, server_limits;
  // In place of a lower user_limits.upload_bytes, since instructors send their students' tables.
  size_t instructor_upload_bytes = 0;
  // Serve one parent process: on a socket in a new private directory, until standard input closes.
  bool is_private = false;
};

struct Setting {
  // What a server started with --private takes.
  enum class InPrivate { kNothing, kFlag, kFlagOrVariable };

  std::string flag() const;      // --user-streams
  std::string variable() const;  // ATWOOD_USER_STREAMS

  std::string name;  // user-streams
  std::string group;
  std::string form;  // Such as SIZE. Empty for a switch, whose text is true or false.
  std::string meaning;
  std::string usual;  // The default, as it would be written. Empty for none.
  std::function<absl::Status(absl::string_view text, Settings&)> apply;
  InPrivate in_private = InPrivate::kNothing;
  // Refuses what a variable may hold but a command line, which others can read, may not.
  absl::Status (*check_flag)(absl::string_view text) = nullptr;
};

// In the order of --help.
const std::vector<Setting>& AllSettings();

// Takes each setting from `flags` (by name), else the environment, else its default. A mistake is
// INVALID_ARGUMENT, and names the flag or variable.
absl::StatusOr<Settings> ResolveSettings(const std::map<std::string, std::string>& flags,
                                         bool is_private);

// Only `key_file`, `data_directory` and `database_url`, each as it was given.
absl::StatusOr<Settings> ResolveStorageSettings(const std::map<std::string, std::string>& flags);

// Where a server that is given no key file keeps its own.
std::string KeyFileIn(const std::string& data_directory);

// Logs a warning for each variable whose name is nearly that of a setting.
void WarnOfMisspeltVariables();

// Refuses the contents of a secret file, given in place of its path, before an error can quote
// them.
absl::Status CheckPath(absl::string_view text);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_CONFIG_SETTINGS_H_
