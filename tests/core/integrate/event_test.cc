// Stops and events: every root is found, once, to round-off.

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/core/harness.h"

namespace atwood {
namespace {

constexpr double kPi = std::numbers::pi;
// x = t.
constexpr char kDrifting[] =
    "coordinates: [x]\nlagrangian: x'^2\ninitial: {x: 0, x': 1}\nduration: 10\n";

class EachStepper : public testing::TestWithParam<RunOptions> {
 protected:
  static Trajectory Drift(const std::string& lines) {
    return Simulate(kDrifting + lines, GetParam());
  }
  static std::vector<double> Times(const std::string& equation) {
    return Drift("events:\n  it: " + equation).TimesOf("it");
  }
};

INSTANTIATE_TEST_SUITE_P(Events, EachStepper,
                         testing::Values(RunOptions{}, RunOptions{Method::kGlrk4, {}, 0.5},
                                         RunOptions{Method::kGauss, 1, 0.1},
                                         RunOptions{Method::kGauss, 8, 0.25},
                                         RunOptions{Method::kVerlet, {}, 0.5},
                                         RunOptions{Method::kRk4, {}, 0.1}));

TEST_P(EachStepper, TwoCloseRootsInsideOneStepAreBothFound) {
  EXPECT_LT(Distance(Times("(x - 5.33)*(x - 5.331) = 0"), {5.33, 5.331}), 1e-13);
}

TEST_P(EachStepper, TwoCloseRootsAtATurnOfTheMotionAreBothFound) {
  // A ball is above this height only from 0.0005 s before the top of its flight to 0.0005 s after.
  const Trajectory run = Simulate(R"(
coordinates: [y]
lagrangian: y'^2/2 - 2*y
initial: {y: 0, y': 2.66}
events: {high: y = 1.33^2 - 0.0005^2}
duration: 3)",
                                  GetParam());
  ASSERT_LT(Distance(run.TimesOf("high"), {1.3295, 1.3305}), 1e-11);
  EXPECT_EQ(run.events[0].direction, Direction::kRising);
  EXPECT_EQ(run.events[1].direction, Direction::kFalling);
}

TEST_P(EachStepper, ARootOnAStepBoundaryFiresOnce) {
  EXPECT_LT(Distance(Times("t = 5"), {5}), 1e-14);
  EXPECT_LT(Distance(Times("x = 2.5"), {2.5}), 1e-14);
  EXPECT_LT(Distance(Times("sin(pi*x) = 0"), {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), 1e-13);
}

TEST_P(EachStepper, AZeroAtTheStartATouchAPoleAndAWrapAreNoCrossings) {
  EXPECT_TRUE(Times("x = 0").empty());
  EXPECT_TRUE(Times("cos(x + pi/2)*(x - 11) = 0").size() == 3);
  EXPECT_TRUE(Times("(x - 3.21)^2 = 0").empty());
  EXPECT_TRUE(Times("sin(x)^2 + cos(x)^2 = 1").empty());
  EXPECT_LT(Distance(Times("tan(x) = 0"), {kPi, 2 * kPi, 3 * kPi}), 1e-13);
  EXPECT_LT(Distance(Times("atan2(sin(x), cos(x)) = 0"), {2 * kPi}), 1e-13);
}

TEST_P(EachStepper, AFunctionFasterThanTheMotionIsResolved) {
  std::vector<double> expected;
  for (int k = 1; k * kPi < 10'000; ++k) expected.push_back(k * kPi / 1000);
  EXPECT_LT(Distance(Times("sin(1000*t) = 0"), expected), 1e-13);
  EXPECT_EQ(Times("{when: sin(1000*t) = 0.9999, direction: rising}").size(), 1592);
}

TEST_P(EachStepper, AFunctionThatIsNotAlwaysDefinedIsWatchedWhereItIs) {
  EXPECT_LT(Distance(Times("sqrt(x - 4.2) = 0.1"), {4.21}), 1e-13);
  EXPECT_LT(Distance(Times("sqrt(4.2 - x) = 0.1"), {4.19}), 1e-13);
}

TEST_P(EachStepper, TheFirstStopEndsTheRunAfterTheEventsUpToIt) {
  const Trajectory run = Drift(R"(
stop: {late: x > 3.34, brief: (x - 3.33)*(x - 3.331) < 0}
events: {before: x = 3.32, together: x = 3.33, after: x = 3.3301})");
  EXPECT_EQ(run.summary.stop, "brief");
  EXPECT_NEAR(run.summary.end_time, 3.33, 1e-13);
  EXPECT_EQ(run.Last("t"), run.summary.end_time);
  ASSERT_EQ(run.events.size(), 2);
  EXPECT_NEAR(run.event_values[0][run.IndexOf("x")], 3.32, 1e-13);
}

TEST_P(EachStepper, AStopOnAFrameAddsNoRow) {
  for (const char* stop : {"x > 2", "t >= 2", "max(2 - x, 0) <= 0"}) {
    const Trajectory run = Drift(std::string("stop:\n  it: ") + stop);
    EXPECT_EQ(run.frames.size(), 21) << stop;
    EXPECT_NEAR(run.summary.end_time, 2, 1e-13) << stop;
  }
}

TEST_P(EachStepper, AStopThatHoldsAtTheStartEndsTheRunThere) {
  for (const char* stop : {"x < 1", "x <= 0", "x > 0"}) {
    const Trajectory run = Drift(std::string("stop:\n  it: ") + stop);
    EXPECT_EQ(run.summary.outcome, Outcome::kStopped) << stop;
    EXPECT_EQ(run.Column("t"), std::vector{0.0}) << stop;
  }
  EXPECT_EQ(Drift("stop: {it: x < 0}").summary.outcome, Outcome::kCompleted);
}

TEST_P(EachStepper, AnEventAtTheInstantOfAnInclusiveStopIsReported) {
  EXPECT_EQ(Drift("events: {it: t = 5}\nstop: {end: t >= 5}").events.size(), 1);
}

TEST_P(EachStepper, ANarrowPeakIsFound) {
  EXPECT_LT(Distance(Times("1/((x - 5.33)^2 + 1e-6) = 5e5"), {5.329, 5.331}), 1e-13);
}

TEST(Events, AStopWhereFrictionSticksIsReached) {
  const Summary summary =
      Simulate(std::string(kDrifting) + "forces: {x: -0.6*sign(x')}\nstop: {rest: x' <= 0}")
          .summary;
  EXPECT_EQ(summary.stop, "rest");
  EXPECT_NEAR(summary.end_time, 10.0 / 3, 1e-13);
}

TEST(Events, OneThatJumpsAtACornerLeavesTheMotionExact) {
  const Trajectory run = Simulate(
      "coordinates: [x]\nlagrangian: x'^2 - abs(x)\ninitial: {x: 1}\nevents: {it: x'' = "
      "0}\nduration: 11");
  EXPECT_LT(Distance(run.TimesOf("it"), {2, 6, 10}), 1e-12);
  EXPECT_LT(run.summary.drifts[0].maximum, 1e-14);
}

TEST(Events, MayUseAccelerations) {
  const Trajectory run = Simulate(R"(
coordinates: [x]
lagrangian: x'^2 - x^2
initial: {x: 1}
events: {straight: {when: x'' = 0, direction: falling}}
duration: 12)");
  EXPECT_LT(Distance(run.TimesOf("straight"), {1.5 * kPi, 3.5 * kPi}), 1e-13);
}

TEST(Events, RoundOffAboutASteadyValueIsNoCrossing) {
  const Trajectory circle = Simulate(R"(
coordinates: [r, phi]
lagrangian: (r'^2 + r^2*phi'^2)/2 + 1/r
initial: {r: 1.1, phi: 0, phi': 1.1^-1.5}
events: {apsis: r' = 0}
duration: 1000)");
  EXPECT_TRUE(circle.events.empty());
  const Trajectory settling = Simulate(R"(
coordinates: [x]
lagrangian: x'^2/2 - 3*(x - 2.1)^2/2 + 9.8*x
dissipation: x'^2/2
initial: {x: 1}
events: {turn: x' = 0}
duration: 3000)");
  EXPECT_GT(settling.events.size(), 25);
  EXPECT_LT(settling.events.size(), 45);
}

TEST(Events, TheSummaryCountsAllAndKeepsTheFirstHundred) {
  const Trajectory run =
      Simulate(std::string(kDrifting) + "events: {never: x = -1, often: sin(100*t) = 0}");
  EXPECT_EQ(run.summary.event_counts[0].count, 0);
  EXPECT_EQ(run.summary.event_counts[1].count, 318);
  ASSERT_EQ(run.summary.first_events.size(), 100);
  EXPECT_NEAR(run.summary.first_events.back().time, kPi, 1e-14);
}

}  // namespace
}  // namespace atwood
