#include "tests/bench/workloads.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

constexpr char kPendulum[] = R"(
parameters: {m: 0.7, l: 1.3, g: 9.81}
coordinates: [theta]
lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta)
initial: {theta: 2}
)";

constexpr char kHenonHeiles[] = R"(
coordinates: [x, y]
lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3
initial: {x: 0, y: 0.1, x': 0.45, y': 0.1}
)";

constexpr char kQuartic[] = R"(
parameters: {m: 0.7, k: 1.3, b: 0.9}
coordinates: [x]
lagrangian: m*x'^2/2 - k*x^2/2 - b*x^4/4
initial: {x: 1.1}
)";

constexpr char kKapitza[] = R"(
parameters: {g: 9.81, a: 0.1, w: 70}
coordinates: [theta]
lagrangian: theta'^2/2 + (g + a*w^2*cos(w*t))*cos(theta)
initial: {theta: 3}
)";

constexpr char kDrivenPendulum[] = R"(
parameters: {b: 0.2, f: 0.3, w: 0.7}
coordinates: [theta]
lagrangian: theta'^2/2 + cos(theta)
forces: {theta: f*cos(w*t) - b*theta'}
initial: {theta: 0.2}
)";

constexpr char kDrivenOscillator[] = R"(
parameters: {m: 0.7, k: 1.3, b: 0.05, f: 0.6, w: 1.1}
coordinates: [x]
lagrangian: m*x'^2/2 - k*x^2/2
forces: {x: f*cos(w*t) - b*x'}
initial: {x: 0.2}
)";

constexpr char kElasticPendulum[] = R"(
parameters: {m: 0.7, k: 30, l: 1, g: 9.81}
coordinates: [r, theta]
particles: {bob: {mass: m, position: [r*sin(theta), -r*cos(theta)]}}
gravity: [0, -g]
potential: k*(r - l)^2/2
initial: {r: 1.3, theta: 0.8}
)";

constexpr char kCart[] = R"(
parameters: {M: 2, m: 0.7, l: 1.3, g: 9.81}
coordinates: [x, theta]
particles:
  cart: {mass: M, position: [x, 0]}
  bob: {mass: m, position: [x + l*sin(theta), -l*cos(theta)]}
gravity: [0, -g]
initial: {x: 0, theta: 2}
)";

constexpr char kFreeBody[] = R"(
bodies:
  book: {mass: 1, inertia: [1.1, 2.3, 2.9], position: [0, 0, 0], orientation: free}
initial: {book_w1: 0.4, book_w2: 2, book_w3: 0.7}
)";

constexpr char kHeavyBody[] = R"(
bodies:
  top: {mass: 2, inertia: [0.6, 0.9, 0.7], position: [0, 0, 0], centre: [0, 0, 0.5], orientation: free}
gravity: [0, 0, -2]
initial: {top_theta: 0.8, top_w1: 0.4, top_w3: 6}
)";

constexpr char kRelativisticOrbit[] = R"(
coordinates: [x, y]
hamiltonian: sqrt(1 + p_x^2 + p_y^2) - 0.3/sqrt(x^2 + y^2)
initial: {x: 1, y: 0, p_y: 0.7}
)";

constexpr char kTop[] = R"(
parameters: {A: 1.3, C: 0.7, w: 2}
coordinates: [theta, phi, psi]
lagrangian: A*(theta'^2 + phi'^2*sin(theta)^2)/2 + C*(psi' + phi'*cos(theta))^2/2 - w*cos(theta)
initial: {theta: 0.8, phi: 0, psi: 0, psi': 6}
)";

constexpr char kKepler[] = R"(
coordinates: [x, y]
lagrangian: (x'^2 + y'^2)/2 + 1/sqrt(x^2 + y^2)
initial: {x: 0.4, y: 0, y': 2}
)";

constexpr char kMagneticTrap[] = R"(
parameters: {m: 0.7, B: 2, k: 1.3}
coordinates: [x, y]
lagrangian: m*(x'^2 + y'^2)/2 + B*(x*y' - y*x')/2 - k*(x^2 + y^2)^2/4
initial: {x: 1, y: 0, y': 0.5}
)";

constexpr char kRod[] = R"(
parameters: {g: 9.81}
coordinates: [x, y]
lagrangian: (x'^2 + y'^2)/2 - g*y
constraints: {rod: x^2 + y^2 = 1}
initial: {x: 0.8, y: -0.6}
)";

constexpr char kTwoRods[] = R"(
parameters: {g: 9.81}
coordinates: [x, y, u, v]
lagrangian: (x'^2 + y'^2 + u'^2 + v'^2)/2 - g*(y + v)
constraints: {upper: x^2 + y^2 = 1, lower: (u - x)^2 + (v - y)^2 = 1}
initial: {x: 0.8, y: -0.6, u: 1.4, v: -1.4}
)";

constexpr char kTriplePendulum[] = R"(
parameters: {g: 9.81}
coordinates: [a, b, c]
particles:
  first: {mass: 1, position: [sin(a), -cos(a)]}
  second: {mass: 1, position: [sin(a) + sin(b), -cos(a) - cos(b)]}
  third: {mass: 1, position: [sin(a) + sin(b) + sin(c), -cos(a) - cos(b) - cos(c)]}
gravity: [0, -g]
initial: {a: 1, b: 1, c: 1}
)";

// The one that is written as a family.
constexpr char kFermiPastaUlam[] = R"(
parameters: {N: 32, m: 0.7, k: 1.3}
indices: {i: 1..N, j: 0..N}
coordinates: [x_i]
define: {x_0: 0, x_(N+1): 0, d_j: x_(j+1) - x_j}
kinetic: sum_i(m*x_i'^2/2)
potential: sum_j(k*d_j^2/2 + d_j^3/12)
initial: {x_i: 0.3*sin(1 + (i - 1)^2)}
)";

// A sun of mass 1 and planets of mass 0.001, in space.
std::string Planets(int bodies) {
  std::string names, particles, potential = "0", initial;
  for (int i = 0; i < bodies; ++i) {
    const double mass = i == 0 ? 1 : 1e-3, radius = i == 0 ? 0 : std::pow(1.6, i - 1);
    const double speed = i == 0 ? 0 : 1.05 / std::sqrt(radius);
    absl::SubstituteAndAppend(&names, "$1x$0, y$0, z$0", i, i > 0 ? ", " : "");
    absl::SubstituteAndAppend(&particles, "  b$0: {mass: $1, position: [x$0, y$0, z$0]}\n", i,
                              mass);
    for (int j = 0; j < i; ++j) {
      absl::SubstituteAndAppend(&potential, " - $2/sqrt((x$0-x$1)^2 + (y$0-y$1)^2 + (z$0-z$1)^2)",
                                i, j, j == 0 ? mass : mass * mass);
    }
    absl::StrAppendFormat(&initial, "  x%1$d: %2$.17g\n  y%1$d: %3$.17g\n  z%1$d: %4$.17g\n", i,
                          radius * std::cos(2 * i), radius * std::sin(2 * i), 0.05 * radius);
    absl::StrAppendFormat(&initial, "  x%1$d': %2$.17g\n  y%1$d': %3$.17g\n", i,
                          -speed * std::sin(2 * i), speed * std::cos(2 * i));
  }
  return absl::StrCat("coordinates: [", names, "]\nparticles:\n", particles,
                      "potential: ", potential, "\ninitial:\n", initial);
}

}  // namespace

std::vector<Workload> WideWorkloads() {
  const std::string section = "events: {section: {when: x = 0, direction: rising}}\n";
  const std::string lowest = "events: {section: {when: theta = 0, direction: rising}}\n";
  return {{"springs-4", SpringChain(4), 1.2e5},
          {"springs-16", SpringChain(16), 4e4},
          {"springs-64", SpringChain(64), 1.2e4},
          {"fput-32", kFermiPastaUlam, 1.2e4},
          {"toda-8", SpringChain(8, "k*(exp(-d) + d)"), 2e4},
          {"henon-heiles", kHenonHeiles, 4e5},
          {"quartic", kQuartic, 2e5},
          {"kapitza", kKapitza, 4e3, 100, false},
          {"driven-pendulum", kDrivenPendulum, 2e5, 100, false},
          {"driven-oscillator", kDrivenOscillator, 4e5, 100, false},
          {"henon-heiles-section", kHenonHeiles + section, 2e5},
          {"elastic-section", kElasticPendulum + lowest, 2e4},
          {"rod", kRod, 2e4},
          {"two-rods", kTwoRods, 8e3},
          {"pendulum-frames", kPendulum, 2e4, 2'000'000},
          {"elastic-frames", kElasticPendulum, 1.6e4, 800'000},
          {"pendulum", kPendulum, 8e4},
          {"kepler", kKepler, 1.2e5},
          {"planets-5", Planets(5), 1.2e4},
          {"top", kTop, 8e4},
          {"cart", kCart, 4e4},
          {"elastic-pendulum", kElasticPendulum, 2e4},
          {"triple-pendulum", kTriplePendulum, 4e3},
          {"magnetic-trap", kMagneticTrap, 8e4},
          {"free-body", kFreeBody, 4e4},
          {"heavy-body", kHeavyBody, 2e4},
          {"relativistic-orbit", kRelativisticOrbit, 1e5}};
}

}  // namespace atwood
