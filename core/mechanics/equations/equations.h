// The equations of motion of a model, in the form that is integrated:
//
//   p = ∂L/∂q',   dp/dt = ∂L/∂q + Q,   dW/dt = Q·q' - ∂L/∂t
//
// W is the work done on the system, so that E - W is conserved whatever the forces. Constraints of
// every kind are, or imply, G q' + b = 0. They add Gᵀλ to dp/dt and -b·λ to dW/dt, and λ is what
// keeps G q'' + γ = 0.
//
// In a canonical model the "rates" are the momenta, so M is the identity, and q' is
// Coordinate::velocity.

#ifndef ATWOOD_CORE_MECHANICS_EQUATIONS_EQUATIONS_H_
#define ATWOOD_CORE_MECHANICS_EQUATIONS_EQUATIONS_H_

#include <vector>

#include "core/formula/graph/derivative.h"
#include "core/formula/graph/graph.h"
#include "core/formula/graph/symmetric_matrix.h"
#include "core/model/model.h"

namespace atwood {

struct ConstraintEquations {
  Expr gap;                    // f, or 0 for a constraint on velocities.
  Expr gap_rate;               // G q' + b
  std::vector<Expr> gradient;  // G
  Expr offset;                 // b
  Expr curvature;              // γ
};

// Formulas in t, q and q'.
struct Equations {
  std::vector<Expr> momenta;
  SymmetricMatrix mass_matrix;  // ∂p/∂q'.
  std::vector<Expr> momentum_rates;
  Expr power;  // dW/dt, without the constraints' share.
  std::vector<ConstraintEquations> constraints;
  // Whether L is at most quadratic in the rates, so that p = M q' + (p at rest).
  bool quadratic = true;
};

// `graph` is a copy of the model's. With `simplify`, several equivalent forms are derived and the
// one that is cheapest to evaluate is kept.
Equations DeriveEquations(const Model& model, Graph& graph, bool simplify);

ConstraintEquations DeriveConstraint(const Model& model, Graph& graph,
                                     const Constraint& constraint);

// The seeds of a time derivative that leaves out the terms in q''.
Seeds Coasting(const Model& model, Graph& graph);

// `formulas` with every rate set to zero.
std::vector<Expr> AtRest(const Model& model, Graph& graph, absl::Span<const Expr> formulas);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_EQUATIONS_EQUATIONS_H_
