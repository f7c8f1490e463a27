#include "core/analysis/trust/trust.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "core/integrate/follower.h"
#include "tests/core/analysis/chaos_table.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using Row = std::vector<double>;
// The coordinates and rates at a time.
using Solution = std::function<Row(double)>;

constexpr double kNever = std::numeric_limits<double>::infinity();

struct Watched {
  TrustMonitor monitor;
  std::vector<Row> frames;
  Row estimates;
};

// Each seed gives `auto` another first step, and so makes all the round-off fall otherwise.
Values SeededValues(const System& system, const RunOptions& options, int seed) {
  Values values = OrFail(ResolveValues(system.model()));
  if (seed > 0)
    values.duration = values.duration.value_or(options.end_time.value_or(1)) * (1 - 0.003 * seed);
  return values;
}

absl::StatusOr<TrustMonitor> StartOn(const std::string& model, const RunOptions& options,
                                     double tolerance) {
  const auto system = OrFail(CompileModel(model));
  return TrustMonitor::Start(system, OrFail(ResolveValues(system->model())), options, tolerance);
}

Watched Watch(const std::string& model, const RunOptions& options, double tolerance, int seed = 0,
              int64_t slice = kWorkPerMillisecond, int capacity = 64) {
  const auto system = OrFail(CompileModel(model));
  const Values values = SeededValues(*system, options, seed);
  Run run = OrFail(Run::Start(system, values, options));
  Watched result{OrFail(TrustMonitor::Start(system, values, options, tolerance))};
  Batch batch = run.NewBatch(capacity);
  while (!run.finished()) {
    batch.Clear();
    run.Advance(slice, batch);
    Row errors;
    while (!result.monitor.CatchUp(run, batch.frames, slice, errors)) continue;
    EXPECT_EQ(errors.size(), batch.frames.rows());
    for (int i = 0; i < batch.frames.rows(); ++i) {
      result.frames.emplace_back(batch.frames.row(i).begin(), batch.frames.row(i).end());
      EXPECT_TRUE(std::isfinite(errors[i]));
      result.estimates.push_back(errors[i]);
    }
  }
  EXPECT_TRUE(std::ranges::is_sorted(result.estimates));
  return result;
}

// Expects that no estimate is under its frame's error. Returns the time of the first frame whose
// error is beyond `tolerance`.
double TrueTime(const Watched& watched, const Solution& exact, double tolerance) {
  double true_time = kNever;
  for (size_t k = 0; k < watched.frames.size(); ++k) {
    const Row& frame = watched.frames[k];
    const Row want = exact(frame[0]);
    const double error = Distance(Row(&frame[1], &frame[1] + want.size()), want);
    // Beyond this it says only that no digit is good.
    if (watched.estimates[k] < 1) {
      EXPECT_GE(watched.estimates[k], error) << "at t = " << frame[0];
    }
    if (error > tolerance) true_time = std::min(true_time, frame[0]);
  }
  return true_time;
}

struct Times {
  double share() const { return trusted / actual; }

  double trusted, actual;
};

// The trusted times of `samples` of one motion, in rising order, as shares of the earliest true
// time. Round-off is a random walk, so the true times differ by several times, and an estimate that
// is never late cannot count on a run's luck.
Row SharesOfEarliest(const std::vector<Times>& samples) {
  const double earliest = std::ranges::min(samples, {}, &Times::actual).actual;
  Row shares;
  for (const Times& each : samples) shares.push_back(each.trusted / earliest);
  std::ranges::sort(shares);
  return shares;
}

std::string OneBody(const std::string& keys) { return "{coordinates: [x], " + keys + "}"; }

TEST(TrustTest, BoundsTheErrorOfAHamiltonianAndOfAFreeBody) {
  const auto expect_trust = [](const std::string& model, const Solution& exact) {
    const Watched watched = Watch(model, {.end_time = 8, .frame_interval = 0.25}, 1e-9);
    EXPECT_EQ(TrueTime(watched, exact, 1e-9), kNever);
    EXPECT_FALSE(watched.monitor.exceeded());
    const Watched coarse = Watch(model, {Method::kRk4, {}, 0.125, {}, 8, 0.25}, 1e-9);
    EXPECT_LE(coarse.monitor.trusted_until(), TrueTime(coarse, exact, 1e-9));
    EXPECT_TRUE(coarse.monitor.exceeded());
  };
  expect_trust(OneBody("hamiltonian: sqrt(1 + p_x^2) - 0.3*x, initial: {x: 0}"), [](double t) {
    return Row{static_cast<double>((std::sqrt(1 + 0.09L * t * t) - 1) / 0.3L), 0.3 * t};
  });
  expect_trust(
      "bodies: {b: {mass: 1, inertia: [1, 2, 2.5], position: [0, 0, 0], orientation: "
      "free}}\ninitial: {b_w3: 3}",
      [](double t) { return Row{std::cos(1.5 * t), 0, 0, std::sin(1.5 * t)}; });
}

class TrustInChaosTest : public testing::TestWithParam<ChaoticCase> {
 protected:
  // Expects that the trusted time is not late. The run covers `share` of the table.
  Times TimesOf(RunOptions options, double tolerance, double share = 1, int seed = 0) {
    const double interval = table_[1][0];
    options.frame_interval = interval;
    options.end_time = interval * std::floor(share * (table_.size() - 1));
    const auto exact = [&](double time) {
      const Row& row = table_[std::lround(time / interval)];
      EXPECT_EQ(row[0], time);
      return Row(row.begin() + 1, row.end());
    };
    const Watched watched = Watch(model_, options, tolerance, seed);
    const double true_time =
        std::min(TrueTime(watched, exact, tolerance), TimeBetweenRows(options, tolerance, seed));
    EXPECT_TRUE(watched.monitor.exceeded());
    EXPECT_LT(watched.monitor.trusted_until(), true_time);
    return {watched.monitor.trusted_until(), true_time};
  }

  // The error peaks briefly, between the table's rows. There it is measured against a motion that
  // is put on each row in turn, and so is good to about 1e-11. If it never passes `tolerance`, the
  // true time is at least the end time.
  double TimeBetweenRows(RunOptions options, double tolerance, int seed) {
    constexpr int kFramesPerRow = 64;
    options.frame_interval = table_[1][0] / kFramesPerRow;
    const auto system = OrFail(CompileModel(model_));
    const Values values = SeededValues(*system, options, seed);
    Follower run = OrFail(Follower::Start(system, values, options));
    Follower exact = OrFail(Follower::Start(system, values, {.end_time = options.end_time}));
    const auto phase_at = [&](Follower& follower, double time) {
      int64_t work = std::numeric_limits<int64_t>::max();
      follower.AdvanceTo(time, work);
      return Row(&follower.row()[1], &follower.row()[table_[0].size()]);
    };
    for (int k = 0;; ++k) {
      const double time = k * *options.frame_interval;
      if (time == options.end_time ||
          Distance(phase_at(run, time), phase_at(exact, time)) > tolerance)
        return time;
      if (k % kFramesPerRow == 0)
        exact.Displace(absl::MakeConstSpan(table_[k / kFramesPerRow]).subspan(1));
    }
  }

  const std::string model_ = GetParam().Model();
  const std::vector<Row> table_ = GetParam().Rows();
};

TEST_P(TrustInChaosTest, AtRoundOffTheTimeIsNeverLateNorFarTooEarly) {
  for (const double tolerance : {1e-3, 1e-6, 1e-8, 1e-10}) {
    // The nearer the tolerance is to round-off, the more of the time the margin costs.
    const double least = tolerance < 1e-9 ? 0.4 : 0.5;
    SCOPED_TRACE(tolerance);
    std::vector<Times> samples;
    int seed = 0;
    while (seed < 12) samples.push_back(TimesOf({}, tolerance, 1, seed++));
    for (const double longest : {150.0, 130.0, 110.0, 90.0})
      samples.push_back(TimesOf({.step = longest * GetParam().step}, tolerance, 1, seed++));
    // The shadows' spread is random too. Now and then a passing peak of it ends the trust.
    const Row shares = SharesOfEarliest(samples);
    EXPECT_GE(shares[3], least);
    EXPECT_GE(shares[0], least / 2);
    std::ranges::sort(samples, {}, &Times::share);
    EXPECT_GE(samples[samples.size() / 2].share(), least);
  }
}

TEST_P(TrustInChaosTest, WithACoarseMethodTheTimeIsNeverLateNorUnderHalf) {
  const double step = GetParam().step;
  EXPECT_GE(TimesOf({.tolerance = 1e-10}, 1e-3).share(), 0.5);
  EXPECT_GE(TimesOf({.method = Method::kGlrk4, .step = step}, 1e-3, 0.6).share(), 0.5);
  EXPECT_GE(TimesOf({.method = Method::kRk4, .step = step}, 1e-3, 0.6).share(), 0.5);
}

INSTANTIATE_TEST_SUITE_P(Models, TrustInChaosTest, testing::ValuesIn(kChaoticCases));

// The catalogue's orbit, by Kepler's equation.
Row KeplerOrbit(double time) {
  constexpr long double kE = 0.9L;
  const long double mean = std::fmod<long double>(time, 2 * std::numbers::pi_v<long double>);
  long double anomaly = std::numbers::pi_v<long double>;
  for (int i = 0; i < 30; ++i) {
    anomaly -= (anomaly - kE * std::sin(anomaly) - mean) / (1 - kE * std::cos(anomaly));
  }
  const long double minor = std::sqrt(1 - kE * kE), pace = 1 / (1 - kE * std::cos(anomaly));
  const long double cosine = std::cos(anomaly), sine = std::sin(anomaly);
  return {static_cast<double>(cosine - kE), static_cast<double>(minor * sine),
          static_cast<double>(-sine * pace), static_cast<double>(minor * cosine * pace)};
}

TEST(TrustTest, CoversAnErrorThatGrowsAsAPowerOfTime) {
  // The first grows as t and the second as t², and each passes its tolerance about halfway.
  for (const auto& [method, tolerance] : {std::pair(Method::kGlrk4, 6e-4), {Method::kRk4, 0.05}}) {
    const Watched watched = Watch("kepler", {method, {}, 0x1p-9, {}, 100, 0x1p-6}, tolerance);
    const double true_time = TrueTime(watched, KeplerOrbit, tolerance);
    EXPECT_LT(watched.monitor.trusted_until(), true_time);
    EXPECT_GT(watched.monitor.trusted_until(), true_time / 2);
  }
  const Watched fine = Watch("kepler", {.end_time = 100, .frame_interval = 0x1p-4}, 1e-7);
  EXPECT_EQ(TrueTime(fine, KeplerOrbit, 1e-7), kNever);
  EXPECT_FALSE(fine.monitor.exceeded());
  EXPECT_EQ(fine.monitor.trusted_until(), 100);
}

TEST(TrustTest, CoversMethodsOfLowOrder) {
  const std::string model = OneBody("lagrangian: x'^2/2 - 2*x^2, initial: {x: 3}");
  const auto exact = [](double t) { return Row{3 * std::cos(2 * t), -6 * std::sin(2 * t)}; };
  for (const auto& [method, tolerance] :
       {std::pair(Method::kEuler, 0.5), {Method::kEuler, 1e-2}, {Method::kVerlet, 5e-3}}) {
    const Watched watched = Watch(model, {method, {}, 0x1p-8, {}, 200, 0x1p-5}, tolerance);
    const double true_time = TrueTime(watched, exact, tolerance);
    EXPECT_LT(watched.monitor.trusted_until(), true_time);
    EXPECT_GT(watched.monitor.trusted_until(), true_time / 2);
  }
}

// Each of these errors would be the same in any run that was given the same doubles.
TEST(TrustTest, CoversTheRoundingOfTheModelItself) {
  const auto expect_covered = [](const std::string& keys, long double amplitude,
                                 long double squared_frequency) {
    const long double frequency = std::sqrt(squared_frequency);
    const auto exact = [&](double t) {
      return Row{static_cast<double>(amplitude * std::cos(frequency * t)),
                 static_cast<double>(-amplitude * frequency * std::sin(frequency * t))};
    };
    const Watched watched = Watch(OneBody(keys), {.end_time = 3000}, 1e-7);
    EXPECT_EQ(TrueTime(watched, exact, 1e-7), kNever) << keys;
    EXPECT_FALSE(watched.monitor.exceeded()) << keys;
  };
  expect_covered("lagrangian: 3*x'^2 - x^2, initial: {x: 1}", 1, 1 / 3.0L);
  expect_covered("parameters: {k: 1000.1}, lagrangian: x'^2 - (k - 1000)*x^2, initial: {x: 1}", 1,
                 0.1L);
  expect_covered("parameters: {k: 1000}, lagrangian: x'^2 - (1000.1 - k)*x^2, initial: {x: 1}", 1,
                 0.1L);
  expect_covered("parameters: {k: 1 - 0.99999}, lagrangian: x'^2 - 1e4*k*x^2, initial: {x: 1}", 1,
                 0.1L);
  expect_covered("lagrangian: x'^2 - 1e4*(1 - 0.99999)*x^2, initial: {x: 1}", 1, 0.1L);
  expect_covered("lagrangian: x'^2 - 0.1*x^2, initial: {x: 1e5*(1 - 0.99999)}", 1, 0.1L);
  expect_covered("parameters: {e: 0.99999}, lagrangian: x'^2 - x^2, initial: {x: 1e5*(1 - e)}", 1,
                 1);
}

// This error grows only as a power of t, so the margin of the estimate costs much of the time.
TEST(TrustTest, RegularMotionAtRoundOffIsNeverTrustedTooLong) {
  std::vector<Times> samples;
  for (int seed = 0; seed < 12; ++seed) {
    const Watched watched =
        Watch("kepler", {.end_time = 200, .frame_interval = 0x1p-7}, 1e-11, seed);
    samples.push_back({watched.monitor.trusted_until(), TrueTime(watched, KeplerOrbit, 1e-11)});
    EXPECT_LT(samples.back().trusted, samples.back().actual) << seed;
  }
  EXPECT_GT(SharesOfEarliest(samples)[0], 0.1);
}

// The energy of this motion is evaluated with few digits, so all the shadows seem to drift alike.
TEST(TrustTest, TrustsASmallMotionFarFromTheOrigin) {
  const std::string model = OneBody("lagrangian: x'^2 - 16*(x - 2)^2, initial: {x: 2.0000001}");
  EXPECT_EQ(Watch(model, {.end_time = 2}, 1e-12).monitor.trusted_until(), 2);
}

TEST(TrustTest, TellsAnExactEquilibriumFromARoundedOne) {
  const RunOptions options{.end_time = 100};
  const Watched exact =
      Watch(OneBody("lagrangian: x'^2/2 - 9.81*cos(x), initial: {x: 0}"), options, 1e-12);
  EXPECT_EQ(exact.monitor.trusted_until(), 100);
  const Watched rounded =
      Watch(OneBody("lagrangian: x'^2/2 + 9.81*cos(x), initial: {x: 180 deg}"), options, 1e-6);
  const double true_time = TrueTime(rounded, [](double) { return Row{std::numbers::pi, 0}; }, 1e-6);
  EXPECT_LT(rounded.monitor.trusted_until(), true_time);
  EXPECT_GT(rounded.monitor.trusted_until(), true_time / 2);
}

TEST(TrustTest, TheFrameIntervalHardlyMatters) {
  const auto trusted = [](double interval) {
    return Watch("double-pendulum", {.end_time = 40, .frame_interval = interval}, 1e-6)
        .monitor.trusted_until();
  };
  EXPECT_NEAR(trusted(40), trusted(0.01), 0.15 * trusted(0.01));
}

TEST(TrustTest, ImpactsDoNotEndTheTrustEvenWhenFramesFallOnThem) {
  const std::string box = OneBody(
      "lagrangian: x'^2, initial: {x: 0, x': 0.1}, constraints: {left: {holds: x >= -0.1, "
      "restitution: 1}, right: {holds: x <= 0.1, restitution: 1}}");
  EXPECT_EQ(Watch(box, {.end_time = 101, .frame_interval = 1}, 1e-9).monitor.trusted_until(), 101);
  for (const Method method : {Method::kAuto, Method::kRk4}) {
    EXPECT_EQ(
        Watch("bouncing-ball", {.method = method, .end_time = 6}, 1e-6).monitor.trusted_until(), 6);
  }
}

TEST(TrustTest, FollowsARunToItsStop) {
  const Watched crash = Watch("swinging-atwood-crash", {}, 1e-9);
  EXPECT_FALSE(crash.monitor.exceeded());
  EXPECT_EQ(crash.monitor.trusted_until(), crash.frames.back()[0]);
  EXPECT_EQ(crash.monitor.error(), crash.estimates.back());
}

TEST(TrustTest, DoesNotTrustARunThatStepsOverASingularity) {
  const double collision = std::numbers::pi / std::sqrt(8);
  const Watched watched = Watch(OneBody("lagrangian: x'^2/2 + 1/x, initial: {x: 1}"),
                                {.method = Method::kRk4, .step = 0.01, .end_time = 3}, 1e-3);
  ASSERT_EQ(watched.frames.back()[0], 3);
  EXPECT_LT(watched.monitor.trusted_until(), collision);
  EXPECT_GT(watched.monitor.trusted_until(), collision / 2);
  EXPECT_GT(watched.estimates.back(), std::abs(watched.frames.back()[1]));
}

TEST(TrustTest, SlicesAndBatchesChangeNoBit) {
  for (const char* model : {"double-pendulum", "bouncing-ball", "swinging-atwood-crash"}) {
    for (const RunOptions& options : std::vector<RunOptions>{{}, {Method::kGlrk4, {}, 0.01}}) {
      const Watched whole = Watch(model, options, 1e-5);
      const Watched sliced = Watch(model, options, 1e-5, /*seed=*/0, 1, 1);
      EXPECT_EQ(sliced.estimates, whole.estimates) << model;
      EXPECT_EQ(sliced.monitor.trusted_until(), whole.monitor.trusted_until()) << model;
    }
  }
}

TEST(TrustTest, ARunOfNoLengthHasOneEstimate) {
  EXPECT_THAT(Watch("pendulum", {.end_time = 0}, 1e-9).estimates,
              testing::ElementsAre(testing::AllOf(testing::Gt(0), testing::Lt(1e-13))));
}

TEST(TrustTest, RefusesAToleranceThatIsNotAFiniteNumberAboveZero) {
  for (const double tolerance : {0.0, -1.0, kNever, std::nan("")}) {
    const absl::Status status = StartOn("pendulum", {}, tolerance).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    EXPECT_THAT(std::string(status.message()), testing::HasSubstr("trust tolerance"));
  }
}

}  // namespace
}  // namespace atwood
