// Whole fits, from a table's text to the errors and the warnings.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/analysis/fit/fit.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using Kind = FitWarning::Kind;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr char kSpring[] = R"(
parameters: {m: 0.37 kg, k: 2.3 N/m, c: 0.05 kg/s}
coordinates: [x]
lagrangian: m*x'^2/2 - k*x^2/2
forces: {x: -c*x'}
initial: {x: 0.18 m}
)";
constexpr char kPendulum[] = R"(
parameters: {m: 0.37 kg, l: 1.45 m, g: 9.5 m/s^2}
coordinates: [theta]
lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta)
initial: {theta: 0.012}
)";
constexpr char kMachine[] = R"(
parameters: {m1: 105 g, m2: 100 g, lambda: 0 g/m, I: 1e-5 kg m^2, R: 2.5 cm, l: 1.5 m, g: 9.81 m/s^2}
coordinates: [x]
lagrangian: (m1 + m2 + lambda*(l + pi*R) + I/R^2)*x'^2/2 + (m1 - m2)*g*x + lambda*g*x*(x - l)
initial: {x: 0.4 m}
)";

// The spring's motion from rest, with the values that the fits are to find.
constexpr double kStiffness = 2.5, kDamping = 0.08, kStart = 0.2;
constexpr double kDecay = kDamping / (2 * 0.37), kSquaredFrequency = kStiffness / 0.37;
double Frequency() { return std::sqrt(kSquaredFrequency - kDecay * kDecay); }
double Position(double t) {
  const double phase = Frequency() * t;
  return kStart * std::exp(-kDecay * t) *
         (std::cos(phase) + kDecay / Frequency() * std::sin(phase));
}
double Velocity(double t) {
  return -kStart * std::exp(-kDecay * t) * kSquaredFrequency / Frequency() *
         std::sin(Frequency() * t);
}
double SmallSwing(double t) { return 0.01 * std::cos(std::sqrt(9.81 / 1.45) * t); }

struct Column {
  std::string heading;
  std::function<double(double)> truth;
  double noise = 0;
};

std::string Table(const std::vector<Column>& columns, int rows, double interval,
                  unsigned seed = 1) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  std::string text = "t";
  for (const Column& column : columns) absl::StrAppendFormat(&text, ",%s", column.heading);
  for (int i = 0; i < rows; ++i) {
    const double t = i * interval;
    absl::StrAppendFormat(&text, "\n%.9g", t);
    for (const Column& column : columns) {
      absl::StrAppendFormat(&text, ",%.9g", column.truth(t) + column.noise * normal(random));
    }
  }
  return text;
}

FitResult FitTo(const std::shared_ptr<const System>& system, const std::string& table,
                FitOptions options) {
  options.tables = {{.name = "lab.csv", .bytes = table}};
  Fit fit(OrFail(MakeFitProblem(system, options)));
  while (fit.Advance(100 * kWorkPerMillisecond)) {
  }
  return fit.result();
}

FitResult FitTo(const std::string& model, const std::string& table,
                const std::vector<std::string>& free) {
  return FitTo(OrFail(CompileModel(model)), table, {.free = free});
}

std::vector<Kind> Kinds(const FitResult& result) {
  std::vector<Kind> kinds;
  kinds.reserve(result.warnings.size());
  for (const FitWarning& warning : result.warnings) kinds.push_back(warning.kind);
  return kinds;
}

void ExpectCoverage(const std::vector<Column>& columns, const std::vector<Setting>& sigmas,
                    unsigned first_seed) {
  constexpr int kTables = 500;
  const auto system = OrFail(CompileModel(kSpring));
  const std::vector<double> truth = {kStiffness, kDamping, kStart};
  std::vector<double> within_one(3), within_two(3);
  int warned = 0;
  for (unsigned seed = first_seed; seed < first_seed + kTables; ++seed) {
    const FitResult result =
        FitTo(system, Table(columns, 50, 0.1, seed), {.free = {"k", "c", "x"}, .sigmas = sigmas});
    ASSERT_EQ(result.outcome, FitResult::Outcome::kFitted) << seed << ": " << result.reason;
    warned += !result.warnings.empty();
    for (int j = 0; j < 3; ++j) {
      const FittedValue& fitted = result.values[j];
      const double errors = std::abs(fitted.value.value() - truth[j]) / *fitted.uncertainty;
      within_one[j] += (errors < 1) / double{kTables};
      within_two[j] += (errors < 2) / double{kTables};
    }
  }
  for (int j = 0; j < 3; ++j) {
    // Three standard deviations of a count among 500.
    EXPECT_NEAR(within_one[j], 0.683, 0.063) << j;
    EXPECT_NEAR(within_two[j], 0.954, 0.028) << j;
  }
  EXPECT_LE(warned, kTables * 0.03);
}

TEST(FitCoverage, WithErrorsFromTheScatter) { ExpectCoverage({{"x", Position, 0.004}}, {}, 0); }

TEST(FitCoverage, WithGivenUncertainties) {
  ExpectCoverage({{"x", Position, 0.004}}, {{"x", "4 mm"}}, 1000);
}

TEST(FitCoverage, WithTwoDimensions) {
  ExpectCoverage({{"x", Position, 0.002}, {"x'", Velocity, 0.03}}, {}, 2000);
}

std::string Messages(const FitResult& result) {
  std::string text = result.reason;
  for (const FitWarning& warning : result.warnings) text += warning.message;
  return text;
}

TEST(FitHonesty, TakesTheAliasNearestTheGuess) {
  const auto swing = [](double t) { return 0.2 * std::cos(std::sqrt(kSquaredFrequency) * t); };
  for (const double interval : {0.8, 0.95, 1.1, 1.5, 2.1, 2.7}) {  // Half a period is 1.21 s.
    for (unsigned seed = 1; seed <= 4; ++seed) {
      const FitResult result =
          FitTo(kSpring, Table({{"x", swing, 0.005}}, 40, interval, seed), {"k", "c", "x", "x'"});
      EXPECT_NEAR(result.values[0].value.value_or(NAN), kStiffness, 0.01) << interval;
      EXPECT_EQ(testing::Value(Messages(result), HasSubstr("faster than rows")), interval > 1.21);
    }
  }
}

TEST(FitHonesty, ASteadyStateTellsNeitherStiffnessNorDrive) {
  const auto system = OrFail(CompileModel(R"yaml(
parameters: {k: 18, b: 0.3, F: 0.4}
coordinates: [x]
lagrangian: x'^2/8 - k*x^2/2 + F*x*cos(5.6*t)
dissipation: b*x'^2/2
initial: {x: 0.01}
)yaml"));
  const auto steady = [](double t) { return 0.04 * std::cos(5.6 * t - 0.1); };
  for (unsigned seed = 1; seed <= 5; ++seed) {
    const std::string table = Table({{"x", steady, 1e-3}}, 600, 1 / 30.0, seed);
    const FitResult result = FitTo(system, table, {.free = {"k", "b", "F", "x", "x'"}});
    for (int j = 0; j < 3; ++j) EXPECT_FALSE(result.values[j].value) << seed << " " << j;
    EXPECT_NEAR(result.values[3].value.value_or(NAN), steady(0), 2e-3) << seed;
    EXPECT_NEAR(FitTo(system, table, {.free = {"b", "F", "x", "x'"}}).values[1].value.value_or(NAN),
                0.04 * (18 - 5.6 * 5.6 / 4) / std::cos(0.1), 3e-3);
  }
}

TEST(FitHonesty, SmallSwingsInDegreesAreNotFittedAsRadians) {
  for (const double degrees : {0.7, 1.5, 2.8}) {
    const auto swing = [&](double t) { return 100 * degrees * SmallSwing(t); };
    const FitResult result =
        FitTo(kPendulum, Table({{"theta", swing, 1e-3}}, 300, 0.05), {"g", "theta", "theta'"});
    EXPECT_FALSE(result.values[0].value) << degrees;
    EXPECT_THAT(result.reason, HasSubstr("far better as degrees")) << degrees;
  }
}

TEST(FitHonesty, StaticFrictionIsOnlyBounded) {
  const auto system = OrFail(CompileModel(R"yaml(
parameters: {f: 0.01, hold: 0.7}
coordinates: [x]
lagrangian: x'^2/2 - x^2/2
friction: {rub: {slip: x', kinetic: f, static: hold}}
initial: {x: 1}
)yaml"));
  // Each half swing is about a centre at ±f, and ends 2f nearer to zero.
  const auto slide = [](double t) {
    const double half = std::floor(t / std::acos(-1.0));
    return (1 - 0.05 * (2 * half + 1)) * std::cos(t) + 0.05 * std::pow(-1, half);
  };
  const std::string table = Table({{"x", slide, 1e-3}}, 250, 0.1);
  const FitResult result = FitTo(system, table, {.free = {"f", "hold"}});
  EXPECT_NEAR(result.values[0].value.value_or(NAN), 0.05, 1e-4);
  EXPECT_THAT(Messages(result), HasSubstr("only set a bound on `hold`"));
  EXPECT_THAT(FitTo(system, table, {.settings = {{"hold", "1.5"}}, .free = {"f"}}).reason,
              HasSubstr("static friction"));
}

TEST(FitHonesty, APendulumTellsNeitherItsMassNorGravityFromLength) {
  const std::string table = Table({{"theta", SmallSwing, 2e-4}}, 300, 0.05);
  const FitResult plain = FitTo(kPendulum, table, {"theta", "g"});
  const FitResult result = FitTo(kPendulum, table, {"theta", "g", "l", "m"});
  ASSERT_THAT(Kinds(result), ElementsAre(Kind::kUndetermined, Kind::kUndetermined))
      << result.reason;
  EXPECT_THAT(result.warnings[0].message, HasSubstr("does not depend on `m`"));
  EXPECT_THAT(result.warnings[1].names, ElementsAre("g", "l"));
  for (int j : {1, 2, 3}) EXPECT_FALSE(result.values[j].value) << j;
  EXPECT_NEAR(result.values[0].uncertainty.value() / plain.values[0].uncertainty.value(), 1, 1e-3);
  ASSERT_EQ(result.combinations.size(), 1);
  const FittedCombination& ratio = result.combinations[0];
  EXPECT_EQ(ratio.formula, "g/l");
  EXPECT_NEAR(ratio.value, 9.81 / 1.45, 3 * ratio.uncertainty);
  EXPECT_NEAR(ratio.uncertainty * 1.45 / plain.values[1].uncertainty.value(), 1, 1e-3);
}

TEST(FitHonesty, AMassAloneIsNamedToo) {
  const FitResult result =
      FitTo(OrFail(CompileModel(kPendulum)), Table({{"theta", SmallSwing, 2e-4}}, 300, 0.05),
            {.settings = {{"g", "9.81"}, {"theta", "0.01"}}, .free = {"m"}});
  ASSERT_THAT(Kinds(result), ElementsAre(Kind::kUndetermined)) << result.reason;
  EXPECT_FALSE(result.values[0].value);
}

TEST(FitHonesty, AChaoticPendulumTellsAllButTheScaleOfItsMasses) {
  const std::string model = R"(
parameters: {m1: 0.3 kg, m2: 0.2 kg, l1: 0.5 m, l2: 0.4 m, g: 9.81 m/s^2}
coordinates: [a, b]
lagrangian: (m1 + m2)*l1*(l1*a'^2/2 + g*cos(a)) + m2*l2*(l2*b'^2/2 + l1*a'*b'*cos(a - b) + g*cos(b))
initial: {a: 2.0, b: 2.5}
)";
  const Trajectory motion = Simulate(model, {.end_time = 5, .frame_interval = 1.0 / 60});
  const auto frames_of = [&](const std::string& name) {
    return [values = motion.Column(name)](double t) { return values.at(std::lround(t * 60)); };
  };
  const std::string table =
      Table({{"a", frames_of("a"), 0.01}, {"b", frames_of("b"), 0.01}}, 301, 1.0 / 60);
  const FitResult one = FitTo(model, table, {"m2", "l1", "l2", "a", "b"});
  ASSERT_THAT(Kinds(one), ElementsAre()) << one.warnings[0].message;
  EXPECT_NEAR(one.values[0].value.value(), 0.2, 4 * one.values[0].uncertainty.value());
  const FitResult both = FitTo(model, table, {"m1", "m2", "l1", "l2", "a", "b"});
  ASSERT_THAT(Kinds(both), ElementsAre(Kind::kUndetermined)) << both.reason;
  EXPECT_THAT(both.warnings[0].message, HasSubstr("only m1/m2 = 1."));
}

TEST(FitHonesty, AMasslessStringFollowsAMassiveOneButLeavesAPattern) {
  constexpr double kDensity = 0.004, kBalance = 0.75 - 0.005 / (2 * kDensity);
  const double mass = 0.205 + kDensity * (1.5 + M_PI * 0.025) + 2.3e-5 / (0.025 * 0.025);
  const auto fall = [&](double t) {
    return kBalance + (0.41 - kBalance) * std::cosh(std::sqrt(2 * kDensity * 9.81 / mass) * t);
  };
  const std::string table = Table({{"x", fall, 4e-4}}, 100, 1.0 / 30);
  const FitResult massless = FitTo(kMachine, table, {"I", "x"});
  const FitResult massive = FitTo(kMachine, table, {"I", "x", "lambda"});
  ASSERT_THAT(Kinds(massless), ElementsAre(Kind::kNotNoise)) << massless.reason;
  EXPECT_THAT(massless.warnings[0].message, HasSubstr("too small, by a factor of"));
  ASSERT_THAT(Kinds(massive), ElementsAre()) << massive.warnings[0].message;
  EXPECT_NEAR(massive.values[2].value.value(), kDensity, 3 * massive.values[2].uncertainty.value());
  EXPECT_LT(massive.information_criterion, massless.information_criterion - 100);
}

TEST(FitHonesty, AStrayRowIsNamedByItsLine) {
  const auto with_jump = [](double t) { return Position(t) + (std::abs(t - 2) < 0.01 ? 0.1 : 0); };
  const FitResult result =
      FitTo(kSpring, Table({{"x", with_jump, 0.002}}, 80, 0.1), {"k", "c", "x"});
  ASSERT_THAT(Kinds(result), ElementsAre(Kind::kStrayRows)) << result.reason;
  EXPECT_THAT(result.warnings[0].message, AllOf(HasSubstr("on line 22."), HasSubstr("would move")));
}

TEST(FitHonesty, UncertaintiesThatAreTooSmallShowInChiSquared) {
  const FitResult result =
      FitTo(OrFail(CompileModel(kSpring)), Table({{"x", Position, 0.003}}, 80, 0.1),
            {.free = {"k", "c", "x"}, .sigmas = {{"x", "1 mm"}}});
  ASSERT_THAT(Kinds(result), ElementsAre(Kind::kChiSquared)) << result.reason;
  EXPECT_NEAR(result.chi_squared.value() / result.degrees_of_freedom, 9, 3);
}

TEST(FitHonesty, ATableWithoutNoiseRaisesNoAlarm) {
  const FitResult result = FitTo(kSpring, Table({{"x", Position}}, 200, 0.05), {"k", "c", "x"});
  ASSERT_THAT(Kinds(result), ElementsAre()) << result.warnings[0].message;
  EXPECT_NEAR(result.values[0].value.value(), kStiffness, 1e-6);
}

TEST(FitHonesty, CentimetresTakenForMetresAreNoFit) {
  const auto in_cm = [](double t) { return 100 * Position(t); };
  const FitResult result = FitTo(kSpring, Table({{"x", in_cm, 0.2}}, 100, 0.1), {"k", "c"});
  EXPECT_EQ(result.outcome, FitResult::Outcome::kFailed);
  EXPECT_THAT(result.reason, HasSubstr("in cm"));
}

TEST(FitHonesty, DegreesTakenForRadiansAreNoFit) {
  const auto in_degrees = [](double t) { return 1500 * SmallSwing(t); };
  const FitResult result = FitTo(kPendulum, Table({{"theta", in_degrees, 0.2}}, 200, 0.05), {"g"});
  EXPECT_EQ(result.outcome, FitResult::Outcome::kFailed);
  EXPECT_THAT(result.reason, HasSubstr("degrees"));
  EXPECT_FALSE(result.values[0].value);
}

TEST(FitHonesty, SaysWhatToFreeWhereAConstraintTiesTheStart) {
  constexpr char kBead[] = R"(
parameters: {k: 3.8}
coordinates: [x, y]
lagrangian: (x'^2 + y'^2)/2 - k*(x^2 + y^2)/2
constraints: {wire: y = 2*x}
initial: {x: 0.1, y: 0.2}
)";
  const std::string table =
      Table({{"x", [](double t) { return 0.12 * std::cos(2 * t); }, 1e-3}}, 50, 0.1);
  const FitResult both = FitTo(kBead, table, {"k", "x", "y"});
  ASSERT_FALSE(both.warnings.empty());
  EXPECT_THAT(both.warnings[0].message,
              ::testing::HasSubstr("If a constraint ties them, free only 1 of them"));
  EXPECT_NEAR(FitTo(kBead, table, {"k", "x"}).values[1].value.value_or(0), 0.12, 1e-3);
}

}  // namespace
}  // namespace atwood
