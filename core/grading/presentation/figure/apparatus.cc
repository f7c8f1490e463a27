#include "core/grading/presentation/figure/apparatus.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace atwood::figure_internal {
namespace {

constexpr double kWholeTurn = 2 * std::numbers::pi;
constexpr Pen kBodyPen = {.fill = "#dbe5f0"}, kFacePen = {.width = 1.2, .fill = "#eef3f8"};
constexpr Pen kWheelPen = {.fill = "#f0f0f0"}, kDotPen = {.width = 1, .fill = "#1a1a1a"};

// A round solid's rim, `height` along its axis from its centre of mass.
std::vector<Vector> Rim(const Piece& piece, double height) {
  constexpr int kCorners = 48;
  const Axes& axes = *piece.axes;
  std::vector<Vector> rim;
  for (int k = 0; k < kCorners; ++k) {
    const Point spoke = std::polar(piece.radius, kWholeTurn * k / kCorners);
    rim.push_back(piece.points[0] + axes[2] * height + axes[0] * spoke.real() +
                  axes[1] * spoke.imag());
  }
  return rim;
}

struct Face {
  Vector normal;
  std::vector<Vector> corners;
};

// The flat faces of a box, a cylinder or a cone, whose tip counts as one.
std::vector<Face> FacesOf(const Piece& piece) {
  const Axes& axes = *piece.axes;
  const double length = piece.sizes[2];
  if (piece.solid == SolidForm::kCylinder) {
    return {{axes[2], Rim(piece, length / 2)}, {axes[2] * -1, Rim(piece, -length / 2)}};
  }
  if (piece.solid == SolidForm::kCone) {
    return {{axes[2], Rim(piece, length / 4)}, {{}, {piece.points[0] - axes[2] * (0.75 * length)}}};
  }
  std::vector<Face> faces;
  const auto half = [&](size_t k) { return axes[k % 3] * (piece.sizes[k % 3] / 2); };
  for (size_t k = 0; k < 3; ++k) {
    for (const double sign : {-1, 1}) {
      const Vector middle = piece.points[0] + half(k) * sign, a = half(k + 1), b = half(k + 2);
      faces.push_back(
          {axes[k] * sign, {middle + a + b, middle + a - b, middle - a - b, middle - a + b}});
    }
  }
  return faces;
}

bool HasFaces(const Piece& piece) { return piece.solid && piece.solid != SolidForm::kBall; }

// The convex hull, by Andrew's monotone chain.
Path Outline(Path points) {
  std::ranges::sort(points, {}, [](Point p) { return std::pair(p.real(), p.imag()); });
  Path hull;
  for (int pass = 0; pass < 2; ++pass) {
    const size_t start = hull.size();
    for (const Point p : points) {
      while (hull.size() >= start + 2 &&
             Dot((hull.back() - hull[hull.size() - 2]) * kLeft, p - hull.back()) <= 1e-9) {
        hull.pop_back();
      }
      hull.push_back(p);
    }
    hull.pop_back();
    std::ranges::reverse(points);
  }
  return hull;
}

class ApparatusPainter {
 public:
  ApparatusPainter(const Scene& scene, const Layout& layout, Canvas& canvas)
      : scene_(scene), layout_(layout), canvas_(canvas) {}

  void Paint(const Piece& piece) {
    const Path path = PathOf(piece.points);
    switch (piece.kind) {
      case ShapeKind::kSurface:
        return Surface(path);
      case ShapeKind::kCurve:
        return canvas_.Stroke(path, {.width = 1.8, .colour = "#444"});
      case ShapeKind::kRod:
        return canvas_.Stroke(path, {.width = 2.4});
      case ShapeKind::kString:
        return String(piece, path);
      case ShapeKind::kSpring:
        for (size_t k = 1; k < path.size(); ++k) Spring(path[k - 1], path[k]);
        return;
      case ShapeKind::kPulley:
        canvas_.Circle(path[0], layout_.RadiusOf(piece), kWheelPen);
        return canvas_.Circle(path[0], 2, kDotPen);
      case ShapeKind::kPivot:
        return canvas_.Circle(path[0], 3.5, {.fill = "#fff"});
      case ShapeKind::kPoint:
        return canvas_.Circle(path[0], 2, kDotPen);
      case ShapeKind::kForce:
        return canvas_.Arrow({path[0], layout_.TipOf(piece)}, {.width = 1.8, .colour = "#a32a1e"});
      case ShapeKind::kBody:
      case ShapeKind::kBlock:
        return HasFaces(piece) ? Solid(piece) : Body(piece, path[0]);
    }
  }

 private:
  Path PathOf(const std::vector<Vector>& points) const {
    Path path;
    for (const Vector& point : points) path.push_back(layout_.At(point));
    return path;
  }

  // Hatched on its right.
  void Surface(const Path& path) {
    constexpr double kSpacing = 8, kDepth = 6.5;
    // A long zigzag is hatched only at first.
    constexpr int kMostStrokes = 400;
    int strokes = 0;
    double next = kDepth;
    for (size_t k = 1; k < path.size(); ++k) {
      const Point along = Direction(path[k] - path[k - 1]);
      const double length = std::abs(path[k] - path[k - 1]);
      for (; next <= length && strokes < kMostStrokes; ++strokes) {
        const Point at = path[k - 1] + along * next;
        next += kSpacing;
        canvas_.Stroke({at, at + along * Point(-kDepth, -kDepth)},
                       {.width = 0.7, .colour = "#666"});
      }
      next -= length;
    }
    canvas_.Stroke(path, {});
  }

  // It leaves each pulley along a tangent, and goes round on the outside of its bend.
  void String(const Piece& piece, const Path& centres) {
    std::vector<double> radii(centres.size());  // Positive where it goes round anticlockwise.
    for (size_t k = 1; k + 1 < centres.size(); ++k) {
      const double bend = Dot((centres[k] - centres[k - 1]) * kLeft, centres[k + 1] - centres[k]);
      radii[k] = std::abs(layout_.Along({piece.wraps[k]})) * (bend > 0 ? 1 : -1);
    }
    Path path;
    for (size_t k = 1; k < centres.size(); ++k) {
      const Point gap = centres[k] - centres[k - 1];
      const double sine = (radii[k] - radii[k - 1]) / std::max(std::abs(gap), 1e-9);
      const Point right =
          -kLeft * Direction(gap) * std::polar(1.0, -std::asin(std::clamp(sine, -1.0, 1.0)));
      const double radius = radii[k - 1];
      if (radius != 0) {
        const Point entry = path.back() - centres[k - 1];
        double sweep = std::arg(right * radius / entry);
        if (sweep * radius < 0 && std::abs(sweep) > 1e-6)
          sweep += std::copysign(kWholeTurn, radius);
        std::ranges::copy(Arc(centres[k - 1], std::abs(radius), std::arg(entry), sweep),
                          std::back_inserter(path));
      }
      path.insert(path.end(), {centres[k - 1] + right * radius, centres[k] + right * radii[k]});
    }
    canvas_.Stroke(path, {.width = 1.2});
  }

  void Spring(Point from, Point to) {
    constexpr double kLead = 9, kHalfWidth = 6.5;
    const Point along = Direction(to - from);
    const double length = std::abs(to - from),
                 start = std::min(layout_.RadiusAt(from) + kLead, 0.4 * length);
    const double coiled = length - start - std::min(layout_.RadiusAt(to) + kLead, 0.4 * length);
    const int corners = 2 * std::clamp(static_cast<int>(coiled / 14), 4, 10);
    Path path = {from, from + along * start};
    for (int k = 0; k < corners; ++k) {
      path.push_back(from + along * Point(start + coiled * (k + 0.5) / corners,
                                          k % 2 == 0 ? kHalfWidth : -kHalfWidth));
    }
    path.insert(path.end(), {from + along * (start + coiled), to});
    canvas_.Stroke(path, {.width = 1.3});
  }

  void Body(const Piece& piece, Point centre) {
    const double radius = layout_.RadiusOf(piece);
    if (piece.kind == ShapeKind::kBody || piece.solid)
      return canvas_.Circle(centre, radius, kBodyPen);
    const Point side = piece.axes ? Point((*piece.axes)[0].x, (*piece.axes)[0].y) : 1;
    const Point corner = side * Point(radius, radius);
    canvas_.Stroke(
        {centre + corner, centre + corner * kLeft, centre - corner, centre - corner * kLeft},
        kBodyPen);
  }

  void Solid(const Piece& piece) {
    const std::vector<Face> faces = FacesOf(piece);
    Path corners;
    for (const Face& face : faces)
      std::ranges::copy(PathOf(face.corners), std::back_inserter(corners));
    const Path outline = Outline(corners);
    // A rod with no thickness needs a heavier line.
    canvas_.Stroke(outline, outline.size() > 2 ? kBodyPen : Pen{.width = 5, .colour = "#66788c"});
    for (const Face& face : faces) {
      if (scene_.in_space && face.normal.z > 1e-6) canvas_.Stroke(PathOf(face.corners), kFacePen);
    }
  }

  const Scene& scene_;
  const Layout& layout_;
  Canvas& canvas_;
};

// Pieces are painted in rising order of this, so that a link ends under a body but on a solid.
int LayerOf(const Piece& piece) {
  if (piece.kind == ShapeKind::kSurface || piece.kind == ShapeKind::kCurve) return 0;
  if (piece.kind == ShapeKind::kPulley || piece.solid) return 1;
  if (!piece.is_spot()) return 2;
  return IsBody(piece.kind) ? 3 : 4;
}

}  // namespace

Layout::Layout(const Scene& scene, absl::Span<const Mark> marks) : scene_(scene) {
  constexpr double kWidth = 400, kHeight = 280;
  std::vector<double> xs, ys;
  const auto include = [&](const Vector& point, double radius = 0) {
    xs.insert(xs.end(), {point.x - radius, point.x + radius});
    ys.insert(ys.end(), {point.y - radius, point.y + radius});
  };
  for (const Piece& piece : scene.pieces) {
    if (piece.points.empty()) continue;
    heaviest_ = std::max(heaviest_, piece.mass);
    for (const Vector& point : piece.points) include(point, HasFaces(piece) ? 0 : piece.radius);
    for (const Face& face : HasFaces(piece) ? FacesOf(piece) : std::vector<Face>()) {
      for (const Vector& corner : face.corners) include(corner);
    }
  }
  for (const Mark& mark : marks) {
    if (mark.kind == Mark::Kind::kDimension || mark.kind == Mark::Kind::kRay) {
      include(mark.from);
      include(mark.to);
    } else if (mark.kind == Mark::Kind::kAngle || mark.kind == Mark::Kind::kAxis) {
      include(mark.at);
    }
  }
  if (xs.empty()) return;
  const auto [left, right] = std::ranges::minmax(xs);
  const auto [bottom, top] = std::ranges::minmax(ys);
  middle_ = Point(left + right, bottom + top) / 2.0;
  const double extent = std::max((right - left) / kWidth, (top - bottom) / kHeight);
  if (extent > 1e-100) scale_ = 1 / extent;
}

double Layout::RadiusOf(const Piece& piece) const {
  constexpr double kLeast = 4, kLight = 13, kHeavy = 19;
  if (piece.solid == SolidForm::kBox) return scale_ * std::min(piece.sizes[0], piece.sizes[1]) / 2;
  if (piece.radius > 0 || piece.solid) return std::max(kLeast, scale_ * piece.radius);
  if (!IsBody(piece.kind)) return kLeast;
  return std::max(kLight, piece.mass > 0 ? kHeavy * std::cbrt(piece.mass / heaviest_) : 15);
}

double Layout::RadiusAt(Point at) const {
  const auto body = std::ranges::find_if(scene_.pieces, [&](const Piece& piece) {
    return piece.is_spot() && IsBody(piece.kind) && std::norm(At(piece.points[0]) - at) < 1;
  });
  return body == scene_.pieces.end() ? 0 : RadiusOf(*body);
}

Point Layout::TipOf(const Piece& force) const {
  constexpr double kLength = 46;
  const Point at = At(force.points[0]);
  return at + Point(force.vector.Unit().x, force.vector.Unit().y) * (kLength + RadiusAt(at));
}

void PaintApparatus(const Scene& scene, const Layout& layout, Canvas& canvas) {
  std::vector<const Piece*> order;
  for (const Piece& piece : scene.pieces) {
    if (!piece.points.empty()) order.push_back(&piece);
  }
  std::ranges::stable_sort(
      order, {}, [](const Piece* piece) { return std::pair(LayerOf(*piece), piece->points[0].z); });
  ApparatusPainter painter(scene, layout, canvas);
  for (const Piece* piece : order) painter.Paint(*piece);
}

}  // namespace atwood::figure_internal
