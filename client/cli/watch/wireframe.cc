#include "client/cli/watch/wireframe.h"

#include <array>
#include <cmath>
#include <numbers>

namespace atwood::cli::watch_internal {

std::vector<std::vector<Point>> WireframeOf(const v1::Shape& shape, const FrameValues& values) {
  const v1::Solid& solid = shape.solid();
  if (shape.points().empty() || solid.axes_size() != 3 || solid.sizes_size() != 3) return {};
  const Point center = values.Of(shape.points(0).position());
  // Its argument is in fractions of the solid's sizes.
  const auto at = [&](std::array<double, 3> shares) {
    Point point = center;
    for (int k = 0; k < 3; ++k) {
      const Point axis = values.Of(solid.axes(k));
      const double length = shares[k] * values.Of(solid.sizes(k));
      point = {point.x + length * axis.x, point.y + length * axis.y};
    }
    return point;
  };
  const v1::SolidForm form = solid.form();
  const bool is_cone = form == v1::SOLID_FORM_CONE, is_ball = form == v1::SOLID_FORM_BALL;
  const bool is_round = is_cone || is_ball || form == v1::SOLID_FORM_CYLINDER;
  // A box's ends are rings of four sides, through its corners.
  const int sides = is_round ? 32 : 4;
  const double radius = is_round ? 0.5 : std::numbers::sqrt2 / 2;
  const auto ring = [&](double size, double height) {
    std::vector<Point> points;
    for (int i = 0; i <= sides; ++i) {
      const double angle = 2 * std::numbers::pi * (i + (is_round ? 0 : 0.5)) / sides;
      points.push_back(at({size * std::cos(angle), size * std::sin(angle), height}));
    }
    return points;
  };
  if (is_ball) {
    std::vector<Point> outline;
    const double size = values.Of(solid.sizes(0)) / 2;
    for (int i = 0; i <= sides; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      outline.push_back({center.x + size * std::cos(angle), center.y + size * std::sin(angle)});
    }
    return {outline, ring(radius, 0), {center, at({radius, 0, 0})}};
  }
  const double top = is_cone ? 0.25 : 0.5;
  const std::vector<Point> back = ring(is_cone ? 0 : radius, top - 1), front = ring(radius, top);
  std::vector<std::vector<Point>> lines = {back, front};
  for (int i = 0; i < sides; i += sides / 4) lines.push_back({back[i], front[i]});
  if (is_round) lines.push_back({at({0, 0, top}), front[0]});
  return lines;
}

}  // namespace atwood::cli::watch_internal
