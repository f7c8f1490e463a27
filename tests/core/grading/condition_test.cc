// Parts of kind `condition`, and hidden constraints.

#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/grading/grader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using testing::HasSubstr;
using Answers = std::initializer_list<const char*>;

void ExpectVerdicts(const OnePart& part, Answers right, Answers wrong, Answers unreadable = {}) {
  EXPECT_EQ(part.judge().Check({}), absl::OkStatus());
  for (const char* each : right) EXPECT_EQ(part.Says(each), "correct") << each;
  for (const char* each : wrong) EXPECT_EQ(part.VerdictOn(each), "incorrect") << each;
  for (const char* each : unreadable) EXPECT_EQ(part.VerdictOn(each), "invalid") << each;
}

constexpr char kCylinder[] =
    "{parameters: {m: 2 kg, a: 10 cm, alpha: 30 deg, mu: 0.4, h: 1 m, g: 9.81 m/s^2}, "
    "coordinates: [x, phi], lagrangian: m*x'^2/2 + m*a^2*phi'^2/4 + m*g*x*sin(alpha), "
    "constraints: {roll: x' = a*phi'}, initial: {x: 0 m, phi: 0 rad}, "
    "stop: {foot: x*sin(alpha) > h}, duration: 5 s}";
constexpr char kOnSlope[] = "assume: [alpha > 0, alpha < pi/2]\nhide: [roll]";
constexpr char kSpring[] =
    "{parameters: {m: 2 kg, k: 7 N/m, b: 0.3 kg/s, l: 0.4 m, w: 3 rad/s}, coordinates: [x], "
    "lagrangian: m*x'^2/2 - k*x^2/2, forces: {x: -b*x'}, initial: {x: 0.1 m}}";

TEST(Condition, FindsTheBoundaryOfAKeyWithAConstraintForce) {
  const OnePart grips(
      kCylinder, "{kind: condition, answer: abs(roll) <= mu*m*g*cos(alpha), using: []}", kOnSlope);
  ExpectVerdicts(
      grips,
      {"mu >= tan(alpha)/3", "α < arctan(3μ)", "3 μ cos α ≥ sin α",
       R"($\mu \geqslant \frac{1}{3}\tan\alpha$)", "0 < tan α < 3 mu", "mu > tan α/3",
       "if tan(alpha) <= 3 mu.", "mu > 0.333333333333333333 tan(alpha)"},
      {"mu <= tan(alpha)/3", "mu >= 0.3334 tan(alpha)", "mu > 0.333333333 tan(alpha)",
       "mu = tan(alpha)/3", "mu > sin(alpha)/3", "1 > 0", "0 >= 0", "tan(alpha)/3 < mu < 1000",
       "mu > tan(alpha)/3 and alpha > 0.001", "mu > tan(alpha)/3 or m = 5",
       "mu > tan(alpha)/3, |mu - 5| > 0.0001", "mu > tan(alpha)/3, mu^2 - 10.001 mu + 25.005 > 0"},
      {"tan(alpha)/3", "mu >", "", "mu > x", "nu > 1", "mu > 0,5",
       "(mu + 1e31) - 1e31 > tan(alpha)/3"});
  EXPECT_THAT(grips.Says("mu < tan(alpha)/3"), HasSubstr("wrong side"));
  EXPECT_THAT(grips.Says("mu > tan(alpha)"), HasSubstr("sufficient but not necessary"));
  EXPECT_THAT(grips.Says("mu > 1/3"), HasSubstr("`alpha` matters"));
  EXPECT_EQ(grips.Assess("mu > 1 +\n nu").reading.fault->place.line, 2);
}

TEST(Condition, DoesNotAssumeTheHiddenConstraintThatItAsksFor) {
  const OnePart link(kCylinder, "{kind: condition, answer: x' = a*phi'}", kOnSlope);
  ExpectVerdicts(link,
                 {"phi' = x'/a", "x'/phi' = a", "m (x' - a phi') = 0", "(x' - a phi')^2 = 0",
                  R"(\dot x = a\dot\phi)", "x'^3 = a^3 phi'^3"},
                 {"x' = -a phi'", "0 = 0", "x'^2 = a^2 phi'^2", "phi' (x' - a phi') = 0",
                  "x' >= a phi'", "x' = 1.000001 a phi'", "x'' = a phi''",
                  "(x' - a phi') (x' - 2 a phi')^2 = 0", "x' = a phi' and x = 0"});
  EXPECT_THAT(link.Says("x = a phi"), HasSubstr("between velocities"));
  ExpectVerdicts(OnePart(kCylinder, "{kind: condition, answer: x'' = a*phi''}", kOnSlope),
                 {"phi'' = x''/a"}, {"x'' = 2 g sin(alpha)/3", "x'' = 2 a phi''"});
  EXPECT_THAT(OnePart(kCylinder, "{kind: condition, answer: x' = a*phi'}").Fault(),
              HasSubstr("under `hide`"));
}

TEST(Condition, HiddenConstraintIsNotPosed) {
  const auto pose = [](const std::string& more) {
    const std::string text =
        absl::StrCat("model: ", kCylinder, "\nparts: {p: {kind: equations}}\n", more);
    return OrFail(OrFail(Grader::Make(text, "a.yaml"))->Pose("ada"));
  };
  EXPECT_EQ(pose("").constraints.size(), 1);
  EXPECT_TRUE(pose("hide: [roll]").constraints.empty());
}

TEST(Condition, ReadsChainsAndJoints) {
  ExpectVerdicts(OnePart(kSpring, "{kind: condition, answer: -l < x < 2*l}"),
                 {"x > -l and x < 2 l", "2l ≥ x ≥ -l", "x > -l, x < 2l", "x > -l\nx < 2l",
                  R"(x \gt -l \land x \le 2l)", R"(x>-l \text{ and } x<2l)", "|x - l/2| < 3l/2",
                  "(x > -l) & (x < 2*l)", "x > -l && x < 2 l", "(x + l)(x - 2l) < 0"},
                 {"x < 2 l", "x > -l or x < 2 l", "-l < x < 2.00001 l", "|x| < 2 l"});
  ExpectVerdicts(OnePart(kSpring, "{kind: condition, answer: x^2 > l^2}"),
                 {"x > l or x < -l", "x > l ∨ x < -l", "x > l || x < -l", "(x > l) | (x < -l)"},
                 {"x > l", "sqrt(x/l) > 1", "x > l and x < -l"});
  ExpectVerdicts(OnePart(kSpring, "{kind: condition, answer: w^2 != k/m}"),
                 {"w ≠ sqrt(k/m)", R"(m w^2 \neq k)", "w^2 < k/m or w^2 > k/m"},
                 {"w > 0", "w ≠ 2 sqrt(k/m)", "w^2 = k/m"});
  ExpectVerdicts(OnePart(kSpring, "{kind: condition, answer: x = l and x' = 0}"),
                 {"x' = 0, l = x", "x - l = x'/w = 0"},
                 {"x = l", "x^2 = l^2, x' = 0", "x = l or x' = 0"});
}

TEST(Condition, AllowsAnInverseFunctionThatIsNotEverywhereReal) {
  ExpectVerdicts(
      OnePart(kCylinder, "{kind: condition, answer: sin(alpha) < mu, using: []}", kOnSlope),
      {"alpha < asin(mu)"}, {"alpha > asin(mu)", "sin(alpha) < mu and sqrt(9 - mu) > 0"});
}

TEST(Condition, ScaledBoundariesFailAndRearrangedOnesPass) {
  const OnePart part(kSpring, "{kind: condition, answer: b^2 < 4*m*k, using: []}");
  std::mt19937 random(20);
  for (int i = 0; i < 12; ++i) {
    const std::string power = absl::StrCat(1 + random() % 5),
                      factor = absl::StrCat(2 + random() % 90);
    const std::string left = absl::StrCat(factor, " l (b/(2 m))^", power);
    const std::string right = absl::StrCat(factor, " l sqrt(k/m)^", power);
    EXPECT_EQ(part.Says(absl::StrCat(left, " < ", right)), "correct") << left;
    EXPECT_EQ(part.Says(absl::StrCat("-", left, " >= -", right)), "correct") << left;
    const std::string off =
        absl::StrCat(left, " < (1 ", i % 2 == 0 ? "+" : "-", " 1e-", 1 + random() % 9, ") ", right);
    EXPECT_EQ(part.VerdictOn(off), "incorrect") << off;
  }
}

TEST(Condition, StatesStabilityAndRegimes) {
  ExpectVerdicts(
      OnePart(kSpring, "{kind: condition, about: {x: 0}, answer: omega_1^2 > 0, using: []}"),
      {"b < 2 sqrt(m k)"}, {"b < 2.001 sqrt(m k)", "b^2 < m k"});
  ExpectVerdicts(
      OnePart(kSpring, "{kind: condition, about: {x: 0}, answer: omega_1 = 0, using: []}"),
      {"b^2 = 4 m k"}, {"b^2 = 2 m k"});
  const std::string hoop =
      "{parameters: {m: 0.2 kg, R: 0.3 m, W: 4 rad/s, g: 9.81 m/s^2}, coordinates: [theta], "
      "lagrangian: m*R^2*(theta'^2 + W^2*sin(theta)^2)/2 + m*g*R*cos(theta), initial: {theta: 0.1 "
      "rad}}";
  for (const char* key : {"omega_1^2 > 0", "omega_1 > 0", "stable"}) {
    ExpectVerdicts(
        OnePart(hoop,
                absl::StrCat("{kind: condition, about: {theta: 0}, using: [], answer: ", key, "}")),
        {"W^2 < g/R", "W <= sqrt(g/R)"}, {"W^2 > g/R", "W^2 < 1.0001 g/R"});
  }
  const std::string top =
      "{parameters: {I1: 0.02 kg m^2, I3: 0.01 kg m^2, M: 1 kg, l: 0.1 m, g: 9.81 m/s^2, w: 50 "
      "rad/s}, "
      "coordinates: [a, b, psi], initial: {a: 0.1 rad, b: 0 rad, psi: 0 rad}, lagrangian: "
      "I1*(a'^2*cos(b)^2 + b'^2)/2 + I3*(psi' + a'*sin(b))^2/2 - M*g*l*cos(a)*cos(b)}";
  for (const char* key : {"omega_1^2 > 0", "stable"}) {
    ExpectVerdicts(
        OnePart(top, absl::StrCat(
                         "{kind: condition, about: {a: 0, b: 0, psi': w}, using: [], answer: ", key,
                         "}")),
        {"I3^2 w^2 > 4 I1 M g l"}, {"I3^2 w^2 > 4.001 I1 M g l", "I3^2 w^2 > 2 I1 M g l"});
  }
  ExpectVerdicts(
      OnePart("{parameters: {m: 2, k: 3, n: 1.5, R: 1.2}, coordinates: [r, phi], lagrangian: "
              "m*(r'^2 + r^2*phi'^2)/2 - k*r^(1 - n)/(1 - n), initial: {r: R, phi: 0}}",
              "{kind: condition, about: {r: R, phi': sqrt(k/(m*R^(n + 1)))}, answer: stable, "
              "using: []}"),
      {"n < 3"}, {"n < 2", "n < 3.001"});
}

TEST(Condition, NeedsNoMotion) {
  const auto grader = OrFail(Grader::Make(R"(
parameters: {h: 2 m, R: 0.5 m, mu: 0.3, theta: 60 deg, v: 100 m/s, c: 3e8 m/s}
assume: [theta < pi/2]
parts:
  loop: {kind: condition, answer: h >= 5*R/2}
  ladder: {kind: condition, answer: tan(theta) >= 1/(2*mu)}
  slow: {kind: condition, answer: v < c}
)",
                                          "a.yaml"));
  const auto verdict = [&](int part, const char* answer) {
    return NameOf(OrFail(grader->Assess(part, "", {answer})).verdict);
  };
  EXPECT_EQ(verdict(0, "h/R > 2.5"), "correct");
  EXPECT_EQ(verdict(0, "h > 2 R"), "incorrect");
  EXPECT_EQ(verdict(0, "h > 1.25"), "incorrect");
  EXPECT_EQ(verdict(1, "theta > atan(1/(2 mu))"), "correct");
  EXPECT_EQ(verdict(1, "90° > theta > atan(1/(2 mu))"), "correct");
  EXPECT_EQ(verdict(1, "89° > theta > atan(1/(2 mu))"), "incorrect");
  EXPECT_EQ(verdict(2, "v^2/c^2 < 1"), "correct");
  EXPECT_EQ(verdict(2, "v < 0.9999 c"), "incorrect");
}

TEST(Condition, IsAskedAtAnEvent) {
  ExpectVerdicts(
      OnePart(
          "{parameters: {m: 2 kg, R: 0.5 m, h: 2 m, g: 9.81 m/s^2}, coordinates: [r, theta], "
          "lagrangian: m*(r'^2 + r^2*theta'^2)/2 + m*g*r*cos(theta), constraints: {track: R = r}, "
          "initial: {r: R, theta: 0 rad, theta': sqrt(2*g*h)/R}, stop: {top: theta > pi}, "
          "duration: 1 s}",
          "{kind: condition, at: top, answer: track >= 0}"),
      {"h >= 5 R/2", "m g (2 h/R - 5) > 0"}, {"h > 2 R", "h > 2.501 R", "h < 5 R/2"}, {"r > R"});
}

TEST(Condition, TakesTheStudentsOwnNames) {
  ExpectVerdicts(OnePart(kSpring, "{kind: condition, answer: b^2 < 4*m*k, using: []}"),
                 {"W = sqrt(k/m); G = b/(2 m); G < W", "G < W, where G = b/(2 m), W = sqrt(k/m)"},
                 {"W = sqrt(k/m); G = b/m; G < W"}, {"W = sqrt(k/m); G < W"});
}

TEST(Condition, TellsDefinitionsAndLabelsFromComparisons) {
  ExpectVerdicts(OnePart(kCylinder, "{kind: condition, answer: x' = a*phi'}", kOnSlope),
                 {"v = x'; ω = phi'; v = a ω"}, {"v = x'; ω = phi'; v = 2 a ω"});
  ExpectVerdicts(OnePart(kSpring, "{kind: condition, answer: b^2 = 4*m*k, using: []}"),
                 {"γ = b/(2m); ω0 = sqrt(k/m); γ = ω0", "γ = ω0 where γ = b/(2m), ω0 = sqrt(k/m)",
                  "Δ = b^2 - 4 m k = 0", "ζ = b/(2 sqrt(m k)); ζ = 1", "ζ = b/(2 sqrt(m k)) = 1",
                  "b = 2 sqrt(m k) = 7.48"},
                 {"γ = b/m; ω0 = sqrt(k/m); γ = ω0", "ζ = b/(2 sqrt(m k)); ζ = 2"});
  ExpectVerdicts(OnePart(kSpring, "{kind: condition, answer: b^2 < 4*m*k, using: []}"),
                 {"b < 2 m W where W^2 = k/m", "W^2 = k/m; b < 2mW", "γ < W, γ = b/(2m), W^2 = k/m",
                  "γ = b/(2m) and W = sqrt(k/m) and γ < W", "Δ = b^2 - 4 m k < 0",
                  "b < b_c = 2 sqrt(m k)", "b < 2 sqrt(m k) = 7.5 kg/s", "b^2 =< 4 m k",
                  "4 m k => b^2", "b^2 < 4 m k => b < 2 sqrt(m k)"},
                 {"b < m W where W^2 = k/m", "Δ = b^2 - 4 m k > 0", "b^2 => 4 m k",
                  "b < b_c = 7.48", "b < 2 sqrt(m k) = 2 m w"},
                 {"b < b_c", "b < b_c < 2 sqrt(m k)"});
}

TEST(Condition, DoesNotHoldWhereTheInstantNeverComes) {
  const std::string swing =
      "{parameters: {m: 1 kg, l: 1 m, g: 9.81 m/s^2, v0: 8 m/s}, coordinates: [theta], "
      "lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta), initial: {theta: 0 rad, theta': v0/l}, "
      "events: {top: theta = pi}, duration: 5 s}";
  ExpectVerdicts(OnePart(swing, "{kind: condition, at: top, answer: l*theta'^2 >= g}"),
                 {"v0^2 >= 5 g l"},
                 {"v0^2 >= 5 g l or v0^2 < 3 g l", "(v0^2 - 5 g l) (v0^2 - 3 g l) > 0"});
  ExpectVerdicts(OnePart(swing, "{kind: condition, at: top, answer: l*theta'^2 < g}"),
                 {"v0^2 < 5 g l", "4 g l < v0^2 < 5 g l"}, {"v0^2 < 6 g l"});
}

TEST(Condition, ABoundBeyondZeroGivesAParameterBothSigns) {
  const auto grader = OrFail(Grader::Make(R"(
parameters: {k: 2 N/m, x: 0.1 m, E: 1 J}
parts:
  both: {kind: condition, answer: k*x^2/2 <= E, assume: [x > -100]}
  one: {kind: condition, answer: k*x^2/2 <= E, assume: [x < 100]}
)",
                                          "a.yaml"));
  const auto verdict = [&](int part, const char* answer) {
    return NameOf(OrFail(grader->Assess(part, "", {answer})).verdict);
  };
  EXPECT_EQ(verdict(0, "|x| <= sqrt(2E/k)"), "correct");
  EXPECT_EQ(verdict(0, "x <= sqrt(2E/k)"), "incorrect");
  EXPECT_EQ(verdict(1, "x <= sqrt(2E/k)"), "correct");
}

TEST(Condition, RefusesUnsoundParts) {
  const auto fault = [](const std::string& rest) {
    return OnePart(kSpring, absl::StrCat("{kind: condition, ", rest, "}")).Fault();
  };
  EXPECT_THAT(fault("answer: m > 0"), HasSubstr("fails nowhere"));
  EXPECT_THAT(fault("answer: m + k*l < 0"), HasSubstr("holds nowhere"));
  EXPECT_THAT(fault("answer: m*l"), HasSubstr("needs a comparison"));
  EXPECT_THAT(fault("answer: stable"), HasSubstr("under `about`"));
  EXPECT_THAT(
      OnePart(kSpring, "{kind: condition, answer: x > l, using: []}").judge().Check({}).message(),
      HasSubstr("`x`, which `using` leaves out"));
}

}  // namespace
}  // namespace atwood
