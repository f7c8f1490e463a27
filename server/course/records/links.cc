#include "server/course/records/links.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/course/records/outbox.h"

namespace atwood::server {
namespace {

constexpr absl::Time kNotGiven = absl::InfiniteFuture();  // It is stored as NULL.

// The infinite past if the assignment is not a copy.
absl::StatusOr<absl::Time> CopiedAt(Session& session, const std::string& course,
                                    const std::string& id) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT published_at FROM assignments a JOIN versions v"
                    " ON v.course = a.course AND v.assignment = a.id AND v.number = 1"
                    " WHERE a.course = $1 AND a.id = $2 AND is_copy = 1",
                    {course, id}));
  return rows.empty() ? absl::InfinitePast() : rows[0].time(0);
}

// A platform copies a course with its old times, unless it is told to move them.
absl::StatusOr<PlatformTimes> WithoutOldTimes(Session& session, const std::string& course,
                                              const std::string& id, PlatformTimes times) {
  if (!times.opens && !times.due) return times;
  ATWOOD_ASSIGN_OR_RETURN(const absl::Time copied, CopiedAt(session, course, id));
  if (times.opens && *times.opens < copied) times.opens.reset();
  if (times.due && *times.due < copied) times.due.reset();
  return times;
}

// Students who have not launched since then follow the class again. Gives whether there were any.
absl::StatusOr<bool> ForgetDuesThatAreGone(Session& session, const Published& published,
                                           const PlatformTimes& times, absl::Time class_had) {
  ATWOOD_ASSIGN_OR_RETURN(const Rows dues,
                          session.Query("SELECT DISTINCT due_at FROM own_times WHERE course = $1"
                                        " AND assignment = $2 AND due_at IS NOT NULL",
                                        {published.course, published.id}));
  bool any = false;
  for (const Row& row : dues) {
    const absl::Time due = row.time(0);
    const bool is_gone = times.dues_in_class
                             ? !times.dues_in_class->contains(due)
                             : due == class_had && due != times.due.value_or(class_had);
    if (!is_gone) continue;
    any = true;
    ATWOOD_RETURN_IF_ERROR(session.Run(
        "UPDATE own_times SET due_at = NULL WHERE course = $1 AND assignment = $2 AND due_at = $3",
        {published.course, published.id, due}));
  }
  return any;
}

// The release time that goes with the due time `due`. It keeps its distance from the due time if it
// would otherwise come too late, or if it is a copy's that the platform has not yet given a time.
absl::StatusOr<absl::Time> OpensBefore(Session& session, const Published& published, absl::Time due,
                                       absl::Time class_had) {
  if (published.opens == absl::InfinitePast() || !published.has_due_time()) return published.opens;
  const absl::Time moved = std::max(absl::UnixEpoch(), published.opens + (due - published.due));
  if (published.opens > due) return moved;
  if (class_had != kNotGiven) return published.opens;
  ATWOOD_ASSIGN_OR_RETURN(const absl::Time copied,
                          CopiedAt(session, published.course, published.id));
  return copied == absl::InfinitePast() ? published.opens : moved;
}

}  // namespace

absl::Status MarkAsLinked(Session& session, const std::string& course, const std::string& id) {
  return session.Run(
      "INSERT INTO links (course, assignment) VALUES ($1, $2) ON CONFLICT DO NOTHING",
      {course, id});
}

absl::Status NoteSentLink(Session& session, const Published& published) {
  const std::string &course = published.course, &id = published.id;
  ATWOOD_RETURN_IF_ERROR(MarkAsLinked(session, course, id));
  for (const auto& [column, time] :
       {std::pair{"opens_at", published.opens}, std::pair{"due_at", published.due}}) {
    if (time == absl::InfinitePast() || time == absl::InfiniteFuture()) continue;
    // Students who had an earlier link's time go on following the class.
    ATWOOD_RETURN_IF_ERROR(
        session.Run(absl::StrCat("UPDATE own_times SET ", column, " = NULL WHERE course = $1",
                                 " AND assignment = $2 AND ", column, " = (SELECT l.", column,
                                 " FROM links l WHERE l.course = $1 AND l.assignment = $2)"),
                    {course, id}));
    ATWOOD_RETURN_IF_ERROR(session.Run(
        absl::StrCat("UPDATE links SET ", column, " = $3 WHERE course = $1 AND assignment = $2"),
        {course, id, absl::FromUnixSeconds(absl::ToUnixSeconds(time))}));
  }
  return absl::OkStatus();
}

absl::Status AwaitPlatformTimes(Session& session, const Published& published) {
  const auto forget = [&](const char* column) {
    return session.Run(
        absl::StrCat("UPDATE links SET ", column, " = NULL WHERE course = $1 AND assignment = $2"),
        {published.course, published.id});
  };
  if (published.opens == absl::InfinitePast()) ATWOOD_RETURN_IF_ERROR(forget("opens_at"));
  return published.has_due_time() ? absl::OkStatus() : forget("due_at");
}

absl::StatusOr<bool> HasLink(Session& session, const std::string& course, const std::string& id) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT 1 FROM links WHERE course = $1 AND assignment = $2", {course, id}));
  return !rows.empty();
}

absl::StatusOr<absl::Time> OpensFor(Session& session, const Caller& student,
                                    const Published& published) {
  if (!student.link) return published.opens;
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows link,
      session.Query("SELECT l.opens_at, o.opens_at, l.due_at, o.due_at"
                    " FROM links l LEFT JOIN own_times o"
                    " ON o.course = l.course AND o.assignment = l.assignment AND o.student = $3"
                    " WHERE l.course = $1 AND l.assignment = $2",
                    {published.course, published.id, student.subject}));
  if (link.empty()) return published.opens;
  if (*student.link != published.id) return absl::InfiniteFuture();
  const absl::Time class_opens = link[0].time(0), own_opens = link[0].time(1);
  const absl::Time class_due = link[0].time(2), own_due = link[0].time(3);
  if (own_opens != kNotGiven) return own_opens == class_opens ? published.opens : own_opens;
  if (own_due == kNotGiven || own_due == class_due) return published.opens;
  return OpensBefore(session, published, own_due, class_due);
}

absl::Status SetClassTimes(Session& session, const std::string& course, const std::string& id,
                           const PlatformTimes& given) {
  ATWOOD_ASSIGN_OR_RETURN(const PlatformTimes times, WithoutOldTimes(session, course, id, given));
  if (!times.opens && !times.due && !times.dues_in_class) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(session.Lock(AssignmentLock(course, id)));
  const absl::StatusOr<Published> before = ReadPublished(session, course, id);
  if (absl::IsNotFound(before.status())) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(before.status());
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows link,
      session.Query("SELECT opens_at, due_at FROM links WHERE course = $1 AND assignment = $2",
                    {course, id}));
  const absl::Time had_opens = link.at(0).time(0), had_due = link.at(0).time(1);
  const absl::Time opens = times.opens.value_or(had_opens), due = times.due.value_or(had_due);
  Published after = *before;
  if (due != had_due) {
    after.due = due;
    ATWOOD_ASSIGN_OR_RETURN(after.opens, OpensBefore(session, *before, due, had_due));
  }
  if (opens != had_opens) after.opens = opens;
  ATWOOD_RETURN_IF_ERROR(WriteTerms(session, *before, after));
  ATWOOD_RETURN_IF_ERROR(session.Run(
      "UPDATE links SET opens_at = $3, due_at = $4 WHERE course = $1 AND assignment = $2",
      {course, id, opens, due}));
  ATWOOD_ASSIGN_OR_RETURN(const bool forgot, ForgetDuesThatAreGone(session, after, times, had_due));
  if (!forgot || !after.times_affect_scores()) return absl::OkStatus();
  return NoteChangedScore(session, course, id, "");
}

absl::Status SetOwnTimes(Session& session, const Caller& student, const std::string& id,
                         const PlatformTimes& given) {
  const std::string &course = student.course, &subject = student.subject;
  ATWOOD_ASSIGN_OR_RETURN(const PlatformTimes times, WithoutOldTimes(session, course, id, given));
  if (!times.opens && !times.due) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(session.Share(AssignmentLock(course, id)));
  ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(course, subject)));
  ATWOOD_ASSIGN_OR_RETURN(const Rows had,
                          session.Query("SELECT opens_at, due_at FROM own_times"
                                        " WHERE course = $1 AND assignment = $2 AND student = $3",
                                        {course, id, subject}));
  const absl::Time had_opens = had.empty() ? kNotGiven : had[0].time(0);
  const absl::Time had_due = had.empty() ? kNotGiven : had[0].time(1);
  const absl::Time due = times.due.value_or(had_due);
  ATWOOD_RETURN_IF_ERROR(session.Run(
      "INSERT INTO own_times (course, assignment, student, opens_at, due_at)"
      " VALUES ($1, $2, $3, $4, $5)"
      " ON CONFLICT (course, assignment, student) DO UPDATE SET opens_at = $4, due_at = $5",
      {course, id, subject, times.opens.value_or(had_opens), due}));
  if (due == had_due) return absl::OkStatus();
  const absl::StatusOr<Published> published = ReadEvenIfDeleted(session, course, id);
  if (absl::IsNotFound(published.status())) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(published.status());
  if (!published->times_affect_scores()) return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(const v1::Standing standing, ReadStanding(session, *published, subject));
  if (std::ranges::none_of(standing.parts(), HasScore)) return absl::OkStatus();
  return NoteChangedScore(session, course, id, subject);
}

}  // namespace atwood::server
