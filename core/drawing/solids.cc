#include "core/drawing/solids.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/drawing/frame_evaluator.h"

namespace atwood::drawing_internal {
namespace {

using Triple = std::array<double, 3>;
using Kind = SolidChoice::Kind;

// Two lengths or squares that differ by less than this share look alike.
constexpr double kAlike = 1e-3;

Components InSpace(Components components) {
  components.resize(3);
  return components;
}

// How a body's mass is spread.
struct Spread {
  bool is_planar = false;
  Triple squares = {};  // s₁, s₂, s₃.
  // In the plane: whether it is known to be a rectangle or a rod, and the axis along which its
  // farthest point mostly lies.
  bool has_corner = false;
  int long_axis = 0;

  double total() const { return squares[0] + squares[1] + squares[2]; }
};

// In the plane, the one moment gives only s₁ + s₂. But a corner (a, b) of a uniform rectangle, or
// the end of a rod, has a² + b² = 3(s₁ + s₂), so a marked point at that distance is taken for one.
Spread PlanarSpread(double gyration_squared, absl::Span<const double> points) {
  Spread spread = {.is_planar = true, .squares = {gyration_squared / 2, gyration_squared / 2, 0}};
  double farthest = 0;
  for (size_t i = 0; i < points.size(); i += 2) {
    const double aa = points[i] * points[i], bb = points[i + 1] * points[i + 1];
    if (spread.has_corner) break;
    spread.has_corner = std::abs(aa + bb - 3 * gyration_squared) < kAlike * gyration_squared;
    if (spread.has_corner) spread.squares = {aa / 3, bb / 3, 0};
    if (spread.has_corner || aa + bb > farthest) spread.long_axis = aa < bb ? 1 : 0;
    farthest = std::max(farthest, aa + bb);
  }
  return spread;
}

// The mass, the moments, and in the plane the origin and the named points, from the centre and
// along the body's axes.
std::vector<Expr> MeasuresOf(const Model& model, const Body& body, Graph& g) {
  const Particle& centre = model.particles[body.particle];
  std::vector<Expr> measures = {centre.mass};
  measures.insert(measures.end(), body.inertia.begin(), body.inertia.end());
  if (body.in_space()) return measures;
  const auto add = [&](const Components& point) {
    Components offset = InSpace(point);
    for (size_t k = 0; k < centre.position.size(); ++k) {
      offset[k] = g.Sub(offset[k], centre.position[k]);
    }
    measures.insert(measures.end(), {g.Dot(offset, body.axes[0]), g.Dot(offset, body.axes[1])});
  };
  add(body.origin);
  for (const BodyPoint& point : body.points) add(point.position);
  return measures;
}

std::vector<Spread> SpreadsOf(const Model& model, const Values& values, Graph& g) {
  std::vector<Expr> formulas;
  std::vector<size_t> starts = {0};
  for (const Body& body : model.bodies) {
    const std::vector<Expr> measures = MeasuresOf(model, body, g);
    formulas.insert(formulas.end(), measures.begin(), measures.end());
    starts.push_back(formulas.size());
  }
  const std::vector<double> all =
      FrameEvaluator(model, values, g, formulas).At(StartingState(values));
  std::vector<Spread> spreads;
  for (size_t i = 0; i < model.bodies.size(); ++i) {
    const auto own = absl::MakeConstSpan(all).subspan(starts[i], starts[i + 1] - starts[i]);
    if (!model.bodies[i].in_space()) {
      spreads.push_back(PlanarSpread(own[1] / own[0], own.subspan(2)));
      continue;
    }
    Spread& spread = spreads.emplace_back();
    for (int k = 0; k < 3; ++k) {
      spread.squares[k] = std::max(0.0, ((own[1] + own[2] + own[3]) / 2 - own[1 + k]) / own[0]);
    }
  }
  return spreads;
}

// By how much the spreads across an axis differ.
double Asymmetry(const Spread& spread, int axis) {
  return std::abs(spread.squares[(axis + 1) % 3] - spread.squares[(axis + 2) % 3]) / spread.total();
}

int MostSymmetricAxis(const Spread& spread) {
  return std::ranges::min({2, 0, 1}, {}, [&](int axis) { return Asymmetry(spread, axis); });
}

Kind KindFor(const Spread& spread) {
  const int axis = MostSymmetricAxis(spread);
  const bool is_round = Asymmetry(spread, axis) < kAlike;
  if (!is_round || (spread.has_corner && axis == 2)) return Kind::kBox;
  return Asymmetry(spread, (axis + 1) % 3) < kAlike ? Kind::kBall : Kind::kCylinder;
}

int AxisFor(Kind kind, const Spread& spread) {
  if (kind == Kind::kBox || kind == Kind::kBall) return 2;
  if (spread.is_planar && (kind == Kind::kRod || kind == Kind::kCone)) return spread.long_axis;
  const auto square = [&](int axis) { return spread.squares[axis]; };
  if (kind == Kind::kRod) return std::ranges::max({2, 0, 1}, {}, square);
  if (kind == Kind::kDisc) return std::ranges::min({2, 0, 1}, {}, square);
  return MostSymmetricAxis(spread);
}

// Along the two axes that follow `axis`, and then along that.
Triple SizesFor(Kind kind, int axis, const Spread& spread) {
  const double a = spread.squares[(axis + 1) % 3], b = spread.squares[(axis + 2) % 3];
  const double c = spread.squares[axis];
  const auto round = [](double radius_squared, double length_squared) {
    const double diameter = 2 * std::sqrt(radius_squared);
    return Triple{diameter, diameter, std::sqrt(length_squared)};
  };
  switch (kind) {
    case Kind::kBall: {
      const double radius_squared = spread.total() * (spread.is_planar ? 2.5 : 5.0 / 3);
      return round(radius_squared, 4 * radius_squared);
    }
    case Kind::kCylinder:
      return round(2 * (a + b), 12 * c);
    case Kind::kDisc:
      return round(2 * (a + b), 0);
    case Kind::kRod:
      return round(0, 12 * (spread.is_planar ? spread.total() : c));
    case Kind::kCone:
      return round(10 * (a + b) / 3, 80 * c / 3);
    default:
      return {std::sqrt(12 * a), std::sqrt(12 * b), std::sqrt(12 * c)};
  }
}

SolidForm FormOf(Kind kind) {
  if (kind == Kind::kBox) return SolidForm::kBox;
  if (kind == Kind::kBall) return SolidForm::kBall;
  return kind == Kind::kCone ? SolidForm::kCone : SolidForm::kCylinder;
}

void Settle(const Body& body, Spread spread, Graph& g, Shape& shape) {
  const SolidChoice& choice = *shape.solid_choice;
  if (!(spread.total() > 0 && std::isfinite(spread.total()))) {
    if (!shape.radius && !shape.length && choice.size.empty()) return;
    spread.squares = {};
  }
  const Kind kind = choice.kind == Kind::kAny ? KindFor(spread) : choice.kind;
  const int axis = choice.axis.value_or(AxisFor(kind, spread));
  Solid solid = {.form = FormOf(kind)};
  const Triple sizes = SizesFor(kind, axis, spread);
  for (int k = 0; k < 3; ++k) {
    solid.axes[k] = body.axes[(axis + 1 + k) % 3];
    solid.sizes[k] = g.Number(sizes[k]);
    if (!choice.is_reversed || k == 0) continue;
    for (Expr& component : solid.axes[k]) component = g.Neg(component);
  }
  std::ranges::copy(choice.size, solid.sizes.begin());
  if (shape.radius) {
    const bool is_all_round = kind == Kind::kBall || kind == Kind::kBox;
    std::fill_n(solid.sizes.begin(), is_all_round ? 3 : 2, g.Mul(g.Number(2), *shape.radius));
  }
  if (shape.length) solid.sizes[2] = *shape.length;
  shape.radius = shape.length = std::nullopt;
  shape.solid = std::move(solid);
}

bool IsStill(const Graph& g, const Components& point) {
  return std::ranges::all_of(point, [&](Expr component) { return g.IsConstant(component); });
}

}  // namespace

void SettleSolids(const Model& model, const Values& values, Drawing& drawing) {
  if (model.bodies.empty()) return;
  const std::vector<Spread> spreads = SpreadsOf(model, values, drawing.graph);
  for (Shape& shape : drawing.shapes) {
    if (!shape.solid_choice) continue;
    const int body = shape.solid_choice->body;
    Settle(model.bodies[body], spreads[body], drawing.graph, shape);
  }
}

void AddBodyPoints(const Model& model, Drawing& drawing) {
  const Graph& g = drawing.graph;
  std::vector<Shape>& shapes = drawing.shapes;
  int marked = 0;
  for (const Body& body : model.bodies) {
    const Components& centre = model.particles[body.particle].position;
    const auto join = [&](const std::string& name, const Components& point) {
      if (model.drawing != nullptr || InSpace(point) == InSpace(centre)) return false;
      shapes.push_back({.name = name, .kind = ShapeKind::kRod, .points = {{point}, {centre}}});
      return true;
    };
    const bool has_stem = join("stem of " + body.name, body.origin);
    const bool has_axle = model.drawing == nullptr && !body.in_space();
    if ((has_stem || has_axle) && IsStill(g, body.origin)) {
      shapes.push_back(
          {.name = "pivot of " + body.name, .kind = ShapeKind::kPivot, .points = {{body.origin}}});
    }
    // A centre that stays in place leaves no trail, so the first point does.
    bool trail = model.drawing == nullptr && IsStill(g, centre);
    for (const BodyPoint& point : body.points) {
      if (++marked > kMaxShapes) break;
      if (std::ranges::find(shapes, point.name, &Shape::name) != shapes.end()) continue;
      join("rod to " + point.name, point.position);
      shapes.push_back({.name = point.name,
                        .kind = ShapeKind::kPoint,
                        .label = model.drawing == nullptr ? point.name : "",
                        .points = {{point.position}},
                        .trail = std::exchange(trail, false)});
    }
  }
}

}  // namespace atwood::drawing_internal
