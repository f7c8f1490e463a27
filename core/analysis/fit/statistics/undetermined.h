// Names the unknowns that the data do not determine, and finds the products and sums of them that
// they do.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_UNDETERMINED_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_UNDETERMINED_H_

#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"
#include "core/analysis/fit/statistics/covariance.h"

namespace atwood::fit::statistics_internal {

// Sets the values and the combinations of `result`, and adds the warnings that go with them.
void ReportValues(const FitProblem& problem, const Minimum& minimum, const Covariance& covariance,
                  FitResult& result);

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_UNDETERMINED_H_
