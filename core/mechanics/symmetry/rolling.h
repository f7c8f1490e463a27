// Shifts of two coordinates in a ratio that depends on the parameters, as x and φ are shifted when
// a wheel rolls. The ratio is that which one constraint allows, or along which one friction does
// not slip. The momentum is then the angular momentum about the point of contact.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_ROLLING_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_ROLLING_H_

#include <vector>

#include "core/mechanics/symmetry/symmetries.h"

namespace atwood::symmetry_internal {

// Those that are symmetries.
std::vector<Symmetry> RollingSymmetries(const Model& model, Graph& graph);

}  // namespace atwood::symmetry_internal

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_ROLLING_H_
