// Turns a part's system into Hamilton's first-order one, for `form: hamilton`:
//
//   q' = ∂H/∂p,     p' = ∂L/∂q + Q
//
// Its model has a coordinate for each q and each p. That is its own `rate`, and its `acceleration`
// is q' or p'. So the rule for Lagrange's equations applies unchanged, with (q', p') as the
// unknowns. Samples are drawn from the original model, so no H need be found in closed form.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_PHASE_SPACE_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_PHASE_SPACE_H_

#include "absl/status/statusor.h"
#include "core/grading/symbolic/samples/sampler.h"

namespace atwood {

// Makes `setup` that of phase space, and returns the original with the same symbols. Samples that
// are drawn from that by `plan` have values for them all.
absl::StatusOr<Setup> EnterPhaseSpace(const Part& part, Setup& setup, SamplePlan& plan);

// Makes such samples fit `model`, which is that of phase space.
absl::Status MoveToPhaseSpace(const Part& part, const Model& model, SampleSet& samples);

inline bool IsPhaseSpace(const Model& model) {
  return !model.coordinates.empty() && model.coordinates[0].position == model.coordinates[0].rate;
}

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_PHASE_SPACE_H_
