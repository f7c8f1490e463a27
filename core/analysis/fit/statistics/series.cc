#include "core/analysis/fit/statistics/series.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "core/numeric/linear_algebra.h"

namespace atwood::fit::statistics_internal {
namespace {

// Rounding to a grid leaves an error of 0.29 steps, which follows the motion. Noise of 0.35 steps
// makes it random, and brings the total to this.
constexpr double kRoundingInSteps = 0.45;
// No instrument in a teaching lab resolves this share of a motion, so such a table was computed.
constexpr double kComputedShare = 2e-5;

std::string InTable(const FitProblem& problem, int table) {
  if (problem.table_names.size() < 2) return "";
  const std::string& name = problem.table_names[table];
  return name.empty() ? absl::StrCat(" in table ", table + 1) : absl::StrCat(" in ", Quoted(name));
}

// The step of a coarse grid on which all of `values` lie, or 0.
double GridStep(std::vector<double> values) {
  constexpr int kMostStepsInAGap = 12;
  constexpr double kSlack = 0.1;  // Of a step, since scaled pixels are rounded again when printed.
  const size_t count = values.size();
  if (count < 10) return 0;
  absl::c_sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.size() < 2) return 0;
  const double range = values.back() - values.front();
  double least_gap = range;
  for (size_t i = 1; i < values.size(); ++i) {
    least_gap = std::min(least_gap, values[i] - values[i - 1]);
  }
  for (int parts = 1; parts <= kMostStepsInAGap; ++parts) {
    double steps = 0;
    for (size_t i = 1; i < values.size(); ++i) {
      steps += std::round((values[i] - values[i - 1]) * parts / least_gap);
    }
    // Values that are evenly spaced and never repeat are a uniform motion.
    if (steps == static_cast<double>(parts * (count - 1)) && values.size() == count) continue;
    const double step = range / steps;
    const auto is_on_grid = [&](double value) {
      return std::abs(std::remainder(value - values.front(), step)) <= kSlack * step;
    };
    if (absl::c_all_of(values, is_on_grid)) return step;
  }
  return 0;
}

// The last decimal of times that were evenly spaced before rounding, as in 0.033, 0.067, 0.1; or 0.
double TimeStep(absl::Span<const double> times) {
  if (times.size() < 4) return 0;
  double least = times[1] - times[0], most = least;
  for (size_t i = 2; i < times.size(); ++i) {
    least = std::min(least, times[i] - times[i - 1]);
    most = std::max(most, times[i] - times[i - 1]);
  }
  const double step = most - least;
  if (step > 0.4 * least) return 0;
  for (size_t i = 1; i < times.size(); ++i) {
    const double gap = times[i] - times[i - 1];
    if (std::min(gap - least, most - gap) > 0.01 * step) return 0;
  }
  return step;
}

}  // namespace

std::vector<SeriesRows> RowsOfSeries(const FitProblem& problem) {
  std::vector<SeriesRows> all;
  all.reserve(problem.series.size());
  int first = 0;
  for (const FitSeries& series : problem.series) {
    const int count = series.measured.values.size();
    all.push_back({.series = &series, .first = first, .count = count});
    first += count;
  }
  return all;
}

bool AreAlike(const FitSeries& a, const FitSeries& b) {
  return a.dimension && b.dimension ? a.dimension == b.dimension : a.column == b.column;
}

std::string Mention(const FitProblem& problem, const FitSeries& series) {
  return absl::StrCat(Quoted(series.name), InTable(problem, series.table));
}

std::string Mention(const FitProblem& problem, const FitUnknown& unknown) {
  return absl::StrCat(Quoted(unknown.name), unknown.table ? InTable(problem, *unknown.table) : "");
}

double RootMeanSquare(absl::Span<const double> numbers) {
  return numbers.empty() ? 0 : Norm(numbers) / std::sqrt(numbers.size());
}

double Median(std::vector<double> numbers) {
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + numbers.size() / 2;
  absl::c_nth_element(numbers, middle);
  return *middle;
}

double Roughness(absl::Span<const double> times, absl::Span<const double> values) {
  std::vector<double> departures;
  departures.reserve(values.size());
  for (size_t i = 1; i + 1 < values.size(); ++i) {
    const double span = times[i + 1] - times[i - 1];
    const double after = span > 0 ? (times[i] - times[i - 1]) / span : 0.5, before = 1 - after;
    departures.push_back((values[i] - before * values[i - 1] - after * values[i + 1]) /
                         std::sqrt(1 + before * before + after * after));
  }
  return RootMeanSquare(departures);
}

double RoundingLevel(const MeasuredSeries& measured) {
  const std::vector<double>& values = measured.values;
  // By the median, so that a stray row does not pass for motion.
  const double centre = Median(values);
  std::vector<double> sizes(values.size());
  absl::c_transform(values, sizes.begin(), [&](double value) { return std::abs(value - centre); });
  const double computed = kComputedShare * 2 * Median(sizes) + 1e-12 * std::abs(centre);

  double from_times = TimeStep(measured.times);
  if (from_times > 0) {
    sizes.pop_back();
    for (size_t i = 0; i < sizes.size(); ++i) {
      sizes[i] = std::abs(values[i + 1] - values[i]) / (measured.times[i + 1] - measured.times[i]);
    }
    from_times *= Median(sizes);
  }
  return std::hypot(computed, kRoundingInSteps * GridStep(values), kRoundingInSteps * from_times);
}

}  // namespace atwood::fit::statistics_internal
