// Moving times by the calendar, so that 17:00 stays 17:00 across a change to or from summer time.

#ifndef ATWOOD_SERVER_COURSE_LIFE_SHIFT_H_
#define ATWOOD_SERVER_COURSE_LIFE_SHIFT_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace atwood::server::life_internal {

inline constexpr absl::Duration kWeek = absl::Hours(7 * 24);

// A name of the IANA's database, or empty for UTC. Otherwise INVALID_ARGUMENT.
absl::StatusOr<absl::TimeZone> ZoneNamed(const std::string& name);

struct Shift {
  static Shift Between(absl::Time from, absl::Time to, absl::TimeZone zone);
  // The fewest whole weeks, perhaps none, that put `time` after `now`.
  static Shift WeeksToPass(absl::Time time, absl::Time now, absl::TimeZone zone);

  // An infinite time stays as it is.
  absl::Time Of(absl::Time time) const;

  absl::Duration by;  // On the clocks of `zone`, where each day has 24 hours.
  absl::TimeZone zone;
};

}  // namespace atwood::server::life_internal

#endif  // ATWOOD_SERVER_COURSE_LIFE_SHIFT_H_
