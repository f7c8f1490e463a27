// A model's equations as a student would write them.

#ifndef ATWOOD_CORE_DERIVATION_DERIVATION_H_
#define ATWOOD_CORE_DERIVATION_DERIVATION_H_

#include <optional>
#include <string>
#include <vector>

#include "core/formula/print/print.h"
#include "core/model/model.h"

namespace atwood {

struct EquationOfMotion {
  std::string coordinate;
  Printed equation;  // With the forces of the constraints and frictions on the right.
  Printed momentum_symbol, momentum;
  Printed force_symbol, force;  // Q.
  bool momentum_conserved = false;
};

struct WrittenConstraint {
  std::string name;
  ConstraintKind kind;
  Printed multiplier;
  Printed relation;  // "f = 0" or "f >= 0".
};

struct WrittenFriction {
  std::string name;
  std::vector<Printed> sliding;  // The law for each of its columns: "grip = -mu*lane*sign(x')".
  Printed sticking;              // "x' = 0", with a comma and another such on a surface.
  Printed limit;                 // What holds while it sticks: "abs(grip) <= mu*lane".
};

// The momentum that a symmetry conserves.
struct ConservedMomentum {
  Printed symbol, formula;
  std::string symmetry;             // In words: "rotation about z".
  bool changes_lagrangian = false;  // By a total derivative.
};

// The motion of the one coordinate q that is not cyclic, for which E = inertia q'²/2 + potential.
// The momenta of the others are constants in both.
struct EffectivePotential {
  std::string coordinate;
  Printed potential, inertia;
};

struct CanonicalPair {
  std::string coordinate;
  Printed velocity;  // "q' = …", or "p = …" in the implicit form.
  Printed force;     // "p' = …", with the forces of the constraints and frictions.
};

struct HamiltonsEquations {
  Printed hamiltonian;  // In q and p, or in q and q' in the implicit form.
  std::vector<CanonicalPair> pairs;
  std::string implicit_reason;  // Why the form is implicit, as a phrase; empty if it is not.
};

enum class Conservation { kConserved, kBetweenImpacts, kNotConserved };

struct Derivation {
  // Unset if the file gives only a Lagrangian, and that is not a quadratic form less a potential.
  std::optional<Printed> kinetic, potential;
  Printed lagrangian;
  std::vector<EquationOfMotion> equations;
  std::vector<WrittenConstraint> constraints;
  std::vector<WrittenFriction> frictions;
  Printed energy;
  Conservation energy_conservation = Conservation::kConserved;
  std::string energy_reason;  // Why it is or is not conserved, as a phrase.
  std::vector<ConservedMomentum> conserved_momenta;
  std::optional<EffectivePotential> effective_potential;
  HamiltonsEquations hamilton;
  // A free body has three `equations`, in its angular velocity. These are for the components of its
  // axes that any formula uses: "top_z1' = top_z2*top_w3 - top_z3*top_w2".
  std::vector<Printed> kinematics;
  // Each of `equations` is then Hamilton's for the momentum, and `lagrangian` may be empty.
  bool from_hamiltonian = false;
  std::vector<std::string> notices;
};

// "Conserved" means for all values of the parameters. The work is bounded: a formula too long to
// read is left as "…", with a notice.
Derivation Derive(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_DERIVATION_DERIVATION_H_
