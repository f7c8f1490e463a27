// What an answer earns after its student's due time, and for how long one is taken.

#ifndef ATWOOD_SERVER_COURSE_RECORDS_LATE_RULE_H_
#define ATWOOD_SERVER_COURSE_RECORDS_LATE_RULE_H_

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "atwood/v1/terms.pb.h"

namespace atwood::server {

// The default takes no late answer.
struct LateRule {
  // INVALID_ARGUMENT if a field is out of range.
  static absl::StatusOr<LateRule> From(const v1::LateRule& message);
  v1::LateRule ToMessage() const;
  bool operator==(const LateRule&) const = default;

  // The share of its points that an answer loses, from 0 to 1. It is 0 unless `lateness` is
  // positive. It ignores `limit`, so that ending late work does not reprice what has been taken.
  double PenaltyAt(absl::Duration lateness) const;
  // The greatest lateness of an answer that is taken: within the limit, and able to earn something.
  absl::Duration window() const;
  // Whether it takes no late answer, and so only prices those that were taken.
  bool is_ended() const { return penalty > 0 && window() == absl::ZeroDuration(); }

  double penalty = 0;
  absl::Duration period = absl::ZeroDuration();  // Zero if the penalty is taken once.
  absl::Duration limit = absl::ZeroDuration();   // May be infinite.
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_COURSE_RECORDS_LATE_RULE_H_
