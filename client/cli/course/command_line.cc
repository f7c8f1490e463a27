#include "client/cli/course/command_line.h"

#include <memory>

#include "client/cli/course/commands.h"

namespace atwood::cli::course_internal {
namespace {

constexpr char kCourseExamples[] =
    R"(These need a shared server, and a token that belongs to a course.

Examples:
  atwood course publish week3.yaml --due "2027-01-15 17:00" --attempts 3
  atwood course submit week3 --part reach --answer "81 cm"
  atwood course gradebook week3 > scores.csv)";

constexpr char kDueHelp[] =
    "\"2027-01-15 17:00\", in this machine's time zone unless it has\n"
    "Z or an offset; or none";
constexpr char kWhoseHelp[] = "For an instructor: whose (default: your own)";

// A command such as `atwood course`, whose subcommands read their options into one object.
template <typename Options>
struct Group {
  CLI::App& Add(const char* name, const char* help, absl::Status (*run)(const Options&)) const {
    CLI::App& added = *parent.add_subcommand(name, help);
    added.callback([group = *this, run] { group.status = run(*group.options); });
    AddServer(added, *options);
    return added;
  }

  CLI::App& parent;
  absl::Status& status;
  std::shared_ptr<Options> options = std::make_shared<Options>();
};

CLI::App& AddToCourse(const Group<CourseOptions>& course, const char* name, const char* help,
                      absl::Status (*run)(const CourseOptions&), bool takes_id) {
  CLI::App& added = course.Add(name, help, run);
  CourseOptions& options = *course.options;
  if (takes_id) {
    AddOption(added, "ID", " ", options.id, "The assignment")
        ->required(run != GradebookCommand && run != FlagsCommand);
  }
  AddOption(added, "--course", "NAME", options.course, "For an operator (default: the token's)");
  if (run != GradebookCommand) AddTextOrJson(added, options.format);
  return added;
}

void AddForStudents(const Group<CourseOptions>& course) {
  CourseOptions& options = *course.options;
  AddToCourse(course, "list", "List the assignments", ListCommand, false)
      .add_flag("--deleted", options.deleted, "For an instructor: those that can be restored");

  CLI::App& show =
      AddToCourse(course, "show", "Show your problem and your points", ShowCommand, true);
  AddOption(show, "--student", "NAME", options.student, kWhoseHelp);
  AddOption(show, "--version", "N", options.version, "For an instructor: an earlier version");
  AddOption(show, "--figures", "FOLDER", options.figures, "Save the problems' figures there");
  show.add_flag("--yaml", options.yaml, "For an instructor: print the assignment's file");
  show.add_flag("--draw-secret", options.draw_secret,
                "For an instructor: print the secret of students' values")
      ->excludes("--yaml");

  CLI::App& submit = AddToCourse(course, "submit", "Hand in an answer", SubmitCommand, true);
  AddOption(submit, "--part", "NAME", options.part, "The part that it is for")->required();
  AddOption(submit, "--answer", "TEXT", options.answer, "The answer");
  AddOption(submit, "--file", "PATH", options.file, "Or a file that holds it")
      ->excludes("--answer");
  AddOption(submit, "--values", "TEXT", options.values,
            "For a fit, those found from the table: \"g = 9.79 +- 0.02\"");
  AddRepeated(submit, "--column", "NAME=HEADING", options.columns,
              "The heading or number of a table's column for t or NAME; may\nbe repeated");
  AddOption(submit, "--request-id", "TEXT", options.request_id,
            "A command that repeats it counts once (default: a new one)");
  AddOption(submit, "--version", "N", options.version,
            "The one that you read, in case your values have changed since");
  submit.add_flag("--preview", options.preview, "Only show how it is read, at no cost");

  CLI::App& attempts = AddToCourse(course, "attempts", "List your attempts", AttemptsCommand, true);
  AddOption(attempts, "--student", "NAME", options.student, kWhoseHelp);
  AddOption(attempts, "--answer-of", "ATTEMPT", options.attempt, "Print that one's whole answer");
}

void AddForMarking(const Group<CourseOptions>& course) {
  CourseOptions& options = *course.options;
  CLI::App& flag =
      AddToCourse(course, "flag", "Ask that a person look at your answer", FlagCommand, true);
  AddOption(flag, "--part", "NAME", options.part, "Your last attempt at this part");
  AddOption(flag, "--attempt", "ATTEMPT", options.attempt, "Or this one")->excludes("--part");
  AddOption(flag, "--note", "TEXT", options.comment, "Your reason");
  AddToCourse(course, "flags", "List the flagged answers: of one assignment, or of all",
              FlagsCommand, true);

  CLI::App& mark = AddToCourse(course, "mark", "Set a part's points by hand", MarkCommand, true);
  AddOption(mark, "--student", "NAME", options.student, "As in the gradebook")->required();
  AddOption(mark, "--part", "NAME", options.part, "The part that it is for")->required();
  AddOption(mark, "--points", "N", options.points, "Or none, to let the attempts count again");
  AddOption(mark, "--comment", "TEXT", options.comment, "For the student");
  CLI::App& marks =
      AddToCourse(course, "marks", "List who has marked a student, and how", MarksCommand, true);
  AddOption(marks, "--student", "NAME", options.student, "As in the gradebook")->required();
}

void AddTerms(CLI::App& command, CourseOptions& options) {
  AddOption(command, "--due", "TIME", options.due, kDueHelp);
  AddOption(command, "--opens", "TIME", options.opens, "When students first see it, or none");
  AddOption(command, "--attempts", "N", options.attempts,
            "The most at each part, or none (default: 5, or as it is)");
  AddOption(command, "--late", "RULE", options.late,
            "What a late answer loses: 50%, 10%/day, \"10%/day for 3 days\";\n"
            "or none, to refuse them (default: none, or as it is)");
  AddOption(command, "--withhold", "WHAT", options.withhold,
            "Until a student can answer no more: feedback, scores or none.\n"
            "With scores, the last answer counts and not the best");
}

void AddForInstructors(const Group<CourseOptions>& course) {
  CourseOptions& options = *course.options;
  CLI::App& publish = AddToCourse(
      course, "publish", "Check and publish an assignment, or correct one", PublishCommand, false);
  AddOption(publish, "FILE", " ", options.assignment_file, "Its file, or - for standard input")
      ->required();
  AddOption(publish, "--id", "ID", options.id, "(default: the file's name, less its ending)");
  AddTerms(publish, options);
  publish.add_flag("--force", options.force,
                   "Even if it seems to be another assignment, drops an answered\n"
                   "part, or changes students' values");

  AddTerms(AddToCourse(course, "terms", "Show or change an assignment's times and rules",
                       TermsCommand, true),
           options);

  CLI::App& extend =
      AddToCourse(course, "extend", "Give one student more time or attempts", ExtendCommand, true);
  AddOption(extend, "--student", "NAME", options.student, "As in the gradebook")->required();
  AddOption(extend, "--due", "TIME", options.due, kDueHelp);
  AddOption(extend, "--extra-attempts", "N", options.attempts, "Beyond the limit, at each part");

  CLI::App& students =
      AddToCourse(course, "students", "Show the class list, or import it", StudentsCommand, false);
  AddOption(students, "--import", "FILE", options.file, "CSV or xlsx, or - for standard input");
  AddOption(students, "--column", "NAME", options.subject_column,
            "Its column of subjects (default: found by its name)")
      ->needs("--import");
  students.add_flag("--from-platform", options.from_platform, "Ask the course's learning platform")
      ->excludes("--import");
  students.add_flag("--preview", options.preview, "Only say what an import would change");

  CLI::App& gradebook =
      AddToCourse(course, "gradebook", "Print scores as CSV: of one assignment's parts, or of all",
                  GradebookCommand, true);
  AddOption(gradebook, "--for", "PLATFORM", options.gradebook_for,
            "canvas or moodle: a file for its gradebook's import");
  AddToCourse(course, "mistakes", "List the class's commonest mistakes", MistakesCommand, true);
  AddToCourse(course, "regrade", "Grade all attempts again, by the last version", RegradeCommand,
              true);
  CLI::App& unsent = AddToCourse(course, "unsent", "List the scores that a platform has not taken",
                                 UnsentCommand, false);
  unsent.add_flag("--resend", options.resend, "Try those that have failed again now");
  AddRepeated(unsent, "--dismiss", "ID", options.dismissed, "Give up on one; may be repeated")
      ->excludes("--resend");
  CLI::App& erase =
      AddToCourse(course, "delete-student", "Erase all of one student's work, for good",
                  DeleteStudentCommand, false);
  AddOption(erase, "STUDENT", " ", options.student, "As in the gradebook")->required();
}

void AddDeletingAndCopying(const Group<CourseOptions>& course) {
  CourseOptions& options = *course.options;
  AddToCourse(course, "delete", "Take an assignment out of the course", DeleteCommand, true)
      .add_flag("--force", options.force, "Even if it has students' work");
  AddToCourse(course, "restore", "Put a deleted one back, with its work", RestoreCommand, true);
  AddToCourse(course, "taught", "List the courses that you may copy", TaughtCommand, false);
  CLI::App& copy =
      AddToCourse(course, "copy", "Take another course's assignments", CopyCommand, false);
  AddOption(copy, "--from", "COURSE", options.from_course, "One that you have taught")->required();
  AddOption(copy, "--shift", "SPAN", options.shift,
            "Move their times by 52w or 364d, say (default: the whole\n"
            "weeks that put the earliest in the future)");
  AddOption(copy, "--first", "TIME", options.first, "Or move the earliest to this day or time")
      ->excludes("--shift");
  AddOption(copy, "--time-zone", "NAME", options.time_zone,
            "Where times keep their hour (default: this machine's)");
}

void AddPlatforms(const Group<PlatformOptions>& platform) {
  PlatformOptions& options = *platform.options;
  CLI::App& invite = platform.Add(
      "invite", "Make an address with which one platform registers itself", InvitePlatformCommand);
  AddOption(invite, "--tool-url", "URL", options.tool_url,
            "The lab's address (default: the server's --public-url)");
  AddOption(invite, "--issuer", "URL", options.issuer, "Invite this platform alone");
  AddOption(invite, "--days", "N", options.days, "How long it holds (default: 7)")
      ->check(CLI::PositiveNumber);
  CLI::App& add =
      platform.Add("add", "Register a platform, or replace its settings", AddPlatformCommand);
  platform.Add("list", "List them", ListPlatformsCommand);
  CLI::App& remove =
      platform.Add("remove", "Refuse its launches; its courses stay", RemovePlatformCommand);
  for (CLI::App* command : {&add, &remove}) {
    AddOption(*command, "--issuer", "URL", options.issuer, "The platform's own id")
        ->required(command == &remove);
    AddOption(*command, "--client-id", "ID", options.client_id, "Its id for this tool")->required();
  }
  add.add_flag("--canvas", options.is_canvas,
               "Use hosted Canvas's issuer and URLs unless they are given,\n"
               "and learn its deployments and origins from launches");
  AddRepeated(add, "--deployment", "ID", options.deployments, "May be repeated");
  AddOption(add, "--auth-url", "URL", options.auth_url, "For logins");
  AddOption(add, "--token-url", "URL", options.token_url, "For access tokens");
  AddOption(add, "--keys-url", "URL", options.keys_url, "Its public key set");
  AddOption(add, "--token-audience", "TEXT", options.token_audience, "(default: --token-url)");
  AddRepeated(add, "--origin", "URL", options.origins,
              "Another site of its pages or gradebooks; may be repeated");
}

}  // namespace
}  // namespace atwood::cli::course_internal

void atwood::cli::AddCourseCommands(CLI::App& app, absl::Status& status) {
  CLI::App& course =
      *app.add_subcommand("course", "Publish, answer and score a course's assignments");
  course.footer(course_internal::kCourseExamples)->require_subcommand(1);
  course_internal::AddForStudents({course, status});
  course_internal::AddForInstructors({course, status});
  course_internal::AddForMarking({course, status});
  course_internal::AddDeletingAndCopying({course, status});
  CLI::App& platform =
      *app.add_subcommand("platform", "Register learning platforms, as an operator");
  platform.footer("")->require_subcommand(1);
  course_internal::AddPlatforms({platform, status});
}
