// Translations and rotations in space, which move each point r by δr = e or e × r.
//
// The displacement ξ of the coordinates that does so, and its rate, are the solutions of
//
//   (∂r/∂q) ξ = δr,     (∂r/∂q) ξ' = δv - (∂v/∂q) ξ
//
// for all the points and the axes of all the bodies at once. They are found only as numbers at a
// random state, since the momentum has a formula without them: Σ m v·δr, and the bodies' spins.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_RIGID_MOTIONS_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_RIGID_MOTIONS_H_

#include <vector>

#include "core/mechanics/symmetry/symmetries.h"

namespace atwood::symmetry_internal {

// Those that are symmetries. Some may be the same.
std::vector<Symmetry> RigidSymmetries(const Model& model, Graph& graph);

}  // namespace atwood::symmetry_internal

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_RIGID_MOTIONS_H_
