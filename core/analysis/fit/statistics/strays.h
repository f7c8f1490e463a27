// Rows that lie far from the rest, as when a tracker jumps to another object for a frame.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_STRAYS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_STRAYS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"
#include "core/analysis/fit/statistics/covariance.h"
#include "core/analysis/fit/statistics/series.h"

namespace atwood::fit::statistics_internal {

struct Strays {
  std::vector<std::vector<StrayRow>> of_series;  // In order of time.
  std::vector<int> rows;                         // Among all measurements, rising.
  std::vector<double> shifts;                    // Of each unknown, if they were left out.
  // The weighted residuals as they would then be, with 0 for the strays themselves.
  std::vector<double> other_residuals;
};

// `residuals` are weighted, and so is `rounding`, which has a level for each series.
Strays FindStrays(absl::Span<const SeriesRows> all, absl::Span<const double> residuals,
                  absl::Span<const double> rounding, const Covariance& covariance);

// There must be a stray, and `result` must have its values.
FitWarning StrayWarning(const FitProblem& problem, const Strays& strays, const FitResult& result);

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_STRAYS_H_
