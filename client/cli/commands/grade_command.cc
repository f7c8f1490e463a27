// `atwood grade`: one answer, a table of a class's answers, or one student's folder.

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "client/cli/commands/commands.h"
#include "client/cli/grade/class_table.h"
#include "client/cli/grade/entries.h"
#include "client/cli/grade/grading_session.h"
#include "client/cli/grade/hand_in.h"
#include "client/cli/grade/platforms.h"
#include "client/cli/grade/scores.h"
#include "client/cli/grade/wording.h"
#include "client/cli/options/arguments.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::commands_internal {
namespace {

absl::Status CheckTogether(const GradeOptions& options) {
  if (!options.class_table && !options.submission &&
      !(options.part && (options.answer || options.file))) {
    return absl::InvalidArgumentError(
        "give --part NAME with --answer TEXT or --file PATH; or --class FILE; or --submission "
        "FOLDER; see `atwood grade --help`");
  }
  if (options.file == "") return Mistake("--file", "a path", "");
  if (options.assignment == "-" && (options.file == "-" || options.class_table == "-")) {
    return absl::InvalidArgumentError("only one file can come from standard input");
  }
  using Formats = std::vector<std::string>;
  const Formats formats = options.class_table  ? Formats{"csv", "gradebook", "jsonl"}
                          : options.submission ? Formats{"text", "gradescope", "prairielearn"}
                                               : Formats{"text", "json"};
  if (options.format && std::ranges::count(formats, *options.format) == 0) {
    return Mistake("here --format", "one of " + absl::StrJoin(formats, ", "), *options.format);
  }
  if (options.metadata && options.format.value_or("text") == "text") {
    return absl::InvalidArgumentError("--metadata needs --format gradescope or prairielearn");
  }
  return absl::OkStatus();
}

absl::Status Preview(const GradingSession& grading, const GradeOptions& options,
                     std::optional<v1::Answer> answer) {
  auto request = grading.NewRequest<v1::PreviewAnswerRequest>();
  request.set_part(*options.part);
  if (answer) request.mutable_answer()->Swap(&*answer);
  const auto response = grading.session.client.PreviewAnswer(request, grading.session.call);
  if (!response.ok()) return grading.Explain(response.status());
  const v1::Reading reading = answer ? response->reading() : InvalidGrade(kTooLarge, 0).reading();
  if (options.format == "json") return Print(Dump(MessageJson(reading)) + "\n");
  const std::string fault = "Not readable: " + DiagnosticText(reading.fault()) + "\n";
  return Print(ReadingText(reading) + (reading.has_fault() ? fault : ""));
}

void RemarkIfUnvaried(const GradingSession& grading, const GradeOptions& options) {
  if (!options.student.value_or("").empty()) return;
  const absl::StatusOr<v1::Problem> problem = grading.ProblemOf("");
  const v1::ProblemPart* part = problem.ok() ? FindPart(*problem, *options.part) : nullptr;
  if (part == nullptr || !DependsOnStudent(*problem, *part)) return;
  Remark("This is graded on the model's own values. For a student's answer, give --student ID.\n");
}

absl::Status GradeAnswer(const GradingSession& grading, const GradeOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(std::optional<v1::Answer> answer,
                          LoadAnswer({.text = options.answer.value_or(""),
                                      .path = options.file.value_or(""),
                                      .fitted_values = options.values.value_or("")}));
  if (answer)
    ATWOOD_RETURN_IF_ERROR(ReadColumnChoices(options.columns, *answer->mutable_columns()));
  if (options.preview) return Preview(grading, options, std::move(answer));

  // The call is made even without the answer, to find any fault in the assignment or the part.
  auto request = grading.NewRequest<v1::GradeAnswerRequest>();
  request.set_student(options.student.value_or(""));
  request.set_part(*options.part);
  if (answer) request.mutable_answer()->Swap(&*answer);
  if (options.lagrangian) request.mutable_lagrangian()->set_text(*options.lagrangian);
  const auto response = grading.session.client.GradeAnswer(request, grading.session.call);
  if (!response.ok()) return grading.Explain(response.status());
  RemarkIfUnvaried(grading, options);
  const v1::Grade grade =
      answer ? response->grade() : InvalidGrade(kTooLarge, response->grade().max_points());
  return Print(options.format == "json" ? Dump(MessageJson(grade)) + "\n" : GradeText(grade));
}

// Lists the first few errors, and is bad input only if all of them are.
absl::Status StatusOfClass(const std::vector<Entry>& entries) {
  constexpr int kMostListed = 10;
  int failed = 0;
  absl::StatusCode code = absl::StatusCode::kInvalidArgument;
  for (const Entry& entry : entries) {
    if (entry.error.ok()) continue;
    if (!absl::IsInvalidArgument(entry.error)) code = entry.error.code();
    if (++failed > kMostListed) continue;
    Remark(absl::StrCat("Line ", entry.line, ": ", entry.error.message(), "\n"));
  }
  if (failed == 0) return absl::OkStatus();
  return {code, absl::StrCat(failed, " of ", Counted(std::ssize(entries), "answer"),
                             " could not be graded; the output marks each as an error")};
}

void ListReviews(const std::vector<Entry>& entries) {
  constexpr int kMostListed = 30;
  int count = 0;
  for (const Entry& entry : entries) {
    if (!entry.review.empty() && ++count <= kMostListed) Remark(ReviewText(entry) + "\n");
  }
  if (count == 0) return;
  Remark(absl::StrCat(count, " of ", Counted(std::ssize(entries), "answer"),
                      " must be looked at by a person; `review` in the output says why.\n"));
}

absl::Status GradeClass(const GradingSession& grading, const GradeOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const v1::Problem problem, grading.ProblemOf(""));
  ATWOOD_ASSIGN_OR_RETURN(ClassTable table, ReadClassTable(options, problem));
  for (const std::string& note : table.notes) Remark(note + ".\n");

  std::vector<Entry>& entries = table.entries;
  absl::Status status = GradeEntries(grading, problem, entries);
  for (Entry& entry : entries) {
    if (!entry.settled()) entry.error = status;
  }
  status.Update(Print(options.format == "jsonl"       ? ScoresJsonl(entries)
                      : options.format == "gradebook" ? GradebookCsv(problem, entries)
                                                      : ScoresCsv(entries)));
  ListReviews(entries);
  return status.ok() ? StatusOfClass(entries) : status;
}

absl::Status GradeHandIn(const GradingSession& grading, const GradeOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const HandIn hand_in, GradedHandIn(grading, options));
  return Print(options.format == "gradescope"     ? GradescopeResults(hand_in)
               : options.format == "prairielearn" ? PrairieLearnResults(hand_in)
                                                  : HandInText(hand_in));
}

}  // namespace

absl::Status GradeCommand(const GradeOptions& options) {
  ATWOOD_RETURN_IF_ERROR(CheckTogether(options));
  ATWOOD_ASSIGN_OR_RETURN(const GradingSession grading, GradingSession::Open(options));
  if (options.class_table) return GradeClass(grading, options);
  return options.submission ? GradeHandIn(grading, options) : GradeAnswer(grading, options);
}

}  // namespace atwood::cli::commands_internal
