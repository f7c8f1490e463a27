#include "core/analysis/lyapunov/lyapunov.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

// Separations that do not grow exponentially still change by a factor, whose logarithm is about
// this at most; an exponent is good to this over the time.
constexpr double kTransient = 3;

struct Measurement {
  double exponent() const { return run.exponent().value(); }
  double uncertainty() const { return run.uncertainty().value(); }

  LyapunovRun run;
  std::vector<double> times, exponents;
};

absl::StatusOr<LyapunovRun> StartEstimate(const std::string& model, const RunOptions& options,
                                          const std::vector<Setting>& settings = {}) {
  const auto system = OrFail(CompileModel(model));
  return LyapunovRun::Start(system, OrFail(ResolveValues(system->model(), "", settings)), options);
}

Measurement Measure(const std::string& model, const RunOptions& options,
                    const std::vector<Setting>& settings = {},
                    int64_t slice = kWorkPerMillisecond) {
  Measurement result{OrFail(StartEstimate(model, options, settings))};
  std::vector<LyapunovEstimate> estimates;
  while (!result.run.finished()) result.run.Advance(slice, estimates);
  for (const LyapunovEstimate& estimate : estimates) {
    EXPECT_TRUE(std::isfinite(estimate.exponent));
    EXPECT_GT(estimate.time, result.times.empty() ? 0 : result.times.back());
    result.times.push_back(estimate.time);
    result.exponents.push_back(estimate.exponent);
  }
  return result;
}

std::string LyapunovBody(const std::string& keys) { return "{coordinates: [x], " + keys + "}"; }

constexpr char kWedge[] = R"(
coordinates: [x, y]
lagrangian: 0.7*(x'^2 + y'^2)/2 - 0.7*y
constraints:
  left: {holds: y >= -0.6*x, restitution: 1}
  right: {holds: y >= 0.6*x, restitution: 1}
initial: {x: 0.3, y: 1}
)";

TEST(LyapunovTest, TheIntegrableMachineHasAnExponentThatFallsTowardsZero) {
  const Measurement regular = Measure("swinging-atwood", {.end_time = 1000, .frame_interval = 100});
  EXPECT_GT(regular.exponent(), 0);
  EXPECT_LT(regular.exponent(), 0.012);
  EXPECT_LT(regular.exponent(), regular.exponents[0] / 4);
  EXPECT_LT(regular.exponent(), 3 * regular.uncertainty());
}

// Every turn meets a spring and the drag 0.1 I ω, and so dies away at 0.05 per second.
TEST(LyapunovTest, ADampedBodyHasNoNeutralDirectionThatIsNotReal) {
  const std::string hanging = R"(
bodies:
  top: {mass: 0.7, inertia: [0.11, 0.15, 0.08], position: [0, 0, 0], centre: [0, 0, -0.3],
        orientation: free, points: {side: [1, 0, 0]},
        torque: [-0.0173*top_w1, -0.0213*top_w2, -0.008*top_w3]}
gravity: [0, 0, -9.8]
potential: -side_x
initial: {top_theta: 0.3, top_w3: 0.5}
)";
  for (const RunOptions& options :
       {RunOptions{.end_time = 1000}, RunOptions{.tolerance = 1e-9, .end_time = 1000},
        RunOptions{.method = Method::kRk4, .step = 0.02, .end_time = 1000}}) {
    EXPECT_NEAR(Measure(hanging, options).exponent(), -0.05, kTransient / 1000);
  }
}

TEST(LyapunovTest, AFreeTopIsRegularButForItsMiddleAxis) {
  const std::string racket = ProjectFile("tests/data/bodies/tennis-racket.yaml");
  const Measurement tumbling =
      Measure(racket, {.end_time = 2000, .frame_interval = 100}, {{"racket_w1", "4"}});
  EXPECT_GT(tumbling.exponent(), 0);
  EXPECT_LT(tumbling.exponent(), (std::log(5 * 2000) + kTransient) / 2000);
  EXPECT_NEAR(
      Measure(racket, {.end_time = 500}, {{"racket_w1", "0"}, {"racket_w3", "0"}}).exponent(),
      5 / std::sqrt(3), kTransient / 500);
}

TEST(LyapunovTest, TheUnitOfAMomentumDoesNotMatter) {
  const auto exponent = [](const std::string& keys, const char* unit) {
    return Measure(LyapunovBody("parameters: {u: 1}, " + keys), {.end_time = 300}, {{"u", unit}})
        .exponent();
  };
  for (const char* unit : {"1", "1e-27", "1e24"}) {
    SCOPED_TRACE(unit);
    EXPECT_NEAR(exponent("hamiltonian: p_x^2/(2*u) + 4*u*cos(x), initial: {x: 0}", unit), 2,
                kTransient / 300);
    EXPECT_NEAR(exponent("hamiltonian: p_x^2/(2*u) + 2*u*x^2, forces: {x: -0.6*p_x}, "
                         "initial: {x: 1}",
                         unit),
                -0.3, kTransient / 300);
    EXPECT_NEAR(exponent("hamiltonian: 2*x*p_x, initial: {x: 0}", unit), 2, kTransient / 300);
    for (const char* regular :
         {"sqrt(u^2 + p_x^2) + u*x^2, initial: {x: 30}",
          "sqrt(u^2 + p_x^2) + u*x^2, initial: {x: 0, p_x: 1000*u}",
          "p_x^4/u^3 + u*x^2, initial: {x: 1}", "p_x^2/u, initial: {x: 0, p_x: u}"}) {
      const double found = exponent(absl::StrCat("hamiltonian: ", regular), unit);
      EXPECT_GT(found, 0) << regular;
      EXPECT_LT(found, (std::log(300) + kTransient) / 300) << regular;
    }
  }
}

// After 500 s each of these is another orbit, and now and then one lingers by a regular island.
TEST(LyapunovTest, TheChaoticMachinePartsAtAboutSevenHundredthsPerSecond) {
  constexpr int kStarts = 7;
  std::vector<double> exponents;
  exponents.reserve(kStarts);
  for (int k = 0; k < kStarts; ++k) {
    exponents.push_back(
        Measure("swinging-atwood-chaotic", {.end_time = 1000}, {{"theta", absl::StrCat(k, "e-15")}})
            .exponent());
  }
  std::ranges::sort(exponents);
  EXPECT_GT(exponents[2], 0.03);
  EXPECT_LT(exponents[4], 0.12);
}

TEST(LyapunovTest, ADampedOscillatorGivesItsRateOfDecayWithEveryMethod) {
  const std::string model =
      LyapunovBody("lagrangian: 1.5*x'^2 - 6*(x - 7)^2, dissipation: 0.9*x'^2, initial: {x: 1}");
  for (RunOptions options : std::vector<RunOptions>{{},
                                                    {.tolerance = 1e-3},
                                                    {Method::kGlrk4, {}, 0.05},
                                                    {Method::kGlrk4, {}, 0.05, 1e-4},
                                                    {Method::kGauss, 5, 0.3},
                                                    {Method::kRk4, {}, 0.05},
                                                    {Method::kVerlet, {}, 0.02}}) {
    options.end_time = 500;
    EXPECT_NEAR(Measure(model, options).exponent(), -0.3, kTransient / 500);
  }
}

TEST(LyapunovTest, AFixedStepGivesTheExponentOfItsOwnMap) {
  const double step = 0.1;
  const Measurement euler = Measure(LyapunovBody("lagrangian: x'^2/2 - 2*x^2, initial: {x: 1}"),
                                    {.method = Method::kEuler, .step = step, .end_time = 300});
  EXPECT_NEAR(euler.exponent(), std::log(std::hypot(1, 2 * step)) / step, kTransient / 300);
}

TEST(LyapunovTest, AnUnstableEquilibriumGivesItsRateOfGrowth) {
  const double rate = std::sqrt(9.81 / 0.8);
  const std::string upright = LyapunovBody("lagrangian: 0.4*x'^2 - 9.81*cos(x), initial: {x: 0}");
  EXPECT_NEAR(Measure(upright, {.end_time = 1000}).exponent(), rate, kTransient / 1000);
  EXPECT_NEAR(Measure("pendulum-cartesian", {.end_time = 100}, {{"x", "0"}, {"y", "l"}}).exponent(),
              rate, kTransient / 100);
  // These are equilibria only to round-off, and fall after some ten seconds.
  EXPECT_NEAR(Measure("pendulum", {.end_time = 7}, {{"theta", "180 deg"}, {"l", "0.8"}}).exponent(),
              rate, kTransient / 7);
  const std::string tilted = R"(
coordinates: [x, y]
lagrangian: (x'^2 + y'^2)/2 - 9.81*(0.6*x + 0.8*y)
constraints: {rod: (x + 0.48)^2 + (y + 0.64)^2 = 0.64}
initial: {x: 0, y: 0}
)";
  EXPECT_NEAR(Measure(tilted, {.end_time = 6}).exponent(), rate, kTransient / 6);
}

TEST(LyapunovTest, AStableEquilibriumGivesZero) {
  EXPECT_NEAR(Measure("pendulum", {.end_time = 300}, {{"theta", "0"}}).exponent(), 0,
              kTransient / 300);
}

TEST(LyapunovTest, FindsAnInstabilityAcrossTheMotion) {
  // y never moves, yet any y would grow at 0.5/s.
  const std::string model =
      "{coordinates: [x, y], lagrangian: x'^2 - 3*x^2 + 4*y'^2 + y^2, initial: {x: 2, y: 0}}";
  EXPECT_NEAR(Measure(model, {.end_time = 400}).exponent(), 0.5, 2 * kTransient / 400);
}

TEST(LyapunovTest, FollowsAMotionThatGrowsWithoutBound) {
  const std::string model = LyapunovBody("lagrangian: x'^2/2 + 2*x^2, initial: {x: 1}");
  EXPECT_NEAR(Measure(model, {.end_time = 100}).exponent(), 2, kTransient / 100);
}

// Over 20 s the two are still the same orbit.
TEST(LyapunovTest, CartesianAndAngleFormsAgree) {
  const std::string cartesian = ProjectFile("tests/data/chaos/double-pendulum-cartesian.yaml");
  const double in_angles = Measure("double-pendulum", {.end_time = 20}).exponent();
  EXPECT_GT(in_angles, 0.6);
  EXPECT_NEAR(Measure(cartesian, {.end_time = 20}).exponent(), in_angles, kTransient / 20);
}

TEST(LyapunovTest, AnAngleThatHasWoundUpChangesNothing) {
  const RunOptions options{.end_time = 15};
  EXPECT_NEAR(Measure("double-pendulum", options, {{"theta1", "2*pi/3 + 4000*pi"}}).exponent(),
              Measure("double-pendulum", options).exponent(), kTransient / 15);
  // This one winds up by itself, to 3e4, and its separations grow only as t.
  const double whirling =
      Measure("pendulum", {.end_time = 3000}, {{"theta'", "10 rad/s"}}).exponent();
  EXPECT_GT(whirling, 0);
  EXPECT_LT(whirling, (std::log(3e4) + kTransient) / 3000);
}

TEST(LyapunovTest, UnitsDoNotMatter) {
  const std::string model = R"(
parameters: {a: 1, s: 1, m: 1}
coordinates: [r, theta]
lagrangian: m*(9.7*r'^2/2 + r^2*theta'^2/2 - 9.81*a/s^2*r*(8.7 - cos(theta)))
initial: {r: a, theta: 0, theta': 10.8/s}
)";
  const double plain = Measure(model, {.end_time = 100}).exponent();
  // Scaling by a power of two changes no rounding, so nothing may change at all.
  for (const int power : {-33, 33}) {
    const double factor = std::ldexp(1, power);
    const std::string text = absl::StrCat("2^(", power, ")");
    EXPECT_DOUBLE_EQ(Measure(model, {.end_time = 100}, {{"a", text}}).exponent(), plain);
    EXPECT_DOUBLE_EQ(Measure(model, {.end_time = 100}, {{"m", text}}).exponent(), plain);
    EXPECT_DOUBLE_EQ(Measure(model, {.end_time = 100 * factor}, {{"s", text}}).exponent() * factor,
                     plain);
  }
}

TEST(LyapunovTest, ALooseToleranceDoesNotPassForChaos) {
  for (const double tolerance : {1e-10, 1e-4}) {
    EXPECT_LT(Measure("swinging-atwood", {.tolerance = tolerance, .end_time = 1000}).exponent(),
              0.012);
  }
}

// A ball between two discs of radius R, a gap d apart, has 1 + d/R = cosh(λ d/v).
TEST(LyapunovTest, ABilliardOrbitGivesItsClosedForm) {
  const std::string model = R"(
coordinates: [x, y]
lagrangian: 0.7*(x'^2 + y'^2)
constraints:
  left: {holds: (x + 3)^2 + y^2 >= 4, restitution: 1}
  right: {holds: (x - 3)^2 + y^2 >= 4, restitution: 1}
initial: {x: 0, y: 0, x': 1}
duration: 10
)";
  // Every other frame is at the very instant of an impact.
  for (const RunOptions& options :
       {RunOptions{.end_time = 400, .frame_interval = 1},
        RunOptions{.method = Method::kRk4, .step = 0.125, .end_time = 400, .frame_interval = 1}}) {
    const Measurement billiard = Measure(model, options);
    for (size_t k = 100; k < billiard.times.size(); ++k) {
      EXPECT_NEAR(billiard.exponents[k], std::acosh(2) / 2, 2 * kTransient / billiard.times[k]);
    }
    EXPECT_EQ(billiard.times.size(), 400);
  }
}

TEST(LyapunovTest, MethodsAgreeOnAChaoticBounce) {
  const Measurement adaptive = Measure(kWedge, {.end_time = 1000});
  const Measurement fixed = Measure(kWedge, {Method::kGlrk4, {}, 0.1, {}, 1000});
  EXPECT_GT(adaptive.exponent(), 10 * adaptive.uncertainty());
  EXPECT_NEAR(fixed.exponent(), adaptive.exponent(), 0.1 * adaptive.exponent());
}

TEST(LyapunovTest, ABodyThatComesToRestGivesANegativeExponent) {
  const Measurement ball = Measure("bouncing-ball", {.end_time = 20});
  EXPECT_LT(ball.exponent(), -0.5);
  EXPECT_EQ(ball.times.back(), 20);
}

TEST(LyapunovTest, GoesOnWhenTheNeighbourMeetsAStopThatTheMotionMisses) {
  const std::string model =
      LyapunovBody("lagrangian: x'^2/2 + 2*x^2, initial: {x: 0}, stop: {moved: abs(x) > 0}");
  const Measurement balanced = Measure(model, {.end_time = 200});
  EXPECT_EQ(balanced.run.motion().run().summary().outcome, Outcome::kCompleted);
  EXPECT_NEAR(balanced.exponent(), 2, kTransient / 200);
}

TEST(LyapunovTest, EndsWithTheMotion) {
  for (const std::string& model : {std::string("swinging-atwood-crash"),
                                   LyapunovBody("lagrangian: x'^2/2 + 1/x, initial: {x: 1}")}) {
    const Measurement cut_short = Measure(model, {.end_time = 5});
    const Summary alone = Simulate(model, {.end_time = 5}).summary;
    EXPECT_NE(alone.outcome, Outcome::kCompleted);
    EXPECT_EQ(cut_short.run.motion().run().summary().outcome, alone.outcome);
    EXPECT_EQ(cut_short.times.back(), alone.end_time);
    EXPECT_EQ(cut_short.exponents.back(), cut_short.exponent());
  }
  const Measurement at_once = Measure("swinging-atwood", {}, {{"r", "1 cm"}});
  EXPECT_FALSE(at_once.run.exponent());
  EXPECT_TRUE(at_once.times.empty());
}

TEST(LyapunovTest, NeitherSlicesNorFramesChangeABit) {
  for (const char* model : {"double-pendulum", "bouncing-ball", "swinging-atwood-crash", kWedge}) {
    for (RunOptions options :
         std::vector<RunOptions>{{}, {.tolerance = 1e-6}, {Method::kGlrk4, {}, 0.01}}) {
      options.end_time = 12;
      options.frame_interval = 0.125;
      const Measurement whole = Measure(model, options);
      EXPECT_EQ(Measure(model, options, {}, 1).exponents, whole.exponents) << model;
      EXPECT_THAT(whole.run.motion().row().subspan(0, 3),
                  testing::ElementsAreArray(Simulate(model, options).frames.back().data(), 3));
      options.frame_interval = 5;
      const Measurement sparse = Measure(model, options);
      EXPECT_EQ(sparse.exponent(), whole.exponent()) << model;
      EXPECT_EQ(sparse.run.uncertainty(), whole.run.uncertainty()) << model;
    }
  }
}

TEST(LyapunovTest, ASliceIsBounded) {
  LyapunovRun sparse = OrFail(StartEstimate("double-pendulum", {.end_time = 1e6}));
  LyapunovRun dense = OrFail(StartEstimate("double-pendulum", {.frame_interval = 1e-6}));
  std::vector<LyapunovEstimate> estimates;
  for (int k = 0; k < 20; ++k) {
    EXPECT_LT(sparse.Advance(kWorkPerMillisecond, estimates), 2 * kWorkPerMillisecond);
  }
  dense.Advance(1000 * kWorkPerMillisecond, estimates);
  EXPECT_THAT(estimates.size(), testing::AllOf(testing::Gt(0), testing::Le(2000)));
}

TEST(LyapunovTest, RefusesAnEndTimeOfZero) {
  EXPECT_THAT(std::string(StartEstimate("pendulum", {.end_time = 0}).status().message()),
              testing::HasSubstr("end time (until) greater than zero"));
}

}  // namespace
}  // namespace atwood
