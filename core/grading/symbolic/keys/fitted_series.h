// Finds the Taylor series about 0 of a function that is known only by its values, in doubles.
//
// It is interpolated at the Chebyshev points of (0, h), so it is never needed at 0 itself, where a
// pendulum has no period, nor at a negative drag. The last Chebyshev coefficients measure the noise
// and the truncation together, and h is changed until they are small and the terms are well known.
// See Trefethen, Approximation Theory and Approximation Practice.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_FITTED_SERIES_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_FITTED_SERIES_H_

#include <optional>

#include "absl/functional/function_ref.h"
#include "core/grading/exact/echelon.h"

namespace atwood::keys_internal {

// Each term that is asked for is known to this share of itself, or else is lost in its radius.
inline constexpr double kPrecisionOfFit = 1e-3;

struct FittedSeries {
  Row coefficients;  // From that of x⁰ on. There are more than were asked for, ever less exact.
  double reach;      // h.
};

// Tries `reach` first, which may be negative. Nothing if the terms through `degree` are not found.
std::optional<FittedSeries> FitSeries(absl::FunctionRef<std::optional<double>(double)> function,
                                      double reach, int degree);

}  // namespace atwood::keys_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_FITTED_SERIES_H_
