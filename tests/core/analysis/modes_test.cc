// Frequencies, growth rates and shapes against closed forms and against simulated runs.

#include <complex>
#include <numbers>

#include "tests/core/analysis/modes_harness.h"

namespace atwood::modes_harness {
namespace {

using std::numbers::pi;
using testing::Each;
using testing::ElementsAre;

constexpr double kGravity = 9.81;

TEST(Modes, OfTheDoublePendulumMatchTheClosedFormAtAnyScale) {
  struct Case {
    long double m1, m2, l1, l2;
  };
  for (const auto [m1, m2, l1, l2] :
       {Case{1, 0.75, 1, 0.8}, Case{3e-26, 7e-27, 2e-10, 9e-10}, Case{4e20, 1e21, 3e7, 1e6},
        Case{2, 3e-7, 0.4, 1.3}, Case{3e-9, 2, 0.4, 1.3}, Case{0.3, 1.1, 700, 0.002}}) {
    SCOPED_TRACE(static_cast<double>(m1));
    const Modes result =
        ModesOf("double-pendulum", {Set("m1", m1), Set("m2", m2), Set("l1", l1), Set("l2", l2),
                                    Set("theta1", 0.9), Set("theta2", -1.2)});
    const long double total = m1 + m2, product = m1 * l1 * l2;
    const long double root =
        std::sqrt(total * (m1 * (l1 - l2) * (l1 - l2) + m2 * (l1 + l2) * (l1 + l2)));
    const long double fast = kGravity * (total * (l1 + l2) + root) / (2 * product);
    const long double slow = total * kGravity * kGravity / (product * fast);
    ASSERT_THAT(result.modes, ElementsAre(IsMode(std::sqrt(slow), 0), IsMode(std::sqrt(fast), 0)));
    for (int k = 0; k < 2; ++k) {
      const long double square = k == 0 ? slow : fast;
      const double ratio = (kGravity - l2 * square) / (l1 * square);
      EXPECT_THAT(result.modes[k].shape, std::abs(ratio) < 1
                                             ? ElementsAre(Close(ratio), Close(1))
                                             : ElementsAre(Close(1), Close(1 / ratio)));
      EXPECT_THAT(result.modes[k].phases, Each(0));
    }
    EXPECT_EQ(result.stability, Stability::kStable);
    EXPECT_THAT(result.energy, Close(-kGravity * (total * l1 + m2 * l2)));
  }
}

TEST(Modes, OfTheMassiveStringGrowAtB) {
  for (const double lambda : {0.02, 0.1, 1e-9}) {
    const Modes result = ModesOf("atwood-massive-string", {Set("lambda", lambda)});
    const double inertia = 0.3 + lambda * (4 + pi * 0.025) + 1.8e-6 / (0.025 * 0.025);
    const double rest = 2 - 0.1 / (2 * lambda);
    EXPECT_THAT(result.modes, ElementsAre(IsMode(0, std::sqrt(2 * lambda * 9.8 / inertia))));
    EXPECT_THAT(result.equilibrium[0].value, Close(rest));
    EXPECT_EQ(result.stability, Stability::kUnstable);
    EXPECT_EQ(testing::Value(result.notices, Mentions("`m1_at_pulley`")), rest < 0);
  }
  EXPECT_THAT(ModesOf("sliding-rope").equilibrium[0].value, Close(2));
}

TEST(Modes, OfARotatingHoopChangeAtTheBifurcation) {
  const double critical = kGravity / 0.5;
  const std::string hoop = "bead-on-rotating-hoop";
  EXPECT_THAT(ModesOf(hoop, {Set("omega", 3)}).modes,
              ElementsAre(IsMode(std::sqrt(critical - 9), 0)));
  EXPECT_THAT(ModesOf(hoop).modes, ElementsAre(IsMode(0, std::sqrt(36 - critical))));
  EXPECT_THAT(ModesOf(hoop, {{"omega", "sqrt(g/R)"}}).modes, ElementsAre(IsMode(0, 0)));
  const Modes raised = ModesOf(hoop, {Set("theta", 0.6)});
  EXPECT_THAT(raised.equilibrium[0].value, Close(std::acos(critical / 36)));
  EXPECT_THAT(raised.modes, ElementsAre(IsMode(std::sqrt(36 - critical * critical / 36), 0)));
}

TEST(Modes, KeepASoftSpringBesideAStiffOne) {
  const double soft = 0.003, stiff = 5e8;
  const double fast = (soft + 2 * stiff + std::hypot(soft, 2 * stiff)) / 2;
  EXPECT_THAT(ModesOf(Plane("0.003*x^2/2 + 5e8*(y - x)^2/2", "x: 1, y: 0")).modes,
              ElementsAre(IsMode(std::sqrt(soft * stiff / fast / kMass), 0),
                          IsMode(std::sqrt(fast / kMass), 0)));
}

TEST(Modes, AreUnderOverOrCriticallyDamped) {
  const auto damped = [](const std::string& rate) {
    return ModesOf(Line("1.7*9*x^2/2", "1", "dissipation: 1.7*" + rate + "*x'^2"));
  };
  EXPECT_THAT(damped("0.4").modes, ElementsAre(IsMode(std::sqrt(9 - 0.16), -0.4)));
  EXPECT_THAT(damped("1e-9").modes, ElementsAre(IsMode(3, -1e-9)));
  EXPECT_THAT(damped("5").modes, ElementsAre(IsMode(0, -1), IsMode(0, -9)));
  EXPECT_THAT(damped("3").modes, ElementsAre(IsMode(0, -3), IsMode(0, -3)));
  EXPECT_THAT(damped("3").notices, Mentions("critical damping"));
  EXPECT_EQ(damped("5").stability, Stability::kDamped);
  EXPECT_EQ(damped("(-0.4)").stability, Stability::kUnstable);
}

TEST(Modes, ThatMissTheDamperStayStable) {
  const Modes result =
      ModesOf(Plane("4*(x^2 + y^2) + 3*(x - y)^2", "x: 1, y: 0", "dissipation: 0.2*(x' - y')^2"));
  const double decay = 0.4 / kMass;
  EXPECT_THAT(result.modes, ElementsAre(IsMode(std::sqrt(8 / kMass), 0),
                                        IsMode(std::sqrt(20 / kMass - decay * decay), -decay)));
  EXPECT_EQ(result.stability, Stability::kStable);
}

TEST(Modes, OnAHilltopAreStabilisedByAStrongEnoughField) {
  const auto field = [](const std::string& half_cyclotron) {
    return ModesOf(
        Plane("-1.7*(9*(x^2 + y^2)/2 + " + half_cyclotron + "*(x*y' - y*x'))", "x: 0.9, y: 0.7"));
  };
  const Modes strong = field("5");
  ASSERT_THAT(strong.modes, ElementsAre(IsMode(1, 0), IsMode(9, 0)));
  EXPECT_THAT(strong.modes[1].shape, ElementsAre(1, 1));
  EXPECT_THAT(strong.modes[1].phases, ElementsAre(0, pi / 2));
  EXPECT_THAT(field("1.8").modes, ElementsAre(IsMode(1.8, 2.4)));
  EXPECT_THAT(field("1.8").notices, testing::IsEmpty());
}

TEST(Modes, FlutterUnderACirculatoryForce) {
  const std::complex<double> root = std::sqrt(std::complex(-2.0, 0.3) / kMass);
  EXPECT_THAT(ModesOf(Plane("x^2 + y^2", "x: 1, y: 2", "forces: {x: 0.3*y, y: -0.3*x}")).modes,
              ElementsAre(IsMode(root.imag(), root.real())));
}

TEST(Modes, TakeTheLimitOfAQuadraticDragAtRest) {
  EXPECT_THAT(ModesOf(Plane("x^2 + 3*y^2", "x: 1, y: 2, x': 1",
                            "define: {v: sqrt(x'^2 + y'^2)}\nforces: {x: -v*x', y: -v*y'}"))
                  .modes,
              ElementsAre(IsMode(std::sqrt(2 / kMass), 0), IsMode(std::sqrt(6 / kMass), 0)));
}

TEST(Modes, OfAFreeMoleculeIncludeAnExactZero) {
  const std::string molecule = R"(coordinates: [x, y, z]
kinetic: (2.7e-26*(x'^2 + z'^2) + 2e-26*y'^2)/2
potential: 1600*((y - x - 1e-10)^2 + (z - y - 1e-10)^2)/2
initial: {x: 0, y: 1.3e-10, z: 2e-10}
)";
  const double slow = 1600 / 2.7e-26, fast = slow * (1 + 2 * 2.7 / 2);
  const Modes result = ModesOf(molecule);
  ASSERT_THAT(result.modes,
              ElementsAre(IsMode(0, 0), IsMode(std::sqrt(slow), 0), IsMode(std::sqrt(fast), 0)));
  EXPECT_THAT(result.modes[0].shape, Each(Close(1)));
  EXPECT_EQ(result.stability, Stability::kNeutral);
  EXPECT_THAT(result.equilibrium[1].value, Close((2.7 * 2e-10 + 2 * 1.3e-10) / 7.4));
  // Damping in proportion to the stiffness takes 1e-15 ω²/2 from each mode.
  const auto damped = [](double square) {
    const double decay = 1e-15 * square / 2;
    return IsMode(std::sqrt(square - decay * decay), -decay);
  };
  EXPECT_THAT(ModesOf(molecule + "dissipation: 1600e-15*((y' - x')^2 + (z' - y')^2)/2").modes,
              ElementsAre(IsMode(0, 0), damped(slow), damped(fast)));
}

TEST(Modes, OfARingOf64RepeatWithIndependentShapes) {
  constexpr int kSize = 64;
  std::string names, kinetic, potential, dissipation, initial;
  for (int i = 0; i < kSize; ++i) {
    const int next = (i + 1) % kSize;
    absl::StrAppendFormat(&names, "x%d,", i);
    absl::StrAppendFormat(&kinetic, " + 1.7*x%d'^2/2", i);
    absl::StrAppendFormat(&potential, " + 5*(x%d - x%d)^2/2", i, next);
    absl::StrAppendFormat(&dissipation, " + 0.05*(x%d' - x%d')^2/2", i, next);
    absl::StrAppendFormat(&initial, "x%d: %g,", i, std::sin(i * i));
  }
  const std::string ring =
      absl::StrCat("coordinates: [", names, "]\nkinetic: 0", kinetic, "\npotential: 0", potential,
                   "\ninitial: {", initial, "}\n");
  for (const bool damped : {false, true}) {
    const Modes result = ModesOf(damped ? absl::StrCat(ring, "dissipation: 0", dissipation) : ring);
    ASSERT_EQ(result.modes.size(), kSize);
    for (int k = 0; k < kSize; ++k) {
      const int waves = (k + 1) / 2;
      const double square = 4 * 5 / kMass * std::pow(std::sin(pi * waves / kSize), 2);
      const double decay = damped ? 0.01 * square / 2 : 0;
      EXPECT_THAT(result.modes[k], IsMode(std::sqrt(square - decay * decay), -decay));
      if (k % 2 == 1 || k == 0) continue;
      const Mode &a = result.modes[k - 1], &b = result.modes[k];
      std::complex<double> overlap = 0;
      for (int i = 0; i < kSize; ++i) {
        overlap += a.shape[i] * b.shape[i] * std::polar(1.0, a.phases[i] - b.phases[i]);
      }
      EXPECT_LT(std::abs(overlap), kClosedForm * kSize);
    }
  }
}

// Starts a run on each mode, and compares where it ends with the formula of the API.
void ExpectRunsFollowModes(const std::string& model) {
  constexpr double kAmplitude = 1e-7, kTime = 0.9;
  // Terms of second order leave a few times the amplitude.
  constexpr double kAgreement = 1e-4;
  const Modes result = ModesOf(model);
  ASSERT_FALSE(result.modes.empty());
  for (const Mode& mode : result.modes) {
    const int n = static_cast<int>(mode.shape.size());
    const std::complex<double> s(mode.growth_rate, mode.angular_frequency);
    const auto motion = [&](int i, double t) {
      return kAmplitude * mode.shape[i] * std::polar(1.0, mode.phases[i]) * std::exp(s * t);
    };
    std::vector<Setting> start;
    for (int i = 0; i < n; ++i) {
      const Quantity &q = result.equilibrium[i], &rate = result.equilibrium[n + i];
      start.push_back(Set(q.name, q.value + motion(i, 0).real()));
      start.push_back(Set(rate.name, rate.value + (s * motion(i, 0)).real()));
    }
    const Trajectory run = Simulate(model, {.step = kTime / 32, .end_time = kTime}, start);
    ASSERT_EQ(run.Last("t"), kTime) << model << ": " << run.summary.reason;
    for (int i = 0; i < n; ++i) {
      const double steady = result.equilibrium[i].value + result.equilibrium[n + i].value * kTime;
      EXPECT_NEAR(run.Last(result.equilibrium[i].name) - steady, motion(i, kTime).real(),
                  kAgreement * kAmplitude)
          << model;
    }
  }
}

TEST(Modes, AreWhatSmallRunsDo) {
  for (const char* model : {"double-pendulum", "table-and-hole", "spherical-pendulum",
                            "pendulum-cartesian", "rolling-disk"}) {
    ExpectRunsFollowModes(model);
  }
  ExpectRunsFollowModes(Plane("x^2 + 3*y^2 + x*y^3 - 0.8*x*y' - y", "x: 0.2, y: 0.1",
                              "dissipation: 0.3*(x' + 2*y')^2\nforces: {x: 0.4*sin(y)}"));
  // A top with a damper, whose cyclic angles are coupled to each other and to its tilt.
  ExpectRunsFollowModes(R"(coordinates: [theta, phi, psi]
kinetic: 1.3*(theta'^2 + sin(theta)^2*phi'^2)/2 + 0.3*(psi' + phi'*cos(theta))^2 + 0.2*theta'*psi'
potential: 2*cos(theta)
dissipation: 0.1*theta'^2
initial: {theta: 0.7, phi: 0, psi: 0, phi': 0.5, psi': 9})");
}

}  // namespace
}  // namespace atwood::modes_harness
