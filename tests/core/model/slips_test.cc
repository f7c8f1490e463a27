// Slips of the hand in a model's text: in its YAML, and between a number and its unit.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <tuple>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/grading/grader.h"
#include "core/model/catalog.h"
#include "core/model/reader/model_reader.h"
#include "core/model/values.h"
#include "core/yaml/yaml_slips.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr char kBob[] = R"(title: A bob
description: |
  It swings: [to and fro.
parameters:
  m: 1 kg
  l: 2 m
  g: 9.81 m/s^2
coordinates: [theta]
particles:
  bob:
    mass: m
    position: [l*sin(theta), -l*cos(theta)]
gravity: [0, -g]
potential: 0*theta'
initial: {theta: 20 deg}
outputs:
  rate: theta'
duration: 1 s
)";

std::string BobWith(absl::string_view right, absl::string_view wrong) {
  return absl::StrReplaceAll(kBob, {{right, wrong}});
}

TEST(YamlSlips, AreReportedWhereTheyWereMade) {
  const std::tuple<const char*, const char*, const char*, const char*> cases[] = {
      {"title:", "title", "1:1", "a colon is missing after `title`"},
      {"parameters:", "parameters", "4:1", "a colon is missing"},
      {"m: 1", "m 1", "5:3", "a colon is missing after `m`"},
      {"m: 1", "m:1", "5:3", "needs a space"},
      {"l: 2", "l 2", "6:3", "`l"},
      {"g: 9", "g 9", "7:3", "`g"},
      {"coordinates:", "coordinates", "8:1", "coordinates"},
      {"bob:", "bob", "10:3", "a colon is missing after `bob`"},
      {"initial:", "initial", "15:1", "initial"},
      {"  m: 1", " m: 1", "5:2", "indentation of `m`"},
      {"  m: 1", "   m: 1", "5:4", "indentation of `m`"},
      {"  l: 2", "   l: 2", "6:4", "indentation of `l`"},
      {"  l: 2", " l: 2", "6:2", "indentation of `l`"},
      {"  l: 2", "l: 2", "6:1", "indentation of `l`"},
      {"  m: 1", "m: 1", "5:1", "indentation of `m`"},
      {"gravity", " gravity", "13:2", "indentation of `gravity`"},
      {"potential", "  potential", "14:3", "indentation of `potential`"},
      {"title", " title", "1:2", "indentation of `title`"},
      {"  l: 2", "\tl: 2", "6:1", "tabs"},
      {"[theta]", "[theta", "8:14", "`[` is not closed"},
      {"[theta]", "[theta,", "8:14", "`[` is not closed"},
      {"[theta]", "[theta}", "8:14", "`[` is not closed"},
      {"cos(theta)]", "cos(theta)", "12:15", "`[` is not closed"},
      {"20 deg}", "20 deg", "15:10", "`{` is not closed"},
      {"A bob", "\"A bob", "1:8", "quote is not closed"},
      {"A bob", "'A bob", "1:8", "quote is not closed"},
      {"[0, -g]", "[0, \"-g]", "13:14", "quote is not closed"},
      {"rate: theta'", "rate: \"theta'", "17:9", "quote is not closed"},
  };
  for (const auto& [right, wrong, place, cause] : cases) {
    EXPECT_THAT(std::string(ReadModel(BobWith(right, wrong), "m").status().message()),
                AllOf(StartsWith(absl::StrCat("m:", place, ":")), HasSubstr(cause)))
        << wrong;
  }
}

TEST(YamlSlips, AreNotFoundInTheCatalogue) {
  for (const CatalogFile& file : Catalog()) {
    const SourceFile source{std::string(file.name), std::string(file.text)};
    EXPECT_EQ(yaml_internal::FirstSlip(source).value_or(Diagnostic{}).cause, "") << file.name;
  }
}

double FirstParameter(const std::string& text, const std::vector<Setting>& settings = {}) {
  return OrFail(ResolveValues(OrFail(ReadModel(text, "m")), "", settings)).parameters[0].value;
}

TEST(UnitAfterNumber, NeedsNoSpaceThoughAParameterHasItsName) {
  EXPECT_EQ(FirstParameter(BobWith("1 kg", "250g")), 0.25);
  EXPECT_EQ(FirstParameter(kBob, {{"m", "250g"}, {"l", "3m"}}), 0.25);
  EXPECT_EQ(FirstParameter(BobWith("2 m", "2m")), 1);
  EXPECT_THAT(Refusal(kBob, {}, {{"g", "2m"}}), HasSubstr("is in m; give a unit"));
  EXPECT_THAT(Refusal(BobWith("  l:", "  M: 3m\n  l:")), HasSubstr("write `3*m`"));
}

TEST(UnitAfterNumber, IsNotAFactor) {
  EXPECT_THAT(Refusal(BobWith("1 kg", "250*g")), AllOf(HasSubstr(":5:6:"), HasSubstr("`250 g`")));
  EXPECT_THAT(Refusal(kBob, {}, {{"m", "250*g"}}), HasSubstr("write `250 g`"));
  EXPECT_THAT(Refusal(BobWith("1 kg", "1"), {}, {{"m", "250*g"}}), HasSubstr("`250 g`"));
  EXPECT_THAT(Refusal(kBob, {}, {{"l", "2*m"}}), HasSubstr("write `2 m`"));
  EXPECT_THAT(Refusal(BobWith("mass: m", "mass: 250*g")), HasSubstr("the mass of `bob`"));
}

TEST(UnitAfterNumber, LeavesTrueProductsAlone) {
  const std::string text = BobWith("  m: 1", "  a: 2*g\n  M: 3*m\n  load: 5*g\n  m: 1");
  EXPECT_EQ(FirstParameter(text), 2 * 9.81);
  EXPECT_EQ(FirstParameter(text, {{"a", "4*g"}, {"M", "2*m"}}), 4 * 9.81);
}

TEST(Slips, AnAssignmentWithAnOpenQuoteStillOpensButIsAtFault) {
  const std::string text =
      "model: pendulum\nparts:\n  motion:\n    kind: equations\n    ask: \"Derive them.\n"
      "    points: 3\n";
  const auto grader = Grader::Make(text, "a.yaml");
  ASSERT_TRUE(grader.ok()) << grader.status();
  EXPECT_THAT(std::string((*grader)->misreading().message()),
              testing::AllOf(testing::HasSubstr("a.yaml:5:10"), testing::HasSubstr("not closed")));
}

}  // namespace
}  // namespace atwood
