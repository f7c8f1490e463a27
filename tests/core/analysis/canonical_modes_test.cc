// The equilibria and modes of models that are given by a Hamiltonian.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "tests/core/analysis/modes_harness.h"

namespace atwood::modes_harness {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Canonical(const std::string& coordinates, const std::string& hamiltonian,
                      const std::string& initial, const std::string& more = "") {
  return absl::StrCat("coordinates: [", coordinates, "]\nhamiltonian: ", hamiltonian,
                      "\ninitial: {", initial, "}\n", more);
}

void ExpectSameModes(const Modes& got, const Modes& want) {
  ASSERT_EQ(got.modes.size(), want.modes.size());
  for (size_t k = 0; k < want.modes.size(); ++k) {
    const Mode& mode = want.modes[k];
    EXPECT_THAT(got.modes[k], IsMode(mode.angular_frequency, mode.growth_rate));
    EXPECT_LT(Distance(got.modes[k].shape, mode.shape), kClosedForm);
    EXPECT_LT(Distance(got.modes[k].phases, mode.phases), kClosedForm);
  }
  EXPECT_THAT(got.energy, Close(want.energy));
}

TEST(CanonicalModesTest, APendulumFindsTheNearestRestWhateverItsMomentumAndUnits) {
  for (const double unit : {1.0, 1e-30, 1e20}) {
    const std::string pendulum =
        Canonical("x", "p_x^2/(2*1.7*u) - 5*u*cos(x)", "x: 1.5, p_x: 40*u", "parameters: {u: 1}");
    const Modes low = ModesOf(pendulum, {Set("u", unit)});
    EXPECT_THAT(low.modes, ElementsAre(IsMode(std::sqrt(5 / 1.7), 0)));
    EXPECT_EQ(low.equilibrium[0].value, 0);
    EXPECT_EQ(low.equilibrium[1].name, "p_x");
    EXPECT_EQ(low.equilibrium[1].value, 0);
    const Modes high = ModesOf(pendulum, {Set("u", unit), Set("x", 2.9)});
    EXPECT_THAT(high.modes, ElementsAre(IsMode(0, std::sqrt(5 / 1.7))));
    EXPECT_THAT(high.equilibrium[0].value, Close(std::numbers::pi));
  }
}

TEST(CanonicalModesTest, ARelativisticOscillatorHasItsRestMass) {
  for (const char* start : {"x: 1", "x: 3, p_x: 2", "x: 0, p_x: 500"}) {
    const Modes modes = ModesOf(Canonical("x", "sqrt(9*p_x^2 + 1.7^2*81) + 2*(x - 1)^2", start));
    EXPECT_THAT(modes.modes, ElementsAre(IsMode(std::sqrt(4 / 1.7), 0))) << start;
    EXPECT_THAT(modes.energy, Close(1.7 * 9));
  }
}

TEST(CanonicalModesTest, TheMomentumChoosesAmongTheEquilibriaOfABand) {
  const std::string band = Canonical("x", "-3*cos(p_x) + x^2", "x: 0.1");
  EXPECT_THAT(ModesOf(band, {Set("p_x", 0.5)}).modes, ElementsAre(IsMode(std::sqrt(6), 0)));
  const Modes top = ModesOf(band, {Set("p_x", 3)});
  EXPECT_THAT(top.modes, ElementsAre(IsMode(0, std::sqrt(6))));
  EXPECT_THAT(top.equilibrium[1].value, Close(std::numbers::pi));
}

TEST(CanonicalModesTest, AnIndefiniteHamiltonianMayBeStableOrNot) {
  EXPECT_THAT(ModesOf(ProjectFile("tests/data/bodies/hamiltonian.yaml")).modes,
              ElementsAre(IsMode(0, 2)));
  EXPECT_THAT(ModesOf(Canonical("x, y", "(p_x^2 + 4*x^2 - p_y^2 - 9*y^2)/2", "x: 1, y: 1")).modes,
              ElementsAre(IsMode(2, 0), IsMode(3, 0)));
  EXPECT_THAT(ModesOf(Canonical("x, y", "p_x*p_y + 4*x*y", "x: 1, y: 0, p_y: 1")).modes,
              ElementsAre(IsMode(2, 0), IsMode(2, 0)));
}

TEST(CanonicalModesTest, AHamiltonianNeedsNoMass) {
  const Modes turning = ModesOf(Canonical("x, y", "3*(x*p_y - y*p_x)", "x: 1, y: 0, p_y: 1"));
  EXPECT_THAT(turning.modes, ElementsAre(IsMode(3, 0), IsMode(3, 0)));
  const Modes stretched = ModesOf(Canonical("x", "2*x*p_x", "x: 1, p_x: 1"));
  EXPECT_THAT(stretched.modes, ElementsAre(IsMode(0, 2)));
  EXPECT_THAT(stretched.modes[0].shape, ElementsAre(1));
  const Modes squeezed = ModesOf(Canonical("x", "-2*x*p_x", "x: 1, p_x: 1"));
  EXPECT_THAT(squeezed.modes, ElementsAre(IsMode(0, 2)));
  EXPECT_THAT(squeezed.notices, Mentions("only the momenta"));
}

TEST(CanonicalModesTest, AChargeInATrapHasTheModesOfItsLagrangian) {
  const Modes modes = ModesOf(Canonical(
      "x, y", "(p_x^2 + (p_y - 3*x)^2)/(2*1.7) + 2*(x - 1)^2 + 3*y^2 + 1", "x: 2, y: 1, p_x: 1"));
  ExpectSameModes(modes, ModesOf("coordinates: [x, y]\nlagrangian: 1.7*(x'^2 + y'^2)/2 + 3*x*y' - "
                                 "2*(x - 1)^2 - 3*y^2 - 1\ninitial: {x: 2, y: 1}"));
  EXPECT_THAT(modes.equilibrium[3].value, Close(3));
}

TEST(CanonicalModesTest, ACircularOrbitKeepsItsMomentum) {
  const Modes modes = ModesOf(Canonical("r, phi", "(p_r^2 + p_phi^2/r^2)/(2*1.7) - 5/r",
                                        "r: 1, phi: 0, p_r: 0.3, p_phi: 3.4"));
  ExpectSameModes(modes, ModesOf("coordinates: [r, phi]\nlagrangian: 1.7*(r'^2 + r^2*phi'^2)/2 + "
                                 "5/r\ninitial: {r: 1, phi: 0, phi': 2}"));
  const double radius = 3.4 * 3.4 / (1.7 * 5), rate = 2 / (radius * radius);
  EXPECT_THAT(modes.equilibrium[0].value, Close(radius));
  EXPECT_THAT(modes.modes, ElementsAre(IsMode(rate, 0)));
  EXPECT_THAT(modes.notices, Mentions(absl::StrFormat("`phi'` = %.7g", rate)));
}

// Sommerfeld's: the radius oscillates at √(1 - k²/L²) of the angular velocity, with c = m = 1.
TEST(CanonicalModesTest, ARelativisticOrbitPrecesses) {
  const Modes modes = ModesOf(
      Canonical("r, phi", "sqrt(1 + p_r^2 + p_phi^2/r^2) - 0.6/r", "r: 1.5, phi: 0, p_phi: 1"));
  const double radius = 0.8 / 0.6;
  EXPECT_THAT(modes.equilibrium[0].value, Close(radius));
  EXPECT_THAT(modes.modes, ElementsAre(IsMode(0.8 * 0.6 / radius, 0)));
}

TEST(CanonicalModesTest, AChargeDriftsInCrossedFields) {
  const Modes modes =
      ModesOf(Canonical("x, y", "(p_x^2 + (p_y - 3*x)^2)/(2*1.7) - 6*x", "x: 0, y: 0"));
  EXPECT_THAT(modes.modes, ElementsAre(IsMode(3 / 1.7, 0)));
  EXPECT_THAT(modes.notices, Mentions("`y'` = -2"));
}

TEST(CanonicalModesTest, ASphericalPendulumWithNoMomentumHangsAtItsPole) {
  const std::string pendulum =
      Canonical("a, b", "(p_a^2 + p_b^2/sin(a)^2)/2 - 9*cos(a)", "a: 1, b: 0");
  const Modes hanging = ModesOf(pendulum);
  EXPECT_EQ(hanging.equilibrium[0].value, 0);
  EXPECT_THAT(hanging.modes, ElementsAre(IsMode(0, 0), IsMode(3, 0)));
  EXPECT_THAT(hanging.notices, Mentions("`b` has no inertia"));
  EXPECT_THAT(ModesOf(pendulum, {Set("a", 3)}).notices, Mentions("`b` has no inertia"));
}

// With the primaries' masses 1 - μ and μ, ω⁴ - ω² + 27 μ (1 - μ)/4 = 0.
TEST(CanonicalModesTest, ATrojanAsteroidIsStableOnAHilltop) {
  const Modes modes =
      ModesOf(Canonical("x, y",
                        "(p_x^2 + p_y^2)/2 + y*p_x - x*p_y - "
                        "0.99/sqrt((x + 0.01)^2 + y^2) - 0.01/sqrt((x - 0.99)^2 + y^2)",
                        "x: 0.5, y: 0.8"));
  const double root = std::sqrt(1 - 27 * 0.01 * 0.99);
  EXPECT_THAT(modes.modes, ElementsAre(IsMode(std::sqrt((1 - root) / 2), 0),
                                       IsMode(std::sqrt((1 + root) / 2), 0)));
}

TEST(CanonicalModesTest, FreeMotionIsNeutral) {
  const std::string pair = Canonical("x, y", "p_x^2/2 + p_y^2/6 + 3*(x - y - 1)^2/2", "x: 2, y: 0");
  EXPECT_THAT(ModesOf(pair).modes, ElementsAre(IsMode(0, 0), IsMode(2, 0)));
  EXPECT_THAT(ModesOf(Canonical("x", "sqrt(1 + p_x^2)", "x: 0, p_x: 2")).modes,
              ElementsAre(IsMode(0, 0)));
}

TEST(CanonicalModesTest, DampingCountsAsAForceOrAsDissipation) {
  for (const char* damping : {"forces: {x: -1.7*x'}", "dissipation: 1.7*x'^2/2"}) {
    EXPECT_THAT(ModesOf(Canonical("x", "p_x^2/(2*1.7) + 1.7*2*x^2", "x: 1, p_x: 1", damping)).modes,
                ElementsAre(IsMode(std::sqrt(3.75), -0.5)));
  }
}

TEST(CanonicalModesTest, AConstrainedOneSwingsOnItsConstraint) {
  EXPECT_THAT(ModesOf(Canonical("x, y", "(p_x^2 + p_y^2)/(2*1.7) + 1.7*9.8*y", "x: 1.2, y: -1.6",
                                "constraints: {rod: x^2 + y^2 = 4}"))
                  .modes,
              ElementsAre(IsMode(std::sqrt(4.9), 0)));
}

TEST(CanonicalModesTest, SaysWhyThereIsNoEquilibrium) {
  EXPECT_THAT(WhyNoModes(Canonical("x", "p_x^2/2 + 3*x", "x: 0")),
              HasSubstr("force on `x` is constant"));
  EXPECT_THAT(WhyNoModes(Canonical("x", "3*p_x + x^2", "x: 0")),
              HasSubstr("rate `x'` is constant"));
  EXPECT_THAT(WhyNoModes(Canonical("x", "p_x^2 + x^2*(2 + sin(t))", "x: 1")),
              HasSubstr("depends on time"));
}

}  // namespace
}  // namespace atwood::modes_harness
