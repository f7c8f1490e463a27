#include "core/formula/graph/symmetric_matrix.h"

namespace atwood {

UnrolledLdlt::UnrolledLdlt(Graph& graph, const SymmetricMatrix& matrix)
    : g_(graph), factors_(matrix) {
  const int n = matrix.size;
  // Eliminating one column at a time puts independent operations next to each other on the tape.
  std::vector<Expr> column(n);
  for (int k = 0; k < n; ++k) {
    const Expr inverse = g_.Div(g_.Number(1), factors_(k, k));
    for (int i = k + 1; i < n; ++i) {
      column[i] = factors_(i, k);
      factors_(i, k) = g_.Mul(column[i], inverse);
    }
    for (int i = k + 1; i < n; ++i) {
      if (factors_(i, k).is_zero()) continue;
      for (int j = k + 1; j <= i; ++j) {
        factors_(i, j) = g_.Sub(factors_(i, j), g_.Mul(factors_(i, k), column[j]));
      }
    }
  }
}

bool UnrolledLdlt::has_zero_pivot() const {
  for (int k = 0; k < factors_.size; ++k) {
    if (factors_(k, k).is_zero()) return true;
  }
  return false;
}

std::vector<Expr> UnrolledLdlt::Solve(std::vector<Expr> right_side) const {
  std::vector<Expr>& x = right_side;
  const int n = factors_.size;
  for (int k = 0; k < n; ++k) {
    bool has_multipliers = false;
    for (int i = k + 1; i < n; ++i) {
      x[i] = g_.Sub(x[i], g_.Mul(factors_(i, k), x[k]));
      has_multipliers = has_multipliers || !factors_(i, k).is_zero();
    }
    // The pivot's inverse is free if the factorisation needed it.
    x[k] = has_multipliers ? g_.Mul(x[k], g_.Div(g_.Number(1), factors_(k, k)))
                           : g_.Div(x[k], factors_(k, k));
  }
  for (int k = n - 1; k >= 0; --k) {
    for (int i = k - 1; i >= 0; --i) x[i] = g_.Sub(x[i], g_.Mul(factors_(k, i), x[k]));
  }
  return right_side;
}

std::vector<Expr> SolveWithConstraints(Graph& graph, const SymmetricMatrix& mass_matrix,
                                       std::vector<std::vector<Expr>> gradients,
                                       const std::vector<Expr>& acting,
                                       const std::vector<Expr>& right_side) {
  const int n = mass_matrix.size;
  const int m = static_cast<int>(gradients.size());
  const UnrolledLdlt masses(graph, mass_matrix);
  std::vector<Expr> solution = masses.Solve({right_side.begin(), right_side.begin() + n});
  std::vector<std::vector<Expr>> responses;
  std::vector<Expr> shortfalls;
  SymmetricMatrix schur(m);
  for (int k = 0; k < m; ++k) {
    for (Expr& entry : gradients[k]) entry = graph.Make(Op::kGate, acting[k], entry);
    responses.push_back(masses.Solve(gradients[k]));
    for (int l = 0; l <= k; ++l) schur(k, l) = graph.Dot(gradients[l], responses[k]);
    schur(k, k) = graph.Add(schur(k, k), graph.Sub(graph.Number(1), acting[k]));
    shortfalls.push_back(graph.Neg(graph.Add(graph.Make(Op::kGate, acting[k], right_side[n + k]),
                                             graph.Dot(gradients[k], solution))));
  }
  const std::vector<Expr> multipliers = UnrolledLdlt(graph, schur).Solve(shortfalls);
  for (int k = 0; k < m; ++k) {
    for (int i = 0; i < n; ++i)
      solution[i] = graph.Add(solution[i], graph.Mul(responses[k][i], multipliers[k]));
  }
  solution.insert(solution.end(), multipliers.begin(), multipliers.end());
  return solution;
}

}  // namespace atwood
