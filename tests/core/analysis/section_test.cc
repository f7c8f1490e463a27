#include "core/analysis/section/section.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/core/analysis/section_harness.h"

namespace atwood::section_harness {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr double kPi = std::numbers::pi;

// x has the angular frequency 2, and y has 3.
constexpr char kOscillators[] = R"(
parameters: {a: 1.5, b: 0.7}
coordinates: [x, y]
define: {gap: x - y}
lagrangian: a*(x'^2 - 4*x^2)/2 + b*(y'^2 - 9*y^2)/2
initial: {x: 0.5, y: 0.25, y': 0.6}
duration: 20
outputs: {twice: 2*x}
events:
  middle: x = 0
  top: {when: y' = 0, direction: falling}
)";

constexpr char kHenonHeiles[] = R"(
coordinates: [x, y]
lagrangian: (x'^2 + y'^2 - x^2 - y^2)/2 - x^2*y + y^3/3
initial: {x: 0, y: 0}
duration: 100
)";

constexpr char kSphere[] = R"(
coordinates: [x, y, z]
particles: {bob: {mass: 1.5, position: [x, y, z]}}
gravity: [0, 0, -9.81]
constraints: {rod: 0.64 = x^2 + y^2 + z^2}
initial: {x: 0.48, y: 0, z: -0.64}
duration: 3
)";

TEST(SectionTest, TwoOscillatorsCrossAsTheirClosedFormSays) {
  const Traced traced = Trace(kOscillators, {.surface = "x = 0"});
  ASSERT_EQ(traced.crossings[0].size(), 6);
  for (int k = 0; k < 6; ++k) {
    const Row& row = traced.crossings[0][k];
    const double t = (0.75 + k) * kPi;
    EXPECT_NEAR(traced.Of(row, "t"), t, kAfterSteps);
    EXPECT_NEAR(traced.Of(row, "x'"), 1, kAfterSteps);
    EXPECT_NEAR(traced.Of(row, "y"), 0.25 * std::cos(3 * t) + 0.2 * std::sin(3 * t), kAfterSteps);
  }
  EXPECT_EQ(traced.orbits[0].end_time, 20);
  EXPECT_THAT(traced.section->notices(), IsEmpty());
}

TEST(SectionTest, AnEventKeepsItsDirectionUnlessAnotherIsGiven) {
  const auto count = [](const std::string& surface, std::optional<Direction> direction) {
    return Trace(kOscillators, {.surface = surface, .direction = direction}).orbits[0].crossings;
  };
  EXPECT_EQ(count("middle", std::nullopt), 13);
  EXPECT_EQ(count("middle", Direction::kFalling), 7);
  EXPECT_EQ(count("x = 0", Direction::kBoth), 13);
  EXPECT_EQ(count("top", std::nullopt), 10);
  EXPECT_EQ(count("top", Direction::kBoth), 19);
  const Traced apoapses = Trace("kepler", {});
  ASSERT_EQ(apoapses.crossings[0].size(), 3);
  EXPECT_NEAR(apoapses.crossings[0][2][0], 5 * kPi, kAfterSteps);
}

TEST(SectionTest, ASurfaceMayUseDefinitionsOutputsAndAccelerations) {
  const Traced traced = Trace(kOscillators, {.surface = "gap + twice = x''/a"});
  ASSERT_GT(traced.crossings[0].size(), 3);
  for (const Row& row : traced.crossings[0]) {
    EXPECT_NEAR((3 + 4 / 1.5) * traced.Of(row, "x"), traced.Of(row, "y"), kAtStart);
  }
}

TEST(SectionTest, TheModelsOwnStartIsUsedBitForBit) {
  const RunOptions run{.end_time = 20};
  const Trajectory plain = Simulate("kepler", run);
  for (const char* energy : {"", "energy"}) {
    const Traced traced = Trace("kepler", {.energy = energy, .starts = 2, .run = run});
    EXPECT_EQ(traced.crossings[0], plain.event_values);
    EXPECT_EQ(traced.orbits[0].initial_values, Row(&plain.frames[0][1], &plain.frames[0][5]));
  }
}

TEST(SectionTest, TufillarosIntegralLabelsTheOrbitsOfTheSwingingMachine) {
  const Traced traced = Trace(
      "swinging-atwood", {.surface = "sin(theta/2) = 0", .starts = 20, .run = {.end_time = 20}});
  ExpectStartsHaveTheEnergy("swinging-atwood", traced);
  std::set<int64_t> labels;
  for (const std::vector<Row>& orbit : traced.crossings) {
    for (const Row& row : orbit) {
      EXPECT_NEAR(std::sin(traced.Of(row, "theta") / 2), 0, 1e-12);
      EXPECT_NEAR(traced.Of(row, "energy"), 3 * 9.81, kAfterSteps);
      EXPECT_NEAR(traced.Of(row, "tufillaro"), traced.Of(orbit[0], "tufillaro"), kAfterSteps);
      labels.insert(std::lround(1000 * traced.Of(orbit[0], "tufillaro")));
    }
  }
  EXPECT_GE(labels.size(), 15);
  // On the surface r can be from 0.05 to E/(g (M - m)) = 1.5.
  EXPECT_LT(traced.RangeOf(0).first, 0.2);
  EXPECT_GT(traced.RangeOf(0).second, 1.35);
}

TEST(SectionTest, StartsFillTheSectionEvenly) {
  const Traced traced = Trace(
      kOscillators, {.surface = "x = 0", .energy = "2 J", .starts = 401, .run = {.end_time = 0}});
  // The section is a disk in these variables.
  int counts[2][2][2] = {};
  for (const Orbit& orbit : absl::MakeConstSpan(traced.orbits).subspan(1)) {
    const Row& state = orbit.initial_values;
    const double u = 3 * state[1] * std::sqrt(0.7 / 4), v = state[3] * std::sqrt(0.7 / 4);
    EXPECT_NEAR(state[0], 0, kAtStart);
    EXPECT_GT(state[2], 0);
    ++counts[u > 0][v > 0][u * u + v * v > 0.5];
  }
  for (const auto& half : counts) {
    for (const auto& quarter : half) {
      EXPECT_NEAR(quarter[0] + quarter[1], 100, 10);
      EXPECT_GT(std::min(quarter[0], quarter[1]), 30);
    }
  }
}

TEST(SectionTest, StartsStayInTheWellOfTheModelsOwn) {
  // Just under the saddles, at 1/6, beyond which the potential falls without end.
  const Traced traced =
      Trace(kHenonHeiles,
            {.surface = "x = 0", .energy = "0.166", .starts = 100, .run = {.end_time = 30}});
  ExpectStartsHaveTheEnergy(kHenonHeiles, traced);
  EXPECT_THAT(traced.section->notices(), IsEmpty());
  EXPECT_LT(traced.RangeOf(1).first, -0.45);
  EXPECT_GT(traced.RangeOf(1).second, 0.9);
  EXPECT_LT(traced.RangeOf(1).second, 1);
  for (const Orbit& orbit : traced.orbits) EXPECT_GT(orbit.crossings, 0);
}

TEST(SectionTest, SaysWhereItCutsOffARegionWithNoBound) {
  const Traced traced = Trace(
      kHenonHeiles, {.surface = "x = 0", .energy = "0.2", .starts = 9, .run = {.end_time = 0}});
  ExpectStartsHaveTheEnergy(kHenonHeiles, traced);
  EXPECT_THAT(traced.section->notices(), Contains(HasSubstr("`y` has no bound")));
}

TEST(SectionTest, EveryKindOfModelIsGivenTheEnergy) {
  const std::string relativistic =
      "{coordinates: [x, y], lagrangian: -2*sqrt(1 - x'^2 - y'^2) - x^2 - 3*y^2, "
      "initial: {x: 0.1, y: 0.2}, duration: 1}";
  const std::string conveyed =
      "{coordinates: [x, y, z], lagrangian: x'^2 + 2*y'^2 + z'^2 - x^2 - y^2 - z^2, "
      "constraints: {belt: x' + y' = 0.5}, initial: {x: 0, y: 0, z: 0, x': 0.5}, duration: 1}";
  const std::string braced =
      "{coordinates: [x, y, z], lagrangian: x'^2 + y'^2 + z'^2 - y - z^2, duration: 1, "
      "constraints: {a: x^2 + y^2 = 1, b: 1 = sqrt(x^2 + y^2)}, initial: {x: 0, y: -1, z: 0}}";
  const struct {
    std::string model, surface, energy, adjust;
  } cases[] = {{"double-pendulum", "theta1 = 0", "15 J", "theta2'"},
               {"charge-in-magnetic-field", "y' = 0", "4 J", "z'"},
               {"pendulum-cartesian", "x = 0", "9 J", "y'"},
               {"rolling-disk", "theta = 0", "20 J", "phi'"},
               {"slack-string", "x = 0", "-2 J", "x'"},
               {"bouncing-ball", "t = 1", "100 J", ""},
               {"kepler", "y = 0", "-0.3 J", "y'"},
               {kSphere, "y = 0", "-3 J", "x'"},
               {relativistic, "x = 0", "9", "y'"},
               {conveyed, "z = 0", "3", "y'"},
               {braced, "z = 0", "0.5", "x'"}};
  for (const auto& [model, surface, energy, adjust] : cases) {
    for (const std::string& rate : {std::string(), adjust}) {
      SCOPED_TRACE(absl::StrCat(model, ", adjusting ", rate));
      const Traced traced = Trace(model, {.surface = surface,
                                          .energy = energy,
                                          .starts = 12,
                                          .adjust = rate,
                                          .run = {.end_time = 0}});
      EXPECT_EQ(traced.section->energy(), std::stod(energy));
      ExpectStartsHaveTheEnergy(model, traced);
      std::set<Row> distinct;
      for (const Orbit& orbit : traced.orbits) distinct.insert(orbit.initial_values);
      EXPECT_EQ(distinct.size(), 12);
    }
  }
}

TEST(SectionTest, ALongChainIsGivenStartsThoughItsRegionIsASliverOfItsBox) {
  std::string coordinates, lagrangian = "0", initial;
  for (int i = 0; i < 30; ++i) {
    absl::StrAppend(&coordinates, "q", i, ",");
    absl::StrAppend(&lagrangian, " + q", i, "'^2 - (q", i, " - q", (i + 1) % 30, "/2)^2");
    absl::StrAppend(&initial, "q", i, ": 0.1,");
  }
  const std::string model = absl::StrCat(
      "{coordinates: [", coordinates, "], lagrangian: ", lagrangian, ", initial: {", initial, "}}");
  const Traced traced = Trace(model, {.surface = "q0 = 0", .starts = 5, .run = {.end_time = 0}});
  ExpectStartsHaveTheEnergy(model, traced);
  EXPECT_GT(traced.RangeOf(7).second, traced.RangeOf(7).first);
}

TEST(SectionTest, StartsAvoidAStopOnTheRates) {
  const std::string model = absl::StrCat(kOscillators, "stop: {fast: y' > 0.7, hard: y'' > 3}");
  ExpectStartsHaveTheEnergy(
      model, Trace(model, {.surface = "middle", .starts = 40, .run = {.end_time = 0}}));
}

TEST(SectionTest, AdjustChangesOneRateAndKeepsItsSignAndTheDefaultScalesThemAll) {
  SectionOptions options{.settings = {{"x'", "-0.2"}}, .surface = "top", .energy = "2*a"};
  const double spare = 3 - 0.75 - 0.7 * 9 / 32;
  Row state = Trace(kOscillators, options).orbits[0].initial_values;
  const double factor = std::sqrt(spare / (0.75 * 0.04 + 0.35 * 0.36));
  EXPECT_LT(Distance(state, {0.5, 0.25, -0.2 * factor, 0.6 * factor}), kAtStart);
  options.adjust = "x'";
  state = Trace(kOscillators, options).orbits[0].initial_values;
  EXPECT_THAT(state, ElementsAre(0.5, 0.25, testing::_, 0.6));
  EXPECT_NEAR(state[2], -std::sqrt((spare - 0.35 * 0.36) / 0.75), kAtStart);
}

TEST(SectionTest, AdjustFindsAnEnergyBelowThatOfARateOfZero) {
  // With y' = -2, the energy is (x' - 1)^2 + 3.
  const std::string model =
      "{coordinates: [x, y], lagrangian: x'^2 + x'*y' + y'^2, initial: {x: 0, y: 0, y': -2}}";
  SectionOptions options{
      .surface = "x = 1", .energy = "3.25", .adjust = "x'", .run = {.end_time = 1}};
  EXPECT_NEAR(Trace(model, options).orbits[0].initial_values[2], 1.5, kAtStart);
  options.energy = "2";
  EXPECT_THAT(SectionRefusal(model, options), HasSubstr("the least that was found is 3 J"));
}

TEST(SectionTest, AGridPointThatCannotHaveTheEnergyIsABadStart) {
  const Traced traced =
      Trace(kHenonHeiles, {.surface = "x = 0",
                           .energy = "1/8",
                           .axes = {Listed("y", {"0", "0.3"}), Listed("y'", {"0.1", "0.6"})}});
  ASSERT_EQ(traced.orbits.size(), 4);
  EXPECT_EQ(traced.section->axes()[1].name, "y'");
  EXPECT_LT(Distance(traced.orbits[0].initial_values, {0, 0, std::sqrt(0.24), 0.1}), kAtStart);
  EXPECT_THAT(traced.orbits[2].initial_values, ElementsAre(0, 0.3, testing::Gt(0), 0.1));
  EXPECT_EQ(traced.orbits[1].outcome, Outcome::kBadStart);
  EXPECT_EQ(traced.orbits[1].reason, "it cannot have the energy 0.125 J: its least is 0.18 J");
  EXPECT_THAT(traced.orbits[1].initial_values, IsEmpty());
}

TEST(SectionTest, OtherCoordinatesFollowAnAxisAlongTheConstraints) {
  Traced traced = Trace(
      kSphere, {.surface = "y = 0", .energy = "0", .axes = {Listed("x", {"0.1", "0.7", "0.9"})}});
  EXPECT_EQ(traced.orbits[2].outcome, Outcome::kBadStart);
  traced.orbits.pop_back();
  ExpectStartsHaveTheEnergy(kSphere, traced);
  EXPECT_EQ(traced.orbits[1].initial_values[0], 0.7);
  ASSERT_GT(traced.crossings[1].size(), 0);
  for (const Row& row : traced.crossings[1]) EXPECT_NEAR(traced.Of(row, "energy"), 0, kAfterSteps);
}

TEST(SectionTest, StartsAreFoundDownhillOfOneThatHasTooMuchEnergy) {
  SectionOptions options{.surface = "theta1 = 0", .energy = "-22 J", .starts = 8};
  Traced traced = Trace("double-pendulum", options);
  EXPECT_EQ(traced.orbits[0].outcome, Outcome::kBadStart);
  traced.orbits.erase(traced.orbits.begin());
  ExpectStartsHaveTheEnergy("double-pendulum", traced);
  options.energy = "-24 J";
  // Hanging at rest it has -g ((m1 + m2) l1 + m2 l2).
  EXPECT_THAT(
      SectionRefusal("double-pendulum", options),
      HasSubstr("no start can have the energy -24 J: the least that was found is -23.0535"));
}

TEST(SectionTest, StrobesADrivenPendulum) {
  SectionOptions options{
      .surface = "sin(Omega*t/2) = 0", .direction = Direction::kBoth, .max_crossings = 30};
  EXPECT_THAT(Trace("damped-driven-pendulum", options).section->notices(), IsEmpty());
  options.starts = 3;
  const Traced traced = Trace("damped-driven-pendulum", options);
  EXPECT_THAT(traced.section->notices(), ElementsAre(HasSubstr("does not conserve energy")));
  for (const Orbit& orbit : traced.orbits) {
    ASSERT_EQ(orbit.crossings, 30);
    EXPECT_EQ(orbit.outcome, Outcome::kCompleted);
    EXPECT_NEAR(orbit.end_time, 30 * kPi, kAfterSteps);
  }
  options.settings = {{"b", "0"}, {"torque", "0"}};
  EXPECT_THAT(Trace("damped-driven-pendulum", options).section->notices(), IsEmpty());
}

TEST(SectionTest, AnOrbitEndsAtAStopOrAfterAThousandDurations) {
  const Orbit crash = Trace("swinging-atwood-crash", {.surface = "theta = 0"}).orbits[0];
  EXPECT_EQ(crash.outcome, Outcome::kStopped);
  EXPECT_EQ(crash.stop, "bob_at_pulley");
  const SectionOptions never{
      .settings = {{"duration", "0.5"}}, .surface = "x = 9", .max_crossings = 1};
  EXPECT_EQ(Trace(kOscillators, never).orbits[0].end_time, 500);
}

TEST(SectionTest, ImpactsAreNotCrossings) {
  const Traced traced = Trace("bouncing-ball", {.surface = "t = 2.5", .run = {.end_time = 3}});
  ASSERT_EQ(traced.crossings[0].size(), 1);
  EXPECT_NEAR(traced.crossings[0][0][0], 2.5, kAtStart);
}

TEST(SectionTest, GivesTheSameBitsWhateverTheWorkersAndSlices) {
  const SectionOptions options{.surface = "sin(theta1) = 0", .max_crossings = 15, .starts = 7};
  const Traced alone = Trace("double-pendulum", options, 1, int64_t{1} << 40);
  const Traced shared = Trace("double-pendulum", options, 3, 1);
  EXPECT_EQ(alone.crossings, shared.crossings);
  for (int start = 0; start < 7; ++start) {
    EXPECT_EQ(alone.orbits[start].initial_values, shared.orbits[start].initial_values);
    EXPECT_EQ(alone.orbits[start].energy_drift, shared.orbits[start].energy_drift);
    EXPECT_EQ(alone.orbits[start].end_time, shared.orbits[start].end_time);
  }
}

TEST(SectionTest, OneCallGivesABoundedAmount) {
  const Traced traced =
      Trace(kOscillators, {.surface = "middle", .max_crossings = 3000}, 1, int64_t{1} << 40);
  EXPECT_EQ(traced.orbits[0].crossings, 3000);
  EXPECT_LE(traced.most_values * sizeof(double), 64 * 1024);
}

TEST(SectionTest, RefusesABadSurface) {
  const auto refusal = [](const std::string& surface) {
    return SectionRefusal(kOscillators, {.surface = surface});
  };
  EXPECT_THAT(refusal("?"), HasSubstr("`middle` and `top`"));
  EXPECT_THAT(SectionRefusal("swinging-atwood", {.surface = "?"}),
              HasSubstr("such as `theta = 0`"));
  EXPECT_THAT(refusal("midle"), HasSubstr("did you mean `middle`?"));
  EXPECT_THAT(refusal("gap"), HasSubstr("such as `gap = 0`"));
  EXPECT_THAT(refusal("twise = 0"), AllOf(testing::StartsWith("in the section's surface"),
                                          HasSubstr("did you mean `twice`?")));
  EXPECT_THAT(refusal("x >= 0"), HasSubstr("not an inequality"));
  EXPECT_THAT(refusal("a = 1"), HasSubstr("never crossed"));
  EXPECT_THAT(refusal("x = 0\nduration: 1"), HasSubstr("in the section's surface"));
  EXPECT_THAT(refusal("x = " + std::string(kMaxModelBytes, '1')), HasSubstr("too long"));
}

TEST(SectionTest, RefusesBadStarts) {
  const auto refusal = [](SectionOptions options) {
    options.surface = "theta = 0";
    return SectionRefusal("swinging-atwood", options);
  };
  const AxisRequest radii = Listed("r", {"2", "3"});
  EXPECT_THAT(refusal({.adjust = "theta"}),
              AllOf(HasSubstr("is not a rate"), HasSubstr("did you mean `theta'`?")));
  EXPECT_THAT(refusal({.adjust = "M"}), HasSubstr("the rates are `r'` and `theta'`"));
  EXPECT_THAT(refusal({.axes = {Listed("r'", {"0"})}, .adjust = "r'"}),
              HasSubstr("both an axis and adjusted"));
  EXPECT_THAT(refusal({.axes = {Listed("M", {"3"})}}), HasSubstr("`M` is a parameter"));
  EXPECT_THAT(refusal({.axes = {Listed("r'", {"0"}), Listed("theta'", {"0"})}}),
              HasSubstr("every rate is an axis"));
  EXPECT_THAT(refusal({.axes = {{"r", Range{"1", "2", 4097}}}}), HasSubstr("too large"));
  EXPECT_THAT(refusal({.starts = 2, .axes = {radii}}), HasSubstr("both a number of starts and"));
  EXPECT_THAT(refusal({.starts = 0}), HasSubstr("from 1 to 4096, not 0"));
  EXPECT_THAT(refusal({.starts = 4097}), HasSubstr("from 1 to 4096, not 4097"));
  EXPECT_THAT(refusal({.max_crossings = 0}), HasSubstr("1 or more, not 0"));
  EXPECT_THAT(refusal({.energy = "30 N"}), HasSubstr("`energy` is in J, but `30 N` is in N"));
  EXPECT_THAT(refusal({.energy = "r"}), HasSubstr("only parameters"));
  EXPECT_THAT(refusal({.energy = "1 J"}), HasSubstr("the least that was found is 29.43 J"));
  EXPECT_THAT(refusal({.axes = {radii}}), HasSubstr("the least that was found is 58.86 J"));
  EXPECT_THAT(refusal({.energy = "-1 J", .starts = 5}), HasSubstr("no start can have the energy"));
  EXPECT_THAT(refusal({.run = {.end_time = -1}}), HasSubstr("the end time"));
  EXPECT_THAT(SectionRefusal("{coordinates: [x], lagrangian: x'^2, initial: {x: 0}}",
                             {.surface = "x = 1", .max_crossings = 5}),
              HasSubstr("no end time"));
  EXPECT_THAT(
      SectionRefusal(
          "pendulum-cartesian",
          {.settings = {{"theta0", "0"}}, .surface = "x = 0", .energy = "0", .adjust = "y'"}),
      HasSubstr("the constraints cannot be met while `y'` is changed"));
}

}  // namespace
}  // namespace atwood::section_harness
