#include "core/drawing/sketch.h"

#include <algorithm>
#include <utility>

#include "core/formula/graph/legendre.h"
#include "core/mechanics/equations/equations.h"

namespace atwood {
namespace {

void ListFormulas(const Shape& shape, std::vector<Expr>& formulas) {
  const auto add = [&](absl::Span<const Expr> more) {
    formulas.insert(formulas.end(), more.begin(), more.end());
  };
  for (const ShapePoint& point : shape.points) {
    add(point.position);
    formulas.push_back(point.radius);
  }
  add(shape.vector);
  if (shape.solid) {
    for (const Components& axis : shape.solid->axes) add(axis);
    add(shape.solid->sizes);
  }
  for (const std::optional<Expr>& each : {shape.mass, shape.radius, shape.angle, shape.length}) {
    if (each) formulas.push_back(*each);
  }
}

// Where a support is driven, the system moves even when every rate is zero, and the energy column
// is not T + V.
bool IsDriven(const Model& model, Graph& g) {
  const auto moves = [&](Expr component) { return g.Uses(component, kTime); };
  return !g.IsConstant(AtRest(model, g, {model.kinetic})[0]) ||
         std::ranges::any_of(model.particles, [&](const Particle& particle) {
           return std::ranges::any_of(particle.position, moves);
         });
}

// The energy that the system would have with every velocity zero. In a magnetic field the momenta
// are then not zero, so a quadratic Hamiltonian is taken back to its Lagrangian.
Expr EnergyAtRest(const Model& model, Graph& g) {
  if (model.canonical) {
    const std::vector<Expr> momenta = EachCoordinate(model, &Coordinate::rate);
    Graph trial = g;  // A large model may exhaust it.
    const auto at_rest =
        LegendreTransform(trial, model.energy, momenta, std::vector<Expr>(momenta.size()));
    if (at_rest && !trial.exhausted()) {
      g = std::move(trial);
      return g.Neg(at_rest->function);
    }
  }
  return g.Neg(AtRest(model, g, {model.lagrangian})[0]);
}

}  // namespace

absl::StatusOr<Sketch> Sketch::Make(const Model& model, const Values& values) {
  auto [drawing, space] = drawing_internal::Project(model, values);
  Graph& g = drawing.graph;
  Sketch sketch;
  sketch.shapes_ = std::move(drawing.shapes);
  sketch.space_ = space;
  if (!g.Uses(model.unsplit, kRate) && IsDriven(model, g)) {
    sketch.potential_ = AtRest(model, g, {g.Sub(model.potential, model.unsplit)})[0];
    sketch.kinetic_ = model.kinetic;
  } else {
    sketch.potential_ = EnergyAtRest(model, g);
    sketch.kinetic_ = g.Sub(g.Symbol("energy", kAuxiliary), sketch.potential_);
  }
  if (g.exhausted()) return TooLarge(model);

  std::vector<Expr> all = {sketch.kinetic_, sketch.potential_}, changing;
  for (const Shape& shape : sketch.shapes_) ListFormulas(shape, all);
  const std::vector<double> constants = FrameEvaluator(model, values, g, all).At({});
  for (size_t i = 0; i < all.size(); ++i) {
    const auto [entry, added] = sketch.numbers_.try_emplace(all[i], Number{constants[i]});
    if (!added || g.IsConstant(all[i])) continue;
    entry->second = {.series = sketch.series_++};
    changing.push_back(all[i]);
  }
  sketch.evaluator_.emplace(model, values, g, changing);
  return sketch;
}

}  // namespace atwood
