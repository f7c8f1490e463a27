// What a student does in a course.

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "client/cli/course/commands.h"
#include "client/cli/course/terms.h"
#include "client/cli/grade/course_session.h"
#include "client/cli/grade/entries.h"
#include "client/cli/grade/sheet_files.h"
#include "client/cli/grade/wording.h"
#include "client/cli/options/arguments.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::course_internal {
namespace {

using client::Courses;

absl::Status Preview(const CourseOptions& options, v1::Answer answer) {
  auto request = RequestFor<v1::PreviewSubmissionRequest>(options);
  request.set_part(options.part);
  *request.mutable_answer() = std::move(answer);
  ATWOOD_ASSIGN_OR_RETURN(const auto response,
                          CallOnce(options, &Courses::PreviewSubmission, request));
  const v1::Reading& reading = response.reading();
  const std::string fault = "Not readable: " + DiagnosticText(reading.fault()) + "\n";
  return PrintEither(options.format, reading,
                     ReadingText(reading) + (reading.has_fault() ? fault : ""));
}

absl::Status PrintAnswer(const CourseOptions& options) {
  auto request = RequestFor<v1::GetSubmittedAnswerRequest>(options);
  request.set_attempt_id(options.attempt);
  ATWOOD_ASSIGN_OR_RETURN(const auto response,
                          CallOnce(options, &Courses::GetSubmittedAnswer, request));
  const v1::Answer& answer = response.answer();
  const std::string& bytes = answer.has_file() ? answer.file() : answer.text();
  if (!answer.fitted_values().empty()) {
    Remark(absl::StrCat("Its values:\n", Printable(answer.fitted_values()), "\n"));
  }
  if (!OutputIsTerminal()) return PrintEither(options.format, answer, bytes);
  return PrintEither(
      options.format, answer,
      bytes.starts_with("PK\3\4")
          ? "The answer is an xlsx workbook or a zip archive. Save it with `> FILE`.\n"
          : Printable(bytes) + "\n");
}

}  // namespace

absl::Status ListCommand(const CourseOptions& options) {
  auto request = RequestFor<v1::ListAssignmentsRequest>(options);
  request.set_deleted(options.deleted);
  ATWOOD_ASSIGN_OR_RETURN(const auto list, ListWhole(options, &Courses::ListAssignments, request));
  Rows rows = {{"id", "version", "points", "attempts", "opens", "due", "title"}};
  for (const v1::Assignment& each : list.assignments()) {
    const auto& due = each.has_extended_due_time() ? each.extended_due_time() : each.due_time();
    rows.push_back({each.id(), absl::StrCat(each.version()), absl::StrCat(each.max_points()),
                    each.attempt_limit() > 0 ? absl::StrCat(each.attempt_limit()) : "-",
                    each.has_open_time() ? TimeText(each.open_time()) : "-",
                    each.has_due_time() || each.has_extended_due_time() ? TimeText(due) : "-",
                    each.title()});
  }
  return PrintEither(
      options.format, list,
      rows.size() > 1 ? Aligned(rows)
                      : Quoted(list.course()) + (options.deleted ? " has no deleted assignments.\n"
                                                                 : " has no assignments.\n"));
}

absl::Status ShowCommand(const CourseOptions& options) {
  auto request = RequestFor<v1::GetAssignmentRequest>(options);
  request.set_student(options.student);
  request.set_version(options.version);
  ATWOOD_ASSIGN_OR_RETURN(const auto response, CallOnce(options, &Courses::GetAssignment, request));
  RemarkOnFaults(response);
  if (options.figures) ATWOOD_RETURN_IF_ERROR(SaveFigures(response.problem(), *options.figures));
  if (!options.yaml && !options.draw_secret) {
    const std::string rules = RulesText(response.assignment());
    return PrintEither(
        options.format, response,
        absl::StrCat(ProblemText(response.problem()), "\n", StandingText(response.standing()),
                     rules, rules.empty() ? "" : "\n"));
  }
  const std::string& text = response.text();
  if (text.empty()) return absl::PermissionDeniedError("only an instructor may see that");
  if (options.draw_secret) return Print(OneLine(response.draw_secret()) + "\n");
  return Print(OutputIsTerminal() ? Printable(text) : text);
}

absl::Status SubmitCommand(const CourseOptions& options) {
  if (!options.answer && options.file.value_or("").empty()) {
    return absl::InvalidArgumentError("give --answer TEXT or --file PATH");
  }
  ATWOOD_ASSIGN_OR_RETURN(auto answer, LoadAnswer({.text = options.answer.value_or(""),
                                                   .path = options.file.value_or(""),
                                                   .fitted_values = options.values.value_or("")}));
  if (!answer) return absl::InvalidArgumentError(kTooLarge);
  ATWOOD_RETURN_IF_ERROR(ReadColumnChoices(options.columns, *answer->mutable_columns()));
  if (options.preview) return Preview(options, *std::move(answer));

  auto request = RequestFor<v1::SubmitAnswerRequest>(options);
  request.set_part(options.part);
  request.set_request_id(options.request_id);
  request.set_version(options.version);
  *request.mutable_answer() = *std::move(answer);
  ATWOOD_ASSIGN_OR_RETURN(const auto response, CallOnce(options, &Courses::SubmitAnswer, request));
  return PrintEither(
      options.format, response,
      absl::StrCat(
          AttemptText(response.attempt()),
          response.kept() ? "" : "This was not kept, and cost no attempt.\n",
          response.repeated() ? "You had sent this answer before, so it cost no attempt.\n" : "",
          "\n", StandingText(response.standing())));
}

absl::Status AttemptsCommand(const CourseOptions& options) {
  if (!options.attempt.empty()) return PrintAnswer(options);
  auto request = RequestFor<v1::ListAttemptsRequest>(options);
  request.set_student(options.student);
  ATWOOD_ASSIGN_OR_RETURN(const auto list, ListWhole(options, &Courses::ListAttempts, request));
  std::string text;
  for (const v1::Attempt& attempt : list.attempts()) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", "Attempt ", OneLine(attempt.id()), ", at ",
                    Quoted(attempt.part()), ", ", TimeText(attempt.submit_time()), "\n",
                    attempt.text().empty() ? "A file of " + Counted(attempt.answer_bytes(), "byte")
                                           : Printable(attempt.text()),
                    "\n", AttemptText(attempt));
  }
  return PrintEither(options.format, list, text.empty() ? "No attempts.\n" : text);
}

}  // namespace atwood::cli::course_internal
