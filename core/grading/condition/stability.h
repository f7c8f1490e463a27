// Whether a linearised motion is stable, from the roots s of det(M s² + C s + K) = 0.

#ifndef ATWOOD_CORE_GRADING_CONDITION_STABILITY_H_
#define ATWOOD_CORE_GRADING_CONDITION_STABILITY_H_

#include "core/grading/assignment/small_oscillations.h"

namespace atwood::condition_internal {

struct Stability {
  // In rising order. One is negative if its mode grows, or dies with no oscillation; so ω |ω| is
  // the ω² of a textbook, which goes through zero to an imaginary frequency.
  Row frequencies;
  // -1 if a mode grows, 1 if none does, and lost if round-off hides which.
  Ball sign = Ball::Undefined();
  int zero_roots = 0;  // Those that are too small beside the largest to be told from zero.
};

// `free_roots` is how many roots are zero for all values of the parameters, as those of a
// translation are. They do not count as growth. The result is undefined if M is singular.
Stability StabilityOf(const LinearMotion& motion, int free_roots, Allowance& allowance);

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_STABILITY_H_
