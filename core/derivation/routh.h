// Routh's reduction. Where all coordinates c but one, q, are cyclic, and L is quadratic in the
// rates,
//
//   E = m(q) q'²/2 + V(q)
//
// The effective potential V is the energy at q' = 0, with each c' found from its constant momentum
// (Goldstein, Poole and Safko, Classical Mechanics, §8.3).

#ifndef ATWOOD_CORE_DERIVATION_ROUTH_H_
#define ATWOOD_CORE_DERIVATION_ROUTH_H_

#include <optional>
#include <vector>

#include "core/derivation/derivation.h"
#include "core/derivation/formula_writer.h"

namespace atwood::derivation_internal {

// Nothing unless just one coordinate is not `cyclic`, L does not depend on t, and every constraint
// is an inequality. Forces that are not in L are not in V.
std::optional<EffectivePotential> EffectivePotentialOf(const Model& model, Expr lagrangian,
                                                       const std::vector<bool>& cyclic,
                                                       FormulaWriter& writer);

}  // namespace atwood::derivation_internal

#endif  // ATWOOD_CORE_DERIVATION_ROUTH_H_
