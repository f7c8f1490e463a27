// How students stand in an assignment. A part has the points of its last mark, or else of its best
// attempt after any late penalty. An attempt that a blind one has replaced does not count.

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/course/records/assignments.h"
#include "server/course/records/marks.h"

namespace atwood::server {
namespace {

absl::Time TimeOf(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) + absl::Nanoseconds(time.nanos());
}

void SetTimes(const Published& published, absl::Time due, v1::Standing& standing) {
  // A Timestamp ends with the year 9999.
  constexpr absl::Time kLastTime = absl::FromUnixSeconds(253'402'300'799);
  if (due == absl::InfiniteFuture()) return;
  *standing.mutable_due_time() = ToTimestamp(due);
  const absl::Time close = due + published.late.window();
  if (close == absl::InfiniteFuture()) return;
  *standing.mutable_close_time() = ToTimestamp(std::max(due, std::min(close, kLastTime)));
}

// The standings of a range of students, as they are filled in from one table after another.
class Tally {
 public:
  Tally(Session& session, const Published& published, const Rows& students)
      : session_(session), published_(published), students_(students) {
    v1::Standing blank;
    SetTimes(published, published.due, blank);
    for (const Published::Part& part : published.parts) {
      part_places_[part.name] = blank.parts_size();
      v1::PartStanding& each = *blank.add_parts();
      each.set_part(part.name);
      each.set_max_points(part.points);
    }
    standings_.assign(students.size(), blank);
    for (size_t i = 0; i < students.size(); ++i) {
      standings_[i].set_student(students[i].text(0));
      standings_[i].set_name(students[i].text(1));
      standings_[i].set_platform_user(students[i].text(2));
      by_student_[students[i].text(0)] = &standings_[i];
    }
  }

  // A platform's due time for a student stands in place of the class's, unless it is the class's.
  absl::Status AddOwnDueTimes() {
    ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                            Select("student, due_at FROM own_times",
                                   " AND due_at <> COALESCE((SELECT l.due_at FROM links l"
                                   " WHERE l.course = $1 AND l.assignment = $2), -1)"));
    for (const Row& row : rows) {
      v1::Standing* const standing = StandingOf(row);
      if (standing == nullptr) continue;
      SetTimes(published_, row.time(1), *standing);
      earliest_due_ = std::min(earliest_due_, row.time(1));
    }
    return absl::OkStatus();
  }

  absl::Status AddExtensions() {
    ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                            Select("student, due_at, extra_attempts FROM extensions"));
    for (const Row& row : rows) {
      v1::Standing* const standing = StandingOf(row);
      if (standing == nullptr) continue;
      // An extension without a time reads as the infinite future, which sets nothing.
      if (standing->has_due_time()) {
        SetTimes(published_, std::max(TimeOf(standing->due_time()), row.time(1)), *standing);
      }
      standing->set_extra_attempts(row.integer(2));
    }
    return absl::OkStatus();
  }

  // The database finds the best of those that no penalty can touch, from an index alone. The others
  // are usually few, and are weighed one by one against their student's own due time.
  absl::Status AddAttempts() {
    const absl::Time punctual =
        published_.late.penalty > 0 && earliest_due_ != absl::InfiniteFuture()
            ? earliest_due_
            : absl::FromUnixMillis(int64_t{1} << 60);
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows rows,
        Select("student, part, MAX(CASE WHEN submitted_at <= $5 AND replaced = 0 THEN score END),"
               " SUM(readable), MAX(submitted_at) FROM attempts",
               " GROUP BY student, part", punctual));
    bool any_late = false;
    for (const Row& row : rows) {
      v1::PartStanding* const part = PartOf(row);
      if (part == nullptr) continue;
      part->set_points(row.number(2) * part->max_points());
      part->set_attempts(row.integer(3));
      any_late = any_late || row.time(4) > punctual;
    }
    if (!any_late) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows late, Select("student, part, score, submitted_at FROM attempts",
                                " AND submitted_at > $5 AND replaced = 0 AND score > 0", punctual));
    for (const Row& row : late) {
      v1::PartStanding* const part = PartOf(row);
      if (part == nullptr) continue;
      const double kept = 1 - LatePenalty(published_, *StandingOf(row), row.time(3));
      part->set_points(std::max(part->points(), row.number(2) * kept * part->max_points()));
    }
    return absl::OkStatus();
  }

  absl::Status AddMarks() {
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows rows,
        Select(absl::StrCat("student, ", kMarkColumns, " FROM marks"), " AND replaced = 0"));
    for (const Row& row : rows) {
      v1::PartStanding* const part = PartOf(row);
      if (part == nullptr) continue;
      *part->mutable_mark() = MarkOf(row, part->max_points());
      if (part->mark().has_points()) part->set_points(part->mark().points());
    }
    ATWOOD_ASSIGN_OR_RETURN(const Rows flags, Select("student, part FROM flags"));
    for (const Row& row : flags) {
      if (v1::PartStanding* const part = PartOf(row)) part->set_flagged(true);
    }
    return absl::OkStatus();
  }

  std::vector<v1::Standing> Finish() && {
    for (v1::Standing& standing : standings_) {
      for (int i = 0; i < standing.parts_size(); ++i) {
        v1::PartStanding& part = *standing.mutable_parts(i);
        standing.set_points(standing.points() + part.points());
        const int64_t own = published_.parts[i].attempts;
        const int64_t limit = own > 0 ? own : published_.attempt_limit;
        if (limit == 0) continue;
        part.set_attempts_left(
            std::max<int64_t>(0, limit + standing.extra_attempts() - part.attempts()));
      }
    }
    return std::move(standings_);
  }

 private:
  // `more` are the parameters from $5 on.
  template <typename... More>
  absl::StatusOr<Rows> Select(absl::string_view what, absl::string_view rest = "", More... more) {
    return session_.Query(
        absl::StrCat("SELECT ", what,
                     " WHERE course = $1 AND assignment = $2 AND student BETWEEN $3 AND $4", rest),
        {published_.course, published_.id, students_.front().text(0), students_.back().text(0),
         more...});
  }

  // A row begins with its student and its part. These are null if either was not asked for.
  v1::Standing* StandingOf(const Row& row) const {
    const auto found = by_student_.find(row.text(0));
    return found == by_student_.end() ? nullptr : found->second;
  }
  v1::PartStanding* PartOf(const Row& row) const {
    v1::Standing* const standing = StandingOf(row);
    const auto place = part_places_.find(row.text(1));
    if (standing == nullptr || place == part_places_.end()) return nullptr;
    return standing->mutable_parts(place->second);
  }

  Session& session_;
  const Published& published_;
  const Rows& students_;
  absl::Time earliest_due_ = published_.due;
  std::vector<v1::Standing> standings_;
  std::unordered_map<std::string, v1::Standing*> by_student_;
  std::unordered_map<std::string, int> part_places_;
};

}  // namespace

absl::StatusOr<std::vector<v1::Standing>> ReadStandings(Session& session,
                                                        const Published& published,
                                                        const Rows& students) {
  if (students.empty()) return std::vector<v1::Standing>();
  Tally tally(session, published, students);
  ATWOOD_RETURN_IF_ERROR(tally.AddOwnDueTimes());
  ATWOOD_RETURN_IF_ERROR(tally.AddExtensions());
  ATWOOD_RETURN_IF_ERROR(tally.AddAttempts());
  ATWOOD_RETURN_IF_ERROR(tally.AddMarks());
  return std::move(tally).Finish();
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

absl::Time CloseTime(const v1::Standing& standing) {
  return standing.has_close_time() ? TimeOf(standing.close_time()) : absl::InfiniteFuture();
}

bool IsClosed(const v1::Standing& standing, absl::Time now) { return now > CloseTime(standing); }

double LatePenalty(const Published& published, const v1::Standing& standing, absl::Time submitted) {
  if (!standing.has_due_time()) return 0;
  return published.late.PenaltyAt(submitted - TimeOf(standing.due_time()));
}

absl::StatusOr<bool> HasLateAttempt(Session& session, const Published& published) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows students,
      session.Query("SELECT student, '', '', MAX(submitted_at) FROM attempts"
                    " WHERE course = $1 AND assignment = $2 GROUP BY student ORDER BY student",
                    {published.course, published.id}));
  ATWOOD_ASSIGN_OR_RETURN(const auto standings, ReadStandings(session, published, students));
  for (size_t i = 0; i < standings.size(); ++i) {
    const v1::Standing& standing = standings[i];
    if (standing.has_due_time() && students[i].time(3) > TimeOf(standing.due_time())) return true;
  }
  return false;
}

v1::Withholding WithheldAt(const Published& published, const v1::Standing& standing,
                           absl::Time now) {
  return IsClosed(standing, now) ? v1::WITHHOLDING_NOTHING : published.withholding;
}

bool HasScore(const v1::PartStanding& part) {
  return part.attempts() > 0 || part.mark().has_points();
}

}  // namespace atwood::server
