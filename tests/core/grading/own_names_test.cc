// Answers that define names, or that have unknowns of the student's own.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

constexpr char kEquations[] = "{kind: equations}";
constexpr char kSpring[] =
    "{parameters: {m: 2 kg, k: 8 N/m}, coordinates: [x], lagrangian: m*x'^2/2 - k*x^2/2,"
    " initial: {x: 0.5 m}}";
constexpr char kPendulum[] =
    "{parameters: {m: 2 kg, l: 0.7 m, g: 9.81 m/s^2, a: 0.3 m}, coordinates: [theta],"
    " lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta), initial: {theta: 0.3 rad}}";
constexpr char kPulley[] =
    "{parameters: {m1: 3 kg, m2: 2 kg, I: 0.01 kg m^2, R: 0.1 m, g: 9.81 m/s^2}, coordinates: [x],"
    " lagrangian: (m1 + m2 + I/R^2)*x'^2/2 + (m1 - m2)*g*x, initial: {x: 0 m}}";
constexpr char kRolling[] =
    "{parameters: {m: 3 kg, I: 0.01 kg m^2, R: 0.1 m, g: 9.81 m/s^2, alpha: 20 deg},"
    " coordinates: [x], lagrangian: (m + I/R^2)*x'^2/2 + m*g*x*sin(alpha), initial: {x: 0 m}}";
constexpr char kSlope[] =
    "{parameters: {m: 2 kg, alpha: 35 deg, mu: 0.2, g: 9.81 m/s^2}, coordinates: [x],"
    " lagrangian: m*x'^2/2 + m*g*x*sin(alpha), forces: {x: -mu*m*g*cos(alpha)}, initial: {x: 0 m}}";
constexpr char kWedge[] =
    "{parameters: {m: 1 kg, M: 4 kg, alpha: 30 deg, g: 9.81 m/s^2}, coordinates: [X, s],"
    " lagrangian: M*X'^2/2 + m*((X' + s'*cos(alpha))^2 + (s'*sin(alpha))^2)/2 + m*g*s*sin(alpha),"
    " initial: {X: 0 m, s: 0 m}}";

void ExpectAll(const OnePart& part, const std::string& verdict,
               const std::vector<std::string>& answers) {
  for (const std::string& answer : answers) {
    EXPECT_THAT(part.Says(answer), StartsWith(verdict)) << answer;
  }
}

void ExpectWrong(const OnePart& part, const std::vector<std::string>& answers) {
  for (const std::string& answer : answers) {
    EXPECT_THAT(part.Says(answer), AnyOf(StartsWith("partial"), StartsWith("incorrect"))) << answer;
  }
}

TEST(Definitions, ComeInAnyOrderAndAnyWording) {
  const OnePart part(kPendulum, "{kind: lagrangian}");
  for (const std::string form : {
           "T = @; V = -m g l #; L = T - V",
           "L = T - V; T = @; V = -m g l #",
           "V = -m g l #\nL = T - V\nT = @",
           "T - V, where T = @ and V = -m g l #",
           "L = K - U with K = @, U = -m g l #",
           "Let T = @. \nLet V = -m g l #.\nThen L = T - V",
           "L = @ - m g h (where h = -l #)",
           R"(L = T - V \text{ where }T = @\text{ and }V = -m g l #)",
           R"(\displaylines{T=@\\ V=-mgl #\\ L=T-V})",
           "v = l θ'; h = l (1 - #); T = mv^2/2; V = mgh; L = T - V",
           "x = l sin θ; y = -l #; L = m (x'^2 + y'^2)/2 - m g y",
           "x = l sin θ; y = -l #; T = @; V = m g y; L = T - V",
           "T = m v^2/2 = @; V(θ) = -m g l #; L = T - V(θ)",
           "E_k = @; E_{pot} = -m g l #; L = E_k - E_pot",
           "KE = @; PE = -m g l #; KE - PE",
           "I = m l^2; omega_0^2 = g/l; L = I θ'^2/2 + I ω0² #",
           "ml = m*l; L = ml (l θ'^2/2 + g #)",
           "a = m g l; L = @ + a #",
           "l #= h; L = @ + m g h",
           "L = @ + m g l #, where g = 9.81 m/s^2",
       }) {
    const auto with = [&](const char* cosine) {
      return absl::StrReplaceAll(form, {{"@", "m l^2 θ'^2/2"}, {"#", cosine}});
    };
    ExpectAll(part, "correct", {with("cos(θ)")});
    ExpectWrong(part, {with("sin(θ)")});
  }
  ExpectAll(part, "correct", {"phi = pi/2 - theta; L = m l^2 phi'^2/2 + m g l sin(phi)"});
  EXPECT_THAT(part.Says("T = m l^2 θ'^2/2; V = m g l cos θ; L = T - V"),
              AllOf(StartsWith("partial"), HasSubstr("sign")));
  EXPECT_THAT(part.Says("T = m l θ'^2/2; V = -m g l cos θ; L = T - V"), HasSubstr("dimensions"));
}

TEST(Definitions, MayShadowADeclaredName) {
  const OnePart part(
      "{parameters: {m: 2, L: 0.7, g: 9.8, V: 3}, coordinates: [q], initial: {q: 1},"
      " lagrangian: m*(L^2*q'^2 + V^2*q^2)/2 + m*g*L*cos(q)}",
      "{kind: lagrangian}");
  ExpectAll(part, "correct",
            {"T = m (L^2 q'^2 + V^2 q^2)/2; U = -m g L cos q; L = T - U",
             "L = T - U; T = m (L^2 q'^2 + V^2 q^2)/2; U = -m g L cos q",
             "T = m (L^2 q'^2 + V^2 q^2)/2; V = -m g L cos q; L = T - V",
             "T = m L^2 q'^2/2; V = -m g L cos q - m V^2 q^2/2; L = T - V"});
  ExpectWrong(part, {"g = 2 g; m (L^2 q'^2 + V^2 q^2)/2 + m g L cos q"});
  ExpectAll(OnePart(kSpring, "{kind: hamiltonian}"), "correct",
            {"H = p_x^2/(2m) + k x^2/2, where p_x = m x'", "v = p_x/m; H = m v^2/2 + k x^2/2"});
}

TEST(Definitions, MayBeImplicitButNotCircular) {
  const OnePart part(kSpring, "{kind: formula, answer: 2*pi*sqrt(m/k), using: []}");
  ExpectAll(part, "correct",
            {"w^2 = k/m; T = 2 pi/w", "T = 2π/ω, where k = m ω^2", "sqrt(k/m) = w; 2pi/w",
             "1/u = k/m; 2 pi sqrt(u)", "f = w/(2 pi); w = sqrt(k/m) = 2 rad/s; T = 1/f"});
  ExpectWrong(part, {"w = k/m; T = 2 pi/w", "w^2 = m/k; T = 2 pi/w"});
  ExpectAll(part, "invalid",
            {"u = 2 w; w = u/2; T = 2 pi/w", "w = w + 1; 2 pi/w", "w = sqrt(kk2/m); 2 pi/w",
             "V(x) = k x; V(0)"});
}

TEST(Definitions, OpenNoWayRoundTheNamesThatAreAllowed) {
  ExpectAll(OnePart(kSpring, "{kind: formula, answer: x''}"), "invalid",
            {"a = x''; a", "v = x'; v'", "u = 2x; u''/2", "a, where m a = m x''"});
  const OnePart few(kSpring, "{kind: formula, answer: m*x'', using: [x]}");
  ExpectAll(few, "invalid", {"u = x; m u''", "v = x'; F = -k x + 0 v"});
  ExpectAll(few, "correct", {"u = k x; F = -u"});
  ExpectAll(OnePart(kSpring, "{kind: hamiltonian}"), "invalid",
            {"v = x'; m v^2/2 + k x^2/2", "u = x; m u'^2/2 + k x^2/2"});
}

TEST(Definitions, ServeInConditionsAndHamiltonsEquations) {
  const OnePart condition(kSpring, "{kind: condition, answer: x'^2 > k*x^2/m}");
  ExpectAll(condition, "correct", {"w = sqrt(k/m); x'^2 > w^2 x^2"});
  ExpectWrong(condition, {"w = k/m; x'^2 > w^2 x^2"});
  const OnePart hamilton(kSpring, "{kind: equations, form: hamilton}");
  ExpectAll(hamilton, "correct", {"F = -k x; p = p_x; x' = p/m; p' = F"});
  ExpectWrong(hamilton, {"F = k x; x' = p_x/m; p_x' = F"});
}

TEST(OwnUnknowns, InAnOscillator) {
  const OnePart part(kSpring, kEquations);
  ExpectAll(
      part, "correct",
      {"w = sqrt(k/m); x'' + w^2 x = 0", "x'' = -ω_0^2 x, where ω0^2 = k/m",
       "k = m w^2; x'' + w^2 x = 0", "F = -k x; F = m a; a = x''", "v = x'; m v' = -k x",
       "p = m x'; dp/dt = F; F = -kx", "a = x'' = -kx/m; ma = -kx", "m x'' + k x = 0; E = k x"});
  ExpectWrong(part, {"w = k/m; x'' + w^2 x = 0", "F = k x; F = m x''", "a = x''; a = x''"});
  ExpectAll(part, "invalid",
            {"m x'' = F", "m x'' = F; F = G", "m a = F; F = -k x", "a = x''; a' = -k x'/m",
             "u + sin u = x''; u + sin u = -k x/m"});
}

TEST(OwnUnknowns, OnAHeavyPulley) {
  const OnePart part(kPulley, kEquations);
  ExpectAll(part, "correct",
            {"m1 g - T1 = m1 x''\nT2 - m2 g = m2 x''\n(T1 - T2) R = I x''/R",
             "m1g - T_1 = m1a; T₂ - m2g = m2a; T1R - T_2R = Iα; a = Rα; a = x''",
             "m1 g - Ta = m1 x''; Tb - m2 g = m2 x''; (Ta - Tb)R = Iα; x'' = Rα",
             "x = R φ; I φ'' = (T - S) R; T = m1 (g - x''); S = m2 (g + x'')",
             "x' = R ω; I ω' = τ; τ = (T - S) R; T = m1 (g - x''); S = m2 (g + x'')",
             "(m1 - m2) g - (T1 - T2) = (m1 + m2) x''; (T1 - T2) R^2 = I x''",
             "a1 = x''; a2 = -a1; m1 a1 = m1 g - T1; m2 a2 = m2 g - T2; I a1/R = R (T1 - T2)",
             R"(\displaylines{m_1g-T_1=m_1\ddot{x}\\ T_2-m_2g=m_2x^{\doubleprime}\\
                \mleft(T_1-T_2\mright)R=I\frac{\ddot{x}}{R}})"});
  EXPECT_THAT(part.Says("m1 g - T = m1 x''\nT - m2 g = m2 x''"),
              AllOf(StartsWith("partial: The result of equations 1 and 2"), HasSubstr("inertia")));
  ExpectWrong(part, {"m1 g - T1 = m1 x''; T2 - m2 g = m2 x''; (T2 - T1) R = I x''/R",
                     "m1 g - T1 = m1 x''; T2 - m2 g = m2 x''; (T1 - T2) R = I x''"});
  ExpectAll(part, "invalid", {"m1 g - T1 = m1 x''\nT2 - m2 g = m2 x''"});
  EXPECT_THAT(
      part.Says("m1 g - T = m1 a; T - m2 g = m2 a"),
      AllOf(StartsWith("invalid"), HasSubstr("too few equations to eliminate `T` and `a`")));
}

TEST(OwnUnknowns, OnSlopes) {
  const OnePart slope(kSlope, kEquations);
  ExpectAll(
      slope, "correct",
      {"N = m g cos(α); f = μ N; m x'' = m g sin(α) - f", "mx'' = mgsinα - μN; N - mgcosα = 0",
       "F_f = μF_N; F_N = m g cos α; F_g = m g sin α; F_g - F_f = m x''",
       "Fg = m g; F = Fg sin α - μ Fg cos α; F = m x''", "m x'' = m g sin α - μ N; N/cos α = m g"});
  ExpectWrong(slope, {"N = m g; f = μ N; m x'' = m g sin α - f",
                      "N = m g cos α; f = μ N; m x'' = m g sin α + f"});
  const OnePart rolling(kRolling, kEquations);
  ExpectAll(rolling, "correct",
            {"m g sin α - f = m x''; f R = I x''/R; N - m g cos α = 0",
             "ma = mg sin α - f; fR = Iβ; a = βR; a = x''",
             "m g sin(α) - f = m x''; f R = I α; α = x''/R"});
  ExpectWrong(rolling, {"m g sin α + f = m x''; f R = I x''/R; N = m g cos α"});
}

TEST(OwnUnknowns, OnAWedgeAndALadder) {
  const OnePart wedge(kWedge, kEquations);
  const std::string block = "N sin α = m (X'' + s'' cos α); m g - N cos α = m s'' sin α";
  ExpectAll(
      wedge, "correct",
      {block + "; M X'' = -N sin α", block + "; M X'' = -N sin α; N2 = M g + N cos α",
       "x = X + s cos α; y = -s sin α; m x'' = N sin α; m y'' = N cos α - m g; MX'' = -Nsinα"});
  ExpectAll(wedge, "partial", {block, block + "; M X'' = N sin α"});
  const OnePart ladder(
      "{parameters: {m: 9, l: 3, g: 9.8}, coordinates: [theta], initial: {theta: 1},"
      " lagrangian: m*l^2*theta'^2/6 - m*g*l*sin(theta)/2}",
      kEquations);
  const std::string centre =
      "x = (l/2) cos θ; y = (l/2) sin θ; N_w = m x''; N_f - m g = m y''; I = m l^2/12; ";
  ExpectAll(ladder, "correct", {centre + "I θ'' = N_w y - N_f x"});
  ExpectWrong(ladder, {centre + "I θ'' = N_w y + N_f x"});
}

TEST(OwnUnknowns, AMisspeltNameCostsNothing) {
  const OnePart part(kPendulum, kEquations);
  for (const char* answer : {"w^2 = g/l; θ'' = -w^2 sin(thetta)", "F = -m g sin(thta); F = m l θ''",
                             "l θ'' = -g sin θ; T = m g cos(thetta) + m l θ'^2"}) {
    EXPECT_THAT(part.Says(answer), AllOf(StartsWith("invalid"), HasSubstr("mean `theta`?")));
  }
  EXPECT_THAT(OnePart(kPulley, kEquations).Says("m1 g - T = m3 x''; T - m2 g = m2 x''"),
              AllOf(StartsWith("invalid"), HasSubstr("unknown name `m3`; did you mean")));
  // An unknown beside a wrong equation buys no free attempt.
  ExpectWrong(part, {"l θ'' = g sin θ; Q = m"});
}

TEST(OwnUnknowns, NeitherClashWithAHiddenNameNorTellIt) {
  const OnePart part(
      "{parameters: {m: 2, k: 8, F: 3, secret: 1}, coordinates: [x], initial: {x: 1},"
      " lagrangian: m*x'^2/2 - k*x^2/2}",
      kEquations, "hide: [F, secret]");
  for (const char* answer : {"F = -k x; m x'' = F", "F + k x = 0; m x'' - F = 0"}) {
    EXPECT_EQ(part.Says(answer), "correct");
    EXPECT_TRUE(part.Assess(answer).reading.notes.empty());
  }
  EXPECT_THAT(part.Says("G = secert x; m x'' = G"), Not(HasSubstr("`secret`")));
}

TEST(OwnUnknowns, FollowThrough) {
  const OnePart part(kPendulum, "{kind: equations, follow_through: L}", "  L: {kind: lagrangian}");
  const char* own = "T = m l^2 θ'^2/2; V = m g l cos θ; L = T - V";
  EXPECT_TRUE(
      OrFail(part.judge().Assess({"w^2 = g/l; θ'' = w^2 sin θ", own}, {})).followed_through);
  EXPECT_FALSE(OrFail(part.judge().Assess({"w = g/l; θ'' = w^2 sin θ", own}, {})).followed_through);
}

TEST(OwnUnknowns, NeitherTheirNamesNorTheOrderMatter) {
  const OnePart part(kPulley, kEquations);
  std::vector<std::string> names = {"T", "T1", "T_2", "N", "F_f", "α", "omega_0", "Fnet", "u", "λ"};
  std::mt19937 random(20);
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<std::string> lines = {"m1 g - <1> = m1 <3>", "<2> - m2 g = m2 <3>",
                                      "(<1> - <2>) R = I <4>", "<3> = R <4>", "x'' = <3>"};
    std::ranges::shuffle(names, random);
    std::ranges::shuffle(lines, random);
    const auto text = [&] {
      return absl::StrReplaceAll(
          absl::StrJoin(lines, "\n"),
          {{"<1>", names[0]}, {"<2>", names[1]}, {"<3>", names[2]}, {"<4>", names[3]}});
    };
    ExpectAll(part, "correct", {text()});
    absl::StrReplaceAll({{"= ", "= 1.01 "}}, &lines[0]);
    ExpectWrong(part, {text()});
  }
}

TEST(OwnUnknowns, ManyOfThemEndInAVerdict) {
  const OnePart part(kSpring, kEquations);
  for (const int count : {30, 39, 90, 3000}) {
    std::string doubling = "u0 = x + 1", dense;
    for (int i = 1; i < count; ++i) {
      absl::StrAppend(&doubling, "; u", i, " = u", i - 1, " sin(u", i - 1, ")");
      for (int j = 0; j < std::min(count, 39) && i < 60; ++j) {
        absl::StrAppend(&dense, "+ (x + ", i * j, ")^", i, " u", j);
      }
      if (i < 60) dense += " = x'';";
    }
    for (const std::string& answer :
         {absl::StrCat(doubling, "; x'' = u", count - 1, "''"), dense}) {
      EXPECT_THAT(part.VerdictOn(answer), AnyOf("invalid", "incorrect")) << count;
    }
  }
}

TEST(MathLive, WhatItEmitsIsRead) {
  const OnePart part(kSpring, "{kind: formula, answer: x''*exp(-k*t) + sign(x')*abs(x)}");
  ExpectAll(
      part, "correct",
      {R"(x^{\doubleprime}\exponentialE^{-kt}+\operatorname{\mathrm{sgn}}\mleft(x^{\prime}\mright)\mleft|x\mright|)",
       R"(\frac{\differentialD^2x}{\differentialD t^2}\exp\left(-kt\right)+\left\vert x\right\vert\operatorname{sign}\left(\dot{x}\right))",
       R"(\frac{\mathrm{d}^2x}{\mathrm{d}t^2}\mathrm{e}^{-kt}+\left|x^{}\right|\cdot\mathrm{sgn}\left(\frac{\differentialD x}{\differentialD t}\right))"});
  for (const char* answer : {R"(\frac{x}{\placeholder{}})", R"(x_{\placeholder{}})"}) {
    EXPECT_THAT(part.Says(answer), AllOf(StartsWith("invalid"), HasSubstr("box is still empty")));
  }
}

TEST(OwnNames, AnArbitraryConstantMayBeAddedWhereOneIsFree) {
  const OnePart potential(kSpring, "{kind: formula, answer: k*x^2/2, up_to: constant}");
  for (const char* answer : {"k x^2/2 + C", "U = k x^2/2 + const", "U_0 + k x^2/2",
                             "C - (-k x^2/2)", R"(k x^2/2 + \text{const.})"}) {
    EXPECT_EQ(potential.Says(answer), "correct") << answer;
  }
  for (const char* answer : {"C", "k x^2/2 + C x", "k x^2/2 * -C", "k x^2/2 + X"}) {
    EXPECT_EQ(potential.VerdictOn(answer), "invalid") << answer;
  }
  EXPECT_EQ(potential.VerdictOn("C = k x; k x^2/2 + C"), "incorrect");
  EXPECT_EQ(OnePart(kSpring, "{kind: formula, answer: k*x}").VerdictOn("k x + C"), "invalid");
  EXPECT_EQ(OnePart(kSpring, "{kind: hamiltonian}").Says("p^2/(2m) + k x^2/2 + C"), "correct");
  const OnePart lagrangian(kPendulum, "{kind: lagrangian}");
  EXPECT_EQ(lagrangian.Says("m l^2 θ'^2/2 + m g l cos θ + C"), "correct");
  EXPECT_EQ(lagrangian.VerdictOn("m l^2 θ'^2/2 - V"), "invalid");
  EXPECT_THAT(lagrangian.Says("m l^2 θ'^2/2 + thetta"), HasSubstr("did you mean `theta`"));
}

TEST(OwnNames, AnEquationMaySayThatSomethingIsConstant) {
  constexpr char kFree[] =
      "{parameters: {m: 2 kg}, coordinates: [x], lagrangian: m*x'^2/2, initial: {x: 0 m}}";
  EXPECT_EQ(OnePart(kFree, "{kind: equations, form: hamilton}").Says("x' = p_x/m; p_x = const"),
            "correct");
  EXPECT_EQ(OnePart(kFree, kEquations).Says("m x' = const"), "correct");
  EXPECT_NE(OnePart(kSpring, kEquations).VerdictOn("m x' = const"), "correct");
}

TEST(OwnNames, AChainMayCloseWithARoundedValue) {
  const OnePart part(kSlope, kEquations);
  for (const char* answer :
       {"x'' = g sin α - μ g cos α = 4.02", "x'' = g sin α - μ g cos α = 4.02 m/s^2 = const",
        "N = m g cos α = 16.07; m x'' = m g sin α - μ N",
        "N = m g cos α = 16.07 N; m x'' = m g sin α - μ N"}) {
    EXPECT_EQ(part.Says(answer), "correct") << answer;
  }
  EXPECT_NE(part.VerdictOn("x'' = g sin α = 4.02"), "correct");
  EXPECT_NE(part.VerdictOn("x'' = g sin α - μ g cos α = 0"), "correct");
}

TEST(OwnNames, TwoTensionsMayDifferByAPrimeOrANumber) {
  const OnePart part(kPulley, kEquations);
  EXPECT_EQ(part.Says("m1 g - T = m1 x''; T' - m2 g = m2 x''; (T - T') R = I x''/R"), "correct");
  EXPECT_NE(part.VerdictOn("m1 g - T = m1 x''; T' - m2 g = m2 x''; (T + T') R = I x''/R"),
            "correct");
  EXPECT_THAT(part.Says("m1 g - T1 = m1 x''; T2 - m2 g = m2 x''"),
              AllOf(StartsWith("invalid"), HasSubstr("add an equation")));
}

TEST(OwnNames, TheOnlyMomentumNeedsNoSubscript) {
  const OnePart part(kSpring, "{kind: formula, satisfies: 'bracket(x^2, answer) = 1'}");
  EXPECT_EQ(part.Says("P = p/(2x)"), "correct");
}

TEST(OwnNames, ASeriesMayEndInItsRemainder) {
  const OnePart part(kPendulum, "{kind: formula, answer: l*cos(theta), order: {theta: 2}}");
  for (const char* rest : {"+ ...", "+ …", "+ ⋯", R"(+ \cdots)", R"(+ \dots)", R"(- \ldots)",
                           "+ O(θ^4)", R"(+ \mathcal{O}\left(\theta^4\right))", "+ O[θ]^4"}) {
    EXPECT_EQ(part.Says(absl::StrCat("l - l θ^2/2 ", rest)), "correct") << rest;
    EXPECT_EQ(part.Says(absl::StrCat("l (1 - θ^2/2 ", rest, ")")), "correct") << rest;
    EXPECT_EQ(part.VerdictOn(absl::StrCat("l ", rest)), "incorrect") << rest;
  }
  EXPECT_EQ(part.VerdictOn("l + ... - l θ^2/2"), "invalid");
}

}  // namespace
}  // namespace atwood
