// `atwood fit`, as a student runs it.

#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "client/cli/fit/rounding.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/harness/files.h"
#include "tests/harness/fits.h"
#include "tests/harness/process.h"

namespace atwood::harness {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

std::vector<Words> CellsOf(const std::string& csv) {
  std::vector<Words> rows;
  for (const std::string& line : Lines(csv)) rows.push_back(absl::StrSplit(line, ','));
  return rows;
}

class FitCommand : public testing::Test {
 protected:
  FitCommand() {
    folder.Write("spring.yaml", kSpringToFit);
    folder.Write("a.csv", SpringTable().Text());
  }
  Ended Fit(Words words) const {
    words.insert(words.begin(), {"fit", "spring.yaml"});
    return Atwood(words, {.directory = folder.path()});
  }

  ScratchDirectory folder;
};

TEST(PlusOrMinus, RoundsTheValueToItsError) {
  using cli::fit_internal::PlusOrMinus;
  EXPECT_EQ(PlusOrMinus(9.79372, 0.01234), "9.794 ± 0.012");
  EXPECT_EQ(PlusOrMinus(9.79372, 0.0996), "9.79 ± 0.10");
  EXPECT_EQ(PlusOrMinus(2.33204e-5, 2.439e-7), "(2.332 ± 0.024)e-5");
  EXPECT_EQ(PlusOrMinus(-123456, 789), "(-1.2346 ± 0.0079)e5");
  EXPECT_EQ(PlusOrMinus(1234.4, 56), "1234 ± 56");
  EXPECT_EQ(PlusOrMinus(-1e-9, 0.25), "0.00 ± 0.25");
  EXPECT_EQ(PlusOrMinus(0, 3e-7), "(0.0 ± 3.0)e-7");
  EXPECT_EQ(PlusOrMinus(1.5, 0), "1.5 ± 0");
}

TEST_F(FitCommand, FindsTheMassOfAString) {
  const std::string path = ATWOOD_FITS "/massive-string";
  const Ended ended =
      Atwood({"fit", path + ".yaml", path + ".txt", "--free", "lambda,I,x", "--format", "csv"});
  ASSERT_EQ(ended.exit_code, 0) << ended.err;
  const auto best =
      nlohmann::json::parse(Lines(ReadFile(ATWOOD_FITS "/expected.jsonl"))[0]).at("best");
  const std::vector<Words> rows = CellsOf(ended.out);
  ASSERT_EQ(rows.size(), 4);
  EXPECT_THAT(rows[0], ElementsAre("name", "value", "uncertainty", "unit"));
  EXPECT_EQ(rows[1][3], "kg/m");
  for (size_t i = 1; i < rows.size(); ++i) {
    const double value = best.at(rows[i][0])[0], error = best.at(rows[i][0])[1];
    EXPECT_NEAR(std::stod(rows[i][1]), value, 0.01 * error);
    EXPECT_NEAR(std::stod(rows[i][2]), error, 0.01 * error);
  }
}

TEST_F(FitCommand, WritesAReport) {
  const Ended ended = Fit({"a.csv", "--free", "k, x", "--free", "x'", "--sigma", "x=0.5 mm"});
  ASSERT_EQ(ended.exit_code, 0) << ended.err;
  EXPECT_THAT(ended.out, testing::ContainsRegex("k +3\\.[12][0-9]+ ± 0\\.00[0-9]+ "));
  for (const char* words : {"Correlations", "for 197 degrees of freedom", "Columns of a.csv"}) {
    EXPECT_THAT(ended.out, HasSubstr(words));
  }
  EXPECT_THAT(ended.out, Not(HasSubstr("Warning")));
}

TEST_F(FitCommand, LeavesEmptyWhatTheDataDoNotDetermine) {
  const Ended csv = Fit({"a.csv", "--free", "k,m,x", "--format", "csv"});
  ASSERT_EQ(csv.exit_code, 0) << csv.err;
  EXPECT_THAT(CellsOf(csv.out).at(2), ElementsAre("m", "", "", "kg"));
  EXPECT_THAT(csv.err, HasSubstr("Warning: "));
  const auto json =
      nlohmann::json::parse(Fit({"a.csv", "--free", "k,m,x", "--format", "json"}).out);
  EXPECT_TRUE(json["values"][0]["value"].is_null());
  EXPECT_NEAR(json["values"][2]["value"].get<double>(), 0.05, 3e-4);
  EXPECT_EQ(json["warnings"][0]["kind"], "undetermined");
}

TEST_F(FitCommand, TellsTablesApartAndWritesResidualsAndMotion) {
  folder.Write("=b.csv", SpringTable{.start = 7, .amplitude = 0.03, .seed = 2}.Text());
  const Ended ended = Fit({"a.csv", "=b.csv", "--free", "k,x", "--zero", "0", "--zero", "7",
                           "--format", "csv", "--residuals", "r.csv", "--motion", "m.csv"});
  ASSERT_EQ(ended.exit_code, 0) << ended.err;
  const std::vector<Words> rows = CellsOf(ended.out);
  EXPECT_EQ(rows.at(2)[0], R"csv("x (a.csv)")csv");
  EXPECT_EQ(rows.at(3)[0], R"csv("x (=b.csv)")csv");
  EXPECT_NEAR(std::stod(rows[3][1]), 0.03, 3e-4);
  const std::vector<Words> residuals = CellsOf(ReadFile(folder.path() + "/r.csv"));
  ASSERT_EQ(residuals.size(), 401);
  EXPECT_NE(residuals[201][0][0], '=');
  EXPECT_NEAR(std::stod(residuals[201][5]), std::stod(rows[3][1]), 1e-9);
  EXPECT_NEAR(std::stod(CellsOf(ReadFile(folder.path() + "/m.csv")).at(1)[3]),
              std::stod(rows[2][1]), 1e-9);
}

TEST_F(FitCommand, TakesAColumnAUnitAndAWindow) {
  folder.Write("c.csv",
               SpringTable{.amplitude = 5, .sigma = 0.05, .headings = "t,\x1b[31mred"}.Text());
  const Ended ended = Fit(
      {"c.csv", "--free", "k,x", "--column", "x=2", "--unit", "x=cm", "--from", "1", "--to", "2s"});
  ASSERT_EQ(ended.exit_code, 0) << ended.err;
  EXPECT_THAT(ended.out, testing::ContainsRegex("x +0\\.0(49|50)"));
  EXPECT_THAT(ended.out, HasSubstr("over 41 measurements"));
  EXPECT_THAT(ended.out + ended.err, Not(HasSubstr("\x1b")));
}

TEST_F(FitCommand, PrintsNoNumbersAfterAFailedSearch) {
  // No value of x takes the motion as far as the table goes.
  folder.Write("spring.yaml",
               "coordinates: [x]\nlagrangian: x'^2/2 + x^2/(0.5 - t)^4\n"
               "initial: {x: 0.04}\n");
  for (const char* format : {"text", "csv"}) {
    const Ended ended = Fit({"a.csv", "--free", "x", "--format", format});
    EXPECT_EQ(ended.exit_code, 1) << ended.err;
    EXPECT_EQ(ended.out, "");
    EXPECT_THAT(ended.err, HasSubstr("atwood: no fit: "));
  }
}

TEST_F(FitCommand, NamesTheCauseOfBadInput) {
  const auto expect = [&](const Words& words, const std::string& cause) {
    const Ended ended = Fit(words);
    EXPECT_EQ(ended.exit_code, 2) << cause;
    EXPECT_THAT(ended.err, HasSubstr(cause));
    EXPECT_THAT(ended.err, Not(HasSubstr(" | ")));  // No line of the model is at fault.
  };
  folder.Write("bad.csv", "t,x\n0,1\n1,2\n2,oops\n3,4\n");
  expect({"a.csv"}, "--free");
  expect({"--free", "k"}, "DATA");
  expect({"none.csv", "--free", "k"}, "cannot read `none.csv`");
  expect({"bad.csv", "--free", "k"}, "bad.csv:4");
  expect({"a.csv", "--free", "k", "--sigma", "x"}, "--sigma takes NAME=VALUE");
  expect({"a.csv", "--free", "k", "--zero", "0", "--zero", "1"}, "once for each table");
  expect({"a.csv", "--free", "k", "--residuals", "./a.csv"}, "would overwrite");
  expect({"-", "-", "--free", "k"}, "standard input");
}

}  // namespace
}  // namespace atwood::harness
