// Symmetric matrices of formulas, and the solution of linear systems with them by M = L D Lᵀ (Golub
// and Van Loan, Matrix Computations, §4.1). The result is itself formulas, so that it is compiled
// into the equations of motion.

#ifndef ATWOOD_CORE_FORMULA_GRAPH_SYMMETRIC_MATRIX_H_
#define ATWOOD_CORE_FORMULA_GRAPH_SYMMETRIC_MATRIX_H_

#include <algorithm>
#include <vector>

#include "core/formula/graph/graph.h"

namespace atwood {

struct SymmetricMatrix {
  SymmetricMatrix() = default;
  explicit SymmetricMatrix(int rows) : size(rows), entries(IndexOf(rows, 0)) {}

  // Where entry (i, j) is kept: the lower triangle, row by row.
  static int IndexOf(int i, int j) {
    const int row = std::max(i, j);
    return row * (row + 1) / 2 + std::min(i, j);
  }
  Expr& operator()(int i, int j) { return entries[IndexOf(i, j)]; }
  Expr operator()(int i, int j) const { return entries[IndexOf(i, j)]; }

  int size = 0;
  std::vector<Expr> entries;
};

// The steps of the factorisation L D Lᵀ, written out as formulas. Entries that are zero cost
// nothing, and those that are constant are computed once. There is no pivoting, so the matrix must
// be definite.
class UnrolledLdlt {
 public:
  UnrolledLdlt(Graph& graph, const SymmetricMatrix& matrix);

  bool has_zero_pivot() const;
  std::vector<Expr> Solve(std::vector<Expr> right_side) const;

 private:
  Graph& g_;
  SymmetricMatrix factors_;  // L below the diagonal and D on it.
};

// The linear system of constrained motion, in which constraint k acts only if acting[k] is not 0:
//
//   M x - Gᵀ y = r,   G x = -c
//
// `right_side` is r and then c, and the result is x and then y. It goes through the Schur
// complement G M⁻¹ Gᵀ, so M must be definite and the rows of G that act independent. With no rows
// it is M x = r.
std::vector<Expr> SolveWithConstraints(Graph& graph, const SymmetricMatrix& mass_matrix,
                                       std::vector<std::vector<Expr>> gradients,
                                       const std::vector<Expr>& acting,
                                       const std::vector<Expr>& right_side);

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_GRAPH_SYMMETRIC_MATRIX_H_
