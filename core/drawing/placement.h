// Finds the initial coordinates q that put a dragged body where the user wants it in the picture:
//
//   minimise |x(q) - target|²   subject to the constraints f(q) = 0 or f(q) ≥ 0
//
// It uses the Levenberg-Marquardt method (Nocedal and Wright, Numerical Optimization, §10.3), and
// projects each step back onto the constraints.

#ifndef ATWOOD_CORE_DRAWING_PLACEMENT_H_
#define ATWOOD_CORE_DRAWING_PLACEMENT_H_

#include <array>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/drawing/projection.h"
#include "core/model/values.h"

namespace atwood {

// A body, block or point of the picture, and where it should be.
struct Drag {
  std::string shape;
  double x = 0, y = 0;  // Along `right` and `up`, which are those of the user's view.
  ViewVector right = {1, 0, 0}, up = {0, 1, 0};
  std::array<double, 3> grip = {};  // Where a solid is held: from its centre, along its axes.
};

// The coordinates, reached by going downhill from the start, that bring the shape nearest to its
// place. They keep the constraints on positions, and set off no stop that depends on positions
// alone. The work is bounded, so a large model may get only part of the way.
absl::StatusOr<std::vector<double>> PlaceBody(const Model& model, const Values& values,
                                              const Drag& drag);

// `values`, with a GivenStart that starts from `coordinates`. A free body that they turn gets new
// Euler angles. The rates, momenta and angular velocities stay, even if that breaks a constraint.
Values StartFrom(const Model& model, Values values, absl::Span<const double> coordinates);

}  // namespace atwood

#endif  // ATWOOD_CORE_DRAWING_PLACEMENT_H_
