#include "server/course/life/shift.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/diagnostic.h"

namespace atwood::server::life_internal {
namespace {

// The time at which a clock in UTC reads what those of `zone` do at `time`.
absl::Time ClockReading(absl::Time time, absl::TimeZone zone) {
  return time + absl::Seconds(zone.At(time).offset);
}

}  // namespace

absl::StatusOr<absl::TimeZone> ZoneNamed(const std::string& name) {
  constexpr size_t kMaxNameBytes = 64;
  absl::TimeZone zone = absl::UTCTimeZone();
  if (name.empty()) return zone;
  // The library would also take the path of any file.
  const auto fits = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("/_+-", c); };
  if (name.size() <= kMaxNameBytes && absl::ascii_isupper(name[0]) &&
      std::ranges::all_of(name, fits) && absl::LoadTimeZone(name, &zone)) {
    return zone;
  }
  return BadInput({}, "the server knows no time zone " + Quoted(name),
                  "give a name such as `Europe/Oslo`");
}

Shift Shift::Between(absl::Time from, absl::Time to, absl::TimeZone zone) {
  return {ClockReading(to, zone) - ClockReading(from, zone), zone};
}

Shift Shift::WeeksToPass(absl::Time time, absl::Time now, absl::TimeZone zone) {
  if (time > now) return {absl::ZeroDuration(), zone};
  return {absl::Floor(Between(time, now, zone).by, kWeek) + kWeek, zone};
}

absl::Time Shift::Of(absl::Time time) const {
  if (time == absl::InfiniteFuture() || time == absl::InfinitePast()) return time;
  if (by == absl::ZeroDuration()) return time;
  const absl::TimeZone::CivilInfo reading = absl::UTCTimeZone().At(ClockReading(time, zone) + by);
  return zone.At(reading.cs).pre + reading.subsecond;
}

}  // namespace atwood::server::life_internal
