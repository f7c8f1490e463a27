// Formulas that are asked for to some `order`.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "core/grading/grader.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;

constexpr char kBob[] =
    "{parameters: {m: 0.3 kg, l: 0.7 m, g: 9.81 m/s^2}, coordinates: [a, b],"
    " lagrangian: m*l^2*(a'^2 + b'^2)/2 + m*g*l*(cos(a) + cos(b)), initial: {a: 1 rad, b: 0 rad},"
    " events: {bottom: a = 0}, duration: 5 s}";

std::string SeriesPart(const std::string& key, const std::string& order,
                       const std::string& more = "") {
  return absl::StrCat("{kind: formula, answer: \"", key, "\", order: {", order, "}", more, "}");
}

TEST(SeriesPart, NeedsEveryTermAndNoWrongOne) {
  const OnePart part(kBob, SeriesPart("m*g*l*(1 - cos(b))", "b: 4"));
  EXPECT_TRUE(part.judge().Check({}).ok());
  for (const char* right : {"b^2/2 - b^4/24", "b^2 (12 - b^2)/24", "b^2/2 - b^4/24 + b^6/720",
                            "b^2/2 - b^4/24 - b^8/40320", "(12 b^3 - b^5)/(24 b)"}) {
    EXPECT_EQ(part.Says(absl::StrCat("m g l (", right, ")")), "correct") << right;
  }
  EXPECT_THAT(part.Says("m g l b^2/2"), HasSubstr("incorrect: The term in `b^4` is missing"));
  EXPECT_THAT(part.Says("m g l (b^2/2 + b^4/24)"), HasSubstr("`b^4` has the wrong sign"));
  EXPECT_THAT(part.Says("m g l (b^2/2 - b^4/24 + b^6/120)"), HasSubstr("term in `b^6` is wrong"));
  for (const char* closed : {"1 - cos b", "b^2/(2 + b^2/6)", "b^2/2 - b^4/24 + abs(b)^5",
                             "b^2/2 - b^4/24 + 1e-9 sin(b)^30"}) {
    EXPECT_THAT(part.Says(absl::StrCat("m g l (", closed, ")")),
                HasSubstr("incorrect: Your answer is not a polynomial in `b`"))
        << closed;
  }
}

TEST(SeriesPart, KnowsEveryFunction) {
  const std::pair<const char*, const char*> series[] = {
      {"sin(b)/b", "1 - b^2/6"},
      {"(1 - cos(b))/b^2", "1/2 - b^2/24"},
      {"(b - sin(b))/b^3", "1/6 - b^2/120"},
      {"1/sin(b) - 1/b", "b/6 + 7 b^3/360"},
      {"tan(b)", "b + b^3/3"},
      {"tanh(b)", "b - b^3/3"},
      {"asin(b/2)", "b/2 + b^3/48"},
      {"acos(b/2)", "pi/2 - b/2 - b^3/48"},
      {"atan(1 + b)", "pi/4 + b/2 - b^2/4 + b^3/12"},
      {"atan2(b, 2)", "b/2 - b^3/24"},
      {"asinh(b) + 2*atanh(b/2)", "2 b - b^3/12"},
      {"acosh(cosh(4 + b))", "4 + b"},
      {"sinh(a + b)", "sinh(a) (1 + b^2/2) + cosh(a) (b + b^3/6)"},
      {"log(1 + b)*exp(b)", "b + b^2/2 + b^3/3"},
      {"2^b", "1 + b ln(2) + (b ln(2))^2/2 + (b ln(2))^3/6"},
      {"(1 + b)^(1/3)", "1 + b/3 - b^2/9 + 5 b^3/81"},
      {"abs(b - 5) + max(b, -4)", "5"},
      {"sqrt(b^4 + b^6)", "b^2"}};
  for (const auto& [key, polynomial] : series) {
    const OnePart part(kBob, SeriesPart(key, "b: 3"));
    EXPECT_EQ(part.Says(polynomial), "correct") << key;
    EXPECT_EQ(part.VerdictOn(absl::StrCat(polynomial, " + 1e-12 b^3")), "incorrect") << key;
  }
}

TEST(SeriesPart, EachCoefficientOfTheExponentialCounts) {
  std::mt19937 random(3);
  for (int order = 0; order <= 7; ++order) {
    const OnePart part(kBob, SeriesPart("exp(l*b)", absl::StrCat("b: ", order)));
    const int length = order + 1 + static_cast<int>(random() % 3);
    const int changed = static_cast<int>(random() % length);
    std::string right = "0", wrong = "0";
    for (int k = 0, factorial = 1; k < length; factorial *= ++k) {
      const std::string term = absl::StrCat(" + (l b)^", k, "/", factorial);
      right += term;
      wrong += term + (k == changed ? "*1.000000001" : "");
    }
    EXPECT_EQ(part.Says(right), "correct") << right;
    EXPECT_EQ(part.VerdictOn(wrong), "incorrect") << wrong;
  }
}

TEST(SeriesPart, SeveralVariablesShareTheOrder) {
  const OnePart part(kBob, SeriesPart("a'*b'*cos(a - b) + cos(a + b)", "a: 2, b: 2, a': 2, b': 2"));
  EXPECT_EQ(part.Says("a' b' + 1 - (a + b)^2/2"), "correct");
  EXPECT_EQ(part.Says("a' b' (1 + a b) + 1 - (a + b)^2/2"), "correct");
  EXPECT_THAT(part.Says("a' b' + 1 - (a^2 + b^2)/2"), HasSubstr("`a*b` is missing"));
}

TEST(SeriesPart, ARelativisticEnergyInItsRate) {
  const OnePart part(
      "{parameters: {m: 2 kg, c: 3e8 m/s}, coordinates: [x], lagrangian: -m*c^2*sqrt(1 - x'^2/c^2),"
      " initial: {x: 0 m, x': 10 m/s}}",
      SeriesPart("energy", "x': 4", ", up_to: constant"));
  EXPECT_EQ(part.Says("m c^2 + m x'^2/2 + 3 m x'^4/(8 c^2)"), "correct");
  EXPECT_EQ(part.Says("m x'^2/2 + 3 m x'^4/(8 c^2)"), "correct");
  EXPECT_EQ(part.VerdictOn("m x'^2/2 + m x'^4/(8 c^2)"), "incorrect");
  EXPECT_THAT(part.Says("m c^2/sqrt(1 - x'^2/c^2)"), HasSubstr("not a polynomial"));
}

TEST(SeriesPart, AccelerationsAndForcesAreExpandedToo) {
  const OnePart string(
      "{parameters: {M: 3 kg, m: 1 kg, rho: 0.1 kg/m, L: 2 m, g: 9.81 m/s^2}, coordinates: [x],"
      " lagrangian: (M + m + rho*L)*x'^2/2 + (M - m)*g*x + rho*g*x^2, initial: {x: 0 m}}",
      SeriesPart("x''", "rho: 1"));
  EXPECT_EQ(string.Says("g (M - m)/(M + m) + rho g (2 x/(M + m) - L (M - m)/(M + m)^2)"),
            "correct");
  EXPECT_EQ(string.VerdictOn("g (M - m + 2 rho x)/(M + m)"), "incorrect");
  constexpr char kRod[] =
      "{parameters: {m: 0.3 kg, l: 0.7 m, g: 9.81 m/s^2}, coordinates: [r, a],"
      " lagrangian: m*(r'^2 + r^2*a'^2)/2 + m*g*r*cos(a), constraints: {rod: r = l},"
      " initial: {r: l, a: 1 rad}}";
  const OnePart tension(kRod, SeriesPart("-rod", "a: 2"));
  EXPECT_EQ(tension.Says("m l a'^2 + m g (1 - a^2/2)"), "correct");
  EXPECT_EQ(tension.Says("m l a'^2 + m g (1 - a^2/2 + a^4/24)"), "correct");
  EXPECT_THAT(OnePart(kRod, SeriesPart("-rod", "r: 2")).Fault(), HasSubstr("is in a constraint"));
  EXPECT_EQ(OnePart(kBob, SeriesPart("a''/a", "a: 2", ", up_to: factor")).Says("g (6 - a^2)/l"),
            "correct");
}

TEST(SeriesPart, ThePeriodInItsAmplitude) {
  const OnePart second(kBob, SeriesPart("4*t", "a(0): 2", ", at: bottom"));
  EXPECT_EQ(second.Says("2 pi sqrt(l/g) (1 + a0^2/16)"), "correct");
  EXPECT_EQ(second.Says("2 pi sqrt(l/g) (1 + a0^2/16 + 11 a0^4/3072)"), "correct");
  EXPECT_THAT(second.Says("2 pi sqrt(l/g) (1 + a0^2/16.01)"), HasSubstr("`a(0)^2` is off by"));
  EXPECT_EQ(second.VerdictOn("2 pi sqrt(l/g) (1 + a0^2/16 + 11 a0^4/3000)"), "incorrect");
  EXPECT_EQ(OnePart(kBob, SeriesPart("4*t", "a(0): 4", ", at: bottom"))
                .Says("2 pi sqrt(l/g) (1 + a0^2/16 + 11 a0^4/3072)"),
            "correct");
}

TEST(SeriesPart, AFlightInItsDrag) {
  for (const char* drag : {"0.05", "1e-7", "0"}) {
    const std::string model = absl::StrCat(
        "{parameters: {m: 0.3 kg, u: 9 m/s, w: 12 m/s, b: ", drag,
        " kg/s, g: 9.81 m/s^2},"
        " coordinates: [x, y], lagrangian: m*(x'^2 + y'^2)/2 - m*g*y, dissipation: b*(x'^2 + "
        "y'^2)/2,"
        " initial: {x: 0 m, y: 0 m, x': u, y': w}, stop: {lands: y < 0}, duration: 4 s}");
    const OnePart range(model, SeriesPart("x", "b: 1", ", at: lands"));
    EXPECT_EQ(range.Says("(2 u w/g) (1 - 4 b w/(3 m g))"), "correct") << drag;
    EXPECT_EQ(range.VerdictOn("(2 u w/g) (1 - 4.001 b w/(3 m g))"), "incorrect") << drag;
    EXPECT_THAT(range.Says("2 u w/g"), HasSubstr("The term in `b` is missing")) << drag;
    EXPECT_EQ(OnePart(model, SeriesPart("x", "b: 1", ", at: t")).Says("u t - b u t^2/(2 m)"),
              "correct")
        << drag;
  }
}

TEST(SeriesPart, AFrequencyInItsCoupling) {
  const OnePart part(
      "{parameters: {m: 0.3 kg, k: 5 N/m, c: 0.2 N/m}, coordinates: [x, y],"
      " lagrangian: m*(x'^2 + y'^2)/2 - k*(x^2 + y^2)/2 - c*(x - y)^2/2, initial: {x: 0.1 m, y: 0 "
      "m}}",
      SeriesPart("omega_2", "c: 1", ", about: {x: 0, y: 0}"));
  EXPECT_EQ(part.Says("sqrt(k/m) (1 + c/k)"), "correct");
  EXPECT_EQ(part.VerdictOn("sqrt(k/m) (1 + c/(2 k))"), "incorrect");
}

TEST(SeriesPart, InAProblemWithNoMotion) {
  const auto grader = OrFail(
      Grader::Make("problems:\n  fast:\n    parameters: {v: 10 m/s, c: 3e8 m/s}\n"
                   "    parts: {p: {kind: formula, answer: sqrt(1 - v^2/c^2), order: {v: 4}}}\n",
                   "a.yaml"));
  const auto verdict = [&](const char* answer) {
    return OrFail(grader->Assess(0, "", {answer})).verdict;
  };
  EXPECT_EQ(verdict("1 - v^2/(2 c^2) - (v/c)^4/8"), Verdict::kCorrect);
  EXPECT_EQ(verdict("1 - v^2/(2 c^2) + (v/c)^4/8"), Verdict::kIncorrect);
  EXPECT_EQ(verdict("sqrt(1 - v^2/c^2)"), Verdict::kIncorrect);
}

TEST(SeriesPart, ACostlyAnswerIsRefused) {
  const OnePart part(kBob, SeriesPart("cos(a + b + a' + b')", "a: 2, b: 2, a': 2, b': 2"));
  EXPECT_THAT(part.Says("(1 + a + b + a' + b')^32"), HasSubstr("too involved"));
  EXPECT_THAT(part.Says("((a^1000)^1000)^1000"), HasSubstr("goes beyond the power 32"));
  EXPECT_NE(part.VerdictOn("((a^-1000)^1000)^-1000"), "correct");
}

TEST(SeriesPart, RefusesWhatHasNoSeries) {
  for (const char* key : {"1/b", "sqrt(b)", "abs(b)", "log(b)", "exp(1/b)"}) {
    EXPECT_THAT(OnePart(kBob, SeriesPart(key, "b: 2")).Fault(), HasSubstr("no Taylor series"))
        << key;
  }
  EXPECT_THAT(OnePart(kBob, SeriesPart("b", "b: 2.5")).Fault(), HasSubstr("whole number"));
  EXPECT_THAT(OnePart(kBob, SeriesPart("b", "p_b: 2")).Fault(), HasSubstr("follows from other"));
  EXPECT_THAT(OnePart(kBob, SeriesPart("b", "b: 2", ", over: motion")).Fault(),
              HasSubstr("`at: t`"));
  EXPECT_THAT(OnePart(kBob, SeriesPart("t", "a: 2", ", at: bottom")).Fault(), HasSubstr("`x(0)`"));
}

}  // namespace
}  // namespace atwood
