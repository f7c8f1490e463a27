// `atwood fit`: the values with which a model's motion comes nearest to tables of measurements.

#ifndef ATWOOD_CLIENT_CLI_FIT_FIT_COMMAND_H_
#define ATWOOD_CLIENT_CLI_FIT_FIT_COMMAND_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/options/options.h"

namespace atwood::cli {

struct FitOptions : ModelOptions {
  std::vector<std::string> data;                    // Files, or "-".
  std::vector<std::string> free, ignored;           // Each has names between commas.
  std::vector<std::string> columns, units, sigmas;  // Each "NAME=...".
  std::vector<std::string> runs;                    // Each makes a table of every file.
  std::vector<std::string> from, to, zero;          // One time for all tables, or one for each.
  std::optional<std::string> residuals, motion;     // Files to write.
  std::string format = "text";
};

// Prints the fit, and leaves a failure for main to print. A search that finds no fit is one.
absl::Status FitCommand(const FitOptions& options);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_FIT_FIT_COMMAND_H_
