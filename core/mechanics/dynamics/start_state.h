// All that a run sets out from. ExamineStart, in core/mechanics, makes it.

#ifndef ATWOOD_CORE_MECHANICS_DYNAMICS_START_STATE_H_
#define ATWOOD_CORE_MECHANICS_DYNAMICS_START_STATE_H_

#include <string>
#include <vector>

#include "core/mechanics/equations/switch.h"
#include "core/numeric/estimate.h"

namespace atwood {

struct Start {
  double time = 0;
  std::vector<double> parameters, positions, rates;
  double duration = 1;  // The model's, if it has one.
  // A mass matrix can lose this only by becoming singular, so it is settled once for a run.
  bool definite = true;
  Estimate energy;

  std::vector<double> acting, restitutions;  // For each constraint.
  bool flat = false;  // Constraints are dependent here that will not be once the motion begins.
  bool overbraced = false;  // More contacts rest than are needed.

  // For each switch: its mode, and whether it has any force to give.
  std::vector<SwitchMode> modes;
  std::vector<bool> engaged;
  std::string ambiguous_frictions;  // Those with which the equations have several solutions.
  std::vector<std::string> notices;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_DYNAMICS_START_STATE_H_
