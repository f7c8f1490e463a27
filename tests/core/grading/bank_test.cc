// The bank's problems are sound, and each is complete enough to be set as it is.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/grading/check.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::Field;
using ::testing::SizeIs;
using ::testing::StartsWith;

std::vector<std::string> BankNames() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(ATWOOD_SOURCE_DIR "/deploy/bank")) {
    if (file.path().extension() == ".yaml") names.push_back(file.path().stem().string());
  }
  std::ranges::sort(names);
  return names;
}

TEST(Bank, IsNumberedWithNoGap) {
  const std::vector<std::string> names = BankNames();
  ASSERT_THAT(names, SizeIs(testing::Ge(43)));
  for (size_t i = 0; i < names.size(); ++i) {
    EXPECT_THAT(names[i], StartsWith(absl::StrCat(absl::Dec(i + 1, absl::kZeroPad2), "-")));
  }
}

class BankProblem : public testing::TestWithParam<std::string> {};

TEST_P(BankProblem, IsCompleteAndPassesTheCheckWithNoFinding) {
  const std::string file = absl::StrCat("deploy/bank/", GetParam(), ".yaml");
  const std::string text = ProjectFile(file);
  EXPECT_THAT(text, StartsWith("# topic: "));
  const auto grader = OrFail(Grader::Make(text, file));
  ASSERT_THAT(grader->sheet().problems, SizeIs(1));

  const Problem problem = OrFail(grader->PoseProblem(0, "ada", Grader::Solutions::kShown));
  EXPECT_NE(problem.title, "");
  EXPECT_TRUE(problem.figure.has_value());
  EXPECT_NE(problem.solution.text, "");
  EXPECT_TRUE(problem.varies);
  for (const Part& part : grader->sheet().problems[0].parts) {
    SCOPED_TRACE(part.name);
    EXPECT_THAT(part.samples, Contains(Field(&SampleAnswer::verdict, Verdict::kCorrect)));
    EXPECT_THAT(part.samples, Contains(Field(&SampleAnswer::verdict,
                                             AnyOf(Verdict::kIncorrect, Verdict::kPartial))));
  }

  AssignmentCheck check(grader, kDefaultCheckedVariants);
  while (!check.done()) check.Step();
  for (const Finding& finding : check.findings()) {
    ADD_FAILURE() << finding.part << ": " << finding.diagnostic.cause;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, BankProblem, testing::ValuesIn(BankNames()), [](const auto& each) {
  return absl::StrReplaceAll(each.param, {{"-", "_"}});
});

}  // namespace
}  // namespace atwood
