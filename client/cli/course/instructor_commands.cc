// What an instructor does in a course.

#include <filesystem>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "client/cli/course/commands.h"
#include "client/cli/course/late_rule.h"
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

absl::StatusOr<int> ReadAttempts(const char* flag, const std::string& text) {
  int attempts = 0;
  if (text == "none" || absl::SimpleAtoi(text, &attempts)) return attempts;
  return Mistake(flag, "a whole number, or none", text);
}

template <typename Request>
absl::Status SetDue(const CourseOptions& options, Request& request) {
  if (options.due.value_or("none") == "none") return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(*request.mutable_due_time(), ReadDue(*options.due));
  return absl::OkStatus();
}

absl::StatusOr<v1::Withholding> ReadWithholding(const std::string& text) {
  if (text == "none" || text == "nothing") return v1::WITHHOLDING_NOTHING;
  if (text == "feedback") return v1::WITHHOLDING_FEEDBACK;
  if (text == "scores") return v1::WITHHOLDING_SCORES;
  return Mistake("--withhold", "feedback, scores or none", text);
}

absl::Status SetTerms(const CourseOptions& options, v1::PublishAssignmentRequest& request) {
  if (options.due == "none") request.set_never_due(true);
  ATWOOD_RETURN_IF_ERROR(SetDue(options, request));
  if (options.opens == "none") {
    request.set_always_open(true);
  } else if (options.opens) {
    ATWOOD_ASSIGN_OR_RETURN(*request.mutable_open_time(), ReadOpening(*options.opens));
  }
  if (options.late == "none") {
    request.set_never_late(true);
  } else if (options.late) {
    ATWOOD_ASSIGN_OR_RETURN(*request.mutable_late_rule(), ReadLateRule(*options.late));
  }
  if (options.withhold) {
    ATWOOD_ASSIGN_OR_RETURN(const v1::Withholding withholding, ReadWithholding(*options.withhold));
    request.set_withholding(withholding);
  }
  if (options.attempts) {
    ATWOOD_ASSIGN_OR_RETURN(const int limit, ReadAttempts("--attempts", *options.attempts));
    if (limit == 0 && options.attempts != "none") {
      return Mistake("--attempts", "a number from 1, or none for no limit", *options.attempts);
    }
    request.set_attempt_limit(limit);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::PublishAssignmentRequest> PublishRequest(const CourseOptions& options) {
  auto request = RequestFor<v1::PublishAssignmentRequest>(options);
  const std::string& path = options.assignment_file;
  if (options.id.empty()) {
    if (path == "-") return absl::InvalidArgumentError("with standard input, give --id");
    request.set_assignment_id(std::filesystem::path(path).stem());
  }
  request.set_force(options.force);
  ATWOOD_RETURN_IF_ERROR(SetTerms(options, request));
  ATWOOD_ASSIGN_OR_RETURN(*request.mutable_assignment(), ReadSheetFiles(path));
  return request;
}

}  // namespace

absl::Status PublishCommand(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const v1::PublishAssignmentRequest request, PublishRequest(options));
  ATWOOD_ASSIGN_OR_RETURN(const CourseSession courses, CourseSession::Open(options));
  v1::ModelSource quoted;
  quoted.set_file_name(request.assignment().file_name());
  quoted.set_text(request.assignment().text());
  const auto response = courses.Call(&Courses::PublishAssignment, request, quoted);
  if (absl::StrContains(response.status().message(), "publish with force")) {
    return {response.status().code(),
            absl::StrCat(response.status().message(),
                         "\nThe options for that are --id ID and --force.")};
  }
  if (!response.ok()) return response.status();

  std::string text;
  for (const v1::Finding& warning : response->warnings()) {
    absl::StrAppend(&text, "Warning: ", DiagnosticText(warning.diagnostic()), "\n");
  }
  const v1::Assignment& assignment = response->assignment();
  absl::StrAppend(&text, "Published ", Quoted(assignment.id()), ", version ", assignment.version(),
                  ". ", TermsText(assignment), "\n");
  auto question = RequestFor<v1::GetAssignmentRequest>(options);
  question.set_assignment_id(assignment.id());
  const auto shown = courses.Call(&Courses::GetAssignment, question);
  if (shown.ok() && (shown->problem().varies() || HasChoice(shown->problem())) &&
      !shown->draw_secret().empty()) {
    absl::StrAppend(
        &text, "Students' values have a secret draw, so give `atwood problem` and `atwood grade` ",
        "this id, not the file.\n");
  }
  if (response->outdated_attempts() > 0) {
    absl::StrAppend(
        &text, "Graded by an earlier version: ", Counted(response->outdated_attempts(), "attempt"),
        "; see `atwood course regrade ", OneLine(assignment.id()), "`.\n");
  }
  return PrintEither(options.format, *response, text);
}

absl::Status TermsCommand(const CourseOptions& options) {
  auto request = RequestFor<v1::PublishAssignmentRequest>(options);
  ATWOOD_RETURN_IF_ERROR(SetTerms(options, request));
  ATWOOD_ASSIGN_OR_RETURN(const CourseSession courses, CourseSession::Open(options));
  ATWOOD_ASSIGN_OR_RETURN(
      const auto shown,
      courses.Call(&Courses::GetAssignment, RequestFor<v1::GetAssignmentRequest>(options)));
  v1::Assignment assignment = shown.assignment();
  if (options.due || options.opens || options.late || options.withhold || options.attempts) {
    // Publishing the same text makes no new version.
    request.mutable_assignment()->set_file_name(options.id);
    request.mutable_assignment()->set_text(shown.text());
    request.set_base_version(assignment.version());
    ATWOOD_ASSIGN_OR_RETURN(const auto response,
                            courses.Call(&Courses::PublishAssignment, request));
    assignment = response.assignment();
  }
  return PrintEither(options.format, assignment, TermsText(assignment) + "\n");
}

absl::Status ExtendCommand(const CourseOptions& options) {
  if (!options.due && !options.attempts) {
    return absl::InvalidArgumentError("give --due, --extra-attempts or both; `none` takes it back");
  }
  auto request = RequestFor<v1::SetExtensionRequest>(options);
  request.set_student(options.student);
  ATWOOD_RETURN_IF_ERROR(SetDue(options, request));
  ATWOOD_ASSIGN_OR_RETURN(const int extra,
                          ReadAttempts("--extra-attempts", options.attempts.value_or("0")));
  request.set_extra_attempts(extra);
  ATWOOD_ASSIGN_OR_RETURN(const CourseSession courses, CourseSession::Open(options));

  // The call replaces the whole extension, so what was not given is carried over.
  auto question = RequestFor<v1::GetAssignmentRequest>(options);
  question.set_student(options.student);
  ATWOOD_ASSIGN_OR_RETURN(const auto before, courses.Call(&Courses::GetAssignment, question));
  const v1::Standing& standing = before.standing();
  if (!options.attempts) request.set_extra_attempts(standing.extra_attempts());
  if (!options.due && standing.due_time().seconds() > before.assignment().due_time().seconds()) {
    *request.mutable_due_time() = standing.due_time();
  }
  ATWOOD_ASSIGN_OR_RETURN(const auto response, courses.Call(&Courses::SetExtension, request));
  if (!response.known()) {
    Remark("Note: " + Quoted(options.student) +
           " is on no class list, and has done nothing in this course yet; check the name.\n");
  }
  return PrintEither(options.format, response, StandingText(response.standing()));
}

absl::Status GradebookCommand(const CourseOptions& options) {
  auto request = RequestFor<v1::ExportGradebookRequest>(options);
  const std::string& platform = options.gradebook_for;
  if (absl::EqualsIgnoreCase(platform, "canvas")) {
    request.set_layout(v1::GRADEBOOK_LAYOUT_CANVAS);
  } else if (absl::EqualsIgnoreCase(platform, "moodle")) {
    request.set_layout(v1::GRADEBOOK_LAYOUT_MOODLE);
  } else if (!platform.empty()) {
    return Mistake("--for", "canvas or moodle", platform);
  }
  ATWOOD_ASSIGN_OR_RETURN(const CourseSession courses, CourseSession::Open(options));
  request.set_page_size(1000);
  // Half a gradebook could pass for a whole one, so nothing is printed before the end.
  std::string csv, notes;
  const auto add = [&](const v1::ExportGradebookResponse& page) {
    csv += page.csv();
    for (const std::string& note : page.notes()) absl::StrAppend(&notes, Printable(note), "\n");
  };
  ATWOOD_RETURN_IF_ERROR(courses.ForEachPage(&Courses::ExportGradebook, request, add));
  if (!options.id.empty()) {
    const auto shown =
        courses.Call(&Courses::GetAssignment, RequestFor<v1::GetAssignmentRequest>(options));
    if (shown.ok()) RemarkOnFaults(*shown);
  }
  if (!notes.empty()) Remark(notes);
  return Print(OutputIsTerminal() ? Printable(csv) : csv);
}

absl::Status MistakesCommand(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const auto response,
                          CallOnce(options, &Courses::GetCommonMistakes,
                                   RequestFor<v1::GetCommonMistakesRequest>(options)));
  std::string text;
  for (const v1::Mistake& mistake : response.mistakes()) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", Counted(mistake.students(), "student"), " at ",
                    Quoted(mistake.example().part()), ", for example:\n",
                    GradeText(mistake.example().grade()));
  }
  return PrintEither(options.format, response, text.empty() ? "No mistakes.\n" : text);
}

absl::Status RegradeCommand(const CourseOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(const CourseSession courses, CourseSession::Open(options));
  v1::RegradeAssignmentResponse all;
  const auto add = [&](const v1::RegradeAssignmentResponse& page) {
    all.set_attempts(all.attempts() + page.attempts());
    all.set_raised(all.raised() + page.raised());
    all.set_lowered(all.lowered() + page.lowered());
    all.set_spared(all.spared() + page.spared());
    ShowProgress("regraded " + Counted(all.attempts(), "attempt"));
  };
  ATWOOD_RETURN_IF_ERROR(courses.ForEachPage(
      &Courses::RegradeAssignment, RequestFor<v1::RegradeAssignmentRequest>(options), add));
  const std::string spared = absl::StrCat(
      ", and ", all.spared(), " not lowered because the student was given other values");
  return PrintEither(
      options.format, all,
      absl::StrCat("Regraded ", Counted(all.attempts(), "attempt"), ": ", all.raised(), " raised, ",
                   all.lowered(), " lowered", all.spared() > 0 ? spared : "", ".\n"));
}

absl::Status UnsentCommand(const CourseOptions& options) {
  if (!options.dismissed.empty()) {
    auto request = RequestFor<v1::DismissScoresRequest>(options);
    request.mutable_ids()->Add(options.dismissed.begin(), options.dismissed.end());
    ATWOOD_ASSIGN_OR_RETURN(const auto response,
                            CallOnce(options, &Courses::DismissScores, request));
    return PrintEither(options.format, response,
                       "Gave up on " + Counted(response.scores(), "score") + ".\n");
  }
  if (options.resend) {
    ATWOOD_ASSIGN_OR_RETURN(
        const auto response,
        CallOnce(options, &Courses::ResendScores, RequestFor<v1::ResendScoresRequest>(options)));
    return PrintEither(options.format, response,
                       Counted(response.scores(), "score") + " will be tried again now.\n");
  }
  ATWOOD_ASSIGN_OR_RETURN(const auto list,
                          ListWhole(options, &Courses::ListUnsentScores,
                                    RequestFor<v1::ListUnsentScoresRequest>(options)));
  Rows rows = {{"id", "assignment", "student", "name", "failures", "next try", "error"}};
  for (const v1::UnsentScore& score : list.scores()) {
    rows.push_back({score.id(), score.assignment_id(), score.student(), score.name(),
                    absl::StrCat(score.failures()),
                    score.has_next_time() ? TimeText(score.next_time()) : "none", score.error()});
  }
  std::string text = rows.size() > 1 ? Aligned(rows) : "No score is waiting to be sent.\n";
  for (const std::string& note : list.notes()) absl::StrAppend(&text, Printable(note), "\n");
  return PrintEither(options.format, list, text);
}

absl::Status DeleteStudentCommand(const CourseOptions& options) {
  auto request = RequestFor<v1::DeleteStudentRequest>(options);
  request.set_student(options.student);
  ATWOOD_ASSIGN_OR_RETURN(const auto response, CallOnce(options, &Courses::DeleteStudent, request));
  if (!response.found()) {
    return absl::NotFoundError("the course holds nothing about " + Quoted(options.student));
  }
  return PrintEither(options.format, response,
                     absl::StrCat("Deleted ", Quoted(options.student), ", with ",
                                  Counted(response.attempts(), "attempt"), ".\n"));
}

}  // namespace atwood::cli::course_internal
