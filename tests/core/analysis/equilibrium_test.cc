// Which equilibrium is found: with constraints, as a steady motion, or none at all.

#include <numbers>

#include "absl/strings/substitute.h"
#include "core/model/catalog.h"
#include "tests/core/analysis/modes_harness.h"

namespace atwood::modes_harness {
namespace {

using std::numbers::pi;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

double PositionOf(const Modes& modes, int i = 0) { return modes.equilibrium[i].value; }
double ForceOf(const Modes& modes, int k = 0) { return modes.constraint_forces[k].value; }

TEST(Equilibrium, IsTheNearestWhetherStableOrNot) {
  for (int degrees = -725; degrees <= 725; degrees += 14) {
    const Modes result = ModesOf("pendulum", {Set("theta", degrees * pi / 180)});
    EXPECT_THAT(PositionOf(result), Close(pi * std::round(degrees / 180.0))) << degrees;
  }
  EXPECT_EQ(PositionOf(ModesOf("pendulum", {{"theta", "90 deg"}})), 0);
  EXPECT_EQ(PositionOf(ModesOf("pendulum", {{"theta", "89.99999 deg"}})), 0);
  EXPECT_THAT(PositionOf(ModesOf("pendulum", {{"theta", "90.001 deg"}})), Close(pi));
}

TEST(Equilibrium, ThatIsUnstablePointsToTheOneDownhill) {
  const Modes result = ModesOf("double-pendulum");
  EXPECT_THAT(PositionOf(result, 0), Close(pi));
  EXPECT_EQ(PositionOf(result, 1), 0);
  EXPECT_THAT(result.notices, Mentions("`theta1` = 0, `theta2` = 0"));
}

TEST(Equilibrium, IsFoundFromBeyondAPointOfInflection) {
  EXPECT_THAT(ModesOf(Line("-exp(-x^2)", "2.5")).modes,
              ElementsAre(IsMode(std::sqrt(2 / kMass), 0)));
  EXPECT_THAT(ModesOf(Line("exp(-x^2)", "2.5")).modes,
              ElementsAre(IsMode(0, std::sqrt(2 / kMass))));
  EXPECT_THAT(PositionOf(ModesOf(Line("4e-21*((3e-10/x)^12 - (3e-10/x)^6)", "8e-10"))),
              Close(3e-10 * std::pow(2, 1.0 / 6)));
  EXPECT_THAT(PositionOf(ModesOf(Line("x^4 - 2e-12*x^2", "1"))), Close(1e-6));
}

TEST(Equilibrium, IsFoundAlongANarrowValley) {
  for (const double k : {1e3, 1e7, 1e10}) {
    const Modes result =
        ModesOf(Plane(absl::StrCat(k, "*(sqrt(x^2 + y^2) - 1)^2/2 + 7*y"), "x: 0.8, y: -0.6"));
    EXPECT_THAT(PositionOf(result, 1), Close(-1 - 7 / k));
    EXPECT_EQ(result.stability, Stability::kStable);
  }
}

TEST(Equilibrium, ThatIsDegenerateIsNeutral) {
  for (const char* potential : {"x^4", "x^3", "x^12", "(x - 0.3)^4", "x^4 - 4*x^3 + 6*x^2 - 4*x"}) {
    EXPECT_THAT(ModesOf(Line(potential, "2.3")).modes, ElementsAre(IsMode(0, 0))) << potential;
  }
  EXPECT_THAT(ModesOf(Plane("(x + 2*y - 1)^4 + (x - y - 0.2)^2", "x: 2, y: 0.7")).modes[0],
              IsMode(0, 0));
}

TEST(Equilibrium, OfAContinuumIsTheNearest) {
  const Modes result = ModesOf(Plane("(x^2 + y^2 - 4)^2", "x: 0.9, y: 1.2"));
  EXPECT_THAT(PositionOf(result, 0), Close(1.2));
  EXPECT_THAT(PositionOf(result, 1), Close(1.6));
  EXPECT_THAT(result.modes, ElementsAre(IsMode(0, 0), IsMode(std::sqrt(32 / kMass), 0)));
}

// In a harmonic trap of frequency ω, any crystal of charges turns freely, sways at ω and breathes
// at √3 ω.
TEST(Equilibrium, OfAnIonCrystalIsFoundFromAScatter) {
  for (const int ions : {3, 4, 7, 12}) {
    std::string names, lagrangian, initial;
    for (int i = 0; i < ions; ++i) {
      const double radius = 0.45 * std::sqrt(i + 0.5);
      absl::SubstituteAndAppend(&names, "x$0, y$0,", i);
      absl::SubstituteAndAppend(&initial, "x$0: $1, y$0: $2,", i, radius * std::cos(2.4 * i),
                                radius * std::sin(2.4 * i));
      absl::SubstituteAndAppend(&lagrangian, " + (x$0'^2 + y$0'^2)/2 - x$0^2 - y$0^2", i);
      for (int j = 0; j < i; ++j) {
        absl::SubstituteAndAppend(&lagrangian, " - 1/sqrt((x$0 - x$1)^2 + (y$0 - y$1)^2)", i, j);
      }
    }
    const Modes result = ModesOf(absl::StrCat("coordinates: [", names, "]\nlagrangian: 0",
                                              lagrangian, "\ninitial: {", initial, "}"));
    EXPECT_THAT(result.modes,
                AllOf(Contains(IsMode(0, 0)).Times(1), Contains(IsMode(std::sqrt(2), 0)).Times(2),
                      Contains(IsMode(std::sqrt(6), 0))))
        << ions;
  }
}

TEST(Equilibrium, OnAContinuumOfSaddlesKeepsItsGrowthRate) {
  const std::string row = R"(coordinates: [a, b, c, d, e, f]
kinetic: (a'^2 + b'^2 + c'^2 + d'^2 + e'^2 + f'^2)/2
potential: a^2 + b^2 + c^2 + d^2 + e^2 + f^2 + 1/sqrt((a - c)^2 + (b - d)^2) +
  1/sqrt((a - e)^2 + (b - f)^2) + 1/sqrt((c - e)^2 + (d - f)^2)
initial: {a: -0.8, b: 0, c: 0.02, d: 0, e: 0.9, f: 0.03})";
  for (int k = 0; k < 12; ++k) {
    const Modes result =
        ModesOf(row, {Set("b", 0.04 * std::sin(k)), Set("c", 0.05 * std::cos(3 * k))});
    // Three ions in a row buckle at √(7/5) times the frequency of the trap.
    EXPECT_THAT(result.modes[0], IsMode(0, std::sqrt(2 * 7.0 / 5))) << k;
    EXPECT_THAT(result.modes[1], IsMode(0, 0)) << k;
  }
}

TEST(Equilibrium, IsRefusedWithTheReason) {
  EXPECT_THAT(WhyNoModes("atwood"), HasSubstr("the force on `x` is constant"));
  EXPECT_THAT(WhyNoModes("charge-in-magnetic-field"), HasSubstr("the force on `y` is constant"));
  EXPECT_THAT(WhyNoModes(Plane("5*(x - y)^2 + x + y", "x: 1, y: 0")), HasSubstr("is constant"));
  EXPECT_THAT(WhyNoModes("kepler", {Set("y'", 0)}), HasSubstr("the force on `x` only fades"));
  for (const char* potential : {"exp(-x)", "x - log(cosh(x))", "log(x)"}) {
    EXPECT_THAT(WhyNoModes(Line(potential, "0.2")), HasSubstr("only fades")) << potential;
  }
  EXPECT_THAT(WhyNoModes("swinging-atwood"), HasSubstr("the force on `r` does not fall to zero"));
  EXPECT_THAT(WhyNoModes(Line("-cos(x) - 2*x", "0.3")), HasSubstr("does not fall to zero"));
  EXPECT_THAT(WhyNoModes(Line("abs(x - 1)", "0.3")), HasSubstr("jumps past zero at 1"));
  EXPECT_THAT(WhyNoModes("swinging-atwood-runaway"), HasSubstr("`theta` has no inertia"));
}

TEST(Equilibrium, NeedsEquationsThatDoNotDependOnTime) {
  EXPECT_THAT(WhyNoModes("damped-driven-pendulum"), HasSubstr("`theta` depends on time"));
  EXPECT_EQ(ModesOf("damped-driven-pendulum", {Set("torque", 0)}).stability, Stability::kDamped);
  EXPECT_THAT(WhyNoModes(Line("(2 + sin(t))*x^2", "0")), HasSubstr("depends on time"));
  EXPECT_THAT(WhyNoModes(Line("x^2", "0", "forces: {x: exp(-100*(t - 3)^2)}\nduration: 10")),
              HasSubstr("depends on time"));
  EXPECT_THAT(WhyNoModes(Plane("x^2", "x: 0, y: 0", "constraints: {table: y = t^2}")),
              HasSubstr("`table` depends on time"));
  EXPECT_THAT(WhyNoModes(Plane("x^2", "x: 0, y: 0, y': 2", "constraints: {belt: y' = 2}")),
              HasSubstr("`belt` drives"));
}

TEST(Equilibrium, OnARodIsThatOfTheAngle) {
  const double rate = std::sqrt(9.81 / 0.8), weight = 1.5 * 9.81;
  for (const char* angle : {"5 deg", "85 deg", "90 deg"}) {
    const Modes hanging = ModesOf("pendulum-cartesian", {{"theta0", angle}});
    ASSERT_THAT(hanging.modes, ElementsAre(IsMode(rate, 0)));
    EXPECT_THAT(hanging.modes[0].shape, ElementsAre(1, 0));
    EXPECT_THAT(ForceOf(hanging), Close(weight));
  }
  const Modes upright = ModesOf("pendulum-cartesian");
  EXPECT_THAT(upright.modes, ElementsAre(IsMode(0, rate)));
  EXPECT_THAT(ForceOf(upright), Close(-weight));
}

TEST(Equilibrium, AllowsRedundantConstraintsAndMasslessCoordinates) {
  const Modes twice =
      ModesOf(Plane("1.7*8*y", "x: 1.6, y: -1.2",
                    "constraints: {rod: 2 = sqrt(x^2 + y^2), again: x^2 + y^2 = 4}"));
  EXPECT_THAT(twice.modes, ElementsAre(IsMode(2, 0)));
  EXPECT_THAT(ForceOf(twice), Close(kMass * 8));
  EXPECT_THAT(twice.notices, Mentions("`again`"));
  const Modes massless = ModesOf(R"(coordinates: [x, y, a]
particles: {bob: {mass: 3e-20, position: [x, y]}}
gravity: [0, -8]
constraints: {across: x = 2*sin(a), down: y = -2*cos(a)}
initial: {x: 2*sin(1), y: -2*cos(1), a: 1})");
  ASSERT_THAT(massless.modes, ElementsAre(IsMode(2, 0)));
  EXPECT_THAT(massless.modes[0].shape, ElementsAre(1, 0, Close(0.5)));
}

TEST(Equilibrium, IsReachedByRolling) {
  const Modes wheel = ModesOf(R"(coordinates: [x, phi]
kinetic: 2*x'^2/2 + 0.01*phi'^2/2
potential: 8*x^2/2 + 0.02*phi^2/2
constraints: {roll: x' = 0.1*phi'}
initial: {x: 1, phi: 3})");
  EXPECT_THAT(wheel.modes, ElementsAre(IsMode(std::sqrt(10.0 / 3), 0)));
  EXPECT_THAT(PositionOf(wheel, 0) - 0.1 * PositionOf(wheel, 1), Close(0.7));
  const Modes rod =
      ModesOf(Plane("1.7*8*y", "x: 1.6, y: -1.2", "constraints: {rod: x*x' + y*y' = 0}"));
  EXPECT_THAT(PositionOf(rod, 1), Close(-2));
  EXPECT_THAT(rod.modes, ElementsAre(IsMode(2, 0)));
  EXPECT_THAT(ModesOf("rolling-disk").modes,
              ElementsAre(IsMode(0, std::sqrt(4 * 9.81 / (5 * 0.3))), IsMode(0, 0), IsMode(0, 0)));
}

TEST(Equilibrium, ClosesTheInequalitiesThatPush) {
  for (const char* start : {"x: 0, y: 0", "x: 0.3, y: 0.2", "x: 0, y: 2", "x: 1.6, y: -1.2"}) {
    const Modes string =
        ModesOf(Plane("1.7*8*y", start, "constraints: {string: 2 >= sqrt(x^2 + y^2)}"));
    EXPECT_THAT(string.modes, ElementsAre(IsMode(2, 0))) << start;
    EXPECT_THAT(ForceOf(string), Close(kMass * 8));
  }
  const Modes ball = ModesOf("bouncing-ball");
  EXPECT_THAT(ball.modes, IsEmpty());
  EXPECT_EQ(ball.stability, Stability::kStable);
  EXPECT_THAT(ForceOf(ball), Close(0.2 * 9.81));
  const Modes wedge =
      ModesOf(Plane("6*y", "x: 0.2, y: 3", "constraints: {a: y >= x, b: y >= -2*x}"));
  EXPECT_THAT(ForceOf(wedge, 0), Close(4));
  EXPECT_THAT(ForceOf(wedge, 1), Close(2));
  EXPECT_THAT(ModesOf("bead-off-sphere").modes, ElementsAre(IsMode(0, std::sqrt(9.81))));
}

TEST(Equilibrium, OpensTheInequalitiesThatDoNot) {
  const Modes lifted = ModesOf(Line("(x - 1)^2", "0", "constraints: {floor: x >= 0}"));
  EXPECT_THAT(PositionOf(lifted), Close(1));
  EXPECT_EQ(ForceOf(lifted), 0);
  const Modes touching = ModesOf(Line("x^2", "1", "constraints: {floor: x >= 0}"));
  EXPECT_THAT(touching.modes, ElementsAre(IsMode(std::sqrt(2 / kMass), 0)));
  EXPECT_THAT(touching.notices, Mentions("without force at `floor`"));
}

TEST(SteadyMotion, KeepsTheMomentumOfTheStart) {
  const Modes table = ModesOf("table-and-hole");
  const double areal = 0.5 * 0.5 * 6, radius = std::cbrt(areal * areal / 9.81);
  EXPECT_THAT(PositionOf(table), Close(radius));
  EXPECT_THAT(table.equilibrium[3].value, Close(areal / (radius * radius)));
  EXPECT_THAT(table.modes, ElementsAre(IsMode(std::sqrt(1.5 * 9.81 / radius), 0)));
  EXPECT_THAT(table.notices, Contains(AllOf(HasSubstr("steady motion"), HasSubstr("`theta`"))));

  const Modes cone = ModesOf("spherical-pendulum");
  const double cosine = std::cos(PositionOf(cone)), turning = cone.equilibrium[3].value;
  EXPECT_THAT(turning * turning * cosine, Close(9.81 / 1.2));
  EXPECT_THAT(turning * (1 - cosine * cosine), Close(1.5 * std::pow(std::sin(70 * pi / 180), 2)));
  EXPECT_THAT(cone.modes, ElementsAre(IsMode(turning * std::sqrt(1 + 3 * cosine * cosine), 0)));
}

TEST(SteadyMotion, OfKeplerClosesAndWithRelativityPrecesses) {
  const Modes earth = ModesOf(R"(coordinates: [r, phi]
lagrangian: 6e24*((r'^2 + r^2*phi'^2)/2 + 1.3e20/r)
initial: {r: 9e11, phi: 0, phi': 5e-9})");
  const double radius = std::pow(9e11 * 9e11 * 5e-9, 2) / 1.3e20;
  EXPECT_THAT(PositionOf(earth), Close(radius));
  EXPECT_THAT(earth.modes, ElementsAre(IsMode(std::sqrt(1.3e20 / std::pow(radius, 3)), 0)));
  // Sommerfeld's ratio of the frequencies, with an angular momentum of 1.5.
  const Modes electron = ModesOf(R"(coordinates: [r, phi]
lagrangian: -2*sqrt(1 - r'^2 - r^2*phi'^2) + 0.7/r
initial: {r: 1, phi: 0, phi': 0.6})");
  EXPECT_THAT(electron.modes,
              ElementsAre(IsMode(
                  electron.equilibrium[3].value * std::sqrt(1 - std::pow(0.7 / 1.5, 2)), 0)));
}

TEST(SteadyMotion, WithNoMomentumIsRest) {
  const Modes result = ModesOf("spherical-pendulum", {Set("phi'", 0)});
  EXPECT_THAT(result.modes, ElementsAre(IsMode(std::sqrt(9.81 / 1.2), 0)));
  EXPECT_THAT(result.notices, Mentions("`phi` has no inertia"));
  EXPECT_THAT(WhyNoModes("table-and-hole", {Set("theta'", 0)}), HasSubstr("`r` is constant"));
}

TEST(Equilibrium, OfEveryCatalogueModelStaysPutOrIsRefusedAsBadInput) {
  constexpr double kTime = 0.5;
  int found = 0;
  for (const CatalogFile& file : Catalog()) {
    const std::string name(file.name);
    SCOPED_TRACE(name);
    const absl::StatusOr<Modes> result = TryModes(name);
    if (!result.ok()) {
      EXPECT_NE(WhyNoModes(name), "");
      continue;
    }
    ++found;
    std::vector<Setting> start;
    // A free body's rotation vector is no column. No torque acts on the catalogue's, so it stays.
    const auto is_turn = [](const Quantity& q) {
      return q.name.find("_turn") != std::string::npos;
    };
    for (const Quantity& q : result->equilibrium) {
      if (!is_turn(q)) start.push_back(Set(q.name, q.value));
    }
    const Trajectory run = Simulate(name, {.end_time = kTime}, start);
    const int n = static_cast<int>(result->equilibrium.size()) / 2;
    for (int i = 0; i < n; ++i) {
      // The second is a rate, a momentum or an angular velocity.
      const Quantity &q = result->equilibrium[i], &motion = result->equilibrium[n + i];
      EXPECT_NEAR(run.Last(motion.name), motion.value, kClosedForm);
      if (is_turn(q)) continue;
      EXPECT_NEAR(run.Last(q.name), q.value + run.Column(q.name + "'")[0] * run.Last("t"),
                  kClosedForm);
    }
    EXPECT_NEAR(run.Last("energy"), result->energy, kClosedForm);
    for (const Quantity& force : result->constraint_forces) {
      EXPECT_NEAR(run.Last(force.name), force.value, kClosedForm);
    }
  }
  EXPECT_GE(found, 15);
}

}  // namespace
}  // namespace atwood::modes_harness
