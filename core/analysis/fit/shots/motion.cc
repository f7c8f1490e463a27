#include "core/analysis/fit/shots/motion.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "core/integrate/sample.h"
#include "core/integrate/state/frame_clock.h"

namespace atwood::shots_internal {

absl::Status Follow(const FitProblem& problem, const Values& values, const Stretch& stretch,
                    bool passes_stops, fit::Spend spend, Motion& motion, Path* path) {
  const size_t n = problem.system->model().coordinates.size(), width = stretch.columns.size();
  motion.cells.resize(stretch.measured_cells() + 2 * n);
  motion.jumps.clear();
  double* const end_state = motion.cells.data() + stretch.measured_cells();
  double* next = motion.cells.data();
  double largest_coordinate = 0, largest_rate = 0;
  const auto take = [&](const Batch& batch, int64_t work) {
    const int rows = batch.frames.rows();
    for (int r = 0; r < rows && next < end_state; ++r) {
      const double* const row = batch.frames.row(r).data();
      for (const int column : stretch.columns) *next++ = row[column];
      for (size_t i = 1; i <= n; ++i) {
        largest_coordinate = std::max(largest_coordinate, std::abs(row[i]));
        largest_rate = std::max(largest_rate, std::abs(row[n + i]));
      }
    }
    if (rows > 0) std::copy_n(batch.frames.row(rows - 1).begin() + 1, 2 * n, end_state);
    for (const Event& event : batch.events) {
      if (event.kind != EventKind::kCrossing) motion.jumps.push_back(event.time);
    }
    return spend(work);
  };
  ATWOOD_ASSIGN_OR_RETURN(const Sampled sampled, Sample(problem.system, values,
                                                        {stretch.times, passes_stops, path}, take));

  const Ending& ending = sampled.ending;
  const double end = stretch.times.back();
  const bool stopped = ending.outcome == Outcome::kStopped;
  motion.stop = stopped ? ending : sampled.passed_stop;
  if (ending.outcome != Outcome::kCompleted && !(stopped && ending.time >= end - TimeSlack(end))) {
    // A stop is often there to keep the motion from what has now ended it.
    const Ending cause = motion.stop.value_or(ending);
    return absl::OutOfRangeError(absl::StrFormat(
        "the motion ends at t = %.6g s, short of %.6g s: %s", cause.time, end, cause.reason));
  }
  // Times within a rounding of the end share its frame.
  for (; next < end_state; ++next) *next = *(next - width);
  motion.largest_coordinate = largest_coordinate;
  motion.largest_rate = largest_rate;
  return absl::OkStatus();
}

}  // namespace atwood::shots_internal
