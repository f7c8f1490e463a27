// An instructor's calls about the scores that have not reached a learning platform.

#include "absl/strings/str_cat.h"
#include "server/course/calls.h"
#include "server/course/records/columns.h"
#include "server/course/records/outbox.h"
#include "server/course/records/pages.h"

namespace atwood::server {
namespace {

absl::Status AddGradebookNotes(Session& session, const CourseContext& context,
                               v1::ListUnsentScoresResponse& response) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<std::string> notes,
                          ReadColumnNotes(session, context.course, context.now));
  response.mutable_notes()->Add(notes.begin(), notes.end());
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows withheld,
      session.Query("SELECT assignment, COUNT(DISTINCT student) FROM outbox WHERE course = $1"
                    " AND revision > sent_revision AND paused = $2 GROUP BY 1 ORDER BY 1",
                    {context.course, kPausedAsWithheld}));
  for (const Row& row : withheld) {
    response.add_notes(absl::StrCat(Quoted(row.text(0)), " withholds ", row.integer(1),
                                    row.integer(1) == 1 ? " score" : " scores",
                                    " from the gradebook until the student can answer no more."));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::ListUnsentScoresResponse> ListUnsentScores(
    const v1::ListUnsentScoresRequest& request, const CourseContext& context) {
  using Response = v1::ListUnsentScoresResponse;
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t after, page.after_number());
  return context.database.Get(Access::kRead, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_ASSIGN_OR_RETURN(
        Rows rows,
        session.Query("SELECT id, assignment, student, name, failures, error, next_try_at"
                      " FROM outbox LEFT JOIN students USING (course, student)"
                      " WHERE course = $1 AND revision > sent_revision AND paused IN (0, $4)"
                      " AND assignment NOT IN (SELECT a.id FROM assignments a"
                      " WHERE a.course = $1 AND deleted_at IS NOT NULL)"
                      " AND id > $2 ORDER BY id LIMIT $3",
                      {context.course, after, page.limit(), kPausedAsRefused}));
    Response response;
    response.set_next_page_token(page.Cut(rows));
    for (const Row& row : rows) {
      v1::UnsentScore& score = *response.add_scores();
      score.set_id(row.text(0));
      score.set_assignment_id(row.text(1));
      score.set_student(row.text(2));
      score.set_name(row.text(3));
      score.set_failures(row.integer(4));
      score.set_error(row.text(5));
      if (row.time(6) >= kNoNextTry) continue;
      *score.mutable_next_time() = ToTimestamp(std::max(row.time(6), context.now));
    }
    if (request.page_token().empty()) {
      ATWOOD_RETURN_IF_ERROR(AddGradebookNotes(session, context, response));
    }
    return response;
  });
}

absl::StatusOr<v1::ResendScoresResponse> ResendScores(const v1::ResendScoresRequest& /*request*/,
                                                      const CourseContext& context) {
  using Response = v1::ResendScoresResponse;
  return context.database.Get(Access::kWrite, [&](Session& session) -> absl::StatusOr<Response> {
    ATWOOD_RETURN_IF_ERROR(RetryColumns(session, context.course));
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows rows,
        session.Query(
            "UPDATE outbox SET next_try_at = $2, paused = 0"
            " WHERE course = $1 AND revision > sent_revision AND failures > 0 RETURNING id",
            {context.course, context.now}));
    Response response;
    response.set_scores(rows.size());
    return response;
  });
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

}  // namespace atwood::server
