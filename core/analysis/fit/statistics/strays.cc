#include "core/analysis/fit/statistics/strays.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/analysis/fit/statistics/phrases.h"
#include "core/analysis/fit/statistics/tails.h"

namespace atwood::fit::statistics_internal {
namespace {

// The chance that normal noise has a stray anywhere in a fit.
constexpr double kFalseStrays = 0.003;
constexpr double kSigmasInMedianDeviation = 1.4826;

// `z` is the threshold for a scatter that is known exactly, `least_scatter` a bound from below on
// that scatter, and `fitted` this series' share of the rank.
std::vector<StrayRow> StraysOf(absl::Span<const double> residuals, double z, double least_scatter,
                               double fitted) {
  const int count = residuals.size();
  const double centre = Median({residuals.begin(), residuals.end()});
  std::vector<double> sizes(count);
  for (int i = 0; i < count; ++i) sizes[i] = std::abs(residuals[i] - centre);

  // The median picks the suspects. The rest then give a scatter that is more precise than its own.
  const double suspect = z * std::max(kSigmasInMedianDeviation * Median(sizes), least_scatter);
  double sum = 0, freedom = -fitted;
  for (double size : sizes) {
    if (size > suspect) continue;
    sum += size * size;
    ++freedom;
  }
  if (freedom < 3) return {};
  const double scatter = std::max(std::sqrt(sum / freedom), least_scatter);
  if (scatter == 0) return {};
  // Among few rows, leaving the suspects out also makes the scatter too small.
  const double threshold = StudentEquivalent(z, 0.75 * freedom) * scatter;

  std::vector<StrayRow> strays;
  for (int begin = 0, end = 0; begin < count; begin = std::max(end, begin + 1)) {
    end = begin;
    while (end < count && sizes[end] > threshold) ++end;
    if (end == begin) continue;
    // A fault of the model rises smoothly to its peak, and stray rows jump there.
    const auto jumps_at = [&](int i) {
      return i > 0 && i < count && std::abs(residuals[i] - residuals[i - 1]) > threshold / 2;
    };
    if (!jumps_at(begin) && !jumps_at(end)) continue;
    for (int i = begin; i < end; ++i) {
      strays.push_back({.index = i, .deviations = residuals[i] / scatter});
    }
  }
  return strays;
}

}  // namespace

Strays FindStrays(absl::Span<const SeriesRows> all, absl::Span<const double> residuals,
                  absl::Span<const double> rounding, const Covariance& covariance) {
  // A far stray drags the fit away from the other rows, and so hides nearer ones.
  constexpr int kMostPasses = 4;
  const double total = residuals.size();
  const double z = NormalQuantile(kFalseStrays / (2 * total));
  Strays strays;
  strays.of_series.resize(all.size());
  strays.other_residuals.assign(residuals.begin(), residuals.end());
  for (int pass = 0; pass < kMostPasses; ++pass) {
    std::vector<int> found;
    for (size_t s = 0; s < all.size(); ++s) {
      const SeriesRows& rows = all[s];
      strays.of_series[s] = StraysOf(rows.Of(strays.other_residuals), z,
                                     std::max(rounding[s], rows.has_sigmas() ? 1.0 : 0.0),
                                     covariance.rank() * rows.count / total);
      for (const StrayRow& stray : strays.of_series[s]) found.push_back(rows.first + stray.index);
    }
    if (found == strays.rows) break;
    strays.rows = std::move(found);
    const Covariance::Change change = covariance.Without(strays.rows, residuals);
    strays.shifts = change.numbers;
    strays.other_residuals = covariance.ResidualsAfter(change, residuals);
  }
  for (int row : strays.rows) strays.other_residuals[row] = 0;
  return strays;
}

FitWarning StrayWarning(const FitProblem& problem, const Strays& strays, const FitResult& result) {
  FitWarning warning;
  warning.kind = FitWarning::Kind::kStrayRows;
  std::vector<std::string> places;
  double furthest = 0;
  for (size_t s = 0; s < problem.series.size(); ++s) {
    if (strays.of_series[s].empty()) continue;
    const FitSeries& series = problem.series[s];
    std::vector<std::string> lines;
    lines.reserve(strays.of_series[s].size());
    for (const StrayRow& stray : strays.of_series[s]) {
      lines.push_back(absl::StrCat(series.measured.lines[stray.index]));
      furthest = std::max(furthest, std::abs(stray.deviations));
    }
    places.push_back(absl::StrCat(Mention(problem, series),
                                  lines.size() > 1 ? " on lines " : " on line ", Listed(lines)));
    if (!absl::c_linear_search(warning.names, series.name)) warning.names.push_back(series.name);
  }
  const bool several = strays.rows.size() > 1;
  warning.message = absl::StrCat(
      several ? absl::StrCat(strays.rows.size(), " measurements lie") : "One measurement lies",
      " far from the rest, by ", several ? "up to " : "", Roughly(furthest),
      " times their scatter: ", absl::StrJoin(places, "; "), ". The fit includes ",
      several ? "them" : "it", ".");

  int most_moved = -1;
  double most = 0;
  for (size_t j = 0; j < result.values.size(); ++j) {
    if (!result.values[j].value) continue;
    const double errors = std::abs(strays.shifts[j]) / *result.values[j].uncertainty;
    if (errors > most) {
      most = errors;
      most_moved = j;
    }
  }
  if (most_moved >= 0) {
    const FitUnknown& unknown = problem.unknowns[most_moved];
    absl::StrAppend(&warning.message, " Without ", several ? "them, " : "it, ",
                    Mention(problem, unknown), " would move most: by about ",
                    WithUnit(Roughly(strays.shifts[most_moved]), unknown.unit), ", or ",
                    Roughly(most), " times its standard error.");
  }
  return warning;
}

}  // namespace atwood::fit::statistics_internal
