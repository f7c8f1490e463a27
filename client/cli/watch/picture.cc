#include "client/cli/watch/picture.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "client/cli/watch/wireframe.h"

namespace atwood::cli::watch_internal {
namespace {

// Lengths here are in dots. Since y is downwards, angles grow clockwise.
constexpr double kHalfTurn = std::numbers::pi;
constexpr Ink kSolid = {Layer::kSolid};
constexpr Ink kMuted = {Layer::kMuted};
// The radius of the heaviest body, if it has no true size. One up to kFilledRadius is filled in.
constexpr double kBodyRadius = 2.5;
constexpr double kFilledRadius = 4;

double Distance(Point from, Point to) { return std::hypot(to.x - from.x, to.y - from.y); }
double Direction(Point from, Point to) { return std::atan2(to.y - from.y, to.x - from.x); }

Point Towards(Point from, double angle, double length) {
  return {from.x + length * std::cos(angle), from.y + length * std::sin(angle)};
}

void DrawArc(Point center, double radius, double first, double sweep, Ink ink, Canvas& canvas,
             int sides = 48) {
  canvas.Curve(sides, ink,
               [&](double share) { return Towards(center, first + share * sweep, radius); });
}

// The string goes round each pulley on the side to which it turns there. Its last stretch takes up
// the `slack`, as a parabola with about that much more length.
void DrawString(const std::vector<Point>& points, std::vector<double> radii, double slack,
                Canvas& canvas) {
  const size_t last = points.size() - 1;
  radii[0] = radii[last] = 0;
  for (size_t i = 1; i < last; ++i) {
    const double turn = Direction(points[i], points[i + 1]) - Direction(points[i - 1], points[i]);
    if (std::sin(turn) < 0) radii[i] = -radii[i];
  }
  double arrival = 0;
  for (size_t i = 0; i < last; ++i) {
    const double span = Distance(points[i], points[i + 1]);
    const double tilt =
        span > 0 ? std::asin(std::clamp((radii[i + 1] - radii[i]) / span, -1.0, 1.0)) : 0;
    const double normal = Direction(points[i], points[i + 1]) - tilt - kHalfTurn / 2;
    const double way = std::copysign(kHalfTurn, radii[i]);
    const double wrap = way + std::remainder(normal - arrival - way, 2 * kHalfTurn);
    DrawArc(points[i], radii[i], arrival, wrap, kSolid, canvas);
    arrival = normal;

    const Point start = Towards(points[i], normal, radii[i]);
    const Point end = Towards(points[i + 1], normal, radii[i + 1]);
    const double depth =
        i + 1 == last && slack > 0 ? std::sqrt(slack * (3 * span / 8 + slack / 4)) : 0;
    const double sag = std::copysign(depth, std::sin(normal));
    canvas.Curve(16, kSolid, [&](double share) {
      return Towards(Between(start, end, share), normal, 4 * sag * share * (1 - share));
    });
  }
}

// A zigzag with a straight piece at each end.
void DrawSpring(Point from, Point to, Canvas& canvas) {
  constexpr int kPieces = 14;
  constexpr double kHalfWidth = 2.5;
  canvas.Curve(kPieces, kSolid, [&](double share) {
    const auto corner = std::lround(share * kPieces);
    const int side = corner < 2 || corner > kPieces - 2 ? 0 : corner % 2 == 0 ? 1 : -1;
    return Towards(Between(from, to, share), Direction(from, to) + kHalfTurn / 2,
                   side * kHalfWidth);
  });
}

// On the right of one who goes from `from` to `to`.
void DrawHatching(Point from, Point to, Canvas& canvas) {
  constexpr double kSpacing = 6, kLength = 5, kMost = 400;
  const double count = std::fmin(Distance(from, to) / kSpacing, kMost);
  for (int i = 1; i <= count; ++i) {
    const Point root = Between(from, to, i / count);
    canvas.Line(root, Towards(root, Direction(from, to) + 0.75 * kHalfTurn, kLength), kSolid);
  }
}

class Painter {
 public:
  Painter(const Playback& playback, const Projection& projection, const Style& style,
          Canvas& canvas)
      : playback_(playback),
        projection_(projection),
        style_(style),
        canvas_(canvas),
        now_(playback.Now()) {}

  void Draw() {
    // With more trails than this only the last is drawn, or they would hide the bodies.
    constexpr int kMostTrails = 4;
    const auto& shapes = playback_.figure().drawing.shapes();
    const auto trails = std::ranges::count_if(shapes, &v1::Shape::trail);
    for (const v1::Shape& shape : shapes) heaviest_ = std::fmax(heaviest_, now_.Of(shape.mass()));
    if (playback_.figure().is_graph()) DrawPivot(projection_(Point()));
    int hue = 0, trail = 0;
    for (const v1::Shape& shape : shapes) {
      const bool has_trail = shape.trail() && (++trail == trails || trails <= kMostTrails);
      if (has_trail && !shape.points().empty()) DrawTrail(shape.points(0).position(), hue);
      if (now_.Places(shape)) DrawShape(shape, hue);
      if (IsBody(shape)) ++hue;
    }
  }

 private:
  double Dots(const v1::Scalar& length) const {
    return std::abs(now_.Of(length)) * projection_.scale().x;
  }

  void DrawShape(const v1::Shape& shape, int hue) {
    std::vector<Point> points;
    std::vector<double> radii;
    double slack = Dots(shape.length()), depth = 0;
    for (const v1::ShapePoint& point : shape.points()) {
      const Point place = projection_(now_.Of(point.position()));
      const double before = depth;
      depth = point.position().has_depth()
                  ? now_.Of(point.position().depth()) * projection_.scale().x
                  : 0;
      if (!points.empty()) slack -= std::hypot(Distance(points.back(), place), depth - before);
      points.push_back(place);
      radii.push_back(std::fmax(Dots(point.radius()), 0));
    }
    double radius = 0;
    switch (shape.kind()) {
      case v1::SHAPE_KIND_BODY:
      case v1::SHAPE_KIND_BLOCK:
        if (shape.has_solid()) {
          DrawSolid(shape, {Layer::kBody, hue});
        } else {
          radius = DrawBody(shape, points[0], {Layer::kBody, hue});
        }
        break;
      case v1::SHAPE_KIND_POINT:
        canvas_.Dot(points[0], kSolid);
        break;
      case v1::SHAPE_KIND_PULLEY:
        DrawPulley(shape, points[0]);
        break;
      case v1::SHAPE_KIND_PIVOT:
        DrawPivot(points[0]);
        break;
      case v1::SHAPE_KIND_STRING:
        DrawString(points, radii, slack, canvas_);
        break;
      case v1::SHAPE_KIND_SPRING:
        for (size_t i = 1; i < points.size(); ++i) DrawSpring(points[i - 1], points[i], canvas_);
        break;
      case v1::SHAPE_KIND_SURFACE:
        for (size_t i = 1; i < points.size(); ++i) DrawHatching(points[i - 1], points[i], canvas_);
        [[fallthrough]];
      case v1::SHAPE_KIND_ROD:
      case v1::SHAPE_KIND_CURVE:
        for (size_t i = 1; i < points.size(); ++i) {
          canvas_.Line(points[i - 1], points[i],
                       shape.kind() == v1::SHAPE_KIND_CURVE ? kMuted : kSolid);
        }
        break;
      default:
        return;
    }
    const Point middle = Between(points[(points.size() - 1) / 2], points[points.size() / 2], 0.5);
    canvas_.Write({middle.x + radius + 2 * Canvas::kDotsAcross, middle.y},
                  Characters(shape.label(), style_));
  }

  // Returns its radius. A body with no true size looks as heavy as it is.
  double DrawBody(const v1::Shape& shape, Point center, Ink ink) {
    const double share = now_.Of(shape.mass()) / heaviest_;
    double radius = Dots(shape.radius());
    if (!(radius > 0)) radius = kBodyRadius * (share > 0 ? std::cbrt(share) : 0.8);
    radius = std::max(radius, kBodyRadius / 2);
    canvas_.Dot(center, ink);
    if (radius <= kFilledRadius && !style_.unicode) return radius;  // One letter shows it.

    const double angle = -now_.Of(shape.angle());
    const bool is_block = shape.kind() == v1::SHAPE_KIND_BLOCK;
    const double corner = kHalfTurn / 4 + (std::isnan(angle) ? 0 : angle);
    const int rings = radius <= kFilledRadius ? 8 : 1;
    for (int ring = 1; ring <= rings; ++ring) {
      const double size = radius * ring / rings * (is_block ? std::numbers::sqrt2 : 1);
      DrawArc(center, size, corner, 2 * kHalfTurn, ink, canvas_, is_block ? 4 : 48);
    }
    if (!is_block)
      canvas_.Line(center, Towards(center, angle, radius), ink);  // If it has an angle.
    return radius;
  }

  void DrawSolid(const v1::Shape& shape, Ink ink) {
    for (const std::vector<Point>& line : WireframeOf(shape, now_)) {
      for (size_t i = 1; i < line.size(); ++i) {
        canvas_.Line(projection_(line[i - 1]), projection_(line[i]), ink);
      }
    }
  }

  void DrawPulley(const v1::Shape& shape, Point center) {
    constexpr int kSpokes = 3;
    const double radius = Dots(shape.radius()), angle = now_.Of(shape.angle());
    DrawArc(center, radius, 0, 2 * kHalfTurn, kSolid, canvas_);
    for (int i = 0; i < kSpokes; ++i) {
      const double spoke = 2 * kHalfTurn * i / kSpokes - (std::isnan(angle) ? 0 : angle);
      canvas_.Line(center, Towards(center, spoke, radius), kMuted);
    }
  }

  // A small cross, which in ASCII is the sign of one cell.
  void DrawPivot(Point at) {
    const double arm = style_.unicode ? 1 : 0;
    canvas_.Line({at.x - arm, at.y}, {at.x + arm, at.y}, {Layer::kPivot});
    canvas_.Line({at.x, at.y - arm}, {at.x, at.y + arm}, {Layer::kPivot});
  }

  // A trail fades by growing dim and then sparse, so that it does so without colours too. The dots
  // that stay are chosen by the number of their frame, and so stand still.
  void DrawTrail(const v1::Vector& position, int hue) {
    constexpr double kBrightShare = 0.08;
    constexpr double kSolidShare = 0.2;
    constexpr double kSparseShare = 0.55;
    Point newer = projection_(now_.Of(position));
    for (auto frame = playback_.trail().rbegin(); frame != playback_.trail().rend(); ++frame) {
      const double age = (playback_.time() - frame->time) / playback_.trail_seconds();
      const Point place = projection_(frame->values.Of(position));
      if (age < kSolidShare) {
        canvas_.Line(newer, place, {age < kBrightShare ? Layer::kNewTrail : Layer::kTrail, hue});
      } else if (frame->number % (age < kSparseShare ? 2 : 4) == 0) {
        canvas_.Dot(place, {Layer::kOldTrail, hue});
      }
      newer = place;
    }
  }

  const Playback& playback_;
  const Projection& projection_;
  const Style& style_;
  Canvas& canvas_;
  const FrameValues now_;
  double heaviest_ = 0;
};

}  // namespace

void DrawPicture(const Playback& playback, const Projection& projection, const Style& style,
                 Canvas& canvas) {
  Painter(playback, projection, style, canvas).Draw();
}

}  // namespace atwood::cli::watch_internal
