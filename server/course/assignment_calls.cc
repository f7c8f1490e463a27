// Showing assignments, and giving extensions.

#include <algorithm>

#include "core/data/archives/limits.h"
#include "server/course/calls.h"
#include "server/course/faults.h"
#include "server/course/records/assignments.h"
#include "server/course/records/courses.h"
#include "server/course/records/disclosure.h"
#include "server/course/records/outbox.h"
#include "server/course/records/pages.h"
#include "server/grading/grading_messages.h"

namespace atwood::server {
namespace {

v1::Role RoleMessage(Role role) {
  switch (role) {
    case Role::kStudent:
      return v1::ROLE_STUDENT;
    case Role::kAssistant:
      return v1::ROLE_ASSISTANT;
    case Role::kInstructor:
      return v1::ROLE_INSTRUCTOR;
    case Role::kOperator:
      return v1::ROLE_OPERATOR;
  }
  return v1::ROLE_UNSPECIFIED;
}

absl::Status DescribeCaller(Session& session, const CourseContext& context,
                            v1::ListAssignmentsResponse& response) {
  ATWOOD_ASSIGN_OR_RETURN(const CourseRecord course, ReadCourse(session, context.course));
  response.set_archived(course.is_archived());
  v1::Member& member = *response.mutable_caller();
  member.set_subject(context.caller.subject);
  member.set_role(RoleMessage(context.caller.role));
  member.set_course_title(course.title);
  member.set_upload_bytes(
      static_cast<int64_t>(std::min<double>(context.upload_bytes, kMaxTableBytes)));
  ATWOOD_ASSIGN_OR_RETURN(*member.mutable_name(),
                          NameOfMember(session, context.course, context.caller.subject));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ListAssignmentsResponse> ListAssignments(
    const v1::ListAssignmentsRequest& request, const CourseContext& context) {
  using Response = v1::ListAssignmentsResponse;
  if (request.deleted() && !context.teaches()) {
    return absl::PermissionDeniedError("only an instructor may list deleted assignments");
  }
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  return context.database.Get(Access::kRead, [&](Session& session) -> absl::StatusOr<Response> {
    // It has no limit, since only ReadVisible knows which of them fill a student's page.
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows rows,
        session.Query(
            "SELECT id, e.due_at, o.due_at FROM assignments a"
            " LEFT JOIN extensions e ON e.course = $1 AND e.assignment = id AND e.student = $3"
            " LEFT JOIN links l ON l.course = $1 AND l.assignment = id"
            " LEFT JOIN own_times o ON o.course = $1 AND o.assignment = id AND o.student = $3"
            " AND o.due_at <> COALESCE(l.due_at, -1)"
            " WHERE a.course = $1 AND CAST(deleted_at IS NOT NULL AS INTEGER) = $4"
            " AND id > $2 ORDER BY id",
            {context.course, page.after, context.caller.subject, int64_t{request.deleted()}}));
    Response response;
    response.set_course(context.course);
    ATWOOD_RETURN_IF_ERROR(DescribeCaller(session, context, response));
    response.set_may_teach(context.teaches());
    for (const Row& row : rows) {
      const absl::StatusOr<Published> each =
          request.deleted() ? ReadEvenIfDeleted(session, context.course, row.text(0))
                            : context.ReadVisible(session, row.text(0));
      if (absl::IsNotFound(each.status())) continue;
      ATWOOD_RETURN_IF_ERROR(each.status());
      if (response.assignments_size() == page.size) {
        response.set_next_page_token(ToBase64Url(response.assignments().rbegin()->id()));
        break;
      }
      v1::Assignment& listed = *response.add_assignments() = each->ToMessage();
      absl::Time due = row.time(2) != absl::InfiniteFuture() ? row.time(2) : each->due;
      if (row.time(1) != absl::InfiniteFuture()) due = std::max(due, row.time(1));
      if (due != each->due) *listed.mutable_extended_due_time() = ToTimestamp(due);
    }
    return response;
  });
}

absl::StatusOr<v1::GetAssignmentResponse> GetAssignment(const v1::GetAssignmentRequest& request,
                                                        const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const std::string student, context.StudentFor(request.student()));
  if (request.version() != 0 && !context.is_staff()) {
    return absl::PermissionDeniedError("only an instructor may choose a version");
  }
  v1::GetAssignmentResponse response;
  v1::AssignmentSource source;
  bool is_closed_for_class = false;
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kRead, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(const Published published,
                            context.ReadVisible(session, request.assignment_id()));
    const int64_t version = request.version() != 0 ? request.version() : published.version;
    ATWOOD_ASSIGN_OR_RETURN(source, ReadSource(session, published, version));
    ATWOOD_ASSIGN_OR_RETURN(*response.mutable_standing(),
                            ReadStanding(session, published, student));
    Disclose(published, context.caller.role, context.now, *response.mutable_standing());
    *response.mutable_assignment() = published.ToMessage();
    is_closed_for_class = published.is_closed(context.now);
    return absl::OkStatus();
  }));
  response.set_closed(IsClosed(response.standing(), context.now));

  // A platform may give one student an earlier due time, and that may be a stale one.
  const bool is_over = response.closed() && is_closed_for_class;
  const auto solutions =
      is_over || context.is_staff() ? Grader::Solutions::kShown : Grader::Solutions::kWithheld;
  const GraderOr grader = context.grader_of(source);
  const absl::Status posed = !grader.ok() ? grader.status() : context.compute([&] {
    ATWOOD_ASSIGN_OR_RETURN(const Problem problem, (*grader)->Pose(student, solutions));
    *response.mutable_problem() = ToMessage(problem);
    return absl::OkStatus();
  });
  // An instructor needs the text most when it has a fault.
  if (!posed.ok() && !(context.is_staff() && DiagnosticOf(posed))) return context.Redacted(posed);
  if (!context.is_staff()) return response;

  response.set_text(source.text());
  response.set_draw_secret(source.draw_secret());
  *response.mutable_files() = source.files();
  // The grades must stay within reach, even of an instructor whose quota does not cover a check.
  const auto faults = course_internal::FaultsOf(context, source);
  for (const Finding& fault : faults.value_or(std::vector<Finding>())) {
    *response.add_faults() = ToMessage(fault);
  }
  return response;
}

absl::StatusOr<v1::SetExtensionResponse> SetExtension(const v1::SetExtensionRequest& request,
                                                      const CourseContext& context) {
  using Response = v1::SetExtensionResponse;
  const std::string& student = request.student();
  ATWOOD_RETURN_IF_ERROR(CheckStudentName(student));
  ATWOOD_RETURN_IF_ERROR(CheckAttempts("extra_attempts", request.extra_attempts()));
  ATWOOD_ASSIGN_OR_RETURN(const absl::Time due, request.has_due_time()
                                                    ? ToTime(request.due_time(), "due_time")
                                                    : absl::InfiniteFuture());
  return context.database.Get(Access::kWrite, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(request.assignment_id()));
    ATWOOD_RETURN_IF_ERROR(session.Share(AssignmentLock(context.course, request.assignment_id())));
    ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(context.course, student)));
    ATWOOD_ASSIGN_OR_RETURN(const Published published,
                            ReadPublished(session, context.course, request.assignment_id()));
    ATWOOD_ASSIGN_OR_RETURN(const v1::Standing before, ReadStanding(session, published, student));
    ATWOOD_RETURN_IF_ERROR(
        session.Run("DELETE FROM extensions WHERE course = $1 AND assignment = $2 AND student = $3",
                    {context.course, published.id, student}));
    if (request.has_due_time() || request.extra_attempts() > 0) {
      ATWOOD_RETURN_IF_ERROR(session.Run(
          "INSERT INTO extensions VALUES ($1, $2, $3, $4, $5)",
          {context.course, published.id, student, due, int64_t{request.extra_attempts()}}));
    }
    ATWOOD_ASSIGN_OR_RETURN(const bool known, IsEnrolled(session, context.course, student));
    Response response;
    response.set_known(known);
    ATWOOD_ASSIGN_OR_RETURN(*response.mutable_standing(),
                            ReadStanding(session, published, student));
    // Another due time may change a late penalty, or when a withheld score is sent.
    const v1::Standing& after = response.standing();
    const bool moves_release = published.withholding == v1::WITHHOLDING_SCORES &&
                               CloseTime(after) != CloseTime(before) &&
                               std::ranges::any_of(after.parts(), HasScore);
    if (after.points() != before.points() || moves_release) {
      ATWOOD_RETURN_IF_ERROR(NoteChangedScore(session, context.course, published.id, student));
    }
    return response;
  });
}

}  // namespace atwood::server
