// The Legendre transform of a quadratic f(v), in the form that a textbook gives: a sum of squares.
//
//   p·v - f = Σ wₖ²/(2 dₖ) - f(0),   where p = ∂f/∂v
//
// Completing the square in one variable after another gives each w, which is linear in p, and its
// d. The simplest d goes first, so a top gives p_psi²/(2 I3) and then (p_phi - p_psi cos θ)².

#ifndef ATWOOD_CORE_DERIVATION_SQUARES_H_
#define ATWOOD_CORE_DERIVATION_SQUARES_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/derivation/body_axes.h"
#include "core/derivation/formula_writer.h"

namespace atwood::derivation_internal {

struct Square {
  Expr base, divisor;  // w and d.
};

struct SumOfSquares {
  std::vector<Square> squares;
  Expr rest;  // -f(0).
};

// A new symbol p_NAME for each coordinate.
std::vector<Expr> MomentumSymbols(const Model& model, Graph& graph);

// Why there is no such sum.
enum class Obstacle { kNone, kNotQuadratic, kSingular, kTooLong };

// `conjugates` has the p of each of `variables`. The variable at `last` is done last, so its p is
// in no other square.
Obstacle CompleteSquares(FormulaWriter& writer, Expr f, absl::Span<const Expr> variables,
                         absl::Span<const Expr> conjugates, std::optional<int> last,
                         SumOfSquares& sum);

// Tidy formulas, in which a square is multiplied out only if that is shorter.
struct WrittenOut {
  Expr total;
  std::vector<Expr> by_momenta, against_positions;  // Its gradient, and minus its gradient.
};

// The gradients are found only if there are `kinematics`.
WrittenOut WriteOut(FormulaWriter& writer, const SumOfSquares& sum,
                    absl::Span<const Expr> momenta = {}, const Kinematics* kinematics = nullptr);

}  // namespace atwood::derivation_internal

#endif  // ATWOOD_CORE_DERIVATION_SQUARES_H_
