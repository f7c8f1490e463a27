// The statistics of a fit, on motions that are known in closed form.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "core/analysis/fit/statistics/assessment.h"
#include "core/numeric/linear_algebra.h"
#include "tests/core/harness.h"

namespace atwood::fit {
namespace {

using Kind = FitWarning::Kind;
using Numbers = std::vector<double>;
using Motion = std::function<double(const Numbers& numbers, double t)>;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Dimension kLength{{0, 1}}, kMass{{1}}, kAcceleration{{0, 1, -2}};
constexpr double kFrame = 1.0 / 30;

// The statistics never look at the model, but a problem must have one.
const ValueRules& UnusedRules() {
  static const auto system =
      OrFail(CompileModel("coordinates: [x]\nlagrangian: x'^2/2\ninitial: {x: 0}"));
  static const ValueRules rules = OrFail(ValueRules::Make(system->model(), "", {}));
  return rules;
}

// Measurements and a model of them. The first `searched` unknowns are fitted by Gauss–Newton steps.
class Experiment {
 public:
  explicit Experiment(unsigned seed = 1) : problem{.rules = UnusedRules()}, random_(seed) {
    problem.table_names = {"lab.csv"};
  }

  void Free(const std::string& name, double guess, std::optional<Dimension> dimension = {}) {
    problem.unknowns.push_back({.name = name,
                                .guess = guess,
                                .unit = dimension ? UnitText(*dimension) : "",
                                .dimension = dimension});
  }

  MeasuredSeries& Measure(Motion model, const std::function<double(double)>& truth, int count,
                          double noise, Dimension dimension = kLength) {
    models_.push_back(std::move(model));
    FitSeries& series = problem.series.emplace_back();
    series.column = problem.series.size();
    series.name = std::string(1, "xyzuvw"[series.column - 1]);
    series.dimension = dimension;
    series.unit = UnitText(dimension);
    for (int i = 0; i < count; ++i) {
      series.measured.times.push_back(i * kFrame);
      series.measured.values.push_back(truth(i * kFrame) + noise * normal_(random_));
      series.measured.lines.push_back(i + 2);
    }
    return series.measured;
  }

  Minimum Search(int searched) const {
    Minimum minimum{.jacobian_error = 1e-8};
    for (const FitUnknown& unknown : problem.unknowns) minimum.numbers.push_back(unknown.guess);
    const size_t width = minimum.numbers.size();
    Linearise(minimum);
    for (int step = 0; searched > 0 && step < 4; ++step) {
      PivotedSolver solver(searched);
      Numbers change(searched);
      for (size_t i = 0; i < minimum.residuals.size(); ++i) {
        const double* row = &minimum.jacobian[i * width];
        const double weight = minimum.weights[i] * minimum.weights[i];
        for (int a = 0; a < searched; ++a) {
          change[a] += weight * row[a] * minimum.residuals[i];
          for (int b = 0; b < searched; ++b) solver.matrix()(a, b) += weight * row[a] * row[b];
        }
      }
      solver.Factor();
      solver.Solve(absl::MakeSpan(change));
      for (int a = 0; a < searched; ++a) minimum.numbers[a] += change[a];
      Linearise(minimum);
    }
    return minimum;
  }
  FitResult Fit(int searched) const { return Assess(problem, Search(searched)); }
  FitResult Fit() const { return Fit(problem.unknowns.size()); }

  FitProblem problem;

 private:
  void Linearise(Minimum& minimum) const {
    minimum.residuals.clear();
    minimum.jacobian.clear();
    Numbers moved = minimum.numbers;
    for (size_t s = 0; s < models_.size(); ++s) {
      const MeasuredSeries& measured = problem.series[s].measured;
      for (size_t i = 0; i < measured.times.size(); ++i) {
        const double t = measured.times[i];
        minimum.residuals.push_back(measured.values[i] - models_[s](moved, t));
        for (size_t j = 0; j < moved.size(); ++j) {
          const double step = 1e-6 * std::max(std::abs(moved[j]), 0.1);
          moved[j] = minimum.numbers[j] + step;
          const double above = models_[s](moved, t);
          moved[j] = minimum.numbers[j] - step;
          minimum.jacobian.push_back((above - models_[s](moved, t)) / (2 * step));
          moved[j] = minimum.numbers[j];
        }
      }
    }
    minimum.weights = Weights(problem, minimum.residuals);
  }

  std::mt19937 random_;
  std::normal_distribution<double> normal_;
  std::vector<Motion> models_;
};

double Line(const Numbers& p, double t) { return p[0] + p[1] * t; }
double TrueLine(double t) { return 0.4 + 1.3 * t; }
double Swing(const Numbers& p, double t) { return p[0] * std::cos(p[1] * t); }
double TrueSwing(double t) { return 0.3 * std::cos(2.6 * t); }

Experiment LineExperiment(unsigned seed = 1) {
  Experiment experiment(seed);
  experiment.Free("a", 0.4);
  experiment.Free("b", 1.3);
  return experiment;
}

Experiment SwingExperiment(unsigned seed = 1, double frequency = 2.6) {
  Experiment experiment(seed);
  experiment.Free("A", 0.3);
  experiment.Free("w", frequency);
  return experiment;
}

bool IsFitted(const FitResult& result) { return result.outcome == FitResult::Outcome::kFitted; }

std::string WarningOf(const FitResult& result, Kind kind) {
  std::string messages;
  for (const FitWarning& warning : result.warnings) {
    if (warning.kind == kind) messages += warning.message;
  }
  return messages;
}

std::string AllWarnings(const FitResult& result) {
  std::string messages = result.reason;
  for (const FitWarning& warning : result.warnings) messages += warning.message;
  return messages;
}

// Of the slope of a line through `count` frames, with noise of 1.
double SlopeError(double count) { return std::sqrt(12 / (count * (count * count - 1))) / kFrame; }

TEST(FitErrors, AreThoseOfARegressionScaledByTheResiduals) {
  Experiment experiment = LineExperiment();
  experiment.Measure(Line, TrueLine, 40, 0.01);
  const FitResult result = experiment.Fit();
  ASSERT_EQ(AllWarnings(result), "");
  EXPECT_EQ(result.degrees_of_freedom, 38);
  EXPECT_FALSE(result.chi_squared);
  const double scatter = result.residuals[0].rms * std::sqrt(40.0 / 38);
  EXPECT_NEAR(*result.values[1].uncertainty, scatter * SlopeError(40), 1e-9);
  // −⟨t⟩ / √⟨t²⟩
  EXPECT_NEAR(result.values[0].correlations[1], -19.5 / std::sqrt(39 * 79 / 6.0), 1e-8);
}

TEST(FitErrors, AreNotRescaledWhereUncertaintiesAreGiven) {
  for (const double sigma : {0.002, 0.01, 0.05}) {
    Experiment experiment = LineExperiment();
    experiment.Measure(Line, TrueLine, 40, 0.01).sigmas.assign(40, sigma);
    const FitResult result = experiment.Fit();
    ASSERT_TRUE(IsFitted(result)) << result.reason;
    EXPECT_NEAR(*result.values[1].uncertainty, sigma * SlopeError(40), 1e-9);
    EXPECT_NEAR(*result.chi_squared, 40 * std::pow(result.residuals[0].rms / sigma, 2), 1e-6);
    EXPECT_EQ(WarningOf(result, Kind::kChiSquared).empty(), sigma == 0.01);
  }
}

TEST(FitErrors, AddTheInformationOfSeriesWithAndWithoutUncertainties) {
  Experiment experiment = LineExperiment();
  experiment.Measure(Line, TrueLine, 50, 0.01).sigmas.assign(50, 0.011);
  experiment.Measure(Line, TrueLine, 50, 0.02);
  const FitResult result = experiment.Fit();
  EXPECT_FALSE(result.chi_squared);
  const double scatter = result.residuals[1].rms * std::sqrt(100.0 / 98);
  EXPECT_NEAR(*result.values[1].uncertainty, SlopeError(50) / std::hypot(1 / 0.011, 1 / scatter),
              1e-9);
}

TEST(FitErrors, AllowForExtraColumnsEvenIfTheyRepeat) {
  Experiment experiment = LineExperiment();
  experiment.Measure(Line, TrueLine, 40, 0.01);
  const Minimum whole = experiment.Search(2);
  const FitResult expected = Assess(experiment.problem, whole);

  Minimum part = whole;
  part.numbers.pop_back();
  experiment.problem.unknowns.pop_back();
  part.extra_columns = 2;
  part.jacobian.clear();
  for (int i = 0; i < 40; ++i) part.jacobian.insert(part.jacobian.end(), {1, i * kFrame, -3.0 * i});
  const FitResult result = Assess(experiment.problem, part);
  EXPECT_EQ(result.degrees_of_freedom, 38);
  EXPECT_NEAR(*result.values[0].uncertainty, *expected.values[0].uncertainty, 1e-9);
}

TEST(FitErrors, NeedMoreRowsThanUnknownsOrElseUncertainties) {
  Experiment experiment = LineExperiment();
  MeasuredSeries& measured = experiment.Measure(Line, TrueLine, 2, 0.001);
  EXPECT_THAT(experiment.Fit().reason, HasSubstr("no more measurements than unknowns"));
  measured.sigmas.assign(2, 0.001);
  EXPECT_NEAR(experiment.Fit().values[1].uncertainty.value(), 0.001 * SlopeError(2), 1e-9);
}

TEST(FitWeights, AreAlikeInOneDimensionAndByScatterBetweenDimensions) {
  Experiment experiment = LineExperiment();
  experiment.Measure(Line, TrueLine, 400, 0.01);
  experiment.Measure(Line, TrueLine, 400, 0.03);
  experiment.Measure(Line, TrueLine, 400, 0.5, Dimension{});
  for (const Numbers& weights : {experiment.Search(2).weights, Weights(experiment.problem, {})}) {
    EXPECT_EQ(weights[0], weights[400]);
    EXPECT_NEAR(weights[0] * std::hypot(0.01, 0.03) / std::sqrt(2), 1, 0.12);
    EXPECT_NEAR(weights[800] * 0.5, 1, 0.12);
  }
}

TEST(FitUndetermined, AMassWhoseColumnIsRoundOffAndARatio) {
  Experiment plain = SwingExperiment();
  plain.Measure(Swing, TrueSwing, 300, 0.003);
  const FitResult expected = plain.Fit();

  Experiment experiment;
  experiment.Free("A", 0.3);
  experiment.Free("g", 9.8, kAcceleration);
  experiment.Free("l", 1.45, kLength);
  experiment.Free("m", 0.37, kMass);
  const Motion pendulum = [](const Numbers& p, double t) {
    return p[0] * std::cos(std::sqrt(p[3] * p[1] * p[2] / (p[3] * p[2] * p[2])) * t);
  };
  experiment.Measure(pendulum, TrueSwing, 300, 0.003);
  const FitResult result = experiment.Fit(2);
  ASSERT_TRUE(IsFitted(result)) << result.reason;
  EXPECT_EQ(result.degrees_of_freedom, 298);
  EXPECT_NEAR(result.values[0].uncertainty.value(), *expected.values[0].uncertainty, 1e-9);
  EXPECT_THAT(result.values[0].correlations, ElementsAre(1, 0, 0, 0));
  for (int j : {1, 2, 3}) EXPECT_FALSE(result.values[j].value) << j;
  EXPECT_THAT(WarningOf(result, Kind::kUndetermined),
              AllOf(HasSubstr("does not depend on `m`"), HasSubstr("cannot tell `g` and `l` apart"),
                    HasSubstr("only g/l = 6.76")));
  ASSERT_EQ(result.combinations.size(), 1);
  const double w = *expected.values[1].value;
  EXPECT_EQ(result.combinations[0].unit, "1/s^2");
  EXPECT_NEAR(result.combinations[0].value, w * w, 1e-7);
  EXPECT_NEAR(result.combinations[0].uncertainty, 2 * w * *expected.values[1].uncertainty, 1e-8);
}

std::vector<std::string> Formulas(const FitResult& result) {
  std::vector<std::string> formulas;
  formulas.reserve(result.combinations.size());
  for (const FittedCombination& one : result.combinations) formulas.push_back(one.formula);
  return formulas;
}

TEST(FitUndetermined, SumsAndProductsOfPowers) {
  struct Case {
    std::function<double(double, double)> slope;
    std::vector<std::string> formulas;
  };
  const std::vector<Case> cases = {
      {[](double a, double b) { return a + b; }, {"a + b"}},
      {[](double a, double b) { return a - b / 3; }, {"3*a - b"}},
      {[](double a, double b) { return a * b * b; }, {"a*b^2"}},
      {[](double a, double b) { return std::sqrt(a) / b; }, {"a/b^2"}},
      {[](double a, double b) { return (a - b) / (a + b) * 2; }, {"a/b"}},
      {[](double a, double b) { return a + std::sin(b); }, {}},
  };
  for (const Case& one : cases) {
    Experiment experiment;
    experiment.Free("a", 1.7);
    experiment.Free("b", 0.63);
    experiment.Measure([&](const Numbers& p, double t) { return one.slope(p[0], p[1]) * t; },
                       [&](double t) { return one.slope(1.7, 0.63) * t; }, 50, 0.01);
    const FitResult result = experiment.Fit(1);
    EXPECT_EQ(Formulas(result), one.formulas);
    EXPECT_THAT(WarningOf(result, Kind::kUndetermined), HasSubstr("`a` and `b` apart"));
  }
}

TEST(FitUndetermined, AnOscillatorTellsTwoRatios) {
  Experiment experiment;
  experiment.Free("k", 3.38, Dimension{{1, 0, -2}});
  experiment.Free("c", 0.1, Dimension{{1, 0, -1}});
  experiment.Free("m", 0.5, kMass);
  const Motion damped = [](const Numbers& p, double t) {
    return std::exp(-p[1] / p[2] * t / 2) * std::cos(std::sqrt(p[0] / p[2]) * t);
  };
  experiment.Measure(damped, [&](double t) { return damped({3.38, 0.1, 0.5}, t); }, 200, 0.01);
  EXPECT_THAT(Formulas(experiment.Fit(2)), ElementsAre("k/m", "c/m"));
}

TEST(FitUndetermined, DependsOnTheNoiseWhereColumnsAreNearlyAlike) {
  const Motion motion = [](const Numbers& p, double t) {
    return p[0] * t + p[1] * (t + 1e-5 * t * t);
  };
  for (const double noise : {1e-8, 1e-2}) {
    Experiment experiment = LineExperiment();
    experiment.Measure(motion, [&](double t) { return motion({0.4, 1.3}, t); }, 60, noise);
    const FitResult result = experiment.Fit(1);
    EXPECT_EQ(result.values[1].value.has_value(), noise < 1e-3);
    EXPECT_EQ(result.warnings.empty(), noise < 1e-3) << AllWarnings(result);
  }
}

TEST(FitUndetermined, ColumnsThatChaosMakesAlikeAreStillDetermined) {
  Experiment experiment = LineExperiment();
  experiment.Measure(Line, TrueLine, 300, 0.01).sigmas.assign(300, 0.01);
  Minimum minimum = experiment.Search(2);
  // Both unknowns feed one growing mode, which only the last row sees. That fixes their sum.
  minimum.jacobian[598] = minimum.jacobian[599] = 1e11;
  double information = 0;
  for (int i = 0; i < 299; ++i) information += std::pow((1 - i * kFrame) / 0.01, 2);
  const FitResult result = Assess(experiment.problem, minimum);
  EXPECT_NEAR(result.values[0].uncertainty.value() * std::sqrt(information), 1, 1e-3);
}

TEST(FitUndetermined, AValueNearZeroIsStillAValue) {
  Experiment experiment;
  experiment.Free("a", 0);
  experiment.Free("b", 1);
  experiment.Measure(Line, [](double t) { return 1.3 * t; }, 50, 0.01);
  const FitResult result = experiment.Fit();
  EXPECT_EQ(AllWarnings(result), "");
  EXPECT_NEAR(result.values[0].value.value(), 0, 0.01);
}

TEST(FitResiduals, WhiteNoiseSeldomRaisesAnAlarm) {
  struct Case {
    int rows, series;
  };
  constexpr int kTables = 1500;
  for (const Case one : {Case{6, 1}, Case{12, 1}, Case{30, 1}, Case{200, 1}, Case{30, 4}}) {
    int patterns = 0, strays = 0, failures = 0;
    for (int seed = 0; seed < kTables; ++seed) {
      Experiment experiment = LineExperiment(seed);
      for (int s = 0; s < one.series; ++s)
        experiment.Measure(Line, TrueLine, one.rows, 0.004 * (s + 1));
      const FitResult result = experiment.Fit(one.rows > 100 ? 0 : 2);
      patterns += !WarningOf(result, Kind::kNotNoise).empty();
      strays += !WarningOf(result, Kind::kStrayRows).empty();
      failures += !IsFitted(result);
    }
    SCOPED_TRACE(one.rows * one.series);
    EXPECT_LE(patterns, kTables / 100);
    EXPECT_LE(strays, kTables / 100);
    EXPECT_EQ(failures, 0);
  }
}

TEST(FitResiduals, RoundingIsNoAlarm) {
  constexpr double kPixel = 0.00731;
  const auto to_pixels = [](double x) {
    return std::round(std::round(x / kPixel) * kPixel * 1e4) / 1e4;
  };
  Experiment slow = SwingExperiment(1, 0.1), steady = LineExperiment();
  slow.Measure(Swing, [&](double t) { return to_pixels(0.3 * std::cos(0.1 * t)); }, 900, 0);
  EXPECT_EQ(AllWarnings(slow.Fit()), "");
  steady.Measure(Line, [&](double t) { return to_pixels(TrueLine(t)); }, 100, 0);
  EXPECT_EQ(AllWarnings(steady.Fit()), "");

  Experiment exact = SwingExperiment(), computed = SwingExperiment(), timed = SwingExperiment();
  exact.Measure(Swing, TrueSwing, 300, 0);
  EXPECT_EQ(AllWarnings(exact.Fit()), "");
  computed.Measure(Swing, [](double t) { return TrueSwing(t) + 1e-7 * t; }, 300, 0);
  EXPECT_EQ(AllWarnings(computed.Fit()), "");
  for (double& t : timed.Measure(Swing, TrueSwing, 300, 0).times) t = std::round(t * 1000) / 1000;
  EXPECT_EQ(AllWarnings(timed.Fit()), "");
}

TEST(FitResiduals, APatternIsNamed) {
  const auto warning_with = [](const std::function<double(double)>& extra) {
    Experiment experiment = SwingExperiment();
    experiment.Measure(Swing, [&](double t) { return TrueSwing(t) + extra(t); }, 600, 0.003);
    const FitResult result = experiment.Fit();
    EXPECT_TRUE(IsFitted(result)) << result.reason;
    EXPECT_EQ(WarningOf(result, Kind::kStrayRows), "");
    return WarningOf(result, Kind::kNotNoise);
  };
  // Too fast and too faint to make neighbours alike.
  EXPECT_THAT(warning_with([](double t) { return 0.0015 * std::sin(2 * M_PI * t / 0.12); }),
              HasSubstr("period of about 0.12 s"));
  EXPECT_THAT(warning_with([](double) { return 0.002; }), HasSubstr("to one side"));
  EXPECT_THAT(warning_with([](double t) { return 0.001 * (t - 10); }), HasSubstr("many rows"));
  EXPECT_THAT(warning_with([](double t) { return TrueSwing(t) * std::expm1(-t / 15); }),
              AllOf(HasSubstr("missing something"), HasSubstr("too small, by a factor of")));
}

TEST(FitStrays, AreNamedByLineWithTheirEffect) {
  Experiment experiment = LineExperiment();
  MeasuredSeries& measured = experiment.Measure(Line, TrueLine, 100, 0.001);
  measured.values[5] += 40;  // Enough to hide the others.
  measured.values[60] -= 0.02;
  measured.values[61] -= 0.02;
  const FitResult result = experiment.Fit();
  ASSERT_TRUE(IsFitted(result)) << result.reason;
  ASSERT_EQ(result.warnings.size(), 1) << AllWarnings(result);
  ASSERT_EQ(result.residuals[0].strays.size(), 3);
  EXPECT_NEAR(result.residuals[0].strays[1].deviations, -20, 4);
  char shift[32];
  snprintf(shift, sizeof shift, "by about %.2g,", 0.4 - *result.values[0].value);
  EXPECT_THAT(result.warnings[0].message, AllOf(HasSubstr("`x` on lines 7, 62 and 63"),
                                                HasSubstr("`a` would move"), HasSubstr(shift)));
}

TEST(FitStrays, AreFoundInAShortTable) {
  Experiment experiment = LineExperiment();
  experiment.Measure(Line, TrueLine, 12, 0.001).values[4] += 0.03;
  EXPECT_THAT(WarningOf(experiment.Fit(), Kind::kStrayRows), HasSubstr("on line 6."));
}

TEST(FitOutcome, AFalseMinimumFails) {
  for (const int count : {300, 7000}) {
    // The first side lobe.
    Experiment experiment = SwingExperiment(1, 2.6 + 7.7 / (count * kFrame));
    experiment.Measure(Swing, TrueSwing, count, 0.003);
    const FitResult result = experiment.Fit(1);
    EXPECT_FALSE(IsFitted(result));
    EXPECT_THAT(result.reason, AllOf(HasSubstr("does not follow `x`"), HasSubstr("Try guesses")));
    EXPECT_FALSE(result.values[0].value);
    EXPECT_THAT(result.warnings, IsEmpty());
  }
}

TEST(FitOutcome, AFlatLineThroughSwingsFailsAlsoOnATrend) {
  for (const double slope : {0.0, 0.15}) {
    Experiment experiment = LineExperiment();
    experiment.Measure(Line, [&](double t) { return TrueSwing(t) + slope * t; }, 300, 0.001);
    EXPECT_FALSE(IsFitted(experiment.Fit())) << slope;
  }
}

TEST(FitOutcome, AMotionThatLosesTheDataNearTheEndFails) {
  Experiment experiment = SwingExperiment();
  experiment.Measure(Swing, [](double t) { return TrueSwing(t < 36 ? t : 1.4 * t); }, 1200, 0.003);
  EXPECT_THAT(experiment.Fit().reason, HasSubstr("from t = 36.7 s to 40 s"));
}

TEST(FitOutcome, ALengthThatIsConstantButALittleOffDoesNotFailTheFit) {
  Experiment experiment = SwingExperiment();
  experiment.Measure(Swing, TrueSwing, 300, 0.001, Dimension{});
  experiment.Measure([](const Numbers&, double) { return 1.45; }, [](double) { return 1.46; }, 300,
                     0.001);
  EXPECT_THAT(WarningOf(experiment.Fit(), Kind::kNotNoise), HasSubstr("`y` lie to one side"));
}

TEST(FitOutcome, AWrongUnitIsHintedAt) {
  Experiment degrees = SwingExperiment(), centimetres = SwingExperiment();
  degrees.Measure(Swing, [](double t) { return 57.3 * TrueSwing(t); }, 300, 0.1, Dimension{});
  EXPECT_THAT(degrees.Fit(0).reason, HasSubstr("in degrees"));
  centimetres.Measure(Swing, [](double t) { return 100 * TrueSwing(t); }, 300, 0.1);
  EXPECT_THAT(centimetres.Fit(0).reason, HasSubstr("in cm"));
}

TEST(FitOutcome, VeryNoisyDataAreFittedAndPureNoiseIsNot) {
  Experiment noisy = SwingExperiment(), noise = SwingExperiment();
  noisy.Measure(Swing, TrueSwing, 1000, 0.6);
  EXPECT_EQ(AllWarnings(noisy.Fit()), "");
  noise.Measure(Swing, [](double) { return 0.0; }, 1000, 0.6);
  EXPECT_THAT(noise.Fit(1).reason, HasSubstr("no better than it would follow noise"));
}

TEST(FitOutcome, ASeriesThatHardlyMovesDoesNotFailTheFit) {
  Experiment experiment = SwingExperiment();
  experiment.Measure(Swing, TrueSwing, 300, 0.001);
  experiment.Measure([](const Numbers&, double) { return 0.0; },
                     [](double t) { return 0.01 * std::sin(2.6 * t); }, 300, 0.001);
  const FitResult result = experiment.Fit();
  ASSERT_TRUE(IsFitted(result)) << result.reason;
  EXPECT_THAT(result.warnings.at(0).names, ElementsAre("y"));
}

TEST(FitCriterion, ChargesTwoForEachDeterminedUnknown) {
  const auto fit = [](int unknowns, bool with_sigmas) {
    Experiment experiment = LineExperiment();
    if (unknowns == 3) experiment.Free("c", 0);
    MeasuredSeries& measured = experiment.Measure(
        [=](const Numbers& p, double t) { return Line(p, t) + (unknowns == 3 ? p[2] * t * t : 0); },
        TrueLine, 80, 0.01);
    if (with_sigmas) measured.sigmas.assign(80, 0.01);
    return experiment.Fit();
  };
  const FitResult line = fit(2, false), curve = fit(3, false);
  EXPECT_NEAR(curve.information_criterion - line.information_criterion,
              2 + 160 * std::log(curve.residuals[0].rms / line.residuals[0].rms), 1e-9);
  const FitResult weighed_line = fit(2, true), weighed_curve = fit(3, true);
  EXPECT_NEAR(weighed_curve.information_criterion - weighed_line.information_criterion,
              2 + *weighed_curve.chi_squared - *weighed_line.chi_squared, 1e-9);
}

}  // namespace
}  // namespace atwood::fit
