// Hamilton's equations for a model with free bodies, by way of their angular velocities (Hamel's
// quasi-velocities). The rates are q' = B(q) u,
// where u has ω in place of the rates of the Euler parameters. With L written in q and u,
//
//   ∂L/∂u = Bᵀ p,   p' = ∂L/∂q - ∂(p·B u)/∂q + Q
//
// The mass matrix of u is usually constant and diagonal, where that of q' is neither. The length of
// the Euler parameters is given no rate, so it is a quadratic invariant, which Gauss methods keep.

#ifndef ATWOOD_CORE_MECHANICS_EQUATIONS_FREE_BODIES_H_
#define ATWOOD_CORE_MECHANICS_EQUATIONS_FREE_BODIES_H_

#include <vector>

#include "absl/types/span.h"
#include "core/model/model.h"

namespace atwood::equations_internal {

// q', p' and then each of `others`, as formulas of t, q and the symbols `momenta`. L must be
// quadratic in the rates. `graph` is the model's, grown.
std::vector<Expr> SlopesWithFreeBodies(const Model& model, Graph& graph,
                                       absl::Span<const Expr> momenta,
                                       absl::Span<const Expr> others);

}  // namespace atwood::equations_internal

#endif  // ATWOOD_CORE_MECHANICS_EQUATIONS_FREE_BODIES_H_
