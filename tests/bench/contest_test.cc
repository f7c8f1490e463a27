// The benchmark's verdicts, on made-up timings.

#include "tests/bench/contest.h"

#include <cmath>
#include <string>

#include "gtest/gtest.h"
#include "tests/bench/one_core.h"

namespace atwood {
namespace {

bool Passes(Timing ours, Timing theirs, Goal goal) {
  Scoreboard scoreboard;
  HoldContest({{.run = [&] { return ours; }}, {"peer", goal, true, [&] { return theirs; }}}, 1,
              scoreboard);
  return scoreboard.Conclude();
}

TEST(ContestTest, FailsUnderWhatMustBeReachedButNotUnderAnAim) {
  EXPECT_TRUE(Passes({2}, {3}, {1.5, 3}));
  EXPECT_FALSE(Passes({2}, {2.9}, {1.5, 3}));
}

TEST(ContestTest, TheErrorMustBeSmallOrNearThePeers) {
  EXPECT_TRUE(Passes({1, 9e-13}, {1, 1e-16}, {}));
  EXPECT_TRUE(Passes({1, 5e-12}, {1, 2e-12}, {}));
  EXPECT_FALSE(Passes({1, 7e-12}, {1, 2e-12}, {}));
  EXPECT_FALSE(Passes({1, NAN}, {1, 2e-12}, {}));
}

TEST(ContestTest, AnAbsentPeerIsSkipped) {
  Scoreboard scoreboard;
  HoldContest({{.run = [] { return Timing{1, 5e-12}; }}, {"peer", {2}, true}}, 1, scoreboard);
  EXPECT_TRUE(scoreboard.Conclude());
}

TEST(ContestTest, InterleavesAndTakesMedians) {
  std::string order;
  const auto runner = [&](char name, double usual, double first) {
    return [=, &order] {
      order += name;
      return Timing{order.size() <= 2 ? first : usual};
    };
  };
  Scoreboard scoreboard;
  HoldContest({{.run = runner('a', 1, 100)}, {.goal = {2}, .run = runner('b', 2, 0.1)}}, 3,
              scoreboard);
  EXPECT_EQ(order, "ababab");
  EXPECT_TRUE(scoreboard.Conclude());
  EXPECT_EQ(Median({4, 1, 9, 2}), 3);
}

int AllowedCores() {
  cpu_set_t cores{};
  EXPECT_EQ(sched_getaffinity(0, sizeof(cores), &cores), 0);
  return CPU_COUNT(&cores);
}

TEST(ContestTest, KeepsToOneCoreAndThenLetsGo) {
  const int before = AllowedCores();
  {
    const OneCore core;
    EXPECT_EQ(AllowedCores(), 1);
  }
  EXPECT_EQ(AllowedCores(), before);
}

}  // namespace
}  // namespace atwood
