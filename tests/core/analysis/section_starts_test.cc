// The starts of sections of Hamiltonians and of rigid bodies.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "tests/core/analysis/section_harness.h"

namespace atwood::section_harness {
namespace {

using ::testing::HasSubstr;

std::string InPlane(const std::string& hamiltonian,
                    const std::string& more = "initial: {x: 0, y: 0}") {
  return absl::StrCat("coordinates: [x, y]\nduration: 30\nhamiltonian: ", hamiltonian, "\n", more);
}

constexpr char kHenonHeilesH[] = "(p_x^2 + p_y^2 + x^2 + y^2)/2 + x^2*y - y^3/3";

constexpr char kHeavyTop[] = R"(
bodies:
  top: {mass: 0.7, inertia: [0.11, 0.15, 0.08], position: [0, 0, 0], centre: [0.1, 0, 0.3],
        orientation: free, points: {tip: [0, 0, 1]}}
gravity: [0, 0, -9.8]
outputs: {height: tip_z}
initial: {top_phi: 0.3, top_theta: 2, top_psi: 1, top_w1: 0.5, top_w2: -1, top_w3: 2}
duration: 5
)";

// The first frame of each orbit.
std::vector<Trajectory> FirstFrames(const std::string& model, const Traced& traced) {
  const auto system = OrFail(CompileModel(model));
  Values values = OrFail(ResolveValues(system->model()));
  std::vector<Trajectory> frames;
  for (const Orbit& orbit : traced.orbits) {
    for (size_t i = 0; i < values.initial.size(); ++i) {
      values.initial[i].value = orbit.initial_values.at(i);
    }
    frames.push_back(Finish(OrFail(Run::Start(system, values, {.end_time = 0}))));
  }
  return frames;
}

void ExpectRealStates(const Traced& traced) {
  for (const Orbit& orbit : traced.orbits) {
    ASSERT_EQ(orbit.initial_values.size(), 8) << orbit.reason;
    double square = 0, swelling = 0;
    for (int k = 0; k < 4; ++k) {
      square += orbit.initial_values[k] * orbit.initial_values[k];
      swelling += orbit.initial_values[k] * orbit.initial_values[4 + k];
    }
    EXPECT_NEAR(square, 1, kAtStart);
    EXPECT_NEAR(swelling, 0, kAtStart);
  }
  ExpectStartsHaveTheEnergy(kHeavyTop, traced);
}

TEST(CanonicalSectionTest, HenonHeilesTakesMomentaAsAxesAndToAdjust) {
  const Traced traced = Trace(InPlane(kHenonHeilesH),
                              {.surface = "x = 0",
                               .energy = "1/8",
                               .axes = {Listed("y", {"0.1"}), Listed("p_y", {"0", "0.2", "0.6"})},
                               .adjust = "p_x"});
  for (const int k : {0, 1}) {
    const double p_y = 0.2 * k, p_x = std::sqrt(0.25 - 0.01 + 0.002 / 3 - p_y * p_y);
    EXPECT_LT(Distance(traced.orbits[k].initial_values, {0, 0.1, p_x, p_y}), kAtStart);
    EXPECT_GT(traced.orbits[k].crossings, 2);
  }
  EXPECT_EQ(traced.orbits[2].outcome, Outcome::kBadStart);
  EXPECT_THAT(SectionRefusal(InPlane(kHenonHeilesH), {.surface = "x = 0", .adjust = "x'"}),
              HasSubstr("adjust one of `p_x`"));
}

TEST(CanonicalSectionTest, HenonHeilesHasTheStartsOfItsLagrangian) {
  const SectionOptions options{.surface = "x = 0", .energy = "1/8", .starts = 12};
  const Traced got = Trace(InPlane(kHenonHeilesH), options);
  const Traced want = Trace(
      "coordinates: [x, y]\nduration: 30\ninitial: {x: 0, y: 0}\n"
      "lagrangian: (x'^2 + y'^2 - x^2 - y^2)/2 - x^2*y + y^3/3",
      options);
  for (int k = 0; k < 12; ++k) {
    EXPECT_LT(Distance(got.orbits[k].initial_values, want.orbits[k].initial_values), kAfterSteps);
  }
}

// In the second and third the energy at p = 0 is far above that of the section.
TEST(CanonicalSectionTest, StartsFillTheWellAndCrossForwardsWhereverRestIs) {
  for (const char* kinetic : {"sqrt(1 + p_x^2 + p_y^2) - 1", "((p_x + 5 + y)^2 + (p_y - x)^2)/3",
                              "sqrt(1 + (p_x + 5)^2 + (p_y - 3*x + p_x)^2) - 1",
                              "(p_x^4 + p_y^4)/4", "(p_x^2 - 1)^2 + p_y^2"}) {
    SCOPED_TRACE(kinetic);
    const std::string model = InPlane(absl::StrCat(kinetic, " + (3*x^2 + y^2)/2"));
    const Traced traced = Trace(model, {.surface = "x = 0", .energy = "2", .starts = 40});
    ExpectStartsHaveTheEnergy(model, traced);
    for (const Trajectory& start : FirstFrames(model, traced)) {
      EXPECT_NEAR(start.Last("x"), 0, kAtStart);
      EXPECT_GT(start.Last("x'"), 0);
    }
    EXPECT_LT(traced.RangeOf(1).first, -1.6);
    EXPECT_GT(traced.RangeOf(1).second, 1.6);
  }
}

TEST(CanonicalSectionTest, AMomentumChangesSignIfNothingElseGivesTheEnergy) {
  const Traced traced = Trace(InPlane("((p_x + 5)^2 + p_y^2 + x^2 + y^2)/2"),
                              {.surface = "x = 0", .energy = "2", .adjust = "p_x"});
  EXPECT_LT(Distance(traced.orbits[0].initial_values, {0, 0, -3, 0}), kAtStart);
}

TEST(CanonicalSectionTest, AnEnergyWithNoLeastValueIsReachedToo) {
  // The second is a pair of point vortices, whose momenta are their other coordinates.
  for (const char* hamiltonian :
       {"(p_x^2 + x^2 - p_y^2 - 2*y^2)/2", "-log((x - y)^2 + (p_x - p_y)^2)"}) {
    const std::string model = InPlane(hamiltonian, "initial: {x: 0.3, y: -0.2, p_x: 0.4, p_y: 1}");
    for (const int starts : {1, 8}) {
      SCOPED_TRACE(hamiltonian);
      const Traced traced = Trace(model, {.surface = "x = 0", .energy = "-1", .starts = starts});
      ExpectStartsHaveTheEnergy(model, traced);
    }
  }
}

TEST(CanonicalSectionTest, MomentaThatStandInAreAxesAndAreAdjusted) {
  const std::string model = InPlane("(p_x - y)^2 + (p_x - y)*p_y + p_y^2 + x^2 + y^2",
                                    "dissipation: 0*x'^2\ninitial: {x: 0, y: 0, p_x: 1}");
  const Traced traced = Trace(model, {.surface = "x = 0",
                                      .energy = "8",
                                      .axes = {Listed("y", {"1"}), Listed("p_y", {"1"})},
                                      .adjust = "p_x"});
  const Trajectory start = std::move(FirstFrames(model, traced)[0]);
  EXPECT_NEAR(start.Last("p_y"), 1, kAtStart);
  EXPECT_NEAR(start.Last("p_x"), 3, kAtStart);
}

TEST(BodySectionTest, ATopsStartsAreRealStatesAllOverItsWell) {
  for (const char* surface : {"top_w1 = 0", "tip_y = 0"}) {
    const Traced traced = Trace(kHeavyTop, {.surface = surface, .energy = "1", .starts = 40});
    ExpectRealStates(traced);
    EXPECT_THAT(traced.section->notices(), testing::IsEmpty());
    double low = 1, high = -1;
    for (const Trajectory& start : FirstFrames(kHeavyTop, traced)) {
      low = std::min(low, start.Last("height"));
      high = std::max(high, start.Last("height"));
    }
    EXPECT_LT(low, -0.7);
    EXPECT_GT(high, 0.3);
  }
  const Traced own = Trace(kHeavyTop, {.surface = "top_w1 = 0", .energy = "1"});
  ExpectRealStates(own);
  ASSERT_FALSE(own.crossings[0].empty());
  for (const Row& row : own.crossings[0]) {
    EXPECT_NEAR(own.Of(row, "top_w1"), 0, kAfterSteps);
    EXPECT_NEAR(own.Of(row, "energy"), 1, kAfterSteps);
  }
}

TEST(BodySectionTest, AnglesAndAngularVelocitiesAreAxesAndAreAdjusted) {
  for (const char* adjust : {"top_w2", ""}) {
    const Traced traced = Trace(
        kHeavyTop, {.surface = "top_w1 = 0",
                    .energy = "3",
                    .axes = {Listed("top_theta", {"1", "2.5"}), Listed("top_w3", {"0", "-3"})},
                    .adjust = adjust});
    ExpectRealStates(traced);
    const std::vector<Trajectory> starts = FirstFrames(kHeavyTop, traced);
    for (int k = 0; k < 4; ++k) {
      EXPECT_NEAR(starts[k].Last("height"), std::cos(k < 2 ? 1 : 2.5), kAtStart);
      EXPECT_NEAR(starts[k].Last("top_w3"), k % 2 == 0 ? 0 : -3, kAtStart);
      EXPECT_LT(starts[k].Last("top_w2"), 0);
      if (*adjust != '\0') {
        EXPECT_NEAR(starts[k].Last("top_w1"), 0.5, kAtStart);
      }
    }
  }
  const Traced spread =
      Trace(kHeavyTop, {.surface = "top_w1 = 0", .energy = "3", .starts = 12, .adjust = "top_w2"});
  for (const Trajectory& start : FirstFrames(kHeavyTop, spread)) EXPECT_LT(start.Last("top_w2"), 0);
  EXPECT_THAT(SectionRefusal(kHeavyTop, {.surface = "top_w1 = 0", .adjust = "top_theta"}),
              HasSubstr("not a rate"));
}

}  // namespace
}  // namespace atwood::section_harness
