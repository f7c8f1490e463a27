// Momenta, Poisson brackets, relations that an answer satisfies, and Hamilton's equations.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kHoleInTable[] =
    "{parameters: {m: 1.3 kg, M: 0.7 kg, g: 9.81 m/s^2}, coordinates: [r, phi],"
    " lagrangian: (m + M)*r'^2/2 + m*r^2*phi'^2/2 - M*g*r, initial: {r: 0.4 m, phi: 0 rad, phi': 3 "
    "rad/s}}";
constexpr char kOneSpring[] =
    "{parameters: {m: 2 kg, k: 8 N/m}, coordinates: [x], lagrangian: m*x'^2/2 - k*x^2/2,"
    " initial: {x: 0.5 m}}";
constexpr char kInField[] =
    "{parameters: {m: 2, q: 3, B: 0.7}, coordinates: [x, y],"
    " lagrangian: m*(x'^2 + y'^2)/2 + q*B*x*y', initial: {x: 1, y: 0}}";
constexpr char kFastByL[] =
    "{parameters: {m: 3, c: 5, F: 2}, coordinates: [x], lagrangian: -m*c^2*sqrt(1 - x'^2/c^2) - "
    "F*x,"
    " initial: {x: 0}}";
constexpr char kFastByH[] =
    "{parameters: {m: 3, c: 5, F: 2}, coordinates: [x], hamiltonian: c*sqrt(m^2*c^2 + p_x^2) + F*x,"
    " initial: {x: 0}}";
constexpr char kHamiltonPart[] = "{kind: equations, form: hamilton}";

std::string FormulaPart(const std::string& key, const std::string& more = "") {
  return absl::StrCat("{kind: formula, answer: \"", key, "\"", more, "}");
}

TEST(Momenta, AreOfferedOnlyWhereTheyDoNotRestateTheQuestion) {
  const OnePart asked(kInField, FormulaPart("p_y"));
  EXPECT_EQ(asked.Says("m y' + q B x"), "correct");
  EXPECT_THAT(asked.Says("p_y"), HasSubstr("restates the question"));
  EXPECT_EQ(OnePart(kInField, FormulaPart("m*y' + q*B*x")).VerdictOn("p_y"), "invalid");
  EXPECT_EQ(OnePart(kInField, FormulaPart("y'", ", using: [x, p_y]")).Says("(py - q B x)/m"),
            "correct");
  EXPECT_EQ(OnePart(kInField, "{kind: number, answer: p_y}").Says("2.1"), "correct");
}

TEST(Bracket, IsTakenAtFixedMomenta) {
  const OnePart part(kInField, FormulaPart("bracket(x', y')"));
  EXPECT_EQ(part.Says("q B/m^2"), "correct");
  EXPECT_EQ(part.VerdictOn("bracket(x', y')"), "invalid");
  EXPECT_EQ(OnePart(kInField, FormulaPart("bracket(p_x, p_y) + bracket(y, p_y)")).Says("1"),
            "correct");
  for (const char* model : {kFastByL, kFastByH}) {
    EXPECT_EQ(OnePart(model, FormulaPart("bracket(x, energy)")).Says("c p_x/sqrt(m^2 c^2 + p_x^2)"),
              "correct");
  }
  EXPECT_EQ(OnePart("{parameters: {m: 2}, coordinates: [x, y], lagrangian: m*x'*y' - x*y, initial: "
                    "{x: 1, y: 0}}",
                    FormulaPart("bracket(x, y')"))
                .Says("1/m"),
            "correct");
}

TEST(Bracket, OfAngularMomentaInSphericalCoordinates) {
  const OnePart part(
      "{parameters: {m: 2}, coordinates: [a, b], lagrangian: m*(a'^2 + sin(a)^2*b'^2)/2, initial: "
      "{a: 1, b: 0}}",
      FormulaPart("bracket(-sin(b)*p_a - cos(b)*p_b/tan(a), cos(b)*p_a - sin(b)*p_b/tan(a))"));
  EXPECT_EQ(part.Says("p_b"), "correct");
  EXPECT_THAT(part.Says("-p_b"), HasSubstr("wrong sign"));
}

TEST(Bracket, RefusesWhatItCannotTake) {
  EXPECT_THAT(OnePart(kOneSpring, FormulaPart("bracket(x)")).Fault(), HasSubstr("two arguments"));
  EXPECT_THAT(OnePart(kOneSpring, FormulaPart("bracket(x, x'')")).Fault(),
              HasSubstr("no acceleration"));
  EXPECT_THAT(OnePart("{coordinates: [x, y], lagrangian: x'^2 + y'^2, constraints: {c: x = y}, "
                      "initial: {x: 0, y: 0}}",
                      FormulaPart("bracket(x, p_x)"))
                  .Fault(),
              HasSubstr("independent coordinates"));
}

TEST(Satisfies, AnyConjugateMomentum) {
  const OnePart part(kOneSpring, "{kind: formula, satisfies: \"bracket(x^2, answer) = 1\"}");
  EXPECT_TRUE(part.judge().Check({}).ok());
  std::mt19937 random(11);
  const char* functions[] = {"sin", "exp", "atan", "cosh"};
  for (int i = 0; i < 16; ++i) {
    const std::string more =
        absl::StrCat(" + ", 1 + random() % 9, " ", functions[random() % 4], "(k x)");
    EXPECT_EQ(part.Says("p_x/(2 x)" + more), "correct") << more;
    EXPECT_EQ(part.VerdictOn("p_x/(2 x) + 1e-9 p_x" + more), "incorrect") << more;
  }
  EXPECT_EQ(part.Says("m x'/(2 x)"), "correct");
  EXPECT_THAT(part.Says("-p_x/(2 x)"), HasSubstr("wrong sign"));
  EXPECT_THAT(part.Says("p_x/x"), HasSubstr("numerical factor"));
  EXPECT_EQ(part.VerdictOn("x''"), "invalid");
  EXPECT_NE(part.VerdictOn("1e60 (sin(p_x)^2 + cos(p_x)^2)"), "correct");
}

TEST(Satisfies, TheAngleOfAnOscillator) {
  const OnePart part(kOneSpring,
                     "{kind: formula, satisfies: \"bracket(answer, energy/sqrt(k/m)) = 1\"}");
  EXPECT_EQ(part.Says("atan(sqrt(k m) x/p_x)"), "correct");
  EXPECT_EQ(part.VerdictOn("atan(x/p_x)"), "incorrect");
}

TEST(Satisfies, RatesAndSeveralRelations) {
  const OnePart part(
      kOneSpring,
      "{kind: formula, satisfies: m*answer'' + k*answer = 0 and answer^2 > 0, using: [t]}");
  EXPECT_EQ(part.Says("3 cos(sqrt(k/m) t + 1)"), "correct");
  EXPECT_THAT(part.Says("0"), HasSubstr("requirement 2 of 2"));
  for (const char* wrong : {"k", "k t", "cos(k t/m)"}) {
    EXPECT_THAT(part.Says(wrong), HasSubstr("incorrect: Your formula does not meet requirement 1"))
        << wrong;
  }
  const OnePart conserved(kOneSpring, "{kind: formula, satisfies: answer' = 0}");
  EXPECT_EQ(conserved.Says("1e30 (m x'^2 + k x^2)"), "correct");
  EXPECT_EQ(conserved.VerdictOn("m x'^2 - k x^2"), "incorrect");
  EXPECT_EQ(conserved.judge().Warnings({}).size(), 2);
  EXPECT_THAT(OnePart(kOneSpring, "{kind: formula, satisfies: x = 0}").Fault(),
              HasSubstr("must use `answer`"));
  EXPECT_THAT(OnePart(kOneSpring, "{kind: formula, satisfies: answer = 0 and answer = z}").Fault(),
              HasSubstr("3:57: unknown name `z`"));
}

TEST(HamiltonForm, AnySetThatFixesTheSameRates) {
  const OnePart part(kHoleInTable, kHamiltonPart);
  EXPECT_TRUE(part.judge().Check({}).ok());
  const std::string residuals[] = {"(r' - p_r/(m + M))", "(m r^2 phi' - p_phi)",
                                   "(p_r' - m r phi'^2 + M g)", "p_phi'"};
  std::mt19937 random(5);
  for (int trial = 0; trial < 12; ++trial) {
    // A triangular mixture is always a full set.
    std::string answer, changed;
    const size_t spoilt = random() % 4;
    for (size_t i = 0; i < 4; ++i) {
      std::string row = i == 2 ? "(p_r' - p_phi^2/(m r^3) + M g)" : residuals[i];
      for (size_t j = 0; j < std::min<size_t>(i, 2); ++j)
        absl::StrAppend(&row, " + ", random() % 5, " ", residuals[j]);
      absl::StrAppend(&answer, row, " = 0;");
      absl::StrAppend(&changed, row, i == spoilt ? " = 1e-9 r;" : " = 0;");
    }
    EXPECT_EQ(part.Says(answer), "correct") << answer;
    EXPECT_NE(part.VerdictOn(changed), "correct") << changed;
  }
  EXPECT_EQ(part.Says("p_r = (m + M) r'; p_phi = m r^2 phi'; p_r' = m r phi'^2 - M g; p_phi' = 0"),
            "correct");
}

TEST(HamiltonForm, SaysWhatIsAmiss) {
  const OnePart part(kHoleInTable, kHamiltonPart);
  EXPECT_THAT(
      part.Says(
          "r' = p_r/(m + M); phi' = p_phi/(m r^2); p_r' = -p_phi^2/(m r^3) - M g; p_phi' = 0"),
      StartsWith("partial: Equation 3, the one for `p_r`, is nearly right: a term in `p_phi` "
                 "has the wrong sign."));
  EXPECT_THAT(part.Says("p_r' = p_phi^2/(m r^3) - M g; p_phi' = 0"),
              StartsWith("partial: That is not enough to fix the rate of every coordinate"));
  EXPECT_THAT(part.Says("r' = p_r; phi' = p_r"), StartsWith("incorrect"));
  EXPECT_THAT(part.Says("(m + M) r'' = m r phi'^2 - M g"),
              HasSubstr("`r''` is a second derivative"));
}

TEST(HamiltonForm, WithSlidingFriction) {
  const OnePart part(
      "{parameters: {m: 2, f: 3}, coordinates: [x], lagrangian: m*x'^2/2,"
      " friction: {rub: {slip: x', kinetic: f}}, initial: {x: 0, x': 9}, duration: 1}",
      kHamiltonPart);
  EXPECT_EQ(part.Says("x' = p/m; p' = -f"), "correct");
  EXPECT_EQ(part.Says("x' = p/m; p' = -f sign(p)"), "correct");
  EXPECT_EQ(part.VerdictOn("x' = p/m; p' = f"), "partial");
}

TEST(HamiltonForm, ForEveryKindOfModel) {
  for (const char* model : {kFastByL, kFastByH}) {
    const OnePart part(model, kHamiltonPart);
    EXPECT_TRUE(part.judge().Check({}).ok());
    EXPECT_EQ(part.Says("x' = c p_x/sqrt(m^2 c^2 + p_x^2), p_x' = -F"), "correct");
    EXPECT_EQ(part.VerdictOn("x' = p_x/m, p_x' = -F"), "partial");
    EXPECT_EQ(part.VerdictOn("p_x' = -F"), "partial");
    EXPECT_EQ(part.Says("p = m x'/sqrt(1 - x'^2/c^2); dp/dt = -F"), "correct");
  }
  for (const char* energy :
       {"hamiltonian: p_x^2/(2*m) + k*x^2/2", "lagrangian: m*x'^2/2 - k*x^2/2"}) {
    const OnePart part(
        absl::StrCat("{parameters: {m: 2, k: 3, b: 0.1, f: 4}, coordinates: [x], ", energy,
                     ", dissipation: b*x'^2/2, forces: {x: f*cos(t)}, initial: {x: 1}}"),
        kHamiltonPart);
    EXPECT_EQ(part.Says("\\dot x = p_x/m; \\dot p_x = -k x - b p_x/m + f cos t"), "correct")
        << energy;
    EXPECT_THAT(part.Says("x' = p_x/m; p_x' = -k x + f cos t"),
                HasSubstr("a term in `p_x` is missing"));
  }
  EXPECT_EQ(OnePart(kInField, kHamiltonPart)
                .Says("x' = p_x/m; y' = (p_y - q B x)/m; p_x' = q B y'; p_y' = 0"),
            "correct");
  EXPECT_THAT(OnePart("{coordinates: [x, y], lagrangian: x'^2 + y'^2, constraints: {c: x = y}, "
                      "initial: {x: 0, y: 0}}",
                      kHamiltonPart)
                  .Fault(),
              HasSubstr("independent coordinates"));
}

}  // namespace
}  // namespace atwood
