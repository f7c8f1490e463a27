// Each kind of part, on models that have rigid bodies or a Hamiltonian.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "absl/strings/str_format.h"
#include "core/grading/grader.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

constexpr char kStick[] =
    "{parameters: {m: 0.3 kg, l: 120 cm, g: 9.81 m/s^2}, coordinates: [theta], gravity: [0, -g], "
    "bodies: {stick: {mass: m, inertia: m*l^2/12, position: [0, 0], centre: [0, -l/2], "
    "angle: theta, points: {end: [0, -l]}}}, initial: {theta: 90 deg}, duration: 3 s, "
    "events: {low: theta = 0}}";
constexpr char kBook[] =
    "{parameters: {A: 1.1, B: 2.3, C: 2.9}, bodies: {b: {mass: 1, inertia: [A, B, C], "
    "position: [0, 0, 0], orientation: free}}, initial: {b_w1: 0.4, b_w3: 2}, duration: 3}";
constexpr char kOscillator[] =
    "{parameters: {m: 2, k: 18}, coordinates: [x], hamiltonian: p_x^2/(2*m) + k*x^2/2, "
    "initial: {x: 0, p_x: 6}, duration: 2}";
constexpr char kFastParticle[] =
    "{parameters: {m: 3, F: 2}, coordinates: [x], hamiltonian: sqrt(m^2 + p_x^2) - F*x, "
    "initial: {x: 0}, duration: 2}";

void ExpectMarks(const char* model, const char* part, const char* right, const char* wrong) {
  const OnePart asked(model, part);
  EXPECT_EQ(asked.Says(right).substr(0, 7), "correct") << part << asked.Says(right);
  EXPECT_THAT(asked.VerdictOn(wrong), testing::AnyOf("incorrect", "partial")) << asked.Says(wrong);
}

TEST(GradingBodies, APhysicalPendulum) {
  ExpectMarks(kStick, "{kind: lagrangian}", "m l^2 theta'^2/6 + m g l cos(theta)/2",
              "m l^2 theta'^2/8 + m g l cos(theta)/2");
  ExpectMarks(kStick, "{kind: formula, about: {theta: 0}, answer: omega_1}", "sqrt(3 g/(2 l))",
              "sqrt(g/l)");
  ExpectMarks(kStick, "{kind: number, at: low, answer: abs(end_x')}", "5.943 m/s", "4.85 m/s");
}

TEST(GradingBodies, AFreeTop) {
  ExpectMarks(
      kBook, "{kind: equations}",
      "A b_w1' = (B - C) b_w2 b_w3; B b_w2' = (C - A) b_w3 b_w1; C b_w3' = (A - B) b_w1 b_w2",
      "A b_w1' = (C - B) b_w2 b_w3; B b_w2' = (C - A) b_w3 b_w1; C b_w3' = (A - B) b_w1 b_w2");
  ExpectMarks(kBook, "{kind: lagrangian}", "(A b_w1^2 + B b_w2^2 + C b_w3^2)/2",
              "(B b_w1^2 + A b_w2^2 + C b_w3^2)/2");
  ExpectMarks(kBook, "{kind: formula, answer: b_w1'}", "(B - C) b_w2 b_w3/A", "(B - C) b_w2 b_w3");
  ExpectMarks(kBook, "{kind: invariant, besides: [energy]}", "A^2 b_w1^2 + B^2 b_w2^2 + C^2 b_w3^2",
              "b_w1^2 + b_w2^2 + b_w3^2");
  ExpectMarks(kBook, "{kind: number, answer: b_w3, given: {b_w1: 0, b_w3: 1 rps}, at: 1}", "60 rpm",
              "1 rad/s");
  EXPECT_NE(OnePart(kBook, "{kind: invariant}").VerdictOn("b_e0^2 + b_e1^2 + b_e2^2 + b_e3^2"),
            "correct");
}

TEST(GradingBodies, AHeavyTopInEulersAngles) {
  constexpr char kTop[] =
      "{parameters: {A: 2, C: 3, m: 0.5, l: 0.3, g: 9.8}, gravity: [0, 0, -g], bodies: {b: {mass: "
      "m, "
      "inertia: [A, A, C], position: [0, 0, 0], centre: [0, 0, l], orientation: free}}, "
      "initial: {b_theta: 1, b_w3: 9}, duration: 3}";
  const std::string kinetic = "(A + m l^2) (b_theta'^2 + b_phi'^2 sin(b_theta)^2)/2 + C b_w3^2/2";
  ExpectMarks(kTop, "{kind: lagrangian}", (kinetic + " - m g l cos(b_theta)").c_str(),
              (kinetic + " + m g l cos(b_theta)").c_str());
  EXPECT_THAT(OnePart(kTop, "{kind: hamiltonian}").Fault(), testing::HasSubstr("`turns`"));
}

TEST(GradingHamiltonians, HalfOfTheEquationsIsPartial) {
  EXPECT_EQ(OnePart(kOscillator, "{kind: equations}").VerdictOn("p_x' = -k x"), "partial");
  EXPECT_EQ(OnePart(kOscillator, "{kind: equations}").VerdictOn("x' = p_x/m"), "partial");
  EXPECT_EQ(OnePart(kFastParticle, "{kind: equations}").VerdictOn("p_x' = F"), "partial");
}

TEST(GradingHamiltonians, OneThatIsQuadratic) {
  ExpectMarks(kOscillator, "{kind: lagrangian}", "m x'^2/2 - k x^2/2", "m x'^2/2 + k x^2/2");
  ExpectMarks(kOscillator, "{kind: hamiltonian}", "p_x^2/(2 m) + k x^2/2", "p_x^2/m + k x^2/2");
  ExpectMarks(kOscillator, "{kind: equations}", "x' = p_x/m; p_x' = -k x",
              "x' = p_x/m; p_x' = k x");
  ExpectMarks(kOscillator, "{kind: formula, answer: p_x'}", "-k x", "k x");
  ExpectMarks(kOscillator, "{kind: formula, about: {x: 0}, answer: omega_1}", "sqrt(k/m)", "k/m");
  ExpectMarks(kOscillator, "{kind: number, answer: p_x, at: pi/3}", "-6", "-3");
}

TEST(GradingHamiltonians, OneThatIsNot) {
  ExpectMarks(kFastParticle, "{kind: hamiltonian}", "sqrt(p_x^2 + m^2) - m - F x",
              "p_x^2/(2 m) - F x");
  ExpectMarks(kFastParticle, "{kind: equations}", "x' = p_x/sqrt(m^2 + p_x^2); p_x' = F",
              "x' = p_x/m; p_x' = F");
  ExpectMarks(kFastParticle, "{kind: formula, answer: x'}", "p_x/sqrt(m^2 + p_x^2)", "p_x/m");
  ExpectMarks(kFastParticle, "{kind: invariant}", "p_x - F t", "p_x");
  ExpectMarks(kFastParticle, "{kind: number, answer: x', at: 2}", "0.8", "1.33");
  const OnePart table(kFastParticle, "{kind: trajectory, until: 2, columns: [x, p_x]}");
  for (const double force : {2.0, 2.2}) {
    std::string text = "t,x,p_x\n";
    for (int i = 0; i <= 50; ++i) {
      const double t = i / 25.0;
      absl::StrAppendFormat(&text, "%g,%g,%g\n", t, (std::hypot(3, force * t) - 3) / force,
                            force * t);
    }
    EXPECT_EQ(table.VerdictOn(text) == "correct", force == 2) << table.Says(text);
  }
}

TEST(GradingBodies, AStudentIsGivenTheSpinAndNotTheEulerParameters) {
  const auto grader = OrFail(Grader::Make(
      absl::StrCat("model: ", kBook, "\nseed: s\nvary: {b_w3: {from: 3, to: 5, step: 0.5}}\n",
                   "parts: {p: {kind: number, answer: 2*energy, at: 1}}"),
      "a.yaml"));
  const Problem problem = OrFail(grader->Pose("ann"));
  ASSERT_EQ(problem.initial.size(), 6);
  EXPECT_EQ(problem.initial.back().name, "b_w3");
  const double spin = problem.initial.back().value;
  EXPECT_GE(spin, 3);
  const std::string answer = absl::StrCat(1.1 * 0.16 + 2.9 * spin * spin);
  EXPECT_EQ(OrFail(grader->Assess(0, "ann", {answer})).verdict, Verdict::kCorrect);
}

}  // namespace
}  // namespace atwood
