#include "core/analysis/fit/problem/fit_problem.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/model/reader/model_reader.h"

namespace atwood {
namespace {

using ::testing::Contains;
using ::testing::DoubleEq;
using ::testing::Each;
using ::testing::HasSubstr;

constexpr char kPendulum[] = R"(
parameters: {m: 1 kg, l: 2 m, g: 9.8 m/s^2}
coordinates: [theta]
lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta)
outputs: {x: l*sin(theta)}
initial: {theta: 0.3}
)";
constexpr char kRows[] = "t,x\n0,0.5\n0.1,0.4\n0.2,0.3\n0.3,0.1\n";
constexpr char kOtherRows[] = "t,x\n0,0.6\n0.1,0.5\n0.2,0.3\n0.3,0.1\n";
constexpr double kDegree = std::numbers::pi / 180;

absl::StatusOr<FitProblem> Make(const FitOptions& options, const char* model = kPendulum) {
  ATWOOD_ASSIGN_OR_RETURN(Model read, ReadModel(model, "m.yaml"));
  ATWOOD_ASSIGN_OR_RETURN(auto system, System::Compile(std::move(read)));
  return MakeFitProblem(std::move(system), options);
}

std::string FaultOf(const FitOptions& options, const char* model = kPendulum) {
  return std::string(Make(options, model).status().message());
}

TEST(FitProblem, SharesParametersAndGivesEachTableItsOwnStart) {
  const auto problem =
      Make({.free = {"θ", "g", "theta_dot"}, .tables = {{"a", kRows}, {"b", kOtherRows}}});
  ASSERT_TRUE(problem.ok()) << problem.status();
  ASSERT_EQ(problem->unknowns.size(), 5);
  EXPECT_EQ(problem->unknowns[1].table, 1);
  EXPECT_EQ(problem->unknowns[2].table, std::nullopt);
  EXPECT_EQ(problem->unknowns[2].guess, 9.8);
  EXPECT_EQ(problem->unknowns[3].name, "theta'");
  const Values second = *problem->ValuesFor(1, {1, 2, 3, 4, 5});
  EXPECT_EQ(second.parameters[2].value, 3);
  EXPECT_EQ(second.initial[0].value, 2);
  EXPECT_EQ(second.initial[1].value, 5);
  ASSERT_EQ(problem->series.size(), 2);
  EXPECT_EQ(problem->series[1].table, 1);
  EXPECT_EQ(problem->series[1].column, 5);
  EXPECT_EQ(problem->series[1].unit, "m");
}

TEST(FitProblem, RefusesWhatCannotBeFree) {
  const auto fault = [](std::vector<std::string> free, const char* model = kPendulum) {
    return FaultOf({.free = std::move(free), .tables = {{"a", kRows}}}, model);
  };
  EXPECT_THAT(fault({}), HasSubstr("nothing is free"));
  EXPECT_THAT(fault({"thetta"}), HasSubstr("did you mean `theta`"));
  EXPECT_THAT(fault({"theta", "θ"}), HasSubstr("`theta` is free twice"));
  EXPECT_THAT(fault({"duration"}), HasSubstr("cannot be fitted"));
  EXPECT_THAT(fault({"x"}), HasSubstr("`x` is not a parameter"));
  EXPECT_THAT(fault({"m", "l", "g", "theta"}), HasSubstr("too few measurements in `a`: 4"));
  constexpr char kChain[] =
      "parameters: {N: 2}\nindices: {i: 1..N}\ncoordinates: [x_i]\nkinetic: "
      "sum_i(x_i'^2/2)\ninitial: {x_i: 0}\n";
  EXPECT_THAT(fault({"N"}, kChain), HasSubstr("the size of a family"));
}

TEST(FitProblem, NamesTheTableThatIsAtFault) {
  const auto fault = [](const std::string& name, absl::string_view bytes) {
    return FaultOf({.free = {"g"}, .tables = {{"a", kRows}, {name, bytes}}});
  };
  EXPECT_THAT(fault("b.csv", "t,x\n0,1\n1,oops\n"), HasSubstr("b.csv:3:3: `oops`"));
  EXPECT_THAT(fault("lab/week 3/b.csv", ""), HasSubstr("in `b.csv`: the file is empty"));
  EXPECT_THAT(fault("", ""), HasSubstr("in `table 2`"));
  EXPECT_THAT(fault("b", "t,x\n1700000000,1\n1700000001,2\n"), HasSubstr("after the model does"));
  EXPECT_THAT(FaultOf({.free = {"g"}, .tables = std::vector<FitTable>(kMaxFitTables + 1)}),
              HasSubstr("at most 100 tables"));
}

TEST(FitProblem, AGivenUncertaintyReplacesTheTables) {
  FitOptions options{.free = {"g"}, .tables = {{"a", "t,x,x_err\n0,1,0\n1,2,\n"}}};
  for (const char* text : {"0.5 mm", "0,5mm", "5e-4", "0.05 cm"}) {
    options.sigmas = {{"x", text}, {"θ", "1°"}};
    const auto problem = Make(options);
    ASSERT_TRUE(problem.ok()) << problem.status();
    EXPECT_THAT(problem->series[0].measured.sigmas,
                testing::ElementsAre(DoubleEq(5e-4), DoubleEq(5e-4)));
    EXPECT_THAT(problem->notices, Contains(HasSubstr("No table measures `theta`")));
  }
  for (const char* text : {"0", "-1 mm", "1 s", "mm", "", "1e999", "2 %"}) {
    options.sigmas = {{"x", text}};
    EXPECT_THAT(FaultOf(options), HasSubstr("the uncertainty of `x`")) << text;
  }
}

// The worst error in what is read, when the angle `truth` is tabulated as `written` has it.
double AngleError(const char* heading, const std::function<double(double)>& truth,
                  const std::function<double(double)>& written) {
  std::string text = absl::StrFormat("t,%s\n", heading);
  for (int i = 0; i < 200; ++i)
    absl::StrAppendFormat(&text, "%.17g,%.17g\n", i / 20.0, written(truth(i / 20.0)));
  const auto problem = Make({.free = {"g"}, .tables = {{"a", text}}});
  if (!problem.ok() || !problem->series[0].is_angle) return INFINITY;
  const MeasuredSeries& series = problem->series[0].measured;
  double worst = 0;
  for (size_t i = 0; i < series.times.size(); ++i) {
    worst = std::max(worst, std::abs(series.values[i] - truth(series.times[i])));
  }
  return worst;
}

TEST(FitProblem, ReadsAnglesInRadiansAndUnwrapped) {
  const auto swing = [](double t) { return 0.2 * std::cos(2 * t); };
  const auto mid_swing = [](double t) { return -0.1 * std::sin(2 * t + 0.1); };
  const auto whirl = [](double t) { return 0.3 + 5 * t; };
  const auto wide = [](double t) { return 0.3 + 20 * std::sin(2 * t); };
  const auto radians = [](double angle) { return angle; };
  const auto degrees = [](double angle) { return angle / kDegree; };
  const auto about_zero = [](double angle) { return std::remainder(angle / kDegree, 360); };
  const auto from_zero = [](double angle) {
    return std::fmod(angle + 360 * kDegree, 360 * kDegree);
  };
  EXPECT_THAT(
      (std::vector{AngleError("θ", swing, radians), AngleError("θ", swing, degrees),
                   AngleError("θ", mid_swing, degrees), AngleError("θ", whirl, radians),
                   AngleError("θ", wide, radians), AngleError("θ", whirl, about_zero),
                   AngleError("Angle (°)", whirl, about_zero), AngleError("θ", whirl, from_zero),
                   AngleError("θ", mid_swing, from_zero)}),
      Each(testing::Lt(1e-12)));
}

TEST(FitProblem, RefusesMeasurementsThatAreGivenTwice) {
  const auto table = [](const char* header, double scale, double start, int copies = 1) {
    std::string text = header;
    for (int i = 0; i < 20 * copies; ++i) {
      const int row = i / copies;
      absl::StrAppendFormat(&text, "\n%.12g,%.12g", start + 0.1 * row, scale * std::cos(row));
    }
    return text;
  };
  const std::string metres = table("t,x", 1, 0);
  const auto with = [&](const std::string& other, const TableSelection& second = {},
                        const TableSelection& first = {}) {
    return FaultOf({.free = {"g"}, .tables = {{"a", metres, first}, {"b", other, second}}});
  };
  const auto is_refused = HasSubstr("table 2 (`b`) repeats measurements of table 1 (`a`)");
  EXPECT_THAT(with(metres), is_refused);
  EXPECT_THAT(with(table("t,x (cm)", 100, 0)), is_refused);
  EXPECT_THAT(with(table("t,x", 1, 0.25)), is_refused);
  EXPECT_THAT(with(metres, {.from_time = 0.5, .zero_time = 0.5}, {.to_time = 1.2}), is_refused);
  EXPECT_EQ(with(metres, {.from_time = 1, .zero_time = 1}, {.to_time = 1}), "");
  EXPECT_EQ(with(table("t,x", 1.001, 0)), "");
  EXPECT_THAT(with(table("t,x", 2, 0, 2)), HasSubstr("has each of its rows twice"));
}

}  // namespace
}  // namespace atwood
