#include "tests/bench/contest.h"

#include <algorithm>
#include <chrono>
#include <cstdio>

#include "absl/strings/str_format.h"

namespace atwood {

Timing Timed(const std::function<double()>& job) {
  const auto start = std::chrono::steady_clock::now();
  const double energy_error = job();
  return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
          energy_error};
}

bool HoldContest(const std::string& title, const std::vector<Contestant>& contestants, int rounds) {
  std::vector<std::vector<Timing>> timings(contestants.size());
  for (int round = 0; round < rounds; ++round) {
    for (size_t i = 0; i < contestants.size(); ++i) timings[i].push_back(contestants[i].run());
  }
  for (std::vector<Timing>& each : timings) std::ranges::sort(each, {}, &Timing::seconds);

  absl::PrintF("\n%s\n", title);
  bool met = true;
  for (size_t i = 0; i < contestants.size(); ++i) {
    const Timing& median = timings[i][rounds / 2];
    absl::PrintF("  %-44s %9.4f s  energy error %7.1e", contestants[i].name, median.seconds,
                 median.energy_error);
    const double ratio = median.seconds / timings[0][rounds / 2].seconds;
    if (i > 0) absl::PrintF("  atwood is %.1f× as fast", ratio);
    if (const double target = contestants[i].target; target > 0) {
      absl::PrintF(" (target %g×: %s)", target, ratio >= target ? "met" : "MISSED");
      met = met && ratio >= target;
    }
    absl::PrintF("\n");
  }
  std::fflush(stdout);
  return met;
}

}  // namespace atwood
