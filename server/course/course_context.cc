#include "server/course/course_context.h"

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/diagnostic.h"
#include "server/auth/token.h"
#include "server/course/records/attempts.h"
#include "server/course/records/courses.h"
#include "server/course/records/links.h"
#include "server/log/logging.h"
#include "server/quota/refusal.h"
#include "server/revocation/revocations.h"

namespace atwood::server {

absl::StatusOr<std::string> CourseFor(const Caller& caller, const std::string& course) {
  const std::string& wanted = course.empty() ? caller.course : course;
  if (caller.role == Role::kOperator) {
    if (wanted.empty()) return BadInput({}, "the request names no course, nor does its token");
    if (const absl::Status fit = CheckCourse(wanted); !fit.ok()) {
      return BadInput({}, std::string(fit.message()));
    }
    return wanted;
  }
  if (!wanted.empty() && wanted == caller.course) return wanted;
  return Refusal("course",
                 absl::PermissionDeniedError(
                     caller.course.empty() ? "the token belongs to no course; ask for one that does"
                                           : "the token belongs to another course"));
}

absl::Status EnterCourse(Database& database, const Caller& caller, const std::string& course,
                         absl::string_view method) {
  const bool only_reads =
      std::ranges::any_of(std::array{"List", "Get", "Export", "Preview"},
                          [&](const char* verb) { return absl::StartsWith(method, verb); });
  // A platform's user is noted by each launch, which an older token must not undo.
  bool is_new_teacher =
      caller.role == Role::kInstructor && !absl::StartsWith(caller.subject, kLtiPrefix);
  if (only_reads && !is_new_teacher) return absl::OkStatus();
  CourseRecord record;
  ATWOOD_RETURN_IF_ERROR(database.Transact(Access::kRead, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(record, ReadCourse(session, course));
    if (!is_new_teacher) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(const bool known, HasTaught(session, course, caller.subject));
    is_new_teacher = !known;
    return absl::OkStatus();
  }));
  if (is_new_teacher) {
    const auto note = [&](Session& session) {
      ATWOOD_ASSIGN_OR_RETURN(const bool is_revoked, IsRevoked(session, caller));
      return is_revoked ? absl::OkStatus() : NoteStaff(session, caller, "");
    };
    // A database that is full can still be read, and the next call tries again.
    database.Transact(Access::kWrite, note).IgnoreError();
  }
  if (only_reads || !record.is_archived()) return absl::OkStatus();
  return ToStatus({.cause = "this course has been archived, so it can be read but not changed",
                   .fix = "the server's operator can reopen it"},
                  absl::StatusCode::kFailedPrecondition);
}

absl::Status CheckStudentName(const std::string& student) {
  absl::Status fit = CheckSubject(student);
  if (fit.ok()) return fit;
  return BadInput({}, absl::StrReplaceAll(fit.message(), {{"the subject", "`student`"}}));
}

absl::StatusOr<std::string> CourseContext::StudentFor(const std::string& student) const {
  if (student.empty() || student == caller.subject) return caller.subject;
  if (!is_staff()) {
    return Refusal("role", absl::PermissionDeniedError(
                               "only an instructor or an assistant may see the work of others"));
  }
  ATWOOD_RETURN_IF_ERROR(CheckStudentName(student));
  return student;
}

absl::StatusOr<Published> CourseContext::ReadVisible(Session& session,
                                                     const std::string& id) const {
  ATWOOD_ASSIGN_OR_RETURN(Published published, ReadPublished(session, course, id));
  if (is_staff()) return published;
  ATWOOD_ASSIGN_OR_RETURN(published.opens, OpensFor(session, caller, published));
  if (now < published.opens) return NoSuchAssignment(id);
  return published;
}

absl::StatusOr<CourseContext::OwnAttempt> CourseContext::ReadOwnAttempt(Session& session,
                                                                        int64_t attempt) const {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query(
          "SELECT assignment, part FROM attempts WHERE id = $1 AND course = $2 AND student = $3",
          {attempt, course, caller.subject}));
  if (rows.empty()) return NoSuchAttempt();
  const absl::StatusOr<Published> published = ReadVisible(session, rows[0].text(0));
  if (absl::IsNotFound(published.status())) return NoSuchAttempt();
  ATWOOD_RETURN_IF_ERROR(published.status());
  return OwnAttempt{*published, rows[0].text(1)};
}

absl::Status CourseContext::Redacted(const absl::Status& status) const {
  const bool may_quote = DiagnosticOf(status) || absl::IsInternal(status);
  if (is_staff() || !may_quote) return status;
  Log(Level::kError, "assignment_fault",
      {{"course", course}, {"user", caller.subject}, {"error", status.message()}});
  return absl::FailedPreconditionError(
      "the assignment has a fault with your values, and no attempt was used; please tell your "
      "instructor");
}

}  // namespace atwood::server
