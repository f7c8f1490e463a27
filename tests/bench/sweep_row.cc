// A sweep on one worker, against heyoka's batch mode on one thread.

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "core/analysis/sweep/sweep.h"
#include "tests/bench/contest.h"
#include "tests/bench/rows.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

// With more than this, the sweep would not be the work that it is said to be.
constexpr int kMaxStopped = kSweepPoints / 50;

struct Swept {
  std::vector<double> masses;
  std::vector<SweepPoint> points;
};

Swept SweepOnce(const std::string& text) {
  // heyoka makes one run at each point, so the second that checks round-off is left out.
  const SweepOptions options{.axes = {{"M", Range{kSweepFirst, kSweepLast, kSweepPoints}}},
                             .run = {.end_time = kSweepEndTime},
                             .checks_round_off = false};
  const auto sweep = OrFail(Sweep::Plan(OrFail(CompileModel(text)), options));
  Swept swept{sweep->grid().axes()[0].values};
  const auto worker = sweep->NewWorker();
  int64_t next = 0;
  const auto take = [&] { return next < kSweepPoints ? std::optional(next++) : std::nullopt; };
  while (worker->Advance(kWorkPerMillisecond, take, swept.points)) continue;
  return swept;
}

double WorstError(const std::vector<SweepPoint>& points) {
  if (points.size() != kSweepPoints) throw std::runtime_error("the sweep lost some points");
  double worst = 0;
  for (const SweepPoint& point : points) {
    if (point.outcome != Outcome::kCompleted && point.outcome != Outcome::kStopped) {
      throw std::runtime_error(point.reason);
    }
    worst = std::max(worst, point.drifts[0]);
  }
  return worst;
}

}  // namespace

void SweepRow(Bench& bench) {
  const std::string text = ProjectFile(kSwingingFile);
  // heyoka watches no stops, so it is told where each of our runs ended.
  Swept swept = SweepOnce(text);
  std::ranges::sort(swept.points, {}, &SweepPoint::index);
  std::string job = "sweep";
  for (const SweepPoint& point : swept.points) {
    absl::StrAppendFormat(&job, " %.17g %.17g", swept.masses[point.index], point.end_time);
  }
  const auto ours = [&] { return WorstError(SweepOnce(text).points); };
  HoldContest({{.name = "atwood, auto", .run = [&] { return Timed(ours); }},
               bench.heyoka.Enter({"batch mode", {2, 3}, true}, job)},
              bench.rounds, bench.scoreboard);
  const auto stopped = std::ranges::count(swept.points, Outcome::kStopped, &SweepPoint::outcome);
  const std::string condition =
      absl::StrFormat("M from %s to %s; %d runs end at a stop, and at most %d may", kSweepFirst,
                      kSweepLast, stopped, kMaxStopped);
  absl::PrintF("  %s\n", bench.scoreboard.Require(condition, stopped <= kMaxStopped));
}

}  // namespace atwood
