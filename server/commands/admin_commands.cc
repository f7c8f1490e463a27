#include "server/commands/admin_commands.h"

#include <iostream>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/csv.h"
#include "base/diagnostic.h"
#include "server/admin/courses.h"
#include "server/commands/storage.h"
#include "server/revocation/revocations.h"
#include "server/store/transfer.h"

namespace atwood::server::commands_internal {
namespace {

std::string TimeCell(absl::Time time) {
  if (time == absl::InfiniteFuture()) return "";
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

// A title is whatever a platform sent, and must not steer a terminal.
std::string TitleCell(std::string title) {
  for (char& c : title) {
    if (absl::ascii_iscntrl(c)) c = ' ';
  }
  return title;
}

absl::StatusOr<CourseSize> SizeOfCourse(Database& database, const std::string& course) {
  ATWOOD_ASSIGN_OR_RETURN(const auto sizes, database.Get(Access::kRead, &MeasureCourses));
  if (const auto found = sizes.find(course); found != sizes.end()) return found->second;
  return absl::NotFoundError(absl::StrCat("there is no course ", Quoted(course),
                                          "; `atwood-server course list` shows them all"));
}

std::string ContentsOf(const CourseSize& size) {
  const auto count = [](int64_t number, const char* noun) {
    return absl::StrCat(number, " ", noun, number == 1 ? "" : "s");
  };
  return absl::StrCat(count(size.assignments, "assignment"), ", ", count(size.students, "student"),
                      " and ", count(size.attempts, "attempt"));
}

}  // namespace

absl::Status RevokeCommand(const Settings& settings, const std::string& subject) {
  ATWOOD_ASSIGN_OR_RETURN(const auto database, OpenExistingDatabase(settings));
  ATWOOD_ASSIGN_OR_RETURN(const bool is_known, database->Get(Access::kRead, [&](Session& session) {
    return IsOnRecord(session, subject);
  }));
  ATWOOD_ASSIGN_OR_RETURN(
      const absl::Time cutoff,
      database->Get(Access::kWrite, [&](Session& session) { return Revoke(session, subject); }));
  while (absl::Now() < cutoff) absl::SleepFor(cutoff - absl::Now());
  if (!is_known) {
    std::cerr << "atwood-server: no course has a record of " << Quoted(subject)
              << ", so check its spelling and case, and that this is the server's database\n";
  }
  std::cout << "revoked every token of " << subject << " from before " << TimeCell(cutoff)
            << "; a new link will work\n";
  return absl::OkStatus();
}

absl::Status ListCoursesCommand(const Settings& settings) {
  ATWOOD_ASSIGN_OR_RETURN(const auto database, OpenExistingDatabase(settings));
  ATWOOD_ASSIGN_OR_RETURN(const auto sizes, database->Get(Access::kRead, &MeasureCourses));
  std::cout << text::CsvLine({"course", "assignments", "students", "attempts", "bytes",
                              "last_attempt", "archived", "title"});
  for (const auto& [course, size] : sizes) {
    std::cout << text::CsvLine({course, absl::StrCat(size.assignments), absl::StrCat(size.students),
                                absl::StrCat(size.attempts), absl::StrCat(size.bytes),
                                TimeCell(size.last_attempt), TimeCell(size.record.archived),
                                TitleCell(size.record.title)});
  }
  return absl::OkStatus();
}

absl::Status ArchiveCourseCommand(const Settings& settings, const std::string& course,
                                  bool archived) {
  ATWOOD_ASSIGN_OR_RETURN(const auto database, OpenExistingDatabase(settings));
  ATWOOD_RETURN_IF_ERROR(SizeOfCourse(*database, course).status());
  ATWOOD_RETURN_IF_ERROR(database->Transact(
      Access::kWrite, [&](Session& session) { return SetArchived(session, course, archived); }));
  std::cout << course
            << (archived ? " is archived: it can be read but not changed\n" : " is open\n");
  return absl::OkStatus();
}

absl::Status EraseCourseCommand(const Settings& settings, const std::string& course, bool force) {
  ATWOOD_ASSIGN_OR_RETURN(const auto database, OpenExistingDatabase(settings));
  ATWOOD_ASSIGN_OR_RETURN(const CourseSize size, SizeOfCourse(*database, course));
  if (!force) {
    return absl::FailedPreconditionError(
        absl::StrCat("nothing was erased: ", Quoted(course), " has ", ContentsOf(size),
                     ", and only a backup could bring them back; to erase it, add --force"));
  }
  if (const absl::Status erased = EraseCourse(*database, course); !erased.ok()) {
    return {erased.code(),
            absl::StrCat("the course may be partly erased, so run this again: ", erased.message())};
  }
  std::cout << "erased " << course << ", with " << ContentsOf(size) << '\n';
  return absl::OkStatus();
}

absl::Status MoveDatabaseCommand(const Settings& settings) {
  const std::string folder = SqliteFolderOf(settings);
  ATWOOD_ASSIGN_OR_RETURN(const int64_t rows, MoveToPostgres(folder, settings.database_url));
  std::cout << "moved " << rows << " rows from " << folder << " to PostgreSQL, and verified them\n"
            << "start the server with the same key file, and with this --database-url\n";
  return absl::OkStatus();
}

}  // namespace atwood::server::commands_internal
