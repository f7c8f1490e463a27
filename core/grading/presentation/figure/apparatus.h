// Paints the pieces of a scene: hatched surfaces, links, pulleys and bodies.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_APPARATUS_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_APPARATUS_H_

#include "core/grading/presentation/figure/canvas.h"
#include "core/grading/presentation/figure/marks.h"

namespace atwood::figure_internal {

// Where a scene lies on the canvas.
class Layout {
 public:
  // The scene and the points of the marks fit in 400 by 280 pixels. `scene` must outlive this.
  Layout(const Scene& scene, absl::Span<const Mark> marks);

  Point At(const Vector& point) const { return (Point(point.x, point.y) - middle_) * scale_; }
  Point Along(const Vector& vector) const { return Point(vector.x, vector.y) * scale_; }
  // In pixels: the radius of a body, or half the side of a block. A solid has its narrowest.
  double RadiusOf(const Piece& piece) const;
  // That of the body whose centre is at `at`, or 0.
  double RadiusAt(Point at) const;
  Point TipOf(const Piece& force) const;

 private:
  const Scene& scene_;
  Point middle_;
  double scale_ = 1, heaviest_ = 0;
};

void PaintApparatus(const Scene& scene, const Layout& layout, Canvas& canvas);

}  // namespace atwood::figure_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_APPARATUS_H_
