#include "server/course/records/late_rule.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"

namespace atwood::server {
namespace {

constexpr absl::Duration kLongestSpan = absl::Hours(24 * 3650);
// So that ten periods at 10% take all, whatever the round-off.
constexpr double kShareRoundOff = 1e-9;

absl::StatusOr<absl::Duration> ToSpan(const google::protobuf::Duration& message,
                                      const char* field) {
  const absl::Duration span = absl::Seconds(message.seconds()) + absl::Nanoseconds(message.nanos());
  if (span >= absl::Seconds(1) && span <= kLongestSpan) {
    return absl::Trunc(span, absl::Milliseconds(1));
  }
  return BadInput({}, absl::StrCat("a late rule's `", field, "` must be from 1 s to 3,650 days"));
}

void SetSpan(absl::Duration span, google::protobuf::Duration& message) {
  message.set_seconds(absl::IDivDuration(span, absl::Seconds(1), &span));
  message.set_nanos(absl::ToInt64Nanoseconds(span));
}

}  // namespace

absl::StatusOr<LateRule> LateRule::From(const v1::LateRule& message) {
  if (std::isnan(message.penalty()) || message.penalty() < 0 || message.penalty() > 1) {
    return BadInput({}, absl::StrCat("a late rule's `penalty` is ", message.penalty(),
                                     ", and must be from 0 to 1"));
  }
  LateRule rule = {.penalty = message.penalty(), .limit = absl::InfiniteDuration()};
  if (message.has_period()) {
    ATWOOD_ASSIGN_OR_RETURN(rule.period, ToSpan(message.period(), "period"));
  }
  if (message.has_limit()) {
    ATWOOD_ASSIGN_OR_RETURN(rule.limit, ToSpan(message.limit(), "limit"));
  }
  return rule;
}

v1::LateRule LateRule::ToMessage() const {
  v1::LateRule message;
  message.set_penalty(penalty);
  if (period > absl::ZeroDuration()) SetSpan(period, *message.mutable_period());
  if (limit != absl::InfiniteDuration()) SetSpan(limit, *message.mutable_limit());
  return message;
}

double LateRule::PenaltyAt(absl::Duration lateness) const {
  if (lateness <= absl::ZeroDuration()) return 0;
  const int64_t periods = period > absl::ZeroDuration() ? absl::Ceil(lateness, period) / period : 1;
  const double share = penalty * static_cast<double>(periods);
  return share < 1 - kShareRoundOff ? share : 1;
}

absl::Duration LateRule::window() const {
  if (penalty >= 1 - kShareRoundOff) return absl::ZeroDuration();
  if (penalty == 0 || period == absl::ZeroDuration()) return limit;
  const absl::Duration earning = period * (std::ceil((1 - kShareRoundOff) / penalty) - 1);
  return earning > kLongestSpan ? limit : std::min(limit, earning);
}

}  // namespace atwood::server
