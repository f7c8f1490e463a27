#include "server/lti/score_client.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/lti/launch.h"
#include "server/lti/platform/platforms.h"
#include "server/lti/platform/services.h"

namespace atwood::server::lti_internal {
namespace {

constexpr absl::Duration kLeastRest = absl::Milliseconds(500);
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
  if (update.max_points <= 0) return absl::OkStatus();
  if (update.cell.line_item.empty()) {
    return absl::FailedPreconditionError(
        "no column of the gradebook is known for it; the score is sent once the student opens a "
        "graded link to this assignment");
  }
  ATWOOD_ASSIGN_OR_RETURN(const v1::Platform platform, ReadPlatform(database_, update.platform));
  std::unique_lock lock(mutex_);
  Account& account = accounts_[platform.SerializeAsString()];
  lock.unlock();
  const bool is_canvas = IsCanvas(platform, update.cell.line_item);
  ATWOOD_ASSIGN_OR_RETURN(const GradebookAccess access, AccessTo(platform, is_canvas, account));

  const absl::Time begun = absl::Now();
  absl::Status status =
      is_canvas ? PostToCanvas(platform, access, update) : PostScore(platform, access, update);
  const std::lock_guard account_lock(account.mutex);
  if (absl::IsUnauthenticated(status) && account.access.authorization == access.authorization)
    account.expiry = {};
  if (absl::IsUnavailable(status) && absl::Now() - begun > kLongestFetch / 2) {
    account.trouble = status;
    account.resting_until = absl::Now() + 3 * kLongestFetch;
  }
  return status;
}

}  // namespace atwood::server::lti_internal
