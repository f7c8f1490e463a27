// Runs a test once for each set of vector instructions that this processor has.

#ifndef ATWOOD_TESTS_CORE_INSTRUCTION_SETS_H_
#define ATWOOD_TESTS_CORE_INSTRUCTION_SETS_H_

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace atwood {

class OnEachInstructionSet : public testing::TestWithParam<int64_t> {
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace atwood

// Declares `suite`, for use with TEST_P.
// NOLINTBEGIN(bugprone-macro-parentheses): it is the name of a type.
#define ATWOOD_SUITE_ON_EACH_INSTRUCTION_SET(suite)                                         \
  using suite = OnEachInstructionSet;                                                       \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), \
                           [](const auto& target) { return hwy::TargetName(target.param); })
// NOLINTEND(bugprone-macro-parentheses)

#endif  // ATWOOD_TESTS_CORE_INSTRUCTION_SETS_H_
