// The checks that a system must pass at t = 0, and what they find out.

#ifndef ATWOOD_CORE_MECHANICS_START_H_
#define ATWOOD_CORE_MECHANICS_START_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/evaluate.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"

namespace atwood {

struct Start {
  std::vector<double> parameters, positions, rates;
  // A mass matrix can lose this only by becoming singular, so it is settled once for a run.
  bool definite = true;
  Estimate energy;
};

// Refuses a start at which the Lagrangian or a force is not finite, or the mass matrix is singular,
// naming the coordinates concerned.
absl::StatusOr<Start> ExamineStart(const System& system, const Values& values);

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_START_H_
