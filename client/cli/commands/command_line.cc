#include "client/cli/commands/command_line.h"

#include <memory>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "client/cli/bank/bank_command.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/examples.h"
#include "client/cli/course/command_line.h"
#include "client/cli/fit/fit_command.h"
#include "client/cli/options/files.h"
#include "client/cli/options/option_forms.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"
#include "client/cli/watch/watch_command.h"

namespace atwood::cli::commands_internal {
namespace {

constexpr int kHelpColumn = 24;
constexpr char kDefaultTrust[] = "--trust=1e-6";
constexpr char kToleranceHelp[] =
    "The relative error of a step of auto, or of the iteration of a\n"
    "Gauss method (default: round-off)";

void AddCommonOptions(CLI::App& command, ModelOptions& options) {
  AddOption(command, "MODEL", " ", options.model,
            "A catalogue name, a model file, or - for standard input")
      ->required();
  AddOption(command, "--preset", "NAME", options.preset, "Start from one of the model's presets");
  AddRepeated(command, "--set", "NAME=VALUE", options.settings,
              "Change a parameter, a coordinate or a rate (r'); may be repeated");
  AddServer(command, options);
}

void AddFormat(CLI::App& command, std::string& format) {
  AddOption(command, "--format", "FORMAT", format, "table (the default), csv or jsonl")
      ->check(CLI::IsMember({"table", "csv", "jsonl"}));
}

void AddUntil(CLI::App& command, MotionOptions& options,
              const char* help = "The end time (default: the model's duration)") {
  AddOption(command, "--until", "T", options.until, help);
}

void AddIntegrator(CLI::App& command, MotionOptions& options) {
  AddOption(command, "--method", "NAME", options.method,
            "auto (the default), or with a fixed step: glrk4, gauss1 to\n"
            "gauss8, euler, symplectic-euler, verlet, rk4");
  AddOption(command, "--stages", "N", options.stages, "1 to 8, for --method gauss");
  AddOption(command, "--step", "H", options.step, "The fixed step, or the longest step of auto");
  AddOption(command, "--tolerance", "TOL", options.tolerance, kToleranceHelp);
}

void AddRun(CLI::App& run, RunOptions& options) {
  AddUntil(run, options);
  AddOption(run, "--every", "DT", options.every,
            "The time between frames (default: 100 to 250 frames)");
  AddIntegrator(run, options);
  AddOption(run, "--trust", "[TOL]", options.trust,
            "Estimate each frame's error, and say until when it stays within\n"
            "TOL (default: 1e-6)");
  AddOption(run, "--speed", "X", options.speed,
            "Pace the frames at X times real time (default: all at once)");
  AddFormat(run, options.format);
}

void AddWatch(CLI::App& watch, WatchOptions& options) {
  AddOption(watch, "--speed", "X", options.speed, "Play at X times real time (default: 1)");
  AddUntil(watch, options);
  AddIntegrator(watch, options);
}

void AddSweep(CLI::App& sweep, SweepOptions& options) {
  AddRepeated(sweep, "--vary", "NAME=VALUES", options.axes,
              "A parameter, coordinate or rate, and FIRST:LAST:COUNT,\n"
              "FIRST:LAST:COUNT:log or V1,V2,...; once or twice")
      ->required();
  sweep.add_flag("--lyapunov", options.lyapunov, "Estimate each point's largest Lyapunov exponent");
  sweep.add_flag("--no-round-off-check", options.no_round_off_check,
                 "Save the second run that finds what round-off has decided");
  AddUntil(sweep, options);
  AddIntegrator(sweep, options);
  AddFormat(sweep, options.format);
}

void AddPoincare(CLI::App& poincare, PoincareOptions& options) {
  AddOption(poincare, "--section", "SURFACE", options.section,
            "One of the model's events, or an equation (default: the\n"
            "model's only event, or else a textbook section)");
  AddOption(poincare, "--direction", "WAY", options.direction,
            "rising, falling or both (default: as the event, or rising)")
      ->check(CLI::IsMember({"rising", "falling", "both"}));
  poincare.add_flag("--stroboscopic", options.stroboscopic,
                    "Take the state once in each period of the model's drive");
  AddOption(poincare, "--period", "T", options.period,
            "The same, with a period of your own, such as 2*pi/Omega");
  AddOption(poincare, "--angles", "HOW", options.angles,
            "wrapped or unwrapped (default: wrapped, unless the surface\n"
            "is yours or the model's)")
      ->check(CLI::IsMember({"wrapped", "unwrapped"}));
  AddOption(poincare, "--crossings", "N", options.crossings, "End each start after N crossings");
  AddOption(poincare, "--energy", "E", options.energy,
            "The energy of every start (default: that of the model's own)");
  AddOption(poincare, "--starts", "N", options.starts,
            "Spread N starts over the states of that energy (default: 1)");
  AddRepeated(poincare, "--vary", "NAME=VALUES", options.axes,
              "Or lay the starts on a grid of one or two coordinates or rates,\n"
              "written as for `atwood sweep`")
      ->excludes("--starts");
  AddOption(poincare, "--adjust", "RATE", options.adjust,
            "The rate that is changed to give each start its energy");
  AddUntil(poincare, options,
           "The end time (default: the model's duration, or with\n"
           "--crossings a thousand times that)");
  AddIntegrator(poincare, options);
  AddFormat(poincare, options.format);
}

void AddLyapunov(CLI::App& lyapunov, LyapunovOptions& options) {
  AddUntil(lyapunov, options);
  AddOption(lyapunov, "--every", "DT", options.every,
            "The time between running estimates (default: 100 to 250)");
  AddIntegrator(lyapunov, options);
  AddFormat(lyapunov, options.format);
}

void AddModes(CLI::App& modes, ModesOptions& options) { AddFormat(modes, options.format); }

void AddCompare(CLI::App& compare, CompareOptions& options) {
  AddOption(compare, "--methods,--method", "LIST", options.methods,
            "Names between commas, each with its own step if written as\n"
            "glrk4:0.01 (default: several that suit the model)");
  AddUntil(compare, options);
  AddOption(compare, "--step", "H", options.step, "For the fixed-step methods that have none");
  AddOption(compare, "--tolerance", "TOL", options.tolerance, kToleranceHelp);
  AddFormat(compare, options.format);
}

void AddFit(CLI::App& fit, FitOptions& options) {
  AddOption(fit, "DATA", " ", options.data,
            "Tables of measurements against time: text, xlsx or zip")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->required();
  AddRepeated(fit, "--free", "NAME,...", options.free,
              "The parameters to find, and the coordinates and rates whose\n"
              "values at t = 0 are to be found")
      ->required();
  AddRepeated(fit, "--column", "NAME=HEADING", options.columns,
              "The heading or number of the column for t or NAME; may be\n"
              "repeated");
  AddRepeated(fit, "--unit", "NAME=UNIT", options.units,
              "The unit of that column (default: its heading's, or SI)");
  AddRepeated(fit, "--sigma", "NAME=VALUE", options.sigmas,
              "The standard uncertainty of each of that column's values");
  AddRepeated(fit, "--ignore", "NAME,...", options.ignored, "Columns that are not to be fitted");
  AddRepeated(fit, "--run", "RUN", options.runs,
              "The name or number of a run in the file; repeat it to fit\n"
              "several together");
  AddRepeated(fit, "--from", "T", options.from, "Leave out the rows before this time");
  AddRepeated(fit, "--to", "T", options.to, "Leave out the rows after this time");
  AddRepeated(fit, "--zero", "T", options.zero,
              "The table's time at which the model has t = 0 (default: 0)");
  AddOption(fit, "--residuals", "FILE", options.residuals,
            "Write each measurement, its fitted value and residual as CSV");
  AddOption(fit, "--motion", "FILE", options.motion, "Write the fitted motion as CSV, to draw");
  AddOption(fit, "--format", "FORMAT", options.format, "text (the default), csv or json")
      ->check(CLI::IsMember({"text", "csv", "json"}));
}

void AddModels(CLI::App& models, ModelsOptions& options) {
  models.get_option("MODEL")->required(false);
  models.add_flag("--yaml", options.yaml, "Print the model's file, to copy and edit");
  for (const char* name : {"--preset", "--set", "--yaml"}) models.get_option(name)->needs("MODEL");
  models.get_option("--yaml")->excludes("--preset", "--set")->option_text(" ");
}

void AddDerive(CLI::App& derive, DeriveOptions& options) {
  AddOption(derive, "--format", "FORMAT", options.format, "text (the default), latex or json")
      ->check(CLI::IsMember({"text", "latex", "json"}));
}

void AddCommonOptions(CLI::App& command, AssignmentOptions& options) {
  AddOption(command, "ASSIGNMENT", " ", options.assignment,
            "An assignment file, - for standard input, or the id of one\n"
            "that is published in your course")
      ->required();
  AddOption(command, "--draw-secret-file", "FILE", options.draw_secret_file,
            "Draws a course's values from an assignment file. It holds\n"
            "what `atwood course show ID --draw-secret` prints");
  AddServer(command, options);
}

void AddGrade(CLI::App& grade, GradeOptions& options) {
  AddOption(grade, "--part", "NAME", options.part, "The part that one answer is for");
  AddOption(grade, "--answer", "TEXT", options.answer, "The answer, as it was typed");
  AddOption(grade, "--file", "PATH", options.file, "Or a file that holds it")->excludes("--answer");
  AddOption(grade, "--values", "TEXT", options.values,
            "For a fit, those found from the table: \"g = 9.79 +- 0.02\"");
  AddOption(grade, "--student", "ID", options.student,
            "Whose numbers to use (for one answer, the model's own by default)");
  AddOption(grade, "--lagrangian", "TEXT", options.lagrangian,
            "The student's own, if equations may follow through from it");
  grade.add_flag("--preview", options.preview, "Only show how the answer is read");
  AddOption(grade, "--submission", "FOLDER", options.submission,
            "Grade every part, from the file that has its name");
  AddOption(grade, "--metadata", "FILE", options.metadata,
            "With it, Gradescope's submission_metadata.json or\n"
            "PrairieLearn's data.json")
      ->needs("--submission");
  AddOption(grade, "--class", "FILE", options.class_table,
            "Grade a CSV with the columns student, part and answer, or\n"
            "student and one for each part")
      ->excludes("--student", "--submission");
  AddOption(grade, "--student-column", "HEADING", options.student_column,
            "With it, the column of students' ids")
      ->needs("--class");
  AddRepeated(grade, "--column", "NAME=HEADING", options.columns,
              "The heading or number of a table's column for t or NAME; with\n"
              "--class, the heading of a part's answers; may be repeated")
      ->excludes("--submission");
  for (const char* name :
       {"--part", "--answer", "--file", "--values", "--lagrangian", "--preview"}) {
    grade.get_option(name)->excludes("--class", "--submission");
  }
  grade.get_option("--preview")->option_text(" ");
  AddOption(grade, "--format", "FORMAT", options.format,
            "text (the default) or json; for --class, csv (the default),\n"
            "gradebook or jsonl; for --submission, text, gradescope or\n"
            "prairielearn");
}

void AddProblem(CLI::App& problem, ProblemOptions& options) {
  AddRepeated(problem, "--student", "ID", options.students,
              "Whose numbers to show (default: the model's own); may be\n"
              "repeated");
  problem.add_flag("--solutions", options.solutions, "Show the worked solutions too");
  AddOption(problem, "--format", "FORMAT", options.format,
            "text (the default), json, or html for printing")
      ->check(CLI::IsMember({"text", "json", "html"}));
}

void AddCheck(CLI::App& check, CheckOptions& options) {
  AddOption(check, "--variants", "N", options.variants, "How many variants to try (default: 32)");
  AddOption(check, "--copy-to", "FOLDER", options.copy_to,
            "If it passes, write it there as assignment.yaml, with its\nfigures");
  AddTextOrJson(check, options.format);
}

absl::Status UsageError(const CLI::App& app, const CLI::ParseError& error) {
  if (!app.get_subcommands().empty()) {
    std::string words = "atwood";
    for (const CLI::App* at = &app; !at->get_subcommands().empty();) {
      at = at->get_subcommands()[0];
      absl::StrAppend(&words, " ", at->get_name());
    }
    return absl::InvalidArgumentError(
        absl::StrCat(OneLine(error.what()), "; see `", words, " --help`"));
  }
  const std::vector<std::string> unknown = app.remaining();
  const std::string cause =
      unknown.empty() ? "no command was given" : Quoted(unknown[0]) + " is not a command";
  return absl::InvalidArgumentError(
      absl::StrCat(cause,
                   "; the commands are run, watch, models and derive, the instruments sweep, "
                   "poincare, lyapunov, modes, compare and fit, the grader's grade, problem and "
                   "check, and bank, course and platform; see `atwood --help`"));
}

// The arguments, last first as CLI11 wants them. A --trust that no number follows is given its
// default here, because CLI11 would take the next word for the value even if it is the model.
std::vector<std::string> Arguments(int argc, const char* const* argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    double number = 0;
    const bool is_bare_trust = absl::string_view(argv[1]) == "run" &&
                               absl::string_view(argv[i]) == "--trust" &&
                               (i + 1 == argc || !absl::SimpleAtod(argv[i + 1], &number));
    absl::string_view argument = is_bare_trust ? kDefaultTrust : argv[i];
    // It would also take the next word for these values, which scripts may well leave empty.
    if (argument == "--answer=" || argument == "--lagrangian=" || argument == "--student=") {
      arguments.emplace_back();
      argument.remove_suffix(1);
    }
    arguments.emplace_back(argument);
  }
  return arguments;
}

absl::Status ParseAndRun(int argc, const char* const* argv) {
  for (int i = 1; i < argc; ++i) {
    ATWOOD_RETURN_IF_ERROR(CheckUtf8(argv[i], absl::StrCat("argument ", i)));
    // The parser's own complaint would quote the token.
    if (argv[i] == absl::string_view("--token") || absl::StartsWith(argv[i], "--token=")) {
      return absl::InvalidArgumentError(
          "there is no --token, because other users can read a command line; put the token in "
          "ATWOOD_TOKEN, or in a file for --token-file");
    }
  }

  CLI::App app("Type a Lagrangian, and get its equations and its motion.", "atwood");
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.set_help_flag("-h,--help", "Print this help and exit");
  app.set_version_flag("--version", "atwood " ATWOOD_VERSION, "Print the version and exit");
  app.footer(kExamples)->group("Commands")->require_subcommand(1);
  absl::Status status;  // Of the command, which the parser runs once it has accepted all arguments.
  const auto add = [&]<typename Options>(const char* name, const char* help, const char* examples,
                                         void (*add_options)(CLI::App&, Options&),
                                         absl::Status (*run)(const Options&)) {
    const auto options = std::make_shared<Options>();
    CLI::App& command = *app.add_subcommand(name, help)->footer(examples);
    AddCommonOptions(command, *options);
    add_options(command, *options);
    command.callback([&status, run, options] { status = run(*options); });
  };
  add("run", "Integrate a model, and stream its motion", kRunExamples, AddRun, RunCommand);
  add("watch", "Animate a model in the terminal", kWatchExamples, AddWatch, WatchCommand);
  add("models", "List the catalogue, or describe a model", kModelsExamples, AddModels,
      ModelsCommand);
  add("derive", "Show a model's Lagrangian and equations of motion", kDeriveExamples, AddDerive,
      DeriveCommand);
  add("sweep", "Run a model at every point of a grid", kSweepExamples, AddSweep, SweepCommand);
  add("poincare", "List the states at which the motion crosses a surface", kPoincareExamples,
      AddPoincare, PoincareCommand);
  add("lyapunov", "Estimate the largest Lyapunov exponent", kLyapunovExamples, AddLyapunov,
      LyapunovCommand);
  add("modes", "Find an equilibrium, its stability and normal modes", kModesExamples, AddModes,
      ModesCommand);
  add("compare", "Compare the drift and cost of integrators", kCompareExamples, AddCompare,
      CompareCommand);
  add("fit", "Fit a model to tables of measurements", kFitExamples, AddFit, FitCommand);
  add("grade", "Grade an answer, a student's folder or a class", kGradeExamples, AddGrade,
      GradeCommand);
  add("problem", "Show what a student may see of an assignment", kProblemExamples, AddProblem,
      ProblemCommand);
  add("check", "Test an assignment before students see it", kCheckExamples, AddCheck, CheckCommand);
  AddBankCommand(app, status);
  AddCourseCommands(app, status);

  try {
    app.parse(Arguments(argc, argv));
  } catch (const CLI::CallForHelp&) {
    return Print(app.help());
  } catch (const CLI::CallForVersion& version) {
    return Print(absl::StrCat(version.what(), "\n"));
  } catch (const CLI::ParseError& error) {
    return UsageError(app, error);
  }
  return status;
}

}  // namespace
}  // namespace atwood::cli::commands_internal

absl::Status atwood::cli::Dispatch(int argc, const char* const* argv) {
  return commands_internal::ParseAndRun(argc, argv);
}
