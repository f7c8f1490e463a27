// Parts of kind `mode`, and `about` a steady motion.

#include <cmath>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/grading/grader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using testing::HasSubstr;

constexpr char kDoublePendulum[] =
    "{parameters: {m: 0.4 kg, l: 0.6 m, g: 9.81 m/s^2}, coordinates: [a, b], particles: {"
    "upper: {mass: m, position: [l*sin(a), -l*cos(a)]}, "
    "lower: {mass: m, position: [l*sin(a) + l*sin(b), -l*cos(a) - l*cos(b)]}}, "
    "gravity: [0, -g], initial: {a: 0.1 rad, b: 0 rad}}";
constexpr char kMolecule[] =
    "{parameters: {m: 16, M: 12, k: 3}, coordinates: [x, y, z], initial: {x: 0, y: 0, z: 0}, "
    "lagrangian: m*(x'^2 + z'^2)/2 + M*y'^2/2 - k*((y - x)^2 + (z - y)^2)/2}";

std::string Mode(int number, const std::string& about = "x: 0") {
  return absl::StrCat("{kind: mode, about: {", about, "}, mode: ", number, "}");
}

TEST(Mode, ReadsEveryUsualFormOfAList) {
  const OnePart slow(kDoublePendulum, Mode(1, "a: 0, b: 0"));
  EXPECT_EQ(slow.judge().Check({}), absl::OkStatus());
  for (const char* each :
       {"(1, sqrt(2))", "[-√2, -2]", "1, √2", "1 : √2", "b = √2, a = 1", "{l, l sqrt 2}",
        R"(\begin{pmatrix}1\\\sqrt{2}\end{pmatrix})", R"(\begin{bmatrix}1 & \sqrt2\end{bmatrix}^T)",
        R"(v = \frac{1}{\sqrt{3}}\left(1, \sqrt{2}\right)^{T})", "(1, √2)/√3", "-(1, √2)",
        R"(\left(\begin{array}{c}1\\ \sqrt{2}\end{array}\right))", "A (1, √2)", "(A, √2 A)",
        "Matrix([[1], [sqrt(2)]])", "(a, b) = (1, √2)", "1\n√2", "[1; 2^(1/2)]"}) {
    EXPECT_EQ(slow.Says(each), "correct") << each;
  }
  for (const char* each : {"(1, 1.414)", "(√2, 1)", "(0, 0)", "0 (1, √2)", "b = 1, a = √2"}) {
    EXPECT_EQ(slow.VerdictOn(each), "incorrect") << each;
  }
  for (const char* each : {"", "1", "(1, √2, 0)", "(1, q)", "(a, √2 a)", "(1, √2"}) {
    EXPECT_EQ(slow.VerdictOn(each), "invalid") << each;
  }
  EXPECT_THAT(slow.Says("(1, -√2)"), HasSubstr("frequency is higher"));
}

TEST(Mode, CountsFromTheLowestFrequencyWithZeros) {
  const char* const shapes[] = {"1, 1, 1", "1, 0, -1", "1, -2m/M, 1"};
  std::mt19937 random(20);
  for (int i = 0; i < 3; ++i) {
    const OnePart part(kMolecule, Mode(i + 1));
    EXPECT_EQ(part.judge().Check({}), absl::OkStatus());
    for (int j = 0; j < 3; ++j) {
      const std::string scaled =
          absl::StrCat("-", 1 + random() % 99, " k^", random() % 4, " (", shapes[j]);
      EXPECT_EQ(part.VerdictOn(scaled + ")"), i == j ? "correct" : "incorrect") << scaled;
      EXPECT_EQ(part.VerdictOn(absl::StrCat(scaled, " + 1e-", 1 + random() % 12, ")")),
                "incorrect");
    }
  }
  EXPECT_EQ(OnePart(kMolecule, Mode(3)).VerdictOn("1, -8/3, 1"), "incorrect");
  EXPECT_THAT(OnePart(kMolecule, Mode(4)).Fault(), HasSubstr("from 1 to 3"));
}

TEST(Mode, PutsEntriesWhereTheirLabelsSay) {
  const OnePart cart(
      "{parameters: {m: 1, l: 1.5, g: 9.81, M: 2}, coordinates: [x, theta], initial: {x: 0, theta: "
      "0.3}, lagrangian: (M + m)*x'^2/2 + m*l*x'*theta'*cos(theta) + m*l^2*theta'^2/2 + "
      "m*g*l*cos(theta)}",
      Mode(2, "x: 0, theta: 0"));
  for (const char* form : {"(θ, x) = (@, #)", "θ_0 = @, x_0 = #", "A_θ = @, A_x = #",
                           "θ : x = @ : #", "A2 = @, A1 = #", "X = # and θ = @",
                           "v = (A_θ, A_x) = 2 (@, #)", "x/θ = (#)/(@)", "θ = (@) x/(#)"}) {
    const std::string ratio = "-m l/(M + m)";
    EXPECT_EQ(cart.Says(absl::StrReplaceAll(form, {{"@", "1"}, {"#", ratio}})), "correct") << form;
    EXPECT_EQ(cart.VerdictOn(absl::StrReplaceAll(form, {{"#", "1"}, {"@", ratio}})), "incorrect")
        << form;
  }
  for (const char* each : {"x = 1, x = 2", "(θ, θ) = (1, 2)", "θ = 1, q = 2"}) {
    EXPECT_EQ(cart.VerdictOn(each), "invalid") << each;
  }
}

TEST(Mode, ReadsRelationsBetweenAmplitudes) {
  const OnePart drift(kMolecule, Mode(1)), stretch(kMolecule, Mode(2));
  EXPECT_EQ(drift.Says("x = y = z"), "correct");
  EXPECT_EQ(drift.Says("A_x = A_y = A_z = 1"), "correct");
  EXPECT_EQ(stretch.Says("x = -z, y = 0"), "correct");
  EXPECT_EQ(stretch.VerdictOn("x = z, y = 0"), "incorrect");
  EXPECT_EQ(drift.VerdictOn("x = y^2, y = z"), "incorrect");
  for (const char* each : {"x = y", "x = y, y = z, z = 2 x", "x = y, z = z"}) {
    EXPECT_EQ(drift.VerdictOn(each), "invalid") << each;
  }
}

TEST(Mode, TakesAnyMixtureOfEqualFrequencies) {
  const OnePart ring(
      "{parameters: {m: 2, k: 3}, coordinates: [x, y, z], initial: {x: 0, y: 0, z: 0}, lagrangian: "
      "m*(x'^2 + y'^2 + z'^2)/2 - k*((y - x)^2 + (z - y)^2 + (x - z)^2)/2}",
      Mode(2));
  EXPECT_EQ(ring.judge().Check({}), absl::OkStatus());
  for (const char* each : {"1, -1, 0", "1, 1, -2", "3, 4, -7"})
    EXPECT_EQ(ring.Says(each), "correct");
  EXPECT_EQ(ring.VerdictOn("1, 1, -1"), "incorrect");
}

TEST(Mode, KeepsTheConstraints) {
  const OnePart part(
      "{parameters: {m: 2, k: 3}, coordinates: [x, y, z], initial: {x: 0, y: 0, z: 0}, "
      "constraints: {lever: z = 2*x}, lagrangian: m*(x'^2 + 5*y'^2 + z'^2)/2 - k*(y - x)^2/2}",
      Mode(2));
  EXPECT_EQ(part.Says("1, -1, 2"), "correct");
  EXPECT_THAT(part.Says("1, -1, 0"), HasSubstr("breaks a constraint"));
}

TEST(Mode, CheckNoticesAnOrderThatChanges) {
  const std::string model =
      "{parameters: {m: 2, k: 3, c: 5}, coordinates: [x, y], initial: {x: 0, y: 0}, "
      "lagrangian: m*(x'^2 + y'^2)/2 - k*(x + y)^2/2 - c*(x - y)^2/2}";
  EXPECT_THAT(OnePart(model, Mode(1)).judge().Check({}).message(), HasSubstr("change places"));
  const OnePart ordered(model, Mode(1), "assume: [k < c]");
  EXPECT_EQ(ordered.judge().Check({}), absl::OkStatus());
  EXPECT_EQ(ordered.Says("1, 1"), "correct");
  // These frequencies come near each other, but never cross.
  EXPECT_EQ(OnePart("double-pendulum", Mode(1, "theta1: 0, theta2: 0")).judge().Check({}),
            absl::OkStatus());
}

TEST(Mode, RefusesShapesThatAreNotReal) {
  EXPECT_THAT(OnePart("{parameters: {k: 3, B: 2}, coordinates: [x, y], initial: {x: 0, y: 0}, "
                      "lagrangian: (x'^2 + y'^2)/2 + B*x*y' - k*(x^2 + y^2)/2}",
                      Mode(1))
                  .Fault(),
              HasSubstr("no real shapes"));
}

constexpr char kHole[] =
    "{parameters: {m: 1.3 kg, M: 0.7 kg, r0: 0.4 m, g: 9.81 m/s^2}, coordinates: [r, phi], "
    "lagrangian: (m + M)*r'^2/2 + m*r^2*phi'^2/2 - M*g*r, initial: {r: r0, phi: 0 rad, phi': 3 "
    "rad/s}}";
constexpr char kCircle[] = "about: {r: r0, phi': sqrt(M*g/(m*r0))}";

std::string Wobble(const std::string& about) {
  return absl::StrCat("{kind: formula, answer: omega_1, using: [], ", about, "}");
}

TEST(SteadyMotion, KeepsTheMomentaOfCyclicCoordinates) {
  const OnePart hole(kHole, Wobble(kCircle));
  EXPECT_EQ(hole.Says("sqrt(3 M g/((m + M) r0))"), "correct");
  EXPECT_EQ(hole.VerdictOn("sqrt(M g/((m + M) r0))"), "incorrect");
  EXPECT_NEAR(OnePart(kHole, absl::StrCat("{kind: number, answer: omega_1, ", kCircle, "}"))
                  .judge()
                  .Key({})
                  .value_or(0),
              std::sqrt(3 * 0.7 * 9.81 / (2 * 0.4)), 1e-9);
  const OnePart equation(kHole, absl::StrCat("{kind: equations, ", kCircle, "}"));
  EXPECT_EQ(equation.Says("(m + M) r'' = -3 M g (r - r0)/r0"), "correct");
  EXPECT_NE(equation.VerdictOn("(m + M) r'' = M g (r - r0)/r0"), "correct");
}

TEST(SteadyMotion, GivesTheFrequenciesOfTextbooks) {
  EXPECT_EQ(
      OnePart(
          "{parameters: {m: 2 kg, l: 0.7 m, a: 40 deg, g: 9.81 m/s^2}, coordinates: [theta, phi], "
          "particles: {bob: {mass: m, position: [l*sin(theta)*cos(phi), l*sin(theta)*sin(phi), "
          "-l*cos(theta)]}}, gravity: [0, 0, -g], initial: {theta: a, phi: 0 rad}}",
          Wobble("about: {theta: a, phi': sqrt(g/(l*cos(a)))}"), "assume: [a < pi/2]")
          .Says("sqrt(g (1 + 3 cos(a)^2)/(l cos(a)))"),
      "correct");
  EXPECT_EQ(
      OnePart(
          "{parameters: {m: 2 kg, R: 0.7 m, a: 40 deg, g: 9.81 m/s^2}, coordinates: [r, z, phi], "
          "lagrangian: m*(r'^2 + z'^2 + r^2*phi'^2)/2 - m*g*z, constraints: {cone: r = z*tan(a)}, "
          "initial: {r: R, z: R/tan(a), phi: 0 rad}}",
          Wobble("about: {phi': sqrt(g/(R*tan(a)))}"), "assume: [a < pi/2]")
          .Says("sqrt(3 g sin(a) cos(a)/R)"),
      "correct");
  // A top that precesses steadily at the rate W nutates at this frequency.
  EXPECT_EQ(
      OnePart(
          "{parameters: {I1: 2, I3: 1.3, K: 5, W: 0.7, a: 40 deg}, coordinates: [theta, phi, psi], "
          "lagrangian: I1*(theta'^2 + phi'^2*sin(theta)^2)/2 + I3*(psi' + phi'*cos(theta))^2/2 "
          "- K*cos(theta), initial: {theta: a, phi: 0, psi: 0}}",
          Wobble("about: {theta: a, phi': W, psi': (K/W + (I1 - I3)*W*cos(a))/I3}"))
          .Says("sqrt(W^2 - 2 K cos(a)/I1 + (K/(I1 W))^2)"),
      "correct");
}

TEST(SteadyMotion, SaysWhyAMotionIsNotSteady) {
  const auto fault = [](const std::string& about) {
    const std::string text = absl::StrCat("model: ", kHole, "\nparts: {p: ", Wobble(about), "}");
    return std::string(Grader::Make(text, "a.yaml").status().message());
  };
  EXPECT_THAT(fault("about: {r: r0, phi': 3 rad/s}"),
              HasSubstr("not a steady motion: a force is left on `r`"));
  EXPECT_THAT(fault("about: {r': 1 m/s}"),
              HasSubstr("`r` is not cyclic: the Lagrangian depends on it"));
}

}  // namespace
}  // namespace atwood
