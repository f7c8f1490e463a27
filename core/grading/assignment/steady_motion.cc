#include "core/grading/assignment/steady_motion.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

namespace atwood {

absl::Status CheckCyclic(Model& model, absl::Span<const SteadyCoordinate> steady, size_t index,
                         Point parameters) {
  Graph& g = model.graph;
  Allowance allowance(10'000'000);
  // By value, since cos²φ + sin²φ uses φ. The state is near the motion, but is no special one.
  Point& point = parameters;
  Assign(g, {model.time}, {Ball(0.618)}, point);
  for (size_t i = 0; i < steady.size(); ++i) {
    const Coordinate& q = model.coordinates[i];
    Row state = Circuit(g, {steady[i].position, steady[i].rate}).At(point, allowance);
    for (Ball& each : state) each += Ball((each.size() + 0.1) / (100.5 + static_cast<double>(i)));
    Assign(g, {q.position, q.rate}, state, point);
  }
  const auto is_nonzero = [&](Expr formula) {
    const Ball value = Circuit(g, {formula}).At(point, allowance)[0];
    return value.finite() && !value.lost();
  };
  const auto uses = [&](Expr formula, Expr symbol) {
    return is_nonzero(Gradient(g, formula, {symbol})[0]);
  };

  const Coordinate& q = model.coordinates[index];
  const auto fault = [&](const std::string& reason) {
    return BadInput({}, absl::StrCat(Quoted(q.name), " is not cyclic: ", reason),
                    "`about` takes rates only for coordinates whose momenta are conserved");
  };
  if (uses(model.lagrangian, q.position)) return fault("the Lagrangian depends on it");
  if (is_nonzero(q.force)) return fault("a force acts along it");
  for (const Coordinate& other : model.coordinates) {
    if (uses(other.force, q.position)) {
      return fault("the force on " + Quoted(other.name) + " depends on it");
    }
  }
  for (const Constraint& constraint : model.constraints) {
    if (uses(constraint.function, q.position) || uses(constraint.function, q.rate)) {
      return fault("the constraint " + Quoted(constraint.name) + " acts on it");
    }
  }
  for (const Friction& friction : model.frictions) {
    for (const Expr slip : friction.slip) {
      if (uses(slip, q.rate)) return fault("the friction " + Quoted(friction.name) + " acts on it");
    }
  }
  return absl::OkStatus();
}

void HoldMomenta(absl::Span<const SteadyCoordinate> steady, Model& model) {
  Graph& g = model.graph;
  absl::flat_hash_map<Expr, Expr> on_motion;
  for (size_t i = 0; i < steady.size(); ++i) {
    on_motion[model.coordinates[i].position] = steady[i].position;
    on_motion[model.coordinates[i].rate] = steady[i].rate;
  }
  for (size_t i = 0; i < steady.size(); ++i) {
    if (!steady[i].cyclic) continue;
    const Coordinate& q = model.coordinates[i];
    const Expr momentum = Gradient(g, model.lagrangian, {q.rate})[0];
    const Expr held = g.Substitute({momentum}, on_motion)[0];
    model.constraints.push_back({"", q.key, g.Symbol("", kAuxiliary), ConstraintKind::kVelocity,
                                 momentum, held, g.Sub(momentum, held)});
  }
}

}  // namespace atwood
