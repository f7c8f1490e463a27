// Grading the stored attempts again, after a correction.

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/course/calls.h"
#include "server/course/faults.h"
#include "server/course/marking.h"
#include "server/course/records/attempts.h"
#include "server/course/records/outbox.h"
#include "server/course/records/pages.h"
#include "server/os/clocks.h"

namespace atwood::server {
namespace {

using course_internal::AsMeant;
using course_internal::HadOtherValues;
using course_internal::Mark;

constexpr int kMostInPage = 500;
constexpr absl::Duration kPageTime = absl::Seconds(2);

struct Regraded {
  int64_t id = 0;
  std::string student, part;
  int64_t answered_version = 0, graded_version = 0;
  std::string grade;
};

absl::Status Regrade(const CourseContext& context, const Published& published, const Grader& grader,
                     const Regraded& stored, v1::RegradeAssignmentResponse& counts) {
  v1::Grade old;
  old.ParseFromString(stored.grade);
  // An attempt at a part that is gone keeps its grade, which no longer counts. One that picked an
  // option that is gone keeps its score.
  v1::Grade grade = old;
  if (const absl::StatusOr<int> index = grader.FindPart(stored.part); index.ok()) {
    const auto answer = context.database.Get(Access::kRead, [&](Session& session) {
      return ReadAnswer(session, published.course, "", stored.id);
    });
    // It is not found if its student has just been deleted.
    if (!absl::IsNotFound(answer.status())) {
      ATWOOD_RETURN_IF_ERROR(answer.status());
      ATWOOD_ASSIGN_OR_RETURN(const std::optional<v1::Answer> meant,
                              AsMeant(context, published, grader, stored.answered_version,
                                      stored.student, stored.part, *answer));
      if (meant) {
        ATWOOD_ASSIGN_OR_RETURN(grade, Mark(context, published, grader, stored.student, stored.part,
                                            *meant, stored.id));
      } else {
        grade.set_max_points(grader.part(*index).points);
        grade.set_points(grade.score() * grade.max_points());
      }
    }
  }
  bool spared = false;
  if (grade.score() < old.score()) {
    // What was right for the values that the student was given must not become wrong.
    ATWOOD_ASSIGN_OR_RETURN(
        spared, HadOtherValues(context, published, grader, stored.answered_version, stored.student,
                               stored.part));
  }
  if (spared) {
    old.set_max_points(grade.max_points());
    old.set_points(old.score() * old.max_points());
    grade = old;
  }
  counts.set_attempts(counts.attempts() + 1);
  counts.set_spared(counts.spared() + (spared ? 1 : 0));
  counts.set_raised(counts.raised() + (grade.score() > old.score() ? 1 : 0));
  counts.set_lowered(counts.lowered() + (grade.score() < old.score() ? 1 : 0));
  if (stored.graded_version == published.version && grade.SerializeAsString() == stored.grade) {
    return absl::OkStatus();
  }
  return context.database.Transact(Access::kWrite, [&](Session& session) {
    ATWOOD_RETURN_IF_ERROR(session.Share(AssignmentLock(published.course, published.id)));
    ATWOOD_RETURN_IF_ERROR(session.Lock(StudentLock(published.course, stored.student)));
    ATWOOD_RETURN_IF_ERROR(ReplaceGrade(session, stored.id, published.version, grade));
    // An attempt that is given back may no longer replace an earlier one.
    if (grade.score() == old.score() && grade.verdict() == old.verdict()) return absl::OkStatus();
    return NoteChangedScore(session, published.course, published.id, stored.student);
  });
}

// A version with a fault could grade some attempts wrongly, and would stop at others.
absl::Status CheckSound(const CourseContext& context, const v1::AssignmentSource& source) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Finding> faults,
                          course_internal::FaultsOf(context, source));
  if (faults.empty()) return absl::OkStatus();
  return absl::FailedPreconditionError(
      absl::StrCat("nothing was regraded, since the assignment needs a correction first: ",
                   ToStatus(faults[0].diagnostic).message()));
}

}  // namespace

absl::StatusOr<v1::RegradeAssignmentResponse> RegradeAssignment(
    const v1::RegradeAssignmentRequest& request, const CourseContext& context) {
  ATWOOD_ASSIGN_OR_RETURN(const Page page,
                          Page::Of(kMostInPage, request.page_token(), kMostInPage));
  ATWOOD_ASSIGN_OR_RETURN(const int64_t after, page.after_number());
  Published published;
  v1::AssignmentSource source;
  const auto read = [&](Session& session) -> absl::StatusOr<Rows> {
    ATWOOD_ASSIGN_OR_RETURN(published,
                            ReadPublished(session, context.course, request.assignment_id()));
    ATWOOD_ASSIGN_OR_RETURN(source, ReadSource(session, published, published.version));
    return session.Query(
        "SELECT id, student, part, answered_version, graded_version, grade FROM attempts"
        " WHERE course = $1 AND assignment = $2 AND id > $3 ORDER BY id LIMIT $4",
        {context.course, published.id, after, page.limit()});
  };
  ATWOOD_ASSIGN_OR_RETURN(Rows rows, context.database.Get(Access::kRead, read));
  if (request.page_token().empty()) ATWOOD_RETURN_IF_ERROR(CheckSound(context, source));
  ATWOOD_ASSIGN_OR_RETURN(const auto grader, context.grader_of(source));

  v1::RegradeAssignmentResponse response;
  response.set_next_page_token(page.Cut(rows));
  const Stopwatch stopwatch;
  for (const Row& row : rows) {
    ATWOOD_RETURN_IF_ERROR(Regrade(
        context, published, *grader,
        {row.integer(0), row.text(1), row.text(2), row.integer(3), row.integer(4), row.text(5)},
        response));
    if (&row == &rows.back() || stopwatch.elapsed() < kPageTime) continue;
    response.set_next_page_token(ToBase64Url(row.text(0)));
    break;
  }
  return response;
}

}  // namespace atwood::server
