// The connection that one command works through.

#ifndef ATWOOD_CLIENT_CLI_SESSION_H_
#define ATWOOD_CLIENT_CLI_SESSION_H_

#include <memory>

#include "absl/status/statusor.h"
#include "atwood/client/client.h"
#include "client/cli/options.h"
#include "client/cli/private_server.h"

namespace atwood::cli {

struct Session {
  std::unique_ptr<PrivateServer> private_server;  // Null with --server.
  client::Client client;
};

// Connects to --server, or else to a new private server.
absl::StatusOr<Session> OpenSession(const ModelOptions& options);

// Reads MODEL, and asks the server about it in a session of its own.
absl::StatusOr<v1::DescribeModelResponse> Describe(const ModelOptions& options);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_SESSION_H_
