// The tails of the distributions that the tests of residuals need, to a few percent.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_TAILS_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_TAILS_H_

#include <algorithm>
#include <cmath>
#include <numbers>

namespace atwood::fit::statistics_internal {

// The chance that a standard normal variable exceeds z.
inline double NormalTail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

// The z with NormalTail(z) = chance, for a chance below 0.1.
inline double NormalQuantile(double chance) {
  double z = std::sqrt(-2 * std::log(chance));
  for (int i = 0; i < 6; ++i) z += std::log(NormalTail(z) / chance) / (z + 1 / z);
  return z;
}

// The value of Student's t that is as rare as the normal z.
inline double StudentEquivalent(double z, double freedom) {
  freedom = std::max(freedom, 2.0);
  return std::sqrt(freedom * std::expm1(z * z / (freedom - 0.5)));
}

// The normal z that is as rare as this χ², by Wilson and Hilferty's cube root.
inline double ChiSquaredDeviations(double chi_squared, double freedom) {
  const double variance = 2 / (9 * freedom);
  return (std::cbrt(chi_squared / freedom) - 1 + variance) / std::sqrt(variance);
}

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_TAILS_H_
