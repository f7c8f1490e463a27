// What the instruments print, and the status that they end with.

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/harness/files.h"
#include "tests/harness/models.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Arguments = std::vector<std::string>;
using Json = nlohmann::json;
using Row = std::map<std::string, std::string>;

Ended Cli(Arguments arguments, const Arguments& more, const std::string& input = "") {
  arguments.insert(arguments.end(), more.begin(), more.end());
  return Atwood(arguments, {.input = input});
}

// The rows of the command's CSV, by the names of its columns.
std::vector<Row> CsvRows(const Arguments& arguments, const std::string& input = "") {
  const Ended ended = Cli(arguments, {"--format", "csv"}, input);
  EXPECT_EQ(ended.exit_code, 0) << ended.err;
  const std::vector<std::string> lines = Lines(ended.out);
  const std::vector<std::string> names = absl::StrSplit(lines.at(0), ',');
  std::vector<Row> rows(lines.size() - 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::vector<std::string> cells = absl::StrSplit(lines[i + 1], ',');
    for (size_t j = 0; j < cells.size(); ++j) rows[i][names.at(j)] = cells[j];
    EXPECT_EQ(rows[i].size(), names.size()) << "a cell is missing, or two columns share a name";
  }
  return rows;
}

double Number(const Row& row, const std::string& name) { return std::stod(row.at(name)); }

std::vector<Json> Records(const Arguments& arguments, const std::string& input = "") {
  std::vector<Json> records;
  for (const std::string& line : Lines(Cli(arguments, {"--format", "jsonl"}, input).out)) {
    records.push_back(Json::parse(line));
  }
  return records;
}

TEST(InstrumentOutput, TablesAndCsvAreTheSameBytesOnOneWorkerAndOnTwo) {
  const TestServer one(1), two(2);
  const std::vector<Arguments> commands = {
      {"sweep", "-", "--vary", "a=-2:2:21", "--vary", "m=0:3:7"},
      {"sweep", "swinging-atwood", "--vary", "M=0.5:10:100", "--until", "20", "--lyapunov"},
      {"poincare", "swinging-atwood", "--section", "theta=0", "--starts", "12", "--until", "300"}};
  for (const Arguments& command : commands) {
    for (const char* format : {"table", "csv"}) {
      const Ended first = Cli(command, {"--format", format, "--server", one.address()}, kManyFates);
      const Ended second =
          Cli(command, {"--format", format, "--server", two.address()}, kManyFates);
      EXPECT_EQ(first.exit_code, 0) << first.err;
      EXPECT_GT(Lines(first.out).size(), 100);
      EXPECT_TRUE(first.out == second.out) << command[0] << " " << command[1] << " as " << format;
    }
  }
}

TEST(InstrumentOutput, ASweepMarksWhatRoundOffHasDecided) {
  const Arguments sweep = {"sweep", "double-pendulum", "--vary=theta1=0.1,2", "--until=60",
                           "--lyapunov"};
  const std::vector<Row> rows = CsvRows(sweep);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[0].at("round_off"), "");
  EXPECT_EQ(Number(rows[0], "lyapunov_exponent"), 0);
  EXPECT_EQ(rows[1].at("round_off"), "decided");
  EXPECT_GT(Number(rows[1], "lyapunov_exponent"), 2 * Number(rows[1], "lyapunov_uncertainty"));

  const Ended table = Cli(sweep, {});
  EXPECT_EQ(std::ranges::count(table.out, '~'), 4);
  EXPECT_THAT(table.err, ContainsRegex("round-off +has decided the final values of 1 point"));
  EXPECT_EQ(Records(sweep).at(2).at("round_off_columns").dump(),
            R"(["theta1","theta2","theta1'","theta2'"])");
}

TEST(InstrumentOutput, EveryFateOfAPointIsARow) {
  const Arguments sweep = {"sweep", "-", "--vary", "m=1.5,0", "--vary", "a=-1,1,2"};
  const std::vector<Row> rows = CsvRows(sweep, kManyFates);
  std::vector<std::string> fates;
  fates.reserve(rows.size());
  for (const Row& row : rows) fates.push_back(row.at("outcome") + " " + row.at("stop"));
  ASSERT_THAT(fates, ElementsAre("completed ", "stopped at_wall", "singularity ", "bad_start ",
                                 "bad_start ", "bad_start "));
  EXPECT_EQ(Number(rows[0], "end_time"), 6);
  EXPECT_NEAR(Number(rows[1], "final_x"), 2, 1e-12);
  EXPECT_EQ(rows[3].at("final_x"), "");

  const Ended table = Cli(sweep, {}, kManyFates);
  const std::vector<std::string> lines = Lines(table.out);
  for (size_t i = 2; i < lines.size(); ++i) EXPECT_EQ(lines[i].size(), lines[0].size());
  EXPECT_THAT(table.err, ContainsRegex("bad_start +3 points, such as at m = 0, a = -1: .*mass"));

  const std::vector<Json> records = Records(sweep, kManyFates);
  ASSERT_EQ(records.size(), 8);
  for (size_t i = 1; i < 7; ++i) {
    const Row& row = rows.at(records[i].at("index"));
    EXPECT_EQ(records[i].at("outcome").get<std::string>(), row.at("outcome"));
    EXPECT_EQ(records[i].at("end_time").get<double>(), Number(row, "end_time"));
    EXPECT_EQ(records[i].at("at").at("a").get<double>(), Number(row, "a"));
  }
}

TEST(InstrumentOutput, AddedColumnsGiveWayToTheModelsNames) {
  constexpr char kModel[] = R"(parameters: {outcome: 1, final_start: 2}
coordinates: [start]
lagrangian: outcome*start'^2/2 - final_start*start^2/2
initial: {start: 1}
duration: 10
outputs: {error_estimate: 7, error_estimate_: 8}
)";
  const Row point =
      CsvRows({"sweep", "-", "--vary", "outcome=3", "--vary", "final_start=12"}, kModel).at(0);
  EXPECT_EQ(point.at("outcome"), "3");
  EXPECT_EQ(point.at("outcome_"), "completed");
  EXPECT_NEAR(Number(point, "final_start_"), std::cos(20), 1e-12);

  EXPECT_EQ(CsvRows({"poincare", "-", "--section", "start = 0"}, kModel).at(0).at("start_"), "0");
  const Row frame = CsvRows({"run", "-", "--trust"}, kModel).back();
  EXPECT_EQ(frame.at("error_estimate"), "7");
  EXPECT_LT(Number(frame, "error_estimate__"), 1e-10);
}

TEST(InstrumentOutput, TrustAddsOneLastColumnAndALineOfTheSummary) {
  const Arguments run = {"run", "double-pendulum", "--until", "60"};
  const Ended plain = Cli(run, {"--format", "csv"});
  const Ended trusted = Cli(run, {"--format", "csv", "--trust"});
  std::string without_last;
  for (const std::string& line : Lines(trusted.out)) {
    absl::StrAppend(&without_last, line.substr(0, line.rfind(',')), "\n");
  }
  EXPECT_EQ(without_last, plain.out);
  EXPECT_THAT(plain.err, Not(HasSubstr("trusted")));
  EXPECT_THAT(trusted.err, ContainsRegex("trusted until +t = [0-9.]+ s, when"));

  const std::vector<Json> records = Records({"run", "double-pendulum", "--until", "60", "--trust"});
  const double until = records.back().at("trust").at("trusted_until");
  std::vector<double> errors;
  for (const Json& record : records) {
    if (record.at("type") != "frame") continue;
    errors.push_back(record.at("values").at("error_estimate"));
    if (record.at("t").get<double>() < until) {
      EXPECT_LE(errors.back(), 1e-6);
    }
  }
  EXPECT_EQ(errors, Csv::Parse(trusted.out).columns["error_estimate"]);
}

TEST(InstrumentOutput, ASectionHasTheCrossingsOfItsDirectionAtItsEnergy) {
  // With 9 J the oscillator passes its centre at 3 m/s.
  const std::map<std::string, std::vector<double>> rates = {
      {"rising", {3, 3}}, {"falling", {-3, -3}}, {"both", {3, -3}}};
  for (const auto& [direction, expected] : rates) {
    const std::vector<Row> rows =
        CsvRows({"poincare", "-", "--energy", "9 J", "--vary", "x=-0.5,-0.25", "--adjust", "x'",
                 "--crossings", "2", "--direction", direction},
                kOscillator);
    ASSERT_EQ(rows.size(), 4);
    for (int i = 0; i < 4; ++i) {
      EXPECT_EQ(rows[i].at("start"), i < 2 ? "0" : "1");
      EXPECT_NEAR(Number(rows[i], "x'"), expected[i % 2], 1e-12) << direction;
    }
  }
}

TEST(InstrumentOutput, AStartThatCannotHaveTheEnergyIsReportedAndTheRestGoOn) {
  const Arguments section = {"poincare", "-", "--vary", "x=0.9,0.25", "--adjust", "x'"};
  const Ended table = Cli(section, {}, kOscillator);
  EXPECT_EQ(table.exit_code, 0);
  EXPECT_THAT(table.err, ContainsRegex("bad_start +1 start, start 0: "));
  for (const Json& record : Records(section, kOscillator)) {
    if (record.at("type") == "crossing") {
      EXPECT_EQ(record.at("start").get<int>(), 1);
    } else if (record.at("type") == "orbit" && record.at("start") == 1) {
      EXPECT_EQ(record.at("initial_values").at("x").get<double>(), 0.25);
    }
  }
}

TEST(InstrumentOutput, ASingularityFailsACommandThatHasNoOtherRun) {
  EXPECT_EQ(Cli({"poincare", "-", "--section", "x = 2"}, {}, kBlowUp).exit_code, 1);
  EXPECT_EQ(Cli({"lyapunov", "-"}, {}, kBlowUp).exit_code, 1);
  EXPECT_EQ(Cli({"compare", "-"}, {}, kBlowUp).exit_code, 0);
}

TEST(InstrumentOutput, LyapunovSaysWhetherItsExponentIsClearOfZero) {
  const Arguments chaotic = {"lyapunov", "swinging-atwood-chaotic", "--until", "1000", "--every",
                             "100"};
  EXPECT_THAT(Cli(chaotic, {}).err,
              ContainsRegex("exponent +0.[0-9]+ ± .*Lyapunov time .* factor of e"));
  for (const char* regular : {"swinging-atwood", "atwood"}) {
    EXPECT_THAT(Cli({"lyapunov", regular}, {"--until", "1000"}).err,
                HasSubstr("cannot tell the exponent from zero"));
  }

  const std::vector<Row> rows = CsvRows(chaotic);
  ASSERT_EQ(rows.size(), 10);
  const Json summary = Records(chaotic).back();
  EXPECT_EQ(summary.at("exponent").get<double>(), Number(rows.back(), "exponent"));
  EXPECT_EQ(summary.at("lyapunov_time").get<double>(), 1 / Number(rows.back(), "exponent"));
}

TEST(InstrumentOutput, ModesGiveTheFrequencyInEveryGuise) {
  const std::vector<Row> rows = CsvRows({"modes", "-"}, kOscillator);
  ASSERT_EQ(rows.size(), 1);
  EXPECT_NEAR(Number(rows[0], "angular_frequency"), 3, 1e-12);
  EXPECT_NEAR(Number(rows[0], "frequency"), 1.5 / std::numbers::pi, 1e-12);
  EXPECT_NEAR(Number(rows[0], "period"), std::numbers::pi / 1.5, 1e-12);
  EXPECT_NEAR(Number(rows[0], "equilibrium_x"), 0, 1e-12);
  EXPECT_EQ(Records({"modes", "-"}, kOscillator).at(1).at("period").get<double>(),
            Number(rows[0], "period"));
  EXPECT_THAT(Cli({"modes", "-"}, {}, kOscillator).out,
              ContainsRegex("is stable.*ω +3 rad/s\n.*period +2.094395 s\n.*shape: x +1\n"));
  EXPECT_THAT(Cli({"modes", "-"}, {"--set", "k=-18"}, kOscillator).out,
              ContainsRegex("is unstable.*growth rate +3 1/s: it doubles in 0.231"));
}

TEST(InstrumentOutput, AComparisonShowsEachMethodsOrder) {
  const std::vector<Row> rows = CsvRows(
      {"compare", "-", "--step", "0.02", "--methods", "glrk4,glrk4:10ms,verlet,verlet:0.01,auto"},
      kOscillator);
  ASSERT_EQ(rows.size(), 5);
  EXPECT_EQ(rows[0].at("steps"), "100");
  EXPECT_NEAR(Number(rows[0], "distance") / Number(rows[1], "distance"), 16, 0.1);
  EXPECT_NEAR(Number(rows[2], "distance") / Number(rows[3], "distance"), 4, 0.1);
  EXPECT_EQ(rows[4].at("step"), "");
  EXPECT_LT(Number(rows[4], "amplitude_drift"), 1e-13);
  EXPECT_FALSE(
      CsvRows({"compare", "-", "--methods", "rk4"}, kOscillator).at(0).contains("distance"));
}

TEST(InstrumentOutput, TheDefaultMethodsSuitTheModel) {
  for (const char* model : {"pendulum", "pendulum-cartesian", "rolling-disk", "bouncing-ball"}) {
    const std::vector<Row> rows = CsvRows({"compare", model, "--until", "1", "--step", "1ms"});
    EXPECT_GE(rows.size(), 4);
    for (const Row& row : rows) EXPECT_EQ(row.at("outcome"), "completed") << model;
  }
}

TEST(InstrumentOutput, ControlCharactersInAModelAreNeverPrinted) {
  const std::string model = absl::StrCat(R"(title: "a\e[2Jb\u009bc")", "\n", kManyFates);
  const std::vector<Arguments> commands = {{"modes", "-", "--set", "x=0", "--set", "x'=0"},
                                           {"sweep", "-", "--vary", "a=1", "--format", "jsonl"},
                                           {"sweep", "-", "--vary", "\x1b[2J=1"},
                                           {"poincare", "-", "--section", "\x1b[2J"},
                                           {"compare", "-", "--methods", "\x1b[2J"}};
  for (const Arguments& command : commands) {
    const Ended ended = Cli(command, {}, model);
    EXPECT_THAT(ended.out + ended.err, HasSubstr("[2J"));
    EXPECT_THAT(ended.out + ended.err, Not(ContainsRegex("\x1b|\xC2\x9B")));
  }
}

}  // namespace
}  // namespace atwood::harness
