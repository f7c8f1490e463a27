// Independent calculations, against the whole product: the CLI, a socket, the server and the core.
// tests/data/README.md says where the numbers come from.

#include <algorithm>
#include <cmath>
#include <ostream>
#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/harness/files.h"
#include "tests/harness/process.h"

namespace atwood::harness {
namespace {

using Json = nlohmann::json;

constexpr char kReference[] = ATWOOD_SOURCE_DIR "/tests/data/reference/";
constexpr double kInstantTolerance = 1e-10;  // Seconds.

struct Case {
  std::string name;
  std::string every;
  double tolerance = 0;
  // Of a problem whose end alone is known.
  Json final_values;
  std::string source, file;
};

void PrintTo(const Case& test, std::ostream* out) { *out << test.name; }

std::string CaseName(const testing::TestParamInfo<Case>& info) {
  return absl::StrReplaceAll(info.param.name, {{"-", "_"}});
}

std::vector<Case> ReferenceCases() {
  const std::vector<std::string> lines = Lines(ReadFile(std::string(kReference) + "cases.tsv"));
  std::vector<Case> cases;
  for (size_t i = 1; i < lines.size(); ++i) {
    const std::vector<std::string> fields = absl::StrSplit(lines[i], '\t');
    cases.push_back({.name = fields[0], .every = fields[1], .tolerance = std::stod(fields[2])});
  }
  return cases;
}

std::vector<Case> CasesIn(const std::string& data) {
  const std::string folder = ATWOOD_SOURCE_DIR "/tests/data/" + data + "/";
  std::vector<Case> cases;
  for (const std::string& line : Lines(ReadFile(folder + "expected.jsonl"))) {
    const Json problem = Json::parse(line);
    const std::string name = problem.at("name");
    cases.push_back({.name = name,
                     .tolerance = problem.at("tolerance"),
                     .final_values = problem.at("final"),
                     .source = problem.at("source"),
                     .file = folder + name + ".yaml"});
  }
  return cases;
}

Csv RunCsv(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"run", "--format", "csv"});
  const Ended run = Atwood(arguments);
  EXPECT_EQ(run.exit_code, 0) << run.err;
  return Csv::Parse(run.out);
}

void ExpectMatch(const Csv& got, const Csv& want, double tolerance) {
  for (const auto& [name, wanted] : want.columns) {
    ASSERT_TRUE(got.columns.contains(name)) << name;
    const std::vector<double>& column = got.columns.at(name);
    ASSERT_EQ(column.size(), wanted.size());
    double scale = 1;
    for (const double value : wanted) scale = std::max(scale, std::abs(value));
    for (size_t row = 0; row < wanted.size(); ++row) {
      ASSERT_NEAR(column[row], wanted[row], tolerance * scale) << name << " in row " << row;
    }
  }
}

class Reference : public testing::TestWithParam<Case> {
 protected:
  const Case& test = GetParam();
  const Csv want = Csv::Parse(ReadFile(kReference + test.name + ".csv"));
};

TEST_P(Reference, ByFile) {
  Csv got = RunCsv({kReference + test.name + ".yaml", "--every", test.every});
  ExpectMatch(got, want, test.tolerance);
  EXPECT_LE(std::ranges::max(got.columns.at("energy_drift")), test.tolerance);
  std::erase(got.names, "energy_drift");
  EXPECT_EQ(got.names, want.names);
}

TEST_P(Reference, ByCatalogName) {
  ExpectMatch(RunCsv({test.name, "--every", test.every}), want, test.tolerance);
}

INSTANTIATE_TEST_SUITE_P(Cases, Reference, testing::ValuesIn(ReferenceCases()), CaseName);

class KnownEnd : public testing::TestWithParam<Case> {};

TEST_P(KnownEnd, IsReached) {
  const Case& test = GetParam();
  SCOPED_TRACE(test.source);
  const Csv got = RunCsv({test.file});
  for (const auto& [name, value] : test.final_values.items()) {
    const double want = value;
    EXPECT_NEAR(got.columns.at(name).back(), want, test.tolerance * std::max(1.0, std::abs(want)))
        << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Published, KnownEnd, testing::ValuesIn(CasesIn("published")), CaseName);
INSTANTIATE_TEST_SUITE_P(Nonsmooth, KnownEnd, testing::ValuesIn(CasesIn("nonsmooth")), CaseName);
INSTANTIATE_TEST_SUITE_P(Bodies, KnownEnd, testing::ValuesIn(CasesIn("bodies")), CaseName);
INSTANTIATE_TEST_SUITE_P(Friction, KnownEnd, testing::ValuesIn(CasesIn("friction")), CaseName);

// Checks the times of the stop or event called `name`, in the catalogue's model and in the file.
void ExpectInstants(const std::string& model, const std::string& name,
                    const std::vector<double>& want, const std::string& preset = "",
                    const std::string& kind = "crossing") {
  for (const std::string& source : {model, kReference + model + ".yaml"}) {
    SCOPED_TRACE(source);
    std::vector<std::string> arguments = {"run", source, "--format", "jsonl"};
    if (!preset.empty()) arguments.insert(arguments.end(), {"--preset", preset});
    std::vector<double> got;
    for (const std::string& line : Lines(Atwood(arguments).out)) {
      const Json record = Json::parse(line);
      const std::string type = record.at("type");
      if (type == "event" && record.at("name") == name && record.at("kind") == kind) {
        got.push_back(record.at("t"));
      }
      if (type == "summary" && record.at("stop") == name) got.push_back(record.at("end_time"));
    }
    ASSERT_EQ(got.size(), want.size());
    for (size_t i = 0; i < want.size(); ++i) EXPECT_NEAR(got[i], want[i], kInstantTolerance);
  }
}

TEST(Instants, ArrivalWithAMassiveAndAMasslessString) {
  ExpectInstants("atwood-massive-string", "m2_at_pulley", {1.18136824865498});
  ExpectInstants("atwood-massive-string", "m2_at_pulley", {2.16350540151067}, "high_start");
  ExpectInstants("atwood-massive-pulley", "m2_at_pulley", {1.11186550353862});
  ExpectInstants("atwood-massive-pulley", "m2_at_pulley", {1.47085980685739}, "high_start");
}

TEST(Instants, Stops) {
  ExpectInstants("atwood", "m2_at_pulley", {1.10656667034498});
  ExpectInstants("sliding-rope", "end_1_at_pulley", {1.71190494923194});
  ExpectInstants("swinging-atwood-crash", "bob_at_pulley", {0.637491385170584});
  ExpectInstants("swinging-atwood-runaway", "counterweight_at_pulley", {3.80462846165598});
}

TEST(Instants, Events) {
  ExpectInstants("pendulum", "bottom",
                 {1.22338106852637, 3.67014320557911, 6.11690534263186, 8.56366747968460});
  ExpectInstants("kepler", "apoapsis", {3.14159265358979, 9.42477796076938, 15.7079632679490});
}

TEST(Instants, ReleasesAndImpacts) {
  ExpectInstants("slack-string", "string", {0.506905354754254, 1.97732974653907, 3.21832540591028},
                 "", "release");
  ExpectInstants("slack-string", "string", {1.22286560259386, 2.39205023614813, 3.58203124502544},
                 "", "impact");
  ExpectInstants("bead-off-sphere", "surface", {0.731294865970823}, "", "release");
  ExpectInstants("bead-off-sphere", "ground", {1.14918682347408});
  ExpectInstants("bouncing-ball", "floor",
                 {0.451523640985731, 1.17396146656290, 1.75191172702464, 2.21427193539402,
                  2.58416010208954, 2.88007063544594},
                 "", "impact");
}

TEST(Impacts, AreStreamedWithTheStateBeforeAndAfter) {
  const Ended run =
      Atwood({"run", "bouncing-ball", "--until", "0.5", "--every", "1", "--format", "jsonl"});
  const std::vector<std::string> lines = Lines(run.out);
  ASSERT_EQ(lines.size(), 5);
  const Json impact = Json::parse(lines[2]), summary = Json::parse(lines[4]);
  const double speed = std::sqrt(2 * 9.81);
  EXPECT_NEAR(impact.at("values_before").at("y'"), -speed, 1e-14);
  EXPECT_NEAR(impact.at("values").at("y'"), 0.8 * speed, 1e-14);
  EXPECT_NEAR(impact.at("impulse"), 0.2 * 1.8 * speed, 1e-14);
  EXPECT_NEAR(summary.at("impact_loss"), 0.36 * 0.2 * 9.81, 1e-14);
  EXPECT_EQ(summary.at("violations").at(0).at("name"), "floor");
  EXPECT_NE(run.err.find("largest violation"), std::string::npos);
}

}  // namespace
}  // namespace atwood::harness
