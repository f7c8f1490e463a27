// A model's equations of motion, compiled to routines that share the registers of one tape.

#ifndef ATWOOD_CORE_MECHANICS_EQUATIONS_PROGRAM_H_
#define ATWOOD_CORE_MECHANICS_EQUATIONS_PROGRAM_H_

#include <algorithm>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/graph/graph.h"
#include "core/kernel/tape/relaxation.h"
#include "core/kernel/tape/supplement.h"
#include "core/kernel/tape/tape.h"
#include "core/mechanics/equations/equations.h"
#include "core/mechanics/equations/poles.h"
#include "core/mechanics/equations/sharp_features.h"
#include "core/mechanics/equations/switch.h"
#include "core/mechanics/equations/watch.h"
#include "core/model/model.h"

namespace atwood {

// Formulas to be evaluated at a state.
struct Probe {
  Routine routine;
  Block results;
  int roles = 0;  // Of the symbols that they use, which must be computed first.
};

// Without constraints the state is (q, p), in which the Gauss methods are symplectic. With them it
// is (q, q'), so that one linear system gives the accelerations and the forces together, even where
// the mass matrix alone is singular. W follows, unless no work can ever be done, and then the work
// of the model's frictions, if it has any.
//
// Every formula here is that of the frozen model (freeze.h).
struct Program {
  enum ConstraintReading { kGap, kGapRate, kGapAcceleration, kConstraintForce };
  static constexpr int kConstraintReadings = 4;

  bool constrained() const { return multipliers.size > 0; }
  // Whether the rates or the accelerations can jump.
  bool has_jumps() const {
    return contact_count > 0 || std::ranges::any_of(switches, &Switch::jumps);
  }
  // The register of one reading, within `switch_readings`.
  Block ReadingOf(int j, int reading) const {
    const int group = reading / Switch::kLaws * static_cast<int>(switches.size()) + j;
    return switch_readings.Part(Switch::kLaws * group + reading % Switch::kLaws, 1);
  }
  Block ConstraintReadingOf(int k, ConstraintReading reading) const {
    const int first = Switch::kReadings * static_cast<int>(switches.size());
    return switch_readings.Part(first + kConstraintReadings * k + reading, 1);
  }
  // Where the normal of switch `j` begins in `switch_normals`.
  int NormalOf(int j) const {
    const auto kicks = [](const Switch& each) { return each.kicks; };
    return (coordinates + 1) *
           static_cast<int>(std::count_if(switches.begin(), switches.begin() + j, kicks));
  }

  Graph graph;  // The model's, grown.
  Equations equations;
  Expr energy;
  Tape tape;
  int coordinates = 0;
  int contact_count = 0;     // Of the inequalities.
  bool has_corners = false;  // Whether the equations have corners or jumps, frozen or not.
  std::vector<Pole> poles;

  Block parameters, time;
  Block state, derivative;
  Block multipliers;           // λ, straight after the derivative.
  Block acting;                // 1 or 0 for each constraint.
  Block rates, accelerations;  // Parts of the state or of the derivative, where they are in either.
  Block forces;                // dp/dt and the powers, without the constraints' shares.
  Block reactions;             // The constraints' shares.
  // One linear system, as in SolveWithConstraints. The jacobian is G, row by row.
  Block mass_matrix, jacobian, right_side, solution;
  // For each constraint, the columns in which its row of G may not be zero.
  std::vector<std::vector<int>> gradient_columns;
  bool gradients_vary = false;
  // The constraints that `differentiate` and `solve` keep. Inequalities that are many, and coupled,
  // are left out, so that they cost nothing while open. ClosedContacts then adds their forces.
  std::vector<int> compiled_constraints;

  // Whether `differentiate` takes the state to the derivative and the multipliers in one pass,
  // given that M is definite. Without constraints, that needs a Lagrangian that is quadratic in the
  // rates.
  bool has_one_pass = false;
  bool uses_time = true;  // In that pass, or in a sharp feature.
  Routine differentiate;
  // The same pass as an iteration wants it, without the multipliers. It is left empty where
  // switches are solved for.
  Relaxation relaxation;
  Supplements supplements;  // The steps that methods write around those two.
  Routine find_rates;       // Without constraints, only the first part of the derivative.
  Routine set_matrices;     // → the constant entries of mass_matrix and jacobian, once for a run.
  // The pieces from which any other case is put together. All but the last read t, q and q'.
  Routine find_momenta;          // → right_side
  Routine find_matrices;         // → their other entries
  Routine find_forces;           // → forces
  Routine find_reactions;        // multipliers → reactions
  Routine find_inertial_forces;  // → right_side, for the accelerations and multipliers
  Routine solve;                 // For a definite M.

  Probe columns;  // The energy, the constraint forces, the frictions, the outputs, the invariants.
  Probe conserved;  // The energy, the invariants.
  Probe gaps;       // The gap of each constraint, then the rate of each gap.
  Probe kinetic;    // q'·M q'/2, or in a canonical model H less its value at p = 0.
  std::vector<Watch> watches;
  Probe watched;  // The function of each of `watches`.
  // Where every watched function is linear in the coordinates and uses nothing else that varies:
  // the coordinates used, and for each function the sum of the sizes of its coefficients.
  std::vector<int> watched_coordinates;
  Probe watched_gains;
  std::vector<SharpFeature> sharp_features;
  Probe features;           // The function of each of those.
  Probe drive_frequencies;  // Of the sines of time in the equations, where they are constant.

  std::vector<Switch> switches;
  bool solves_switches = false;  // Whether any has a value that a SwitchSolver must find.
  Block switch_values, switch_controls;
  // The laws of every switch, then its other readings, and then those of every constraint.
  Block switch_readings;
  Routine find_switch_laws, find_switch_rates, find_constraint_readings;
  Probe switch_normals, switch_thrusts;  // Laid out alike.
  // Only where a friction acts in impacts: for each constraint, the f'' at which it is held.
  Block drives;
};

absl::StatusOr<std::unique_ptr<const Program>> CompileProgram(const Model& written,
                                                              Compiling compiling);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_EQUATIONS_PROGRAM_H_
