// Finds where in a drawing each coordinate and parameter can be seen, and so how to label it.
//
// A length or an angle of the drawing is a named value if the two agree, and still agree in a
// twin: the same drawing with every value changed by a share of its own.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_MARKS_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_MARKS_H_

#include <string>
#include <vector>

#include "core/grading/presentation/figure/scene.h"

namespace atwood::figure_internal {

struct Mark {
  enum class Kind {
    kAngle,      // An arc about `at`, from the direction `from` to the direction `to`. Guides
                 // lead from `at` by the vector `along`, and to any point in `rim`.
    kSide,       // A label beside the link between the points `from` and `to`.
    kRay,        // A dashed line between those points, with a label unless it is only a guide.
    kAxis,       // An arrow from the origin in the direction `along`.
    kRadius,     // An arrow from `at` to whichever point of `rim` has room.
    kDimension,  // A dimension line between those points, in the direction `along`.
    kTurn,       // A curved arrow by the piece, anticlockwise about `along`.
    kShift,      // An arrow in the direction `along`, beside the piece.
    kGravity,    // An arrow in the direction `along`, beside the drawing.
    kLabel,      // The label of the piece.
  };

  Kind kind = Kind::kLabel;
  std::string name;
  Vector at, from, to, along;
  std::vector<Vector> rim;
  int piece = -1;
};

// A coordinate or a parameter, in the scene and in its twin.
struct NamedValue {
  Quantity quantity;
  double twin = 0;
  int coordinate = -1;  // Its index in Scene::nudged, if it is one.
};

// Earlier names come first to a place that two could have. A name that is seen nowhere has no mark.
std::vector<Mark> FindMarks(const Scene& scene, const Scene& twin,
                            absl::Span<const NamedValue> names);

}  // namespace atwood::figure_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_MARKS_H_
