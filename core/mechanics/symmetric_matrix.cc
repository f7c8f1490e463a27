#include "core/mechanics/symmetric_matrix.h"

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
      for (int j = k + 1; j <= i; ++j) {
        factors_(i, j) = g_.Sub(factors_(i, j), g_.Mul(factors_(i, k), column[j]));
      }
    }
  }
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

}  // namespace atwood
