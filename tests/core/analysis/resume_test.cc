// Estimates of the error and of the Lyapunov exponent, saved and restored.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "core/analysis/lyapunov/lyapunov.h"
#include "core/analysis/trust/trust.h"
#include "tests/core/harness.h"
#include "tests/core/relay.h"

namespace atwood {
namespace {

constexpr double kTolerance = 1e-9;

constexpr char kRelativistic[] = R"(
coordinates: [x, y]
hamiltonian: sqrt(1.7 + p_x^2 + (p_y - 0.3*x)^2) + x^2 + 0.7*y^2
initial: {x: 1, y: 0, p_y: 2}
)";

// A run with its monitor.
struct Watched {
  explicit Watched(const RunCase& problem)
      : run(problem.Start()),
        monitor(OrFail(
            TrustMonitor::Start(problem.system, problem.values, problem.options, kTolerance))) {}

  void Advance(int64_t work, int capacity) {
    const Batch batch = Yield().Advance(run, work, capacity);
    std::vector<double> latest;
    while (!monitor.CatchUp(run, batch.frames, kWorkPerMillisecond, latest)) continue;
    errors.insert(errors.end(), latest.begin(), latest.end());
  }
  void Finish() {
    while (!run.finished()) Advance(kWorkPerMillisecond, 64);
  }
  Watched Restored(const RunCase& problem, Fidelity fidelity) const {
    Watched fresh(problem);
    EXPECT_EQ(fresh.run.Restore(run.Save(), fidelity), absl::OkStatus());
    EXPECT_EQ(fresh.monitor.Restore(monitor.Save(), fidelity, fresh.run), absl::OkStatus());
    fresh.errors = errors;
    return fresh;
  }

  Run run;
  TrustMonitor monitor;
  std::vector<double> errors;
};

TEST(TrustSnapshot, ChangesNoBit) {
  for (const RunCase& problem : {
           RunCase("double-pendulum", {.end_time = 2, .frame_interval = 0.2}),
           RunCase("bouncing-ball", {.end_time = 2, .frame_interval = 0.2}),
           RunCase("slack-string", {.tolerance = 1e-10, .end_time = 2, .frame_interval = 0.2}),
           RunCase("swinging-atwood-crash", {.frame_interval = 0.2}),
           RunCase(ProjectFile("tests/data/bodies/tennis-racket.yaml"),
                   {.end_time = 2, .frame_interval = 0.2}),
           RunCase(kRelativistic, {.end_time = 2, .frame_interval = 0.2}),
           RunCase(kRelativistic, {Method::kVerlet, {}, 0.01, {}, 1, 0.2}),
           RunCase("{coordinates: [x], hamiltonian: p_x^2 + x^4, dissipation: x'^2, initial: {x: "
                   "0, p_x: 2}}",
                   {.end_time = 2, .frame_interval = 0.2}),
           RunCase("pendulum", {Method::kGlrk4, {}, 0.01, {}, 1, 0.2}),
       }) {
    Watched whole(problem), relayed(problem);
    whole.Finish();
    while (!relayed.run.finished()) {
      relayed.Advance(0, 1);
      relayed = relayed.Restored(problem, Fidelity::kExact);
    }
    SCOPED_TRACE(problem.system->model().title);
    EXPECT_EQ(relayed.errors, whole.errors);
    EXPECT_EQ(relayed.monitor.trusted_until(), whole.monitor.trusted_until());
    EXPECT_EQ(relayed.monitor.error(), whole.monitor.error());
  }
}

TEST(TrustSnapshot, ChangesNoBitAsTheTrustEnds) {
  const RunCase problem("double-pendulum", {.end_time = 16, .frame_interval = 0.05});
  Watched whole(problem), relayed(problem);
  whole.Finish();
  ASSERT_TRUE(whole.monitor.exceeded());
  while (!relayed.run.finished()) {
    relayed.Advance(kWorkPerMillisecond, 4);
    relayed = relayed.Restored(problem, Fidelity::kExact);
  }
  EXPECT_EQ(relayed.errors, whole.errors);
  EXPECT_EQ(relayed.monitor.trusted_until(), whole.monitor.trusted_until());
}

TEST(TrustSnapshot, OfTheStateTrustsNoLongerAndNotMuchLess) {
  for (const RunCase& problem : {
           RunCase("double-pendulum", {.end_time = 30}),
           RunCase("swinging-atwood-chaotic", {.end_time = 30}),
           RunCase("pendulum", {Method::kGlrk4, {}, 0.002, {}, 30}),
           RunCase("bouncing-ball", {.end_time = 2}),
       }) {
    Watched whole(problem), first(problem);
    whole.Finish();
    const double trusted = whole.monitor.trusted_until();
    for (int tenths = 0; tenths < 12 && !first.run.finished(); ++tenths) {
      while (first.run.time() < 0.1 * tenths * trusted && !first.run.finished())
        first.Advance(0, 1);
      Watched resumed = first.Restored(problem, Fidelity::kFromState);
      resumed.Finish();
      SCOPED_TRACE(problem.system->model().title + " cut at " + std::to_string(first.run.time()));
      EXPECT_EQ(resumed.errors.size(), whole.errors.size());
      EXPECT_LE(resumed.monitor.trusted_until(), trusted);
      // Doubling an error that grows in proportion to the time halves the time.
      EXPECT_GT(resumed.monitor.trusted_until(), 0.4 * trusted);
    }
  }
}

TEST(TrustSnapshot, IsRefusedForAnotherToleranceOrKind) {
  const RunCase problem("pendulum");
  const Watched saved(problem);
  TrustMonitor other = OrFail(TrustMonitor::Start(problem.system, problem.values, {}, 1e-3));
  EXPECT_TRUE(
      absl::IsFailedPrecondition(other.Restore(saved.monitor.Save(), Fidelity::kExact, saved.run)));
  EXPECT_TRUE(
      absl::IsFailedPrecondition(problem.Start().Restore(saved.monitor.Save(), Fidelity::kExact)));
}

void ExpectStoredTrustToOpen(const std::string& version) {
  const RunCase problem(ProjectFile("tests/data/snapshots/model.yaml"));
  Watched whole(problem), resumed(problem);
  whole.Finish();
  ASSERT_EQ(resumed.run.Restore(StoredSnapshot("run-" + version + ".hex"), Fidelity::kFromState),
            absl::OkStatus());
  ASSERT_EQ(resumed.monitor.Restore(StoredSnapshot("trust-" + version + ".hex"),
                                    Fidelity::kFromState, resumed.run),
            absl::OkStatus());
  EXPECT_EQ(resumed.monitor.trusted_until(), 2);
  resumed.Finish();
  EXPECT_EQ(resumed.monitor.trusted_until(), whole.monitor.trusted_until());
}

TEST(TrustSnapshot, OfVersion1Opens) { ExpectStoredTrustToOpen("1"); }
TEST(TrustSnapshot, OfVersion2Opens) { ExpectStoredTrustToOpen("2"); }

struct Estimated {
  explicit Estimated(const RunCase& problem)
      : run(OrFail(LyapunovRun::Start(problem.system, problem.values, problem.options))) {}

  void Advance(int64_t work) {
    std::vector<LyapunovEstimate> estimates;
    run.Advance(work, estimates);
    for (const LyapunovEstimate& estimate : estimates) {
      times.push_back(estimate.time);
      exponents.push_back(estimate.exponent);
    }
  }
  void Finish() {
    while (!run.finished()) Advance(kWorkPerMillisecond);
  }
  Estimated Restored(const RunCase& problem, Fidelity fidelity) const {
    Estimated fresh(problem);
    EXPECT_EQ(fresh.run.Restore(run.Save(), fidelity), absl::OkStatus());
    fresh.times = times;
    fresh.exponents = exponents;
    return fresh;
  }

  LyapunovRun run;
  std::vector<double> times, exponents;
};

// The motion only touches this stop, so that its neighbour meets it and has to be replaced.
constexpr char kGrazing[] = R"(
coordinates: [x]
lagrangian: x'^2/2 - x^2/2
initial: {x: 0, x': 1}
stop: {high: x > 1 + 1e-12, low: x < -1 - 1e-12}
)";

std::vector<RunCase> LyapunovProblems() {
  return {
      RunCase("double-pendulum", {.end_time = 3, .frame_interval = 0.3}),
      RunCase("double-pendulum", {.tolerance = 1e-11, .end_time = 2, .frame_interval = 0.3}),
      RunCase("damped-driven-pendulum", {Method::kGlrk4, {}, 0.05, {}, 6, 0.33}),
      RunCase("pendulum", {Method::kEuler, {}, 0.02, {}, 2, 0.33}),
      RunCase("bouncing-ball", {.end_time = 2, .frame_interval = 0.3}),
      RunCase("swinging-atwood-crash", {.frame_interval = 0.1}),
      RunCase(ProjectFile("tests/data/bodies/tennis-racket.yaml"),
              {.end_time = 2, .frame_interval = 0.3}),
      RunCase(kRelativistic, {.end_time = 4, .frame_interval = 0.3}),
      RunCase(kGrazing, {.end_time = 6, .frame_interval = 0.7}),
  };
}

TEST(LyapunovSnapshot, IsAlsoTriedOnANeighbourThatWasReplaced) {
  LyapunovRun run = Estimated(LyapunovProblems().back()).run;
  std::vector<LyapunovEstimate> estimates;
  int64_t most = 0;
  while (!run.finished()) most = std::max(most, run.Advance(0, estimates));
  // Nothing else costs so much at once.
  EXPECT_GE(most, kWorkPerMillisecond);
}

TEST(LyapunovSnapshot, ChangesNoBit) {
  for (const RunCase& problem : LyapunovProblems()) {
    Estimated whole(problem), relayed(problem);
    whole.Finish();
    while (!relayed.run.finished()) {
      relayed.Advance(0);
      relayed = relayed.Restored(problem, Fidelity::kExact);
    }
    SCOPED_TRACE(problem.system->model().text);
    EXPECT_EQ(relayed.times, whole.times);
    EXPECT_EQ(relayed.exponents, whole.exponents);
    EXPECT_EQ(relayed.run.exponent(), whole.run.exponent());
    EXPECT_EQ(relayed.run.uncertainty(), whole.run.uncertainty());
    const Summary got = relayed.run.motion().run().summary();
    const Summary want = whole.run.motion().run().summary();
    EXPECT_EQ(got.evaluations, want.evaluations);
    EXPECT_EQ(got.drifts[0].maximum, want.drifts[0].maximum);
    EXPECT_EQ(got.first_events.size(), want.first_events.size());
  }
}

// The separation is about the square root of round-off, and so has half the digits.
constexpr double kAgreement = 1e-4;

TEST(LyapunovSnapshot, OfTheStateGivesTheSameEstimates) {
  for (const RunCase& problem : LyapunovProblems()) {
    Estimated whole(problem), first(problem);
    whole.Finish();
    while (!first.run.finished()) {
      for (int piece = 0; piece < 7; ++piece) first.Advance(0);
      Estimated resumed = first.Restored(problem, Fidelity::kFromState);
      resumed.Finish();
      SCOPED_TRACE(problem.system->model().text);
      ASSERT_LT(Distance(resumed.times, whole.times), 1e-12);
      ASSERT_LT(Distance(resumed.exponents, whole.exponents), kAgreement);
    }
  }
}

void ExpectStoredLyapunovToOpen(const std::string& version) {
  const RunCase problem(ProjectFile("tests/data/snapshots/model.yaml"));
  Estimated whole(problem), resumed(problem);
  whole.Finish();
  ASSERT_EQ(
      resumed.run.Restore(StoredSnapshot("lyapunov-" + version + ".hex"), Fidelity::kFromState),
      absl::OkStatus());
  resumed.Finish();
  ASSERT_FALSE(resumed.times.empty());
  EXPECT_GT(resumed.times.front(), 2);
  EXPECT_NEAR(resumed.exponents.back(), whole.exponents.back(), kAgreement);
}

TEST(LyapunovSnapshot, OfVersion1Opens) { ExpectStoredLyapunovToOpen("1"); }
TEST(LyapunovSnapshot, OfVersion2Opens) { ExpectStoredLyapunovToOpen("2"); }

}  // namespace
}  // namespace atwood
