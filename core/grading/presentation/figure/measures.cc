#include "core/grading/presentation/figure/measures.h"

#include <algorithm>
#include <numbers>
#include <utility>

namespace atwood::figure_internal {
namespace {

// Pairs of these are measured, so a large drawing is labelled only in its first pieces.
constexpr size_t kMostAnchors = 24, kMostArms = 24;

// A straight line that an angle may be measured to.
struct Arm {
  Vector from, to;
  bool is_drawn = true, is_surface = false, is_arrow = false;
  double cost = 0;
};

// A point that a distance may be measured from.
struct Anchor {
  Vector at;
  bool is_body = false, is_centre = false;
  double cost = 0;
  bool is_free_end = false;  // Of a surface. How far that reaches sideways is only for the look.
};

class MeasureList {
 public:
  explicit MeasureList(const Scene& scene) : scene_(scene), size_(SizeOf(scene)) {
    if (size_ == 0) size_ = 1;
    anchors_.push_back({.is_centre = true, .cost = 0.3});
    for (const Piece& piece : scene.pieces) {
      if (!piece.points.empty()) AddPiece(piece);
    }
    anchors_.resize(std::min(anchors_.size(), kMostAnchors));
    arms_.resize(std::min(arms_.size(), kMostArms));
    for (size_t i = 0; i < anchors_.size(); ++i) {
      for (size_t k = i + 1; k < anchors_.size(); ++k) {
        const bool in_order = !anchors_[i].is_body || anchors_[k].is_body;
        AddDistances(anchors_[in_order ? i : k], anchors_[in_order ? k : i]);
      }
    }
    const size_t drawn = arms_.size();
    AddRays();
    for (const Arm& arm : arms_) AddAngles(arm);
    for (size_t i = 0; i < drawn; ++i) {
      for (size_t k = i + 1; k < drawn; ++k) AddBend(arms_[i], arms_[k]);
    }
  }

  std::vector<Measure> Take() && { return std::move(measures_); }

 private:
  using Kind = Mark::Kind;

  bool Meet(const Vector& a, const Vector& b) const { return (a - b).Length() < 1e-9 * size_; }

  bool IsLevel(const Vector& line) const { return std::abs(line.Unit().Dot(scene_.up)) < 1e-6; }

  bool HasBody(const Vector& at) const {
    return std::ranges::any_of(
        anchors_, [&](const Anchor& each) { return each.is_body && Meet(each.at, at); });
  }

  void AddLength(Kind kind, const Vector& from, const Vector& to, double cost) {
    measures_.push_back({{.kind = kind, .from = from, .to = to, .along = (to - from).Unit()},
                         (to - from).Length(),
                         cost});
  }

  void AddPiece(const Piece& piece) {
    const Vector& at = piece.points[0];
    if (piece.is_spot()) {
      const bool is_centre = piece.kind == ShapeKind::kPivot || piece.kind == ShapeKind::kPulley;
      anchors_.push_back({at, IsBody(piece.kind), is_centre});
      AddBody(piece);
    } else if (piece.kind == ShapeKind::kCurve) {
      AddCircle(piece.points);
    } else if (piece.kind == ShapeKind::kForce) {
      arms_.push_back({.from = at,
                       .to = at + piece.vector.Unit() * (size_ / 4),
                       .is_arrow = true,
                       .cost = 0.2});
    } else {
      AddLine(piece);
    }
  }

  void AddLine(const Piece& piece) {
    const bool is_surface = piece.kind == ShapeKind::kSurface;
    for (size_t k = 0; k < piece.points.size(); ++k) {
      const bool is_last = k + 1 == piece.points.size();
      if (is_surface)
        anchors_.push_back({.at = piece.points[k], .cost = 0.2, .is_free_end = k == 0 || is_last});
      if (k == 0) continue;
      const Vector &from = piece.points[k - 1], &to = piece.points[k];
      AddLength(is_surface ? Kind::kDimension : Kind::kSide, from, to, is_surface ? 0.5 : 0);
      if (is_surface && (k == 1 || is_last) && IsLevel(to - from)) measures_.back().value = 0;
      arms_.push_back({from, to, true, is_surface});
    }
  }

  void AddBody(const Piece& piece) {
    const Vector& at = piece.points[0];
    if (piece.kind != ShapeKind::kBlock || piece.solid) {
      constexpr int kSpokes = 8;
      const Axes plane = piece.solid && piece.solid != SolidForm::kBall && scene_.in_space
                             ? *piece.axes
                             : Scene().axes;
      const Vector centre =
          piece.solid == SolidForm::kCone ? at + plane[2] * (piece.sizes[2] / 4) : at;
      Mark mark{.kind = Kind::kRadius, .at = centre};
      for (int k = 0; k < kSpokes; ++k) {
        const double angle = 0.6 + 2 * std::numbers::pi * k / kSpokes;
        mark.rim.push_back(centre + (plane[0] * std::cos(angle) + plane[1] * std::sin(angle)) *
                                        piece.radius);
      }
      measures_.push_back({std::move(mark), piece.radius, -0.1});
    }
    if (!piece.solid) return;
    const double behind = piece.solid == SolidForm::kCone ? 0.75 : 0.5;
    for (size_t k = piece.solid == SolidForm::kBox ? 0 : 2; k < 3; ++k) {
      const Vector edge = (*piece.axes)[k] * piece.sizes[k], end = at - edge * behind;
      AddLength(Kind::kDimension, end, end + edge, -0.1);
      arms_.push_back({.from = end, .to = end + edge, .cost = 0.1});
    }
  }

  // A curve that is no circle has the radius 0.
  void AddCircle(const std::vector<Vector>& points) {
    const Vector a = points[points.size() / 3] - points[0];
    const Vector b = points[2 * points.size() / 3] - points[0], normal = a.Cross(b);
    const Vector centre =
        points[0] + (b * a.Dot(a) - a * b.Dot(b)).Cross(normal) * (0.5 / normal.Dot(normal));
    const double radius = (points[0] - centre).Length();
    const bool is_circle = radius < 2 * size_ && std::ranges::all_of(
                                                     points,
                                                     [&](const Vector& point) {
                                                       return std::abs((point - centre).Length() -
                                                                       radius) < 1e-7 * radius;
                                                     });
    Mark mark{.kind = Kind::kRadius, .at = centre};
    for (size_t k = 5; k < points.size(); k += 6) mark.rim.push_back(points[k]);
    measures_.push_back({std::move(mark), is_circle ? radius : 0, 0.05});
    anchors_.push_back({.at = is_circle ? centre : Vector(), .is_centre = true, .cost = 0.25});
  }

  void AddDistances(const Anchor& a, const Anchor& b) {
    const Vector gap = b.at - a.at;
    const double cost = 1 + a.cost + b.cost;
    const size_t first = measures_.size();
    const auto lies_along = [&](const Vector& line) {
      return line.Length() > 0 && gap.Unit().Cross(line.Unit()).Length() < 1e-6;
    };
    const bool is_ray =
        a.is_centre && b.is_body && !lies_along(scene_.up) && !lies_along(scene_.axes[0]) &&
        std::ranges::none_of(arms_, [&](const Arm& arm) { return lies_along(arm.to - arm.from); });
    AddLength(is_ray ? Kind::kRay : Kind::kDimension, a.at, b.at, is_ray ? cost - 0.35 : cost);
    for (size_t k = 0; k < (scene_.in_space ? 3 : 2); ++k) {
      const Vector& axis = scene_.axes[k];
      measures_.push_back({{.kind = Kind::kDimension, .from = a.at, .to = b.at, .along = axis},
                           std::abs(gap.Dot(axis)),
                           cost + 0.01 + gap.Across(axis).Length() / size_});
    }
    // The distance from a vertical axis.
    if (scene_.in_space) AddLength(Kind::kRay, b.at - gap.Across(scene_.up), b.at, cost + 0.5);
    for (size_t k = first; k < measures_.size() && (a.is_free_end || b.is_free_end); ++k) {
      if (IsLevel(measures_[k].mark.along)) measures_[k].value = 0;
    }
  }

  void AddRays() {
    for (const Anchor& centre : anchors_) {
      for (const Anchor& body : anchors_) {
        if (!centre.is_centre || !body.is_body || arms_.size() >= 2 * kMostArms) continue;
        // From a pivot it is as natural as a drawn line.
        arms_.push_back({.from = centre.at,
                         .to = body.at,
                         .is_drawn = false,
                         .cost = centre.cost == 0 ? 0.08 : 2 + centre.cost});
      }
    }
  }

  // `along` is zero if the arm is drawn already, and otherwise reaches its end.
  void AddAngle(const Vector& at, const Vector& reference, const Vector& arm, bool is_drawn,
                double cost) {
    const bool exists = arm.Length() > 1e-9 * size_ && reference.Length() > 0;
    measures_.push_back({{.kind = Kind::kAngle,
                          .at = at,
                          .from = reference.Unit(),
                          .to = arm,
                          .along = is_drawn ? Vector() : arm},
                         exists ? reference.AngleTo(arm) : 0,
                         cost});
  }

  void AddAngles(const Arm& arm) {
    const Vector &up = scene_.up, &right = scene_.axes[0];
    for (const bool reversed : {false, true}) {
      const Vector at = reversed ? arm.to : arm.from, line = (reversed ? arm.from : arm.to) - at;
      // A slope is marked at its foot, and a link at the end that is no body.
      const bool is_natural = arm.is_surface ? line.Dot(up) > 0
                              : arm.is_arrow ? !reversed
                                             : !HasBody(at);
      const double cost =
          arm.cost + (is_natural ? 0 : 0.5) + (reversed ? 0.05 : 0) - (Meet(at, {}) ? 0.06 : 0);
      for (const double sign : {-1, 1}) {
        AddAngle(at, up * sign, line, arm.is_drawn, cost);
        AddAngle(at, scene_.in_space ? line.Across(up) * sign : right * sign, line, arm.is_drawn,
                 cost);
      }
      if (!scene_.in_space) continue;
      // The azimuth, in the level plane of the far end.
      AddAngle(at + up * line.Dot(up), right, line.Across(up), false, cost + 1);
      measures_.back().mark.rim = {at};
    }
  }

  void AddBend(const Arm& first, const Arm& second) {
    const Vector onward = first.to - first.from;
    const Vector line = Meet(first.to, second.from) ? second.to - second.from : Vector();
    for (const double sign : {-1, 1}) AddAngle(first.to, onward * sign, line, true, 0.8);
  }

  const Scene& scene_;
  double size_;
  std::vector<Anchor> anchors_;
  std::vector<Arm> arms_;
  std::vector<Measure> measures_;
};

}  // namespace

std::vector<Measure> MeasuresOf(const Scene& scene) { return MeasureList(scene).Take(); }

double SizeOf(const Scene& scene) {
  std::optional<Vector> low, high;
  for (const Piece& piece : scene.pieces) {
    const double reach = std::max(piece.radius, std::ranges::max(piece.sizes) / 2);
    for (const Vector& point : piece.points) {
      const Vector a = low.value_or(point), b = high.value_or(point);
      low = {std::min(a.x, point.x - reach), std::min(a.y, point.y - reach)};
      high = {std::max(b.x, point.x + reach), std::max(b.y, point.y + reach)};
    }
  }
  return low ? Vector{high->x - low->x, high->y - low->y}.Length() : 0;
}

}  // namespace atwood::figure_internal
