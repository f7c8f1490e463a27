#include "client/cli/fit/fit_command.h"

#include <cmath>
#include <filesystem>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "client/cli/connection/session.h"
#include "client/cli/fit/finished_fit.h"
#include "client/cli/fit/fit_request.h"
#include "client/cli/options/files.h"
#include "client/cli/output/report.h"
#include "client/cli/terminal/console.h"

namespace atwood::cli {
namespace fit_internal {
namespace {

// The first need not exist yet.
bool SameFile(const std::string& first, const std::string& second) {
  std::error_code missing;
  return first == second || std::filesystem::equivalent(first, second, missing);
}

// Measurements may have no other copy.
absl::Status CheckOutputs(const FitOptions& options) {
  std::vector<std::string> taken = options.data;
  taken.push_back(options.model.value_or(""));
  for (const auto& [flag, path] :
       {std::pair{"--residuals", options.residuals}, {"--motion", options.motion}}) {
    if (!path) continue;
    if (path->empty() || *path == "-") {
      return absl::InvalidArgumentError(absl::StrCat(flag, " takes the name of a file to write"));
    }
    for (const std::string& other : taken) {
      if (!SameFile(*path, other)) continue;
      return absl::InvalidArgumentError(
          absl::StrCat(flag, " would overwrite ", Quoted(other), "; give it another name"));
    }
    taken.push_back(*path);
  }
  return absl::OkStatus();
}

// A fault's line may be one of a table, and the model's is then not to be shown.
absl::Status ExplainedRefusal(const absl::Status& refusal, const v1::FitRequest& request) {
  const std::optional<v1::Diagnostic> fault = client::GetDiagnostic(refusal);
  const bool in_model = fault && fault->file_name() == request.model().file_name();
  return Explained(refusal, in_model ? request.model() : v1::ModelSource());
}

absl::StatusOr<FinishedFit> Await(const Session& session, const v1::FitRequest& request) {
  const auto stream = session.client.Fit(request, session.call);
  FinishedFit fit;
  bool has_begun = false;
  int steps = 0;
  for (v1::FitResponse message; stream->Read(message);) {
    has_begun = true;
    if (message.has_header()) fit.header = std::move(*message.mutable_header());
    if (message.has_result()) fit.result = std::move(*message.mutable_result());
    if (!message.has_progress()) continue;
    ExitIfOutputIsClosed();
    steps = message.progress().iterations();
    ShowProgress(absl::StrFormat("step %d, fitting %.0f%% of the measurements", steps,
                                 std::floor(100 * message.progress().share())));
  }
  if (const absl::Status status = stream->Finish(); !status.ok()) {
    return has_begun ? BrokenOff(status, Counted(steps, "step"))
                     : ExplainedRefusal(status, request);
  }
  if (!fit.IsConsistent()) return MalformedStream();
  return fit;
}

absl::Status Show(const FinishedFit& fit, const std::string& format) {
  if (format == "json") return Print(FitJson(fit));
  if (!fit.fitted()) {
    // A column that was misread is a common cause.
    Remark(absl::StripLeadingAsciiWhitespace(ReadingText(fit)));
    return absl::OkStatus();
  }
  if (format == "text") return Print(ReportText(fit));
  ATWOOD_RETURN_IF_ERROR(Print(ValuesCsv(fit)));
  Remark(absl::StripLeadingAsciiWhitespace(ReadingText(fit) + DoubtsText(fit)));
  return absl::OkStatus();
}

}  // namespace
}  // namespace fit_internal

absl::Status FitCommand(const FitOptions& options) {
  ATWOOD_RETURN_IF_ERROR(fit_internal::CheckOutputs(options));
  ATWOOD_ASSIGN_OR_RETURN(v1::FitRequest request, fit_internal::RequestOf(options));
  ATWOOD_ASSIGN_OR_RETURN(const Session session, OpenSessionFor(options, request));
  ATWOOD_ASSIGN_OR_RETURN(const fit_internal::FinishedFit fit,
                          fit_internal::Await(session, request));
  ATWOOD_RETURN_IF_ERROR(fit_internal::Show(fit, options.format));
  if (!fit.fitted()) {
    return absl::FailedPreconditionError(absl::StrCat("no fit: ", OneLine(fit.result.reason())));
  }
  if (options.residuals) ATWOOD_RETURN_IF_ERROR(WriteBytes(*options.residuals, ResidualsCsv(fit)));
  return options.motion ? WriteBytes(*options.motion, MotionCsv(fit)) : absl::OkStatus();
}

}  // namespace atwood::cli
