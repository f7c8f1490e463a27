// Decides which constraints are written into the compiled solution of the equations of motion.

#ifndef ATWOOD_CORE_MECHANICS_EQUATIONS_COUPLING_H_
#define ATWOOD_CORE_MECHANICS_EQUATIONS_COUPLING_H_

#include <vector>

#include "core/formula/graph/symmetric_matrix.h"
#include "core/model/model.h"

namespace atwood::equations_internal {

// All of them if G M⁻¹ Gᵀ is small or sparse, as it is for a row of balls. Otherwise, as for one
// ball among many pegs, only the equalities. `columns` has those of each constraint's gradient.
std::vector<int> ConstraintsToCompile(const Model& model, const SymmetricMatrix& mass_matrix,
                                      const std::vector<std::vector<int>>& columns);

}  // namespace atwood::equations_internal

#endif  // ATWOOD_CORE_MECHANICS_EQUATIONS_COUPLING_H_
