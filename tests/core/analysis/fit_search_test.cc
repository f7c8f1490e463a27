#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <thread>
#include <vector>

#include "core/analysis/fit/fit.h"
#include "tests/core/analysis/experiment.h"

namespace atwood {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;

constexpr char kPendulum[] = R"yaml(
parameters: {m: 0.3, g: 9.81, l: 0.7, b: 0}
coordinates: [theta]
lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta)
forces: {theta: -b*m*l^2*theta'}
outputs: {x: l*sin(theta)}
initial: {theta: 0.3}
)yaml";

constexpr char kDoublePendulum[] = R"yaml(
parameters: {mu: 0.75, l1: 1, l2: 0.8, g: 9.81, b: 0}
coordinates: [p, q]
lagrangian: (1 + mu)*l1^2*p'^2/2 + mu*l2^2*q'^2/2 + mu*l1*l2*p'*q'*cos(p - q)
  + (1 + mu)*g*l1*cos(p) + mu*g*l2*cos(q)
forces: {p: -b*p'}
outputs: {x: l1*sin(p) + l2*sin(q), y: -l1*cos(p) - l2*cos(q)}
initial: {p: 2.2, q: 2.6}
)yaml";

Experiment Swings() {
  return {.model = kPendulum,
          .truths = {{{"b", "0.02"}, {"theta", "-0.9"}, {"theta'", "0.4"}}},
          .guesses = {{"l", "4"}},
          .free = {"l", "b", "theta", "theta'"},
          .columns = {"theta"},
          .end = 20};
}

FitResult ResultOf(const Experiment& experiment, int64_t slice = 100 * kWorkPerMillisecond) {
  Fit fit(experiment.Problem());
  while (fit.Advance(slice)) continue;
  return fit.result();
}

// Each value must lie within four standard errors of the truth, and those be below `most_error`.
FitResult ExpectTruth(const Experiment& experiment, double most_error) {
  const FitProblem problem = experiment.Problem();
  FitResult result = ResultOf(experiment);
  EXPECT_EQ(result.outcome, FitResult::Outcome::kFitted) << result.reason;
  for (int j = 0; j < problem.unknowns.size(); ++j) {
    const double error = result.values[j].uncertainty.value_or(NAN);
    EXPECT_LT(error, most_error) << problem.unknowns[j].name;
    EXPECT_NEAR(result.values[j].value.value_or(NAN), experiment.Truth(problem, j),
                4 * error + 1e-9)
        << problem.unknowns[j].name;
  }
  return result;
}

TEST(FitSearch, FollowsAHundredSwingsFromRoughGuesses) {
  Experiment experiment = Swings();
  experiment.end = 180;
  ExpectTruth(experiment, 1e-3);
}

TEST(FitSearch, FitsRowsThatHaveNoNoise) {
  Experiment experiment = Swings();
  experiment.noise = 0;
  ExpectTruth(experiment, 1e-9);
}

TEST(FitSearch, WeighsColumnsOfDifferentDimensionsInSeveralTables) {
  Experiment experiment = Swings();
  experiment.truths.push_back({{"b", "0.02"}, {"theta", "1.7"}});
  experiment.columns = {"x", "theta'"};
  ExpectTruth(experiment, 1e-3);
}

TEST(FitSearch, FitsManyTablesThatStartOnEitherSide) {
  Experiment experiment = Swings();
  experiment.end = 3;
  experiment.truths.resize(30);
  for (int i = 0; i < experiment.truths.size(); ++i) {
    experiment.truths[i] = {{"b", "0.02"}, {"theta", absl::StrCat(0.1 * i - 1.45)}};
  }
  ExpectTruth(experiment, 2e-3);
}

TEST(FitSearch, FindsTheStartOfATableThatBeginsLate) {
  Experiment experiment = Swings();
  experiment.gap_end = 14;
  ExpectTruth(experiment, 0.1);
}

TEST(FitSearch, CrossesAGap) {
  Experiment experiment = Swings();
  experiment.gap_begin = 2;
  experiment.gap_end = 17;
  ExpectTruth(experiment, 1e-2);
}

TEST(FitSearch, IsNotDerailedByStrayRowsButCountsThem) {
  Experiment experiment = Swings();
  experiment.stray_every = 40;
  experiment.stray_size = 3;
  const FitResult result = ExpectTruth(experiment, 0.3);
  EXPECT_GT(result.values[2].uncertainty.value_or(0), 0.01);
}

TEST(FitSearch, DoesNotWanderWhereUnknownsCannotBeToldApart) {
  Experiment experiment = Swings();
  experiment.free = {"m", "g", "l", "b", "theta", "theta'"};
  const FitResult result = ResultOf(experiment);
  ASSERT_EQ(result.outcome, FitResult::Outcome::kFitted) << result.reason;
  for (int j = 0; j < 3; ++j) EXPECT_FALSE(result.values[j].value);
  EXPECT_NEAR(result.values[3].value.value_or(NAN), 0.02, 1e-4);
}

TEST(FitSearch, FindsARestitution) {
  ExpectTruth({.model = R"yaml(
parameters: {g: 5, e: 0.4}
coordinates: [y]
lagrangian: y'^2/2 - g*y
constraints: {floor: {holds: y >= 0, restitution: e}}
initial: {y: 0.5}
)yaml",
               .truths = {{{"g", "9.81"}, {"e", "0.83"}, {"y", "1.2"}}},
               .free = {"g", "e", "y"},
               .columns = {"y"},
               .end = 4},
              1e-2);
}

TEST(FitSearch, FollowsChaosFarBeyondWhatOneShotCan) {
  const FitResult result = ExpectTruth({.model = kDoublePendulum,
                                        .truths = {{}},
                                        .guesses = {{"mu", "2"}, {"l1", "0.5"}, {"p", "0"}},
                                        .free = {"mu", "l1", "l2", "p", "q"},
                                        .columns = {"p", "q"},
                                        .end = 25},
                                       1e-3);
  EXPECT_NEAR(result.residuals[0].rms, 1e-3, 1e-4);
}

TEST(FitSearch, InterchangeableUnknownsOfChaosCostTheOthersNothing) {
  Experiment experiment = {.model = kDoublePendulum,
                           .truths = {{}},
                           .free = {"p", "q", "p'", "q'", "mu", "l1", "l2"},
                           .columns = {"p", "q"},
                           .end = 30};
  const FitResult plain = ResultOf(experiment);
  experiment.free.emplace_back("g");
  const FitResult result = ResultOf(experiment);
  for (int j = 0; j < 5; ++j) {
    const double error = plain.values[j].uncertainty.value_or(NAN);
    EXPECT_NEAR(result.values[j].uncertainty.value_or(NAN), error, 0.05 * error) << j;
  }
  for (int j = 5; j < 8; ++j) EXPECT_FALSE(result.values[j].value) << j;
}

TEST(FitSearch, FollowsChaosFromTheTipAloneAndKeepsTheGuessedSigns) {
  ExpectTruth({.model = kDoublePendulum,
               .truths = {{{"p", "2.1556"}, {"q", "0.4789"}}},
               .guesses = {{"mu", "0.4"}, {"l1", "1.81"}, {"l2", "1.46"}, {"p", "2"}, {"q", "2"}},
               .free = {"mu", "l1", "l2", "p", "q"},
               .columns = {"x", "y"},
               .end = 20},
              1e-3);
}

TEST(FitSearch, SaysWhenChaosCanBeFollowedOnlyWithJumps) {
  const FitResult result = ResultOf({.model = kDoublePendulum,
                                     .truths = {{{"b", "0.01"}}},
                                     .free = {"mu", "l1", "l2", "p", "q"},
                                     .columns = {"p", "q"},
                                     .end = 15});
  ASSERT_EQ(result.outcome, FitResult::Outcome::kFitted) << result.reason;
  EXPECT_NEAR(result.values[1].value.value_or(NAN), 1, 0.02);
  EXPECT_THAT(result.warnings, Contains(Field(&FitWarning::message, HasSubstr("jumps"))));
}

TEST(FitSearch, FindsWhereFrictionSticks) {
  ExpectTruth({.model = R"yaml(
parameters: {k: 4.6, f: 0.05}
coordinates: [x]
lagrangian: x'^2/2 - k*x^2/2
friction: {rub: {slip: x', kinetic: f}}
initial: {x: 0.1}
)yaml",
               .truths = {{{"k", "20"}, {"f", "0.21227"}, {"x", "0.24261"}}},
               .free = {"k", "f", "x", "x'"},
               .columns = {"x"},
               .end = 15},
              1e-2);
}

TEST(FitSearch, FitsAModelThatLacksSomethingAndSaysSo) {
  Experiment experiment = Swings();
  experiment.free = {"l", "theta", "theta'"};
  experiment.truths = {{{"b", "0.06"}}};
  const FitResult result = ResultOf(experiment);
  ASSERT_EQ(result.outcome, FitResult::Outcome::kFitted) << result.reason;
  EXPECT_NEAR(result.values[0].value.value_or(NAN), 0.7, 0.01);
  EXPECT_THAT(result.warnings, Contains(Field(&FitWarning::kind, FitWarning::Kind::kNotNoise)));
}

TEST(FitSearch, FailsIfNoValuesFollowTheRows) {
  Experiment experiment = Swings();
  experiment.free = {"theta"};
  const FitResult result = ResultOf(experiment);
  EXPECT_EQ(result.outcome, FitResult::Outcome::kFailed);
  EXPECT_THAT(result.reason, HasSubstr("follow"));
  EXPECT_FALSE(result.values[0].value);
}

TEST(FitSearch, GivesTheSameBitsHoweverItIsSlicedAndOnAnyThread) {
  Fit fit(Swings().Problem());
  int slices = 0;
  for (bool more = true; more; ++slices) {
    std::thread([&] { more = fit.Advance(kWorkPerMillisecond / 4); }).join();
    EXPECT_EQ(fit.progress().values.size(), 4);
    EXPECT_EQ(fit.Curves().size(), 1);
  }
  EXPECT_GT(slices, 3);
  EXPECT_EQ(fit.progress().share, 1);
  const FitResult whole = ResultOf(Swings());
  for (int j = 0; j < 4; ++j) EXPECT_EQ(fit.result().values[j].value, whole.values[j].value);
}

TEST(FitSearch, CanBeDestroyedAtAnyPoint) {
  const FitProblem problem = Swings().Problem();
  for (int slices = 0; slices < 40; slices += 3) {
    Fit fit(problem);
    for (int i = 0; i < slices; ++i) EXPECT_TRUE(fit.Advance(1));
  }
}

TEST(FitSearch, DrawsTheMotionBetweenSparseRows) {
  Experiment experiment = Swings();
  experiment.interval = 0.2;
  Fit fit(experiment.Problem());
  while (fit.Advance(kWorkPerMillisecond)) continue;
  const FitCurve curve = fit.Curves()[0];
  EXPECT_GT(curve.times.size(), 400);
  EXPECT_NEAR(curve.values[0], -0.9, 2e-3);
}

}  // namespace
}  // namespace atwood
