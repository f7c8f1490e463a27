// An instructor's calls about a class: its common mistakes, and deleting a student.

#include "absl/strings/str_cat.h"
#include "server/course/calls.h"
#include "server/course/records/attempts.h"
#include "server/course/records/pages.h"

namespace atwood::server {

absl::StatusOr<v1::GetCommonMistakesResponse> GetCommonMistakes(
    const v1::GetCommonMistakesRequest& request, const CourseContext& context) {
  using Response = v1::GetCommonMistakesResponse;
  return context.database.Get(Access::kRead, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_RETURN_IF_ERROR(
        ReadPublished(session, context.course, request.assignment_id()).status());
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows groups,
        session.Query("SELECT COUNT(DISTINCT student), MIN(id) FROM attempts"
                      " WHERE course = $1 AND assignment = $2 AND length(mistake) > 0 AND part IN"
                      " (SELECT name FROM parts WHERE course = $1 AND assignment = $2)"
                      " GROUP BY part, mistake ORDER BY 1 DESC, 2 LIMIT 50",
                      {context.course, request.assignment_id()}));
    Response response;
    for (const Row& group : groups) {
      ATWOOD_ASSIGN_OR_RETURN(
          const Rows example,
          session.Query(absl::StrCat(kSelectAttempts, "WHERE id = $1"), {group.integer(1)}));
      v1::Mistake& mistake = *response.add_mistakes();
      mistake.set_students(group.integer(0));
      *mistake.mutable_example() = AttemptOf(example.at(0));
    }
    return response;
  });
}

absl::StatusOr<v1::DeleteStudentResponse> DeleteStudent(const v1::DeleteStudentRequest& request,
                                                        const CourseContext& context) {
  using Response = v1::DeleteStudentResponse;
  ATWOOD_RETURN_IF_ERROR(CheckStudentName(request.student()));
  return context.database.Get(Access::kErase, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(context.course, request.student())));
    const char* const own = " WHERE course = $1 AND student = $2";
    const Parameters key = {context.course, request.student()};
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows answers,
        session.Query(absl::StrCat("DELETE FROM answers WHERE attempt IN (SELECT id FROM attempts",
                                   own, ") RETURNING 1"),
                      key));
    Response response;
    response.set_attempts(answers.size());
    for (const char* table : {"attempts", "marks", "flags", "extensions", "own_times", "outbox",
                              "posted_scores", "students"}) {
      ATWOOD_ASSIGN_OR_RETURN(
          const Rows rows,
          session.Query(absl::StrCat("DELETE FROM ", table, own, " RETURNING 1"), key));
      if (!rows.empty()) response.set_found(true);
    }
    return response;
  });
}

}  // namespace atwood::server
