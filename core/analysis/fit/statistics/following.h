// Whether a motion follows the measurements at all. An imperfect model leaves a small part of the
// measured motion unexplained, and a false minimum most of it. Noise counts for neither.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_FOLLOWING_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_FOLLOWING_H_

#include <optional>
#include <string>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/statistics/patterns.h"
#include "core/analysis/fit/statistics/series.h"
#include "core/analysis/fit/statistics/strays.h"

namespace atwood::fit::statistics_internal {

// If it does not, why, and what to try. `rounding` has a weighted level for each series.
std::optional<std::string> WhyNotFollowing(const FitProblem& problem,
                                           absl::Span<const SeriesRows> all,
                                           absl::Span<const double> weights,
                                           absl::Span<const double> rounding, const Strays& strays,
                                           absl::Span<const Pattern> patterns, int rank);

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_FOLLOWING_H_
