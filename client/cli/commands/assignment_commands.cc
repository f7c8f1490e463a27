// `atwood check` tests an assignment, and `atwood problem` shows what a student may see of it.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "client/cli/commands/commands.h"
#include "client/cli/grade/grading_session.h"
#include "client/cli/grade/sheet_files.h"
#include "client/cli/grade/wording.h"
#include "client/cli/options/arguments.h"
#include "client/cli/output/report.h"
#include "client/cli/page/page.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/progress.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::commands_internal {
namespace {

std::string FindingText(const v1::Finding& finding) {
  std::string text = absl::StrCat(EnumWord(v1::Severity_Name(finding.severity()), "SEVERITY_"),
                                  finding.part().empty() ? "" : " in " + Quoted(finding.part()),
                                  ": ", DiagnosticText(finding.diagnostic()), "\n");
  if (finding.variant().empty() && finding.count() <= 1) return text;
  const std::string values = SettingsText(finding.variant());
  absl::StrAppend(&text, "  with ", values.empty() ? "the model's own values" : OneLine(values));
  if (finding.count() > 1)
    absl::StrAppend(&text, ", and ", Counted(finding.count() - 1, "more variant"));
  return text + "\n";
}

std::string Report(const v1::CheckHeader& header, const v1::CheckSummary& summary) {
  std::string text;
  for (const v1::Finding& finding : summary.findings()) text += FindingText(finding);
  if (!summary.passed()) return text;
  return absl::StrCat(text, "Passed: ", Counted(header.parts(), "part"),
                      ", at the model's own values and ", Counted(header.variants(), "variant"),
                      "; ", Counted(header.samples(), "sample answer"), ".\n");
}

}  // namespace

absl::Status CheckCommand(const CheckOptions& options) {
  int variants = 0;
  if (options.variants && !absl::SimpleAtoi(*options.variants, &variants)) {
    return Mistake("--variants", "a whole number", *options.variants);
  }
  ATWOOD_ASSIGN_OR_RETURN(const GradingSession grading, GradingSession::Open(options));
  auto request = grading.NewRequest<v1::CheckAssignmentRequest>();
  if (options.variants) request.set_variants(variants);

  const auto stream = grading.session.client.CheckAssignment(request, grading.session.call);
  v1::CheckHeader header;
  v1::CheckSummary summary;
  ProgressLine line;
  for (v1::CheckAssignmentResponse message; stream->Read(message);) {
    if (message.has_header()) header = message.header();
    if (message.has_summary()) summary = message.summary();
    if (!message.has_batch()) continue;
    line.Update([&] { return Progress{.shown = "checking", .share = message.batch().progress()}; });
  }
  if (const absl::Status status = stream->Finish(); !status.ok()) return grading.Explain(status);

  const Json json = Merged({MessageJson(header), MessageJson(summary)});
  absl::Status status =
      Print(options.format == "json" ? Dump(json) + "\n" : Report(header, summary));
  if (status.ok() && summary.passed() && options.copy_to) {
    return WriteSheetFiles(grading.assignment, *options.copy_to);
  }
  if (!status.ok() || summary.passed()) return status;
  if (!summary.budget_spent().empty()) {
    return absl::ResourceExhaustedError("the check was cut short: " +
                                        OneLine(summary.budget_spent()));
  }
  const auto errors =
      std::ranges::count(summary.findings(), v1::SEVERITY_ERROR, &v1::Finding::severity);
  return absl::InvalidArgumentError("the check found " + Counted(errors, "error"));
}

absl::Status ProblemCommand(const ProblemOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const GradingSession grading, GradingSession::Open(options));
  const std::vector<std::string> students =
      options.students.empty() ? std::vector<std::string>{""} : options.students;
  std::vector<StudentSheet> sheets;
  for (const std::string& student : students) {
    ATWOOD_ASSIGN_OR_RETURN(const v1::Problem problem,
                            grading.ProblemOf(student, options.solutions));
    if (options.format == "html") {
      sheets.push_back({student, problem});
      continue;
    }
    std::string text;
    if (options.format == "json") {
      text = Dump(Merged({{{"student", student}}, MessageJson(problem)})) + "\n";
    } else if (students.size() == 1) {
      text = ProblemText(problem, student.empty() ? Labels::kLeftOut : Labels::kShown);
    } else {
      text = absl::StrCat("For ", OneLine(student), "\n\n", ProblemText(problem), "\n");
    }
    ATWOOD_RETURN_IF_ERROR(Print(text));
  }
  return sheets.empty() ? absl::OkStatus() : Print(PrintablePage(sheets));
}

}  // namespace atwood::cli::commands_internal
