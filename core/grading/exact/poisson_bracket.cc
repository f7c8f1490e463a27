#include "core/grading/exact/poisson_bracket.h"

#include <algorithm>
#include <utility>

#include "core/formula/graph/derivative.h"
#include "core/formula/graph/symmetric_matrix.h"

namespace atwood {

PoissonBracket::PoissonBracket(Model& model)
    : positions_(EachCoordinate(model, &Coordinate::position)),
      rates_(EachCoordinate(model, &Coordinate::rate)),
      momenta_(model.canonical ? rates_ : Gradient(model.graph, model.lagrangian, rates_)),
      independent_(std::ranges::none_of(model.bodies, &Body::is_free) &&
                   std::ranges::all_of(model.constraints, [](const Constraint& each) {
                     return each.kind == ConstraintKind::kInequality;
                   })) {}

absl::StatusOr<Expr> PoissonBracket::operator()(Graph& graph, Expr f, Expr g) const {
  if (!independent_) {
    return BadInput({}, "`bracket` needs independent coordinates",
                    "write the model without `constraints`, and give a free body `turns`");
  }
  if (graph.Uses(f, kAcceleration | kAuxiliary) || graph.Uses(g, kAcceleration | kAuxiliary)) {
    return BadInput({}, "`bracket` takes formulas of the state, with no acceleration or force");
  }
  const auto by_momenta = OverMass(graph, {Gradient(graph, f, rates_), Gradient(graph, g, rates_)});
  if (!by_momenta) {
    return BadInput({}, "`bracket` needs momenta that fix the rates, and this model's do not");
  }
  // ∂a/∂q at fixed p, times ∂b/∂p.
  const auto half = [&](Expr a, const std::vector<Expr>& a_by_p, const std::vector<Expr>& b_by_p) {
    return graph.Sub(graph.Dot(Gradient(graph, a, positions_), b_by_p),
                     graph.Dot(a_by_p, ChangeOfMomenta(graph, b_by_p)));
  };
  const Expr first = half(f, (*by_momenta)[0], (*by_momenta)[1]);
  return graph.Sub(first, half(g, (*by_momenta)[1], (*by_momenta)[0]));
}

std::optional<std::vector<std::vector<Expr>>> PoissonBracket::OverMass(
    Graph& graph, std::vector<std::vector<Expr>> slopes) const {
  if (momenta_ == rates_) return slopes;
  const int n = static_cast<int>(rates_.size());
  std::vector<std::vector<Expr>> rows;
  rows.reserve(n);
  for (const Expr momentum : momenta_) rows.push_back(Gradient(graph, momentum, rates_));
  // The factors take no pivots, so an M with a zero on its diagonal is squared first.
  for (const bool squared : {false, true}) {
    SymmetricMatrix matrix(n);
    for (int i = 0; i < n && !graph.exhausted(); ++i) {
      for (int j = 0; j <= i; ++j)
        matrix(i, j) = squared ? graph.Dot(rows[i], rows[j]) : rows[i][j];
    }
    const UnrolledLdlt factors(graph, matrix);
    if (factors.has_zero_pivot()) continue;
    for (std::vector<Expr>& slope : slopes) {
      std::vector<Expr> side = slope;
      for (int i = 0; squared && i < n; ++i) side[i] = graph.Dot(rows[i], slope);
      slope = factors.Solve(side);
    }
    return slopes;
  }
  return std::nullopt;
}

std::vector<Expr> PoissonBracket::ChangeOfMomenta(Graph& graph,
                                                  const std::vector<Expr>& change) const {
  Seeds seeds;
  for (size_t i = 0; i < change.size(); ++i) seeds[positions_[i]] = change[i];
  return DerivativeAlong(graph, momenta_, std::move(seeds));
}

}  // namespace atwood
