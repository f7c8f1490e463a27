// Signs that a fit has misread its measurements: rows too far apart for the motion, degrees taken
// for radians, and friction that holds the model still.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_MISREADINGS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_MISREADINGS_H_

#include <optional>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"

namespace atwood::fit {

// Warns if the fitted motion swings faster than the rows resolve. `curves` are finer than the rows.
void WarnOfAliases(const FitProblem& problem, absl::Span<const FitCurve> curves, FitResult& result);

// Adds to the reason of a failure, if the nearest motion sticks while the measurements move on.
void ExplainSticking(const FitProblem& problem, FitResult& result);

// The problem with its angles that have no unit read as degrees, if that is worth fitting too: when
// `result` is poor, or degrees suit the model's start.
std::optional<FitProblem> InDegrees(const FitProblem& problem, const FitResult& result);

// Makes `result` a failure if the fit of InDegrees is plainly better.
void CompareWithDegrees(const FitProblem& problem, const FitResult& in_degrees, FitResult& result);

}  // namespace atwood::fit

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_MISREADINGS_H_
