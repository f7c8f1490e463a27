// What the CLI prints, and the status that it ends with.

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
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
using ::testing::MatchesRegex;
using ::testing::Not;
using Json = nlohmann::json;

Ended RunText(const std::string& model, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {"run", "-"});
  return Atwood(options, {.input = model});
}

std::vector<double> Times(const std::string& until, const std::string& every) {
  const Ended run = RunText(kOscillator, {"--format", "csv", "--until", until, "--every", every});
  return Csv::Parse(run.out).columns["t"];
}

TEST(CliOutput, CsvReadsBackToTheServersDoubles) {
  const TestServer server;
  v1::SimulateRequest request = TextRun(kOscillator);
  request.set_frame_interval(1e-3);
  const Recording sent = Record(*server.Connect().Simulate(request));
  const Ended run =
      RunText(kOscillator, {"--every", "1e-3", "--format", "csv", "--server", server.address()});

  EXPECT_EQ(run.exit_code, 0);
  const Csv csv = Csv::Parse(run.out);
  ASSERT_THAT(csv.names,
              ElementsAre("t", "x", "x'", "energy", "energy_drift", "force", "amplitude"));
  for (size_t i = 0; i < csv.names.size(); ++i) {
    EXPECT_EQ(csv.columns.at(csv.names[i]), sent.columns[i]) << csv.names[i];
  }
}

TEST(CliOutput, TheLastRowIsAtTheEndTimeAndIsNotRepeated) {
  EXPECT_THAT(Times("1.25", "0.5"), ElementsAre(0, 0.5, 1, 1.25));
  EXPECT_THAT(Times("1", "0.5"), ElementsAre(0, 0.5, 1));
  EXPECT_THAT(Times("0", "0.5"), ElementsAre(0));
  EXPECT_EQ(Times("0.3", "0.1").size(), 4);
}

TEST(CliOutput, JsonlHasEveryRecordInOrderOfTime) {
  const std::vector<std::string> options = {"--until", "20", "--every", "0.005", "--format"};
  const auto in_format = [&](const std::string& format) {
    std::vector<std::string> all = options;
    all.push_back(format);
    return RunText(kOscillator, all).out;
  };
  std::vector<Json> records;
  for (const std::string& line : Lines(in_format("jsonl"))) records.push_back(Json::parse(line));

  std::string order;
  std::vector<double> times;
  std::vector<double> positions;
  for (const Json& record : records) {
    const std::string type = record.at("type");
    order += type[0];
    if (record.contains("t")) times.push_back(record.at("t"));
    if (type == "event") {
      EXPECT_NEAR(record.at("values").at("x").get<double>(), 0, 1e-13);
    } else if (type == "frame") {
      positions.push_back(record.at("values").at("x"));
      EXPECT_LT(record.at("invariant_drifts").at("amplitude").get<double>(), 1e-13);
    }
  }
  EXPECT_THAT(order, MatchesRegex("h(f+e){19}f+s"));
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_EQ(positions, Csv::Parse(in_format("csv")).columns["x"]);
  EXPECT_EQ(records.front().at("columns").at(2).dump(),
            R"({"kind":"rate","name":"x'","unit":"m/s"})");
  EXPECT_EQ(records.back().at("outcome").dump(), R"("completed")");
  EXPECT_EQ(records.back().at("event_counts").dump(),
            R"([{"count":19,"kind":"crossing","name":"center"}])");
}

TEST(CliOutput, TheTableIsAlignedUnderNamesAndUnits) {
  for (const char* start : {"x=0.5", "x=-3e5", "x=1e-120"}) {
    const std::vector<std::string> lines = Lines(RunText(kOscillator, {"--set", start}).out);
    ASSERT_GT(lines.size(), 100);
    EXPECT_THAT(lines[0], MatchesRegex(" *t +x +x' +energy +energy_drift +force +amplitude"));
    EXPECT_THAT(lines[1], ContainsRegex(R"(^ *\[s\] )"));
    for (size_t i = 2; i < lines.size(); ++i) ASSERT_EQ(lines[i].size(), lines[0].size());
  }
}

TEST(CliOutput, TheSummarySaysWhyAndWhenAndEndsWithTheDrift) {
  const Ended run = Atwood({"run", "atwood"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(run.err, ContainsRegex("ended at t = 1.10656667034[0-9]* s: .*`m2_at_pulley`"));
  EXPECT_THAT(run.err, ContainsRegex("[0-9] steps?"));
  EXPECT_THAT(Lines(run.err).back(), ContainsRegex("energy drift .* relative to its initial"));
}

TEST(CliOutput, TheSummarySaysWhenDriftHasAnotherBasis) {
  const Ended run = RunText(R"(coordinates: [x, y]
kinetic: (x'^2 + y'^2)/2
potential: 3*y
initial: {x: 1, y: 0}
duration: 1
invariants: {momentum: x'}
)");
  EXPECT_THAT(run.err, ContainsRegex("energy drift [^\n]*relative to the energy scale"));
  EXPECT_THAT(run.err, ContainsRegex("momentum drift [^\n]*absolute"));
}

TEST(CliOutput, TheSummaryCountsAllEventsAndListsAHundred) {
  const Ended run = RunText(kOscillator, {"--until", "200"});
  EXPECT_THAT(run.err, HasSubstr("The first 100 of 191 events"));
  EXPECT_THAT(run.err, ContainsRegex("event center +191 times"));
  EXPECT_THAT(Lines(run.err),
              testing::Contains(MatchesRegex("  t = .* center  (rising|falling)")).Times(100));
}

TEST(CliOutput, ASingularityFailsAfterItsGoodFrames) {
  const Ended run = RunText(kBlowUp, {"--every", "0.125", "--format", "csv"});
  EXPECT_EQ(run.exit_code, 1);
  const Csv csv = Csv::Parse(run.out);
  EXPECT_NEAR(csv.columns.at("x").at(7), 8, 1e-11);
  EXPECT_THAT(run.out, Not(ContainsRegex("nan|inf")));
  EXPECT_THAT(Lines(run.err).back(), MatchesRegex("atwood: the run failed at t = .* s: .+"));
}

TEST(CliOutput, AnIterationThatCannotConvergeFails) {
  const Ended run = RunText(kOscillator, {"--method", "glrk4", "--step", "50", "--until", "100"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(Lines(run.err).back(), HasSubstr("converge"));
}

TEST(CliOutput, ModelsListsTheCatalogAndDescribesOne) {
  EXPECT_THAT(Atwood({"models"}).out, ContainsRegex("\nswinging-atwood +Swinging Atwood machine"));
  const Ended model = Atwood({"models", "-", "--set", "m=3 kg"}, {.input = kOscillator});
  EXPECT_EQ(model.exit_code, 0);
  for (const char* line :
       {"  m  3 kg\n", "  x   50 cm = 0.5 m\n", "  stiff  k = 72 N/m\n", "Events\n  center\n"}) {
    EXPECT_THAT(model.out, HasSubstr(line));
  }
  EXPECT_THAT(model.out, ContainsRegex("\n  x' +m/s +rate\n"));
}

TEST(CliOutput, DeriveWritesTextOrLatex) {
  const Ended text = Atwood({"derive", "swinging-atwood"});
  EXPECT_EQ(text.exit_code, 0);
  EXPECT_THAT(text.out, ContainsRegex("L = .*\n  r: [^\n]*r''[^\n]*\n  theta: [^\n]*theta''"));
  EXPECT_THAT(Atwood({"derive", "swinging-atwood", "--format", "latex"}).out,
              MatchesRegex(R"(\\begin\{gather\*\}.*\\ddot\{\\theta\}.*\\end\{gather\*\}.)"));
}

TEST(CliOutput, AChainIsDerivedInBriefAndItsMomentumIsMeasured) {
  std::string names = "x1", lagrangian = "x1'^2/2", initial = "x1: 0, x1': 3";
  for (int i = 2; i <= 20; ++i) {
    absl::StrAppend(&names, ", x", i);
    absl::StrAppend(&lagrangian, " + x", i, "'^2/2 - (x", i, " - x", i - 1, ")^2/2");
    absl::StrAppend(&initial, ", x", i, ": 0");
  }
  const std::string chain = absl::StrCat("coordinates: [", names, "]\nlagrangian: ", lagrangian,
                                         "\ninitial: {", initial, "}\nduration: 5\n");
  const std::string text = Atwood({"derive", "-"}, {.input = chain}).out;
  EXPECT_THAT(text, ContainsRegex(
                        "\n  x2: [^\n]*\n +… and 16 more like it, up to\n  x19: [^\n]*\n  x20: "));
  EXPECT_THAT(text, HasSubstr("x20' is conserved: shifting x1, x2, … and x20 together.\n"));
  EXPECT_THAT(Atwood({"derive", "-", "--format", "json"}, {.input = chain}).out,
              HasSubstr(R"({"coordinate":"x7","velocity":{"text":"x7' = p_x7")"));
  EXPECT_THAT(Atwood({"run", "-"}, {.input = chain}).err,
              ContainsRegex("\n  P drift +[^ ]+ at most, relative to its initial value 3\n"));
}

TEST(CliOutput, ControlCharactersInAModelAreNeverPrinted) {
  const std::string model =
      absl::StrCat(R"(title: "a\e[2Jb\u009bc")", "\n", R"(description: "\e]0;x\a")", "\n", kBlowUp);
  const std::vector<std::vector<std::string>> commands = {
      {"models", "-"},           {"derive", "-"}, {"run", "-", "--format", "jsonl"},
      {"run", "no\x1b[2J.yaml"}, {"run\x1b[2J"},  {"run", "-", "--preset", "\x1b[2J"}};
  for (const auto& command : commands) {
    const Ended ended = Atwood(command, {.input = model});
    EXPECT_THAT(ended.out + ended.err, HasSubstr("[2J"));
    EXPECT_THAT(ended.out + ended.err, Not(ContainsRegex("\x1b|\a|\xC2\x9B")));
  }
}

}  // namespace
}  // namespace atwood::harness
