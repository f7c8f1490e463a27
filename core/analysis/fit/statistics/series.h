// One series among the rows of a fit, and what its measurements alone tell of their precision.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_SERIES_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_SERIES_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"

namespace atwood::fit::statistics_internal {

struct SeriesRows {
  // This series' part of a list that has an entry for every measurement.
  absl::Span<const double> Of(absl::Span<const double> all) const {
    return all.subspan(first, count);
  }
  const MeasuredSeries& measured() const { return series->measured; }
  bool has_sigmas() const { return !measured().sigmas.empty(); }

  const FitSeries* series = nullptr;
  int first = 0, count = 0;
};

std::vector<SeriesRows> RowsOfSeries(const FitProblem& problem);

// Whether two series have one dimension. Where that is not known, only those of one column do.
bool AreAlike(const FitSeries& a, const FitSeries& b);

// "`x`", or "`x` in `second.csv`" if there are several tables.
std::string Mention(const FitProblem& problem, const FitSeries& series);
std::string Mention(const FitProblem& problem, const FitUnknown& unknown);

// Each gives 0 for no numbers.
double RootMeanSquare(absl::Span<const double> numbers);
double Median(std::vector<double> numbers);

// The standard deviation of the noise, from how far each value lies off the line through its
// neighbours. Any curvature of the motion adds to it.
double Roughness(absl::Span<const double> times, absl::Span<const double> values);

// The root mean square up to which residuals may be due to rounding alone: of the values to whole
// pixels, of the times to a few decimals, or within the program that computed the table.
double RoundingLevel(const MeasuredSeries& measured);

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_SERIES_H_
