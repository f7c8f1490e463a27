// The command line of atwood-server.

#ifndef ATWOOD_SERVER_FLAGS_H_
#define ATWOOD_SERVER_FLAGS_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/rpc/address.h"

namespace atwood::server {

struct Flags {
  Address listen;
  std::optional<Address> metrics;
  int workers = 1;
  std::string log_level;
  // Serve one parent process: on a socket in a new private directory, until standard input closes.
  bool is_private = false;
  // The answer to --help or --version, to print instead of serving.
  std::string reply;
};

// A mistake gives INVALID_ARGUMENT.
absl::StatusOr<Flags> ParseFlags(int argc, const char* const* argv);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_FLAGS_H_
