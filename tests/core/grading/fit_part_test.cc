// Parts of kind `fit`. The model is a free fall, whose least squares have a closed form.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "core/grading/check.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string Fall(const std::string& keys) {
  return absl::StrCat(R"(model:
  parameters: {m: 2 kg, g: 9 m/s^2, share: 1}
  coordinates: [y]
  lagrangian: m*y'^2/2 + share*m*g*y
  initial: {y: 0 m}
parts:
  p: {kind: fit, )",
                      keys, "}\n");
}

// y = g t²/2 is linear in g.
struct Drop {
  explicit Drop(int rows = 40, double noise = 0.02, int decimals = 5) {
    std::mt19937_64 random(rows);
    double xx = 0, xy = 0, yy = 0;
    for (int i = 1; i <= rows; ++i) {
      const double t = i / 40.0, x = t * t / 2, scale = std::pow(10, decimals);
      const double scatter = noise * (static_cast<double>(random()) * 0x1p-63 - 1);
      const double y = std::round((9.7913 * x + scatter) * scale) / scale;
      absl::StrAppendFormat(&table, "%.3f,%.*f\n", t, decimals, y);
      xx += x * x;
      xy += x * y;
      yy += y * y;
    }
    g = xy / xx;
    error = std::sqrt(std::abs(yy - g * xy) / (rows - 1) / xx);
  }
  // Off by that many standard errors, and with that multiple of the right uncertainty.
  std::string Values(double off = 0, double factor = 1) const {
    return absl::StrFormat("g = %.6f ± %.6f m/s^2", g + off * error, factor * error);
  }

  std::string table = "t,y\n";
  double g = 0, error = 0;
};

class FitPart : public testing::Test {
 protected:
  void Ask(const std::string& keys) { grader = OrFail(Grader::Make(Fall(keys), "a.yaml")); }
  std::string Says(const std::string& table, const std::string& values) const {
    const Grade grade = OrFail(grader->Assess(0, "", {.content = table, .fitted_values = values}));
    return absl::StrCat(NameOf(grade.verdict), ": ", absl::StrJoin(grade.feedback, " "));
  }
  std::string Says(const std::string& values) const { return Says(drop.table, values); }

  std::shared_ptr<const Grader> grader = OrFail(Grader::Make(Fall("free: [g]"), "a.yaml"));
  const Drop drop;
};

TEST_F(FitPart, ValuesAndErrorsMustAgreeWithTheFit) {
  EXPECT_THAT(Says(drop.Values()), StartsWith("correct"));
  EXPECT_THAT(Says(drop.Values(0.45, 1.9)), StartsWith("correct"));
  EXPECT_THAT(Says(drop.Values(-0.45, 0.55)), StartsWith("correct"));
  EXPECT_THAT(Says(drop.Values(0.6)), StartsWith("incorrect"));
  EXPECT_THAT(Says(drop.Values(0, 2.1)), AllOf(StartsWith("partial"), HasSubstr("too large")));
  EXPECT_THAT(Says(drop.Values(0, 0.45)), AllOf(StartsWith("partial"), HasSubstr("too small")));
  // A wide error bar does not excuse a wrong value.
  EXPECT_THAT(Says(drop.Values(3, 100)), StartsWith("incorrect"));
  EXPECT_THAT(Says("g = 10 ± 1"), StartsWith("incorrect"));
  EXPECT_THAT(Says("g = 9.79 ± 0.01 m/s"), AllOf(StartsWith("incorrect"), HasSubstr("dimension")));
  for (const auto& values : {drop.Values(3), drop.Values(0, 9), drop.Values(0, 0.1)}) {
    EXPECT_THAT(Says(values), Not(ContainsRegex("[0-9]")));
  }
}

TEST_F(FitPart, ReadsTheUsualWaysToWriteAValue) {
  const double g = drop.g, error = drop.error;
  std::string commas = absl::StrFormat("g = %.3f +- %.3f", g, error);
  std::ranges::replace(commas, '.', ',');
  for (const std::string& values :
       {absl::StrFormat("g = (%.1f +/- %.1f) cm/s²", 100 * g, 100 * error),
        absl::StrFormat("%.4f ± %.4f", g, error), absl::StrFormat("g: %.3f(%.0f)", g, 1e3 * error),
        absl::StrFormat("g  %.4f m/s^2 ± %.2f %%", g, 100 * error / g),
        absl::StrFormat("$g = %.4f \\pm %.4f$", g, error),
        absl::StrFormat("name,value,uncertainty,unit\ng,%.9f,%.4e,m/s^2\n", g, error), commas}) {
    EXPECT_THAT(Says(values), StartsWith("correct")) << values;
    EXPECT_THAT(Says(absl::StrCat(values, "\n", drop.table), ""), StartsWith("correct")) << values;
    EXPECT_THAT(Says(absl::StrCat(drop.table, "\r\n", values), ""), StartsWith("correct"))
        << values;
  }
}

TEST_F(FitPart, WhatCannotBeJudgedIsInvalid) {
  const auto refused = [](const char* why) { return AllOf(StartsWith("invalid"), HasSubstr(why)); };
  EXPECT_THAT(Says(""), refused("No value is given for `g`"));
  EXPECT_THAT(Says("", drop.Values()), refused("table of your measurements is missing"));
  EXPECT_THAT(Says(drop.Values(), ""), refused("table of your measurements is missing"));
  EXPECT_THAT(Says("g = 9.79"), refused("uncertainty"));
  EXPECT_THAT(Says("g = 9.79 ± -0.1"), refused("negative"));
  EXPECT_THAT(Says("k = 9.79 ± 0.1"), refused("not asked for"));
  EXPECT_THAT(Says("g = 9.7 ± 0.1, g = 9.8 ± 0.1"), refused("twice"));
  EXPECT_THAT(Says(std::string(5000, '1')), refused("at most"));
  EXPECT_THAT(Says("hello\nworld\n", drop.Values()), StartsWith("invalid"));
  EXPECT_THAT(Says(Drop(9).table, Drop(9).Values()), refused("10 or more"));
  std::string wave = "t,y\n";
  for (int i = 0; i < 100; ++i) absl::StrAppend(&wave, i / 50.0, ",", std::sin(i / 4.0), "\n");
  EXPECT_THAT(Says(wave, drop.Values()), refused("could not be fitted"));
}

TEST_F(FitPart, TheModelsOwnOutputIsNoMeasurement) {
  for (const int decimals : {2, 3, 6, 12}) {
    const Drop exact(40, 0, decimals);
    EXPECT_THAT(Says(exact.table, exact.Values()),
                AllOf(StartsWith("incorrect"), HasSubstr("simulation")))
        << decimals;
  }
  const Drop careful(40, 0.002, 3);
  EXPECT_THAT(Says(careful.table, careful.Values()), StartsWith("correct"));
}

TEST_F(FitPart, TakesTheStudentsOwnApparatusAndItsError) {
  Ask("free: [g], measured: [share]");
  const auto twice = [&](double error, const char* share) {
    return Says(absl::StrFormat("g = %.5f ± %.5f and share = %s", 2 * drop.g, error, share));
  };
  EXPECT_THAT(twice(2 * drop.error, "0.5"), StartsWith("correct"));
  EXPECT_THAT(twice(2 * drop.error, "1"), StartsWith("incorrect"));
  EXPECT_THAT(twice(0.02 * 2 * drop.g, "0.5"), StartsWith("partial"));
  EXPECT_THAT(twice(0.02 * 2 * drop.g, "0.50 ± 0.01"), StartsWith("correct"));
  const auto off_by = [&](double miss) {
    return Says(absl::StrFormat("g = %.4f ± 0.20; share = 1.00 ± 0.02", drop.g + miss));
  };
  EXPECT_THAT(off_by(0.08), StartsWith("correct"));
  EXPECT_THAT(off_by(0.12), StartsWith("incorrect"));
  EXPECT_THAT(twice(5, "0.5 ± 0.2"), StartsWith("invalid"));
  EXPECT_THAT(Says(drop.Values()), HasSubstr("No value is given for `share`"));
  EXPECT_THAT(OrFail(grader->Pose("")).parts[0].names, ElementsAre("g", "share"));
}

TEST_F(FitPart, NuisancesAreFittedButNotJudged) {
  Ask("free: [g], also_free: [y, y']");
  // They make the error about four times as large.
  EXPECT_THAT(Says(drop.Values()), Not(StartsWith("correct")));
  EXPECT_EQ(Says(drop.Values() + "; y(0) = 0.1 ± 0.1 m"), Says(drop.Values()));
  EXPECT_THAT(OrFail(grader->Pose("")).parts[0].names, ElementsAre("g"));
}

TEST_F(FitPart, PreviewsEitherHalfAndNothingOfTheFit) {
  AnswerReading reading = grader->Preview(0, "", {drop.table});
  EXPECT_THAT(reading.headings, ElementsAre("t", "y"));
  EXPECT_TRUE(reading.fault.has_value());
  reading = grader->Preview(0, "", {.content = drop.table, .fitted_values = "g = 5 +- 1"});
  EXPECT_EQ(reading.latex, "g = 5 \\pm 1");
  EXPECT_FALSE(reading.fault.has_value());
}

std::string Findings(const std::string& keys) {
  const auto grader = Grader::Make(Fall(keys), "a.yaml");
  if (!grader.ok()) return std::string(grader.status().message());
  AssignmentCheck check(*grader, 0);
  while (!check.done()) check.Step();
  std::string causes;
  for (const Finding& finding : check.findings()) causes += finding.diagnostic.cause;
  return causes;
}

TEST(FitCheck, FindsWhatNoTableCanDetermine) {
  EXPECT_EQ(Findings("free: [g, y], also_free: [y', m]"), "");
  EXPECT_THAT(Findings("free: [g, m]"), HasSubstr("determines `m`"));
  EXPECT_THAT(Findings("free: [g], also_free: [share]"), HasSubstr("determines `g`"));
  EXPECT_THAT(Findings("free: [y], columns: [y']"), HasSubstr("determines `y`"));
  EXPECT_THAT(Findings("free: [g], measured: [g]"), HasSubstr("twice"));
  EXPECT_THAT(Findings("free: [h]"), HasSubstr("`h` is not"));
  EXPECT_THAT(Findings("free: [g], columns: [z]"), HasSubstr("cannot measure `z`"));
  EXPECT_THAT(Findings("ask: Fit."), HasSubstr("needs `free`"));
}

}  // namespace
}  // namespace atwood
