// A student's own calls: previewing, submitting and looking back.

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "server/course/calls.h"
#include "server/course/marking.h"
#include "server/course/records/attempts.h"
#include "server/course/records/disclosure.h"
#include "server/course/records/outbox.h"
#include "server/course/records/pages.h"
#include "server/grading/grading.h"

namespace atwood::server {
namespace {

using course_internal::HadOtherValues;
using course_internal::Mark;

using Response = v1::SubmitAnswerResponse;

constexpr size_t kMaxRequestIdBytes = 128;

absl::Status CheckRequestId(const std::string& id) {
  if (!id.empty() && id.size() <= kMaxRequestIdBytes &&
      std::ranges::all_of(id, absl::ascii_isprint)) {
    return absl::OkStatus();
  }
  return BadInput(
      {}, absl::StrCat("`request_id` must have 1 to ", kMaxRequestIdBytes, " printable characters"),
      "give each answer a new one, such as a UUID, so that sending it twice counts once");
}

absl::Status CheckOpen(const v1::Standing& standing, int index, absl::Time now) {
  const v1::PartStanding& part = standing.parts(index);
  std::string cause;
  if (IsClosed(standing, now)) {
    const auto text = [](const google::protobuf::Timestamp& time) {
      return absl::FormatTime("%Y-%m-%d %H:%M:%S UTC", absl::FromUnixSeconds(time.seconds()),
                              absl::UTCTimeZone());
    };
    cause = absl::StrCat("the assignment was due at ", text(standing.due_time()));
    if (standing.close_time().seconds() > standing.due_time().seconds()) {
      absl::StrAppend(&cause, ", and took late answers until ", text(standing.close_time()));
    }
  } else if ((part.has_attempts_left() && part.attempts_left() == 0) ||
             part.attempts() >= kMostAttempts) {
    cause = "you have no attempt left at " + Quoted(part.part());
  }
  if (cause.empty()) return absl::OkStatus();
  return ToStatus({.cause = cause, .fix = "your instructor can give you an extension"},
                  absl::StatusCode::kFailedPrecondition);
}

// Where a submission stands before it is kept.
struct Situation {
  Published published;
  int part = 0;
  Response response;  // It has `kept` if the request is a repeat.
};

absl::StatusOr<Situation> Assess(Session& session, const v1::SubmitAnswerRequest& request,
                                 const CourseContext& context) {
  const std::string& student = context.caller.subject;
  Situation now;
  ATWOOD_ASSIGN_OR_RETURN(now.published, context.ReadVisible(session, request.assignment_id()));
  ATWOOD_ASSIGN_OR_RETURN(*now.response.mutable_standing(),
                          ReadStanding(session, now.published, student));
  ATWOOD_ASSIGN_OR_RETURN(auto repeat, FindRepeat(session, context.course, student, request));
  if (repeat) {
    *now.response.mutable_attempt() = *std::move(repeat);
    now.response.set_kept(true);
    return now;
  }
  ATWOOD_ASSIGN_OR_RETURN(now.part, now.published.IndexOfPart(request.part()));
  if (context.is_staff()) return now;
  ATWOOD_RETURN_IF_ERROR(CheckOpen(now.response.standing(), now.part, context.now));
  return now;
}

// All that was checked before grading is checked again, under the locks. ABORTED if the assignment
// has changed meanwhile. `follows` is the part that this one follows through from, or empty.
absl::StatusOr<Situation> Keep(Session& session, const v1::SubmitAnswerRequest& request,
                               v1::Attempt attempt, const std::string& follows,
                               const CourseContext& context) {
  const std::string &student = context.caller.subject, &id = request.assignment_id();
  ATWOOD_RETURN_IF_ERROR(session.Share(AssignmentLock(context.course, id)));
  ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(context.course, student)));
  ATWOOD_ASSIGN_OR_RETURN(Situation now, Assess(session, request, context));
  if (now.response.kept()) return now;
  if (now.published.version != attempt.version()) {
    return absl::AbortedError("the assignment keeps changing, and no attempt was used; try again");
  }
  now.response.set_kept(true);
  const bool is_blind = now.published.withholding == v1::WITHHOLDING_SCORES;
  ATWOOD_ASSIGN_OR_RETURN(
      auto same, is_blind ? FindUnchangedAnswer(session, now.published, student, request, follows)
                          : FindSameAnswer(session, context.course, student, request,
                                           attempt.grade().score()));
  if (same) {
    *now.response.mutable_attempt() = *std::move(same);
    now.response.set_repeated(true);
    return now;
  }
  ATWOOD_RETURN_IF_ERROR(Enrol(session, {context.course, student}));
  ATWOOD_RETURN_IF_ERROR(KeepAttempt(session, now.published, student, request, attempt));
  // The student may have come by the link to something else.
  ATWOOD_RETURN_IF_ERROR(OpenCell(session, {context.course, id, student}));
  const v1::PartStanding before = now.response.standing().parts(now.part);
  ATWOOD_ASSIGN_OR_RETURN(*now.response.mutable_standing(),
                          ReadStanding(session, now.published, student));
  const double points = now.response.standing().parts(now.part).points();
  if (before.attempts() == 0 || points != before.points()) {
    ATWOOD_RETURN_IF_ERROR(NoteChangedScore(session, context.course, id, student));
  }
  *now.response.mutable_attempt() = std::move(attempt);
  return now;
}

absl::StatusOr<Situation> Submit(const v1::SubmitAnswerRequest& request,
                                 const CourseContext& context) {
  Situation now;
  v1::AssignmentSource source;
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kRead, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(now, Assess(session, request, context));
    ATWOOD_ASSIGN_OR_RETURN(source, ReadSource(session, now.published, now.published.version));
    return absl::OkStatus();
  }));
  if (now.response.kept()) return now;

  const GraderOr grader = context.grader_of(source);
  if (!grader.ok()) return context.Redacted(grader.status());
  if (request.version() > 0 && request.version() < now.published.version) {
    const absl::StatusOr<bool> changed =
        HadOtherValues(context, now.published, **grader, request.version(), context.caller.subject,
                       request.part());
    if (!changed.ok()) return context.Redacted(changed.status());
    if (*changed) {
      return absl::FailedPreconditionError(
          "your instructor has changed your values or options since you read them, so no attempt "
          "was used; "
          "read the problem again");
    }
  }
  absl::StatusOr<v1::Grade> grade =
      Mark(context, now.published, **grader, context.caller.subject, request.part(),
           request.answer(), std::numeric_limits<int64_t>::max());
  if (!grade.ok()) return context.Redacted(grade.status());
  v1::Attempt& attempt = *now.response.mutable_attempt();
  attempt = NewAttempt(request, context.now, now.published.version, *std::move(grade));
  if (context.is_staff() || attempt.grade().verdict() == v1::VERDICT_INVALID) return now;
  ATWOOD_ASSIGN_OR_RETURN(const int index, (*grader)->FindPart(request.part()));
  const std::string& follows = (*grader)->part(index).follow_through;
  // Nobody learns a grade that has not cost its attempt.
  return context.database.Get(Access::kWrite, [&](Session& session) {
    return Keep(session, request, attempt, follows, context);
  });
}

}  // namespace

absl::StatusOr<Response> SubmitAnswer(const v1::SubmitAnswerRequest& request,
                                      const CourseContext& context) {
  constexpr int kMostTries = 3;
  ATWOOD_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  ATWOOD_RETURN_IF_ERROR(CheckChoices(request.answer()));
  for (int tries = 1;; ++tries) {
    absl::StatusOr<Situation> done = Submit(request, context);
    if (absl::IsAborted(done.status()) && tries < kMostTries) continue;
    ATWOOD_RETURN_IF_ERROR(done.status());
    Response& response = done->response;
    Disclose(done->published, response.standing(), context.caller.role, context.now,
             *response.mutable_attempt());
    Disclose(done->published, context.caller.role, context.now, *response.mutable_standing());
    return std::move(response);
  }
}

absl::StatusOr<v1::PreviewSubmissionResponse> PreviewSubmission(
    const v1::PreviewSubmissionRequest& request, const CourseContext& context) {
  v1::AssignmentSource source;
  int part = 0;
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kRead, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(const Published published,
                            context.ReadVisible(session, request.assignment_id()));
    ATWOOD_ASSIGN_OR_RETURN(part, published.IndexOfPart(request.part()));
    ATWOOD_ASSIGN_OR_RETURN(source, ReadSource(session, published, published.version));
    return absl::OkStatus();
  }));
  const GraderOr grader = context.grader_of(source);
  if (!grader.ok()) return context.Redacted(grader.status());
  v1::PreviewSubmissionResponse response;
  ATWOOD_RETURN_IF_ERROR(context.Redacted(context.compute([&] {
    *response.mutable_reading() =
        PreviewOne(**grader, part, context.caller.subject, request.answer());
    return absl::OkStatus();
  })));
  return response;
}

absl::StatusOr<v1::ListAttemptsResponse> ListAttempts(const v1::ListAttemptsRequest& request,
                                                      const CourseContext& context) {
  constexpr int kMostAttemptsInPage = 100;
  ATWOOD_ASSIGN_OR_RETURN(const std::string student, context.StudentFor(request.student()));
  ATWOOD_ASSIGN_OR_RETURN(const Page page, Page::Of(request, kMostAttemptsInPage));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t after, page.after_number());
  Published published;
  v1::Standing standing;
  const auto read = [&](Session& session) -> absl::StatusOr<Rows> {
    ATWOOD_ASSIGN_OR_RETURN(published, context.ReadVisible(session, request.assignment_id()));
    ATWOOD_ASSIGN_OR_RETURN(standing, ReadStanding(session, published, student));
    return session.Query(
        absl::StrCat(kSelectAttempts, "WHERE course = $1 AND assignment = $2 AND student = $3",
                     " AND id > $4 ORDER BY id LIMIT $5"),
        {context.course, request.assignment_id(), student, after, page.limit()});
  };
  ATWOOD_ASSIGN_OR_RETURN(Rows rows, context.database.Get(Access::kRead, read));
  v1::ListAttemptsResponse response;
  response.set_next_page_token(page.Cut(rows));
  for (const Row& row : rows) {
    v1::Attempt& attempt = *response.add_attempts() = AttemptOf(row);
    Disclose(published, standing, context.caller.role, context.now, attempt);
  }
  return response;
}

absl::StatusOr<v1::GetSubmittedAnswerResponse> GetSubmittedAnswer(
    const v1::GetSubmittedAnswerRequest& request, const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const int64_t attempt, ReadAttemptId(request.attempt_id()));
  const auto read = [&](Session& session) -> absl::StatusOr<v1::Answer> {
    if (!context.is_staff()) {
      ATWOOD_RETURN_IF_ERROR(context.ReadOwnAttempt(session, attempt).status());
    }
    return ReadAnswer(session, context.course, "", attempt);
  };
  v1::GetSubmittedAnswerResponse response;
  ATWOOD_ASSIGN_OR_RETURN(*response.mutable_answer(), context.database.Get(Access::kRead, read));
  return response;
}

}  // namespace atwood::server
