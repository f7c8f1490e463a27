#include "client/cli/grade/grading_session.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "client/cli/connection/model_argument.h"
#include "client/cli/grade/course_session.h"
#include "client/cli/grade/sheet_files.h"
#include "client/cli/options/files.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

absl::Status ReadAssignment(const AssignmentOptions& options, v1::AssignmentSource& source) {
  const std::string& name = options.assignment;
  std::error_code unknown;
  if (name == "-" || name.find_first_of("./") != std::string::npos || !NamesServer(options) ||
      std::filesystem::is_regular_file(name, unknown)) {
    ATWOOD_ASSIGN_OR_RETURN(source, ReadSheetFiles(name));
    return absl::OkStatus();
  }
  v1::GetAssignmentRequest request;
  request.set_assignment_id(name);
  const auto stored = CallOnce(options, &client::Courses::GetAssignment, request);
  if (!stored.ok()) {
    const absl::StatusCode code = absl::IsFailedPrecondition(stored.status())
                                      ? absl::StatusCode::kNotFound
                                      : stored.status().code();
    return absl::Status(
        code, absl::StrCat("there is no file ", Quoted(name), ", and ", stored.status().message()));
  }
  if (stored->text().empty()) {
    return absl::PermissionDeniedError(
        "this command is for instructors; see `atwood course show` and `atwood course submit`");
  }
  source.set_text(stored->text());
  source.set_draw_secret(stored->draw_secret());
  *source.mutable_files() = stored->files();
  return absl::OkStatus();
}

// A wrong file would silently draw other values, so anything but one word is refused. An assignment
// that has no secret has an empty line.
absl::Status ReadDrawSecret(const std::string& path, v1::AssignmentSource& source) {
  ATWOOD_ASSIGN_OR_RETURN(const std::string text,
                          ReadTextFile(path, NameInMessages(path), "a draw secret"));
  const absl::string_view secret = absl::StripAsciiWhitespace(text);
  if (text.empty() || !std::ranges::all_of(secret, absl::ascii_isgraph)) {
    return absl::InvalidArgumentError(absl::StrCat(
        NameInMessages(path), " does not hold what `atwood course show ID --draw-secret` prints"));
  }
  source.set_draw_secret(std::string(secret));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<GradingSession> GradingSession::Open(const AssignmentOptions& options) {
  v1::AssignmentSource source;
  source.set_file_name(NameInMessages(options.assignment));
  ATWOOD_RETURN_IF_ERROR(ReadAssignment(options, source));
  if (options.draw_secret_file) {
    ATWOOD_RETURN_IF_ERROR(ReadDrawSecret(*options.draw_secret_file, source));
  }
  ATWOOD_ASSIGN_OR_RETURN(Session session, OpenSession(options));
  // A script that grades answers one by one soon passes the quota of calls a second.
  session.call.wait_for_quota = true;
  return GradingSession{std::move(source), std::move(session)};
}

absl::Status GradingSession::Explain(const absl::Status& refusal) const {
  const std::optional<v1::Diagnostic> diagnostic = client::GetDiagnostic(refusal);
  if (!diagnostic) return Explained(refusal, {});
  // The place may be in a model of the catalogue.
  v1::ModelSource shown;
  if (diagnostic->file_name() == assignment.file_name()) shown.set_text(assignment.text());
  return Explained(
      absl::IsNotFound(refusal) ? absl::InvalidArgumentError(refusal.message()) : refusal, shown);
}

absl::StatusOr<v1::Problem> GradingSession::ProblemOf(const std::string& student,
                                                      bool with_solutions) const {
  auto request = NewRequest<v1::GetProblemRequest>();
  request.set_student(student);
  request.set_with_solutions(with_solutions);
  const auto response = session.client.GetProblem(request, session.call);
  if (!response.ok()) return Explain(response.status());
  return response->problem();
}

}  // namespace atwood::cli
