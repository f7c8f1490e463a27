#include "server/course/records/assignments.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxIdBytes = 64;

struct Effort {
  absl::Time extended_to = absl::InfinitePast();
  int64_t extra_attempts = 0;
  std::map<std::string, std::pair<double, int64_t>> parts;  // The best score, and the attempts.
};

v1::Standing StandingOf(const Published& published, const Row& student, Effort& effort) {
  v1::Standing standing;
  standing.set_student(student.text(0));
  standing.set_name(student.text(1));
  standing.set_platform_user(student.text(2));
  standing.set_extra_attempts(effort.extra_attempts);
  const absl::Time due = std::max(published.due, effort.extended_to);
  if (due != absl::InfiniteFuture()) *standing.mutable_due_time() = ToTimestamp(due);
  for (const Published::Part& part : published.parts) {
    const auto [best, attempts] = effort.parts[part.name];
    v1::PartStanding& each = *standing.add_parts();
    each.set_part(part.name);
    each.set_points(best * part.points);
    each.set_max_points(part.points);
    each.set_attempts(attempts);
    standing.set_points(standing.points() + each.points());
    const int64_t limit = part.attempts > 0 ? part.attempts : published.attempt_limit;
    if (limit == 0) continue;
    each.set_attempts_left(std::max<int64_t>(0, limit + effort.extra_attempts - attempts));
  }
  return standing;
}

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

v1::Assignment Published::ToMessage() const {
  v1::Assignment message;
  message.set_id(id);
  message.set_title(title);
  message.set_version(version);
  message.set_max_points(max_points());
  if (due != absl::InfiniteFuture()) *message.mutable_due_time() = ToTimestamp(due);
  message.set_attempt_limit(attempt_limit);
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

absl::StatusOr<Published> ReadPublished(Session& session, const std::string& course,
                                        const std::string& id) {
  ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(id));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT v.title, a.version, a.due_at, a.attempt_limit, p.name, p.points,"
                    " p.attempts FROM assignments a JOIN versions v"
                    " ON v.course = a.course AND v.assignment = a.id AND v.number = a.version"
                    " JOIN parts p ON p.course = a.course AND p.assignment = a.id"
                    " WHERE a.course = $1 AND a.id = $2 ORDER BY p.place",
                    {course, id}));
  if (rows.empty()) {
    return ToStatus({.cause = "this course has no assignment " + Quoted(id)},
                    absl::StatusCode::kNotFound);
  }
  const Row& first = rows[0];
  Published published = {course,          id, first.text(0), first.integer(1), first.time(2),
                         first.integer(3)};
  for (const Row& row : rows)
    published.parts.push_back({row.text(4), row.number(5), row.integer(6)});
  return published;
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
  return session.Run(
      "INSERT INTO students VALUES ($1, $2, $3, $4, $5) ON CONFLICT (course, student) DO UPDATE"
      " SET name = $3, platform = $4, platform_user = $5 WHERE $4 <> ''",
      {student.course, student.subject, Bytes{student.name}, student.platform,
       student.platform_user});
}

absl::StatusOr<std::vector<v1::Standing>> ReadStandings(Session& session,
                                                        const Published& published,
                                                        const Rows& students) {
  std::vector<v1::Standing> standings;
  if (students.empty()) return standings;
  const std::string range = " WHERE course = $1 AND assignment = $2 AND student BETWEEN $3 AND $4";
  const Parameters bounds = {published.course, published.id, students.front().text(0),
                             students.back().text(0)};
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows extensions,
      session.Query("SELECT student, due_at, extra_attempts FROM extensions" + range, bounds));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows scores,
      session.Query("SELECT student, part, MAX(score), SUM(readable) FROM attempts" + range +
                        " GROUP BY student, part",
                    bounds));
  std::map<std::string, Effort> efforts;
  for (const Row& row : extensions) {
    Effort& effort = efforts[row.text(0)];
    if (row.time(1) != absl::InfiniteFuture()) effort.extended_to = row.time(1);
    effort.extra_attempts = row.integer(2);
  }
  for (const Row& row : scores) {
    efforts[row.text(0)].parts[row.text(1)] = {row.number(2), row.integer(3)};
  }
  for (const Row& row : students) {
    standings.push_back(StandingOf(published, row, efforts[row.text(0)]));
  }
  return standings;
}

absl::StatusOr<v1::Standing> ReadStanding(Session& session, const Published& published,
                                          const std::string& student) {
  ATWOOD_ASSIGN_OR_RETURN(
      Rows rows, session.Query(absl::StrCat(kSelectStudents, "WHERE course = $1 AND student = $2"),
                               {published.course, student}));
  if (rows.empty()) {
    Row& unknown = rows.emplace_back();
    for (const char* cell : {student.c_str(), "", ""}) unknown.Append(cell);
  }
  ATWOOD_ASSIGN_OR_RETURN(auto standings, ReadStandings(session, published, rows));
  return std::move(standings[0]);
}

bool IsClosed(const v1::Standing& standing, absl::Time now) {
  return standing.has_due_time() && now > *ToTime(standing.due_time(), "due_time");
}

}  // namespace atwood::server
