#include <algorithm>
#include <cmath>
#include <vector>

#include "core/analysis/fit/statistics/assessment.h"
#include "core/analysis/fit/statistics/series.h"

namespace atwood::fit {
namespace statistics_internal {
namespace {

// Fewer measurements than this for each unknown could be fitted exactly at the cost of the other
// dimensions, and would then seem to have no scatter.
constexpr int kRowsForOwnScatter = 2;

// The scatter of all series like `like` that have no uncertainties.
double Scatter(const FitProblem& problem, absl::Span<const SeriesRows> all, const FitSeries& like,
               absl::Span<const double> residuals) {
  double count = 0, size = 0, scatter = 0, roughness = 0;
  for (const SeriesRows& rows : all) {
    if (rows.has_sigmas() || !AreAlike(*rows.series, like)) continue;
    count += rows.count;
    size += rows.count * std::pow(RootMeanSquare(rows.measured().values), 2);
    if (!residuals.empty()) scatter += rows.count * std::pow(RootMeanSquare(rows.Of(residuals)), 2);
  }
  const double total = all.back().first + all.back().count;
  const bool too_few = count < total && count < kRowsForOwnScatter * problem.unknowns.size();
  if (residuals.empty() || too_few) {
    for (const SeriesRows& rows : all) {
      if (rows.has_sigmas() || !AreAlike(*rows.series, like)) continue;
      const MeasuredSeries& measured = rows.measured();
      roughness += rows.count * std::pow(Roughness(measured.times, measured.values), 2);
    }
    // A constant or a straight line must not outweigh everything else.
    scatter = std::max({scatter, roughness, 1e-6 * size});
  }
  scatter = std::sqrt(std::max(scatter, 1e-26 * size) / count);
  return scatter > 0 && std::isfinite(scatter) ? scatter : 1;
}

}  // namespace
}  // namespace statistics_internal

std::vector<double> Weights(const FitProblem& problem, absl::Span<const double> residuals) {
  const auto all = statistics_internal::RowsOfSeries(problem);
  std::vector<double> weights;
  if (!all.empty()) weights.reserve(all.back().first + all.back().count);
  for (auto rows = all.begin(); rows != all.end(); ++rows) {
    if (rows->has_sigmas()) {
      for (double sigma : rows->measured().sigmas) weights.push_back(1 / sigma);
      continue;
    }
    const auto alike = std::find_if(all.begin(), rows, [&](const auto& earlier) {
      return !earlier.has_sigmas() && statistics_internal::AreAlike(*earlier.series, *rows->series);
    });
    const double weight =
        alike != rows ? weights[alike->first]
                      : 1 / statistics_internal::Scatter(problem, all, *rows->series, residuals);
    weights.insert(weights.end(), rows->count, weight);
  }
  return weights;
}

}  // namespace atwood::fit
