// What a model's equations do not depend on: the time, cyclic coordinates, and turns of a body.
//
// A name may appear and yet cancel, or be multiplied by a parameter that is zero. So these ask the
// values, at irregular states about the start, and count what is lost in round-off as zero.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_SYMMETRY_H_
#define ATWOOD_CORE_ANALYSIS_MODES_SYMMETRY_H_

#include <vector>

#include "absl/status/status.h"
#include "core/analysis/modes/linearisation.h"

namespace atwood::modes_internal {

// Refuses, naming it, an equation that depends on time and a constraint that does not allow rest.
// Times of every order of magnitude are tried, and more closely those up to `duration`.
absl::Status CheckAutonomous(Linearisation& equations, const Instant& start, double duration);

// The coordinates that nothing depends on and no force or constraint acts on, whose momenta are
// therefore conserved.
std::vector<int> CyclicCoordinates(Linearisation& equations, const Instant& start);

enum class Frame { kSpace, kBody };

// Both have three rows, for the axes of one Frame.
struct TurningSymmetry {
  // Its columns span the axes about which a free body can be turned, with every other coordinate
  // left as it is, and nothing changes. By Noether's theorem its momentum about them is conserved.
  EstimateMatrix axes;
  EstimateMatrix momentum;  // Its angular momentum at the start.
};

class TurningSymmetries {
 public:
  TurningSymmetries(Linearisation& equations, const Instant& start);

  // `body` must be free.
  TurningSymmetry Of(const Body& body, Frame frame) const;

 private:
  struct Trial {
    Instant state;
    EstimateMatrix momenta, momentum_rates, gradients;  // With a column for each coordinate.
  };

  std::vector<Trial> trials_;  // The start is the first.
};

}  // namespace atwood::modes_internal

#endif  // ATWOOD_CORE_ANALYSIS_MODES_SYMMETRY_H_
