// How the cost of a step grows with the number of coordinates.

#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"
#include "tests/bench/contest.h"
#include "tests/bench/rows.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

constexpr int kLinks[] = {2, 3, 5, 10, 20, 30, 40};
constexpr int kLeastSteps = 1000;
constexpr double kMaxExponent = 3;

// As in the files chain-2.yaml and chain-5.yaml.
std::string ChainText(int links) {
  std::string coordinates, definitions, particles, initial;
  for (int i = 1; i <= links; ++i) {
    absl::SubstituteAndAppend(&coordinates, "  - q$0\n", i);
    absl::SubstituteAndAppend(&definitions, "  x$0: x$1 + l*sin(q$0)\n  y$0: y$1 - l*cos(q$0)\n", i,
                              i - 1);
    absl::SubstituteAndAppend(&particles, "  bob$0: {mass: m, position: [x$0, y$0]}\n", i);
    absl::SubstituteAndAppend(&initial, "  q$0: 2\n", i);
  }
  return absl::StrCat("parameters: {m: 1 kg, l: 1 m, g: 9.81 m/s^2}\ncoordinates:\n", coordinates,
                      "define:\n  x0: 0\n  y0: 0\n", definitions, "particles:\n", particles,
                      "gravity: [0, -g]\ninitial:\n", initial, "duration: 1000 s\n");
}

double SecondsPerStep(const std::shared_ptr<const System>& system) {
  Run run = OrFail(Run::Start(system, OrFail(ResolveValues(system->model())), {}));
  Batch batch = run.NewBatch(256);
  const Timing timing = Timed([&] {
    while (run.summary().steps < kLeastSteps) {
      if (run.finished()) throw std::runtime_error("a chain ended: " + run.summary().reason);
      batch.Clear();
      run.Advance(kWorkPerMillisecond, batch);
    }
    return 0;
  });
  return timing.seconds / static_cast<double>(run.summary().steps);
}

// The slope of the least-squares line through log(costs) against log(links).
double Exponent(absl::Span<const int> links, absl::Span<const double> costs) {
  double mean = 0, covariance = 0, variance = 0;
  for (const int n : links) mean += std::log(n) / static_cast<double>(links.size());
  for (size_t i = 0; i < links.size(); ++i) {
    covariance += (std::log(links[i]) - mean) * std::log(costs[i]);
    variance += std::pow(std::log(links[i]) - mean, 2);
  }
  return covariance / variance;
}

}  // namespace

void ScalingRow(Bench& bench) {
  std::vector<std::shared_ptr<const System>> systems;
  for (const int links : kLinks) systems.push_back(OrFail(CompileModel(ChainText(links))));
  std::vector<std::vector<double>> samples(systems.size());
  for (int round = 0; round < bench.rounds; ++round) {
    for (size_t i = 0; i < systems.size(); ++i) samples[i].push_back(SecondsPerStep(systems[i]));
  }
  std::vector<double> costs(systems.size());
  for (size_t i = 0; i < systems.size(); ++i) {
    costs[i] = Median(samples[i]);
    absl::PrintF("  %2d links %9.2f µs\n", kLinks[i], 1e6 * costs[i]);
  }
  const double exponent = Exponent(kLinks, costs);
  // Fixed costs flatter the fit over all sizes, so that of the largest is shown beside it.
  const auto largest = absl::MakeConstSpan(kLinks).last(3);
  const std::string condition = absl::StrFormat(
      "fitted exponent %.2f (%.2f from %d links on), at most %g", exponent,
      Exponent(largest, absl::MakeConstSpan(costs).last(largest.size())), largest[0], kMaxExponent);
  absl::PrintF("  %s\n", bench.scoreboard.Require(condition, exponent <= kMaxExponent));
}

}  // namespace atwood
