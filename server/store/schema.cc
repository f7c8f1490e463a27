#include "server/store/schema.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/diagnostic.h"

namespace atwood::server::store_internal {
namespace {

// Times are milliseconds since 1970. `grade` and `registration` are the API's own Grade and
// Platform. A large value comes last in its row, since SQLite reads through all before a column.
constexpr absl::string_view kMigrations[] = {
    R"sql(
CREATE TABLE assignments (
  course KEY_TEXT NOT NULL, id KEY_TEXT NOT NULL, version BIGINT NOT NULL,
  due_at BIGINT, attempt_limit BIGINT NOT NULL,
  PRIMARY KEY (course, id));
CREATE TABLE versions (
  course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, number BIGINT NOT NULL,
  published_at BIGINT NOT NULL, title BYTEA NOT NULL, source BYTEA NOT NULL,
  PRIMARY KEY (course, assignment, number));
CREATE TABLE parts (
  course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, place BIGINT NOT NULL,
  name KEY_TEXT NOT NULL, points DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (course, assignment, place));
CREATE TABLE students (
  course KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL, name BYTEA NOT NULL,
  platform KEY_TEXT NOT NULL, platform_user KEY_TEXT NOT NULL,
  PRIMARY KEY (course, student));
CREATE TABLE extensions (
  course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL,
  due_at BIGINT, extra_attempts BIGINT NOT NULL,
  PRIMARY KEY (course, assignment, student));
CREATE TABLE attempts (
  id SERIAL_KEY, course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL,
  part KEY_TEXT NOT NULL, request_id KEY_TEXT NOT NULL, submitted_at BIGINT NOT NULL,
  answered_version BIGINT NOT NULL, graded_version BIGINT NOT NULL,
  readable BIGINT NOT NULL, score DOUBLE PRECISION NOT NULL, mistake BYTEA NOT NULL,
  is_file BIGINT NOT NULL, answer_bytes BIGINT NOT NULL, excerpt BYTEA NOT NULL,
  grade BYTEA NOT NULL,
  UNIQUE (course, student, request_id));
CREATE INDEX attempts_of_student ON attempts (course, assignment, student, id);
CREATE INDEX attempts_in_order ON attempts (course, assignment, id);
CREATE TABLE answers (attempt BIGINT PRIMARY KEY, content BYTEA NOT NULL);
CREATE TABLE platforms (id KEY_TEXT PRIMARY KEY, issuer KEY_TEXT NOT NULL, registration BYTEA NOT NULL);
CREATE TABLE signing_keys (number BIGINT PRIMARY KEY, pem BYTEA NOT NULL);
CREATE TABLE nonces (nonce KEY_TEXT PRIMARY KEY, expires_at BIGINT NOT NULL);
CREATE INDEX nonces_by_expiry ON nonces (expires_at);
CREATE TABLE outbox (
  id SERIAL_KEY, course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL,
  line_item KEY_TEXT NOT NULL,
  revision BIGINT NOT NULL, sent_revision BIGINT NOT NULL, stamped_at BIGINT NOT NULL,
  next_try_at BIGINT NOT NULL, failures BIGINT NOT NULL, error BYTEA NOT NULL,
  UNIQUE (course, assignment, student, line_item));
CREATE INDEX outbox_by_column ON outbox (course, line_item, assignment);
CREATE INDEX outbox_unsent ON outbox (next_try_at) WHERE revision > sent_revision;
)sql",
    // An empty `draw_secret` leaves the values that the file's seed alone draws. `choices` is an
    // Answer without its content, and NULL in older rows. `posted_scores` begins with the total
    // that each column was last sent or, where a later one is still owed, with each total that the
    // student has had. A part's `attempts` is 0 if the assignment's limit holds for it.
    //
    // `links` has the times that a platform was last sent or last gave an instructor, and
    // `own_times` those that it gave a student. The `shift` of `copies` is in milliseconds.
    //
    // `first_scores` counts the scores that a column was owed when it was found. The `found_at` of
    // older columns only keeps their order.
    //
    // `late_period` and `late_limit` are in milliseconds, and a limit of -1 is none. `withholding`
    // is the API's Withholding. A `blind` attempt was made while scores were withheld, and has
    // `replaced` the earlier ones at its part. `attempts_by_part` covers the gradebook's queries.
    R"sql(
ALTER TABLE assignments ADD COLUMN draw_secret KEY_TEXT NOT NULL DEFAULT '';
ALTER TABLE answers ADD COLUMN choices BYTEA;
ALTER TABLE outbox ADD COLUMN sent_submitted_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE parts ADD COLUMN attempts BIGINT NOT NULL DEFAULT 0;
CREATE TABLE courses (course KEY_TEXT PRIMARY KEY, archived_at BIGINT, title BYTEA NOT NULL);
CREATE TABLE staff (
  course KEY_TEXT NOT NULL, subject KEY_TEXT NOT NULL, teaches BIGINT NOT NULL, name BYTEA NOT NULL,
  PRIMARY KEY (course, subject));
CREATE INDEX staff_by_subject ON staff (subject);
ALTER TABLE assignments ADD COLUMN deleted_at BIGINT;
ALTER TABLE assignments ADD COLUMN is_copy BIGINT NOT NULL DEFAULT 0;
CREATE TABLE copies (
  course KEY_TEXT NOT NULL, source KEY_TEXT NOT NULL, shift BIGINT NOT NULL,
  time_zone KEY_TEXT NOT NULL,
  PRIMARY KEY (course, source));
CREATE TABLE links (
  course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, opens_at BIGINT, due_at BIGINT,
  PRIMARY KEY (course, assignment));
INSERT INTO links (course, assignment)
  SELECT DISTINCT course, assignment FROM outbox WHERE line_item <> '';
CREATE TABLE own_times (
  course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL,
  opens_at BIGINT, due_at BIGINT,
  PRIMARY KEY (course, assignment, student));

CREATE TABLE revocations (subject KEY_TEXT PRIMARY KEY, cutoff BIGINT NOT NULL);

ALTER TABLE assignments ADD COLUMN opens_at BIGINT;
ALTER TABLE assignments ADD COLUMN late_penalty DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE assignments ADD COLUMN late_period BIGINT NOT NULL DEFAULT 0;
ALTER TABLE assignments ADD COLUMN late_limit BIGINT NOT NULL DEFAULT 0;
ALTER TABLE assignments ADD COLUMN withholding BIGINT NOT NULL DEFAULT 1;
ALTER TABLE attempts ADD COLUMN blind BIGINT NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD COLUMN replaced BIGINT NOT NULL DEFAULT 0;
CREATE INDEX attempts_by_part ON attempts (
  course, assignment, student, part, submitted_at, replaced, readable, score, graded_version);
CREATE TABLE marks (
  id SERIAL_KEY, course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL,
  part KEY_TEXT NOT NULL, replaced BIGINT NOT NULL, has_points BIGINT NOT NULL,
  points DOUBLE PRECISION NOT NULL, out_of DOUBLE PRECISION NOT NULL, marked_at BIGINT NOT NULL,
  marker KEY_TEXT NOT NULL, marker_name BYTEA NOT NULL, comment BYTEA NOT NULL);
CREATE INDEX marks_of_student ON marks (course, assignment, student, id);
CREATE TABLE flags (
  id SERIAL_KEY, course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL,
  part KEY_TEXT NOT NULL, attempt BIGINT NOT NULL, flagged_at BIGINT NOT NULL, note BYTEA NOT NULL,
  UNIQUE (course, assignment, student, part));

ALTER TABLE students ADD COLUMN dropped BIGINT NOT NULL DEFAULT 0;
ALTER TABLE students ADD COLUMN email BYTEA NOT NULL DEFAULT '';
ALTER TABLE students ADD COLUMN student_number BYTEA NOT NULL DEFAULT '';
ALTER TABLE students ADD COLUMN login BYTEA NOT NULL DEFAULT '';
ALTER TABLE students ADD COLUMN section BYTEA NOT NULL DEFAULT '';
ALTER TABLE students ADD COLUMN canvas_id BYTEA NOT NULL DEFAULT '';
ALTER TABLE courses ADD COLUMN has_class_list BIGINT NOT NULL DEFAULT 0;
CREATE TABLE platform_lists (
  course KEY_TEXT PRIMARY KEY, platform KEY_TEXT NOT NULL, url BYTEA NOT NULL);

CREATE TABLE editors (
  course KEY_TEXT NOT NULL, platform_user KEY_TEXT NOT NULL, PRIMARY KEY (course, platform_user));

CREATE TABLE figures (
  course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, number BIGINT NOT NULL,
  name KEY_TEXT NOT NULL, content BYTEA NOT NULL,
  PRIMARY KEY (course, assignment, number, name));
ALTER TABLE outbox ADD COLUMN paused BIGINT NOT NULL DEFAULT 0;
CREATE TABLE gradebook_columns (
  course KEY_TEXT NOT NULL, line_item KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL,
  launch_url KEY_TEXT NOT NULL, found_at BIGINT NOT NULL, first_scores BIGINT NOT NULL,
  is_ours BIGINT NOT NULL,
  PRIMARY KEY (course, line_item));
INSERT INTO gradebook_columns
  SELECT course, line_item, MIN(assignment), '', MIN(id), 0, 0 FROM outbox WHERE line_item <> ''
  GROUP BY course, line_item;
CREATE TABLE column_requests (
  course KEY_TEXT NOT NULL, assignment KEY_TEXT NOT NULL, link KEY_TEXT NOT NULL,
  platform KEY_TEXT NOT NULL, launch_url KEY_TEXT NOT NULL, line_items KEY_TEXT NOT NULL,
  is_met BIGINT NOT NULL, next_try_at BIGINT, leased_until BIGINT NOT NULL,
  failures BIGINT NOT NULL, error BYTEA NOT NULL,
  PRIMARY KEY (course, assignment, link));
CREATE INDEX column_requests_due ON column_requests (next_try_at);
CREATE TABLE posted_scores (
  course KEY_TEXT NOT NULL, student KEY_TEXT NOT NULL, line_item KEY_TEXT NOT NULL,
  fraction DOUBLE PRECISION NOT NULL,
  PRIMARY KEY (course, student, line_item, fraction));
INSERT INTO posted_scores
  SELECT DISTINCT o.course, o.student, o.line_item, SUM(p.points * COALESCE((
    SELECT MAX(score) FROM attempts
    WHERE course = o.course AND assignment = o.assignment AND student = o.student
      AND part = p.name AND id <= a.id), 0)) / SUM(p.points)
  FROM outbox o
  JOIN attempts a ON a.course = o.course AND a.assignment = o.assignment AND a.student = o.student
  JOIN parts p ON p.course = o.course AND p.assignment = o.assignment AND p.points > 0
  WHERE o.stamped_at > 0 AND (o.revision > o.sent_revision OR a.id = (
    SELECT MAX(id) FROM attempts
    WHERE course = o.course AND assignment = o.assignment AND student = o.student))
  GROUP BY o.course, o.student, o.line_item, a.id;
)sql"};

using List = absl::Span<const absl::string_view>;

absl::StatusOr<int64_t> Applied(Session& session, List migrations) {
  ATWOOD_ASSIGN_OR_RETURN(const Rows rows, session.Query("SELECT MAX(number) FROM migrations"));
  const int64_t applied = rows[0].integer(0);
  if (applied <= std::ssize(migrations)) return applied;
  return absl::FailedPreconditionError(absl::StrCat(
      "the database has schema ", applied, ", and this release knows only up to ",
      migrations.size(), "; it was left as it is, so use a newer release or restore a backup"));
}

}  // namespace

std::vector<absl::string_view> TablesOf(List migrations) {
  std::vector<absl::string_view> tables;
  for (const absl::string_view migration : migrations) {
    const std::vector<absl::string_view> pieces = absl::StrSplit(migration, "CREATE TABLE ");
    for (const absl::string_view piece : absl::MakeSpan(pieces).subspan(1)) {
      tables.push_back(piece.substr(0, piece.find_first_of(" (")));
    }
  }
  return tables;
}

List Migrations() { return kMigrations; }

absl::StatusOr<List> AppliedMigrations(Session& session) {
  ATWOOD_ASSIGN_OR_RETURN(const int64_t applied, Applied(session, Migrations()));
  return Migrations().subspan(0, applied);
}

absl::Status CheckVersion(Session& session, List migrations) {
  ATWOOD_ASSIGN_OR_RETURN(const int64_t applied, Applied(session, migrations));
  if (applied > 0) return absl::OkStatus();
  return absl::DataLossError("its table `migrations` has been emptied");
}

absl::Status CheckTables(Session& session, List migrations, bool may_be_new) {
  ATWOOD_ASSIGN_OR_RETURN(const bool begun, session.HasTable("migrations"));
  if (!begun && may_be_new) return absl::OkStatus();
  if (!begun) return absl::DataLossError("it is empty, or has lost its table `migrations`");
  ATWOOD_RETURN_IF_ERROR(CheckVersion(session, migrations));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t applied, Applied(session, migrations));
  for (const absl::string_view table : TablesOf(migrations.subspan(0, applied))) {
    ATWOOD_ASSIGN_OR_RETURN(const bool is_there, session.HasTable(table));
    if (!is_there) return absl::DataLossError(absl::StrCat("its table `", table, "` is missing"));
  }
  return absl::OkStatus();
}

absl::Status Migrate(Session& session, List migrations) {
  ATWOOD_ASSIGN_OR_RETURN(const bool begun, session.HasTable("migrations"));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t applied, begun ? Applied(session, migrations) : 0);
  ATWOOD_RETURN_IF_ERROR(session.Adopt());
  if (applied == std::ssize(migrations)) return absl::OkStatus();

  ATWOOD_RETURN_IF_ERROR(session.Begin(Access::kWrite));
  ATWOOD_RETURN_IF_ERROR(session.Lock("migrations"));
  ATWOOD_RETURN_IF_ERROR(ApplyMigrations(session, migrations));
  return session.Commit(Access::kWrite);
}

absl::Status ApplyMigrations(Session& session, List migrations) {
  ATWOOD_RETURN_IF_ERROR(session.AllowLongStatements());
  ATWOOD_ASSIGN_OR_RETURN(const bool begun, session.HasTable("migrations"));
  if (!begun) {
    ATWOOD_RETURN_IF_ERROR(session.Run("CREATE TABLE migrations (number BIGINT PRIMARY KEY)"));
  }
  ATWOOD_ASSIGN_OR_RETURN(int64_t applied, Applied(session, migrations));
  for (const absl::string_view migration : migrations.subspan(applied)) {
    for (const absl::string_view sql : absl::StrSplit(migration, ';', absl::SkipWhitespace())) {
      ATWOOD_RETURN_IF_ERROR(session.Run(session.Translate(sql)));
    }
    ATWOOD_RETURN_IF_ERROR(session.Run("INSERT INTO migrations VALUES ($1)", {++applied}));
  }
  return absl::OkStatus();
}

}  // namespace atwood::server::store_internal
