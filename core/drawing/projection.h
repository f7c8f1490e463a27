// Gathers all that is drawn of a model, and turns it to face the viewer.

#ifndef ATWOOD_CORE_DRAWING_PROJECTION_H_
#define ATWOOD_CORE_DRAWING_PROJECTION_H_

#include <array>
#include <optional>

#include "core/model/values.h"

namespace atwood {

// The components of a vector in the picture: to the right, upwards and towards the viewer.
using ViewVector = std::array<double, 3>;

// How a drawing in three dimensions lies in the picture. These are unit vectors.
struct SpatialView {
  ViewVector vertical;
  std::array<ViewVector, 3> axes;  // The model's x, y and z.
};

namespace drawing_internal {

struct Projection {
  // Every point and vector in it has the three components of a ViewVector.
  Drawing drawing;
  std::optional<SpatialView> space;  // Unset for a drawing in the plane.
};

// The shapes of the model's `drawing`, or else its links; a body for each of its first 256
// particles that has none; their weights and forces; and the solids and points of its rigid bodies.
Projection Project(const Model& model, const Values& values);

}  // namespace drawing_internal
}  // namespace atwood

#endif  // ATWOOD_CORE_DRAWING_PROJECTION_H_
