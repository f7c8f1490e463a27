// Hamilton's equations, with R for the forces that are not in H:
//
//   q' = ∂H/∂p,   p' = -∂H/∂q + R
//
// Where p = ∂L/∂q' cannot be solved for q' in a readable form, they are left implicit:
//
//   p = ∂L/∂q',   p' = ∂L/∂q + R

#ifndef ATWOOD_CORE_DERIVATION_HAMILTON_H_
#define ATWOOD_CORE_DERIVATION_HAMILTON_H_

#include <optional>
#include <vector>

#include "core/derivation/body_axes.h"
#include "core/derivation/derivation.h"
#include "core/derivation/formula_writer.h"

namespace atwood::derivation_internal {

// The lists have an entry for each coordinate.
struct LagrangianParts {
  Expr lagrangian;
  std::vector<Expr> momenta, slopes;  // ∂L/∂q' and ∂L/∂q.
  std::vector<Expr> pushes;           // R: applied forces, frictions and the forces of constraints.
  std::vector<Expr> gyroscopic;       // See Kinematics.
};

// `energy` is H in the implicit form.
HamiltonsEquations HamiltonsEquationsOf(const Model& model, const LagrangianParts& parts,
                                        const Printed& energy, const Kinematics& kinematics,
                                        FormulaWriter& writer);

// For a canonical model: its own equations, and its Lagrangian if that has a readable form.
HamiltonsEquations GivenEquations(const Model& model, FormulaWriter& writer);
std::optional<Expr> LagrangianOf(const Model& model, FormulaWriter& writer);

}  // namespace atwood::derivation_internal

#endif  // ATWOOD_CORE_DERIVATION_HAMILTON_H_
