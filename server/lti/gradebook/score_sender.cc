#include "server/lti/gradebook/score_sender.h"

#include <algorithm>
#include <future>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "server/course/records/columns.h"
#include "server/log/logging.h"
#include "server/lti/gradebook/line_items.h"
#include "server/lti/gradebook/score_client.h"
#include "server/net/fetch.h"
#include "server/os/guarded.h"

namespace atwood::server {
namespace {

using gradebook_internal::ScoreClient;

constexpr absl::Duration kPollInterval = absl::Seconds(1);
constexpr absl::Duration kLongestWait = absl::Minutes(10);
constexpr int kPostsAtOnce = 8;

absl::Time NowInMilliseconds() { return absl::FromUnixMillis(absl::ToUnixMillis(absl::Now())); }

absl::Duration Doubling(int64_t failures, absl::Duration longest) {
  constexpr int64_t kMostDoublings = 16;
  return std::min(longest, absl::Seconds(1 << std::min(failures, kMostDoublings)));
}

// A platform that is down comes back by itself. A refusal usually waits for a person, who can then
// have the scores sent at once. Waiting makes nobody a student.
absl::Duration BackOff(const ScoreUpdate& update, const absl::Status& failure) {
  constexpr int64_t kSpread = 16;
  if (absl::IsPermissionDenied(failure)) return absl::InfiniteDuration();
  const absl::Duration wait =
      Doubling(update.failures, absl::IsUnavailable(failure) ? kLongestWait : absl::Hours(6));
  // So that a whole class is not tried again at one instant.
  return wait + wait * (update.row % kSpread) / (2 * kSpread);
}

// Finds or makes one column. Returns whether there may be more to do at once.
absl::StatusOr<bool> MakeSomeColumn(Database& database) {
  const absl::Time now = NowInMilliseconds();
  const auto look = [&](Session& session) { return IsAnyColumnRequestDue(session, now); };
  ATWOOD_ASSIGN_OR_RETURN(const bool any_due, database.Get(Access::kRead, look));
  if (!any_due) return false;
  const auto claim = [&](Session& session) {
    return ClaimColumnRequest(session, now, 10 * kLongestFetch);
  };
  ATWOOD_ASSIGN_OR_RETURN(const std::optional<ColumnRequest> request,
                          database.Get(Access::kWrite, claim));
  if (!request) return true;

  const absl::StatusOr<FoundColumn> column = FindOrMakeColumn(database, *request);
  const absl::Status& trouble = column.status();
  if (!column.ok() && request->failures == 0) {
    Log(Level::kWarning, "column_not_made",
        {{"course", request->link.course}, {"error", trouble.message()}});
  }
  ATWOOD_RETURN_IF_ERROR(database.Transact(Access::kWrite, [&](Session& session) {
    if (column.ok()) return NoteColumnFound(session, *request, *column, absl::Now());
    return NoteColumnNotMade(session, *request, trouble.message(),
                             absl::IsUnavailable(trouble)
                                 ? absl::Now() + Doubling(request->failures, kLongestWait)
                                 : absl::InfiniteFuture());
  }));
  return true;
}

// Sends a few scores. Returns whether there may be more to send at once.
absl::StatusOr<bool> SendSome(Database& database, ScoreClient& client, Metrics& metrics) {
  const auto now = NowInMilliseconds;
  const auto look = [&](Session& session) { return ReadBacklog(session, now()); };
  ATWOOD_ASSIGN_OR_RETURN(const Backlog backlog, database.Get(Access::kRead, look));
  metrics.unsent_scores->Set(static_cast<double>(backlog.unsent));
  if (!backlog.any_due) return false;
  // Enough for the usual two calls. If it runs out, another replica only repeats the score.
  const absl::Duration lease = 2 * kLongestFetch + absl::Seconds(4);
  const auto claim = [&](Session& session) {
    return ClaimUpdates(session, now(), lease, kPostsAtOnce);
  };
  ATWOOD_ASSIGN_OR_RETURN(ClaimedUpdates claimed, database.Get(Access::kWrite, claim));
  std::vector<ScoreUpdate>& updates = claimed.updates;
  if (updates.empty()) return claimed.any_paused;

  std::vector<std::future<absl::Status>> posts;
  posts.reserve(updates.size());
  for (ScoreUpdate& update : updates) {
    posts.push_back(std::async(std::launch::async,
                               [&] { return Guarded([&] { return client.Deliver(update); }); }));
  }
  std::vector<absl::Status> outcomes;
  outcomes.reserve(updates.size());
  for (size_t i = 0; i < updates.size(); ++i) {
    const absl::Status& outcome = outcomes.emplace_back(posts[i].get());
    const char* const failure = absl::IsUnavailable(outcome) ? "failed" : "refused";
    metrics.score_posts.With({outcome.ok() ? "sent" : failure}).Increment();
    const GradebookCell& cell = updates[i].cell;
    if (absl::IsNotFound(outcome)) {
      const auto forget = [&](Session& session) {
        return ForgetColumn(session, cell.course, cell.assignment, cell.line_item);
      };
      if (database.Get(Access::kWrite, forget).value_or(false)) continue;
    }
    if (outcome.ok() || updates[i].failures > 0) continue;
    Log(Level::kWarning, "score_not_sent",
        {{"course", cell.course}, {"user", cell.student}, {"error", outcome.message()}});
  }
  ATWOOD_RETURN_IF_ERROR(database.Transact(Access::kWrite, [&](Session& session) {
    for (size_t i = 0; i < updates.size(); ++i) {
      ATWOOD_RETURN_IF_ERROR(outcomes[i].ok()
                                 ? NoteDelivered(session, updates[i])
                                 : NoteUndelivered(session, updates[i], outcomes[i].message(),
                                                   now() + BackOff(updates[i], outcomes[i])));
    }
    return absl::OkStatus();
  }));
  return true;
}

// `step` returns whether it should be called again at once.
void Repeat(const std::stop_token& stop, absl::FunctionRef<absl::StatusOr<bool>()> step) {
  absl::Notification stopped;
  const std::stop_callback on_stop(stop, [&] { stopped.Notify(); });
  while (!stop.stop_requested()) {
    const absl::StatusOr<bool> more = Guarded([&] { return step(); });
    // The database's own failures have been logged already.
    if (!more.ok() && !absl::IsUnavailable(more.status()) && !absl::IsDataLoss(more.status())) {
      Log(Level::kError, "outbox_failed", {{"error", more.status().message()}});
    }
    if (!more.value_or(false)) stopped.WaitForNotificationWithTimeout(kPollInterval);
  }
}

}  // namespace

std::jthread StartSendingScores(Database& database, Metrics& metrics) {
  return std::jthread([&database, &metrics](const std::stop_token& stop) {
    // Columns have a thread of their own, so that a slow list of them holds up no score.
    const std::jthread columns([&] { Repeat(stop, [&] { return MakeSomeColumn(database); }); });
    ScoreClient client(database);
    Repeat(stop, [&] { return SendSome(database, client, metrics); });
  });
}

}  // namespace atwood::server
