#include "core/analysis/sweep/sweep.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "core/formula/print/print.h"
#include "core/model/catalog.h"
#include "tests/core/harness.h"
#include "tests/core/instruction_sets.h"

namespace atwood {
namespace {

using ::testing::HasSubstr;

// The workers take turns, each with a slice of `work`. The points come back in order.
std::vector<SweepPoint> Swept(const std::string& model, const SweepOptions& options,
                              int worker_count = 1, int64_t work = kWorkPerMillisecond) {
  const auto sweep = OrFail(Sweep::Plan(OrFail(CompileModel(model)), options));
  std::vector<std::unique_ptr<Sweep::Worker>> workers(worker_count);
  for (auto& worker : workers) worker = sweep->NewWorker();
  int64_t next = 0;
  const auto take = [&] {
    return next < sweep->grid().size() ? std::optional(next++) : std::nullopt;
  };
  std::vector<SweepPoint> points;
  while (!workers.empty()) {
    std::erase_if(workers, [&](auto& worker) { return !worker->Advance(work, take, points); });
  }
  std::ranges::sort(points, {}, &SweepPoint::index);
  return points;
}

auto Bits(const SweepPoint& p) {
  return std::tie(p.outcome, p.stop, p.end_time, p.drifts, p.final_values, p.lyapunov_exponent,
                  p.steps);
}

TEST(SweepTest, VariesMomentaAndStandInsAsSettingsDo) {
  const std::string spring = "coordinates: [x]\nduration: 3\ninitial: {x: 0.4}\nhamiltonian: ";
  for (const auto& [model, first, second] :
       {std::tuple(ProjectFile("tests/data/bodies/top-that-starts-upright.yaml"), "top_theta",
                   "top_w3"),
        std::tuple(spring + "sqrt(1 + (p_x - x)^2) + x^2", "x", "p_x"),
        std::tuple(spring + "(p_x - x)^2 + x^2\ndissipation: x'^2/9", "x", "p_x")}) {
    for (const bool lyapunov : {false, true}) {
      const std::vector<std::string> values = {"0.5", "1", "2"};
      const std::vector<SweepPoint> points =
          Swept(model, {.axes = {{first, {}, values}, {second, {}, values}}, .lyapunov = lyapunov});
      ASSERT_EQ(points.size(), 9);
      for (const SweepPoint& point : points) {
        const Trajectory run = Simulate(
            model, {}, {{first, values[point.index / 3]}, {second, values[point.index % 3]}});
        EXPECT_LT(Distance(point.final_values, run.frames.back()), 1e-9) << model;
        EXPECT_EQ(point.lyapunov_exponent.has_value(), lyapunov);
      }
    }
  }
}

ATWOOD_SUITE_ON_EACH_INSTRUCTION_SET(SweepOnEachInstructionSet);

TEST_P(SweepOnEachInstructionSet, EachPointEndsAsItsOwnRunDoes) {
  const SweepOptions options{.axes = {{"M", Range{"0.5", "6", 12}}, {"theta", {}, {"0.3", "1.5"}}}};
  const std::vector<SweepPoint> points = Swept("swinging-atwood", options);
  ASSERT_EQ(points.size(), 24);
  for (const SweepPoint& point : points) {
    const int64_t row = point.index / 2;
    const Trajectory run = Simulate("swinging-atwood", {},
                                    {{"M", NumberText(0.5 * static_cast<double>(row + 1))},
                                     {"theta", point.index % 2 == 0 ? "0.3" : "1.5"}});
    EXPECT_EQ(point.outcome, run.summary.outcome) << point.index;
    EXPECT_EQ(point.stop, run.summary.stop);
    EXPECT_NEAR(point.end_time, run.summary.end_time, 1e-11);
    EXPECT_LT(Distance(point.final_values, run.frames.back()), 1e-9) << point.index;
    EXPECT_LT(point.drifts[0], 5e-15 + 4 * run.summary.drifts[0].maximum) << point.index;
    EXPECT_NEAR(point.steps, run.summary.steps, 5 + 0.1 * run.summary.steps);
  }
  EXPECT_GT(std::ranges::count(points, "bob_at_pulley", &SweepPoint::stop), 0);
  EXPECT_GT(std::ranges::count(points, "counterweight_at_pulley", &SweepPoint::stop), 0);
  EXPECT_GT(std::ranges::count(points, Outcome::kCompleted, &SweepPoint::outcome), 0);
}

// Chaos would magnify any difference in the last bit.
TEST_P(SweepOnEachInstructionSet, APointDependsOnNeitherTheWorkersNorTheOtherPoints) {
  SweepOptions options{.axes = {{"M", Range{"2", "9", 15}}}, .run = {.end_time = 60}};
  const std::vector<SweepPoint> alone = Swept("swinging-atwood", options);
  const std::vector<SweepPoint> shared = Swept("swinging-atwood", options, 3, 777);
  for (size_t i = 0; i < alone.size(); ++i) EXPECT_EQ(Bits(alone[i]), Bits(shared.at(i))) << i;
  options.axes = {{"M", {}, {"8", "5"}}};
  const std::vector<SweepPoint> few = Swept("swinging-atwood", options);
  EXPECT_EQ(Bits(few[0]), Bits(alone[12]));
  EXPECT_EQ(Bits(few[1]), Bits(alone[6]));
}

TEST(SweepTest, AgreesWithARunOnEveryModelOfTheCatalogue) {
  for (const CatalogFile& entry : Catalog()) {
    const std::string name(entry.name);
    const Trajectory run = Simulate(name);
    const Quantity first = OrFail(ResolveValues(OrFail(CompileModel(name))->model())).parameters[0];
    const SweepPoint point =
        Swept(name, {.axes = {{first.name, {}, {NumberText(first.value)}}}})[0];
    EXPECT_EQ(point.outcome, run.summary.outcome) << name;
    EXPECT_LT(Distance(point.final_values, run.frames.back()), 1e-8) << name;
    EXPECT_LT(point.drifts[0], std::max(1e-13, 10 * run.summary.drifts[0].maximum)) << name;
  }
}

// The first steps are tiny, as the motion spreads to masses that are exactly at rest.
TEST(SweepTest, APluckedChainIsHandedBackWithStepsOfItsPresentSize) {
  std::string names = "x0", lagrangian = "x0'^2/2 - k*x0^2/2", initial = "x0: 0.1";
  for (int i = 1; i < 12; ++i) {
    absl::StrAppend(&names, ", x", i);
    absl::StrAppend(&lagrangian, " + x", i, "'^2/2 - k*(x", i, " - x", i - 1, ")^2/2");
    absl::StrAppend(&initial, ", x", i, ": 0");
  }
  const std::string model =
      absl::StrCat("parameters: {k: 3}\ncoordinates: [", names, "]\nlagrangian: ", lagrangian,
                   "\ninitial: {", initial, "}\nduration: 10");
  const SweepPoint point = Swept(model, {.axes = {{"k", {}, {"3"}}}})[0];
  const Trajectory run = Simulate(model);
  EXPECT_EQ(point.outcome, Outcome::kCompleted);
  EXPECT_LT(Distance(point.final_values, run.frames.back()), 1e-13);
  EXPECT_LT(point.steps, run.summary.steps + 20);
}

TEST(SweepTest, DriftIsMeasuredAllAlongAndNetOfWork) {
  const std::vector<SweepPoint> points =
      Swept(R"(
parameters: {w: 1, k: 3}
coordinates: [x]
lagrangian: x'^2/2 - k*x^2/2
forces: {x: sin(w*t)}
initial: {x: 0}
invariants: {bump: 2 + 1/(1 + (t - 50)^2)}
)",
            {.axes = {{"w", Range{"0.5", "2.5", 5}}}, .run = {.end_time = 100}});
  for (const SweepPoint& point : points) {
    const double w = 0.5 * static_cast<double>(point.index + 1), w0 = std::numbers::sqrt3;
    EXPECT_NEAR(point.final_values[1],
                (std::sin(w * 100) - w / w0 * std::sin(w0 * 100)) / (3 - w * w), 1e-12);
    EXPECT_LT(point.drifts[0], 1e-13);
    EXPECT_NEAR(point.drifts[1], 0.47, 0.03);
  }
}

TEST(SweepTest, AStopThatIsOnlyGrazedLongAfterTheStartIsMet) {
  // The amplitude grows by 6e-6 in a period, so the stop holds for a thousandth of one.
  const std::string model = R"(
parameters: {limit: 1}
coordinates: [x]
lagrangian: x'^2/2 - x^2/2
forces: {x: 2e-6*x'}
initial: {x: 0, x': 1}
stop: {far: x > limit}
)";
  const SweepOptions options{.axes = {{"limit", Range{"1.0001", "1.0009", 9}}},
                             .run = {.end_time = 1000}};
  for (const SweepPoint& point : Swept(model, options)) {
    const std::string limit = NumberText(1 + 1e-4 * static_cast<double>(point.index + 1));
    EXPECT_EQ(point.stop, "far");
    EXPECT_NEAR(point.end_time, Simulate(model, options.run, {{"limit", limit}}).summary.end_time,
                1e-9);
  }
}

TEST(SweepTest, AStopThatComesWithoutWarningIsMetWhereverItFallsInAStep) {
  for (const std::string stop : {"max(t - a, 0) > 1e-12", "sign(t - a) > 0",
                                 "tanh(1e4*(t - a)) > 0", "exp(2000*(t - a)) > 1"}) {
    const std::string model =
        "{parameters: {a: 1}, coordinates: [x], lagrangian: x'^2 - x^2, initial: {x: 1}, stop: {s: "
        "'" +
        stop + "'}}";
    for (const SweepPoint& point :
         Swept(model, {.axes = {{"a", Range{"50", "54", 2001}}}, .run = {.end_time = 100}})) {
      // About one search in 700 has a sample within a rounding of the jump.
      EXPECT_NEAR(point.end_time, 50 + 0.002 * static_cast<double>(point.index), 2e-12) << stop;
    }
  }
}

TEST(SweepTest, ASingularityOrABadStartIsThatPointsOutcome) {
  const std::vector<SweepPoint> points =
      Swept("{parameters: {k: 1}, coordinates: [x], lagrangian: x'^2/2 + k/x, initial: {x: 1}}",
            {.axes = {{"k", {}, {"1", "-1"}}, {"x", {}, {"1", "0"}}}, .run = {.end_time = 5}});
  EXPECT_EQ(points[0].outcome, Outcome::kSingularity);
  EXPECT_NEAR(points[0].end_time, std::numbers::pi / std::sqrt(8.0), 1e-12);
  EXPECT_LT(points[0].final_values.at(1), 1e-8);
  EXPECT_EQ(points[1].outcome, Outcome::kBadStart);
  EXPECT_THAT(points[1].reason, HasSubstr("not a finite number at the start"));
  EXPECT_EQ(points[2].outcome, Outcome::kCompleted);
  EXPECT_EQ(points[3].outcome, Outcome::kBadStart);
}

TEST(SweepTest, MotionThatDiesIntoRoundOffCostsNoMoreStepsThanARun) {
  const std::string model =
      "{parameters: {c: 1}, coordinates: [x], lagrangian: x'^2/2 - 3*(x - 0.7)^2 + x/3, "
      "dissipation: c*x'^2, initial: {x: 2}, duration: 400}";
  const SweepPoint point = Swept(model, {.axes = {{"c", {}, {"1"}}}})[0];
  EXPECT_NEAR(point.final_values[1], 0.7 + 1.0 / 18, 1e-12);
  EXPECT_LT(point.steps, 2 * Simulate(model).summary.steps);
}

TEST(SweepTest, TheDurationFollowsEachPointAndOtherMethodsWork) {
  const std::string model =
      "{parameters: {w: 1}, coordinates: [x], lagrangian: x'^2 - w^2*x^2, initial: {x: 1}, "
      "duration: 41*pi/w}";
  for (const Method method : {Method::kAuto, Method::kGlrk4, Method::kRk4}) {
    for (const SweepPoint& point :
         Swept(model, {.axes = {{"w", Range{"1", "5", 5}}}, .run = {.method = method}})) {
      EXPECT_DOUBLE_EQ(point.end_time,
                       41 * std::numbers::pi / static_cast<double>(point.index + 1));
      EXPECT_NEAR(point.final_values[1], -1, 1e-9);
    }
  }
}

TEST(SweepTest, GivesLyapunovExponentsOnRequest) {
  const SweepOptions options{
      .axes = {{"k", {}, {"4", "9"}}}, .run = {.end_time = 200}, .lyapunov = true};
  const std::string saddle =
      "{parameters: {k: 1}, coordinates: [x], lagrangian: x'^2 + k*x^2, initial: {x: 0}}";
  const std::vector<SweepPoint> points = Swept(saddle, options);
  EXPECT_NEAR(points[0].lyapunov_exponent.value_or(0), 2, 0.02);
  EXPECT_NEAR(points[1].lyapunov_exponent.value_or(0), 3, 0.02);
  EXPECT_EQ(Bits(points[1]), Bits(Swept(saddle, options, 2, 500)[1]));
}

TEST(SweepTest, RefusesOptionsThatNoPointCouldUse) {
  const auto refusal = [](const std::string& model, const RunOptions& run, bool lyapunov = false) {
    const SweepOptions options{.axes = {{"g", {}, {"9"}}}, .run = run, .lyapunov = lyapunov};
    return std::string(Sweep::Plan(OrFail(CompileModel(model)), options).status().message());
  };
  EXPECT_THAT(refusal("pendulum", {.end_time = -1}), HasSubstr("the end time"));
  EXPECT_THAT(refusal("pendulum", {.end_time = 0}, true), HasSubstr("greater than zero"));
  EXPECT_THAT(refusal("pendulum-cartesian", {.method = Method::kVerlet}), HasSubstr("cannot keep"));
}

}  // namespace
}  // namespace atwood
