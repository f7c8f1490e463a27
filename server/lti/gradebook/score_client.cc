#include "server/lti/gradebook/score_client.h"

#include <algorithm>

#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "server/lti/gradebook/line_items.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/services.h"

namespace atwood::server::gradebook_internal {
namespace {

constexpr absl::Duration kLeastRest = absl::Milliseconds(500);
constexpr char kScoreScope[] = "https://purl.imsglobal.org/spec/lti-ags/scope/score";
constexpr char kResultScope[] = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly";

}  // namespace

absl::Status ScoreClient::Renew(const v1::Platform& platform, bool to_read, Account& account) {
  const absl::Time now = absl::Now();
  ATWOOD_ASSIGN_OR_RETURN(
      const ServiceAccess granted,
      RequestAccess(database_, platform, "send scores", kScoreScope, to_read ? kResultScope : ""));
  account.access = {granted.authorization, granted.Allows(kResultScope)};
  // A token that falls short is soon asked for again, since an administrator may be mending that.
  const bool falls_short = to_read && !account.access.may_read;
  account.expiry = now + (falls_short ? absl::Seconds(1) : granted.life / 2);
  return absl::OkStatus();
}

absl::StatusOr<GradebookAccess> ScoreClient::AccessTo(const v1::Platform& platform, bool to_read,
                                                      Account& account) {
  const std::lock_guard lock(account.mutex);
  const absl::Time begun = absl::Now();
  if (begun < account.resting_until) return account.trouble;
  if (begun < account.expiry) return account.access;
  account.trouble = Renew(platform, to_read, account);
  if (account.trouble.ok()) return account.access;
  account.resting_until = absl::Now() + kLeastRest + 3 * (absl::Now() - begun);
  return account.trouble;
}

absl::Status ScoreClient::Deliver(ScoreUpdate& update) {
  if (update.max_points <= 0 || (!update.has_score && update.posted.empty()))
    return absl::OkStatus();
  if (update.cell.line_item.empty()) {
    return absl::FailedPreconditionError(
        "no column of the gradebook is known for it yet; the score is sent once anybody opens a "
        "link to this assignment that has one, or can be given one");
  }
  const absl::StatusOr<v1::Platform> registered = ReadPlatform(database_, update.platform);
  if (absl::IsNotFound(registered.status()))
    return absl::FailedPreconditionError(registered.status().message());
  ATWOOD_ASSIGN_OR_RETURN(const v1::Platform platform, registered);
  const bool to_read = update.is_our_column || IsCanvas(platform, update.cell.line_item);
  std::unique_lock lock(mutex_);
  Account& account = accounts_[{platform.SerializeAsString(), to_read}];
  lock.unlock();
  ATWOOD_ASSIGN_OR_RETURN(const GradebookAccess access, AccessTo(platform, to_read, account));

  const absl::Time begun = absl::Now();
  absl::Status status =
      to_read ? PostUnlessHandSet(platform, access, update) : PostScore(platform, access, update);
  const std::lock_guard account_lock(account.mutex);
  if (absl::IsUnauthenticated(status) && account.access.authorization == access.authorization)
    account.expiry = {};
  if (absl::IsUnavailable(status) && absl::Now() - begun > kLongestFetch / 2) {
    account.trouble = status;
    account.resting_until = absl::Now() + 3 * kLongestFetch;
  } else if (absl::IsUnavailable(status) && HttpStatusOf(status) / 100 == 4) {
    // It is throttling us, and each further call would only prolong that.
    account.trouble = status;
    account.resting_until = std::max(account.resting_until, absl::Now() + kLeastRest);
  }
  return status;
}

}  // namespace atwood::server::gradebook_internal
