// The flags of the commands in admin_commands.h.

#ifndef ATWOOD_SERVER_COMMANDS_ADMIN_FLAGS_H_
#define ATWOOD_SERVER_COMMANDS_ADMIN_FLAGS_H_

#include <functional>
#include <map>
#include <string>

#include "CLI/App.hpp"
#include "absl/status/statusor.h"

namespace atwood::server::commands_internal {

class AdminFlags {
 public:
  // Adds the commands to `app`, which then writes to this object when it parses.
  explicit AdminFlags(CLI::App& app);
  AdminFlags(const AdminFlags&) = delete;
  AdminFlags& operator=(const AdminFlags&) = delete;

  // Whether one of these commands was named.
  bool parsed() const;
  // That command, for the server's settings that were given as flags.
  absl::StatusOr<std::function<absl::Status()>> ToCommand(
      const std::map<std::string, std::string>& given) const;

 private:
  std::string subject_, course_name_;
  bool force_ = false;
  CLI::App *revoke_, *course_, *move_;
};

}  // namespace atwood::server::commands_internal

#endif  // ATWOOD_SERVER_COMMANDS_ADMIN_FLAGS_H_
