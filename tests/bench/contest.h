// Times several ways of doing one job, side by side.

#ifndef ATWOOD_TESTS_BENCH_CONTEST_H_
#define ATWOOD_TESTS_BENCH_CONTEST_H_

#include <functional>
#include <string>
#include <vector>

namespace atwood {

struct Timing {
  double seconds = 0;
  double energy_error = 0;  // Relative.
};

struct Contestant {
  std::string name;
  std::function<Timing()> run;
  // For a peer, how many times as fast as it atwood must be; 0 if there is no target.
  double target = 0;
};

// Times `job`, which returns its energy error.
Timing Timed(const std::function<double()>& job);

// Runs the contestants in turn, `rounds` times over, so that a change in the machine's load falls
// on all alike. The first is atwood. Prints the medians and ratios, and returns whether every
// target was met.
bool HoldContest(const std::string& title, const std::vector<Contestant>& contestants, int rounds);

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_CONTEST_H_
