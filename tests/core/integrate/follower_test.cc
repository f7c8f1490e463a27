#include "core/integrate/follower.h"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/core/harness.h"

namespace atwood {
namespace {

using Progress = Follower::Progress;

Follower Follow(const std::string& model, const RunOptions& options = {}) {
  const auto system = OrFail(CompileModel(model));
  return OrFail(Follower::Start(system, OrFail(ResolveValues(system->model())), options));
}

Progress Reach(Follower& follower, double time) {
  for (;;) {
    int64_t work = 100;
    const Progress progress = follower.AdvanceTo(time, work);
    if (progress != Progress::kOnTheWay) return progress;
  }
}

std::vector<double> RowOf(const Follower& follower) {
  return {follower.row().begin(), follower.row().end()};
}

TEST(FollowerTest, SeesTheFramesOfARunAtAnyOfItsInstants) {
  for (const char* model : {"double-pendulum", "bouncing-ball", "swinging-atwood-crash"}) {
    const Trajectory run = Simulate(model);
    Follower follower = Follow(model);
    EXPECT_EQ(RowOf(follower), run.frames[0]);
    for (size_t k = 7; k + 1 < run.frames.size(); k += 7) {
      ASSERT_EQ(Reach(follower, run.frames[k][0]), Progress::kThere);
      EXPECT_EQ(RowOf(follower), run.frames[k]) << model;
    }
    EXPECT_EQ(Reach(follower, 1e9), Progress::kEnded);
    EXPECT_EQ(RowOf(follower), run.frames.back()) << model;
  }
}

TEST(FollowerTest, GoesOnFromWhereItIsPut) {
  Follower follower = Follow(
      "{coordinates: [x], lagrangian: 3*x'^2 - 3*x^2, initial: {x: 1}, stop: {far: x > 2.5}}",
      {.end_time = 10});
  Reach(follower, 0.7);
  follower.Displace({0, 3});
  ASSERT_EQ(Reach(follower, 0.7), Progress::kThere);
  EXPECT_DOUBLE_EQ(follower.row()[2], 3);
  ASSERT_EQ(Reach(follower, 10), Progress::kEnded);
  EXPECT_NEAR(follower.row()[0], 0.7 + std::asin(2.5 / 3), 1e-13);
}

TEST(FollowerTest, ADisplacementIsPutOnTheConstraints) {
  Follower follower = Follow("pendulum-cartesian");
  const double length = std::hypot(follower.row()[1], follower.row()[2]);
  Reach(follower, 0.3);
  follower.Displace({follower.row()[1] + 1e-3, follower.row()[2], 1, 1});
  Reach(follower, 0.3);
  const std::vector<double> row = RowOf(follower);
  EXPECT_NEAR(std::hypot(row[1], row[2]), length, 1e-14);
  EXPECT_NEAR(row[1] * row[3] + row[2] * row[4], 0, 1e-14);
}

TEST(FollowerTest, EndsOnTheLastStateBeforeASingularity) {
  Follower follower =
      Follow("{coordinates: [x], lagrangian: x'^2/2 + 1/x, initial: {x: 1}}", {.end_time = 5});
  ASSERT_EQ(Reach(follower, 5), Progress::kEnded);
  EXPECT_EQ(follower.run().summary().outcome, Outcome::kSingularity);
  EXPECT_EQ(follower.row()[0], follower.run().summary().end_time);
  EXPECT_LT(follower.row()[1], 1e-8);
}

}  // namespace
}  // namespace atwood
