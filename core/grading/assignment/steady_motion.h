// The cyclic coordinates of a steady motion: those that turn evenly, and keep their momenta.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_STEADY_MOTION_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_STEADY_MOTION_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/grading/assignment/small_oscillations.h"

namespace atwood {

// Whether nothing depends on the coordinate with that index, and its momentum is conserved. If not,
// the fault says why, and has no place. `parameters` has the model's values.
absl::Status CheckCyclic(Model& model, absl::Span<const SteadyCoordinate> steady, size_t index,
                         Point parameters);

// Gives a linearised model a constraint for each cyclic coordinate, which holds its momentum at
// that of the steady motion. A motion does so by itself, but states that are drawn at random need
// it. Its force is 0, and has no name.
void HoldMomenta(absl::Span<const SteadyCoordinate> steady, Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_STEADY_MOTION_H_
