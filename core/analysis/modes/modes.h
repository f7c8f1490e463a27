// An equilibrium near a given state, and its normal modes: the solutions δq = x exp(s t) of
//
//   M δq'' + C δq' + K δq = Gᵀ δλ,   G δq = 0
//
// See Goldstein, Classical Mechanics, ch. 6. The search is local, and may end at a hilltop.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_MODES_H_
#define ATWOOD_CORE_ANALYSIS_MODES_MODES_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"

namespace atwood {

enum class Stability { kStable, kDamped, kNeutral, kUnstable };

// Coordinate i moves as shape[i] exp(growth_rate t) cos(angular_frequency t + phases[i]). The
// conventions are those of Mode, in the API.
struct Mode {
  double angular_frequency = 0;
  double growth_rate = 0;
  std::vector<double> shape, phases;
  Stability stability = Stability::kStable;
};

struct Modes {
  // The coordinates, then their rates, or in a canonical model their momenta. A free body has three
  // of each: the rotation vector that brings it there from lying along the axes of space, and its
  // angular velocity. In a shape those three are a further small rotation about its own axes.
  std::vector<Quantity> equilibrium;
  std::vector<Quantity> constraint_forces;
  double energy = 0;
  Stability stability = Stability::kStable;
  std::vector<Mode> modes;
  std::vector<std::string> notices;
};

// Searches from the initial values. If there is no equilibrium nearby, gives INVALID_ARGUMENT with
// a Diagnostic that says why. The work is bounded.
absl::StatusOr<Modes> FindModes(std::shared_ptr<const System> system, const Values& values);

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_MODES_MODES_H_
