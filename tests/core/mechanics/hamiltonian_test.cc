// Models that are given by a Hamiltonian, against closed forms and their Lagrangians.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Hamiltonian, AgreesWithItsLagrangianUnderEveryMethod) {
  const std::string common = R"(
parameters: {m: 0.7, k: 11, g: 9.81}
coordinates: [r, theta]
define: {V: k*(r - 1)^2/2 - m*g*r*cos(theta) + 0.3*r*sin(2*t)}
forces: {theta: -0.1*theta'}
outputs: {a: r'', v: r*theta'}
duration: 2
)";
  for (const Method method : {Method::kAuto, Method::kGlrk4, Method::kEuler, Method::kRk4,
                              Method::kSymplecticEuler, Method::kVerlet}) {
    const RunOptions options{.method = method, .step = 0.01};
    const Trajectory truth = Simulate(common + R"(
lagrangian: m*(r'^2 + r^2*theta'^2)/2 - V
initial: {r: 2, theta: 0.5, theta': 0.25})",
                                      options);
    const Trajectory run = Simulate(common + R"(
hamiltonian: H = (p_r^2 + p_θ^2/r^2)/(2*m) + V
initial: {r: 2, theta: 0.5, p_theta: m})",
                                    options);
    for (const char* column : {"r", "theta", "r'", "theta'", "a", "v", "energy", "energy_drift"}) {
      EXPECT_LT(Distance(run.Column(column), truth.Column(column)), 1e-11) << column;
    }
  }
}

TEST(Hamiltonian, NeedNotBeQuadraticOrConvexInTheMomenta) {
  const Trajectory fast = Simulate(
      "{coordinates: [x], hamiltonian: sqrt(9 + p_x^2) - 2*x, initial: {x: 0}, duration: 2}");
  EXPECT_NEAR(fast.Last("x"), 1, 1e-14);
  EXPECT_NEAR(fast.Last("x'"), 0.8, 1e-14);

  // Bloch's oscillation, in which the effective mass changes sign.
  const Trajectory band =
      Simulate("{coordinates: [x], hamiltonian: -cos(p_x) - 2*x, initial: {x: 0}, duration: 5}");
  EXPECT_NEAR(band.Last("x"), (1 - std::cos(10)) / 2, 1e-14);

  const Trajectory linear =
      Simulate("{coordinates: [x], hamiltonian: x*p_x, initial: {x: 2, p_x: 3}, duration: 2}");
  EXPECT_NEAR(linear.Last("x"), 2 * std::exp(2), 1e-13);
  EXPECT_NEAR(linear.Last("p_x"), 3 * std::exp(-2), 1e-14);
}

TEST(Hamiltonian, MayHaveCornersInTheCoordinatesAndTheMomenta) {
  // The orbit is a square, with the period 8.
  const Trajectory run =
      Simulate("{coordinates: [x], hamiltonian: abs(p_x) + abs(x), initial: {x: 0.5, p_x: 1.5}}",
               {.end_time = 80.25});
  EXPECT_NEAR(run.Last("x"), 0.75, 1e-12);
  EXPECT_NEAR(run.Last("p_x"), 1.25, 1e-12);
  const Trajectory still = Simulate(
      "{coordinates: [x], hamiltonian: sqrt(1 + p_x^2) + abs(x), initial: {x: 0}, duration: 1}");
  EXPECT_EQ(still.summary.outcome, Outcome::kCompleted);
  EXPECT_NEAR(still.Last("x"), 0, 1e-14);
}

TEST(Hamiltonian, TakesContactsStepsAndDissipation) {
  const std::string fall = "parameters: {m: 0.4}\ncoordinates: [y]\nduration: 1.5\n";
  const Trajectory bounce = Simulate(fall + R"(
hamiltonian: p_y^2/(2*m) + 8*m*y
constraints: {floor: {holds: y >= 0, restitution: 0.5}}
outputs: {p_y: p_y}
initial: {y: 3, p_y: m})");
  EXPECT_NEAR(bounce.Last("p_y"), 0.4 * (3.5 - 4), 1e-13);
  const Trajectory step =
      Simulate(fall + "hamiltonian: p_y^2/(2*m) + 10*sign(y)\ninitial: {y: -1, p_y: 5}");
  EXPECT_NEAR(step.Last("p_y"), 3, 1e-13);
  const Trajectory drag =
      Simulate(fall + "hamiltonian: p_y^2/(2*m)\ndissipation: m*y'^2/2\ninitial: {y: 0, p_y: 1}",
               {}, {{"p_y", "2"}});
  EXPECT_NEAR(drag.Last("p_y"), 2 * std::exp(-1.5), 1e-14);
}

TEST(Hamiltonian, ColumnsHaveUnits) {
  const Trajectory run = Simulate(R"(
parameters: {m: 200 g, k: 5 N/m}
coordinates: [x]
hamiltonian: p_x^2/(2*m) + k*x^2/2
initial: {x: 3 cm}
duration: 1 s)");
  EXPECT_THAT(run.run.plan().notices, testing::IsEmpty());
  const auto unit = [&](const char* name) { return run.run.columns()[run.IndexOf(name)].unit; };
  EXPECT_EQ(unit("p_x"), "kg m/s");
  EXPECT_EQ(unit("x'"), "m/s");
  EXPECT_EQ(unit("energy"), "J");
}

TEST(Hamiltonian, AFaultIsToldItsCause) {
  const auto refusal = [](const char* rest) {
    return Refusal(absl::StrCat("coordinates: [x]\nduration: 1\n", rest));
  };
  EXPECT_THAT(refusal("hamiltonian: x'^2/2\ninitial: {x: 0}"),
              AllOf(HasSubstr(":3:"), HasSubstr("`p_x`")));
  EXPECT_THAT(refusal("hamiltonian: px^2/2\ninitial: {x: 0}"), HasSubstr("`p_x`"));
  EXPECT_THAT(Refusal("{coordinates: [q1], hamiltonian: p1^2}"), HasSubstr("`p_q1`"));
  EXPECT_THAT(Refusal("{coordinates: [x, p_x], hamiltonian: p_x^2}"), HasSubstr("leave it out"));
  EXPECT_THAT(refusal("hamiltonian: p^2/2\ninitial: {x: 0}"), HasSubstr("`p_x`"));
  EXPECT_THAT(refusal("hamiltonian: p_x^2\ninitial: {x: 0, x': 1}"),
              AllOf(HasSubstr(":4:"), HasSubstr("`p_x`")));
  EXPECT_THAT(refusal("hamiltonian: p_x^2\npotential: x\ninitial: {x: 0}"),
              HasSubstr("cannot have `potential`"));
  EXPECT_THAT(refusal("hamiltonian: p_x^4\nconstraints: {wall: x >= 0}\ninitial: {x: 0}"),
              HasSubstr("give its `lagrangian`"));
  EXPECT_THAT(refusal("hamiltonian: p_x^2/x\ninitial: {x: 0, p_x: 1}"),
              HasSubstr("the Hamiltonian is not a finite number"));
}

}  // namespace
}  // namespace atwood
