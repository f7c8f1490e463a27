#include "core/drawing/adjustment.h"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "core/formula/print/print.h"
#include "core/mechanics/start.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

// The start after one change, which a run must take without a word.
std::map<std::string, double> Adjusted(const std::string& text, const Setting& change,
                                       std::vector<Setting> settings = {},
                                       std::vector<std::string> held = {}) {
  const auto system = OrFail(CompileModel(text));
  const Model& model = system->model();
  const Values before = OrFail(ResolveValues(model, "", settings));
  settings.push_back(change);
  held.insert(held.begin(), change.name);
  const Values after = OrFail(ResolveValues(model, "", settings));
  std::map<std::string, double> start;
  for (const Quantity& each : OrFail(AdjustStart(model, before, after, held))) {
    start[each.name] = each.value;
    settings.push_back({each.name, NumberText(each.value)});
  }
  const Values adjusted = OrFail(ResolveValues(model, "", settings));
  for (const std::string& notice : OrFail(ExamineStart(*system, adjusted, 0)).notices) {
    ADD_FAILURE() << text << " with " << change.name << " = " << change.value << ": " << notice;
  }
  return start;
}

TEST(Adjustment, OtherCoordinatesFollowOnTheSameSide) {
  auto start = Adjusted("pendulum-cartesian", {"x", "0.48"});
  EXPECT_EQ(start["x"], 0.48);
  EXPECT_NEAR(start["y"], 0.64, 1e-14);
  start = Adjusted("pendulum-cartesian", {"l", "2"}, {{"x", "0.48"}, {"y", "-0.64"}});
  EXPECT_NEAR(start["x"], 1.2, 1e-8);
  EXPECT_NEAR(start["y"], -1.6, 1e-8);
}

TEST(Adjustment, LeavesASymmetricPlace) {
  auto start = Adjusted("pendulum-cartesian", {"y", "-0.64"}, {{"theta0", "0"}});
  EXPECT_EQ(start["y"], -0.64);
  EXPECT_NEAR(std::abs(start["x"]), 0.48, 1e-14);
}

TEST(Adjustment, AForbiddenValueGoesAsFarAsItMay) {
  EXPECT_NEAR(Adjusted("pendulum-cartesian", {"x", "-2"})["x"], -0.8, 1e-6);
  EXPECT_EQ(Adjusted("rocket", {"y", "-1"})["y"], 0);
  auto sleigh = Adjusted("chaplygin-sleigh", {"y'", "2"});
  EXPECT_EQ(sleigh["y'"], 0);
  EXPECT_EQ(sleigh["x'"], -1);
}

TEST(Adjustment, ASleighThatIsTurnedKeepsItsSpeedAndItsSpin) {
  for (const int degrees : {-180, -90, 30, 90, 135, 180}) {
    const double angle = degrees * M_PI / 180;
    auto start = Adjusted("chaplygin-sleigh", {"theta", NumberText(angle)});
    EXPECT_NEAR(start["x'"], -std::cos(angle), 1e-12);
    EXPECT_NEAR(start["y'"], -std::sin(angle), 1e-12);
    EXPECT_EQ(start["theta'"], 0.5);
  }
}

TEST(Adjustment, ATautStringKeepsItsSwing) {
  auto start = Adjusted("slack-string", {"x", "0.6"});
  EXPECT_NEAR(start["x'"], 6.5 * 0.8, 1e-12);
  EXPECT_NEAR(start["y'"], 6.5 * 0.6, 1e-12);
}

TEST(Adjustment, EarlierChoicesStayWhileTheyCan) {
  const std::string sphere = R"(
coordinates: [x, y, z]
lagrangian: (x'^2 + y'^2 + z'^2)/2 - z
constraints: {shell: x^2 + y^2 + z^2 = 49}
initial: {x: 2, y: 6, z: -3})";
  auto start = Adjusted(sphere, {"y", "3"}, {}, {"x"});
  EXPECT_EQ(start["x"], 2);
  EXPECT_NEAR(start["z"], -6, 1e-13);
  EXPECT_EQ(Adjusted(sphere, {"y", "6.9"}, {}, {"x"})["y"], 6.9);
}

TEST(Adjustment, AFreeBodyRollsByItsAngularVelocity) {
  const std::string ball = R"(
coordinates: [x, y]
bodies: {b: {mass: 2, inertia: [0.3, 0.3, 0.3], position: [x, y, 0], orientation: free}}
constraints: {along: x' = 0.5*b_w2, across: y' = -0.5*b_w1}
initial: {x: 0, y: 0})";
  EXPECT_NEAR(Adjusted(ball, {"x'", "3"})["b_w2"], 6, 1e-13);
}

TEST(Adjustment, AnyInitialValueOfAConstrainedModelMayBeSet) {
  for (const char* name : {"pendulum-cartesian", "rolling-disk", "rolling-cylinder",
                           "chaplygin-sleigh", "bead-off-sphere", "falling-ladder"}) {
    for (const std::string& value : StartNames(OrFail(CompileModel(name))->model())) {
      for (const char* number : {"-0.7", "0.3", "1.2"}) Adjusted(name, {value, number});
    }
  }
}

}  // namespace
}  // namespace atwood
