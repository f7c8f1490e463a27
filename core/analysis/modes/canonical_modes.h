// The equilibrium and the modes of a canonical model, whose H need have no Lagrangian.
//
// An equilibrium has ∂H/∂p = 0 and ∂H/∂q = Q. That is the balance of forces in a model with the
// coordinates q and p and the potential H, so the usual search finds it. In a steady motion,
// constraints hold each cyclic coordinate and its momentum. Hamilton's equations there are
//
//   δq' = A δq + B δp,   δp' = C δq + D δp
//
// Where B is regular, δp is eliminated, and the modes are found as those of a Lagrangian are.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_CANONICAL_MODES_H_
#define ATWOOD_CORE_ANALYSIS_MODES_CANONICAL_MODES_H_

#include "absl/status/statusor.h"
#include "core/analysis/modes/modes.h"
#include "core/mechanics/start.h"

namespace atwood::modes_internal {

// As FindModes. The equilibrium is the coordinates and then their momenta.
absl::StatusOr<Modes> CanonicalModes(const Model& model, const Values& values, const Start& start);

}  // namespace atwood::modes_internal

#endif  // ATWOOD_CORE_ANALYSIS_MODES_CANONICAL_MODES_H_
