// A model's equations as routines on one tape.

#ifndef ATWOOD_CORE_MECHANICS_PROGRAM_H_
#define ATWOOD_CORE_MECHANICS_PROGRAM_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/graph.h"
#include "core/kernel/tape.h"
#include "core/mechanics/equations.h"
#include "core/model/model.h"

namespace atwood {

// Formulas to be evaluated at a state.
struct Probe {
  Routine routine;
  Block results;
  int roles = 0;  // That they use, and that must therefore be computed first.
};

struct Program {
  Graph graph;  // The model's, grown.
  Equations equations;
  Tape tape;
  int coordinates = 0;
  int switch_count = 0;  // Of the functions whose zeros are corners or jumps of the equations.

  Block parameters, time;
  Block state;       // q, p, and W unless no work is ever done.
  Block derivative;  // Of the state. It starts with the rates, which is where routines read them.
  Block accelerations;
  // One linear system, M solution = right_side.
  Block mass_matrix, right_side, solution;

  // State → derivative in one pass, if L is quadratic in the rates and M is definite.
  Routine differentiate;
  // The pieces from which any other case is put together. All but the last read t, q and q'.
  Routine find_momenta;          // → right_side
  Routine find_mass_matrix;      // → mass_matrix
  Routine find_forces;           // → derivative, after the rates
  Routine find_inertial_forces;  // M q'' → right_side
  Routine solve;                 // For a definite M.

  Probe columns;    // The energy, the outputs, the invariants.
  Probe conserved;  // The energy, the invariants.
  Probe watched;    // The stops, the events, the switching functions of the equations.
  // Where every watched function is linear in the coordinates and uses nothing else that varies:
  // the coordinates used, and for each function the sum of the sizes of its coefficients.
  std::vector<int> watched_coordinates;
  Probe watched_gains;
  Probe kinetic;  // q'·M q'/2.
};

absl::StatusOr<std::unique_ptr<const Program>> CompileProgram(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_PROGRAM_H_
