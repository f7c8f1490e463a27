// What a minimum of the squared residuals is worth: its standard errors, what it leaves
// undetermined, and whether its residuals are noise.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_ASSESSMENT_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_ASSESSMENT_H_

#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"

namespace atwood::fit {

// Lists of measurements have those of every series, one series after another.
struct Minimum {
  std::vector<double> numbers;    // One for each unknown.
  std::vector<double> residuals;  // Each measurement less its prediction.
  std::vector<double> weights;    // The factors by which the search multiplied them.
  // The derivatives of the predictions, with no weights: a row for each measurement, and a column
  // for each unknown. With `extra_columns` more for whatever else the search left free.
  std::vector<double> jacobian;
  int extra_columns = 0;
  double jacobian_error = 0;  // Relative to the size of each column.
  // What only larger changes show. The fit is about as good with the `loose` unknowns many standard
  // errors away. The `bounded` ones have no effect here, but do have one further off.
  std::vector<int> loose, bounded;
};

// A weight for each measurement: the inverse of its uncertainty if it has one, and otherwise that
// of the scatter of all series of its dimension. That is the scatter of `residuals` or, if those
// are empty, an estimate from the measurements alone.
std::vector<double> Weights(const FitProblem& problem, absl::Span<const double> residuals);

// Sentences, each after a space, that ask about units where a table names none and its numbers are
// large for SI units. For the reason of a failure; it may be empty.
std::string UnitHints(const FitProblem& problem);

// The outcome is kFailed if the motion does not follow the measurements.
FitResult Assess(const FitProblem& problem, const Minimum& minimum);

}  // namespace atwood::fit

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_ASSESSMENT_H_
