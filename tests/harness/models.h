// Small models whose behaviour is known on paper.

#ifndef ATWOOD_TESTS_HARNESS_MODELS_H_
#define ATWOOD_TESTS_HARNESS_MODELS_H_

namespace atwood::harness {

// x = 0.5 cos 3t, with E = 2.25 J. `center` comes at t = π/6 + n π/3.
inline constexpr char kOscillator[] = R"(title: Oscillator
parameters: {m: 2 kg, k: 18 N/m}
coordinates: [x]
kinetic: m*x'^2/2
potential: k*x^2/2
initial: {x: 50 cm}
duration: 2 s
events:
  center: x = 0
outputs:
  force: m*x''
invariants:
  amplitude: sqrt(x^2 + m*x'^2/k)
presets:
  stiff: {k: 72 N/m}
)";

// Its fault is at line 3, column 20.
inline constexpr char kMisspelt[] = R"(coordinates: [theta]
kinetic: theta'^2/2
potential: -10*cos(thta)
initial: {theta: 1}
duration: 1
)";

// x = 1/(1 - t), which has no continuation past t = 1.
inline constexpr char kBlowUp[] = R"(coordinates: [x]
kinetic: x'^2/2
potential: -x^4/2
initial: {x: 1, x': 1}
duration: 2
)";

// A sweep of it has every outcome. With a < 0, x oscillates. With a > 0 it runs away, into a stop
// if a <= 1 and otherwise into a singularity. With m = 0 it cannot start.
inline constexpr char kManyFates[] = R"(parameters: {a: 1, m: 1.5}
coordinates: [x]
kinetic: m*x'^2/2
potential: -a*x^4/2
initial: {x: 1, x': 0.7}
duration: 6
stop:
  at_wall: x > 2 + 1e300*max(a - 1, 0)
)";

}  // namespace atwood::harness

#endif  // ATWOOD_TESTS_HARNESS_MODELS_H_
