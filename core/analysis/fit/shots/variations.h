// The derivatives of a smooth motion by several numbers at once, from its variational equations
//
//   S' = (∂f/∂y) S + ∂f/∂p
//
// They are collocated at the Gauss nodes of the run's own steps, so no step is chosen and no event
// is located a second time. The derivatives of f are differences of the compiled equations, at all
// eight nodes in one pass. Each series is then the polynomial through its values at the nodes.
//
// That gives some six digits for about the cost of one more run. Whatever it cannot vouch for is
// left to Differences.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SHOTS_VARIATIONS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SHOTS_VARIATIONS_H_

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/analysis/fit/shots/motion.h"
#include "core/integrate/path.h"
#include "core/mechanics/system.h"

namespace atwood::shots_internal {

// The motion's change with one number.
struct Variation {
  // The share of its size by which that number is moved.
  static constexpr double kShare = 1e-7;

  Start start;  // With the number moved by `step`.
  double step = 0;

  // The results: a slope for each cell of the motion, and the error as in Shot::sensitivity_errors.
  // That is unset if the slopes are of no use.
  std::vector<double> slopes;
  std::optional<double> error;
};

// Whether the system is small, and has no constraints and no jumps.
bool HasVariations(const System& system);

// Finds the results of `variations`, given the path of `motion`. `scales` is the size of each
// series. Fails only if `spend` abandons it.
absl::Status Vary(const System& system, const Stretch& stretch, const Motion& motion,
                  const Path& path, absl::Span<const double> scales, fit::Spend spend,
                  absl::Span<Variation> variations);

}  // namespace atwood::shots_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SHOTS_VARIATIONS_H_
