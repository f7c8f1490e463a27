#include "server/admin/courses.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "server/course/records/assignments.h"
#include "server/store/tables.h"

namespace atwood::server {
namespace {

using CourseSizes = std::map<std::string, CourseSize>;

constexpr int64_t kAttemptsAtOnce = 5000, kAnswerBytesAtOnce = 32 << 20;
// A writer that waits for SQLite looks again every 100 ms.
constexpr absl::Duration kPauseForOthers = absl::Milliseconds(120);

std::string BytesOfRow(const SqlTable& table) {
  std::string sum(1, '0');
  for (const SqlColumn& column : table.columns) {
    if (column.type != SqlColumn::Type::kBytes) continue;
    absl::StrAppend(&sum, " + COALESCE(length(", table.name, ".", column.name, "), 0)");
  }
  return sum;
}

// `sql` gives a number for each course.
absl::Status AddUp(Session& session, const std::string& sql, int64_t CourseSize::* total,
                   CourseSizes& sizes) {
  ATWOOD_ASSIGN_OR_RETURN(const Rows rows, session.Query(absl::StrCat(sql, " GROUP BY course")));
  for (const Row& row : rows) sizes[row.text(0)].*total += row.integer(1);
  return absl::OkStatus();
}

// Returns whether there may be more.
absl::StatusOr<bool> EraseSomeAttempts(Session& session, const std::string& course) {
  ATWOOD_RETURN_IF_ERROR(session.AllowLongStatements());
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT id, answer_bytes FROM attempts WHERE course = $1 ORDER BY id LIMIT $2",
                    {course, kAttemptsAtOnce}));
  int64_t last = 0, bytes = 0, count = 0;
  for (; count < std::ssize(rows) && bytes < kAnswerBytesAtOnce; ++count) {
    last = rows[count].integer(0);
    bytes += rows[count].integer(1);
  }
  const char* const some = " FROM attempts WHERE course = $1 AND id <= $2";
  ATWOOD_RETURN_IF_ERROR(session.Run(
      absl::StrCat("DELETE FROM answers WHERE attempt IN (SELECT id", some, ")"), {course, last}));
  ATWOOD_RETURN_IF_ERROR(session.Run(absl::StrCat("DELETE", some), {course, last}));
  return count == kAttemptsAtOnce || bytes >= kAnswerBytesAtOnce;
}

absl::Status EraseRest(Session& session, const std::string& course) {
  ATWOOD_RETURN_IF_ERROR(session.AllowLongStatements());
  // Calls that began before the course was archived end first, or find no assignment.
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows ids,
      session.Query("SELECT id FROM assignments WHERE course = $1 ORDER BY id", {course}));
  for (const Row& id : ids) {
    ATWOOD_RETURN_IF_ERROR(session.Lock(AssignmentLock(course, id.text(0))));
  }
  ATWOOD_RETURN_IF_ERROR(session.Run(
      "DELETE FROM answers WHERE attempt IN (SELECT id FROM attempts WHERE course = $1)",
      {course}));
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<SqlTable> tables, ReadTables(session));
  for (const SqlTable& table : tables) {
    if (!table.Has("course")) continue;
    ATWOOD_RETURN_IF_ERROR(
        session.Run(absl::StrCat("DELETE FROM ", table.name, " WHERE course = $1"), {course}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CourseSizes> MeasureCourses(Session& session) {
  ATWOOD_RETURN_IF_ERROR(session.AllowLongStatements());
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<SqlTable> tables, ReadTables(session));
  CourseSizes sizes;
  std::vector<std::string> students;
  for (const SqlTable& table : tables) {
    const bool is_answers = table.name == "answers";
    if (!is_answers && !table.Has("course")) continue;
    ATWOOD_RETURN_IF_ERROR(
        AddUp(session,
              absl::StrCat("SELECT course, SUM(", BytesOfRow(table), ") FROM ", table.name,
                           is_answers ? " JOIN attempts ON attempts.id = answers.attempt" : ""),
              &CourseSize::bytes, sizes));
    if (!table.Has("student")) continue;
    students.push_back(absl::StrCat("SELECT course, student FROM ", table.name));
  }
  ATWOOD_RETURN_IF_ERROR(
      AddUp(session,
            absl::StrCat("SELECT course, COUNT(*) FROM (", absl::StrJoin(students, " UNION "),
                         ") AS known WHERE student <> ''"),
            &CourseSize::students, sizes));
  ATWOOD_RETURN_IF_ERROR(
      AddUp(session, "SELECT course, COUNT(*) FROM assignments", &CourseSize::assignments, sizes));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows attempts,
      session.Query("SELECT course, COUNT(*), MAX(submitted_at) FROM attempts GROUP BY course"));
  for (const Row& row : attempts) {
    sizes[row.text(0)].attempts = row.integer(1);
    sizes[row.text(0)].last_attempt = row.time(2);
  }
  sizes.erase("");
  for (auto& [course, size] : sizes) {
    ATWOOD_ASSIGN_OR_RETURN(size.record, ReadCourse(session, course));
  }
  return sizes;
}

absl::StatusOr<bool> IsOnRecord(Session& session, const std::string& subject) {
  ATWOOD_RETURN_IF_ERROR(session.AllowLongStatements());
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<SqlTable> tables, ReadTables(session));
  for (const SqlTable& table : tables) {
    for (const char* column : {"student", "subject"}) {
      if (!table.Has(column)) continue;
      ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                              session.Query(absl::StrCat("SELECT 1 FROM ", table.name, " WHERE ",
                                                         column, " = $1 LIMIT 1"),
                                            {subject}));
      if (!rows.empty()) return true;
    }
  }
  return false;
}

absl::Status SetArchived(Session& session, const std::string& course, bool archived) {
  if (!archived) {
    return session.Run("UPDATE courses SET archived_at = NULL WHERE course = $1", {course});
  }
  return session.Run(
      "INSERT INTO courses (course, archived_at, title) VALUES ($1, $2, $3)"
      " ON CONFLICT (course) DO UPDATE SET archived_at = COALESCE(courses.archived_at, $2)",
      {course, absl::Now(), Bytes{}});
}

absl::Status EraseCourse(Database& database, const std::string& course) {
  ATWOOD_RETURN_IF_ERROR(database.Transact(
      Access::kWrite, [&](Session& session) { return SetArchived(session, course, true); }));
  const auto erase_some = [&](Session& session) { return EraseSomeAttempts(session, course); };
  for (bool more = true; more;) {
    ATWOOD_ASSIGN_OR_RETURN(more, database.Get(Access::kWrite, erase_some));
    if (more) absl::SleepFor(kPauseForOthers);
  }
  return database.Transact(Access::kErase,
                           [&](Session& session) { return EraseRest(session, course); });
}

}  // namespace atwood::server
