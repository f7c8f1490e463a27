// The picture of one run: its shapes, and the numbers in them that change from frame to frame.

#ifndef ATWOOD_CORE_DRAWING_SKETCH_H_
#define ATWOOD_CORE_DRAWING_SKETCH_H_

#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "core/drawing/frame_evaluator.h"
#include "core/drawing/projection.h"

namespace atwood {

// Not thread-safe.
class Sketch {
 public:
  // Either a constant, or an index of what Trace gives.
  struct Number {
    double constant = 0;
    std::optional<int> series;
  };

  static absl::StatusOr<Sketch> Make(const Model& model, const Values& values);

  // Every point and vector in them has the three components of a ViewVector.
  const std::vector<Shape>& shapes() const { return shapes_; }
  // Unset for a drawing in the plane.
  const std::optional<SpatialView>& space() const { return space_; }
  // The model's own V and T if a support is driven. Otherwise the energy that the system would have
  // at rest, and the remainder.
  Expr potential() const { return potential_; }
  Expr kinetic() const { return kinetic_; }
  // `formula` is one of those two, or a formula in one of the shapes.
  Number NumberFor(Expr formula) const { return numbers_.at(formula); }

  // The number of formulas that change during the run.
  int series() const { return series_; }
  // The value of each series at a whole frame. It need not be finite, and lasts until the next
  // call.
  const std::vector<double>& Trace(absl::Span<const double> frame) { return evaluator_->At(frame); }
  int cost() const { return evaluator_->cost(); }

 private:
  Sketch() = default;

  std::vector<Shape> shapes_;
  std::optional<SpatialView> space_;
  Expr potential_, kinetic_;
  absl::flat_hash_map<Expr, Number> numbers_;
  int series_ = 0;
  std::optional<FrameEvaluator> evaluator_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_DRAWING_SKETCH_H_
