// A transactional outbox of the scores that have yet to be sent to learning platforms. It has a row
// for each student and gradebook column, which changes in the same transaction as the attempts do.
// A row holds no score, only a count of changes, so what is sent is always the latest.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_OUTBOX_H_
#define ATWOOD_SERVER_COURSE_RECORDS_OUTBOX_H_

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "server/store/session.h"

namespace atwood::server {

struct GradebookCell {
  std::string course, assignment, student;
  std::string line_item;  // Its column's URL. Empty while none is known.
};

// Why a row is not being tried, as its column `paused` has it. A change of its score ends any
// pause.
inline constexpr int64_t kNotPaused = 0, kPausedAsWithheld = 1, kPausedAsRefused = 2,
                         kPausedAsDeleted = 3;

// The `next_try_at` of a pause that no time ends.
inline constexpr absl::Time kNoNextTry = absl::FromUnixSeconds(253'402'300'800);

// Adds a row for `cell` if its student came from a platform, and queues any score that they have.
// Call it under the student's lock. A cell without a column is added only if the student has no
// other. It takes the assignment's newest column, or waits until there is one.
absl::Status OpenCell(Session& session, GradebookCell cell);
// Queues the student's score to be sent again, by whichever link they came, or by none. If
// `student` is empty, it queues everybody's.
absl::Status NoteChangedScore(Session& session, const std::string& course,
                              const std::string& assignment, const std::string& student);

// A score that one sender has claimed.
struct ScoreUpdate {
  double fraction() const { return max_points > 0 ? std::min(points / max_points, 1.0) : 0; }

  int64_t row = 0, revision = 0, failures = 0;
  GradebookCell cell;
  std::string platform, platform_user;
  bool is_our_column = false;  // atwood made it.
  std::string launch_url;      // Where its link leads; may be empty.
  bool has_score = false;      // If not, as after a mark is taken back, our grade is cleared.
  double points = 0, max_points = 0;
  absl::Time submitted;  // Of the last attempt that was the first or the best so far at its part.
  bool is_new_submission = false;  // No score that was delivered had so late a `submitted`.
  // The scores of ours that the platform's cell may hold, as fractions: the last that it took, and
  // any whose reply never came. The sender brings this up to date.
  std::set<double> posted;
  absl::Time stamp;  // At least a second after that of any earlier try.
};

struct Backlog {
  int64_t unsent = 0;  // Without those that are paused.
  bool any_due = false;
};
absl::StatusOr<Backlog> ReadBacklog(Session& session, absl::Time now);

struct ClaimedUpdates {
  std::vector<ScoreUpdate> updates;
  bool any_paused = false;
};
// Others leave these alone until `lease` has passed, when their sender is taken to have died. A
// score that is withheld, or is for a deleted assignment, is paused instead.
absl::StatusOr<ClaimedUpdates> ClaimUpdates(Session& session, absl::Time now, absl::Duration lease,
                                            int64_t most);
// Neither does anything if the update has since been claimed again. A `next_try` in the infinite
// future pauses it.
absl::Status NoteDelivered(Session& session, const ScoreUpdate& update);
absl::Status NoteUndelivered(Session& session, const ScoreUpdate& update, absl::string_view error,
                             absl::Time next_try);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_OUTBOX_H_
