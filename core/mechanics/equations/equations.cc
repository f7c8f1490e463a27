#include "core/mechanics/equations/equations.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/formula/graph/simplify.h"
#include "core/kernel/tape/lowering.h"

namespace atwood {
namespace {

// Enough for a chain of about 50 pendulums, and at most some 0.1 s.
constexpr int64_t kSimplifyingEffort = 500'000;

// The derivatives of one form of the Lagrangian.
struct Derivatives {
  std::vector<Expr> momenta;
  SymmetricMatrix mass_matrix;
  std::vector<Expr> gradient;  // ∂L/∂q, then ∂L/∂t.
};

Derivatives Differentiate(const Model& model, Graph& graph, Expr lagrangian) {
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  std::vector<Expr> positions = EachCoordinate(model, &Coordinate::position);
  positions.push_back(model.time);
  const int n = static_cast<int>(rates.size());
  Derivatives derivatives{Gradient(graph, lagrangian, rates), SymmetricMatrix(n),
                          Gradient(graph, lagrangian, positions)};
  for (int i = 0; i < n; ++i) {
    const std::vector<Expr> row = Gradient(graph, derivatives.momenta[i], rates);
    for (int j = 0; j <= i; ++j) derivatives.mass_matrix(i, j) = row[j];
  }
  return derivatives;
}

// Replaces `formulas` by `other` if that is cheaper, given that `beside` is evaluated with them.
void KeepCheaper(const Graph& graph, std::vector<Expr>& formulas,
                 std::optional<std::vector<Expr>> other, const std::vector<Expr>& beside) {
  const auto cost = [&](std::vector<Expr> all) {
    all.insert(all.end(), beside.begin(), beside.end());
    return CostOf(graph, all);
  };
  if (other && cost(*other) <= cost(formulas)) formulas = *std::move(other);
}

void Simplify(const Model& model, Graph& graph, Derivatives& best) {
  Effort effort{kSimplifyingEffort};
  const auto lagrangian = SimplifyForSpeed(graph, {model.lagrangian}, effort);
  if (!lagrangian) return;
  const Derivatives other = Differentiate(model, graph, lagrangian->front());
  std::vector<Expr>& mass = best.mass_matrix.entries;
  KeepCheaper(graph, mass, other.mass_matrix.entries, {});
  KeepCheaper(graph, mass, SimplifyForSpeed(graph, other.mass_matrix.entries, effort), {});
  KeepCheaper(graph, best.momenta, other.momenta, {});
  // A derivative that simplifies to zero is exactly zero, whichever form is kept for the rest.
  for (size_t i = 0; i < best.gradient.size(); ++i) {
    if (other.gradient[i].is_zero()) best.gradient[i] = {};
  }
  KeepCheaper(graph, best.gradient, other.gradient, mass);
  KeepCheaper(graph, best.gradient, SimplifyForSpeed(graph, other.gradient, effort), mass);
}

// The state holds the momenta themselves, so the mass matrix is the identity.
Derivatives DifferentiateCanonical(const Model& model, Graph& graph) {
  std::vector<Expr> positions = EachCoordinate(model, &Coordinate::position);
  const int n = static_cast<int>(positions.size());
  positions.push_back(model.time);
  Derivatives derivatives{EachCoordinate(model, &Coordinate::rate), SymmetricMatrix(n),
                          Gradient(graph, model.lagrangian, positions)};
  for (int i = 0; i < n; ++i) derivatives.mass_matrix(i, i) = graph.Number(1);
  return derivatives;
}

}  // namespace

Equations DeriveEquations(const Model& model, Graph& graph, bool simplify) {
  Derivatives derivatives = model.canonical ? DifferentiateCanonical(model, graph)
                                            : Differentiate(model, graph, model.lagrangian);
  if (simplify && !model.canonical) Simplify(model, graph, derivatives);
  Equations equations{std::move(derivatives.momenta), std::move(derivatives.mass_matrix)};
  equations.power = graph.Neg(derivatives.gradient.back());
  for (size_t i = 0; i < model.coordinates.size(); ++i) {
    const Coordinate& q = model.coordinates[i];
    equations.momentum_rates.push_back(graph.Add(derivatives.gradient[i], q.force));
    equations.power = graph.Add(equations.power, graph.Mul(q.force, q.velocity));
  }
  for (const Constraint& constraint : model.constraints) {
    equations.constraints.push_back(DeriveConstraint(model, graph, constraint));
  }
  // A corner such as |q'| leaves no trace in the mass matrix.
  const auto uses_rates = [&](Expr e) { return graph.Uses(e, kRate); };
  equations.quadratic =
      std::ranges::none_of(equations.mass_matrix.entries, uses_rates) &&
      std::ranges::none_of(SwitchingFunctions(graph, equations.momenta), uses_rates);
  return equations;
}

ConstraintEquations DeriveConstraint(const Model& model, Graph& graph,
                                     const Constraint& constraint) {
  const Expr f = constraint.function;
  const bool on_rates = constraint.kind == ConstraintKind::kVelocity;
  ConstraintEquations equations;
  equations.gap = on_rates ? Expr{} : f;
  equations.gradient = Gradient(
      graph, f, EachCoordinate(model, on_rates ? &Coordinate::rate : &Coordinate::position));
  equations.offset = on_rates ? AtRest(model, graph, {f})[0] : Gradient(graph, f, {model.time})[0];
  equations.gap_rate = graph.Add(
      graph.Dot(equations.gradient, EachCoordinate(model, &Coordinate::rate)), equations.offset);
  equations.curvature = DerivativeAlong(graph, equations.gap_rate, Coasting(model, graph));
  return equations;
}

Seeds Coasting(const Model& model, Graph& graph) {
  Seeds seeds = {{model.time, graph.Number(1)}};
  for (const Coordinate& q : model.coordinates) seeds[q.position] = q.velocity;
  return seeds;
}

std::vector<Expr> AtRest(const Model& model, Graph& graph, absl::Span<const Expr> formulas) {
  absl::flat_hash_map<Expr, Expr> zeros;
  for (const Coordinate& q : model.coordinates) zeros[q.rate] = {};
  return graph.Substitute(formulas, zeros);
}

}  // namespace atwood
