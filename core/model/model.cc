#include "core/model/model.h"

#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"

namespace atwood {

std::vector<Expr> EachCoordinate(const Model& model, Expr Coordinate::* member) {
  std::vector<Expr> members;
  members.reserve(model.coordinates.size());
  for (const Coordinate& coordinate : model.coordinates) members.push_back(coordinate.*member);
  return members;
}

Expr EnergyOf(Model& model) {
  Graph& g = model.graph;
  if (model.canonical) return g.Neg(model.lagrangian);
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  return g.Sub(g.Dot(rates, Gradient(g, model.lagrangian, rates)), model.lagrangian);
}

std::vector<Expr> ForceSymbols(const Model& model) {
  std::vector<Expr> symbols;
  symbols.reserve(model.constraints.size());
  for (const Constraint& constraint : model.constraints) symbols.push_back(constraint.force);
  for (const Friction& friction : model.frictions) {
    symbols.insert(symbols.end(), friction.forces.begin(), friction.forces.end());
  }
  return symbols;
}

std::vector<Expr> SlidingForces(const Friction& friction, Graph& graph) {
  const std::vector<Expr>& slip = friction.slip;
  std::vector<Expr> forces;
  forces.reserve(slip.size());
  for (const Expr component : slip) {
    const Expr direction =
        slip.size() == 1
            ? graph.Make(Op::kSign, component)
            : graph.Div(component, graph.Make(Op::kSqrt, SquaredSlip(friction, graph)));
    forces.push_back(graph.Neg(graph.Mul(friction.kinetic, direction)));
  }
  return forces;
}

Expr SquaredSlip(const Friction& friction, Graph& graph) {
  Expr sum;
  for (const Expr component : friction.slip) sum = graph.Add(sum, graph.Pow(component, 2));
  return sum;
}

void AddFrictionShares(const Model& model, const Friction& friction, absl::Span<const Expr> along,
                       Graph& graph, std::vector<Expr>& forces) {
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  for (size_t k = 0; k < along.size(); ++k) {
    const std::vector<Expr> levers = Gradient(graph, friction.slip[k], rates);
    for (size_t i = 0; i < forces.size(); ++i) {
      forces[i] = graph.Add(forces[i], graph.Mul(along[k], levers[i]));
    }
  }
}

absl::Status TooLarge(const Model& model) {
  return BadInput({model.file_name},
                  absl::StrCat("the model's equations are too large: the limit is ",
                               Graph::kMaxNodes, " operations, derivatives included"),
                  "use fewer coordinates or shorter formulas");
}

}  // namespace atwood
