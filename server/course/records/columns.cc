#include "server/course/records/columns.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "server/course/records/assignments.h"

namespace atwood::server {
namespace {

// Long enough for an instructor who looks in once a week.
constexpr absl::Duration kTimeAsNews = absl::Hours(14 * 24);
constexpr size_t kColumnErrorBytes = 400;

constexpr char kDueRequests[] =
    " FROM column_requests r WHERE next_try_at <= $1 AND NOT EXISTS (SELECT 1 FROM column_requests"
    " WHERE course = r.course AND assignment = r.assignment AND leased_until > $1)";
constexpr char kOneRequest[] = " WHERE course = $1 AND assignment = $2 AND link = $3";
constexpr char kInsertCells[] =
    "INSERT INTO outbox (course, assignment, student, line_item, revision, sent_revision,"
    " stamped_at, next_try_at, failures, error) ";

// It is held to add or remove a column, and shared to choose one for a student.
std::string ColumnsLock(const std::string& course) { return absl::StrCat("columns\n", course); }

// Gives the column a row of the outbox for each student who has a score, or waits for a column.
// Returns how many have a score.
absl::StatusOr<int64_t> FillColumn(Session& session, const PlatformLink& link) {
  const Parameters column = {link.course, link.assignment, link.line_item};
  ATWOOD_RETURN_IF_ERROR(session.Run(
      "DELETE FROM outbox WHERE course = $1 AND assignment <> $2 AND line_item = $3", column));
  // Clearing the stamp voids any claim on the row.
  ATWOOD_RETURN_IF_ERROR(session.Run(
      "UPDATE outbox SET line_item = $3, next_try_at = 0, stamped_at = 0, failures = 0, paused = 0"
      " WHERE course = $1 AND assignment = $2 AND line_item = ''",
      column));
  // Scores that fail may be for a column that this one replaces, which another try will show.
  ATWOOD_RETURN_IF_ERROR(session.Run(
      "UPDATE outbox SET next_try_at = 0 WHERE course = $1 AND assignment = $2 AND failures > 0"
      " AND paused = 0",
      {link.course, link.assignment}));
  const char* const work = " WHERE course = $1 AND assignment = $2 AND student = s.student)";
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows added,
      session.Query(absl::StrCat(kInsertCells,
                                 "SELECT $1, $2, student, $3, 1, 0, 0, 0, 0, $4 FROM students s"
                                 " WHERE course = $1 AND platform <> ''"
                                 " AND (EXISTS (SELECT 1 FROM attempts",
                                 work, " OR EXISTS (SELECT 1 FROM marks", work,
                                 ") ON CONFLICT DO NOTHING RETURNING 1"),
                    {link.course, link.assignment, link.line_item, Bytes{}}));
  return std::ssize(added);
}

absl::Status NoteColumn(Session& session, const PlatformLink& link, absl::Time now) {
  const auto find = [&] {
    return session.Query(
        "SELECT launch_url FROM gradebook_columns"
        " WHERE course = $1 AND assignment = $2 AND line_item = $3",
        {link.course, link.assignment, link.line_item});
  };
  ATWOOD_ASSIGN_OR_RETURN(Rows known, find());
  if (!known.empty() && known[0].text(0) == link.launch_url) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(session.Lock(ColumnsLock(link.course)));
  ATWOOD_ASSIGN_OR_RETURN(known, find());
  if (!known.empty()) {
    return session.Run(
        "UPDATE gradebook_columns SET launch_url = $3 WHERE course = $1 AND line_item = $2",
        {link.course, link.line_item, link.launch_url});
  }
  ATWOOD_ASSIGN_OR_RETURN(const int64_t scores, FillColumn(session, link));
  return session.Run(
      "INSERT INTO gradebook_columns (course, line_item, assignment, launch_url, found_at,"
      " first_scores, is_ours) VALUES ($1, $2, $3, $4, $5, $6, 0) ON CONFLICT (course, line_item)"
      " DO UPDATE SET assignment = $3, launch_url = $4, found_at = $5, first_scores = $6",
      {link.course, link.line_item, link.assignment, link.launch_url, now, scores});
}

absl::Status Postpone(Session& session, const PlatformLink& link, absl::Time next_try) {
  return session.Run(absl::StrCat("UPDATE column_requests SET next_try_at = $4", kOneRequest),
                     {link.course, link.assignment, link.id, next_try});
}

}  // namespace

absl::Status NoteLink(Session& session, const PlatformLink& link, absl::Time now) {
  if (!link.line_item.empty()) {
    ATWOOD_RETURN_IF_ERROR(NoteColumn(session, link, now));
    return session.Run(absl::StrCat("DELETE FROM column_requests", kOneRequest,
                                    " AND is_met = 0 AND leased_until < $4"),
                       {link.course, link.assignment, link.id, now});
  }
  if (link.assignment.empty() || link.line_items.empty()) return absl::OkStatus();
  return session.Run(
      "INSERT INTO column_requests (course, assignment, link, platform, launch_url, line_items,"
      " is_met, next_try_at, leased_until, failures, error)"
      " VALUES ($1, $2, $3, $4, $5, $6, 0, 0, 0, 0, $7) ON CONFLICT (course, assignment, link)"
      " DO UPDATE SET launch_url = $5, line_items = $6, next_try_at = 0"
      " WHERE column_requests.is_met = 0",
      {link.course, link.assignment, link.id, link.platform, link.launch_url, link.line_items,
       Bytes{}});
}

absl::StatusOr<std::string> NewestColumn(Session& session, const std::string& course,
                                         const std::string& assignment) {
  ATWOOD_RETURN_IF_ERROR(session.Share(ColumnsLock(course)));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT line_item FROM gradebook_columns WHERE course = $1 AND assignment = $2"
                    " ORDER BY found_at DESC, line_item LIMIT 1",
                    {course, assignment}));
  if (!rows.empty()) return rows[0].text(0);
  ATWOOD_RETURN_IF_ERROR(
      session.Run("UPDATE column_requests SET next_try_at = 0"
                  " WHERE course = $1 AND assignment = $2 AND is_met = 0",
                  {course, assignment}));
  return std::string();
}

absl::StatusOr<bool> ForgetColumn(Session& session, const std::string& course,
                                  const std::string& assignment, const std::string& line_item) {
  ATWOOD_RETURN_IF_ERROR(session.Lock(ColumnsLock(course)));
  const char* const own = " WHERE course = $1 AND assignment = $2 AND line_item = $3";
  const Parameters column = {course, assignment, line_item};
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows others,
      session.Query("SELECT line_item FROM gradebook_columns WHERE course = $1 AND assignment = $2"
                    " AND line_item <> $3 ORDER BY found_at DESC, line_item LIMIT 1",
                    column));
  if (others.empty()) return false;
  ATWOOD_RETURN_IF_ERROR(session.Run(
      absl::StrCat(kInsertCells, "SELECT $1, $2, student, $4, revision, 0, 0, 0, 0, $5 FROM outbox",
                   own, " ON CONFLICT DO NOTHING"),
      {course, assignment, line_item, others[0].text(0), Bytes{}}));
  for (const char* table : {"outbox", "gradebook_columns"}) {
    ATWOOD_RETURN_IF_ERROR(session.Run(absl::StrCat("DELETE FROM ", table, own), column));
  }
  return true;
}

absl::Status RetryColumns(Session& session, const std::string& course) {
  return session.Run(
      "UPDATE column_requests SET is_met = 0, next_try_at = 0 WHERE course = $1 AND (is_met = 0"
      " OR assignment IN (SELECT assignment FROM outbox WHERE course = $1 AND failures > 0))",
      {course});
}

absl::StatusOr<std::vector<std::string>> ReadColumnNotes(Session& session,
                                                         const std::string& course,
                                                         absl::Time now) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows news,
      session.Query("SELECT assignment, first_scores, is_ours FROM gradebook_columns"
                    " WHERE course = $1 AND found_at > $2 AND first_scores + is_ours > 0"
                    " ORDER BY found_at DESC LIMIT 100",
                    {course, now - kTimeAsNews}));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows faults,
      session.Query("SELECT DISTINCT assignment, error FROM column_requests"
                    " WHERE course = $1 AND is_met = 0 AND failures > 0 ORDER BY 1 LIMIT 100",
                    {course}));
  std::vector<std::string> notes;
  notes.reserve(2 * news.size() + faults.size());
  for (const Row& row : faults) {
    notes.push_back(absl::StrCat(
        "A link to ", Quoted(row.text(0)),
        " has no column in the gradebook, and none could be made: ", row.text(1), "."));
  }
  for (const Row& row : news) {
    const std::string name = Quoted(row.text(0));
    const int64_t scores = row.integer(1);
    if (row.integer(2) != 0) {
      notes.push_back(
          absl::StrCat("A link to ", name, " had no column in the gradebook, so atwood made one."));
    }
    if (scores == 0) continue;
    notes.push_back(absl::StrCat(
        name, " has a new column in the gradebook, and its ", scores,
        scores == 1 ? " earlier score is" : " earlier scores are",
        " sent there too. Delete any older column, so that the work does not count twice."));
  }
  return notes;
}

absl::StatusOr<bool> IsAnyColumnRequestDue(Session& session, absl::Time now) {
  ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                          session.Query(absl::StrCat("SELECT 1", kDueRequests, " LIMIT 1"), {now}));
  return !rows.empty();
}

absl::StatusOr<std::optional<ColumnRequest>> ClaimColumnRequest(Session& session, absl::Time now,
                                                                absl::Duration lease) {
  ATWOOD_RETURN_IF_ERROR(session.Lock("column requests"));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows due,
      session.Query(absl::StrCat("SELECT course, assignment, platform, launch_url, link,"
                                 " line_items, failures",
                                 kDueRequests, " ORDER BY next_try_at LIMIT 1"),
                    {now}));
  if (due.empty()) return std::nullopt;
  const Row& row = due[0];
  const PlatformLink link = {.course = row.text(0),
                             .assignment = row.text(1),
                             .platform = row.text(2),
                             .launch_url = row.text(3),
                             .id = row.text(4),
                             .line_items = row.text(5)};
  const absl::StatusOr<Published> published = ReadPublished(session, link.course, link.assignment);
  if (!published.ok() && !absl::IsNotFound(published.status())) return published.status();
  const bool has_points = published.ok() && published->max_points() > 0;
  // Students can read a column's label.
  const absl::Time start = has_points ? published->opens : absl::InfiniteFuture();
  if (start > now) {
    ATWOOD_RETURN_IF_ERROR(Postpone(session, link, start));
    return std::nullopt;
  }

  ColumnRequest request = {.link = link,
                           .label = published->title.empty() ? published->id : published->title,
                           .max_points = published->max_points(),
                           .failures = row.integer(6),
                           .leased_until = now + lease};
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows columns,
      session.Query("SELECT line_item, assignment FROM gradebook_columns WHERE course = $1",
                    {link.course}));
  for (const Row& column : columns) {
    (column.text(1) == link.assignment ? request.own : request.foreign).insert(column.text(0));
  }
  ATWOOD_RETURN_IF_ERROR(
      session.Run(absl::StrCat("UPDATE column_requests SET leased_until = $4", kOneRequest),
                  {link.course, link.assignment, link.id, request.leased_until}));
  return request;
}

absl::Status NoteColumnFound(Session& session, const ColumnRequest& request,
                             const FoundColumn& column, absl::Time now) {
  PlatformLink link = request.link;
  link.line_item = column.line_item;
  ATWOOD_RETURN_IF_ERROR(session.Lock(ColumnsLock(link.course)));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows met,
      session.Query(absl::StrCat("UPDATE column_requests SET is_met = 1, next_try_at = NULL,"
                                 " leased_until = 0, failures = 0",
                                 kOneRequest, " RETURNING 1"),
                    {link.course, link.assignment, link.id}));
  // No row means that the course has just been erased.
  if (met.empty()) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(NoteColumn(session, link, now));
  if (!column.is_ours) return absl::OkStatus();
  return session.Run(
      "UPDATE gradebook_columns SET is_ours = 1 WHERE course = $1 AND line_item = $2",
      {link.course, link.line_item});
}

absl::Status NoteColumnNotMade(Session& session, const ColumnRequest& request,
                               absl::string_view error, absl::Time next_try) {
  const PlatformLink& link = request.link;
  return session.Run(absl::StrCat("UPDATE column_requests SET next_try_at = $5, leased_until = 0,"
                                  " failures = failures + 1, error = $6",
                                  kOneRequest, " AND leased_until = $4"),
                     {link.course, link.assignment, link.id, request.leased_until, next_try,
                      Bytes{utf8::Clipped(error, kColumnErrorBytes)}});
}

}  // namespace atwood::server
