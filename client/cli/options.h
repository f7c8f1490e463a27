// What the command line asks for, as it was typed.

#ifndef ATWOOD_CLIENT_CLI_OPTIONS_H_
#define ATWOOD_CLIENT_CLI_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

namespace atwood::cli {

// Which model, with which values, on which server.
struct ModelOptions {
  std::optional<std::string> model;  // A catalogue name, a file or "-".
  std::string preset;
  std::vector<std::string> settings;  // Each "NAME=VALUE".
  std::optional<std::string> server;  // A private one by default.
};

struct RunOptions : ModelOptions {
  std::optional<std::string> until;
  std::optional<std::string> every;
  std::string method = "auto";
  std::optional<std::string> stages;
  std::optional<std::string> step;
  std::optional<std::string> tolerance;
  std::string format = "table";
};

struct ModelsOptions : ModelOptions {
  bool yaml = false;
};

struct DeriveOptions : ModelOptions {
  std::string format = "text";
};

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OPTIONS_H_
