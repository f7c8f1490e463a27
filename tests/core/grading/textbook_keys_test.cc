// Textbook questions that need `at`, `order`, brackets or `satisfies`, against their closed forms.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

// The part is sound, and tells `right` from `wrong`.
void ExpectAsked(const std::string& model, const std::string& keys, const std::string& right,
                 const std::string& wrong) {
  SCOPED_TRACE(keys);
  const OnePart part(model, absl::StrCat("{kind: formula, ", keys, ", samples: [{answer: \"", right,
                                         "\", verdict: correct}]}"));
  ASSERT_EQ(part.Fault(), "");
  EXPECT_EQ(part.judge().Check({}).message(), "");
  for (const Diagnostic& warning : part.judge().Warnings({})) ADD_FAILURE() << warning.cause;
  EXPECT_EQ(part.Says(right), "correct");
  EXPECT_EQ(part.VerdictOn(wrong), "incorrect");
}

TEST(TextbookKeys, AMachineWithAHeavyString) {
  const std::string model =
      "{parameters: {M: 3 kg, m: 1 kg, rho: 0.1 kg/m, L: 2 m, h: 0.6 m, g: 9.81 m/s^2},"
      " coordinates: [x], lagrangian: (M + m + rho*L)*x'^2/2 + (M - m)*g*x + rho*g*x^2,"
      " initial: {x: 0 m}, stop: {down: x > h}, duration: 1 s}";
  ExpectAsked(model, "answer: x, at: t",
              "(M - m) (cosh(t sqrt(2 rho g/(M + m + rho L))) - 1)/(2 rho)",
              "(M - m) g t^2/(2 (M + m + rho L))");
  ExpectAsked(model, "answer: t, at: down",
              "sqrt((M + m + rho L)/(2 rho g)) acosh(1 + 2 rho h/(M - m))",
              "sqrt(2 h (M + m + rho L)/((M - m) g))");
  ExpectAsked(model, "answer: t, at: down, order: {rho: 1}, assume: [M > m]",
              "sqrt(2 h (M + m)/((M - m) g)) (1 + rho L/(2 (M + m)) - rho h/(6 (M - m)))",
              "sqrt(2 h (M + m)/((M - m) g)) (1 + rho L/(2 (M + m)))");
}

TEST(TextbookKeys, ABlockSentUpARoughSlope) {
  for (const char* friction : {"friction: {grip: {slip: x', kinetic: mu*m*g*cos(alpha)}}",
                               "forces: {x: -mu*m*g*cos(alpha)*sign(x')}"}) {
    const std::string model = absl::StrCat(
        "{parameters: {m: 2 kg, mu: 0.3, alpha: 35 deg, v0: 4 m/s, g: 9.81 m/s^2}, coordinates: "
        "[x],"
        " lagrangian: m*x'^2/2 - m*g*x*sin(alpha), ",
        friction,
        ", initial: {x: 0 m, x': v0}, events: {top: x' = 0}, stop: {back: x < 0}, duration: 5 s}");
    ExpectAsked(model, "answer: x, at: top", "v0^2/(2 g (sin(alpha) + mu cos(alpha)))",
                "v0^2/(2 g (sin(alpha) - mu cos(alpha)))");
    ExpectAsked(model, "answer: -x', at: back", "v0 sqrt((tan(alpha) - mu)/(tan(alpha) + mu))",
                "v0");
    ExpectAsked(model, "answer: x'', at: back", "g (mu cos(alpha) - sin(alpha))", "-g sin(alpha)");
  }
}

TEST(TextbookKeys, AProjectileFromACliff) {
  ExpectAsked(
      "{parameters: {m: 0.3 kg, v0: 12 m/s, alpha: 35 deg, h: 20 m, g: 9.81 m/s^2},"
      " coordinates: [x, y], lagrangian: m*(x'^2 + y'^2)/2 - m*g*y,"
      " initial: {x: 0 m, y: h, x': v0*cos(alpha), y': v0*sin(alpha)}, stop: {lands: y < 0}}",
      "answer: x, at: lands", "v0 cos(alpha) (v0 sin(alpha) + sqrt(v0^2 sin(alpha)^2 + 2 g h))/g",
      "v0^2 sin(2 alpha)/g");
}

TEST(TextbookKeys, SlidingOffTheTopOfASphere) {
  const std::string model =
      "{parameters: {m: 0.3 kg, R: 0.7 m, v0: 0.5 m/s, g: 9.81 m/s^2}, coordinates: [x, y],"
      " lagrangian: m*(x'^2 + y'^2)/2 - m*g*y, constraints: {dome: x^2 + y^2 >= R^2},"
      " initial: {x: 0 m, y: R, x': v0}, duration: 3 s}";
  ExpectAsked(model, "answer: y, at: dome.release, assume: [v0^2 < g*R]", "2 R/3 + v0^2/(3 g)",
              "2 R/3");
  ExpectAsked(model, "answer: y, at: dome.release, order: {v0: 0}", "2 R/3", "R/2");
}

TEST(TextbookKeys, ACollisionAndABallisticPendulum) {
  ExpectAsked(
      "{parameters: {m1: 1 kg, m2: 2 kg, u: 3 m/s, e: 0.6, d: 1 m}, coordinates: [x1, x2],"
      " lagrangian: m1*x1'^2/2 + m2*x2'^2/2, constraints: {hit: {holds: x2 >= x1, restitution: "
      "e}},"
      " initial: {x1: 0 m, x2: d, x1': u}, duration: 1 s}",
      "answer: x1', at: hit.rebound", "(m1 - e m2) u/(m1 + m2)", "(m1 - m2) u/(m1 + m2)");
  ExpectAsked(
      "{parameters: {m: 10 g, M: 2 kg, l: 1 m, u: 200 m/s, d: 1 m, g0: 9.81 m/s^2}, coordinates: "
      "[s, a],"
      " lagrangian: m*s'^2/2 + M*l^2*a'^2/2 + M*g0*l*cos(a), constraints: {hit: l*a >= s},"
      " initial: {s: -d, a: 0 rad, s': u}, duration: 1 s}",
      "answer: l*a', at: hit.rebound", "m u/(m + M)", "m u/M");
}

TEST(TextbookKeys, AnElasticCollisionWhoseRestitutionIsAParameter) {
  ExpectAsked(
      "{parameters: {m1: 1 kg, m2: 2 kg, u: 3 m/s, e: 0.6, d: 1 m}, coordinates: [x1, x2],"
      " lagrangian: m1*x1'^2/2 + m2*x2'^2/2, initial: {x1: 0 m, x2: d, x1': u}, duration: 1 s,"
      " constraints: {hit: {holds: x2 >= x1, restitution: e}}}",
      "given: {e: 1}, answer: x2', at: hit.rebound", "2 m1 u/(m1 + m2)", "m1 u/(m1 + m2)");
}

TEST(TextbookKeys, ABowlingBallOnItsLane) {
  const std::string model =
      "{parameters: {m: 7 kg, a: 11 cm, mu: 0.2, v0: 8 m/s, g: 9.81 m/s^2}, coordinates: [x, y, "
      "phi],"
      " lagrangian: m*(x'^2 + y'^2)/2 + m*a^2*phi'^2/5 - m*g*y, constraints: {lane: y >= a},"
      " friction: {grip: {slip: x' - a*phi', kinetic: mu*lane}},"
      " initial: {x: 0 m, y: a, phi: 0, x': v0}, duration: 3 s}";
  ExpectAsked(model, "answer: t, at: grip.stick", "2 v0/(7 mu g)", "v0/(mu g)");
  ExpectAsked(model, "answer: phi', at: t", "5 mu g t/(2 a)", "mu g t/a");
}

TEST(TextbookKeys, ARocketAtBurnout) {
  ExpectAsked(
      "{parameters: {m0: 100 kg, m1: 30 kg, k: 2 kg/s, u: 2000 m/s, g: 9.81 m/s^2}, coordinates: "
      "[y],"
      " define: {m: m0 - k*t}, lagrangian: m*y'^2/2 - m*g*y, forces: {y: k*(u - y')},"
      " initial: {y: 0 m}, stop: {empty: m < m1}, duration: 60 s}",
      "answer: y', at: empty, assume: [m1 < m0]", "u ln(m0/m1) - g (m0 - m1)/k", "u ln(m0/m1)");
}

TEST(TextbookKeys, KeplersProblem) {
  const std::string model =
      "{parameters: {m: 2, k: 3, r0: 1, v0: 1.4}, coordinates: [x, y],"
      " define: {r: sqrt(x^2 + y^2)}, lagrangian: m*(x'^2 + y'^2)/2 + k/r,"
      " initial: {x: r0, y: 0, y': v0}, events: {half: y = 0}, duration: 12}";
  ExpectAsked(model, "answer: 2*t, at: half", "2 pi sqrt(m/k) (k r0/(2 k - m v0^2 r0))^(3/2)",
              "2 pi r0/v0");
  ExpectAsked(model, "answer: \"bracket(x*p_y - y*p_x, p_y*(x*p_y - y*p_x) - m*k*x/r)\", show: [r]",
              "-p_x (x p_y - y p_x) - m k y/r", "p_x (x p_y - y p_x) + m k y/r");
}

TEST(TextbookKeys, AChargeInCrossedFields) {
  const std::string model =
      "{parameters: {m: 2, q: 3, B: 0.7, E0: 0.4}, coordinates: [x, y],"
      " lagrangian: m*(x'^2 + y'^2)/2 - q*B*y*x' + q*E0*y, initial: {x: 0, y: 0}, duration: 10}";
  ExpectAsked(model, "answer: x/t, at: 2*pi*m/(q*B)", "E0/B", "2 E0/B");
  ExpectAsked(model, "answer: y, at: t", "m E0 (1 - cos(q B t/m))/(q B^2)", "q E0 t^2/(2 m)");
  ExpectAsked(model, "answer: p_x", "m x' - q B y", "m x'");
}

TEST(TextbookKeys, ACanonicalTransformation) {
  const std::string model =
      "{parameters: {m: 2, w: 3}, coordinates: [x], hamiltonian: p_x^2/(2*m) + m*w^2*x^2/2,"
      " initial: {x: 1}}";
  ExpectAsked(model, "satisfies: \"bracket(atan2(m*w*x, p_x), answer) = 1 and answer' = 0\"",
              "p_x^2/(2 m w) + m w x^2/2", "p_x^2/(2 m) + m w^2 x^2/2");
  ExpectAsked(model, "answer: p_x, at: t", "-m w x0 sin(w t)", "m w x0 sin(w t)");
}

}  // namespace
}  // namespace atwood
