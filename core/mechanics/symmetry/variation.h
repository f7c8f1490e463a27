// How the momentum p·ξ of any displacement ξ changes, at a random state:
//
//   d(p·ξ)/dt = (∂L/∂q)·ξ + p·ξ' + R·ξ
//
// The first two terms are the change δL of the Lagrangian. R is the applied forces, with a random
// multiple of each direction in which a constraint or a friction can push.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_VARIATION_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_VARIATION_H_

#include <vector>

#include "core/mechanics/symmetry/random_point.h"
#include "core/model/model.h"

namespace atwood::symmetry_internal {

// Each has an entry for each coordinate.
struct Variation {
  Residues positions, velocities, momenta;
  Residues slopes;  // ∂L/∂q.
  Residues pushes;  // R.
};

// The formulas that a point needs for VariationAt.
std::vector<Expr> LawsOfMotion(const Model& model);

// Moves `point` to `seeds` first.
Variation VariationAt(const Model& model, RandomPoint& point, PointSeeds seeds);

// The symbols of the coordinates, and then those of their rates.
std::vector<Expr> StateSymbols(const Model& model);

// For each coordinate, whether shifting it means anything. It does not for an Euler parameter.
std::vector<bool> ShiftableCoordinates(const Model& model);

}  // namespace atwood::symmetry_internal

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_VARIATION_H_
