#include "server/course/marks/calls.h"

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/course/records/attempts.h"
#include "server/course/records/courses.h"
#include "server/course/records/marks.h"
#include "server/course/records/outbox.h"
#include "server/course/records/pages.h"
#include "server/quota/refusal.h"

namespace atwood::server {
namespace {

constexpr size_t kMaxRemarkBytes = 4 << 10;
constexpr int kMostRemarksInPage = 100;

// Followed by a condition, it gives the rows that FlagOf takes.
constexpr char kSelectFlags[] =
    "SELECT id, assignment, student, name, part, attempt, note, flagged_at"
    " FROM flags LEFT JOIN students USING (course, student) ";

v1::Flag FlagOf(const Row& row) {
  v1::Flag flag;
  flag.set_assignment_id(row.text(1));
  flag.set_student(row.text(2));
  flag.set_name(row.text(3));
  flag.set_part(row.text(4));
  flag.set_attempt_id(row.text(5));
  flag.set_note(row.text(6));
  *flag.mutable_flag_time() = ToTimestamp(row.time(7));
  return flag;
}

absl::Status DeleteFlag(Session& session, const Published& published, const std::string& student,
                        const std::string& part) {
  return session.Run(
      "DELETE FROM flags WHERE course = $1 AND assignment = $2 AND student = $3 AND part = $4",
      {published.course, published.id, student, part});
}

absl::Status CheckRemark(const char* field, const std::string& text) {
  if (text.size() <= kMaxRemarkBytes) return absl::OkStatus();
  return BadInput({}, absl::StrCat("`", field, "` has ", text.size(), " bytes, and may have ",
                                   kMaxRemarkBytes >> 10, " KiB"));
}

absl::Status CheckPoints(double points, const v1::PartStanding& part) {
  if (points >= 0 && points <= part.max_points()) return absl::OkStatus();
  return BadInput({}, absl::StrCat("`points` is ", points, ", and must be from 0 to ",
                                   part.max_points(), " for ", Quoted(part.part())));
}

// With no class list, a student who has handed in only paper is not known yet.
absl::Status CheckMayBeMarked(Session& session, const std::string& course,
                              const std::string& student) {
  ATWOOD_ASSIGN_OR_RETURN(const bool has_list, HasClassList(session, course));
  ATWOOD_ASSIGN_OR_RETURN(const bool is_known, IsEnrolled(session, course, student));
  if (is_known || !has_list) return absl::OkStatus();
  return ToStatus({.cause = absl::StrCat("this course has no student ", Quoted(student)),
                   .fix = "give the subject as the class list has it, or import the list again"},
                  absl::StatusCode::kNotFound);
}

// So that a call that is sent twice leaves one record.
bool Repeats(const v1::Mark& mark, const v1::Mark& last) {
  return mark.marker() == last.marker() && mark.has_points() == last.has_points() &&
         mark.points() == last.points() && mark.comment() == last.comment();
}

absl::StatusOr<v1::Standing> MarkPart(Session& session, const v1::SetMarkRequest& request,
                                      const CourseContext& context) {
  const std::string &student = request.student(), &id = request.assignment_id();
  ATWOOD_RETURN_IF_ERROR(session.Share(AssignmentLock(context.course, id)));
  ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(context.course, student)));
  ATWOOD_ASSIGN_OR_RETURN(const Published published, ReadPublished(session, context.course, id));
  ATWOOD_ASSIGN_OR_RETURN(const int index, published.IndexOfPart(request.part()));
  ATWOOD_RETURN_IF_ERROR(CheckMayBeMarked(session, context.course, student));
  ATWOOD_ASSIGN_OR_RETURN(const v1::Standing before, ReadStanding(session, published, student));
  const v1::PartStanding& part = before.parts(index);
  ATWOOD_RETURN_IF_ERROR(CheckPoints(request.points(), part));

  v1::Mark mark;
  mark.set_part(part.part());
  if (request.has_points()) mark.set_points(std::abs(request.points()));  // Never -0.
  mark.set_comment(request.comment());
  mark.set_marker(context.caller.subject);
  ATWOOD_ASSIGN_OR_RETURN(*mark.mutable_marker_name(),
                          NameOfMember(session, context.course, context.caller.subject));
  *mark.mutable_mark_time() = ToTimestamp(context.now);
  // A mark that is the same as the last still answers a new flag.
  if (part.flagged() || !Repeats(mark, part.mark())) {
    ATWOOD_RETURN_IF_ERROR(Enrol(session, {context.course, student}));
    ATWOOD_RETURN_IF_ERROR(KeepMark(session, published, student, mark, part.max_points()));
    ATWOOD_RETURN_IF_ERROR(DeleteFlag(session, published, student, part.part()));
  }
  ATWOOD_ASSIGN_OR_RETURN(v1::Standing after, ReadStanding(session, published, student));
  if (after.points() != before.points() || HasScore(after.parts(index)) != HasScore(part)) {
    ATWOOD_RETURN_IF_ERROR(OpenCell(session, {context.course, id, student}));
    ATWOOD_RETURN_IF_ERROR(NoteChangedScore(session, context.course, id, student));
  }
  return after;
}

absl::StatusOr<v1::Flag> RaiseFlag(Session& session, int64_t attempt, const std::string& note,
                                   const CourseContext& context) {
  const std::string& student = context.caller.subject;
  ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(context.course, student)));
  ATWOOD_ASSIGN_OR_RETURN(const auto own, context.ReadOwnAttempt(session, attempt));
  // No mark could settle a flag on a part that is gone.
  ATWOOD_RETURN_IF_ERROR(own.published.IndexOfPart(own.part).status());
  ATWOOD_RETURN_IF_ERROR(DeleteFlag(session, own.published, student, own.part));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows made,
      session.Query(
          "INSERT INTO flags (course, assignment, student, part, attempt, flagged_at, note)"
          " VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id",
          {context.course, own.published.id, student, own.part, attempt, context.now,
           Bytes{note}}));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows kept,
      session.Query(absl::StrCat(kSelectFlags, "WHERE id = $1"), {made.at(0).integer(0)}));
  return FlagOf(kept.at(0));
}

}  // namespace

absl::StatusOr<v1::SetMarkResponse> SetMark(const v1::SetMarkRequest& request,
                                            const CourseContext& context) {
  ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(request.assignment_id()));
  ATWOOD_RETURN_IF_ERROR(CheckStudentName(request.student()));
  ATWOOD_RETURN_IF_ERROR(CheckRemark("comment", request.comment()));
  if (!context.teaches() && request.student() == context.caller.subject) {
    return Refusal("role", absl::PermissionDeniedError("an assistant may not mark their own work"));
  }
  const auto mark = [&](Session& session) { return MarkPart(session, request, context); };
  v1::SetMarkResponse response;
  ATWOOD_ASSIGN_OR_RETURN(*response.mutable_standing(), context.database.Get(Access::kWrite, mark));
  return response;
}

absl::StatusOr<v1::ListMarksResponse> ListMarks(const v1::ListMarksRequest& request,
                                                const CourseContext& context) {
  ATWOOD_RETURN_IF_ERROR(CheckStudentName(request.student()));
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request, kMostRemarksInPage));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t after, page.after_number());
  const auto read = [&](Session& session) -> absl::StatusOr<Rows> {
    ATWOOD_RETURN_IF_ERROR(
        ReadPublished(session, context.course, request.assignment_id()).status());
    return session.Query(
        absl::StrCat("SELECT id, ", kMarkColumns,
                     " FROM marks WHERE course = $1 AND assignment = $2 AND student = $3"
                     " AND id > $4 ORDER BY id LIMIT $5"),
        {context.course, request.assignment_id(), request.student(), after, page.limit()});
  };
  ATWOOD_ASSIGN_OR_RETURN(Rows rows, context.database.Get(Access::kRead, read));
  v1::ListMarksResponse response;
  response.set_next_page_token(page.Cut(rows));
  for (const Row& row : rows) *response.add_marks() = MarkOf(row);
  return response;
}

absl::StatusOr<v1::FlagAnswerResponse> FlagAnswer(const v1::FlagAnswerRequest& request,
                                                  const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const int64_t attempt, ReadAttemptId(request.attempt_id()));
  ATWOOD_RETURN_IF_ERROR(CheckRemark("note", request.note()));
  const auto flag = [&](Session& session) {
    return RaiseFlag(session, attempt, request.note(), context);
  };
  v1::FlagAnswerResponse response;
  ATWOOD_ASSIGN_OR_RETURN(*response.mutable_flag(), context.database.Get(Access::kWrite, flag));
  return response;
}

absl::StatusOr<v1::ListFlagsResponse> ListFlags(const v1::ListFlagsRequest& request,
                                                const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request, kMostRemarksInPage));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t after, page.after_number());
  const std::string& id = request.assignment_id();
  const auto read = [&](Session& session) -> absl::StatusOr<Rows> {
    if (!id.empty()) ATWOOD_RETURN_IF_ERROR(ReadPublished(session, context.course, id).status());
    return session.Query(
        absl::StrCat(kSelectFlags,
                     "WHERE course = $1 AND (assignment = $2 OR $2 = '') AND id > $3 AND EXISTS ("
                     "SELECT 1 FROM parts p JOIN assignments a"
                     " ON a.course = p.course AND a.id = p.assignment WHERE p.course = $1"
                     " AND a.deleted_at IS NULL"
                     " AND p.assignment = flags.assignment AND p.name = flags.part)"
                     " ORDER BY id LIMIT $4"),
        {context.course, id, after, page.limit()});
  };
  ATWOOD_ASSIGN_OR_RETURN(Rows rows, context.database.Get(Access::kRead, read));
  v1::ListFlagsResponse response;
  response.set_next_page_token(page.Cut(rows));
  for (const Row& row : rows) *response.add_flags() = FlagOf(row);
  return response;
}

}  // namespace atwood::server
