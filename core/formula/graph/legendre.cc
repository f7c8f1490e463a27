#include "core/formula/graph/legendre.h"

#include <algorithm>

#include "core/formula/graph/derivative.h"
#include "core/formula/graph/symmetric_matrix.h"

namespace atwood {

std::optional<Transformed> LegendreTransform(Graph& graph, Expr f, absl::Span<const Expr> variables,
                                             absl::Span<const Expr> conjugates) {
  const int n = static_cast<int>(variables.size());
  std::vector<Expr> slopes = Gradient(graph, f, variables);
  SymmetricMatrix hessian(n);
  for (int i = 0; i < n; ++i) {
    const std::vector<Expr> row = Gradient(graph, slopes[i], variables);
    for (int j = 0; j <= i; ++j) hessian(i, j) = row[j];
  }
  absl::flat_hash_map<Expr, Expr> zeros;
  for (const Expr x : variables) zeros[x] = {};
  // A corner such as |x| leaves no trace in the Hessian.
  std::vector<Expr> fixed = SwitchingFunctions(graph, {f});
  fixed.insert(fixed.end(), hessian.entries.begin(), hessian.entries.end());
  if (std::ranges::any_of(graph.Visit(fixed), [&](Expr e) { return zeros.contains(e); })) {
    return std::nullopt;
  }
  const UnrolledLdlt factors(graph, hessian);
  if (factors.has_zero_pivot()) return std::nullopt;

  slopes.push_back(f);
  std::vector<Expr> excess = graph.Substitute(slopes, zeros);
  const Expr at_zero = excess.back();
  excess.pop_back();
  for (int i = 0; i < n; ++i) excess[i] = graph.Sub(conjugates[i], excess[i]);
  const std::vector<Expr> solved = factors.Solve(excess);
  return Transformed{graph.Sub(graph.Div(graph.Dot(excess, solved), graph.Number(2)), at_zero),
                     solved};
}

}  // namespace atwood
