// The poles of Euler's angles. Where the middle angle θ lines up the axes of the other two, the
// mass matrix is singular. A motion that passes at the distance d loses ε/d² of its accuracy to
// cancellation, and a step can cross the pole without seeing it. So a run ends there.
//
// Poles are found from the mass matrix, so that angles typed into a Lagrangian count too. The pole
// of spherical coordinates is not one of these: only one coordinate loses its inertia there, and
// nothing cancels.

#ifndef ATWOOD_CORE_MECHANICS_EQUATIONS_POLES_H_
#define ATWOOD_CORE_MECHANICS_EQUATIONS_POLES_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/formula/graph/symmetric_matrix.h"
#include "core/model/model.h"

namespace atwood {

struct Pole {
  // Closer than this, in radians, the error passes some 1e-9.
  static constexpr double kReach = 3e-4;

  // Whether a step between these coordinates ends within reach of the pole or crosses it, while the
  // other angles turn. If they do not, the motion is in a plane, and passes safely.
  bool IsMet(absl::Span<const double> from, absl::Span<const double> to) const;
  // What is wrong there, and what to write instead.
  std::string Cause(const Model& model) const;
  static std::string Fix();

  int coordinate = 0;        // θ
  double angle = 0;          // 0 or π/2, to within a multiple of π.
  std::vector<int> aligned;  // The coordinates that are no longer independent there.
};

// Those that are there whatever the parameters and the other coordinates. `graph` is the model's,
// grown. A model of more than 48 coordinates is not searched.
std::vector<Pole> PolesOf(const Model& model, const Graph& graph, const SymmetricMatrix& masses);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_EQUATIONS_POLES_H_
