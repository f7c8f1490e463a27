#include "client/cli/command_line.h"

#include <optional>
#include <string>
#include <vector>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "absl/strings/str_cat.h"
#include "client/cli/commands.h"
#include "client/cli/console.h"
#include "client/cli/encoding.h"
#include "client/cli/options.h"
#include "client/cli/text.h"

namespace atwood::cli {
namespace {

constexpr int kHelpColumn = 24;

constexpr char kExamples[] = R"(Examples:
  atwood models                        list the catalogue
  atwood run swinging-atwood           stream one of its models
  atwood models pendulum --yaml > my.yaml
  atwood derive my.yaml                check your own model, and show its equations

`atwood COMMAND --help` says more.)";

constexpr char kRunExamples[] =
    R"(Times are in seconds, or end in us, ms, s, min or h. Frames go to standard output, and
the summary to standard error. The exit status is 0 if the run reached its end time or
a stop, 2 for bad input, and 1 for any other failure.

Examples:
  atwood run swinging-atwood --set M=4.5 --set "theta=60 deg" --until 1min
  atwood run pendulum --method rk4 --step 10ms
  atwood run my.yaml --every 0.01 --format csv > motion.csv)";

constexpr char kModelsExamples[] = R"(Examples:
  atwood models
  atwood models swinging-atwood
  atwood models swinging-atwood --yaml > my.yaml)";

constexpr char kDeriveExamples[] = R"(Examples:
  atwood derive double-pendulum
  atwood derive my.yaml --format latex > equations.tex)";

template <typename Value>
CLI::Option* AddOption(CLI::App& command, const char* name, const char* placeholder, Value& value,
                       const char* help) {
  return command.add_option(name, value, help)->option_text(placeholder);
}

// For an option whose absence differs from an empty value, which CLI11 would not tell apart.
CLI::Option* AddOption(CLI::App& command, const char* name, const char* placeholder,
                       std::optional<std::string>& value, const char* help) {
  const auto store = [&value](const std::string& text) { value = text; };
  return command.add_option_function<std::string>(name, store, help)->option_text(placeholder);
}

CLI::App& AddCommand(CLI::App& app, const char* name, const char* help, const char* examples,
                     ModelOptions& options) {
  CLI::App& command = *app.add_subcommand(name, help)->footer(examples);
  AddOption(command, "MODEL", " ", options.model,
            "A catalogue name, a model file, or - for standard input");
  AddOption(command, "--preset", "NAME", options.preset, "Start from one of the model's presets");
  AddOption(command, "--set", "NAME=VALUE", options.settings,
            "Change a parameter, a coordinate or a rate (r'); may be repeated")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  AddOption(command, "--server", "ADDRESS", options.server,
            "HOST:PORT or unix:PATH (default: start a private server)");
  return command;
}

CLI::App& AddRun(CLI::App& app, RunOptions& options) {
  CLI::App& run =
      AddCommand(app, "run", "Integrate a model, and stream its motion", kRunExamples, options);
  run.get_option("MODEL")->required();
  AddOption(run, "--until", "T", options.until, "The end time (default: the model's duration)");
  AddOption(run, "--every", "DT", options.every,
            "The time between frames (default: 100 to 250 frames)");
  AddOption(run, "--method", "NAME", options.method,
            "auto (the default), or with a fixed step: glrk4, gauss1 to\n"
            "gauss8, euler, symplectic-euler, verlet, rk4");
  AddOption(run, "--stages", "N", options.stages, "1 to 8, for --method gauss");
  AddOption(run, "--step", "H", options.step, "The fixed step, or the longest step of auto");
  AddOption(run, "--tolerance", "TOL", options.tolerance,
            "The relative error of a step of auto, or of the iteration of a\n"
            "Gauss method (default: round-off)");
  AddOption(run, "--format", "FORMAT", options.format, "table (the default), csv or jsonl")
      ->check(CLI::IsMember({"table", "csv", "jsonl"}));
  return run;
}

CLI::App& AddModels(CLI::App& app, ModelsOptions& options) {
  CLI::App& models = AddCommand(app, "models", "List the catalogue, or describe a model",
                                kModelsExamples, options);
  models.add_flag("--yaml", options.yaml, "Print the model's file, to copy and edit");
  for (const char* name : {"--preset", "--set", "--yaml"}) models.get_option(name)->needs("MODEL");
  models.get_option("--yaml")->excludes("--preset", "--set")->option_text(" ");
  return models;
}

CLI::App& AddDerive(CLI::App& app, DeriveOptions& options) {
  CLI::App& derive = AddCommand(app, "derive", "Show a model's Lagrangian and equations of motion",
                                kDeriveExamples, options);
  derive.get_option("MODEL")->required();
  AddOption(derive, "--format", "FORMAT", options.format, "text (the default) or latex")
      ->check(CLI::IsMember({"text", "latex"}));
  return derive;
}

absl::Status UsageError(const CLI::App& app, const CLI::ParseError& error) {
  if (!app.get_subcommands().empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        OneLine(error.what()), "; see `atwood ", app.get_subcommands()[0]->get_name(), " --help`"));
  }
  const std::vector<std::string> unknown = app.remaining();
  const std::string cause =
      unknown.empty() ? "no command was given" : Quoted(unknown[0]) + " is not a command";
  return absl::InvalidArgumentError(
      absl::StrCat(cause, "; the commands are run, models and derive; see `atwood --help`"));
}

}  // namespace

absl::Status Dispatch(int argc, const char* const* argv) {
  for (int i = 1; i < argc; ++i) {
    absl::Status status = CheckUtf8(argv[i], absl::StrCat("argument ", i));
    if (!status.ok()) return status;
  }

  CLI::App app("Type a Lagrangian, and get its equations and its motion.", "atwood");
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.set_help_flag("-h,--help", "Print this help and exit");
  app.set_version_flag("--version", "atwood " ATWOOD_VERSION, "Print the version and exit");
  app.footer(kExamples)->group("Commands")->require_subcommand(1);
  RunOptions run_options;
  ModelsOptions models_options;
  DeriveOptions derive_options;
  const CLI::App& run = AddRun(app, run_options);
  const CLI::App& models = AddModels(app, models_options);
  AddDerive(app, derive_options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return Print(app.help());
  } catch (const CLI::CallForVersion& version) {
    return Print(absl::StrCat(version.what(), "\n"));
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error);
  }
  if (run.parsed()) return RunCommand(run_options);
  if (models.parsed()) return ModelsCommand(models_options);
  return DeriveCommand(derive_options);
}

}  // namespace atwood::cli
