// Takes a motion that follows all the measurements to the minimum of plain least squares, and
// checks how far its linear model holds.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_POLISH_H_
#define ATWOOD_CORE_ANALYSIS_FIT_POLISH_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "core/analysis/fit/statistics/assessment.h"
#include "core/analysis/fit/stretches.h"

namespace atwood::fit_internal {

struct Polished {
  Motion motion;
  fit::Minimum minimum;
  Objective objective;
  Linearization linearization;
  bool settled = true;  // False if the search was still going down when it had to stop.
  // False if the segments could not be made to meet, since no one motion follows the rows.
  bool joined = true;
};

// Gives nothing if the motion cannot be run, or its segments follow the rows only with large jumps.
std::optional<Polished> Polish(Motion motion, const Stretches& stretches, Flights& flights,
                               absl::FunctionRef<void(const Motion*)> stepped);

// Finds the minimum's `loose` and `bounded` unknowns, by changes too large for its linear model.
void LookAround(Flights& flights, Polished& polished);

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_POLISH_H_
