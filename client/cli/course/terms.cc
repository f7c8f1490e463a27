#include "client/cli/course/terms.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/time/time.h"
#include "client/cli/course/late_rule.h"
#include "client/cli/grade/wording.h"
#include "client/cli/options/arguments.h"
#include "client/cli/terminal/console.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli::course_internal {
namespace {

std::string PointsText(double points, double max_points) {
  return absl::StrFormat("%g of %g", points, max_points);
}

// `second` and `time_of_day` stand in for what the text leaves out.
absl::StatusOr<google::protobuf::Timestamp> ReadTime(const char* flag, const std::string& text,
                                                     const char* second, const char* time_of_day) {
  const std::pair<const char*, const char*> forms[] = {{"%E4Y-%m-%d %H:%M:%S %Ez", ""},
                                                       {"%E4Y-%m-%d %H:%M:%S", ""},
                                                       {"%E4Y-%m-%d %H:%M %Ez %S", second},
                                                       {"%E4Y-%m-%d %H:%M %S", second},
                                                       {"%E4Y-%m-%d %H:%M:%S", time_of_day}};
  for (const auto& [form, rest] : forms) {
    absl::Time time;
    const std::string whole = absl::StrReplaceAll(text, {{"T", " "}}) + rest;
    if (!absl::ParseTime(form, whole, absl::LocalTimeZone(), &time, nullptr)) continue;
    if (!absl::ascii_isdigit(text[0])) break;  // It also reads "infinite-future".
    google::protobuf::Timestamp stamp;
    stamp.set_seconds(absl::ToUnixSeconds(time));
    return stamp;
  }
  return Mistake(flag, "a time such as \"2027-01-15 17:00\" or 2027-01-15T17:00+01:00, or none",
                 text);
}

std::string DueText(const v1::Standing& standing) {
  if (!standing.has_due_time()) return "no due time";
  std::string text = absl::StrCat("due ", TimeText(standing.due_time()));
  if (standing.close_time().seconds() > standing.due_time().seconds()) {
    absl::StrAppend(&text, "; late until ", TimeText(standing.close_time()));
  }
  return text;
}

}  // namespace

absl::StatusOr<google::protobuf::Timestamp> ReadDue(const std::string& text) {
  return ReadTime("--due", text, " 59", " 23:59:59");
}

absl::StatusOr<google::protobuf::Timestamp> ReadOpening(const std::string& text) {
  return ReadTime("--opens", text, " 00", " 00:00:00");
}

std::string TimeText(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S %Z", absl::FromUnixSeconds(time.seconds()),
                          absl::LocalTimeZone());
}

std::string TermsText(const v1::Assignment& assignment) {
  const int limit = assignment.attempt_limit();
  return absl::StrCat(
      assignment.has_due_time() ? "Due " + TimeText(assignment.due_time()) : "No due time", "; ",
      limit > 0 ? Counted(limit, "attempt") + " at each part." : "no limit on attempts.",
      assignment.has_open_time() ? absl::StrCat(" Opens ", TimeText(assignment.open_time()), ".")
                                 : "",
      RulesText(assignment));
}

std::string RulesText(const v1::Assignment& assignment) {
  std::string text;
  const v1::LateRule& late = assignment.late_rule();
  if (assignment.has_late_rule()) absl::StrAppend(&text, "\n", LateRuleText(late));
  if (assignment.has_ended_late_rule()) {
    absl::StrAppend(&text, "\nLate answers are no longer taken, but some were. ",
                    LateRuleText(assignment.ended_late_rule()));
  }
  const bool is_endless = assignment.has_late_rule() && !late.has_limit() &&
                          (!late.has_period() || late.penalty() == 0);
  const char* const until = assignment.has_due_time() && !is_endless
                                ? "until answers are no longer taken"
                                : "until the instructor ends that, since answers are always taken";
  if (assignment.withholding() == v1::WITHHOLDING_FEEDBACK) {
    absl::StrAppend(&text, "\nFeedback is withheld ", until, ".");
  } else if (assignment.withholding() == v1::WITHHOLDING_SCORES) {
    absl::StrAppend(&text, "\nScores are withheld ", until,
                    ". The last answer to each part counts.");
  }
  return text;
}

std::string StandingText(const v1::Standing& standing) {
  const auto points_text = [&](double points, double max_points) {
    return standing.withheld() ? absl::StrFormat("? of %g", max_points)
                               : PointsText(points, max_points);
  };
  Rows rows;
  double max_points = 0;
  std::string comments;
  for (const v1::PartStanding& part : standing.parts()) {
    max_points += part.max_points();
    rows.push_back(
        {part.part(), points_text(part.points(), part.max_points()),
         absl::StrCat(
             Counted(part.attempts(), "attempt"), " used",
             part.has_attempts_left() ? absl::StrCat(", ", part.attempts_left(), " left") : "",
             part.mark().has_points() ? "; marked by hand" : "",
             part.flagged() ? "; flagged" : "")});
    const v1::Mark& mark = part.mark();
    if (mark.comment().empty()) continue;
    const std::string& marker = mark.marker_name().empty() ? mark.marker() : mark.marker_name();
    absl::StrAppend(&comments, "\nComment on ", Quoted(part.part()), marker.empty() ? "" : ", by ",
                    OneLine(marker), ":\n", Printable(mark.comment()), "\n");
  }
  rows.push_back({"in all", points_text(standing.points(), max_points), DueText(standing)});
  return Aligned(rows) + comments;
}

std::string AttemptText(const v1::Attempt& attempt) {
  std::string text = attempt.withheld() == v1::WITHHOLDING_SCORES
                         ? "Kept. Its score is withheld for now.\n"
                         : GradeText(attempt.grade());
  if (attempt.withheld() == v1::WITHHOLDING_FEEDBACK) {
    absl::StrAppend(&text, "Feedback is withheld for now.\n");
  }
  if (attempt.late_penalty() > 0) {
    absl::StrAppend(&text, "It was late, and loses ", 100 * attempt.late_penalty(),
                    "% of its points.\n");
  }
  return text;
}

void RemarkOnFaults(const v1::GetAssignmentResponse& shown) {
  if (shown.faults().empty()) return;
  const std::string id = OneLine(shown.assignment().id());
  std::string text;
  for (const v1::Finding& fault : shown.faults()) {
    absl::StrAppend(&text, "Fault: ", DiagnosticText(fault.diagnostic()), "\n");
  }
  Remark(absl::StrCat(text, "The grades so far are kept. Mend the file that `atwood course show ",
                      id, " --yaml` prints, publish it, and regrade.\n"));
}

absl::Status PrintEither(const std::string& format, const google::protobuf::Message& message,
                         absl::string_view text) {
  return format == "json" ? Print(Dump(MessageJson(message)) + "\n") : Print(text);
}

}  // namespace atwood::cli::course_internal
