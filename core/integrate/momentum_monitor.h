// Measures how far each conserved momentum J of a model (symmetries.h) strays from its initial
// value.
//
// The drift is |J(t) - J(0)| / |J(0)|. Where the terms of J cancel, as in a system whose centre of
// mass is at rest, the divisor is instead the largest sum of their sizes so far. The components of
// a vector share that, since one of them may hold nothing but round-off.
//
// Nothing depends on these drifts, so they are measured only at a sample of the steps.

#ifndef ATWOOD_CORE_INTEGRATE_MOMENTUM_MONITOR_H_
#define ATWOOD_CORE_INTEGRATE_MOMENTUM_MONITOR_H_

#include <cstdint>
#include <string>
#include <vector>

#include "core/formula/graph/evaluate.h"
#include "core/integrate/snapshot/archive.h"
#include "core/integrate/state/results.h"
#include "core/integrate/state/state.h"
#include "core/mechanics/symmetry/symmetries.h"
#include "core/mechanics/system.h"

namespace atwood::integrate_internal {

// A number, with what it would be if none of its terms cancelled.
struct Sized {
  double value = 0, size = 0;
};
Sized Apply(Op op, Sized a, Sized b);

class MomentumMonitor {
 public:
  static constexpr size_t kMostMeasured = 24;

  // Leaves out a momentum that is among the invariants, or whose formula has a jump, on which a
  // step may end. `dynamics` must outlive this.
  MomentumMonitor(const System& system, const Start& start, Dynamics& dynamics);

  bool empty() const { return tracks_.empty(); }
  // The first step from `steps` on that is in the sample. That has four steps in each doubling of
  // the count, and at least one in 512.
  static int64_t NextSample(int64_t steps);
  // It overwrites the lanes of the dynamics, and allocates nothing.
  void Measure(const State& state);
  std::vector<Drift> Drifts() const;
  // A momentum that a snapshot lacks is measured from there on.
  void VisitPortable(Archive& archive);

 private:
  struct Track {
    std::string name;
    Symmetry::Kind kind = Symmetry::Kind::kShift;
    double initial_value = 0;
    double change = 0, size = 0;  // The largest so far.
  };

  const std::vector<Sized>& ValuesAt(const State& state);

  Dynamics& dynamics_;
  std::vector<Track> tracks_;
  Evaluator<Sized> formulas_;
  std::vector<int> registers_;  // For each symbol by rank, if it is t, a coordinate or a rate.
};

}  // namespace atwood::integrate_internal

#endif  // ATWOOD_CORE_INTEGRATE_MOMENTUM_MONITOR_H_
