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

absl::StatusOr<int> IndexOfPart(const Published& published, const std::string& name) {
  std::vector<std::string> names;
  for (const Published::Part& part : published.parts) {
    if (part.name == name) return static_cast<int>(names.size());
    names.push_back(part.name);
  }
  return BadInput({}, name.empty() ? "no part is named" : "unknown part " + Quoted(name),
                  "the assignment has " + QuotedList(names));
}

absl::Status CheckOpen(const v1::Standing& standing, int index, absl::Time now) {
  const v1::PartStanding& part = standing.parts(index);
  std::string cause;
  if (IsClosed(standing, now)) {
    cause =
        absl::FormatTime("the assignment was due at %Y-%m-%d %H:%M:%S UTC",
                         absl::FromUnixSeconds(standing.due_time().seconds()), absl::UTCTimeZone());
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
  ATWOOD_ASSIGN_OR_RETURN(now.published,
                          ReadPublished(session, context.course, request.assignment_id()));
  ATWOOD_ASSIGN_OR_RETURN(*now.response.mutable_standing(),
                          ReadStanding(session, now.published, student));
  ATWOOD_ASSIGN_OR_RETURN(auto repeat, FindRepeat(session, context.course, student, request));
  if (repeat) {
    *now.response.mutable_attempt() = *std::move(repeat);
    now.response.set_kept(true);
    return now;
  }
  ATWOOD_ASSIGN_OR_RETURN(now.part, IndexOfPart(now.published, request.part()));
  if (context.teaches()) return now;
  ATWOOD_RETURN_IF_ERROR(CheckOpen(now.response.standing(), now.part, context.now));
  return now;
}

// All that was checked before grading is checked again, under the locks. ABORTED if the assignment
// has changed meanwhile.
absl::StatusOr<Response> Keep(Session& session, const v1::SubmitAnswerRequest& request,
                              v1::Attempt attempt, const CourseContext& context) {
  const std::string &student = context.caller.subject, &id = request.assignment_id();
  ATWOOD_RETURN_IF_ERROR(session.Share(AssignmentLock(context.course, id)));
  ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(context.course, student)));
  ATWOOD_ASSIGN_OR_RETURN(Situation now, Assess(session, request, context));
  if (now.response.kept()) return now.response;
  if (now.published.version != attempt.version()) {
    return absl::AbortedError("the assignment keeps changing, and no attempt was used; try again");
  }
  ATWOOD_ASSIGN_OR_RETURN(auto same, FindSameAnswer(session, context.course, student, request,
                                                    attempt.grade().score()));
  if (same) {
    *now.response.mutable_attempt() = *std::move(same);
    now.response.set_kept(true);
    now.response.set_repeated(true);
    return now.response;
  }
  ATWOOD_RETURN_IF_ERROR(Enrol(session, {context.course, student}));
  ATWOOD_RETURN_IF_ERROR(KeepAttempt(session, context.course, student, request, attempt));
  // The student may have come by the link to something else.
  ATWOOD_RETURN_IF_ERROR(OpenCell(session, {context.course, id, student}));
  const v1::PartStanding& before = now.response.standing().parts(now.part);
  if (before.attempts() == 0 || attempt.grade().points() > before.points()) {
    ATWOOD_RETURN_IF_ERROR(NoteChangedScore(session, context.course, id, student));
  }
  ATWOOD_ASSIGN_OR_RETURN(*now.response.mutable_standing(),
                          ReadStanding(session, now.published, student));
  *now.response.mutable_attempt() = std::move(attempt);
  now.response.set_kept(true);
  return now.response;
}

absl::StatusOr<Response> Submit(const v1::SubmitAnswerRequest& request,
                                const CourseContext& context) {
  Situation now;
  v1::AssignmentSource source;
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kRead, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(now, Assess(session, request, context));
    ATWOOD_ASSIGN_OR_RETURN(source, ReadSource(session, now.published, now.published.version));
    return absl::OkStatus();
  }));
  if (now.response.kept()) return now.response;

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
  if (context.teaches() || attempt.grade().verdict() == v1::VERDICT_INVALID) return now.response;
  // Nobody learns a grade that has not cost its attempt.
  return context.database.Get(
      Access::kWrite, [&](Session& session) { return Keep(session, request, attempt, context); });
}

}  // namespace

absl::StatusOr<Response> SubmitAnswer(const v1::SubmitAnswerRequest& request,
                                      const CourseContext& context) {
  constexpr int kMostTries = 3;
  ATWOOD_RETURN_IF_ERROR(CheckRequestId(request.request_id()));
  ATWOOD_RETURN_IF_ERROR(CheckChoices(request.answer()));
  for (int tries = 1;; ++tries) {
    absl::StatusOr<Response> response = Submit(request, context);
    if (!absl::IsAborted(response.status()) || tries == kMostTries) return response;
  }
}

absl::StatusOr<v1::PreviewSubmissionResponse> PreviewSubmission(
    const v1::PreviewSubmissionRequest& request, const CourseContext& context) {
  v1::AssignmentSource source;
  int part = 0;
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kRead, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(const Published published,
                            ReadPublished(session, context.course, request.assignment_id()));
    ATWOOD_ASSIGN_OR_RETURN(part, IndexOfPart(published, request.part()));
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
  const auto read = [&](Session& session) -> absl::StatusOr<Rows> {
    ATWOOD_RETURN_IF_ERROR(
        ReadPublished(session, context.course, request.assignment_id()).status());
    return session.Query(
        absl::StrCat(kSelectAttempts, "WHERE course = $1 AND assignment = $2 AND student = $3",
                     " AND id > $4 ORDER BY id LIMIT $5"),
        {context.course, request.assignment_id(), student, after, page.limit()});
  };
  ATWOOD_ASSIGN_OR_RETURN(Rows rows, context.database.Get(Access::kRead, read));
  v1::ListAttemptsResponse response;
  response.set_next_page_token(page.Cut(rows));
  for (const Row& row : rows) *response.add_attempts() = AttemptOf(row);
  return response;
}

absl::StatusOr<v1::GetSubmittedAnswerResponse> GetSubmittedAnswer(
    const v1::GetSubmittedAnswerRequest& request, const CourseContext& context) {
  int64_t attempt = 0;
  if (!absl::SimpleAtoi(request.attempt_id(), &attempt)) {
    return BadInput({}, Quoted(request.attempt_id()) + " is not the id of an attempt");
  }
  const auto read = [&](Session& session) {
    return ReadAnswer(session, context.course, context.teaches() ? "" : context.caller.subject,
                      attempt);
  };
  v1::GetSubmittedAnswerResponse response;
  ATWOOD_ASSIGN_OR_RETURN(*response.mutable_answer(), context.database.Get(Access::kRead, read));
  return response;
}

}  // namespace atwood::server
