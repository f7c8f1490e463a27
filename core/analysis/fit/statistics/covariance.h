// The fit to first order about its minimum, by the singular values of the weighted Jacobian.
//
// Each column is scaled to length 1, so that units do not matter, and whatever the extra columns
// can imitate is taken out. What remains is U Σ Vᵀ, and the covariance is V Σ⁻² Vᵀ over the
// singular values that exceed the error of the Jacobian. The others belong to null directions.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_COVARIANCE_H_
#define ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_COVARIANCE_H_

#include <vector>

#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/statistics/assessment.h"
#include "core/numeric/linear_algebra.h"

namespace atwood::fit::statistics_internal {

// A size that is usual for an unknown. A guess of zero tells none, and then it is at least 1.
double UsualSize(const FitUnknown& unknown, double number);

class Covariance {
 public:
  enum class Standing {
    kDetermined,
    kWithoutEffect,  // Its column is zero, or only round-off.
    kConfounded,     // Others can make up for any change in it.
  };

  // How a fit changes when some rows are left out.
  struct Change {
    std::vector<double> numbers;  // One for each unknown.
    std::vector<double> along;    // The same change, in standard errors along each column of U.
  };

  // `weights` are the inverses of the measurements' standard deviations.
  Covariance(const FitProblem& problem, const Minimum& minimum, absl::Span<const double> weights);

  // How many quantities the measurements determine, with those of the extra columns.
  int rank() const { return extra_rank_ + root_.columns; }
  Standing standing(int unknown) const { return standings_[unknown]; }
  // The changes of the unknowns that leave the predictions as they are. Each has 0 for all but the
  // confounded unknowns.
  const std::vector<std::vector<double>>& null_directions() const { return null_directions_; }
  // The change of an unknown that alone would alter the weighted predictions by a length of 1.
  double lone_error(int unknown) const { return lone_errors_[unknown]; }

  // These have a meaning only for what is determined.
  double Error(int unknown) const;
  double ErrorOfSum(absl::Span<const double> coefficients) const;
  double Correlation(int a, int b) const;

  // `residuals` are all the weighted ones.
  Change Without(absl::Span<const int> rows, absl::Span<const double> residuals) const;
  std::vector<double> ResidualsAfter(const Change& change,
                                     absl::Span<const double> residuals) const;

 private:
  // A column of V.
  struct Direction {
    std::vector<double> scaled;
    double singular = 0;
    bool is_null = false;
  };

  void MarkConfounded(const Direction& direction, absl::Span<const double> sizes,
                      double null_level);

  int extra_rank_ = 0;
  std::vector<Standing> standings_;
  std::vector<double> lone_errors_;
  std::vector<std::vector<double>> null_directions_;
  Matrix root_;   // V Σ⁻¹ in the unknowns' units. Times its transpose, it is the covariance.
  Matrix basis_;  // U
};

}  // namespace atwood::fit::statistics_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_STATISTICS_COVARIANCE_H_
