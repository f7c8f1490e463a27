#include "server/course/life/arrival.h"

#include "base/diagnostic.h"
#include "server/course/life/copying.h"
#include "server/course/records/courses.h"

namespace atwood::server {
namespace {

// Nobody has said when the new term begins, so it is taken to be under way: the first due time
// comes within a week or, if there is none, the first release has just passed.
life_internal::Shift GuessShift(const life_internal::Copying& copying, absl::Time now) {
  using life_internal::Shift;
  if (copying.last_shift()) return *copying.last_shift();
  const absl::Time due = copying.EarliestDue();
  return due != absl::InfiniteFuture()
             ? Shift::WeeksToPass(due, now, absl::UTCTimeZone())
             : Shift::WeeksToPass(copying.EarliestTime(), now - life_internal::kWeek,
                                  absl::UTCTimeZone());
}

// Copies the assignment `id` or, if that is empty, all of them. Gives false if there is none.
absl::StatusOr<bool> Inherit(Session& session, const std::string& ancestor,
                             const std::string& course, const std::string& id, absl::Time now) {
  ATWOOD_ASSIGN_OR_RETURN(const auto copying,
                          life_internal::Copying::Begin(session, ancestor, course));
  bool found = false;
  for (const auto& original : copying.originals()) {
    if (!id.empty() && original.published.id != id) continue;
    found = true;
    ATWOOD_RETURN_IF_ERROR(copying.Copy(original, GuessShift(copying, now), now).status());
  }
  return found;
}

// Canvas also lists a course from which just one page was imported. So the whole of it is copied
// only for its own instructor, and only into a course that has nothing of its own yet.
absl::Status InheritCourse(Session& session, const Arrival& arrival, absl::Time now) {
  const Caller& caller = arrival.caller;
  for (const std::string& ancestor : arrival.ancestors) {
    ATWOOD_ASSIGN_OR_RETURN(const bool has_taught, HasTaught(session, ancestor, caller.subject));
    if (!has_taught) continue;
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows own,
        session.Query("SELECT 1 FROM assignments WHERE course = $1"
                      " AND id NOT IN (SELECT id FROM assignments WHERE course = $2) LIMIT 1",
                      {caller.course, ancestor}));
    if (!own.empty()) break;
    ATWOOD_ASSIGN_OR_RETURN(const bool found, Inherit(session, ancestor, caller.course, "", now));
    if (found) break;
  }
  return absl::OkStatus();
}

absl::Status InheritLinked(Session& session, const Arrival& arrival, absl::Time now) {
  const std::string &course = arrival.caller.course, &id = arrival.assignment;
  if (arrival.ancestors.empty()) return absl::OkStatus();
  ATWOOD_ASSIGN_OR_RETURN(const bool is_here, life_internal::HasId(session, course, id));
  if (is_here) return absl::OkStatus();
  for (const std::string& ancestor : arrival.ancestors) {
    ATWOOD_ASSIGN_OR_RETURN(const bool is_there, life_internal::HasId(session, ancestor, id));
    // One that the nearest has deleted is not brought back from an older course.
    if (is_there) return Inherit(session, ancestor, course, id, now).status();
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> NoteArrival(Session& session, const Arrival& arrival, absl::Time now) {
  const Caller& caller = arrival.caller;
  const bool teaches = caller.role >= Role::kInstructor;
  ATWOOD_ASSIGN_OR_RETURN(const bool has_come_before,
                          HasTaught(session, caller.course, caller.subject));
  ATWOOD_RETURN_IF_ERROR(NoteStaff(session, caller, arrival.name));
  ATWOOD_ASSIGN_OR_RETURN(const CourseRecord course, ReadCourse(session, caller.course));
  if (course.is_archived()) return false;
  if (!arrival.course_title.empty() && arrival.course_title != course.title) {
    ATWOOD_RETURN_IF_ERROR(SetCourseTitle(session, caller.course, arrival.course_title));
  }
  if (teaches && !has_come_before) ATWOOD_RETURN_IF_ERROR(InheritCourse(session, arrival, now));
  const std::string& id = arrival.assignment;
  if (id.empty()) return true;
  ATWOOD_RETURN_IF_ERROR(InheritLinked(session, arrival, now));
  ATWOOD_RETURN_IF_ERROR(MarkAsLinked(session, caller.course, id));
  // An assistant may be shown the times of just one section.
  if (teaches) {
    ATWOOD_RETURN_IF_ERROR(SetClassTimes(session, caller.course, id, arrival.times));
  } else if (caller.role == Role::kStudent) {
    ATWOOD_RETURN_IF_ERROR(SetOwnTimes(session, caller, id, arrival.times));
  }
  return true;
}

}  // namespace atwood::server
