// Parts whose `answer` is a list.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

constexpr char kThrow[] =
    "{parameters: {m: 2 kg, g: 10 m/s^2, k: 3 N/m, u: 3 m/s, w: 14 m/s, b: 0.4}, coordinates: [x, "
    "y],"
    " lagrangian: m*(x'^2 + y'^2)/2 - m*g*y, initial: {x: 0 m, y: 0 m, x': u, y': w}}";

TEST(VectorOfFormulas, EveryNotationMeansTheSame) {
  const OnePart part(kThrow, "{kind: formula, answer: [m*g*sin(b), -m*g*cos(b), 0]}");
  EXPECT_TRUE(part.judge().Check({}).ok());
  EXPECT_THAT(part.judge().Warnings({}), IsEmpty());
  for (const std::string form : {
           "(m g sin b, -m g # b, 0)",
           "[mg sin(b), -mg #(b), 0]",
           "F = <m g sin b, -m g # b, 0>",
           "m g sin b, -m g # b, 0",
           "m g (sin b, -# b, 0)^T",
           "-m g ⟨-sin b, # b, 0⟩",
           "(0, -m g # b, 0) + (m g sin b, 0, 0)",
           "Matrix([[m*g*sin(b)], [-m*g*#(b)], [0]])",
           R"(\vec{F}=mg\begin{pmatrix}\sin b\\ -\# b\\ 0\end{pmatrix})",
           R"(\left\langle mg\sin b,-mg\# b,0\right\rangle)",
           "F_y = -m g # b, F_z = 0, F_x = m g sin b",
           "W = m g; Fx = W sin b; Fy = -W # b; Fz = 0",
           "(F_x, F_y, F_z) = (m g sin b, -m g # b, 0)",
           "m g sin b i - m g # b j",
           "m g sin b i - m g # b j + 0 k",
           "m*g*sin(b)*î - m*g*#(b)*ĵ",
           "W (sin b x̂ - # b ŷ), where W = m g",
           "e_x m g sin b - e_y m g # b",
           "mg(sin b ihat - # b j_hat)",
           R"(mg\sin b\,\hat{\imath}-mg\# b\,\hat{\jmath})",
           R"(\mathbf{F}=mg\left(\sin b\hat{\mathbf{x}}-\# b\mathbf{\hat{y}}\right))",
           R"(mg\sin b\,\vec{e}_x-mg\# b\,\hat{e}_{y})",
           R"(\frac{2mg\sin b\imaginaryI-2mg\# b\imaginaryJ}{2})",
       }) {
    EXPECT_EQ(part.Says(absl::StrReplaceAll(form, {{"#", "cos"}})), "correct") << form;
    EXPECT_THAT(part.Says(absl::StrReplaceAll(form, {{"#", "tan"}})),
                AllOf(StartsWith("incorrect: The second component"),
                      HasSubstr("The other components are right.")))
        << form;
  }
  for (const char* answer : {"m g", "(m, g)", "(m, g, 0, 0)", "m i + g", "i j", "m/i", "sin(i)",
                             "(m, , g)", "(m, g, 0)^2", "", "F_x = m, F_z = g", "(m, g, zeta)"}) {
    EXPECT_EQ(part.VerdictOn(answer), "invalid") << answer;
  }
  EXPECT_EQ(part.Says(part.judge().Preview({"m g sin b i - m g cos b j"}).latex), "correct");
  EXPECT_THAT(part.judge().instructions(), HasSubstr("`(a, b, c)`"));
}

TEST(VectorOfFormulas, ADeclaredLetterIsAUnitVectorOnlyWhereNothingElseIs) {
  const OnePart part(kThrow, "{kind: formula, answer: [-k*x, -k*y, k]}");
  for (const char* answer : {"-k x i - k y j + k k", "k (k - x i - y j)", "(-kx, -ky, k)"}) {
    EXPECT_EQ(part.Says(answer), "correct") << answer;
  }
}

TEST(VectorOfFormulas, CannotRestateTheQuestion) {
  const OnePart part(kThrow, "{kind: formula, answer: [x'', y'']}");
  EXPECT_EQ(part.VerdictOn("(0, y'')"), "invalid");
  EXPECT_EQ(part.Says("x'' = 0; y'' = -g"), "correct");
  EXPECT_EQ(OnePart(kThrow, "{kind: formula, answer: [y, -x]}").Says("y i - x j"), "correct");
}

TEST(VectorOfFormulas, TakesTheKeysOfAFormula) {
  const OnePart direction(kThrow, "{kind: formula, answer: [0, u, 2*u], up_to: factor}");
  EXPECT_EQ(direction.Says("-3u (j + 2 ẑ)"), "correct");
  EXPECT_THAT(direction.Says("(0, u, 3u)"), HasSubstr("proportion"));
  const OnePart series(kThrow, "{kind: formula, answer: [sin(b), cos(b)], order: {b: 2}}");
  EXPECT_EQ(series.Says("(b, 1 - b^2/2)"), "correct");
  EXPECT_THAT(series.Says("(b, 1 - b^2)"), HasSubstr("he second component"));
  const OnePart later(kThrow, "{kind: formula, answer: [x', y'], at: 2*w/g}");
  EXPECT_EQ(later.Says("u i - w j"), "correct");
  EXPECT_EQ(later.VerdictOn("u i + w j"), "incorrect");
}

TEST(VectorOfNumbers, EveryNotationMeansTheSame) {
  const OnePart part(kThrow, "{kind: number, answer: [x', -y', 0], at: 1 s}");
  EXPECT_TRUE(part.judge().Check({}).ok());
  EXPECT_THAT(part.judge().Warnings({}), IsEmpty());
  for (const std::string form : {
           "(3, -#, 0)",
           "(3,-#,0) m/s",
           "v = <300, -#00, 0> cm/s",
           "[3 m/s, -#00 cm/s, 0 m/s]",
           "300, -#00, 0 cm/s",
           "(3,0; -#,0; 0) m/s",
           "(0.3, -0.#, 0) × 10^1 m/s",
           "-2 (-1.5, #/2, 0) m/s",
           "v_y = -# m/s\nv_x = 3 m/s\nv_z = 1e-9 m/s",
           "3i - #j",
           "300 i - #00 j cm/s",
           "(3 î - # ĵ + 0 k̂) m/s",
           "3 m/s x̂ - # m/s ŷ",
           "-#e0 e_y + 30e-1 e_x",
           R"(\vec{v}=\left(3\hat{\imath}-#\hat{\jmath}\right)\,\mathrm{m/s})",
           R"(\begin{pmatrix}3\\ -#\\ 0\end{pmatrix}\frac{\mathrm{m}}{\mathrm{s}})",
           "array([ 3., -#.,  0.])",
       }) {
    EXPECT_EQ(part.Says(absl::StrReplaceAll(form, {{"#", "4"}})), "correct") << form;
    EXPECT_THAT(part.Says(absl::StrReplaceAll(form, {{"#", "5"}})),
                StartsWith("incorrect: The second component"))
        << form;
  }
  EXPECT_THAT(part.Says("(3, 4, 0)"), HasSubstr("The second component has the wrong sign"));
  EXPECT_THAT(part.Says("(3, -4, 0.1)"), StartsWith("incorrect: The third component"));
  EXPECT_THAT(part.Says("(3, -4, 0) kg"), HasSubstr("wrong dimension"));
  for (const char* answer : {"5 m/s", "(3, -4)", "3 i + 4", "3 i j", "(3, -4, 0) + 1", "(3, x, 0)",
                             "", "(", "=", "i + i"}) {
    EXPECT_EQ(part.VerdictOn(answer), "invalid") << answer;
  }
}

TEST(VectorOfNumbers, FollowsTheStudentsValues) {
  const OnePart part(kThrow, "{kind: number, answer: [x, y], at: 1 s}");
  std::mt19937 random(20);
  std::uniform_real_distribution<double> speed(6, 30);
  for (int trial = 0; trial < 20; ++trial) {
    const double u = speed(random), w = speed(random);
    const std::vector<Setting> variant = {{"u", absl::StrFormat("%.9f m/s", u)},
                                          {"w", absl::StrFormat("%.9f m/s", w)}};
    EXPECT_EQ(part.Says(absl::StrFormat("%.4g i + %.4g j", u, w - 5), variant), "correct");
    EXPECT_THAT(part.Says(absl::StrFormat("(%.4g, %.4g) m", 1.02 * u, w - 5), variant),
                StartsWith("incorrect: The first component"));
  }
}

TEST(Vectors, ComponentsGoWhereTheirLabelsSay) {
  const OnePart numbers(kThrow, "{kind: number, answer: [u, w]}");
  const OnePart formulas(kThrow, "{kind: formula, answer: [u, w]}");
  const auto expect = [](const OnePart& part, const char* form, const char* x, const char* y) {
    EXPECT_EQ(part.Says(absl::StrReplaceAll(form, {{"@", x}, {"#", y}})), "correct") << form;
    EXPECT_EQ(part.VerdictOn(absl::StrReplaceAll(form, {{"@", y}, {"#", x}})), "incorrect") << form;
  };
  for (const char* form :
       {"v2 = #, v1 = @", "V_Y = #, V_X = @", "vy_max = #, vx_max = @", "(v_y, v_x) = (#, @)",
        "v = (v_y, v_x) = (#, @)", "(@, #, 0)", "2 (@/2, #/2, 0)", "v_z = 0, v_y = #, v_x = @"}) {
    expect(numbers, form, "3", "14");
    expect(formulas, form, "u", "w");
  }
  expect(numbers, "y velocity = #, x velocity = @", "3", "14");
  for (const char* answer : {"v_x = 3, v_x = 14", "(v_y, v_y) = (3, 14)", "(3, 14, 1)",
                             "(3, 14, 0 + 1)", "v_y = 3, q = 14"}) {
    EXPECT_EQ(numbers.VerdictOn(answer), "invalid") << answer;
    EXPECT_EQ(formulas.VerdictOn(answer), "invalid") << answer;
  }
}

TEST(Vectors, AnUnsoundPartSaysWhatToWrite) {
  EXPECT_THAT(OnePart(kThrow, "{kind: number, answer: [u]}").Fault(), HasSubstr("from 2 to 6"));
  EXPECT_THAT(OnePart(kThrow, "{kind: number, answer: [u, w], uncertainty: u}").Fault(),
              HasSubstr("a part of its own"));
  EXPECT_THAT(OnePart(kThrow, "{kind: formula, answer: [0, x'']}").judge().Warnings({}),
              ::testing::SizeIs(1));
}

}  // namespace
}  // namespace atwood
