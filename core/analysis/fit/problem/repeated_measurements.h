// Finds measurements that are given twice, which would make a fit's errors too small.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_REPEATED_MEASUREMENTS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_REPEATED_MEASUREMENTS_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"

namespace atwood::problem_internal {

// Refuses two tables of which one is a copy of the other, in whole or in part and in any units, and
// a table that has each of its rows twice. `series` are in order of table.
absl::Status CheckNoRepeats(absl::Span<const FitTable> tables, absl::Span<const FitSeries> series);

}  // namespace atwood::problem_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_REPEATED_MEASUREMENTS_H_
