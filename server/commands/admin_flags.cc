#include "server/commands/admin_flags.h"

#include "base/diagnostic.h"
#include "server/auth/token.h"
#include "server/commands/admin_commands.h"
#include "server/config/quantities.h"

namespace atwood::server::commands_internal {
namespace {

CLI::App* AddDatabaseCommand(CLI::App& parent, const char* name, const char* meaning) {
  return parent.add_subcommand(name, meaning)
      ->fallthrough()
      ->footer(
          "Name the database as the server does: with --data-dir FOLDER, --key-file FILE or\n"
          "--database-url URL, or with their variables.");
}

}  // namespace

AdminFlags::AdminFlags(CLI::App& app)
    : revoke_(AddDatabaseCommand(app, "revoke", "End all of one person's tokens and streams")),
      course_(AddDatabaseCommand(app, "course", "List, archive or erase courses")),
      move_(AddDatabaseCommand(app, "move-database", "Move from SQLite to PostgreSQL")) {
  revoke_->add_option("--subject", subject_, "Whose tokens to end")
      ->required()
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->option_text("NAME");
  course_->require_subcommand(1);
  AddDatabaseCommand(*course_, "list", "Print each course and its size, as CSV");
  const auto add = [&](const char* name, const char* meaning) {
    CLI::App* command = AddDatabaseCommand(*course_, name, meaning);
    command->add_option("name", course_name_, "As `course list` shows it")
        ->required()
        ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
        ->option_text(" ");
    return command;
  };
  add("archive", "Let a course be read but not changed");
  add("unarchive", "Open an archived course again");
  add("erase", "Delete a course and all its students' work, for good")
      ->add_flag("--force", force_, "Really erase it");
  move_->footer(
      "Stop the server first. Give its --data-dir FOLDER (or --key-file FILE), and the\n"
      "--database-url URL of an empty database, or set their variables.");
}

bool AdminFlags::parsed() const {
  return revoke_->parsed() || course_->parsed() || move_->parsed();
}

absl::StatusOr<std::function<absl::Status()>> AdminFlags::ToCommand(
    const std::map<std::string, std::string>& given) const {
  ATWOOD_ASSIGN_OR_RETURN(const Settings settings, ResolveStorageSettings(given));
  const bool has_folder = !settings.data_directory.empty() || !settings.key_file.empty();
  const bool has_url = !settings.database_url.empty();
  if (move_->parsed()) {
    if (has_folder && has_url) return [settings] { return MoveDatabaseCommand(settings); };
    return absl::InvalidArgumentError(
        "give the server's --data-dir to move from, and the --database-url to move to");
  }
  if (!has_folder && !has_url) {
    return absl::InvalidArgumentError("give the server's --data-dir, --key-file or --database-url");
  }
  if (revoke_->parsed()) {
    ATWOOD_RETURN_IF_ERROR(Blame("--subject", CheckSubject(subject_)));
    return [settings, subject = subject_] { return RevokeCommand(settings, subject); };
  }
  if (course_->got_subcommand("list")) return [settings] { return ListCoursesCommand(settings); };
  ATWOOD_RETURN_IF_ERROR(CheckCourse(course_name_));
  if (course_->got_subcommand("erase")) {
    return [settings, course = course_name_, force = force_] {
      return EraseCourseCommand(settings, course, force);
    };
  }
  return [settings, course = course_name_, archived = course_->got_subcommand("archive")] {
    return ArchiveCourseCommand(settings, course, archived);
  };
}

}  // namespace atwood::server::commands_internal
