// The products of powers, and the sums, of unknowns that stay constant along the null directions of
// a fit.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_COMBINATIONS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_COMBINATIONS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"
#include "core/analysis/fit/statistics/covariance.h"

namespace atwood::fit::statistics_internal {

// Unknowns that can make up for each other.
struct ConfoundedSet {
  std::vector<int> members;
  int excess = 0;  // How many of them must be fixed for the rest to be determined.
  std::vector<FittedCombination> combinations;  // Those of a simple form.
};

std::vector<ConfoundedSet> ConfoundedSets(const FitProblem& problem,
                                          absl::Span<const double> numbers,
                                          const Covariance& covariance);

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_COMBINATIONS_H_
