// What sections and sweeps say of regular and of chaotic motion.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "core/analysis/sweep/sweep.h"
#include "tests/core/analysis/section_harness.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using section_harness::Listed;
using section_harness::SectionRefusal;
using section_harness::Trace;
using section_harness::Traced;
using std::numbers::pi;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::vector<SweepPoint> Swept(const std::string& model, const SweepOptions& options) {
  const auto sweep = OrFail(Sweep::Plan(OrFail(CompileModel(model)), options));
  const auto worker = sweep->NewWorker();
  int64_t next = 0;
  const auto take = [&] {
    return next < sweep->grid().size() ? std::optional(next++) : std::nullopt;
  };
  std::vector<SweepPoint> points;
  while (worker->Advance(kWorkPerMillisecond, take, points)) continue;
  std::ranges::sort(points, {}, &SweepPoint::index);
  EXPECT_EQ(points.size(), sweep->grid().size());
  return points;
}

// A pendulum in units of its own, with more terms in its Lagrangian.
std::string Pendulum(const std::string& more) {
  return absl::StrCat("parameters: {w: 3, a: 0.5}\ncoordinates: [q]\ninitial: {q: 1}\n",
                      "duration: 10\nlagrangian: q'^2/2 + cos(q)", more);
}

SectionSurface SurfaceOf(const std::string& model, const SectionOptions& options = {}) {
  return OrFail(Section::Plan(OrFail(CompileModel(model)), options))->surface();
}

TEST(TextbookSectionTest, MeetsAnAngleInOneDirectionAtEveryTurn) {
  for (const Direction direction : {Direction::kRising, Direction::kFalling}) {
    const Traced traced = Trace("double-pendulum", {.direction = direction, .max_crossings = 60});
    EXPECT_EQ(traced.section->surface().text, "theta2 = 0");
    ASSERT_EQ(traced.crossings[0].size(), 60);
    for (const auto& row : traced.crossings[0]) {
      EXPECT_NEAR(traced.Of(row, "theta2"), 0, 1e-12);
      EXPECT_LE(std::abs(traced.Of(row, "theta1")), pi);
      EXPECT_EQ(traced.Of(row, "theta2'") > 0, direction == Direction::kRising);
    }
  }
}

TEST(TextbookSectionTest, ARotorCrossesOnceATurnOnlyIfItsAngleIsWrapped) {
  const std::string rotor =
      "coordinates: [q]\nlagrangian: q'^2/2\ninitial: {q: 0 rad, q': 2 rad/s}\nduration: 10 s";
  EXPECT_EQ(Trace(rotor, {.surface = "q = 1"}).crossings[0].size(), 1);
  const Traced traced = Trace(rotor, {.surface = "q = 1", .wrap_angles = true});
  ASSERT_EQ(traced.crossings[0].size(), 4);
  for (int k = 0; k < 4; ++k) {
    EXPECT_NEAR(traced.Of(traced.crossings[0][k], "t"), 0.5 + k * pi, 1e-12);
    EXPECT_NEAR(traced.Of(traced.crossings[0][k], "q"), 1, 1e-12);
  }
}

TEST(TextbookSectionTest, WrapsOnlyWhatAWholeTurnLeavesAlone) {
  EXPECT_THAT(SurfaceOf(Pendulum("")).wrapped_columns, ElementsAre(1));
  EXPECT_THAT(SurfaceOf(Pendulum(" + a*q")).wrapped_columns, ElementsAre(1));
  EXPECT_THAT(SurfaceOf(Pendulum(" - a*q^2")).wrapped_columns, IsEmpty());
  EXPECT_THAT(SurfaceOf(Pendulum(" + a*cos(q/2)")).wrapped_columns, IsEmpty());
  EXPECT_THAT(SurfaceOf("swinging-atwood").wrapped_columns, ElementsAre(2));
}

TEST(TextbookSectionTest, CutsHenonAndHeilesAtTheirPlaneOfSymmetry) {
  EXPECT_EQ(SurfaceOf("coordinates: [y, x]\ninitial: {y: 0.1, x: 0, x': 0.4}\nduration: 10\n"
                      "lagrangian: (x'^2 + y'^2 - x^2 - y^2)/2 - x^2*y + y^3/3")
                .text,
            "x = 0");
}

TEST(StroboscopicSectionTest, FindsTheLeastPeriodOfTheDrive) {
  for (const auto& [drive, period] : {std::pair{"cos(w*t + 1)", 2 * pi / 3},
                                      {"cos(w*t)^2", pi / 3},
                                      {"abs(sin(w*t))", pi / 3},
                                      {"max(0, sin(w*t) - 0.9)", 2 * pi / 3},
                                      {"sin(2*t) + cos(w*t)", 2 * pi},
                                      {"sin(q - w*t)", 2 * pi / 3},
                                      {"sin(t) + sin(sqrt(2)*t)", 0},
                                      {"sin(t^2)", 0},
                                      {"exp(-t)*sin(t)", 0},
                                      {"(a - 0.5)*sin(t)", 0},
                                      {"sin(t)^2 + cos(t)^2", 0}}) {
    const std::string model = Pendulum(absl::StrCat(" + q*(", drive, ")"));
    EXPECT_NEAR(SurfaceOf(model).period.value_or(0), period, 1e-14) << drive;
  }
  EXPECT_FALSE(SurfaceOf("bead-on-rotating-hoop").period);
}

TEST(StroboscopicSectionTest, SamplesAForcedOscillatorOnceAPeriod) {
  // x = x₀ cos t + v₀ sin t + (cos t - cos 3t)/8.
  const Traced traced =
      Trace("coordinates: [x]\ninitial: {x: 0}\nlagrangian: (x'^2 - x^2)/2 + x*cos(3*t)",
            {.max_crossings = 20, .axes = {Listed("x", {"0", "2"}), Listed("x'", {"1"})}});
  for (int start = 0; start < 2; ++start) {
    ASSERT_EQ(traced.crossings[start].size(), 20);
    for (int k = 0; k < 20; ++k) {
      const double t = (k + 1) * 2 * pi / 3;
      EXPECT_NEAR(traced.Of(traced.crossings[start][k], "t"), t, 1e-12);
      EXPECT_NEAR(traced.Of(traced.crossings[start][k], "x"),
                  2 * start * std::cos(t) + std::sin(t) + (std::cos(t) - 1) / 8, 1e-11);
    }
  }
}

TEST(StroboscopicSectionTest, TakesAPeriodThatIsGivenHoweverShort) {
  const Traced traced = Trace(Pendulum(""), {.max_crossings = 500, .period = "a/50"});
  ASSERT_EQ(traced.crossings[0].size(), 500);
  EXPECT_NEAR(traced.Of(traced.crossings[0].back(), "t"), 5, 1e-12);
}

TEST(StroboscopicSectionTest, RefusesWhatItCannotUse) {
  EXPECT_THAT(SectionRefusal("pendulum", {.stroboscopic = true}), HasSubstr("give the period"));
  EXPECT_THAT(SectionRefusal("pendulum", {.period = "0 s"}), HasSubstr("greater than zero"));
  EXPECT_THAT(SectionRefusal("pendulum", {.period = "2 kg"}), HasSubstr("the section's period"));
  EXPECT_THAT(SectionRefusal("pendulum", {.surface = "bottom", .period = "1"}),
              HasSubstr("has no surface"));
}

TEST(LyapunovMapTest, RegularMotionHasZeroAtAnyDuration) {
  for (const auto& [model, axis] :
       {std::pair{"swinging-atwood", AxisRequest{"theta", Range{"20 deg", "175 deg", 24}}},
        {"pendulum", Listed("theta", {"10 deg", "120 deg", "175 deg", "179 deg", "179.9 deg"})}}) {
    for (const double end_time : {3, 10, 30, 100, 300}) {
      for (const SweepPoint& point :
           Swept(model, {.axes = {axis}, .run = {.end_time = end_time}, .lyapunov = true})) {
        SCOPED_TRACE(absl::StrCat(model, " ", point.index, " to ", end_time));
        EXPECT_EQ(point.lyapunov_exponent, 0);
        EXPECT_NE(point.lyapunov_estimate.value_or(0), 0);
        EXPECT_GE(point.lyapunov_uncertainty, std::abs(point.lyapunov_estimate.value_or(0)));
      }
    }
  }
}

TEST(LyapunovMapTest, ChaosAndDampingStandClearOfZero) {
  for (const SweepPoint& point :
       Swept("double-pendulum", {.axes = {{"theta1", Range{"110 deg", "170 deg", 8}}},
                                 .run = {.end_time = 50},
                                 .lyapunov = true})) {
    EXPECT_GT(point.lyapunov_exponent, 0.5);
    EXPECT_GT(point.lyapunov_exponent, 2 * point.lyapunov_uncertainty.value_or(1));
  }
  const SweepPoint damped =
      Swept(Pendulum("\ndissipation: a*q'^2/2"),
            {.axes = {Listed("a", {"0.4"})}, .run = {.end_time = 60}, .lyapunov = true})[0];
  EXPECT_NEAR(damped.lyapunov_exponent.value_or(0), -0.2, 0.03);
}

TEST(RoundOffCheckTest, MarksLongChaosButNeitherItsEnergyNorRegularMotion) {
  for (const bool lyapunov : {false, true}) {
    SweepOptions options{.axes = {Listed("theta1", {"10 deg", "120 deg"})},
                         .run = {.end_time = 60},
                         .lyapunov = lyapunov};
    const std::vector<SweepPoint> points = Swept("double-pendulum", options);
    EXPECT_THAT(points[0].round_off_columns, IsEmpty());
    EXPECT_THAT(points[1].round_off_columns, ElementsAre(1, 2, 3, 4));
    EXPECT_LT(points[1].drifts[0], 1e-12);

    options.checks_round_off = false;
    const SweepPoint unchecked = Swept("double-pendulum", options)[1];
    EXPECT_THAT(unchecked.round_off_columns, IsEmpty());
    EXPECT_EQ(unchecked.final_values, points[1].final_values);

    options.checks_round_off = true;
    options.run.end_time = 5;
    EXPECT_THAT(Swept("double-pendulum", options)[1].round_off_columns, IsEmpty());
  }
}

TEST(RoundOffCheckTest, MarksChaosFromAStartOfZerosWithAnyMethod) {
  const std::string duffing =
      "parameters: {f: 1}\ncoordinates: [x]\nduration: 600\ndissipation: x'^2/40\n"
      "lagrangian: x'^2/2 - x^4/4 + f*x*cos(t)\ninitial: {x: 0}";
  for (const RunOptions& run : {RunOptions{}, RunOptions{.tolerance = 1e-8},
                                RunOptions{.method = Method::kRk4, .step = 0.02}}) {
    const std::vector<SweepPoint> points =
        Swept(duffing, {.axes = {Listed("f", {"0", "7.5"})}, .run = run});
    EXPECT_THAT(points[0].round_off_columns, IsEmpty());
    EXPECT_THAT(points[1].round_off_columns, Contains(1));
  }
}

TEST(RoundOffCheckTest, MarksTheFallOfAnUprightPendulumButNotAnExactZero) {
  const std::vector<SweepPoint> points =
      Swept("pendulum",
            {.axes = {Listed("theta", {"0", "179 deg", "180 deg"})}, .run = {.end_time = 30}});
  EXPECT_THAT(points[0].round_off_columns, IsEmpty());
  EXPECT_THAT(points[1].round_off_columns, IsEmpty());
  EXPECT_THAT(points[2].round_off_columns, Not(IsEmpty()));
}

TEST(RoundOffCheckTest, LeavesAloneWhatEndsAtZeroOrStartsAtAStop) {
  for (const auto& [more, rate] :
       {std::pair{"\nstop: {turned: q' > 0}", "0"}, {"\nstop: {back: q < 0.3}", "1"}}) {
    const SweepPoint point =
        Swept(Pendulum(more), {.settings = {{"q'", rate}}, .axes = {Listed("q", {"0.3"})}})[0];
    EXPECT_EQ(point.outcome, Outcome::kStopped);
    EXPECT_GT(point.end_time, 1);
    EXPECT_THAT(point.round_off_columns, IsEmpty());
  }
}

TEST(RoundOffCheckTest, LeavesAloneARocketThatIsBackOnItsPad) {
  for (const SweepPoint& point : Swept("rocket", {.axes = {{"dry", Range{"0.42", "0.46", 40}}}})) {
    EXPECT_THAT(point.round_off_columns, IsEmpty()) << point.index;
  }
}

}  // namespace
}  // namespace atwood
