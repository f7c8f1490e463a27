// The two-stage Gauss-Legendre method as one would write it for the swinging Atwood machine alone:
// scalar, in canonical variables, by fixed-point iteration from the last step's slopes.

#ifndef ATWOOD_TESTS_BENCH_PLAIN_GLRK4_H_
#define ATWOOD_TESTS_BENCH_PLAIN_GLRK4_H_

namespace atwood {

// Iterates until no slope changes by more than `tolerance` / `step`. Returns the relative error of
// the energy at the end or, with `watch_energy`, the largest at any step.
double PlainGlrk4(double step, double end_time, double tolerance, bool watch_energy);

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_PLAIN_GLRK4_H_
