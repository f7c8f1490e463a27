// The poles of angles in space, where the mass matrix is singular. A run that passes one closely
// loses its accuracy, and a step can cross one without seeing it, so the run ends there.
//
// In Euler's angles θ lines up the axes of the other two, and a motion that passes at the distance
// d loses ε/d² to cancellation. In spherical angles φ alone loses its inertia. Nothing cancels, but
// θ itself is resolved only to ε θ, so the loss is ε/d at every pole except θ = 0.
//
// Poles are found from the equations, so that angles typed into a Lagrangian or a Hamiltonian
// count.

#ifndef ATWOOD_CORE_MECHANICS_EQUATIONS_POLES_H_
#define ATWOOD_CORE_MECHANICS_EQUATIONS_POLES_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/formula/graph/symmetric_matrix.h"
#include "core/model/model.h"

namespace atwood {

struct Pole {
  bool is_spherical() const { return aligned.size() == 1; }
  // Whether these coordinates are so near that the error may pass some 1e-9.
  bool IsNear(absl::Span<const double> at) const;
  // Whether a step between these ends near the pole or crosses it, while the other angles turn. If
  // they do not, the motion is in a plane, and passes safely.
  bool IsMet(absl::Span<const double> from, absl::Span<const double> to) const;
  // What is wrong there, and what to write instead.
  std::string Cause(const Model& model) const;
  std::string Fix() const;

  int coordinate = 0;        // θ
  double angle = 0;          // 0 or π/2, to within a multiple of π.
  std::vector<int> aligned;  // The angles that are undefined there.
};

// Those that are there whatever the parameters and the other coordinates. `graph` is the model's,
// grown. A model of more than 48 coordinates is not searched.
std::vector<Pole> PolesOf(const Model& model, const Graph& graph, const SymmetricMatrix& masses);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_EQUATIONS_POLES_H_
