// `atwood course` and `atwood platform`. Each prints its results, and leaves its failure for main.

#ifndef ATWOOD_CLIENT_CLI_COURSE_COMMANDS_H_
#define ATWOOD_CLIENT_CLI_COURSE_COMMANDS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "client/cli/options/options.h"

namespace atwood::cli::course_internal {

// Each command takes some of these.
struct CourseOptions : ServerOptions {
  std::string course, id, student;
  std::string format = "text";
  std::string assignment_file;
  std::optional<std::string> due, attempts, opens, late, withhold, points, comment;
  std::string part, request_id, attempt;
  std::optional<std::string> answer, file, values;
  std::vector<std::string> columns;
  bool preview = false, yaml = false, draw_secret = false, resend = false, force = false;
  std::optional<std::string> figures;
  std::vector<std::string> dismissed;
  int version = 0;
  std::string subject_column, gradebook_for;
  bool from_platform = false;
  bool deleted = false;
  std::string from_course;
  std::optional<std::string> shift, first, time_zone;
};

absl::Status ListCommand(const CourseOptions& options);
absl::Status ShowCommand(const CourseOptions& options);
absl::Status SubmitCommand(const CourseOptions& options);
absl::Status AttemptsCommand(const CourseOptions& options);

absl::Status MarkCommand(const CourseOptions& options);
absl::Status MarksCommand(const CourseOptions& options);
absl::Status FlagCommand(const CourseOptions& options);
absl::Status FlagsCommand(const CourseOptions& options);

absl::Status PublishCommand(const CourseOptions& options);
absl::Status TermsCommand(const CourseOptions& options);
absl::Status ExtendCommand(const CourseOptions& options);
absl::Status GradebookCommand(const CourseOptions& options);
absl::Status MistakesCommand(const CourseOptions& options);
absl::Status RegradeCommand(const CourseOptions& options);
absl::Status UnsentCommand(const CourseOptions& options);
absl::Status DeleteStudentCommand(const CourseOptions& options);

absl::Status StudentsCommand(const CourseOptions& options);

absl::Status DeleteCommand(const CourseOptions& options);
absl::Status RestoreCommand(const CourseOptions& options);
absl::Status CopyCommand(const CourseOptions& options);
absl::Status TaughtCommand(const CourseOptions& options);

struct PlatformOptions : ServerOptions {
  std::string issuer, client_id, auth_url, token_url, keys_url, token_audience;
  std::vector<std::string> deployments, origins;
  bool is_canvas = false;
  std::string tool_url;
  int days = 0;
};

absl::Status AddPlatformCommand(const PlatformOptions& options);
absl::Status InvitePlatformCommand(const PlatformOptions& options);
absl::Status ListPlatformsCommand(const PlatformOptions& options);
absl::Status RemovePlatformCommand(const PlatformOptions& options);

// With the course and, if it has that field, the assignment.
template <typename Request>
Request RequestFor(const CourseOptions& options) {
  Request request;
  request.set_course(options.course);
  if constexpr (requires { request.assignment_id(); }) request.set_assignment_id(options.id);
  return request;
}

}  // namespace atwood::cli::course_internal

#endif  // ATWOOD_CLIENT_CLI_COURSE_COMMANDS_H_
