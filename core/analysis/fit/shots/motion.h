// One run's motion over the stretch of a shot.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SHOTS_MOTION_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SHOTS_MOTION_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "core/analysis/fit/shots/shot.h"
#include "core/integrate/path.h"
#include "core/integrate/state/results.h"

namespace atwood::shots_internal {

// What all the runs of one shot have in common.
struct Stretch {
  size_t measured_cells() const { return times.size() * columns.size(); }

  std::vector<double> times;  // Rising: the start, those measured and the end.
  std::vector<int> columns;   // That of each series, in a row of a run.
};

struct Motion {
  // For each time the value of each series, and then the coordinates and rates at the end.
  std::vector<double> cells;
  std::vector<double> jumps;  // The times of its impacts and other changes of mode.
  double largest_coordinate = 0, largest_rate = 0;
  std::optional<Ending> stop;
};

// Follows the motion from `values` over `stretch`, through any stops if `passes_stops`. Fails as
// Shooter::Shoot does. `path` is as in Sampling.
absl::Status Follow(const FitProblem& problem, const Values& values, const Stretch& stretch,
                    bool passes_stops, fit::Spend spend, Motion& motion, Path* path = nullptr);

}  // namespace atwood::shots_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SHOTS_MOTION_H_
