// The equilibria, steady motions and modes of rigid bodies.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "tests/core/analysis/modes_harness.h"

namespace atwood::modes_harness {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

// Its moments about the pivot are 0.11 + 0.063, B + 0.063 and 0.08, and m g l is 2.058.
std::string Pivoted(const std::string& keys, const std::string& turning = "orientation: free") {
  return absl::StrCat("parameters: {B: 0.15, l: -0.3}\ngravity: [0, 0, -9.8]\n",
                      "bodies: {top: {mass: 0.7, inertia: [0.11, B, 0.08], position: [0, 0, 0], ",
                      "centre: [0, 0, l], points: {tip: [0, 0, 1]}, ", turning, "}}\n", keys);
}
constexpr double kFirstMoment = 0.173, kSecondMoment = 0.213, kAxialMoment = 0.08, kWeight = 2.058;

double ValueOf(const Modes& modes, const std::string& name) {
  return modes.equilibrium
      .at(std::ranges::find(modes.equilibrium, name, &Quantity::name) - modes.equilibrium.begin())
      .value;
}

auto HasShape(double a, double b, double c) {
  return Field(&Mode::shape, ElementsAre(DoubleNear(a, kClosedForm), DoubleNear(b, kClosedForm),
                                         DoubleNear(c, kClosedForm)));
}

TEST(BodyModesTest, AHangingBodyHasTwoSwingsAndAFreeSpinFromAnyStart) {
  for (const char* start : {"", "top_theta: 0.4", "top_phi: 1, top_theta: 1.2, top_psi: -2.5",
                            "top_phi: pi/2, top_theta: 1.5, top_psi: -pi/2", "top_w1: 2"}) {
    SCOPED_TRACE(start);
    const Modes modes = ModesOf(Pivoted(absl::StrCat("initial: {", start, "}")));
    EXPECT_THAT(modes.modes,
                ElementsAre(IsMode(0, 0), IsMode(std::sqrt(kWeight / kSecondMoment), 0),
                            IsMode(std::sqrt(kWeight / kFirstMoment), 0)));
    EXPECT_THAT(modes.modes, ElementsAre(HasShape(0, 0, 1), HasShape(0, 1, 0), HasShape(1, 0, 0)));
    EXPECT_THAT(modes.energy, Close(-kWeight));
    EXPECT_THAT(modes.notices, Mentions("`top_theta` = 0,"));
    std::vector<std::string> names;
    names.reserve(modes.equilibrium.size());
    for (const Quantity& each : modes.equilibrium) names.push_back(each.name);
    EXPECT_THAT(names,
                ElementsAre("top_turn1", "top_turn2", "top_turn3", "top_w1", "top_w2", "top_w3"));
  }
}

TEST(BodyModesTest, AnUprightBodyFallsAndIsToldWhereItWouldHang) {
  const Modes modes = ModesOf(Pivoted("initial: {top_theta: 0.2}"), {Set("l", 0.3)});
  EXPECT_THAT(modes.modes,
              ElementsAre(IsMode(0, std::sqrt(kWeight / kFirstMoment)),
                          IsMode(0, std::sqrt(kWeight / kSecondMoment)), IsMode(0, 0)));
  EXPECT_THAT(modes.notices, Mentions("another, at `top_phi` = 0, `top_theta` = 3.14159"));
  const Modes hanging = ModesOf(Pivoted("initial: {top_theta: 2.5}"), {Set("l", 0.3)});
  EXPECT_THAT(std::abs(ValueOf(hanging, "top_turn1")), Close(std::numbers::pi));
  EXPECT_EQ(hanging.stability, Stability::kNeutral);
}

TEST(BodyModesTest, BodiesWithAnglesSwingAsFreeOnesDo) {
  EXPECT_THAT(
      ModesOf(Pivoted("coordinates: [a, b]\ninitial: {a: 0.3, b: 0.2}", "turns: [x: a, y: b]"))
          .modes,
      ElementsAre(IsMode(std::sqrt(kWeight / kSecondMoment), 0),
                  IsMode(std::sqrt(kWeight / kFirstMoment), 0)));
  EXPECT_THAT(
      ModesOf(ProjectFile("tests/data/bodies/swinging-stick.yaml"), {Set("theta", 1)}).modes,
      ElementsAre(IsMode(std::sqrt(1.5 * 9.81 / 1.2), 0)));
}

TEST(BodyModesTest, AConstraintThatHoldsAPointIsAPivot) {
  const Modes modes = ModesOf(R"(
coordinates: [x, y, z]
bodies: {top: {mass: 0.7, inertia: [0.11, 0.15, 0.08], position: [x, y, z], orientation: free,
               points: {hook: [0, 0, 0.3]}}}
gravity: [0, 0, -9.8]
constraints: {a: hook_x = 0, b: hook_y = 0, c: hook_z = 0}
initial: {x: 0, y: 0.3*sin(0.5), z: -0.3*cos(0.5), top_theta: 0.5}
)");
  EXPECT_THAT(modes.modes, ElementsAre(IsMode(0, 0), IsMode(std::sqrt(kWeight / kSecondMoment), 0),
                                       IsMode(std::sqrt(kWeight / kFirstMoment), 0)));
  EXPECT_THAT(modes.constraint_forces.back().value, Close(0.7 * 9.8));
  EXPECT_THAT(ValueOf(modes, "z"), Close(-0.3));
}

// Each pair of springs at ±r along an axis resists a turn about the other two with 2 k r².
TEST(BodyModesTest, AFreeBodyOnSpringsHasSixModes) {
  const std::string model = R"(
parameters: {c: 0}
coordinates: [x, y, z]
bodies:
  box: {mass: 0.7, inertia: [0.11, 0.15, 0.08], position: [x, y, z], orientation: free,
        points: {a: [1, 0, 0], b: [-1, 0, 0], u: [0, 2, 0], v: [0, -2, 0]},
        torque: [-c*box_w1, 0, 0]}
potential: 3*((a_x - 1)^2 + a_y^2 + a_z^2 + (b_x + 1)^2 + b_y^2 + b_z^2)/2 +
  3*(u_x^2 + (u_y - 2)^2 + u_z^2 + v_x^2 + (v_y + 2)^2 + v_z^2)/2 + x^2 + 2*y^2
initial: {x: 0.1, y: 0, z: -0.2, box_phi: 0.3, box_theta: 0.4}
)";
  const auto mode = [](double stiffness, double inertia) {
    return IsMode(std::sqrt(stiffness / inertia), 0);
  };
  const Modes modes = ModesOf(model);
  EXPECT_THAT(modes.modes, ElementsAre(mode(12, 0.7), mode(14, 0.7), mode(16, 0.7), mode(6, 0.15),
                                       mode(24, 0.11), mode(30, 0.08)));
  for (const Quantity& each : modes.equilibrium) EXPECT_NEAR(each.value, 0, 1e-15) << each.name;
  EXPECT_THAT(ModesOf(model, {Set("c", 0.22)}).modes.at(4), IsMode(std::sqrt(24 / 0.11 - 1), -1));
}

// Its axis circles at the roots of I₁ Ω² - I₃ ω Ω + m g l = 0.
TEST(BodyModesTest, ATopSleepsOnlyIfItSpinsFastEnough) {
  for (const double spin : {40.0, -40.0, 5.0}) {
    const Modes modes = ModesOf(
        Pivoted(""), {Set("B", 0.11), Set("l", 0.3), Set("top_w3", spin), Set("top_w1", 1)});
    EXPECT_THAT(ValueOf(modes, "top_w3"), Close(spin));
    const double mean = kAxialMoment * std::abs(spin) / (2 * kFirstMoment);
    const double square = mean * mean - kWeight / kFirstMoment;
    if (square < 0) {
      EXPECT_THAT(modes.modes, ElementsAre(IsMode(mean, std::sqrt(-square))));
      continue;
    }
    EXPECT_THAT(modes.modes, ElementsAre(IsMode(mean - std::sqrt(square), 0),
                                         IsMode(mean + std::sqrt(square), 0)));
    for (const Mode& mode : modes.modes) {
      EXPECT_THAT(std::abs(mode.shape[1]), Close(1));
      EXPECT_THAT(mode.phases[1], Close(std::numbers::pi / 2));
    }
  }
}

TEST(BodyModesTest, ATiltedTopNutatesAsItDoesInEulersAngles) {
  const std::vector<Setting> symmetric = {Set("B", 0.11), Set("l", 0.3)};
  const Modes in_angles = ModesOf(
      Pivoted("coordinates: [phi, theta, psi]\ninitial: {phi: 0, theta: 0.7, psi: 0, psi': 30}",
              "turns: [z: phi, x: theta, z: psi]"),
      symmetric);
  const Modes free =
      ModesOf(Pivoted("initial: {top_phi: 2, top_theta: 0.7, top_psi: 1, top_w3: 30}"), symmetric);
  EXPECT_THAT(free.modes, ElementsAre(IsMode(in_angles.modes.at(0).angular_frequency, 0)));
  EXPECT_THAT(free.energy, Close(in_angles.energy));
  EXPECT_THAT(free.notices,
              Mentions(absl::StrFormat("`top_theta` = %.6g", ValueOf(in_angles, "theta"))));
}

// Besides Euler's wobble, the axis of the spin can lean, which the body sees once in each turn.
TEST(BodyModesTest, OnlyTheMiddleAxisOfARacketIsUnstable) {
  const std::string racket = ProjectFile("tests/data/bodies/tennis-racket.yaml");
  for (const double tilt : {0.0, 2.0}) {
    const Modes middle = ModesOf(racket, {Set("racket_theta", tilt)});
    const double spin = std::sqrt(100 + 0.01 * 0.01 + 0.03 * 0.03) / 2;
    EXPECT_THAT(middle.modes, ElementsAre(IsMode(0, spin / std::sqrt(3)), IsMode(spin, 0)));
    EXPECT_THAT(ValueOf(middle, "racket_w2"), Close(spin));
    EXPECT_NEAR(ValueOf(middle, "racket_w1"), 0, 1e-14);
  }
  const Modes first =
      ModesOf(racket, {Set("racket_w1", 5), Set("racket_w2", 0), Set("racket_w3", 0)});
  EXPECT_THAT(first.modes, ElementsAre(IsMode(5 / std::sqrt(3), 0), IsMode(5, 0)));
}

TEST(BodyModesTest, ASpinThatMovesOtherCoordinatesIsRefused) {
  const std::string thrown = R"(
coordinates: [x, y, z]
bodies: {book: {mass: 1, inertia: [2, 3, 4], position: [x, y, z], centre: [0.1, 0.2, 0.3],
                orientation: free}}
initial: {x: 0, y: 0, z: 0}
)";
  EXPECT_THAT(WhyNoModes(thrown, {Set("book_w2", 5)}), HasSubstr("`book` spins"));
  EXPECT_THAT(ModesOf(thrown).modes,
              testing::AllOf(testing::SizeIs(6), testing::Each(IsMode(0, 0))));
}

TEST(BodyModesTest, ABallRollsOnSpringsWithSevenFifthsOfItsMass) {
  const std::string ball = R"(
coordinates: [x, y]
bodies: {ball: {mass: 1.7, inertia: [0.68, 0.68, 0.68], position: [x, y, 1], orientation: free}}
potential: x^2 + 2*y^2
constraints: {a: x' = ball_wy, b: y' = -ball_wx}
initial: {x: 0.3, y: 0.2}
)";
  EXPECT_THAT(ModesOf(ball).modes, ElementsAre(IsMode(0, 0), IsMode(std::sqrt(2 / (1.4 * 1.7)), 0),
                                               IsMode(std::sqrt(4 / (1.4 * 1.7)), 0)));
  EXPECT_THAT(WhyNoModes(ball, {Set("ball_w3", 5)}), HasSubstr("`ball` spins"));
}

TEST(BodyModesTest, EachOfTwoBodiesHasItsOwnAxes) {
  const Modes modes = ModesOf(R"(
bodies:
  a: {mass: 0.7, inertia: [0.11, 0.15, 0.08], position: [0, 0, 0], centre: [0, 0, -0.3], orientation: free}
  b: {mass: 1, inertia: [1, 2, 3], position: [1, 0, 0], orientation: free}
gravity: [0, 0, -9.8]
initial: {a_theta: 0.5, b_w2: 5}
)");
  EXPECT_THAT(modes.modes, ElementsAre(IsMode(0, 5 / std::sqrt(3)), IsMode(0, 0),
                                       IsMode(std::sqrt(kWeight / kSecondMoment), 0),
                                       IsMode(std::sqrt(kWeight / kFirstMoment), 0), IsMode(5, 0)));
}

}  // namespace
}  // namespace atwood::modes_harness
