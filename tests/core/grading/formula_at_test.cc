// Formulas for an instant of the motion, and those that are asked for up to a constant or a factor.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

constexpr char kDropMachine[] =
    "{parameters: {m1: 3 kg, m2: 1.2 kg, h: 0.8 m, g: 9.81 m/s^2}, coordinates: [x],"
    " lagrangian: (m1 + m2)*x'^2/2 + (m1 - m2)*g*x, initial: {x: 0 m}, stop: {down: x > h},"
    " duration: 2 s}";
constexpr char kCliff[] =
    "{parameters: {m: 0.3 kg, v0: 12 m/s, alpha: 35 deg, g: 9.81 m/s^2}, coordinates: [x, y],"
    " lagrangian: m*(x'^2 + y'^2)/2 - m*g*y, constraints: {ground: y >= 0},"
    " initial: {x: 0 m, y: 20 m, x': v0*cos(alpha), y': v0*sin(alpha)}, duration: 6 s}";
constexpr char kDome[] =
    "{parameters: {m: 0.3 kg, R: 0.7 m, theta0: 20 deg, g: 9.81 m/s^2}, coordinates: [r, theta],"
    " lagrangian: m*(r'^2 + r^2*theta'^2)/2 - m*g*r*cos(theta), constraints: {dome: r >= R},"
    " initial: {r: R, theta: theta0}, duration: 5 s}";
constexpr char kSwing[] =
    "{parameters: {m: 0.3 kg, l: 0.7 m, g: 9.81 m/s^2}, coordinates: [theta],"
    " lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta), initial: {theta: 60 deg},"
    " events: {bottom: theta = 0}, duration: 5 s}";

std::string WarningsOf(const OnePart& part) {
  std::string all;
  for (const Diagnostic& warning : part.judge().Warnings({})) all += warning.cause;
  return all;
}

TEST(FormulaAt, AStopIsAFunctionOfTheParameters) {
  const OnePart part(kDropMachine, "{kind: formula, answer: x', at: down}");
  EXPECT_TRUE(part.judge().Check({}).ok());
  EXPECT_THAT(WarningsOf(part), IsEmpty());
  EXPECT_EQ(part.Says("sqrt(2 g h (m1 - m2)/(m1 + m2))"), "correct");
  EXPECT_EQ(part.Says("sqrt(g h (m1 - m2)/(m1 + m2))"),
            "incorrect: Your answer is off by a numerical factor.");
  EXPECT_THAT(part.Says("sqrt(2 g h 3/7)"), HasSubstr("`m1` and `m2` matter here"));
  EXPECT_THAT(part.Says("2 g h (m1 - m2)/(m1 + m2)"), HasSubstr("asked for is in m/s"));
  EXPECT_THAT(part.Says("2 h/t"), HasSubstr("invalid: "));
  EXPECT_EQ(
      OnePart(kDropMachine, "{kind: formula, answer: x', at: stop, using: [t]}").Says("2 h/t"),
      "correct");
}

TEST(FormulaAt, EquivalentFormsPassAndSmallChangesFail) {
  const OnePart part(kDropMachine, "{kind: formula, answer: t, at: down}");
  std::mt19937 random(20);
  const char* names[] = {"m1", "m2", "h", "g"};
  for (int i = 0; i < 24; ++i) {
    const std::string name = names[random() % 4], k = absl::StrCat(2 + random() % 7);
    const std::string key =
        absl::StrCat("sqrt(2 h (m1 + m2) ", name, "^", k, "/(g (m1 - m2) ", name, "^", k, "))");
    EXPECT_EQ(part.Says(key), "correct") << key;
    EXPECT_EQ(part.VerdictOn(absl::StrCat(key, " (1 + ", k, "e-6)")), "incorrect") << key;
    EXPECT_EQ(part.VerdictOn(absl::StrCat(key, " ", name, "^(", k, "e-5)")), "incorrect") << key;
  }
}

TEST(FormulaAt, ATimeMayBeAFormulaOrAnyTime) {
  EXPECT_EQ(OnePart(kCliff, "{kind: formula, answer: y, at: v0*sin(alpha)/g}")
                .Says("y(0) + v0^2 sin(alpha)^2/(2 g)"),
            "correct");
  const OnePart path(kCliff, "{kind: formula, answer: y, at: t}");
  EXPECT_EQ(path.Says("y_0 + v0 t sin(alpha) - g t^2/2"), "correct");
  EXPECT_EQ(path.VerdictOn("y_0 + v0 t cos(alpha) - g t^2/2"), "incorrect");
}

TEST(FormulaAt, InitialValuesHaveNames) {
  const OnePart part(kCliff, "{kind: formula, answer: -y', at: ground.impact}",
                     "seed: s\nvary: {y: {from: 10 m, to: 30 m}}");
  for (const char* height : {"y(0)", "y0", "y_0", "y₀", "y_{0}", "y[0]"}) {
    EXPECT_EQ(part.Says(absl::StrCat("sqrt(v0^2 sin(alpha)^2 + 2 g ", height, ")")), "correct")
        << height;
  }
  for (const char* rate : {"y'(0)", "y_0'", "y'_0", "\\dot{y}_0", "ydot0", "\\dot{y}(0)"}) {
    EXPECT_EQ(part.Says(absl::StrCat("sqrt(2 g y0 + ", rate, "^2)")), "correct") << rate;
  }
  EXPECT_EQ(part.VerdictOn("sqrt(v0^2 sin(alpha)^2 + 40 g)"), "incorrect");
  EXPECT_EQ(part.Assess("y'(0) + y0").reading.latex, "\\dot{y}(0) + y(0)");
  EXPECT_THAT(part.judge().instructions(), HasSubstr("`y(0)`"));
}

TEST(FormulaAt, AnAnswerThatNamesASharedStartHoldsForOthers) {
  const OnePart part(kSwing, "{kind: formula, answer: theta'^2, at: bottom}");
  EXPECT_EQ(part.Says("g/l"), "correct");
  EXPECT_EQ(part.Says("2 g (1 - cos θ₀)/l"), "correct");
  EXPECT_EQ(part.Says("(2 g/l) - (2 g/l) cos θ(0)"), "correct");
  EXPECT_THAT(part.Says("2 g cos(θ0)/l"), HasSubstr("depends on `theta(0)` in the wrong way"));
}

TEST(FormulaAt, AReleaseAndTheForceBeforeIt) {
  const OnePart angle(kDome, "{kind: formula, answer: theta, at: dome.release}");
  EXPECT_EQ(angle.Says("acos(2 cos(theta0)/3)"), "correct");
  EXPECT_EQ(angle.VerdictOn("acos(2/3)"), "incorrect");
  EXPECT_EQ(OnePart(kDome, "{kind: formula, answer: cos(theta), at: dome, given: {theta0: 1e-5}}")
                .Says("2/3"),
            "correct");
  EXPECT_EQ(OnePart(kDome, "{kind: formula, answer: dome, at: 0 s}").Says("m g cos(theta0)"),
            "correct");
}

TEST(FormulaAt, AStickOfABowlingBall) {
  constexpr char kBall[] =
      "{parameters: {m: 6 kg, a: 11 cm, mu: 0.1, v0: 7 m/s, g: 9.81 m/s^2}, coordinates: [x, phi],"
      " lagrangian: m*x'^2/2 + m*a^2*phi'^2/5, friction: {grip: {slip: x' - a*phi', kinetic: "
      "mu*m*g}},"
      " initial: {x: 0 m, phi: 0 rad, x': v0}, duration: 4 s}";
  EXPECT_EQ(OnePart(kBall, "{kind: formula, answer: x', at: grip.stick}").Says("5 v0/7"),
            "correct");
  const OnePart far(kBall, "{kind: formula, answer: x, at: grip.stick}");
  EXPECT_EQ(far.Says("12 v0^2/(49 mu g)"), "correct");
  EXPECT_EQ(far.VerdictOn("12 v0^2/(4.9 g)"), "incorrect");
}

TEST(FormulaAt, SmallOscillationsHaveInstantsToo) {
  EXPECT_EQ(OnePart(kSwing, "{kind: formula, answer: t, at: bottom, about: {theta: 0}}")
                .Says("pi sqrt(l/g)/2"),
            "correct");
  EXPECT_EQ(
      OnePart(kSwing, "{kind: formula, answer: theta', at: pi/(2*omega_1), about: {theta: 0}}")
          .Says("-θ0 sqrt(g/l)"),
      "correct");
  EXPECT_EQ(OnePart(kSwing, "{kind: equations, form: hamilton, about: {theta: 0}}")
                .Says("θ' = p/(m l^2); p' = -m g l θ"),
            "correct");
}

TEST(FormulaAt, RefusesWhatCannotBeAsked) {
  const auto fault = [](const std::string& keys) {
    return OnePart(kDropMachine, "{kind: formula, answer: x', " + keys + "}").Fault();
  };
  EXPECT_THAT(fault("at: dwn"), HasSubstr("did you mean `down`?"));
  EXPECT_THAT(fault("at: down, given: {m2: 2*m1}"), HasSubstr("is never reached"));
  EXPECT_THAT(fault("at: down, over: motion"), HasSubstr("keep one"));
  EXPECT_THAT(fault("at: down, up_to: constant"), HasSubstr("is itself a constant"));
}

TEST(FormulaAt, WarnsOfAParameterThatTheStartPins) {
  const OnePart part(
      "{parameters: {m: 2 kg, l: 1 m, g: 9.81 m/s^2}, coordinates: [x, y],"
      " lagrangian: m*(x'^2 + y'^2)/2 - m*g*y, constraints: {rod: x^2 + y^2 = l^2},"
      " initial: {x: 0.6 m, y: -0.8 m}, events: {bottom: x = 0}, duration: 3 s}",
      "{kind: formula, answer: x'^2, at: bottom}");
  EXPECT_THAT(WarningsOf(part), HasSubstr("other values of `l`"));
}

TEST(FormulaUpTo, AConstantIsFreeOfTheState) {
  const OnePart part(kSwing, "{kind: formula, answer: -m*g*l*cos(theta), up_to: constant}");
  EXPECT_EQ(part.Says("m g l (1 - cos θ)"), "correct");
  EXPECT_EQ(part.Says("2 m g l sin(θ/2)^2 + exp(m)"), "correct");
  EXPECT_THAT(part.Says("m g l (1 + cos θ)"),
              HasSubstr("incorrect: Your answer has the wrong sign"));
  for (const char* more : {"t", "θ'", "1e-12 θ", "sign(θ)"}) {
    EXPECT_EQ(part.VerdictOn(absl::StrCat("-m g l cos θ + ", more)), "incorrect") << more;
  }
  EXPECT_THAT(WarningsOf(OnePart(kSwing, "{kind: formula, answer: m*g, up_to: constant}")),
              HasSubstr("any will do"));
}

TEST(FormulaUpTo, AFactorIsAPureNumberOtherThanZero) {
  const OnePart part(kSwing, "{kind: formula, answer: theta'', up_to: factor}");
  std::mt19937 random(7);
  for (int i = 0; i < 16; ++i) {
    const std::string number = absl::StrCat(i % 2 == 0 ? "-" : "", 1 + random() % 999, "e", i - 8);
    EXPECT_EQ(part.Says(number + " pi g sin(θ)/l"), "correct") << number;
    EXPECT_EQ(part.VerdictOn(number + " g sin(1.000001 θ)/l"), "incorrect") << number;
  }
  EXPECT_THAT(part.Says("sin θ"), HasSubstr("factor that depends on the parameters"));
  EXPECT_THAT(part.Says("0"), Not(HasSubstr("factor that depends")));
  EXPECT_EQ(part.VerdictOn("0"), "incorrect");
  EXPECT_EQ(part.VerdictOn("g abs(sin θ)/l"), "incorrect");
  const OnePart scaling(kSwing, "{kind: formula, answer: t, at: bottom, up_to: factor}");
  EXPECT_EQ(scaling.Says("sqrt(l/g)"), "correct");
  EXPECT_EQ(scaling.VerdictOn("sqrt(m l/g)"), "incorrect");
}

}  // namespace
}  // namespace atwood
