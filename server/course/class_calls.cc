// An instructor's calls about a class: its common mistakes, its unsent scores, and deleting a
// student.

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

absl::StatusOr<v1::ListUnsentScoresResponse> ListUnsentScores(
    const v1::ListUnsentScoresRequest& request, const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t after, page.after_number());
  ATWOOD_ASSIGN_OR_RETURN(
      Rows rows,
      context.database.Query(
          Access::kRead,
          "SELECT id, assignment, student, name, failures, error, next_try_at"
          " FROM outbox LEFT JOIN students USING (course, student)"
          " WHERE course = $1 AND assignment NOT IN"
          " (SELECT a.id FROM assignments a WHERE a.course = $1 AND deleted_at IS NOT NULL)"
          " AND revision > sent_revision AND id > $2 ORDER BY id LIMIT $3",
          {context.course, after, page.limit()}));
  v1::ListUnsentScoresResponse response;
  response.set_next_page_token(page.Cut(rows));
  for (const Row& row : rows) {
    v1::UnsentScore& score = *response.add_scores();
    score.set_id(row.text(0));
    score.set_assignment_id(row.text(1));
    score.set_student(row.text(2));
    score.set_name(row.text(3));
    score.set_failures(row.integer(4));
    score.set_error(row.text(5));
    *score.mutable_next_time() = ToTimestamp(std::max(row.time(6), context.now));
  }
  return response;
}

absl::StatusOr<v1::ResendScoresResponse> ResendScores(const v1::ResendScoresRequest& /*request*/,
                                                      const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      context.database.Query(
          Access::kWrite,
          "UPDATE outbox SET next_try_at = $2"
          " WHERE course = $1 AND revision > sent_revision AND failures > 0 RETURNING id",
          {context.course, context.now}));
  v1::ResendScoresResponse response;
  response.set_scores(rows.size());
  return response;
}

absl::StatusOr<v1::DismissScoresResponse> DismissScores(const v1::DismissScoresRequest& request,
                                                        const CourseContext& context) {
  using Response = v1::DismissScoresResponse;
  if (request.ids().empty() || request.ids_size() > kLargestPage) {
    return BadInput({}, absl::StrCat("`ids` must name 1 to ", kLargestPage, " unsent scores"));
  }
  return context.database.Get(Access::kWrite, [&](Session& session) -> absl::StatusOr<Response> {
    Response response;
    for (const std::string& text : request.ids()) {
      int64_t id = 0;
      if (!absl::SimpleAtoi(text, &id)) return BadInput({}, Quoted(text) + " is not a score's id");
      ATWOOD_ASSIGN_OR_RETURN(const Rows rows,
                              session.Query("DELETE FROM outbox WHERE course = $1 AND id = $2 AND "
                                            "revision > sent_revision RETURNING 1",
                                            {context.course, id}));
      response.set_scores(response.scores() + rows.size());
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
