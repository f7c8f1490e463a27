// Marks by hand, and the flags by which students ask for one.

#include <algorithm>
#include <cmath>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "client/cli/course/commands.h"
#include "client/cli/course/terms.h"
#include "client/cli/grade/course_session.h"
#include "client/cli/options/arguments.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::course_internal {
namespace {

using client::Courses;

// The call replaces the whole mark, so what the options leave out is taken from the last one.
absl::Status FillMark(const CourseSession& courses, const CourseOptions& options,
                      v1::SetMarkRequest& request) {
  if (options.points && options.points != "none") {
    double points = 0;
    if (!absl::SimpleAtod(*options.points, &points) || !std::isfinite(points)) {
      return Mistake("--points", "a number, or none", *options.points);
    }
    request.set_points(points);
  }
  request.set_comment(options.comment.value_or(""));
  if (options.points && options.comment) return absl::OkStatus();
  auto question = RequestFor<v1::GetAssignmentRequest>(options);
  question.set_student(options.student);
  ATWOOD_ASSIGN_OR_RETURN(const auto before, courses.Call(&Courses::GetAssignment, question));
  for (const v1::PartStanding& part : before.standing().parts()) {
    if (part.part() != options.part) continue;
    if (!options.points && part.mark().has_points()) request.set_points(part.mark().points());
    if (!options.comment) request.set_comment(part.mark().comment());
  }
  return absl::OkStatus();
}

// The attempt that was named, or else the last at the part.
absl::StatusOr<std::string> AttemptToFlag(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const auto list, ListWhole(options, &Courses::ListAttempts,
                                                     RequestFor<v1::ListAttemptsRequest>(options)));
  std::string id;
  for (const v1::Attempt& attempt : list.attempts()) {
    if (attempt.id() == options.attempt || attempt.part() == options.part) id = attempt.id();
  }
  if (!id.empty()) return id;
  return absl::NotFoundError(absl::StrCat(
      "you have no attempt ", options.part.empty() ? "" : "at ",
      Quoted(options.part.empty() ? options.attempt : options.part), " in ", Quoted(options.id)));
}

}  // namespace

absl::Status MarkCommand(const CourseOptions& options) {
  if (!options.points && !options.comment) {
    return absl::InvalidArgumentError(
        "give --points, --comment or both; `--points none` lets the attempts count again");
  }
  ATWOOD_ASSIGN_OR_RETURN(const CourseSession courses, CourseSession::Open(options));
  auto request = RequestFor<v1::SetMarkRequest>(options);
  request.set_student(options.student);
  request.set_part(options.part);
  ATWOOD_RETURN_IF_ERROR(FillMark(courses, options, request));
  ATWOOD_ASSIGN_OR_RETURN(const auto response, courses.Call(&Courses::SetMark, request));
  const v1::Standing& standing = response.standing();
  const auto is_answered = [](const v1::PartStanding& part) { return part.attempts() > 0; };
  if (standing.name().empty() && std::ranges::none_of(standing.parts(), is_answered)) {
    Remark(absl::StrCat("Note: ", Quoted(options.student), " has answered nothing in ",
                        Quoted(options.id), "; check the name.\n"));
  }
  return PrintEither(options.format, response, StandingText(standing));
}

absl::Status MarksCommand(const CourseOptions& options) {
  auto request = RequestFor<v1::ListMarksRequest>(options);
  request.set_student(options.student);
  ATWOOD_ASSIGN_OR_RETURN(const auto list, ListWhole(options, &Courses::ListMarks, request));
  Rows rows = {{"time", "part", "points", "marker", "name", "comment"}};
  for (const v1::Mark& mark : list.marks()) {
    rows.push_back({TimeText(mark.mark_time()), mark.part(),
                    mark.has_points() ? absl::StrCat(mark.points()) : "-", mark.marker(),
                    mark.marker_name(), mark.comment()});
  }
  return PrintEither(options.format, list, rows.size() > 1 ? Aligned(rows) : "No marks.\n");
}

absl::Status FlagCommand(const CourseOptions& options) {
  if (options.part.empty() && options.attempt.empty()) {
    return absl::InvalidArgumentError("give --part NAME or --attempt ATTEMPT");
  }
  auto request = RequestFor<v1::FlagAnswerRequest>(options);
  request.set_note(options.comment.value_or(""));
  ATWOOD_ASSIGN_OR_RETURN(*request.mutable_attempt_id(), AttemptToFlag(options));
  ATWOOD_ASSIGN_OR_RETURN(const auto response, CallOnce(options, &Courses::FlagAnswer, request));
  return PrintEither(options.format, response,
                     absl::StrCat("Flagged attempt ", OneLine(response.flag().attempt_id()),
                                  ", at ", Quoted(response.flag().part()), ".\n"));
}

absl::Status FlagsCommand(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const auto list, ListWhole(options, &Courses::ListFlags,
                                                     RequestFor<v1::ListFlagsRequest>(options)));
  Rows rows = {{"time", "assignment", "student", "name", "part", "attempt", "note"}};
  for (const v1::Flag& flag : list.flags()) {
    rows.push_back({TimeText(flag.flag_time()), flag.assignment_id(), flag.student(), flag.name(),
                    flag.part(), flag.attempt_id(), flag.note()});
  }
  return PrintEither(options.format, list,
                     rows.size() > 1 ? Aligned(rows) : "No answer is waiting for a mark.\n");
}

}  // namespace atwood::cli::course_internal
