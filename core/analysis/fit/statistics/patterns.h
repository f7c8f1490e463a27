// Whether residuals are white noise. Three tests share the false alarms: for an offset, for a
// likeness between neighbours, and for a peak in the periodogram.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_PATTERNS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_PATTERNS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"
#include "core/analysis/fit/statistics/covariance.h"
#include "core/analysis/fit/statistics/series.h"

namespace atwood::fit::statistics_internal {

struct Pattern {
  enum class Kind { kNone, kOffset, kRuns, kPeriodic };

  Kind kind = Kind::kNone;
  double period = 0;  // Of kPeriodic, in seconds.
  double noise = 0;   // The variance of the residuals without the pattern.
};

// `residuals` are the weighted ones of `rows`, and `rounding` is weighted too. The series is one of
// `series_count`.
Pattern FindPattern(const SeriesRows& rows, absl::Span<const double> residuals, double rounding,
                    int series_count);

// There must be a pattern in some series, and `result` must have its values.
FitWarning PatternWarning(const FitProblem& problem, absl::Span<const SeriesRows> all,
                          absl::Span<const Pattern> patterns, absl::Span<const double> residuals,
                          const Covariance& covariance, const FitResult& result);

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_PATTERNS_H_
