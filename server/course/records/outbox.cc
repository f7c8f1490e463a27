#include "server/course/records/outbox.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "server/course/records/assignments.h"
#include "server/course/records/columns.h"

namespace atwood::server {
namespace {

// Moodle refuses a score that is stamped in the same second as the last.
constexpr absl::Duration kSpacing = absl::Seconds(1);
constexpr size_t kErrorBytes = 400;

absl::StatusOr<absl::Time> ReadSubmitted(Session& session, const GradebookCell& cell) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows attempts,
      session.Query("SELECT part, score, submitted_at FROM attempts"
                    " WHERE course = $1 AND assignment = $2 AND student = $3 ORDER BY id",
                    {cell.course, cell.assignment, cell.student}));
  absl::Time submitted = absl::UnixEpoch();
  std::map<std::string, double> best;
  for (const Row& attempt : attempts) {
    const auto [part, is_first] = best.try_emplace(attempt.text(0), attempt.number(1));
    if (!is_first && attempt.number(1) <= part->second) continue;
    part->second = attempt.number(1);
    submitted = std::max(submitted, attempt.time(2));
  }
  return submitted;
}

absl::Status AddPosted(Session& session, const GradebookCell& cell, double fraction) {
  return session.Run("INSERT INTO posted_scores VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                     {cell.course, cell.student, cell.line_item, fraction});
}

// `claim` is the update's row of the outbox, if that has not been claimed again or deleted.
absl::Status ReplacePosted(Session& session, const ScoreUpdate& update, const Rows& claim) {
  if (claim.empty()) return absl::OkStatus();
  const GradebookCell& cell = update.cell;
  ATWOOD_RETURN_IF_ERROR(
      session.Run("DELETE FROM posted_scores WHERE course = $1 AND student = $2 AND line_item = $3",
                  {cell.course, cell.student, cell.line_item}));
  for (const double fraction : update.posted) {
    ATWOOD_RETURN_IF_ERROR(AddPosted(session, cell, fraction));
  }
  return absl::OkStatus();
}

// 3 points less a tenth are to read as 2.7.
double Tidied(double points) { return std::round(points * 1e9) / 1e9; }

struct Pause {
  int64_t reason = kNotPaused;
  absl::Time until = absl::InfiniteFuture();
};

// Reads the score into `update`, unless it is not to be sent at `now`.
absl::StatusOr<Pause> Fill(Session& session, ScoreUpdate& update, absl::Time now) {
  const GradebookCell& cell = update.cell;
  const absl::StatusOr<Published> published = ReadPublished(session, cell.course, cell.assignment);
  if (absl::IsNotFound(published.status())) return Pause{kPausedAsDeleted};
  ATWOOD_RETURN_IF_ERROR(published.status());
  ATWOOD_ASSIGN_OR_RETURN(const v1::Standing standing,
                          ReadStanding(session, *published, cell.student));
  ATWOOD_ASSIGN_OR_RETURN(update.submitted, ReadSubmitted(session, cell));
  update.has_score =
      update.submitted > absl::UnixEpoch() || std::ranges::any_of(standing.parts(), HasScore);
  if (update.has_score && WithheldAt(*published, standing, now) == v1::WITHHOLDING_SCORES) {
    return Pause{kPausedAsWithheld, std::max(now, CloseTime(standing)) + absl::Milliseconds(1)};
  }
  ATWOOD_ASSIGN_OR_RETURN(const Rows posted,
                          session.Query("SELECT fraction FROM posted_scores"
                                        " WHERE course = $1 AND student = $2 AND line_item = $3",
                                        {cell.course, cell.student, cell.line_item}));
  for (const Row& row : posted) update.posted.insert(row.number(0));
  update.points = Tidied(standing.points());
  update.max_points = Tidied(published->max_points());
  return Pause{};
}

}  // namespace

absl::Status OpenCell(Session& session, GradebookCell cell) {
  const std::string own = " WHERE course = $1 AND assignment = $2 AND student = $3";
  const Parameters key = {cell.course, cell.assignment, cell.student};
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows learner,
      session.Query("SELECT 1 FROM students WHERE course = $1 AND student = $2 AND platform <> ''",
                    {cell.course, cell.student}));
  if (learner.empty()) return absl::OkStatus();
  if (cell.line_item.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(const Rows others, session.Query("SELECT 1 FROM outbox" + own, key));
    if (!others.empty()) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(cell.line_item, NewestColumn(session, cell.course, cell.assignment));
  }
  ATWOOD_RETURN_IF_ERROR(session.Run("DELETE FROM outbox" + own + " AND line_item = ''", key));
  ATWOOD_ASSIGN_OR_RETURN(const Rows work,
                          session.Query(absl::StrCat("SELECT (SELECT COUNT(*) FROM attempts", own,
                                                     ") + (SELECT COUNT(*) FROM marks", own, ")"),
                                        key));
  // One who comes as a student again may have been enrolled again.
  return session.Run(
      "INSERT INTO outbox (course, assignment, student, line_item, revision, sent_revision,"
      " stamped_at, next_try_at, failures, error) VALUES ($1, $2, $3, $4, $5, 0, 0, 0, 0, $6)"
      " ON CONFLICT (course, assignment, student, line_item)"
      " DO UPDATE SET next_try_at = 0, paused = 0 WHERE outbox.paused = $7",
      {cell.course, cell.assignment, cell.student, cell.line_item, work[0].integer(0), Bytes{},
       kPausedAsRefused});
}

absl::Status NoteChangedScore(Session& session, const std::string& course,
                              const std::string& assignment, const std::string& student) {
  const std::string change =
      "UPDATE outbox SET revision = revision + 1, paused = 0,"
      " next_try_at = CASE WHEN paused = 0 THEN next_try_at ELSE 0 END"
      " WHERE course = $1 AND assignment = $2";
  if (student.empty()) return session.Run(change + " AND revision > 0", {course, assignment});
  ATWOOD_RETURN_IF_ERROR(OpenCell(session, {course, assignment, student}));
  return session.Run(change + " AND student = $3", {course, assignment, student});
}

absl::StatusOr<Backlog> ReadBacklog(Session& session, absl::Time now) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT COUNT(CASE WHEN paused = 0 THEN 1 END), MIN(next_try_at)"
                    " FROM outbox WHERE revision > sent_revision"));
  return Backlog{rows[0].integer(0), rows[0].time(1) <= now};
}

absl::StatusOr<ClaimedUpdates> ClaimUpdates(Session& session, absl::Time now, absl::Duration lease,
                                            int64_t most) {
  ATWOOD_RETURN_IF_ERROR(session.Lock("outbox"));
  // The revision is read before the score, so a change in between is sent again and not missed.
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT id, revision, failures, course, assignment, student, line_item,"
                    " platform, platform_user, stamped_at, sent_submitted_at, is_ours, launch_url"
                    " FROM outbox JOIN students USING (course, student)"
                    " LEFT JOIN gradebook_columns USING (course, assignment, line_item)"
                    " WHERE revision > sent_revision AND next_try_at <= $1"
                    " ORDER BY next_try_at LIMIT $2",
                    {now, most}));
  ClaimedUpdates result;
  for (const Row& row : rows) {
    ScoreUpdate update = {.row = row.integer(0),
                          .revision = row.integer(1),
                          .failures = row.integer(2),
                          .cell = {row.text(3), row.text(4), row.text(5), row.text(6)},
                          .platform = row.text(7),
                          .platform_user = row.text(8),
                          .is_our_column = row.integer(11) != 0,
                          .launch_url = row.text(12),
                          .stamp = std::max(now, row.time(9) + kSpacing)};
    ATWOOD_ASSIGN_OR_RETURN(const Pause pause, Fill(session, update, now));
    if (pause.reason != kNotPaused) {
      ATWOOD_RETURN_IF_ERROR(session.Run(
          "UPDATE outbox SET paused = $3, next_try_at = $4, failures = 0, error = $5"
          " WHERE id = $1 AND revision = $2",
          {update.row, update.revision, pause.reason, std::min(pause.until, kNoNextTry), Bytes{}}));
      result.any_paused = true;
      continue;
    }
    update.is_new_submission = update.submitted > row.time(10);
    // No row means that the student has just been deleted.
    ATWOOD_ASSIGN_OR_RETURN(
        const Rows claimed,
        session.Query("UPDATE outbox SET stamped_at = $2, next_try_at = $3, paused = 0"
                      " WHERE id = $1 RETURNING id",
                      {update.row, update.stamp, now + lease}));
    if (claimed.empty()) continue;
    // The sender may die between posting this score and noting that it has.
    if (update.has_score)
      ATWOOD_RETURN_IF_ERROR(AddPosted(session, update.cell, update.fraction()));
    result.updates.push_back(std::move(update));
  }
  return result;
}

absl::Status NoteDelivered(Session& session, const ScoreUpdate& update) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows claim,
      session.Query(
          "UPDATE outbox SET sent_revision = $3, next_try_at = $4, failures = 0, error = $5,"
          " sent_submitted_at = $6 WHERE id = $1 AND stamped_at = $2 RETURNING id",
          {update.row, update.stamp, update.revision, update.stamp + kSpacing, Bytes{},
           update.submitted}));
  return ReplacePosted(session, update, claim);
}

absl::Status NoteUndelivered(Session& session, const ScoreUpdate& update, absl::string_view error,
                             absl::Time next_try) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows claim,
      session.Query("UPDATE outbox SET next_try_at = $3, failures = $4, error = $5, paused = $6"
                    " WHERE id = $1 AND stamped_at = $2 RETURNING id",
                    {update.row, update.stamp, std::min(next_try, kNoNextTry), update.failures + 1,
                     Bytes{utf8::Clipped(error, kErrorBytes)},
                     next_try == absl::InfiniteFuture() ? kPausedAsRefused : kNotPaused}));
  return ReplacePosted(session, update, claim);
}

}  // namespace atwood::server
