// The Legendre transform of a quadratic function, which takes a Lagrangian to its Hamiltonian and
// back (Goldstein, Classical Mechanics, §8.1):
//
//   f = x·A x/2 + b·x + c,   y = ∂f/∂x,   x = A⁻¹ (y - b),   y·x - f = (y - b)·x/2 - c

#ifndef ATWOOD_CORE_FORMULA_GRAPH_LEGENDRE_H_
#define ATWOOD_CORE_FORMULA_GRAPH_LEGENDRE_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/formula/graph/graph.h"

namespace atwood {

// Formulas in the conjugates y.
struct Transformed {
  Expr function;                // y·x - f
  std::vector<Expr> variables;  // x
};

// `variables` are the symbols x, and `conjugates` stand for y. Nothing if `f` is not quadratic in
// x, or if eliminating x in order meets a pivot that is identically zero.
std::optional<Transformed> LegendreTransform(Graph& graph, Expr f, absl::Span<const Expr> variables,
                                             absl::Span<const Expr> conjugates);

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_GRAPH_LEGENDRE_H_
