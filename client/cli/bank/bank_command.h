// `atwood bank` lists the bank's problems, prints one, or makes a sheet of several.

#ifndef ATWOOD_CLIENT_CLI_BANK_BANK_COMMAND_H_
#define ATWOOD_CLIENT_CLI_BANK_BANK_COMMAND_H_

#include "absl/status/status.h"
#include "client/cli/options/option_forms.h"

namespace atwood::cli {

// Adds the command to `app`. If its parser accepts it, it runs it and sets `status`.
void AddBankCommand(CLI::App& app, absl::Status& status);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_BANK_BANK_COMMAND_H_
