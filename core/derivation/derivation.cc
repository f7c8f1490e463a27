#include "core/derivation/derivation.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/derivation/body_axes.h"
#include "core/derivation/formula_writer.h"
#include "core/derivation/hamilton.h"
#include "core/derivation/routh.h"
#include "core/formula/graph/derivative.h"
#include "core/mechanics/equations/equations.h"
#include "core/mechanics/symmetry/random_point.h"
#include "core/mechanics/symmetry/symmetries.h"

namespace atwood {
namespace derivation_internal {
namespace {

class Deriver {
 public:
  Deriver(const Model& model, Symmetries symmetries, std::vector<BodyFrame> frames = {})
      : model_(model),
        w_(model, model.graph),
        g_(w_.graph()),
        kinematics_(model, std::move(frames), g_),
        symmetries_(std::move(symmetries)),
        rates_(EachCoordinate(model, &Coordinate::rate)) {
    for (const Constraint& constraint : model.constraints) {
      ConstraintEquations& equations =
          constraints_.emplace_back(DeriveConstraint(model, g_, constraint));
      if (constraint.kind != ConstraintKind::kVelocity && kinematics_.has_frames()) {
        equations.gradient = kinematics_.Slopes(constraint.function);
      }
    }
  }

  Derivation Derive() && {
    model_.canonical ? FromHamiltonian() : FromLagrangian();
    const bool shortened = WriteConservedMomenta();
    if (shortened || w_.shortened()) {
      derivation_.notices = {
          "formulas shown as … are too long to write out; they are integrated in full"};
    }
    for (const Diagnostic& notice : model_.notices)
      derivation_.notices.push_back(notice.cause + "; " + notice.fix);
    return std::move(derivation_);
  }

 private:
  void FromLagrangian() {
    const Expr lagrangian = w_.Tidy(model_.lagrangian);
    derivation_.lagrangian = w_.WrittenWhole(lagrangian);
    const LagrangianParts parts = PartsOf(lagrangian);
    WriteEquations(parts);
    WriteConstraints();
    for (const Friction& friction : model_.frictions) WriteFriction(friction);
    const Expr energy = g_.Sub(g_.Dot(rates_, parts.momenta), lagrangian);
    derivation_.energy = w_.WrittenWhole(w_.Tidy(energy));
    WriteParts(energy);
    JudgeEnergy(lagrangian);
    WriteKinematics(parts);
    w_.RenewEffort();
    derivation_.effective_potential = EffectivePotentialOf(model_, lagrangian, Cyclic(), w_);
    derivation_.hamilton = HamiltonsEquationsOf(model_, parts, derivation_.energy, kinematics_, w_);
  }

  void FromHamiltonian() {
    derivation_.from_hamiltonian = true;
    derivation_.hamilton = GivenEquations(model_, w_);
    derivation_.energy = derivation_.hamilton.hamiltonian;
    const std::vector<bool> cyclic = Cyclic();
    for (size_t i = 0; i < cyclic.size(); ++i) {
      const Coordinate& q = model_.coordinates[i];
      derivation_.equations.push_back({q.name, derivation_.hamilton.pairs[i].force,
                                       Subscripted("p", q.name), Subscripted("p", q.name),
                                       Subscripted("Q", q.name), w_.Tidied(q.force), cyclic[i]});
    }
    JudgeEnergy(model_.lagrangian);
    w_.RenewEffort();
    derivation_.effective_potential = EffectivePotentialOf(model_, model_.lagrangian, cyclic, w_);
    if (const std::optional<Expr> lagrangian = LagrangianOf(model_, w_)) {
      derivation_.lagrangian = w_.WrittenWhole(*lagrangian);
    }
  }

  void WriteKinematics(const LagrangianParts& parts) {
    if (!kinematics_.has_frames()) return;
    std::vector<Expr> formulas = parts.pushes;
    formulas.push_back(parts.lagrangian);
    for (const Constraint& constraint : model_.constraints) formulas.push_back(constraint.function);
    for (const Symmetry& symmetry : symmetries_.found) formulas.push_back(symmetry.momentum);
    Seeds motion = kinematics_.Coasting();
    for (const Expr component : kinematics_.ComponentsIn(formulas)) {
      const std::string rate = g_.NameOf(component) + "'";
      derivation_.kinematics.push_back(
          Equation({rate, LatexName(rate)}, w_.Written(motion[component])));
    }
  }

  std::vector<bool> Cyclic() const {
    std::vector<bool> cyclic(model_.coordinates.size());
    for (const Symmetry& symmetry : symmetries_.found) {
      if (symmetry.cyclic) cyclic[*symmetry.cyclic] = true;
    }
    return cyclic;
  }

  LagrangianParts PartsOf(Expr lagrangian) {
    LagrangianParts parts{lagrangian, Gradient(g_, lagrangian, rates_),
                          kinematics_.Slopes(lagrangian),
                          EachCoordinate(model_, &Coordinate::force)};
    parts.gyroscopic = kinematics_.Gyroscopic(parts.momenta);
    for (const Friction& friction : model_.frictions) {
      AddFrictionShares(model_, friction, friction.forces, g_, parts.pushes);
    }
    for (size_t k = 0; k < constraints_.size(); ++k) {
      for (size_t i = 0; i < parts.pushes.size(); ++i) {
        parts.pushes[i] = g_.Add(parts.pushes[i],
                                 g_.Mul(model_.constraints[k].force, constraints_[k].gradient[i]));
      }
    }
    return parts;
  }

  void WriteEquations(const LagrangianParts& parts) {
    Seeds motion = kinematics_.Coasting();
    for (const Coordinate& q : model_.coordinates) motion[q.rate] = q.acceleration;
    const auto momentum_rates = DerivativeAlong(g_, parts.momenta, motion);
    const std::vector<bool> cyclic = Cyclic();
    for (size_t i = 0; i < model_.coordinates.size(); ++i) {
      const Coordinate& q = model_.coordinates[i];
      const Printed left =
          w_.Tidied(g_.Sub(momentum_rates[i], g_.Add(parts.slopes[i], parts.gyroscopic[i])));
      derivation_.equations.push_back({q.name, Equation(left, w_.Tidied(parts.pushes[i])),
                                       Subscripted("p", q.name), w_.Tidied(parts.momenta[i]),
                                       Subscripted("Q", q.name), w_.Tidied(q.force), cyclic[i]});
    }
  }

  // Returns whether any was too long.
  bool WriteConservedMomenta() {
    FormulaWriter writer(model_, std::move(symmetries_.graph));
    for (const Symmetry& symmetry : symmetries_.found) {
      derivation_.conserved_momenta.push_back({{symmetry.name, LatexName(symmetry.name)},
                                               writer.WrittenWhole(writer.Tidy(symmetry.momentum)),
                                               symmetry.motion,
                                               symmetry.changes_lagrangian});
    }
    return writer.shortened();
  }

  void WriteConstraints() {
    for (const Constraint& constraint : model_.constraints) {
      const bool one_sided = constraint.kind == ConstraintKind::kInequality;
      derivation_.constraints.push_back(
          {constraint.name, constraint.kind, w_.Written(constraint.force),
           Joined(w_.Written(w_.Tidy(constraint.function)), one_sided ? " >= " : " = ",
                  one_sided ? " \\ge " : " = ", {"0", "0"})});
    }
  }

  void WriteFriction(const Friction& friction) {
    WrittenFriction written{friction.name};
    const std::vector<Expr> laws = SlidingForces(friction, g_);
    Expr squared;
    for (size_t k = 0; k < laws.size(); ++k) {
      written.sliding.push_back(
          Joined(w_.Written(friction.forces[k]), " = ", " = ", w_.Written(laws[k])));
      const Printed still = Joined(w_.Written(friction.slip[k]), " = ", " = ", {"0", "0"});
      written.sticking = k == 0 ? still : Joined(written.sticking, ", ", ",\\ ", still);
      squared = g_.Add(squared, g_.Pow(friction.forces[k], 2));
    }
    const Expr size =
        laws.size() == 1 ? g_.Make(Op::kAbs, friction.forces[0]) : g_.Make(Op::kSqrt, squared);
    written.limit = Joined(w_.Written(size), " <= ", " \\le ", w_.Written(friction.static_limit));
    derivation_.frictions.push_back(std::move(written));
  }

  void WriteParts(Expr energy) {
    Expr kinetic = model_.kinetic, potential = model_.potential;
    if (!model_.unsplit.is_zero()) {
      potential = g_.Neg(AtRest(model_, g_, {model_.lagrangian})[0]);
      kinetic = g_.Add(model_.lagrangian, potential);
      if (!w_.Vanishes(g_.Sub(energy, g_.Add(kinetic, potential)))) return;
    }
    derivation_.kinetic = w_.WrittenWhole(w_.Tidy(kinetic));
    derivation_.potential = w_.WrittenWhole(w_.Tidy(potential));
  }

  bool JumpsInTime(Expr formula) const {
    const auto jumps = [&](Expr e) { return g_[e].op == Op::kSign && g_.Uses(e, kTime); };
    return std::ranges::any_of(g_.Beneath({formula}), jumps) &&
           !IsIndependentOf(g_, formula, model_.time);
  }

  void JudgeEnergy(Expr lagrangian) {
    const Expr power = g_.Dot(EachCoordinate(model_, &Coordinate::force),
                              EachCoordinate(model_, &Coordinate::velocity));
    const std::string function = model_.canonical ? "H" : "L";
    const Expr ageing = Gradient(g_, lagrangian, {model_.time})[0];
    const auto judge = [&](Conservation verdict, std::string reason) {
      derivation_.energy_conservation = verdict;
      derivation_.energy_reason = std::move(reason);
    };
    // A jump in time has no slope, and does work all the same.
    if (w_.Vanishes(ageing) && JumpsInTime(model_.lagrangian)) {
      return judge(Conservation::kNotConserved, function + " depends on t");
    }
    if (!w_.Vanishes(g_.Sub(power, ageing))) {
      return judge(Conservation::kNotConserved,
                   w_.Vanishes(ageing) ? "the forces do work" : function + " depends on t");
    }
    for (const Friction& friction : model_.frictions) {
      if (friction.kinetic.is_zero() && friction.static_limit.is_zero()) continue;
      return judge(Conservation::kNotConserved,
                   absl::StrCat("the friction ", Quoted(friction.name), " can do work"));
    }
    std::vector<std::string> lossy;
    for (size_t k = 0; k < constraints_.size(); ++k) {
      const Constraint& constraint = model_.constraints[k];
      if (!w_.Vanishes(constraints_[k].offset)) {
        return judge(Conservation::kNotConserved,
                     absl::StrCat("the constraint ", Quoted(constraint.name), " moves"));
      }
      if (constraint.kind == ConstraintKind::kInequality &&
          g_.NumberOf(constraint.restitution) != 1.0) {
        lossy.push_back(constraint.name);
      }
    }
    if (lossy.empty())
      return judge(Conservation::kConserved,
                   function + " does not depend on t, and nothing does work");
    judge(Conservation::kBetweenImpacts,
          absl::StrCat("impacts on ", QuotedList(lossy), " can take energy"));
  }

  const Model& model_;
  FormulaWriter w_;
  Graph& g_;
  const Kinematics kinematics_;
  Symmetries symmetries_;
  const std::vector<Expr> rates_;
  std::vector<ConstraintEquations> constraints_;
  Derivation derivation_;
};

}  // namespace
}  // namespace derivation_internal

Derivation Derive(const Model& model) {
  using derivation_internal::Deriver;
  Symmetries symmetries = FindSymmetries(model);
  if (auto turned = derivation_internal::InBodyAxes(model, symmetries)) {
    return Deriver(turned->model, std::move(turned->symmetries), std::move(turned->frames))
        .Derive();
  }
  return Deriver(model, std::move(symmetries)).Derive();
}

}  // namespace atwood
