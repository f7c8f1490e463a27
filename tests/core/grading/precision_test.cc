// Number parts with `figures` or `uncertainty`.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>

#include "absl/strings/str_format.h"
#include "tests/core/grading/one_part.h"

namespace atwood {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kFall[] =
    "{parameters: {g: 9.8062 m/s^2, s: 0.0523 m/s^2, h: 1 m}, coordinates: [y],"
    " lagrangian: y'^2/2 - g*y, initial: {y: h}}";

std::vector<Setting> WithG(const std::string& g) { return {{"g", g + " m/s^2"}}; }

TEST(Figures, TheAnswerIsTheKeyRounded) {
  const OnePart part(kFall, "{kind: number, answer: g, figures: 3}");
  EXPECT_TRUE(part.judge().Check({}).ok());
  EXPECT_THAT(part.judge().instructions(), HasSubstr("3 significant figures"));
  for (const char* answer : {"9.81", "g = 9,81 m/s²", "981 cm/s^2", "0.00981 km/s^2", "9.81e0",
                             "98.1 × 10^-1", "9810 mm/s^2", "32.2 ft/s^2", R"(9.81\cdot10^{0})"}) {
    EXPECT_EQ(part.Says(answer), "correct") << answer;
  }
  EXPECT_THAT(part.Says("9.806"), AllOf(StartsWith("partial"), HasSubstr("4 significant figures")));
  EXPECT_THAT(part.Says("9.80"), AllOf(StartsWith("partial"), HasSubstr("round only at the end")));
  for (const char* answer : {"9.8", "9.810", "981/100", "9810. mm/s^2"}) {
    EXPECT_EQ(part.VerdictOn(answer), "partial") << answer;
  }
  for (const char* answer : {"9.51", "10", "-9.81", "9.81 m", "0"}) {
    EXPECT_EQ(part.VerdictOn(answer), "incorrect") << answer;
  }
}

TEST(Figures, ZerosAndEdges) {
  const OnePart part(kFall, "{kind: number, answer: g, figures: 3}");
  EXPECT_EQ(part.Says("2.50", WithG("2.5")), "correct");
  EXPECT_EQ(part.judge().Preview({"2.50"}).latex.substr(0, 5), "2.50\\");
  EXPECT_THAT(part.Says("2.5", WithG("2.5")), StartsWith("partial"));
  EXPECT_EQ(part.Says("1200", WithG("1203")), "correct");
  EXPECT_THAT(part.Says("1.2e3", WithG("1203")), StartsWith("partial"));
  EXPECT_EQ(part.Says("10.0", WithG("9.996")), "correct");
  EXPECT_THAT(part.Says("9.99", WithG("10.004")), StartsWith("partial"));
  EXPECT_THAT(part.Says("10.0", WithG("9.97")), StartsWith("partial"));
  for (const char* tie : {"2.34", "2.35"}) EXPECT_EQ(part.Says(tie, WithG("2.345")), "correct");
  // Rounding may take it further from the key than the tolerance.
  EXPECT_EQ(OnePart(kFall, "{kind: number, answer: g, figures: 1}").Says("10"), "correct");
  EXPECT_EQ(OnePart(kFall, "{kind: number, answer: [g, -s, 0], figures: 2}").Says("9.8i - 0.052j"),
            "correct");
}

TEST(Figures, OnlyTheRoundedKeyIsCorrect) {
  std::mt19937 random(20);
  std::uniform_real_distribution<double> exponent(-6, 6);
  for (int figures = 1; figures <= 6; ++figures) {
    const OnePart part(kFall, absl::StrCat("{kind: number, answer: g, figures: ", figures, "}"));
    for (int trial = 0; trial < 20; ++trial) {
      const double g = std::pow(10, exponent(random));
      const double place = std::pow(10, std::floor(std::log10(g)) + 1 - figures);
      const auto says = [&](double value, int count) {
        return part.Says(absl::StrFormat("%#.*e", count - 1, value),
                         WithG(absl::StrFormat("%.15g", g)));
      };
      EXPECT_EQ(says(g, figures), "correct") << g;
      EXPECT_THAT(says(g, figures + 2), StartsWith("partial")) << g;
      EXPECT_NE(says(g + 1.1 * place, figures), "correct") << g;
    }
  }
}

TEST(Uncertainty, EveryNotationMeansTheSame) {
  const OnePart part(kFall, "{kind: number, answer: g, uncertainty: s}");
  EXPECT_TRUE(part.judge().Check({}).ok());
  EXPECT_THAT(part.judge().instructions(), HasSubstr("±"));
  for (const char* answer :
       {"9.81 ± 0.05 m/s^2", "9.81 +/- 0.05", "9.806+-0.052", R"(g=9.81\pm0.05\,\mathrm{m/s^2})",
        "9.81(5)", "9.806(52) m/s²", "981(5) cm/s^2", "9.81(5)e2 cm/s^2", "(9.81 ± 0.05)e3 mm/s^2",
        "(9.81 ± 0.05) × 10^2 cm/s^2", "9.81 ± 0.05 × 10^2 cm/s^2", "9.81 ± 5e-2", "981 ± 5 cm/s^2",
        "9.81 m/s^2 ± 5 cm/s^2", "981 cm/s^2 ± 5", "9.81 m/s^2 ± 0.5%", "981 ± 0.53 % cm/s^2",
        "(9,81 ± 0,05) m/s^2", R"(\left(9.81\pm0.05\right)\frac{m}{s^2})"}) {
    EXPECT_EQ(part.Says(answer), "correct") << answer;
  }
  EXPECT_EQ(part.Says("9.81 ± 0.1"),
            "partial: The value is right, but its uncertainty is too large.");
  for (const char* answer : {"9.81(4)", "9.81 ± 5%", "9.81 ± 0", "9.81 ± -0.05", "9.81 ± 0.055"}) {
    EXPECT_EQ(part.VerdictOn(answer), "partial") << answer;
  }
  EXPECT_THAT(part.Says("9.5 ± 0.05"),
              AllOf(StartsWith("incorrect"), HasSubstr("The uncertainty is right.")));
  EXPECT_EQ(part.VerdictOn("10 ± 0.05"), "incorrect");
  for (const char* answer : {"9.81", "", "±", "9.81 ±", "9.81 ± 1 ± 2", "9.81 ± s", "9.81()"}) {
    EXPECT_EQ(part.VerdictOn(answer), "invalid") << answer;
  }
}

TEST(Uncertainty, TheValueMayBeRoundedToIt) {
  const OnePart part(kFall, "{kind: number, answer: g, uncertainty: g/4}");
  EXPECT_EQ(part.Says("12 ± 3", WithG("12.4")), "correct");
  EXPECT_THAT(part.Says("10 ± 3", WithG("12.4")), StartsWith("incorrect"));
}

TEST(Precision, AnUnsoundPartSaysWhatToWrite) {
  EXPECT_THAT(OnePart(kFall, "{kind: number, answer: g, figures: 2.5}").Fault(),
              HasSubstr("whole number"));
  EXPECT_THAT(OnePart(kFall, "{kind: number, answer: g, uncertainty: -s}").Fault(),
              HasSubstr("must be positive"));
  EXPECT_THAT(OnePart(kFall, "{kind: number, answer: g, uncertainty: h}").Fault(),
              HasSubstr("`uncertainty` is in m"));
}

TEST(Uncertainty, BoundsTheValueUnlessThereIsATolerance) {
  const OnePart part(kFall, "{kind: number, answer: g, uncertainty: 2 mm/s^2}");
  EXPECT_EQ(part.VerdictOn("9.807 ± 0.002"), "correct");
  EXPECT_EQ(part.VerdictOn("9.9 ± 0.002"), "incorrect");
  EXPECT_EQ(OnePart(kFall, "{kind: number, answer: g, uncertainty: 0.002, tolerance: 1%}")
                .VerdictOn("9.9 ± 0.002"),
            "correct");
  EXPECT_THAT(OnePart(kFall, "{kind: number, answer: g, uncertainty: 2 kg}").Fault(),
              HasSubstr("`uncertainty` is in kg"));
}

TEST(Uncertainty, MayBeRoundedUpToAPowerOfTen) {
  const OnePart part(kFall, "{kind: number, answer: g, uncertainty: 0.096 m/s^2}");
  EXPECT_EQ(part.VerdictOn("9.81 ± 0.10"), "correct");
  EXPECT_EQ(part.VerdictOn("9.81 ± 0.11"), "partial");
  EXPECT_EQ(part.VerdictOn("9.806 ± 0.100"), "partial");
}

}  // namespace
}  // namespace atwood
