// Poisson's bracket of two formulas of the state,
//
//   {f, g} = ∂f/∂q · ∂g/∂p - ∂f/∂p · ∂g/∂q,     so that {x, p_x} = 1.
//
// Where the state is q and q', the momenta p = ∂L/∂q' need not be inverted. With M = ∂p/∂q' and
// B = ∂p/∂q, the chain rule gives
//
//   ∂f/∂p = M⁻¹ ∂f/∂q',     ∂f/∂q at fixed p = ∂f/∂q - Bᵀ ∂f/∂p.

#ifndef ATWOOD_CORE_GRADING_EXACT_POISSON_BRACKET_H_
#define ATWOOD_CORE_GRADING_EXACT_POISSON_BRACKET_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/model/model.h"

namespace atwood {

// Immutable, and independent of the model once made.
class PoissonBracket {
 public:
  // Adds the momenta to the model's graph.
  explicit PoissonBracket(Model& model);

  const std::vector<Expr>& momenta() const { return momenta_; }
  // `graph` is the model's, or a copy. A fault has no place.
  absl::StatusOr<Expr> operator()(Graph& graph, Expr f, Expr g) const;

 private:
  // M⁻¹ times each of `slopes`; nothing if M is singular in form.
  std::optional<std::vector<std::vector<Expr>>> OverMass(
      Graph& graph, std::vector<std::vector<Expr>> slopes) const;
  // B times `change`.
  std::vector<Expr> ChangeOfMomenta(Graph& graph, const std::vector<Expr>& change) const;

  std::vector<Expr> positions_, rates_, momenta_;
  bool independent_;  // No constraint ties the coordinates or their rates.
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_EXACT_POISSON_BRACKET_H_
