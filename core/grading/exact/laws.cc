#include "core/grading/exact/laws.h"

#include <algorithm>
#include <utility>

namespace atwood {

Seeds TimeSeeds(const Model& model, Graph& graph) {
  Seeds seeds = Coasting(model, graph);
  for (const Coordinate& q : model.coordinates) seeds[q.rate] = q.acceleration;
  return seeds;
}

std::vector<Expr> Unknowns(const Model& model) {
  std::vector<Expr> unknowns = EachCoordinate(model, &Coordinate::acceleration);
  for (const Expr force : ForceSymbols(model)) unknowns.push_back(force);
  return unknowns;
}

bool IsLinearIn(Graph& graph, Expr formula, absl::Span<const Expr> unknowns) {
  const auto varies = [&](Expr e) { return graph.Uses(e, kAcceleration | kAuxiliary); };
  // The slope of a step is zero.
  return std::ranges::none_of(Gradient(graph, formula, unknowns), varies) &&
         std::ranges::none_of(SwitchingFunctions(graph, {formula}), varies);
}

std::vector<Expr> SignsOfRates(const Model& model) {
  const Graph& graph = model.graph;
  std::vector<Expr> signs = graph.Beneath(EachCoordinate(model, &Coordinate::force));
  std::erase_if(signs, [&](Expr e) { return graph[e].op != Op::kSign || !graph.Uses(e, kRate); });
  return signs;
}

std::vector<Expr> EulerLagrange(const Model& model, Graph& graph, Expr lagrangian,
                                const Seeds& seeds) {
  const auto gradient = [&](Expr Coordinate::* member) {
    return Gradient(graph, lagrangian, EachCoordinate(model, member));
  };
  std::vector<Expr> sides =
      model.canonical ? EachCoordinate(model, &Coordinate::rate) : gradient(&Coordinate::rate);
  if (graph.Uses(lagrangian, kAcceleration)) {
    const auto rates = DerivativeAlong(graph, gradient(&Coordinate::acceleration), seeds);
    for (size_t i = 0; i < sides.size(); ++i) sides[i] = graph.Sub(sides[i], rates[i]);
  }
  sides = DerivativeAlong(graph, sides, seeds);
  const std::vector<Expr> pulls = gradient(&Coordinate::position);
  for (size_t i = 0; i < sides.size(); ++i) sides[i] = graph.Sub(sides[i], pulls[i]);
  return sides;
}

Linearised::Linearised(Graph& graph, absl::Span<const Expr> formulas,
                       absl::Span<const Expr> symbols)
    : formulas_(formulas.size()), symbols_(symbols.size()) {
  std::vector<Expr> all(formulas.begin(), formulas.end());
  for (const Expr formula : formulas) {
    const std::vector<Expr> gradient = Gradient(graph, formula, symbols);
    all.insert(all.end(), gradient.begin(), gradient.end());
  }
  circuit_ = Circuit(graph, all);
}

Linearised::Values Linearised::At(const Point& point, Allowance& allowance) const {
  const Row all = circuit_.At(point, allowance);
  auto next = all.begin() + static_cast<ptrdiff_t>(formulas_);
  Values result{{all.begin(), next}};
  for (size_t i = 0; i < formulas_; ++i, next += static_cast<ptrdiff_t>(symbols_)) {
    result.gradients.emplace_back(next, next + static_cast<ptrdiff_t>(symbols_));
  }
  return result;
}

Laws::Laws(const Model& model, Graph& graph, Expr lagrangian)
    : motion(EulerLagrange(model, graph, lagrangian, TimeSeeds(model, graph))) {
  std::vector<Expr> forces = EachCoordinate(model, &Coordinate::force);
  for (const Friction& friction : model.frictions) {
    const std::vector<Expr> sliding = SlidingForces(friction, graph);
    AddFrictionShares(model, friction, sliding, graph, forces);
    for (size_t k = 0; k < sliding.size(); ++k) {
      frictions.push_back(graph.Sub(friction.forces[k], sliding[k]));
    }
  }
  for (size_t i = 0; i < motion.size(); ++i) motion[i] = graph.Sub(motion[i], forces[i]);
  for (const Constraint& constraint : model.constraints) {
    const ConstraintEquations equations = DeriveConstraint(model, graph, constraint);
    gaps.push_back(equations.gap);
    gap_rates.push_back(equations.gap_rate);
    gap_curvatures.push_back(
        graph.Add(graph.Dot(equations.gradient, EachCoordinate(model, &Coordinate::acceleration)),
                  equations.curvature));
    for (size_t i = 0; i < motion.size(); ++i) {
      motion[i] = graph.Sub(motion[i], graph.Mul(constraint.force, equations.gradient[i]));
    }
  }
}

std::vector<Expr> Laws::Dynamics() const {
  std::vector<Expr> all = motion;
  all.insert(all.end(), gap_curvatures.begin(), gap_curvatures.end());
  all.insert(all.end(), frictions.begin(), frictions.end());
  return all;
}

Echelon EquationsForUnknowns(const Linearised::Values& dynamics, size_t coordinates,
                             const std::vector<bool>& closed, Allowance& allowance) {
  const size_t size = dynamics.values.size();
  Echelon equations(static_cast<int>(size));
  // The constraints go first, since they are the better known where the mass matrix is singular.
  for (size_t i = size; i-- > 0;) {
    if (i < coordinates || i >= coordinates + closed.size() || closed[i - coordinates]) {
      equations.Add(dynamics.gradients[i], -dynamics.values[i], allowance);
    } else {
      Row force(size);
      force[i] = Ball(1);
      equations.Add(std::move(force), allowance);
    }
  }
  return equations;
}

Row ValuesOf(const Graph& graph, absl::Span<const Expr> symbols, const Point& point) {
  Row values;
  values.reserve(symbols.size());
  for (const Expr symbol : symbols) values.push_back(point[graph[symbol].symbol]);
  return values;
}

void Assign(const Graph& graph, absl::Span<const Expr> symbols, absl::Span<const Ball> values,
            Point& point) {
  for (size_t i = 0; i < symbols.size(); ++i) {
    point[graph[symbols[i]].symbol] = i < values.size() ? values[i] : Ball();
  }
}

}  // namespace atwood
