// The checks that a system must pass at its start, and what they find out.

#ifndef ATWOOD_CORE_MECHANICS_START_H_
#define ATWOOD_CORE_MECHANICS_START_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/graph/evaluate.h"
#include "core/mechanics/dynamics/start_state.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"

namespace atwood {

// Refuses a start at which the Lagrangian or a force is not finite, or the mass matrix is singular,
// naming the coordinates concerned. With constraints, see SettleOnConstraints. The initial values
// are those at `time`.
absl::StatusOr<Start> ExamineStart(const System& system, const Values& values, double time = 0);

// The value at `start` of each symbol of the program's graph, by rank.
std::vector<double> SymbolValues(const System& system, const Start& start);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_START_H_
