// Goes down to the nearest minimum of an objective, by Ceres's Levenberg-Marquardt method.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_MINIMIZER_H_
#define ATWOOD_CORE_ANALYSIS_FIT_MINIMIZER_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/analysis/fit/linearization.h"
#include "core/analysis/fit/motion.h"

namespace atwood::fit_internal {

struct Descent {
  std::vector<double> scales;  // A change in each unknown that would be large.
  // The trust region at first: about 1 far from a minimum, and large where steps are nearly linear.
  double radius = 1;
  int most_steps = 0;
  // It has converged once a step could gain no more than `gain`, plus this share of the squares.
  double gain = 0, share = 0;
};

struct Descended {
  enum class End { kConverged, kStalled, kUnfinished };

  End end;
  Linearization linearization;
};

// Moves `motion`, and calls `stepped` after each step that is taken. Its flights are left up to
// date. Gives nothing if it cannot be run as it is.
std::optional<Descended> Minimize(const Objective& objective, const Descent& descent,
                                  Flights& flights, absl::FunctionRef<void()> stepped,
                                  Motion& motion);

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_MINIMIZER_H_
