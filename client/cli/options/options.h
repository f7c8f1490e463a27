// What the command line asks for, as it was typed.

#ifndef ATWOOD_CLIENT_CLI_OPTIONS_OPTIONS_H_
#define ATWOOD_CLIENT_CLI_OPTIONS_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

namespace atwood::cli {

// Which server, and how to reach it. The environment fills in what is not given here.
struct ServerOptions {
  std::optional<std::string> server;  // A private one by default.
  std::optional<std::string> token_file;
  std::optional<std::string> ca_file;
  bool tls = false;
  bool plaintext = false;
  std::optional<std::string> resume_for;
};

// Which model, with which values.
struct ModelOptions : ServerOptions {
  std::optional<std::string> model;  // A catalogue name, a file or "-".
  std::string preset;
  std::vector<std::string> settings;  // Each "NAME=VALUE".
};

// What the commands that integrate have in common.
struct MotionOptions : ModelOptions {
  std::optional<std::string> until;
  std::string method = "auto";
  std::optional<std::string> stages;
  std::optional<std::string> step;
  std::optional<std::string> tolerance;
  std::string format = "table";
};

struct RunOptions : MotionOptions {
  std::optional<std::string> every;
  std::optional<std::string> trust;
  std::optional<std::string> speed;
};

// Its `format` is not used.
struct WatchOptions : MotionOptions {
  std::optional<std::string> speed;
};

struct SweepOptions : MotionOptions {
  std::vector<std::string> axes;  // Each as after --vary.
  bool lyapunov = false;
  bool no_round_off_check = false;
};

struct PoincareOptions : MotionOptions {
  std::string section;
  std::string direction;
  std::optional<std::string> crossings;
  std::string energy;
  std::optional<std::string> starts;
  std::vector<std::string> axes;
  std::string adjust;
  bool stroboscopic = false;
  std::string period;
  std::string angles;
};

struct LyapunovOptions : MotionOptions {
  std::optional<std::string> every;
};

struct ModesOptions : ModelOptions {
  std::string format = "table";
};

// Its `method` and `stages` are not used.
struct CompareOptions : MotionOptions {
  std::optional<std::string> methods;
};

struct ModelsOptions : ModelOptions {
  bool yaml = false;
};

struct DeriveOptions : ModelOptions {
  std::string format = "text";
};

struct AssignmentOptions : ServerOptions {
  std::string assignment;  // A file or "-".
  std::optional<std::string> draw_secret_file;
};

struct GradeOptions : AssignmentOptions {
  std::optional<std::string> student;
  std::optional<std::string> format;
  // For one answer.
  std::optional<std::string> part, answer, file, values, lagrangian;
  bool preview = false;
  // For a class.
  std::optional<std::string> class_table, student_column;
  std::vector<std::string> columns;  // Each "PART=HEADING".
  // For one student's folder.
  std::optional<std::string> submission, metadata;
};

struct ProblemOptions : AssignmentOptions {
  std::vector<std::string> students;
  bool solutions = false;
  std::string format = "text";
};

struct CheckOptions : AssignmentOptions {
  std::optional<std::string> variants, copy_to;
  std::string format = "text";
};

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OPTIONS_OPTIONS_H_
