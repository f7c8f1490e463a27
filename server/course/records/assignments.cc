#include "server/course/records/assignments.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/course/records/courses.h"
#include "server/course/records/outbox.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxIdBytes = 64;
// The column `late_limit` has this for an infinite limit.
constexpr int64_t kNoLateLimit = -1;

}  // namespace

absl::Status CheckAttempts(const char* field, int attempts) {
  if (attempts >= 0 && attempts <= kMostAttempts) return absl::OkStatus();
  return BadInput(
      {}, absl::StrCat("`", field, "` is ", attempts, ", and must be from 0 to ", kMostAttempts));
}

google::protobuf::Timestamp ToTimestamp(absl::Time time) {
  google::protobuf::Timestamp stamp;
  stamp.set_seconds(absl::ToUnixSeconds(time));
  stamp.set_nanos(absl::ToInt64Nanoseconds(time - absl::FromUnixSeconds(stamp.seconds())));
  return stamp;
}

absl::StatusOr<absl::Time> ToTime(const google::protobuf::Timestamp& time, const char* field) {
  constexpr int64_t kYear10000 = 253'402'300'800;
  if (time.seconds() < 0 || time.seconds() >= kYear10000 || time.nanos() < 0 ||
      time.nanos() >= 1'000'000'000) {
    return BadInput({}, absl::StrCat("`", field, "` must lie in the years 1970 to 9999"));
  }
  return absl::FromUnixSeconds(time.seconds()) + absl::Nanoseconds(time.nanos());
}

double Published::max_points() const {
  double sum = 0;
  for (const Part& part : parts) sum += part.points;
  return sum;
}

absl::StatusOr<int> Published::IndexOfPart(const std::string& name) const {
  std::vector<std::string> names;
  for (const Part& part : parts) {
    if (part.name == name) return static_cast<int>(names.size());
    names.push_back(part.name);
  }
  return BadInput({}, name.empty() ? "no part is named" : "unknown part " + Quoted(name),
                  "the assignment has " + QuotedList(names));
}

v1::Assignment Published::ToMessage() const {
  v1::Assignment message;
  message.set_id(id);
  message.set_title(title);
  message.set_version(version);
  message.set_max_points(max_points());
  if (due != absl::InfiniteFuture()) *message.mutable_due_time() = ToTimestamp(due);
  message.set_attempt_limit(attempt_limit);
  if (opens != absl::InfinitePast()) *message.mutable_open_time() = ToTimestamp(opens);
  if (late.window() > absl::ZeroDuration()) *message.mutable_late_rule() = late.ToMessage();
  if (late.is_ended()) {
    *message.mutable_ended_late_rule() = late.ToMessage();
    message.mutable_ended_late_rule()->clear_limit();
  }
  message.set_withholding(withholding);
  if (deleted != absl::InfiniteFuture()) *message.mutable_delete_time() = ToTimestamp(deleted);
  return message;
}

absl::Status CheckAssignmentId(const std::string& id) {
  const auto fits = [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; };
  if (!id.empty() && id.size() <= kMaxIdBytes && std::ranges::all_of(id, fits)) {
    return absl::OkStatus();
  }
  return BadInput(
      {}, id.empty() ? "the assignment has no id" : Quoted(id) + " cannot be an assignment's id",
      absl::StrCat("use 1 to ", kMaxIdBytes, " ASCII letters, digits, `-` and `_`"));
}

absl::Status NoSuchAssignment(const std::string& id) {
  return ToStatus({.cause = "this course has no assignment " + Quoted(id)},
                  absl::StatusCode::kNotFound);
}

absl::StatusOr<Published> ReadEvenIfDeleted(Session& session, const std::string& course,
                                            const std::string& id) {
  ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(id));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT v.title, a.version, a.due_at, a.attempt_limit, p.name, p.points,"
                    " p.attempts, a.opens_at, a.late_penalty, a.late_period, a.late_limit,"
                    " a.withholding, a.deleted_at FROM assignments a JOIN versions v"
                    " ON v.course = a.course AND v.assignment = a.id AND v.number = a.version"
                    " JOIN parts p ON p.course = a.course AND p.assignment = a.id"
                    " WHERE a.course = $1 AND a.id = $2 ORDER BY p.place",
                    {course, id}));
  if (rows.empty()) return NoSuchAssignment(id);
  const Row& first = rows[0];
  Published published = {course,          id, first.text(0), first.integer(1), first.time(2),
                         first.integer(3)};
  for (const Row& row : rows)
    published.parts.push_back({row.text(4), row.number(5), row.integer(6)});
  if (first.time(7) != absl::InfiniteFuture()) published.opens = first.time(7);
  published.late = {first.number(8), absl::Milliseconds(first.integer(9)),
                    first.integer(10) == kNoLateLimit ? absl::InfiniteDuration()
                                                      : absl::Milliseconds(first.integer(10))};
  published.withholding = static_cast<v1::Withholding>(first.integer(11));
  published.deleted = first.time(12);
  return published;
}

absl::StatusOr<Published> ReadPublished(Session& session, const std::string& course,
                                        const std::string& id) {
  ATWOOD_ASSIGN_OR_RETURN(Published published, ReadEvenIfDeleted(session, course, id));
  if (published.deleted != absl::InfiniteFuture()) return NoSuchAssignment(id);
  return published;
}

absl::Status WriteTerms(Session& session, const Published& before, const Published& after) {
  LateRule late = after.late;
  for (const Published* terms : {&before, &after}) {
    if (!late.is_ended()) break;
    ATWOOD_ASSIGN_OR_RETURN(const bool is_in_use, HasLateAttempt(session, *terms));
    if (!is_in_use) late = {};
  }
  ATWOOD_RETURN_IF_ERROR(session.Run(
      "UPDATE assignments SET due_at = $3, attempt_limit = $4, opens_at = $5, late_penalty = $6,"
      " late_period = $7, late_limit = $8, withholding = $9 WHERE course = $1 AND id = $2",
      {after.course, after.id, after.due, after.attempt_limit,
       after.opens == absl::InfinitePast() ? absl::InfiniteFuture() : after.opens, late.penalty,
       absl::ToInt64Milliseconds(late.period),
       late.limit == absl::InfiniteDuration() ? kNoLateLimit
                                              : absl::ToInt64Milliseconds(late.limit),
       int64_t{after.withholding}}));
  const bool is_same =
      before.due == after.due && before.late == late && before.withholding == after.withholding;
  if (is_same || !(before.times_affect_scores() || after.times_affect_scores())) {
    return absl::OkStatus();
  }
  return NoteChangedScore(session, after.course, after.id, "");
}

absl::StatusOr<v1::AssignmentSource> ReadSource(Session& session, const Published& published,
                                                int64_t version) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT source, draw_secret FROM versions JOIN assignments USING (course)"
                    " WHERE course = $1 AND assignment = $2 AND id = $2 AND number = $3",
                    {published.course, published.id, version}));
  if (!rows.empty()) {
    v1::AssignmentSource source;
    source.set_file_name(published.id);
    source.set_text(rows[0].text(0));
    source.set_draw_secret(rows[0].text(1));
    ATWOOD_ASSIGN_OR_RETURN(const Rows figures,
                            session.Query("SELECT name, content FROM figures"
                                          " WHERE course = $1 AND assignment = $2 AND number = $3",
                                          {published.course, published.id, version}));
    for (const Row& row : figures) (*source.mutable_files())[row.text(0)] = row.text(1);
    return source;
  }
  return ToStatus({.cause = absl::StrCat(Quoted(published.id), " has no version ", version),
                   .fix = absl::StrCat("its last is ", published.version)},
                  absl::StatusCode::kNotFound);
}

absl::StatusOr<int> CountOutdated(Session& session, const Published& published) {
  ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                          session.Query("SELECT COUNT(*) FROM attempts WHERE course = $1"
                                        " AND assignment = $2 AND graded_version < $3",
                                        {published.course, published.id, published.version}));
  return rows[0].integer(0);
}

std::string AssignmentLock(const std::string& course, const std::string& id) {
  return absl::StrCat("assignment\n", course, "\n", id);
}

std::string StudentLock(const std::string& course, const std::string& student) {
  return absl::StrCat("student\n", course, "\n", student);
}

absl::Status Enrol(Session& session, const Student& student) {
  bool is_unlisted = false;
  if (student.platform.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(is_unlisted, HasClassList(session, student.course));
  }
  return session.Run(
      "INSERT INTO students (course, student, name, platform, platform_user, dropped)"
      " VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (course, student) DO UPDATE"
      " SET name = CASE WHEN length(excluded.name) > 0 THEN excluded.name ELSE students.name END,"
      " platform = $4, platform_user = $5, dropped = 0 WHERE $4 <> ''",
      {student.course, student.subject, Bytes{student.name}, student.platform,
       student.platform_user, int64_t{is_unlisted}});
}

absl::StatusOr<bool> IsEnrolled(Session& session, const std::string& course,
                                const std::string& student) {
  ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                          session.Query("SELECT 1 FROM students WHERE course = $1 AND student = $2",
                                        {course, student}));
  return !rows.empty();
}

}  // namespace atwood::server
