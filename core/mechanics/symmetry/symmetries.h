// The symmetries of a model, and the momentum that each conserves by Noether's theorem.
//
// Let the coordinates move by δq = ξ(q). If that changes L only by a total derivative dΦ/dt, and no
// force, friction or constraint does work along ξ, then
//
//   J = p·ξ - Φ
//
// is constant, through impacts too (Goldstein, Poole and Safko, Classical Mechanics, §2.6 and
// §13.7). The ξ that are tried are
//
//   - the shift of one coordinate, which is then cyclic;
//   - translations and rotations of all particles and bodies in space, in whatever coordinates,
//     and rotations of one body about its centre of mass;
//   - sums, with numbers as coefficients, of shifts and of rotations of pairs of coordinates;
//   - the shift of two coordinates in the ratio that a constraint or a friction sets.
//
// What is found holds for all values of the parameters; see random_point.h for how that is known.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_SYMMETRIES_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_SYMMETRIES_H_

#include <optional>
#include <string>
#include <vector>

#include "core/formula/graph/graph.h"
#include "core/model/model.h"

namespace atwood {

struct Symmetry {
  enum class Kind { kShift, kTranslation, kRotation };

  Kind kind = Kind::kShift;
  std::string name;                 // Of the momentum, unique among these: "p_phi", "P_x" or "L_z".
  std::string motion;               // In words: "rotation about z".
  Expr momentum;                    // J, in t, the coordinates and their rates.
  std::optional<int> cyclic;        // The coordinate, if J is its own momentum.
  bool changes_lagrangian = false;  // Whether Φ is needed.
  bool listed = false;              // Whether a multiple of J is among the model's invariants.
};

struct Symmetries {
  Graph graph;                  // The model's, grown.
  std::vector<Symmetry> found;  // No J is a sum of constant multiples of the others.
};

// The work is bounded, and a very large model is searched for fewer kinds.
Symmetries FindSymmetries(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_SYMMETRIES_H_
