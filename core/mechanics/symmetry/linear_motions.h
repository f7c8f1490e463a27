// The symmetries that are sums of generators.
//
// δL and the work of the forces are linear in the coefficients of the sum, so each random state
// gives linear equations for those. States are drawn until one says nothing new.
//
// A total derivative dΦ/dt = (∂Φ/∂q)·q' is odd in the rates. So a second search asks only that the
// even part of δL vanish. If δL is then a(q)·q' with a linear in q, as in a uniform magnetic field,
// Φ can only be a(q/2)·q, which is checked.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_LINEAR_MOTIONS_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_LINEAR_MOTIONS_H_

#include <vector>

#include "core/mechanics/symmetry/symmetries.h"

namespace atwood::symmetry_internal {

// The cyclic coordinates, then the other symmetries of L, then those that need a Φ. The last may
// depend on the others.
std::vector<Symmetry> LinearSymmetries(const Model& model, Graph& graph);

}  // namespace atwood::symmetry_internal

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_LINEAR_MOTIONS_H_
