#include "core/analysis/fit/shots/shot.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "core/model/catalog.h"
#include "core/model/columns.h"
#include "core/model/reader/model_reader.h"

namespace atwood::fit {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

std::vector<double> Times(double first, double last, int count) {
  std::vector<double> times(count);
  for (int i = 0; i < count; ++i) times[i] = first + (last - first) * i / (count - 1);
  return times;
}

// A problem of one table, in which each of `columns` is measured at `times`.
FitProblem ProblemOf(const std::string& model, const std::vector<std::string>& free,
                     const std::vector<std::string>& columns, const std::vector<double>& times,
                     const std::vector<Setting>& settings = {}) {
  auto system = System::Compile(ReadModel(CatalogText(model).value_or(model), "m").value()).value();
  FitProblem problem{.system = system,
                     .rules = ValueRules::Make(system->model(), "", settings).value(),
                     .table_names = {"table"}};
  const Values& values = problem.rules.values();
  std::vector<Quantity> all = values.parameters;
  all.insert(all.end(), values.initial.begin(), values.initial.end());
  all.insert(all.end(), values.stand_ins.begin(), values.stand_ins.end());
  for (const std::string& name : free) {
    FitUnknown& unknown = problem.unknowns.emplace_back();
    unknown.rule = problem.rules.IndexOf(name).value();
    unknown.guess = all[unknown.rule].value;
    if (unknown.rule >= values.parameters.size()) unknown.table = 0;
  }
  const std::vector<Column> known = ColumnsOf(system->model(), values);
  for (const std::string& name : columns) {
    FitSeries& series = problem.series.emplace_back();
    series.column = static_cast<int>(std::ranges::find(known, name, &Column::name) - known.begin());
    EXPECT_LT(series.column, known.size()) << name;
    series.measured.times = times;
    series.measured.values.resize(times.size());
  }
  return problem;
}

class Range {
 public:
  explicit Range(FitProblem given) : problem(std::move(given)), shooter_(problem) {
    numbers.reserve(problem.unknowns.size());
    for (const FitUnknown& unknown : problem.unknowns) numbers.push_back(unknown.guess);
    request.end = times().back();
    request.with_sensitivities = true;
  }

  const std::vector<double>& times() const { return problem.series[0].measured.times; }
  absl::Status Try() {
    request.numbers = numbers;
    request.state = state;
    work = 0;
    return shooter_.Shoot(request, [&](int64_t more) { return (work += more) < most_work; }, shot);
  }
  void Shoot() { ASSERT_EQ(Try(), absl::OkStatus()); }
  std::vector<double> Slopes(int column) const {
    std::vector<double> slopes(shot.predictions.size());
    for (size_t i = 0; i < slopes.size(); ++i) {
      slopes[i] = shot.sensitivities.at(i * shot.sensitivity_errors.size() + column);
    }
    return slopes;
  }
  // The error of the first series of a column, as a share of its size.
  double Error(int column, const std::function<double(double)>& exact) const {
    const std::vector<double> slopes = Slopes(column);
    double error = 0, size = 0;
    int i = 0;
    for (const double t : times()) {
      if (t < request.begin || t > request.end) continue;
      error = std::max(error, std::abs(slopes.at(i++) - exact(t)));
      size = std::max(size, std::abs(exact(t)));
    }
    return error / size;
  }
  // Also expects the error that the shot states to be about right, or too large.
  void Expect(int column, double bound, const std::function<double(double)>& exact) const {
    const double error = Error(column, exact);
    EXPECT_LT(error, bound) << "column " << column;
    EXPECT_LT(error, 3 * shot.sensitivity_errors[column]) << "column " << column;
    EXPECT_LT(shot.sensitivity_errors[column], 100 * bound) << "column " << column;
  }

  FitProblem problem;
  std::vector<double> numbers, state;
  ShotRequest request;
  Shot shot;
  int64_t work = 0, most_work = int64_t{1} << 40;

 private:
  Shooter shooter_;
};

constexpr char kOscillator[] = R"(
parameters: {m: 2, w: 3, c: 0, offset: 0, a: 0.5, idle: 1}
coordinates: [x]
lagrangian: m*(x'^2 - w^2*x^2)/2
forces: {x: -2*m*c*x'}
outputs: {seen: x + offset}
initial: {x: a}
)";

TEST(Shot, OscillatorAtAnyScale) {
  for (const auto& scales : {std::pair(3.0, 0.5), {3e6, 1e-9}, {3e-7, 1e11}}) {
    for (const double tolerance : {0.0, 1e-6}) {
      const double w = scales.first, a = scales.second, bound = tolerance > 0 ? 5e-4 : 2e-7;
      SCOPED_TRACE(testing::Message() << w << " " << tolerance);
      Range range(ProblemOf(kOscillator, {"w", "c", "offset", "x", "x'", "m"}, {"seen"},
                            Times(0, 600 / w, 701),
                            {{"w", testing::PrintToString(w)}, {"a", testing::PrintToString(a)}}));
      range.request.tolerance = tolerance;
      range.Shoot();
      range.Expect(0, bound, [&](double t) { return -a * t * std::sin(w * t); });
      range.Expect(1, bound,
                   [&](double t) { return a * (std::sin(w * t) / w - t * std::cos(w * t)); });
      range.Expect(2, bound, [](double) { return 1; });
      range.Expect(3, bound, [&](double t) { return std::cos(w * t); });
      range.Expect(4, bound, [&](double t) { return std::sin(w * t) / w; });
      EXPECT_THAT(range.Slopes(5), Each(0));
      EXPECT_NEAR(range.shot.predictions.back() / a, std::cos(600), std::max(1e-12, tolerance));
    }
  }
}

TEST(Shot, WhatCannotMatterCostsNothing) {
  Range range(ProblemOf(kOscillator, {"a", "idle", "x'"}, {"x"}, Times(0, 5, 11)));
  range.problem.unknowns[2].table = 1;
  range.Shoot();
  range.Expect(0, 1e-8, [](double t) { return std::cos(3 * t); });
  EXPECT_THAT(range.Slopes(1), Each(0));
  EXPECT_THAT(range.Slopes(2), Each(0));

  Range bare(ProblemOf(kOscillator, {}, {"x"}, Times(0, 5, 11)));
  Range idle(ProblemOf(kOscillator, {"a", "idle", "x'"}, {"x"}, Times(0, 5, 11)));
  for (Range* each : {&bare, &idle}) {
    each->state = {1, 2};
    each->Shoot();
  }
  EXPECT_EQ(idle.work, bare.work);
  bare.request.with_sensitivities = false;
  bare.Shoot();
  EXPECT_EQ(bare.work, 0);
}

TEST(Shot, SeriesKeepTheirOwnTimes) {
  FitProblem problem = ProblemOf(kOscillator, {}, {"x", "x'"}, {0, 1, 1, 2, 4});
  problem.series[1].measured.times = {0.5, 1, 2.5, std::nextafter(3.0, 0.0), 3};
  Range range(std::move(problem));
  range.request.begin = 1;
  range.request.end = 3;
  range.Shoot();
  const auto x = [](double t) { return 0.5 * std::cos(3 * t); };
  const auto v = [](double t) { return -1.5 * std::sin(3 * t); };
  EXPECT_THAT(
      range.shot.predictions,
      testing::Pointwise(testing::DoubleNear(1e-13), {x(1), x(1), x(2), v(1), v(2.5), v(3), v(3)}));
  range.state = {7, 8};
  range.request.end = 1;
  range.Shoot();
  EXPECT_THAT(range.shot.predictions, testing::Pointwise(testing::DoubleNear(1e-13), {7, 7, 8}));
}

TEST(Shot, DrivenMotionStartsAtItsOwnTime) {
  Range range(
      ProblemOf("parameters: {f: 2}\ncoordinates: [x]\nlagrangian: exp(t)*x'^2/2\n"
                "forces: {x: f*exp(2*t)}\ninitial: {x: 0}",
                {"f"}, {"x"}, Times(0, 3, 31)));
  range.request.begin = 1;
  range.state = {4, 5};
  range.Shoot();
  const auto by_rate = [](double t) { return 1 - std::exp(1 - t); };
  const auto by_force = [](double t) { return std::numbers::e * (std::cosh(t - 1) - 1); };
  EXPECT_NEAR(range.shot.end_state[0], 4 + 5 * by_rate(3) + 2 * by_force(3), 1e-12);
  range.Expect(0, 1e-8, by_force);
  range.Expect(1, 1e-8, [](double) { return 1; });
  range.Expect(2, 1e-8, by_rate);
  EXPECT_NEAR(range.shot.end_sensitivities[5], std::exp(-2), 1e-8);
}

constexpr char kBall[] = R"(
parameters: {g: 2, e: 0.5}
coordinates: [y]
lagrangian: y'^2/2 - g*y
constraints: {floor: {holds: y >= 0, restitution: e}}
initial: {y: 1}
)";

TEST(Shot, DifferencesDoNotStraddleAnImpact) {
  // It lands at t = 1, 2, 2.5, ..., and rests from t = 3.
  for (const double tolerance : {0.0, 1e-6}) {
    Range range(ProblemOf(kBall, {"g", "e", "y"}, {"y'", "y"}, {0.5, 1 - 1e-9, 1 + 1e-9, 1.5, 4}));
    range.request.tolerance = tolerance;
    range.Shoot();
    const auto near = [](const std::vector<double>& exact) {
      return testing::Pointwise(testing::DoubleNear(1e-4), exact);
    };
    EXPECT_THAT(range.Slopes(0), near({-0.5, -1, -0.25, -0.75, 0, -0.125, -0.5, 0.25, 0, 0}));
    EXPECT_THAT(range.Slopes(1), near({0, 0, 2, 2, 0, 0, 0, 0, 1, 0}));
    EXPECT_THAT(range.Slopes(2), near({0, 0, 1.5, 1.5, 0, 1, 1, -0.5, 0.25, 0}));
  }
}

TEST(Shot, RestitutionAtTheEdgeOfItsRange) {
  Range range(ProblemOf(kBall, {"e"}, {"y"}, Times(0, 2.5, 8), {{"e", "1"}}));
  range.Shoot();
  range.Expect(0, 1e-8, [](double t) { return t < 1 ? 0 : 2 * (t - 1); });
}

TEST(Shot, StateBelowTheFloorIsLifted) {
  Range range(ProblemOf(kBall, {}, {"y"}, Times(5, 5.5, 3)));
  range.request.begin = 5;
  range.state = {-0.1, -2};
  range.Shoot();
  EXPECT_NEAR(range.shot.end_state[0], 0.25, 1e-13);
}

TEST(Shot, SlidingBlockSticks) {
  Range range(ProblemOf("rough-slope", {"mu_k", "x'", "mu_s", "m"}, {"x"}, Times(0, 2, 41),
                        {{"alpha", "0"}, {"g", "10"}, {"x'", "3"}}));
  range.Shoot();
  range.Expect(0, 1e-7, [](double t) { return -5 * std::pow(std::min(t, 1.2), 2); });
  range.Expect(1, 1e-7, [](double t) { return std::min(t, 1.2); });
  EXPECT_THAT(range.Slopes(2), Each(0));
  EXPECT_THAT(range.Slopes(3), Each(0));
}

TEST(Shot, ConstrainedPendulumGivesWayToItsLength) {
  // The swing is so small that x = x0 cos(t sqrt(g/l)).
  const std::string model = R"(
parameters: {l: 1, g: 4}
coordinates: [x, y]
lagrangian: (x'^2 + y'^2)/2 - g*y
constraints: {rod: x^2 + y^2 = l^2}
initial: {x: 1e-4, y: -1}
)";
  Range range(ProblemOf(model, {"l", "g", "x"}, {"x"}, Times(0, 10, 51)));
  range.numbers[0] = 4;
  range.Shoot();
  EXPECT_NEAR(range.shot.predictions[0], 1e-4, 1e-12);
  EXPECT_LT(range.Error(0, [](double t) { return 1e-4 * t * std::sin(t) / 8; }), 1e-6);
  EXPECT_LT(range.Error(1, [](double t) { return -1e-4 * t * std::sin(t) / 8; }), 1e-6);
  EXPECT_LT(range.Error(2, [](double t) { return std::cos(t); }), 1e-6);
}

TEST(Shot, TwoShotsMakeTheWholeMotion) {
  for (const std::string model :
       {"bouncing-ball", "rough-slope", "stick-slip", "slack-string", "rolling-disk", "rocket",
        "damped-driven-pendulum", "tennis-racket", "bowling-ball", "pendulum-cartesian",
        "newtons-cradle", "falling-ladder", "atwood-rough-table", "loop-the-loop", "kepler"}) {
    SCOPED_TRACE(model);
    const Model read = ReadModel(CatalogText(model).value(), "m").value();
    const double end = 0.3 * std::min(ResolveValues(read)->duration.value(), 10.0);
    Range range(ProblemOf(model, {read.parameters.back().name}, {"energy"}, Times(0, end, 7)));
    range.request.passes_stops = true;
    range.Shoot();
    const Shot whole = range.shot;
    range.request.end = 0.43 * end;
    range.Shoot();
    const Shot first = range.shot;
    range.state = first.end_state;
    range.request.begin = std::exchange(range.request.end, end);
    range.Shoot();
    const size_t size = range.state.size();
    ASSERT_EQ(range.shot.end_sensitivities.size(), size * (size + 1));
    for (size_t i = 0; i < size; ++i) {
      EXPECT_NEAR(range.shot.end_state[i], whole.end_state[i], 1e-9);
      const double* const row = &range.shot.end_sensitivities[i * (size + 1)];
      double chained = row[0];
      for (size_t k = 0; k < size; ++k) chained += row[k + 1] * first.end_sensitivities[k];
      EXPECT_NEAR(chained, whole.end_sensitivities[i], 1e-4 * (1 + std::abs(chained))) << i;
    }
  }
}

TEST(Shot, HamiltonianStateHasMomenta) {
  Range range(
      ProblemOf("parameters: {m: 2}\ncoordinates: [x]\nhamiltonian: sqrt(m^2 + p_x^2)\n"
                "initial: {x: 0}",
                {"m"}, {"x"}, Times(0, 3, 7)));
  range.request.begin = 1;
  range.state = {0, 1.5};
  range.Shoot();
  range.Expect(0, 1e-8, [](double t) { return -(t - 1) * 3 / std::pow(2.5, 3); });
  range.Expect(2, 1e-8, [](double t) { return (t - 1) * 4 / std::pow(2.5, 3); });
}

TEST(Shot, ChaosIsNotTakenForAnEffectOfMass) {
  Range range(ProblemOf(R"(
parameters: {m: 1.3, g: 9.8}
coordinates: [a, b]
lagrangian: m*(a'^2 + b'^2/2 + a'*b'*cos(a - b) + 2*g*cos(a) + g*cos(b))
initial: {a: 2, b: 2.5}
)",
                        {"m", "g"}, {"a", "a'"}, Times(0, 10, 101)));
  range.request.tolerance = 1e-7;
  range.Shoot();
  EXPECT_THAT(range.Slopes(0), Each(0));
  range.request.tolerance = 0;
  range.Shoot();
  EXPECT_THAT(range.Slopes(0), Each(0));
  // From rest, g only sets the pace.
  range.Expect(1, 1e-5, [&](double t) {
    return t * range.shot.predictions[101 + std::lround(10 * t)] / (2 * 9.8);
  });
}

TEST(Shot, RoughSensitivitiesAreCheapAndAsGoodAsTheySay) {
  struct Case {
    std::string model;
    std::vector<std::string> free, columns;
    bool is_smooth = true;
  };
  const std::string drag = R"(
parameters: {l: 1.5, b: 0.05, c: 0.02, x0: 0.1}
coordinates: [a]
lagrangian: l^2*a'^2/2 + 9.8*l*cos(a)
forces: {a: -b*a'*abs(a') - c*a'}
outputs: {x: x0 + l*sin(a), wiggle: sin(400*a)}
initial: {a: 1}
)";
  const std::string kicked = R"(
parameters: {k: 2, when: 1.1}
coordinates: [x]
lagrangian: x'^2/2 - k*x^2/2
forces: {x: sign(t - when)}
initial: {x: 1}
)";
  const std::string canonical =
      "parameters: {m: 2, k: 3}\ncoordinates: [x]\nhamiltonian: sqrt(m^2 + p_x^2) + k*x^2\n"
      "initial: {x: 1}";
  for (const Case& each : std::vector<Case>{
           {drag, {"l", "b", "c", "x0", "a", "a'"}, {"x", "a'", "energy"}},
           {drag, {"l", "b"}, {"wiggle"}, false},
           {kicked, {"k", "when"}, {"x"}, false},
           {canonical, {"m", "k", "x", "p_x"}, {"x", "x'", "p_x"}},
           {"double-pendulum", {"g", "l1", "theta1", "theta2'"}, {"theta1", "theta2'"}},
           {"bouncing-ball", {"g", "y"}, {"y"}, false}}) {
    for (const bool restarts : {false, true}) {
      SCOPED_TRACE(testing::Message() << each.model << each.columns[0] << restarts);
      Range range(ProblemOf(each.model, each.free, each.columns, Times(0, 3, 40)));
      if (restarts) {
        range.request.end = 0.7;
        range.Shoot();
        range.state = range.shot.end_state;
        range.request.begin = std::exchange(range.request.end, 3);
      }
      range.Shoot();
      const Shot fine = range.shot;
      const int64_t fine_work = range.work;
      range.request.tolerance = 1e-7;
      range.Shoot();
      EXPECT_LT(range.work, fine_work * (each.is_smooth ? 0.4 : 0.9));
      const size_t width = fine.sensitivity_errors.size();
      for (const auto matrix : {&Shot::sensitivities, &Shot::end_sensitivities}) {
        for (size_t j = 0; j < width; ++j) {
          double error = 0, size = 0;
          for (size_t i = j; i < (fine.*matrix).size(); i += width) {
            error = std::max(error, std::abs((range.shot.*matrix)[i] - (fine.*matrix)[i]));
            size = std::max(size, std::abs((fine.*matrix)[i]));
          }
          EXPECT_LE(error, 2e-5 * size) << j;
          if (matrix != &Shot::sensitivities) continue;
          EXPECT_LE(error, 10 * range.shot.sensitivity_errors[j] * size) << j;
        }
      }
    }
  }
}

TEST(Shot, SaysWhyItFallsShort) {
  Range range(
      ProblemOf("parameters: {g: 2}\ncoordinates: [y]\nlagrangian: y'^2/2 - g*y\n"
                "initial: {y: 1}\nstop: {landed: y < 0}",
                {"g"}, {"y"}, Times(0, 2, 5)));
  EXPECT_EQ(range.Try().message(),
            "the motion ends at t = 1 s, short of 2 s: stop `landed` became true");
  range.request.end = 1 - 1e-12;
  range.Shoot();
  range.Expect(0, 1e-8, [](double t) { return -t * t / 2; });
  EXPECT_EQ(range.shot.stop_time, std::nullopt);

  range.request.end = 2;
  range.request.passes_stops = true;
  range.Shoot();
  EXPECT_NEAR(range.shot.predictions.back(), -3, 1e-14);
  EXPECT_NEAR(range.shot.stop_time.value_or(0), 1, 1e-14);
  range.most_work = 1;
  EXPECT_TRUE(absl::IsCancelled(range.Try()));

  Range ball(ProblemOf(kBall, {"e"}, {"y"}, Times(0, 2, 5)));
  ball.numbers = {1.5};
  EXPECT_THAT(std::string(ball.Try().message()), HasSubstr("cannot start: the restitution"));
}

}  // namespace
}  // namespace atwood::fit
