#include "core/data/measurements.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace atwood {
namespace {

using ::testing::Contains;
using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Dimension kLength{{0, 1}};

struct Reading : MeasuredTable {
  std::string fault;
  std::string names;  // Of the series, with a space after each.
};

Reading ReadAs(const std::vector<WantedColumn>& candidates, const std::string& text,
               const TableSelection& selection = {}) {
  Reading reading;
  reading.fault = std::string(
      ReadMeasurements(text, candidates, {candidates[0].name}, selection, reading).message());
  for (const MeasuredSeries& series : reading.series) {
    absl::StrAppend(&reading.names, candidates[series.candidate].name, " ");
  }
  return reading;
}

// For a cart on a track.
Reading Read(const std::string& text, const TableSelection& selection = {}) {
  return ReadAs({{"x", "x", kLength, 0},
                 {"x'", "x'", Dimension{{0, 1, -1}}, 1},
                 {"energy", "energy", kEnergyDimension, std::nullopt, true}},
                text, selection);
}

// For a pendulum with no units, and an output x.
Reading ReadSwing(const std::string& text, const TableSelection& selection = {}) {
  return ReadAs({{"theta", "theta", Dimension{}, 0},
                 {"theta'", "theta'", Dimension{{0, 0, -1}}, 1},
                 {"x", "x"}},
                text, selection);
}

MeasuredSeries First(const Reading& reading) {
  EXPECT_EQ(reading.fault, "");
  return reading.series.empty() ? MeasuredSeries{} : reading.series[0];
}

TEST(Measurements, TakeOnlyTheColumnsThatAreMeant) {
  const std::string rows = "\n0,1,2,3\n0.5,4,5,6\n";
  EXPECT_EQ(Read("t,x,y,frame" + rows).names, "x ");
  EXPECT_EQ(Read("t,x,x',energy" + rows).names, "x x' ");
  EXPECT_EQ(Read("t,x,a,energy" + rows, {.columns = {{"energy", "4"}}}).names, "x energy ");
  EXPECT_EQ(Read("t,x,x',K" + rows, {.ignored = {"x_dot"}}).names, "x ");
  EXPECT_EQ(Read("Time (s),Position (m),Velocity (m/s),Acceleration (m/s²)" + rows).names, "x x' ");
  EXPECT_EQ(Read("t,x (m),Wind (m/s),KE (J)" + rows).names, "x ");
  EXPECT_EQ(Read("t,x (cm),v,a" + rows).names, "x ");
  EXPECT_EQ(Read("Time (s),Distance (cm)\n0,1\n1,2\n").names, "x ");
  EXPECT_EQ(ReadSwing("t,x,y,θ_{r}" + rows).names, "x ");
  EXPECT_EQ(ReadSwing("t,x,y,ω" + rows).names, "x ");
  EXPECT_EQ(ReadSwing("t,Angle (deg),Gyroscope x (rad/s),Light (%)" + rows).names, "theta ");
  EXPECT_THAT(Read("t,x,y,frame" + rows).notes, Contains("`y` and `frame` are not used."));
}

TEST(Measurements, SayWhyNothingIsTaken) {
  const Reading reading = Read("t,p,q\n0,1,2\n1,2,3\n");
  EXPECT_THAT(reading.fault, HasSubstr("named for any of `x` and `x'`"));
  EXPECT_THAT(reading.headings, ElementsAre("t", "p", "q"));
  EXPECT_THAT(Read("frame,x\n0,1\n1,2\n").fault, HasSubstr("no heading names the time"));
  EXPECT_THAT(Read("t,x (deg)\n0,1\n1,2\n").fault, HasSubstr("not a unit of x"));
  EXPECT_THAT(Read("t,x\n0,NaN\n1,NaN\n").fault, HasSubstr("finite value"));
  EXPECT_THAT(Read("t,x\n0,1\n1,2\n", {.ignored = {"z"}}).fault,
              HasSubstr("`z` is not a column of the model"));
}

TEST(Measurements, PassOverAToleranceOrPixelsInTheHeader) {
  for (const char* header : {"Time (±0.01 s);Position (±0.5 mm)", "t;x ± 0.5 (mm)",
                             "t;x (mm) ± 0.1 cm", "t / s ±0,01;x / mm ±0,5"}) {
    EXPECT_THAT(First(Read(absl::StrCat(header, "\n0;1\n1;2\n"))).values, ElementsAre(0.001, 0.002))
        << header;
  }
  EXPECT_THAT(First(Read("t,x (px),x (m)\n0,10,1\n1,20,2\n")).values, ElementsAre(1, 2));
}

TEST(Measurements, NameABadCellEvenInTheFirstRow) {
  const std::string rest = "\t1\n1\t2\n2\t3\n3\t4\n";
  EXPECT_THAT(Read("t\tx\nabout 0.5" + rest).fault, HasSubstr("2:1: `about 0.5` is not a number"));
  EXPECT_THAT(Read("t\tx\n0.5s" + rest).fault, HasSubstr("2:1: `0.5s` is not a number"));
  EXPECT_THAT(Read("t\tx\n0\t1 ± 0.1\n1\t2 ± 0.1\n").fault, HasSubstr("a column of their own"));
}

TEST(Measurements, TakeColumnsByOrderOnlyWhereThatLeavesNoDoubt) {
  EXPECT_THAT(First(Read("0 0.1\n0.5 0.2\n")).values, ElementsAre(0.1, 0.2));
  EXPECT_THAT(First(Read(",0,1\n0,0.0,0.1\n1,0.5,0.2\n")).values, ElementsAre(0.1, 0.2));
  EXPECT_THAT(First(Read("0 1 2 3 4 5.5\n9 8 7 6 5 4\n")).values, ElementsAre(9, 8, 7, 6, 5, 4));
  const std::string three = "0 0.1 0.01\n0.5 0.2 0.02\n";
  EXPECT_THAT(Read(three).fault, HasSubstr("no headings"));
  EXPECT_THAT(First(Read(three, {.columns = {{"x", "3"}}})).values, ElementsAre(0.01, 0.02));
  EXPECT_THAT(First(Read(three, {.columns = {{"sigma_x", "3"}}})).sigmas, ElementsAre(0.01, 0.02));
  EXPECT_THAT(ReadSwing("0 0.1\n0.5 0.2\n").fault, HasSubstr("no headings"));
  EXPECT_EQ(ReadSwing("0 0.1\n0.5 0.2\n", {.ignored = {"theta"}}).names, "x ");
}

TEST(Measurements, FindUncertaintiesUnderTheirUsualHeadings) {
  const auto sigma = [](const std::string& value, const std::string& heading) {
    const Reading reading =
        Read(absl::StrCat("t;", value, ";", heading, "\n0;50;2\n1;50.5;2\n2;59;2\n"));
    EXPECT_EQ(reading.names, "x ") << heading;
    return First(reading).sigmas.empty() ? 0 : reading.series[0].sigmas[0];
  };
  for (const char* heading : {"sigma_x",
                              "σx",
                              "σ_x",
                              "$\\sigma_{x}$",
                              "dx",
                              "x_err",
                              "xerr",
                              "err_x",
                              "u(x)",
                              "u_x",
                              "±",
                              "+/-",
                              "± x",
                              "Δx",
                              "delta x",
                              "x uncertainty",
                              "Uncertainty in x",
                              "Error",
                              "x_std",
                              "sigma(x)",
                              "x (error)",
                              "sx"}) {
    EXPECT_DOUBLE_EQ(sigma("x (cm)", heading), 0.02) << heading;
  }
  for (const char* heading : {"sigma_x (mm)", "x_err_mm", "u(x) [mm]", "± (mm)", "Error(mm)",
                              "Δx / mm", "x uncertainty (mm)"}) {
    EXPECT_DOUBLE_EQ(sigma("x (cm)", heading), 0.002) << heading;
  }
  EXPECT_DOUBLE_EQ(sigma("Position (cm)", "Position error (mm)"), 0.002);
  EXPECT_DOUBLE_EQ(sigma("x (cm)", "x error (%)"), 0.01);
  for (const char* heading : {"sigma_t", "sigma_y", "dt", "step", "Signal", "y_err"}) {
    EXPECT_EQ(sigma("x (cm)", heading), 0) << heading;
  }
}

TEST(Measurements, TakeNothingElseForUncertainties) {
  const std::string steps = "t,x,Δx\n0,1,0.1\n1,1.1,0.1\n2,1.4,0.3\n3,1.9,0.5\n4,2.6,0.7\n";
  EXPECT_THAT(First(Read(steps)).sigmas, IsEmpty());
  EXPECT_THAT(First(Read("t,x,dx\n0,1,1\n1,2,-1\n")).sigmas, IsEmpty());
  EXPECT_EQ(Read("t,x,dx (m/s)\n0,1,1\n1,2,1\n").names, "x x' ");
  const Reading own = ReadAs({{"x", "x"}, {"x_err", "x_err"}}, "t,x,x_err\n0,1,1\n1,2,1\n");
  EXPECT_EQ(own.names, "x x_err ");
  EXPECT_THAT(First(own).sigmas, IsEmpty());
  EXPECT_THAT(First(Read("t,±,x\n0,1,1\n1,1,2\n")).sigmas, IsEmpty());
}

TEST(Measurements, RefuseUncertaintiesThatCannotWeigh) {
  const std::string text = "t,x,sigma_x\n0,1,0.1\n1,2,0\n";
  EXPECT_THAT(Read(text).fault, HasSubstr("3:1: the uncertainty of x in column 3"));
  EXPECT_THAT(First(Read(text, {.ignored = {"sigma_x"}})).sigmas, IsEmpty());
  EXPECT_THAT(Read("t,x,sigma_x (s)\n0,1,1\n1,2,1\n").fault, HasSubstr("is not a unit of x"));
}

TEST(Measurements, ListTheRunsAndReadTheChosenOne) {
  const std::string rows = "\n0\t1\t0.25\t3\n1\t2\t1.25\t4\n";
  const std::vector<std::vector<std::string>> cases = {
      {"Time (s) Run #1\tPosition (m) Run #1\tTime (s) Run #4\tPosition (m) Run #4", "Run #1",
       "Run #4"},
      {"Run 1: Time (s)\tRun 1: x (m)\tLatest: Time (s)\tLatest: x (m)", "Run 1", "Latest"},
      {"mass_A\t\tmass_B\nt\tx\tt\tx", "mass_A", "mass_B"},
      {"t\tx\tt\tx", "Run 1", "Run 2"}};
  for (const std::vector<std::string>& each : cases) {
    SCOPED_TRACE(each[0]);
    const Reading unchosen = Read(each[0] + rows);
    EXPECT_THAT(unchosen.fault, HasSubstr(absl::StrCat("2 runs: `", each[1], "` and `", each[2])));
    EXPECT_THAT(unchosen.runs, ElementsAre(each[1], each[2]));
    EXPECT_THAT(First(Read(each[0] + rows, {.run = "1"})).values, ElementsAre(1, 2));
    const MeasuredSeries second = First(Read(each[0] + rows, {.run = each[2]}));
    EXPECT_THAT(second.times, ElementsAre(0.25, 1.25));
    EXPECT_THAT(second.values, ElementsAre(3, 4));
    EXPECT_THAT(Read(each[0] + rows, {.run = "3"}).fault, HasSubstr("no run `3`"));
  }
  const std::string masses =
      "#multi:\n\tmass_A\t\tmass_B\nt\tx\ty\tx\ty\n0\t1\t2\t3\t4\n1\t5\t6\t7\t8\n";
  EXPECT_THAT(First(Read(masses, {.run = "mass B"})).values, ElementsAre(3, 7));
  EXPECT_THAT(Read("t,x\n0,1\n1,2\n", {.run = "2"}).fault, HasSubstr("only one"));
}

TEST(Measurements, KeepEachRunsUncertaintiesToItself) {
  const std::string text = "t,x,t,x,σx\n0,1,0,3,0.5\n1,2,1,4,0.5\n";
  EXPECT_THAT(First(Read(text, {.run = "1"})).sigmas, IsEmpty());
  EXPECT_THAT(First(Read(text, {.run = "2"})).sigmas, ElementsAre(0.5, 0.5));
}

TEST(Measurements, TellRunsThatLieOneBelowAnother) {
  std::string text = "t,x\n";
  for (int i = 0; i < 20; ++i) absl::StrAppend(&text, 0.1 * (i % 10), ",", i, "\n");
  EXPECT_THAT(Read(text).runs, ElementsAre("from line 2", "from line 12"));
  EXPECT_THAT(First(Read(text, {.run = "2"})).values,
              ElementsAre(10, 11, 12, 13, 14, 15, 16, 17, 18, 19));
}

TEST(Measurements, PutRowsInOrderOnTheModelsClock) {
  const std::string text = "t,x\n300,4\n-100,9\n100,1\n\n200,\n200,NaN\n100,2\n400,5\nNaN,NaN\n";
  TableSelection selection{.columns = {{"t", "", "ms"}, {"x", "", "cm"}}};
  const Reading reading = Read(text, selection);
  EXPECT_THAT(First(reading).values, ElementsAre(0.01, 0.02, 0.04, 0.05));
  EXPECT_THAT(First(reading).lines, ElementsAre(4, 8, 2, 9));
  EXPECT_THAT(reading.notes, Contains(HasSubstr("1 earlier value of x is left out")));
  selection.zero_time = -0.1;
  selection.to_time = 0.3;
  EXPECT_THAT(First(Read(text, selection)).times,
              ElementsAre(0, DoubleEq(0.2), DoubleEq(0.2), DoubleEq(0.4)));
  selection.from_time = 0.25;
  EXPECT_THAT(First(Read(text, selection)).values, ElementsAre(0.04));
  EXPECT_THAT(Read(text, {.from_time = 500}).fault, HasSubstr("from -100 s to 400 s"));
  EXPECT_THAT(Read(text, {.from_time = 2, .to_time = 1}).fault, HasSubstr("after its end"));
}

TEST(Measurements, LeaveOutARateThatWasWorkedOutFromThePositions) {
  constexpr int kRows = 200;
  constexpr double kStep = 1.0 / 30;
  const auto table = [](double noise, const auto& rate) {
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    std::vector<double> x(kRows);
    for (int i = 0; i < kRows; ++i) x[i] = std::sin(i * kStep) + noise * normal(random);
    std::string text = "t\tx\tv_{x}\n";
    for (int i = 2; i + 2 < kRows; ++i) {
      absl::StrAppendFormat(&text, "%.12g\t%.12g\t%.12g\n", i * kStep, x[i],
                            rate(&x[i], std::cos(i * kStep) + noise * normal(random)));
    }
    return text;
  };
  const auto centred = [](const double* x, double) { return (x[1] - x[-1]) / (2 * kStep); };
  const auto smoothed = [](const double* x, double) {
    return (2 * x[2] + x[1] - x[-1] - 2 * x[-2]) / (10 * kStep);
  };
  const auto measured = [](const double*, double rate) { return rate; };
  EXPECT_EQ(Read(table(1e-3, centred)).names, "x ");
  EXPECT_EQ(Read(table(1e-3, smoothed)).names, "x ");
  EXPECT_EQ(Read(table(1e-3, centred), {.columns = {{"x'", "3"}}}).names, "x x' ");
  for (const double noise : {0.0, 1e-6, 1e-3}) {
    EXPECT_EQ(Read(table(noise, measured)).names, "x x' ") << noise;
  }
}

TEST(Measurements, FindTheUnitsOnAnyLineAboveTheData) {
  for (const std::string header :
       {"Vernier Format 2\nfall.cmbl 1/4/2027 10:00:00 .\nLatest\nTime\tPosition\nt\ty\nms\tcm\n\n",
        "Time\tPosition\nt\ts\nms\tcm\n", "Time\tPosition\nT\th\nms\tcm\n",
        "t\tx\nms\tcm\nclock\tsonar\n", "t\tx\n# first try\n(ms)\t(cm)\n", "t\tx\nms\t\n\tcm\n",
        "t / 10^-3 s\tx / 10^-2 m\n", "t (1e-3 s)\tx (×10⁻² m)\n", "t\tx\nms\t10^{-2} m\n"}) {
    const MeasuredSeries series = First(Read(header + "0\t150\n500\t25\n"));
    EXPECT_THAT(series.times, ElementsAre(0, DoubleEq(0.5))) << header;
    EXPECT_THAT(series.values, ElementsAre(DoubleEq(1.5), DoubleEq(0.25))) << header;
  }
  EXPECT_THAT(First(ReadSwing("t,x\n,cm\n0,100\n1,200\n")).values, ElementsAre(1, 2));
  EXPECT_THAT(Read("t,x\n,pixels\n0,1\n1,2\n").fault, HasSubstr("not a known unit"));
  EXPECT_THAT(Read("t,x\ns,m\ns,cm\n0,1\n1,2\n").fault, HasSubstr("column 2 has two units"));
  EXPECT_THAT(Read("t,x (m)\ns,cm\n0,1\n1,2\n").fault, HasSubstr("column 2 has two units"));
}

TEST(Measurements, ReadTimesWithColons) {
  for (const char* text :
       {"time,x\n0:00.5,1\n1:02.25,2\n", "Time (h:mm:ss);x\n00:00:00,5;1\n00:01:02,25;2\n",
        "Started 10:15 at 5 Hz\nt (min) x\n0:00.5 1\n1:02.25 2\n"}) {
    EXPECT_THAT(First(Read(text)).times, ElementsAre(0.5, 62.25)) << text;
  }
  EXPECT_THAT(First(Read("t (h),x\n0:00,1\n1:30,2\n")).times, ElementsAre(0, 5400));
  EXPECT_THAT(Read("t,x\n0:00,1\n0:75,2\n1:00,3\n").fault, HasSubstr("`0:75` is not a number"));
  EXPECT_THAT(Read("t,x\n0,1\n1,0:30\n").fault, HasSubstr("`0:30` is not a number"));
}

TEST(Measurements, TellOfRowsWithNoTime) {
  EXPECT_THAT(Read("t,x\n,1\n1,2\nNaN,3\n,\n3,4\n").notes,
              Contains("2 rows have values but no time, and were left out, the first on line 2."));
  EXPECT_THAT(Read("x,t\n1,0\n2\n3,2\n").notes,
              Contains("1 row has a value but no time, and was left out: line 3."));
}

}  // namespace
}  // namespace atwood
