// Reorders a long routine so that the processor always has independent work in view. It looks only
// about a hundred operations ahead, and would otherwise stand idle through each chain of sums,
// divisions or roots. This is list scheduling by the longest path (Gibbons and Muchnick, "Efficient
// instruction scheduling for a pipelined architecture", SIGPLAN 1986). No value changes by a bit.

#ifndef ATWOOD_CORE_INTEGRATE_ENSEMBLE_SCHEDULING_H_
#define ATWOOD_CORE_INTEGRATE_ENSEMBLE_SCHEDULING_H_

#include "core/kernel/tape/routine_writer.h"

namespace atwood::ensemble_internal {

// `routine` has just been taken from `writer`, which provides any further registers. It must use no
// arrays, and no instruction that works on a block of registers but kSinCosNear, whose anchor
// must be set on the other side of a label.
Routine Scheduled(const Routine& routine, RoutineWriter& writer);

}  // namespace atwood::ensemble_internal

#endif  // ATWOOD_CORE_INTEGRATE_ENSEMBLE_SCHEDULING_H_
