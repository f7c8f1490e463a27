// The slopes of a state, compiled for a fixed-point iteration. They are computed in turn, so that a
// component can be updated as soon as its slope is known (relaxation_order.h). Left out of each
// pass are whatever depends on the time alone, and the rate of a coordinate whose inertia is
// constant.

#ifndef ATWOOD_CORE_KERNEL_TAPE_RELAXATION_H_
#define ATWOOD_CORE_KERNEL_TAPE_RELAXATION_H_

#include <optional>
#include <vector>

#include "core/kernel/tape/tape.h"

namespace atwood {

struct Relaxation {
  struct Component {
    bool is_read = false;   // By the pass.
    bool is_still = false;  // Whether its slope is zero.
    // For a coordinate whose slope is a constant times its own momentum, the constant's register.
    std::optional<int> inverse_mass;
  };

  std::vector<Component> components;
  // Whether the coordinates and momenta obey linear equations with constant coefficients, driven by
  // no more than sines and multiples of the time.
  bool is_linear = false;
  Routine drive;  // Computes what the pass needs of the time.
  // After ends[k] instructions, it has found the slope of component order[k].
  Routine pass;
  std::vector<int> order, ends;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_TAPE_RELAXATION_H_
