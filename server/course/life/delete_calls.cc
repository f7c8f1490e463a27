// Deleting an assignment, and undoing that.

#include "absl/strings/str_cat.h"
#include "server/course/life/calls.h"
#include "server/course/records/assignments.h"
#include "server/course/records/deletion.h"
#include "server/course/records/outbox.h"

namespace atwood::server {
namespace {

// Takes the assignment's lock, which each submission shares, and says whether it is deleted.
absl::StatusOr<bool> LockAndSeeIfDeleted(Session& session, const std::string& course,
                                         const std::string& id) {
  ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(id));
  ATWOOD_RETURN_IF_ERROR(session.Lock(AssignmentLock(course, id)));
  ATWOOD_ASSIGN_OR_RETURN(const Published published, ReadEvenIfDeleted(session, course, id));
  return published.deleted != absl::InfiniteFuture();
}

absl::Status SetDeleted(Session& session, const std::string& course, const std::string& id,
                        absl::Time time) {
  return session.Run("UPDATE assignments SET deleted_at = $3 WHERE course = $1 AND id = $2",
                     {course, id, time});
}

absl::Status HasWork(const std::string& id, const StudentWork& work) {
  const int64_t count = work.attempts > 0 ? work.attempts : work.marks;
  return ToStatus(
      {.cause = absl::StrCat(Quoted(id), " has students' work: ", count,
                             work.attempts > 0 ? " attempt" : " mark", count == 1 ? "" : "s"),
       .fix = "delete with force to take it out of the gradebook; it can be restored"},
      absl::StatusCode::kFailedPrecondition);
}

}  // namespace

absl::StatusOr<v1::DeleteAssignmentResponse> DeleteAssignment(
    const v1::DeleteAssignmentRequest& request, const CourseContext& context) {
  const std::string &course = context.course, &id = request.assignment_id();
  v1::DeleteAssignmentResponse response;
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kWrite, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(const bool is_deleted, LockAndSeeIfDeleted(session, course, id));
    ATWOOD_ASSIGN_OR_RETURN(const StudentWork work, CountWork(session, course, id));
    response.set_attempts(work.attempts);
    if (is_deleted) return absl::OkStatus();
    if (work.any() && !request.force()) return HasWork(id, work);
    return SetDeleted(session, course, id, context.now);
  }));
  return response;
}

absl::StatusOr<v1::RestoreAssignmentResponse> RestoreAssignment(
    const v1::RestoreAssignmentRequest& request, const CourseContext& context) {
  const std::string &course = context.course, &id = request.assignment_id();
  v1::RestoreAssignmentResponse response;
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kWrite, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(const bool is_deleted, LockAndSeeIfDeleted(session, course, id));
    ATWOOD_ASSIGN_OR_RETURN(const StudentWork work, CountWork(session, course, id));
    response.set_attempts(work.attempts);
    if (!is_deleted) return absl::OkStatus();
    ATWOOD_RETURN_IF_ERROR(SetDeleted(session, course, id, absl::InfiniteFuture()));
    return NoteChangedScore(session, course, id, "");
  }));
  return response;
}

}  // namespace atwood::server
