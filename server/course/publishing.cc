// Publishing an assignment, or a correction of one.

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/utf8.h"
#include "server/course/calls.h"
#include "server/course/corrections.h"
#include "server/course/faults.h"
#include "server/course/marking.h"
#include "server/course/records/assignments.h"
#include "server/course/records/deletion.h"
#include "server/course/records/links.h"
#include "server/course/records/outbox.h"
#include "server/grading/grading_messages.h"
#include "server/jwt/jose.h"
#include "server/work/caches.h"

namespace atwood::server {
namespace {

using course_internal::HadOtherValues;
using course_internal::KeepsQuestion;
using course_internal::WhyNotACorrection;

constexpr size_t kTitleBytes = 300;
// Enough to mend a slip or two, and too few to find a key by following the feedback.
constexpr int kDefaultAttemptLimit = 5;

// What an id holds. If that is nothing, the version is 0 and the terms are those of a new
// assignment.
struct Stored {
  Published published;
  v1::AssignmentSource source;
};

absl::StatusOr<Stored> ReadStored(Session& session, const std::string& course,
                                  const std::string& id) {
  const absl::StatusOr<Published> found = ReadPublished(session, course, id);
  if (absl::IsNotFound(found.status())) {
    return Stored{{.course = course, .id = id, .attempt_limit = kDefaultAttemptLimit}};
  }
  ATWOOD_RETURN_IF_ERROR(found.status());
  ATWOOD_ASSIGN_OR_RETURN(auto source, ReadSource(session, *found, found->version));
  return Stored{*found, std::move(source)};
}

// The request's text, with just the figures that it names. One that the request lacks is that of
// the last version, so that a text can be edited by somebody who does not have the files.
absl::StatusOr<v1::AssignmentSource> WithFigures(const v1::PublishAssignmentRequest& request,
                                                 const CourseContext& context) {
  v1::AssignmentSource source = request.assignment();
  source.clear_files();
  Stored last;
  for (const Assignment& problem : context.call.grader->sheet().problems) {
    if (!problem.figure || !problem.figure->is_file()) continue;
    const std::string& name = problem.figure->name.text;
    if (!problem.figure->content && last.published.id.empty()) {
      ATWOOD_ASSIGN_OR_RETURN(last, context.database.Get(Access::kRead, [&](Session& session) {
        return ReadStored(session, context.course, request.assignment_id());
      }));
    }
    const auto& files = (problem.figure->content ? request.assignment() : last.source).files();
    if (files.contains(name)) (*source.mutable_files())[name] = files.at(name);
  }
  return source;
}

bool IsUnchanged(const v1::PublishAssignmentRequest& request, const Stored& last) {
  return DigestOfSheet(request.assignment()) == DigestOfSheet(last.source);
}

// Refuses to replace a text that the sender has not seen. `base` is the version that they have.
absl::Status CheckNotStale(const v1::PublishAssignmentRequest& request, const Stored& last,
                           int64_t base) {
  const Published& published = last.published;
  if (base == published.version || IsUnchanged(request, last)) {
    return absl::OkStatus();
  }
  const Diagnostic taken = {
      .cause = absl::StrCat("this course already has an assignment ", Quoted(published.id)),
      .fix = "give this one another id, or edit that one"};
  const Diagnostic stale = {
      .cause = absl::StrCat("this text was edited from version ", base, " of ",
                            Quoted(published.id), ", but its last version is ", published.version),
      .fix = "make your changes to that one"};
  return ToStatus(base == 0 ? taken : stale, absl::StatusCode::kAborted);
}

absl::Status CheckIsCorrection(const Stored& last, const Grader& old,
                               const CourseContext& context) {
  const Published& published = last.published;
  return context.compute([&] {
    const std::optional<std::string> reason =
        WhyNotACorrection(old.sheet(), context.call.grader->sheet());
    if (!reason) return absl::OkStatus();
    const std::string title = published.title.empty() ? "" : " (" + Quoted(published.title) + ")";
    return ToStatus(
        {.cause = absl::StrCat("this would replace ", Quoted(published.id), title,
                               " with what seems to be another assignment, since ", *reason),
         .fix = "give it an id of its own or, if it is a correction, publish with force"},
        absl::StatusCode::kFailedPrecondition);
  });
}

// Refuses a version that would take something from students who have begun. `old` is null if the
// last version can no longer be read.
absl::Status CheckKeepsAttemptsValid(const v1::PublishAssignmentRequest& request,
                                     const Stored& last, const Grader* old,
                                     const CourseContext& context) {
  const Published& published = last.published;
  // For each part that counts, the first and the last of those who have answered it.
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows answered,
      context.database.Query(Access::kRead,
                             "SELECT part, MIN(student), MAX(student) FROM ("
                             "SELECT part, student FROM attempts"
                             " WHERE course = $1 AND assignment = $2 UNION ALL"
                             " SELECT part, student FROM marks WHERE course = $1"
                             " AND assignment = $2 AND replaced = 0 AND has_points = 1) AS work"
                             " WHERE part IN (SELECT name FROM parts WHERE course = $1 AND "
                             "assignment = $2) GROUP BY part",
                             {published.course, published.id}));
  if (answered.empty()) return absl::OkStatus();
  const auto refusal = [](const std::string& cause) {
    return ToStatus({.cause = cause,
                     .fix = "if you mean that, publish with force; if this is another assignment, "
                            "give it an id of its own"},
                    absl::StatusCode::kFailedPrecondition);
  };
  v1::AssignmentSource next = last.source;
  next.set_text(request.assignment().text());
  *next.mutable_files() = request.assignment().files();
  ATWOOD_ASSIGN_OR_RETURN(const auto grader, context.grader_of(next));
  for (const Row& row : answered) {
    const std::string& part = row.text(0);
    if (!grader->FindPart(part).ok()) {
      return refusal("this version has no part " + Quoted(part) +
                     ", so students would lose the points that they have for it");
    }
    if (old != nullptr && !KeepsQuestion(old->sheet(), grader->sheet(), part)) {
      return refusal("this version seems to ask another question in " + Quoted(part) +
                     ", and the attempts that students made at the old one would count for it");
    }
  }
  for (int i = 0; i < grader->part_count(); ++i) {
    const Part& part = grader->part(i);
    for (const std::string& student : {answered.front().text(1), answered.back().text(2)}) {
      ATWOOD_ASSIGN_OR_RETURN(
          const bool changes,
          HadOtherValues(context, published, *grader, published.version, student, part.name));
      if (!changes) continue;
      return refusal(
          part.kind == PartKind::kChoice
              ? "this version gives other values or options in " + Quoted(part.name) +
                    " to students who have begun, and they may answer by the labels that they saw"
              : "this version gives other values to students who have begun, and a regrade could "
                "not "
                "then credit what they worked out for the old ones");
    }
  }
  return absl::OkStatus();
}

// Gives the version that the request may replace.
absl::StatusOr<int64_t> CheckReplacement(const v1::PublishAssignmentRequest& request,
                                         const CourseContext& context) {
  const auto read = [&](Session& session) {
    return ReadStored(session, context.course, request.assignment_id());
  };
  ATWOOD_ASSIGN_OR_RETURN(const Stored last, context.database.Get(Access::kRead, read));
  const int64_t version = last.published.version;
  if (request.has_base_version()) {
    ATWOOD_RETURN_IF_ERROR(CheckNotStale(request, last, request.base_version()));
  }
  if (version > 0 && !request.force() && request.assignment().text() != last.source.text()) {
    const GraderOr old = context.grader_of(last.source);
    // A text that can no longer be read has to be replaced.
    if (!old.ok() && !DiagnosticOf(old.status())) return old.status();
    if (old.ok()) ATWOOD_RETURN_IF_ERROR(CheckIsCorrection(last, **old, context));
    ATWOOD_RETURN_IF_ERROR(
        CheckKeepsAttemptsValid(request, last, old.ok() ? old->get() : nullptr, context));
  }
  return version;
}

absl::Status AddVersion(Session& session, const Published& published, const Grader& grader,
                        const v1::AssignmentSource& source, absl::Time now) {
  const auto& [course, id] = std::tie(published.course, published.id);
  ATWOOD_RETURN_IF_ERROR(
      session.Run("INSERT INTO versions VALUES ($1, $2, $3, $4, $5, $6)",
                  {course, id, published.version, now,
                   Bytes{utf8::Clipped(grader.sheet().title, kTitleBytes)}, Bytes{source.text()}}));
  for (const auto& [name, content] : source.files()) {
    ATWOOD_RETURN_IF_ERROR(session.Run("INSERT INTO figures VALUES ($1, $2, $3, $4, $5)",
                                       {course, id, published.version, name, Bytes{content}}));
  }
  ATWOOD_RETURN_IF_ERROR(
      session.Run("DELETE FROM parts WHERE course = $1 AND assignment = $2", {course, id}));
  std::vector<Published::Part> parts;
  for (int i = 0; i < grader.part_count(); ++i) {
    const Part& part = grader.part(i);
    ATWOOD_RETURN_IF_ERROR(session.Run(
        "INSERT INTO parts VALUES ($1, $2, $3, $4, $5, $6)",
        {course, id, std::ssize(parts), part.name, part.points, int64_t{part.attempts}}));
    parts.push_back({part.name, part.points, part.attempts});
  }
  if (parts == published.parts) return absl::OkStatus();
  return NoteChangedScore(session, course, id, "");
}

// Changes the terms that the request gives.
absl::Status SetTerms(const v1::PublishAssignmentRequest& request, Published& published) {
  ATWOOD_RETURN_IF_ERROR(CheckAttempts("attempt_limit", request.attempt_limit()));
  if (request.has_attempt_limit()) published.attempt_limit = request.attempt_limit();
  if (request.never_due()) published.due = absl::InfiniteFuture();
  if (request.has_due_time()) {
    ATWOOD_ASSIGN_OR_RETURN(published.due, ToTime(request.due_time(), "due_time"));
  }
  if (request.always_open()) published.opens = absl::InfinitePast();
  if (request.has_open_time()) {
    ATWOOD_ASSIGN_OR_RETURN(published.opens, ToTime(request.open_time(), "open_time"));
  }
  if ((request.has_open_time() || request.has_due_time()) && published.opens > published.due) {
    return BadInput({}, "the assignment would be due before it opens",
                    "give a later due time, or an earlier release time");
  }
  // The late answers that have been taken keep their penalty.
  if (request.never_late()) published.late.limit = absl::ZeroDuration();
  if (request.has_late_rule()) {
    ATWOOD_ASSIGN_OR_RETURN(published.late, LateRule::From(request.late_rule()));
  }
  if (!v1::Withholding_IsValid(request.withholding())) {
    return BadInput({}, "`withholding` has an unknown value");
  }
  if (request.withholding() != v1::WITHHOLDING_UNSPECIFIED) {
    published.withholding = request.withholding();
  }
  return absl::OkStatus();
}

absl::StatusOr<Published> Publish(Session& session, const v1::PublishAssignmentRequest& request,
                                  int64_t replaced, const CourseContext& context) {
  const std::string& id = request.assignment_id();
  ATWOOD_RETURN_IF_ERROR(session.Lock(AssignmentLock(context.course, id)));
  ATWOOD_ASSIGN_OR_RETURN(const Stored last, ReadStored(session, context.course, id));
  // Somebody else may have published while this text was being checked.
  ATWOOD_RETURN_IF_ERROR(CheckNotStale(request, last, replaced));
  Published next = last.published;
  ATWOOD_ASSIGN_OR_RETURN(const int64_t deleted_versions, ReclaimId(session, context.course, id));
  next.version += deleted_versions;
  if (!IsUnchanged(request, last)) {
    ++next.version;
    ATWOOD_RETURN_IF_ERROR(
        AddVersion(session, next, *context.call.grader, request.assignment(), context.now));
  }
  // Only a new row takes the secret, so that no correction changes anybody's values.
  ATWOOD_RETURN_IF_ERROR(
      session.Run("INSERT INTO assignments (course, id, version, attempt_limit, draw_secret)"
                  " VALUES ($1, $2, $3, 0, $4) ON CONFLICT (course, id) DO UPDATE SET version = $3",
                  {context.course, id, next.version, RandomName()}));
  ATWOOD_RETURN_IF_ERROR(SetTerms(request, next));
  ATWOOD_RETURN_IF_ERROR(WriteTerms(session, last.published, next));
  if (deleted_versions > 0) ATWOOD_RETURN_IF_ERROR(AwaitPlatformTimes(session, next));
  return ReadPublished(session, context.course, id);
}

}  // namespace

absl::StatusOr<v1::PublishAssignmentResponse> PublishAssignment(
    const v1::PublishAssignmentRequest& sent, const CourseContext& context) {
  v1::PublishAssignmentRequest request = sent;
  ATWOOD_RETURN_IF_ERROR(CheckAssignmentId(request.assignment_id()));
  // Terms that are wrong in themselves are refused before the long check.
  Published blank;
  ATWOOD_RETURN_IF_ERROR(SetTerms(request, blank));
  ATWOOD_ASSIGN_OR_RETURN(*request.mutable_assignment(), WithFigures(sent, context));
  ATWOOD_ASSIGN_OR_RETURN(const auto grader, request.assignment().files().empty()
                                                 ? GraderOr(context.call.grader)
                                                 : context.grader_of(request.assignment()));
  v1::PublishAssignmentResponse response;
  ATWOOD_ASSIGN_OR_RETURN(const auto findings, course_internal::RunCheck(context, grader));
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::kError) return ToStatus(finding.diagnostic);
    *response.add_warnings() = ToMessage(finding);
  }
  ATWOOD_ASSIGN_OR_RETURN(const int64_t replaced, CheckReplacement(request, context));
  ATWOOD_RETURN_IF_ERROR(context.database.Transact(Access::kWrite, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(const Published published,
                            Publish(session, request, replaced, context));
    ATWOOD_ASSIGN_OR_RETURN(const int outdated, CountOutdated(session, published));
    *response.mutable_assignment() = published.ToMessage();
    response.set_outdated_attempts(outdated);
    return absl::OkStatus();
  }));
  return response;
}

}  // namespace atwood::server
