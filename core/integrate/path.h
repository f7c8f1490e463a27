// The steps of a run, kept so that equations can be integrated along its motion afterwards.

#ifndef ATWOOD_CORE_INTEGRATE_PATH_H_
#define ATWOOD_CORE_INTEGRATE_PATH_H_

#include <cstddef>
#include <vector>

#include "core/kernel/tape/lanes.h"
#include "core/mechanics/dynamics/start_state.h"

namespace atwood {

struct Path {
  // A longer path is not kept. This is 16 MiB.
  static constexpr size_t kMostStages = size_t{1} << 18;

  struct Leg {
    double time = 0, size = 0;
  };

  Start start;
  std::vector<Leg> legs;  // One for each step, or for as much of it as the run used.
  // For each leg: the coordinates and momenta at its eight Gauss nodes, and each switch's mode.
  std::vector<Lanes> stages;
  std::vector<SwitchMode> modes;
  bool complete = false;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_PATH_H_
