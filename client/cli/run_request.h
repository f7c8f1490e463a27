// The arguments of `atwood run` as a request.

#ifndef ATWOOD_CLIENT_CLI_RUN_REQUEST_H_
#define ATWOOD_CLIENT_CLI_RUN_REQUEST_H_

#include "absl/status/statusor.h"
#include "atwood/v1/simulation.pb.h"
#include "client/cli/options.h"

namespace atwood::cli {

// Refuses only what is not a number at all. Ranges are the server's to judge, so that every client
// gets the same answer.
absl::StatusOr<v1::SimulateRequest> ReadRunArguments(const RunOptions& options);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_RUN_REQUEST_H_
