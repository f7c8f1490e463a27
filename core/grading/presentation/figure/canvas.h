// An SVG in the making, which remembers where it has ink so that labels can keep clear of it.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_CANVAS_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_CANVAS_H_

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace atwood::figure_internal {

// In pixels from the middle of the canvas, to the right and upwards.
using Point = std::complex<double>;
using Path = std::vector<Point>;

// A product with this turns a Point anticlockwise by a right angle.
inline constexpr Point kLeft(0, 1);

inline double Dot(Point a, Point b) { return (a * std::conj(b)).real(); }
// Zero gives the direction to the right.
inline Point Direction(Point a) { return std::abs(a) > 1e-9 ? a / std::abs(a) : 1; }
// Anticlockwise if `sweep` is positive.
Path Arc(Point centre, double radius, double start, double sweep);

struct Pen {
  double width = 1.5;
  absl::string_view colour = "#1a1a1a";
  absl::string_view fill = "none";  // A path with a fill is closed.
  bool dashed = false;
};

class Canvas {
 public:
  Canvas();

  void Stroke(absl::Span<const Point> path, const Pen& pen);
  void Circle(Point centre, double radius, const Pen& pen);
  // `path` with a head at its end.
  void Arrow(Path path, const Pen& pen);
  // A label at whichever of `spots` has room, the earlier the better, or else as near to the first
  // as there is room. Call it once all lines are drawn.
  void Label(absl::string_view text, absl::Span<const Point> spots, absl::string_view colour);
  // The same for a label that is to stand clear of each spot, on the side that `away` gives.
  struct Beside {
    Point spot, away;
  };
  void Label(absl::string_view text, absl::Span<const Beside> sides, absl::string_view colour);
  // A line of small print under all the rest.
  void Caption(absl::string_view text);

  // How many cells with ink `path` would cross.
  int InkAlong(absl::Span<const Point> path) const;
  // The corners of a box round all that is drawn.
  Point low() const { return low_; }
  Point high() const { return high_; }

  std::string Svg(absl::string_view title) const;

 private:
  // In rising order of what it costs a label to cover one.
  enum class Cell : uint8_t { kBlank, kShaded, kInk, kLabel };

  void Ink(absl::Span<const Point> path, const Pen& pen);
  void Cover(Point at, Cell cell);
  // Of a box with the corners `centre` ± `half`.
  double CostOfBox(Point centre, Point half) const;

  std::string body_;
  std::vector<Cell> cells_;
  Point low_, high_;
};

}  // namespace atwood::figure_internal

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_FIGURE_CANVAS_H_
