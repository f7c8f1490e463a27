// The catalogue's rigid bodies, and its motions in three dimensions, against their closed forms.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <string>
#include <vector>

#include "tests/core/harness.h"

namespace atwood {
namespace {

constexpr double kG = 9.81, kDegree = std::numbers::pi / 180;
constexpr double kExact = 1e-9;

Trajectory RunUntil(const std::string& name, double end_time, const std::string& preset = "") {
  const auto system = OrFail(CompileModel(name));
  const Values values = OrFail(ResolveValues(system->model(), preset));
  return Finish(OrFail(Run::Start(system, values, {.end_time = end_time})));
}

TEST(PhysicalPendulum, HasThePeriodOfItsEquivalentSimplePendulum) {
  for (const auto& [preset, length] :
       {std::pair("", 0.4 + 1 / (12 * 0.4)), std::pair("from_its_end", 2.0 / 3),
        std::pair("conjugate_point", 2.0 / 3), std::pair("quickest", 1 / std::sqrt(3))}) {
    const double quarter = std::sqrt(length / kG) * std::comp_ellint_1(std::sin(25 * kDegree));
    EXPECT_NEAR(RunUntil("physical-pendulum", 9 * quarter, preset).Last("theta"), 0, kExact);
  }
}

TEST(FallingLadder, LeavesTheWallAtTwoThirdsOfItsHeight) {
  for (const auto& [preset, lean] :
       {std::pair("", 10), std::pair("nearly_upright", 1), std::pair("shallow", 45)}) {
    const Trajectory run = RunUntil("falling-ladder", 5, preset);
    const double height = 4 * std::cos(lean * kDegree);
    const auto release = std::ranges::find(run.events, EventKind::kRelease, &Event::kind);
    ASSERT_NE(release, run.events.end());
    EXPECT_EQ(release->name, "wall");
    EXPECT_NEAR(run.event_values[release - run.events.begin()][run.IndexOf("height")],
                2 * height / 3, kExact);
    EXPECT_EQ(run.summary.outcome, Outcome::kStopped);
    EXPECT_NEAR(run.Last("x'"), std::sqrt(kG * std::pow(height, 3)) / (3 * 4), kExact);
  }
}

// Landau and Lifshitz, Mechanics, §37. With ω₃ = 0 at first, ω₂ is a multiple of Jacobi's cd.
TEST(TennisRacket, TurnsOverInHalfThePeriodOfJacobisSolution) {
  constexpr double kI1 = 0.0014, kI2 = 0.0150, kI3 = 0.0163, kW1 = 0.05, kW2 = 4;
  const double sum = kI1 * (kI3 - kI1) * kW1 * kW1 + kI2 * (kI3 - kI2) * kW2 * kW2;
  const double rate = std::sqrt((kI2 - kI1) * sum / (kI1 * kI2 * kI3));
  const double quarter = std::comp_ellint_1(std::sqrt(kI2 * (kI3 - kI2) * kW2 * kW2 / sum)) / rate;
  EXPECT_NEAR(RunUntil("tennis-racket", 2 * quarter).Last("racket_w2"), -kW2, kExact);
  EXPECT_NEAR(RunUntil("tennis-racket", 5 * quarter).Last("racket_w2"), 0, kExact);
  for (const auto& [preset, spin] :
       {std::pair("about_the_handle", "racket_w1"), std::pair("in_its_plane", "racket_w3")}) {
    EXPECT_GT(std::ranges::min(RunUntil("tennis-racket", 12, preset).Column(spin)), 3.99);
  }
}

// With u = cos θ, u'² = β (u₀ - u)(1 - u² - p (u₀ - u)), whose other roots are u₁ < u₀ < u₂.
TEST(HeavyTop, NodsBetweenTheRootsOfItsCubic) {
  constexpr double kR = 0.12, kH = 0.16, kL = 3 * kH / 4, kSpin = 85;
  // For each kilogram, about the tip.
  const double across = 3 * (kR * kR + 4 * kH * kH) / 20, along = 3 * kR * kR / 10;
  const double beta = 2 * kG * kL / across, p = std::pow(along * kSpin / across, 2) / beta;
  const double u0 = std::cos(25 * kDegree), gap = std::sqrt(p * p - 4 * (p * u0 - 1));
  const double u1 = (p - gap) / 2;
  const double half = 2 * std::comp_ellint_1(std::sqrt((u0 - u1) / gap)) / std::sqrt(beta * gap);
  EXPECT_NEAR(std::cos(RunUntil("heavy-top", 5 * half).Last("theta")), u1, kExact);
  const Trajectory cusp = RunUntil("heavy-top", 6 * half);
  EXPECT_NEAR(cusp.Last("theta'"), 0, kExact);
  EXPECT_NEAR(cusp.Last("phi'"), 0, kExact);
  EXPECT_GT(std::ranges::min(RunUntil("heavy-top", 1, "waves").Column("phi'")), 1);
  EXPECT_LT(std::ranges::min(RunUntil("heavy-top", 1, "loops").Column("phi'")), -1);
}

TEST(RollingCoin, KeepsItsLeanOnItsCircle) {
  constexpr double kLean = 20 * kDegree, kCircle = 0.05, kRadius = 0.013, kTime = 2;
  const double centre = kCircle - kRadius * std::sin(kLean);
  const double rate =
      std::sqrt(4 * kG * std::tan(kLean) / (6 * centre + kRadius * std::sin(kLean)));
  const Trajectory run = RunUntil("rolling-coin", kTime, "steady");
  EXPECT_NEAR(run.Last("theta"), kLean, kExact);
  EXPECT_NEAR(run.Last("x"), kCircle * std::sin(rate * kTime), kExact);
  EXPECT_NEAR(run.Last("y"), kCircle * std::cos(rate * kTime), kExact);
  EXPECT_NEAR(std::hypot(run.Last("friction_x"), run.Last("friction_y")),
              0.008 * rate * rate * centre, kExact);
  EXPECT_NEAR(RunUntil("rolling-coin", 1, "nearly_flat").Last("theta"), 70 * kDegree, kExact);
}

TEST(FoucaultPendulum, TurnsClockwiseAtOmegaTimesTheSineOfTheLatitude) {
  // What the closed form leaves out is smaller than it by about this amplitude over the length.
  constexpr double kAmplitude = 1e-6, kTime = 20;
  const Trajectory run = Simulate("foucault-pendulum", {.end_time = kTime}, {{"x", "1e-6"}});
  const double turning = 0.105 * std::sin(48.85 * kDegree);
  const double omega = std::sqrt(kG / 2 + turning * turning);
  const std::complex<double> swing(std::cos(omega * kTime),
                                   turning / omega * std::sin(omega * kTime));
  const std::complex<double> place = swing * std::polar(1.0, -turning * kTime);
  EXPECT_NEAR(run.Last("x") / kAmplitude, place.real(), kAmplitude);
  EXPECT_NEAR(run.Last("y") / kAmplitude, place.imag(), kAmplitude);
}

TEST(SphericalPendulum, CirclesAtTheRateOfAConicalOne) {
  const Trajectory run = RunUntil("spherical-pendulum", 4, "conical");
  EXPECT_NEAR(run.Last("theta"), 60 * kDegree, kExact);
  EXPECT_NEAR(run.Last("phi"), 4 * std::sqrt(kG / (1.2 * std::cos(60 * kDegree))), kExact);
}

TEST(ChargeInCrossedFields, FollowsACycloidWhateverItsSign) {
  constexpr double kDrift = 1.5 / 2, kTime = 4.3;
  for (const auto& [preset, omega] : {std::pair("", 4.0), std::pair("negative", -4.0)}) {
    const Trajectory run = RunUntil("charge-in-crossed-fields", kTime, preset);
    EXPECT_NEAR(run.Last("x"), kDrift * (kTime - std::sin(omega * kTime) / omega), kExact);
    EXPECT_NEAR(run.Last("y"), kDrift * (1 - std::cos(omega * kTime)) / omega, kExact);
    EXPECT_NEAR(run.Last("z"), 0.2 * kTime, kExact);
  }
  EXPECT_NEAR(RunUntil("charge-in-crossed-fields", kTime, "undeflected").Last("y"), 0, kExact);
}

}  // namespace
}  // namespace atwood
