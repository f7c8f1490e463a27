// Turns the options of `atwood fit` into a request.

#ifndef ATWOOD_CLIENT_CLI_FIT_FIT_REQUEST_H_
#define ATWOOD_CLIENT_CLI_FIT_FIT_REQUEST_H_

#include "absl/status/statusor.h"
#include "atwood/v1/fit.pb.h"
#include "client/cli/fit/fit_command.h"

namespace atwood::cli::fit_internal {

// Reads the tables, and gives each a name of its own. The model and its settings are left out.
absl::StatusOr<v1::FitRequest> RequestOf(const FitOptions& options);

}  // namespace atwood::cli::fit_internal

#endif  // ATWOOD_CLIENT_CLI_FIT_FIT_REQUEST_H_
