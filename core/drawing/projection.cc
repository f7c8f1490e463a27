#include "core/drawing/projection.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/drawing/frame_evaluator.h"
#include "core/drawing/links.h"
#include "core/drawing/solids.h"

namespace atwood::drawing_internal {
namespace {

constexpr size_t kMostParticles = kMaxCoordinates;
// From where three dimensions are seen: a little to the side, and from above.
constexpr double kAzimuth = 25 * std::numbers::pi / 180, kElevation = 24 * std::numbers::pi / 180;

void AddParticles(const Model& model, absl::Span<const Particle> particles, Drawing& drawing) {
  Graph& g = drawing.graph;
  std::vector<Shape>& shapes = drawing.shapes;
  for (const Particle& particle : particles) {
    auto body = std::ranges::find_if(shapes, [&](const Shape& shape) {
      return IsBody(shape.kind) && shape.name == particle.name;
    });
    const auto rigid = std::ranges::find(model.bodies, particle.name, &Body::name);
    const auto index = static_cast<int>(rigid - model.bodies.begin());
    const bool has_parts = std::ranges::any_of(shapes, [&](const Shape& shape) {
      return shape.solid_choice && shape.solid_choice->body == index;
    });
    if (body == shapes.end() && !has_parts) {
      const bool is_named = g[particle.mass].op == Op::kSymbol && rigid == model.bodies.end();
      body = shapes.insert(body, {.name = particle.name,
                                  .label = is_named ? g.NameOf(particle.mass) : "",
                                  .points = {{particle.position}},
                                  .mass = particle.mass,
                                  .trail = true});
      if (rigid != model.bodies.end()) body->solid_choice = {.body = index};
    }
    const bool is_redrawn = body != shapes.end() && !body->solid_choice;
    const std::vector<ShapePoint> at = {is_redrawn ? body->points[0]
                                                   : ShapePoint{particle.position}};
    Components weight = model.gravity;
    for (Expr& component : weight) component = g.Mul(particle.mass, component);
    for (const auto& [name, vector] :
         {std::pair("weight", weight), std::pair("force", particle.force)}) {
      if (vector.empty()) continue;
      shapes.push_back({.name = std::string(name) + " on " + particle.name,
                        .kind = ShapeKind::kForce,
                        .label = name,
                        .points = at,
                        .vector = vector});
    }
  }
}

// Which component points up, and with which sign.
struct Upright {
  size_t dimensions = 2, axis = 1;
  double sign = 1;
};

Upright FindUpright(const Model& model, const Values& values, const Drawing& drawing) {
  Upright up;
  for (const Shape& shape : drawing.shapes) {
    for (const ShapePoint& point : shape.points) {
      up.dimensions = std::max(up.dimensions, point.position.size());
    }
  }
  for (const Body& body : model.bodies) {
    if (body.in_space()) up.dimensions = 3;
  }
  up.axis = up.dimensions - 1;
  if (model.drawing != nullptr) return up;
  const std::vector<double> gravity =
      FrameEvaluator(model, values, model.graph, model.gravity).At({});
  double strongest = 0;
  for (size_t k = 0; k < std::min(gravity.size(), up.dimensions); ++k) {
    if (!(std::abs(gravity[k]) > strongest)) continue;
    strongest = std::abs(gravity[k]);
    up.axis = k;
    up.sign = gravity[k] < 0 ? 1 : -1;
  }
  return up;
}

// The directions in the picture of the model's axes. In space this is a rotation, and never a
// reflection, which would reverse every spin.
std::array<ViewVector, 3> AxesInView(const Upright& up) {
  std::array<ViewVector, 3> axes = {};
  if (up.dimensions == 2) {
    axes[1 - up.axis][0] = axes[2][2] = 1;
    axes[up.axis][1] = up.sign;
    return axes;
  }
  const double c = std::cos(kAzimuth), s = std::sin(kAzimuth);
  const double level = std::cos(kElevation), tilt = std::sin(kElevation);
  const size_t first = up.axis == 0 ? 1 : 0, second = 3 - up.axis - first;
  const double hand = up.axis == 1 ? -up.sign : up.sign;
  axes[first] = {c, -s * tilt, s * level};
  axes[second] = {hand * s, hand * c * tilt, -hand * c * level};
  axes[up.axis] = {0, up.sign * level, up.sign * tilt};
  return axes;
}

// Components after the first `count` are left out.
void Turn(const std::array<ViewVector, 3>& axes, size_t count, Graph& g, Components& vector) {
  Components turned(3);
  for (size_t k = 0; k < std::min(count, vector.size()); ++k) {
    for (size_t i = 0; i < 3; ++i) {
      turned[i] = g.Add(turned[i], g.Mul(g.Number(axes[k][i]), vector[k]));
    }
  }
  vector = turned;
}

// A rigid body hangs by its origin.
Drawing LinksOf(const Model& model, const Values& values, absl::Span<const Particle> particles) {
  std::vector<Particle> joints(particles.begin(), particles.end());
  for (const Body& body : model.bodies) {
    if (body.particle < std::ssize(joints)) joints[body.particle].position = body.origin;
  }
  Drawing drawing = {model.graph};
  drawing.shapes = FindLinks(model, values, joints, drawing.graph);
  return drawing;
}

}  // namespace

Projection Project(const Model& model, const Values& values) {
  const auto particles = absl::MakeConstSpan(model.particles).subspan(0, kMostParticles);
  Projection projection = {model.drawing != nullptr ? *model.drawing
                                                    : LinksOf(model, values, particles)};
  Drawing& drawing = projection.drawing;
  AddParticles(model, particles, drawing);
  AddBodyPoints(model, drawing);
  SettleSolids(model, values, drawing);
  const Upright up = FindUpright(model, values, drawing);
  const std::array<ViewVector, 3> axes = AxesInView(up);
  if (up.dimensions == 3) {
    projection.space = {{0, std::cos(kElevation), std::sin(kElevation)}, axes};
  }
  for (Shape& shape : drawing.shapes) {
    for (ShapePoint& point : shape.points) Turn(axes, up.dimensions, drawing.graph, point.position);
    if (!shape.vector.empty()) Turn(axes, up.dimensions, drawing.graph, shape.vector);
    if (!shape.solid) continue;
    for (Components& axis : shape.solid->axes) Turn(axes, 3, drawing.graph, axis);
  }
  return projection;
}

}  // namespace atwood::drawing_internal
