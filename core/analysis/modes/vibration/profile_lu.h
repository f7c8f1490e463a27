// P A = L U for a complex matrix, by elimination with row exchanges (Golub and Van Loan, Matrix
// Computations, §3.4). The zeros at the ends of each column are passed over, so that a chain, a
// ring or a membrane costs n² and not n³.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_PROFILE_LU_H_
#define ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_PROFILE_LU_H_

#include <Eigen/Core>
#include <cmath>
#include <complex>
#include <utility>
#include <vector>

#include "core/numeric/estimate.h"

namespace atwood {

class ProfileLu {
 public:
  explicit ProfileLu(int size) : factors_(Eigen::MatrixXcd::Zero(size, size)) {}

  // It starts as zero, and is to be filled in before Factor, with rows of about unit size.
  Eigen::MatrixXcd& matrix() { return factors_; }
  // A pivot that is zero is taken as one rounding, since inverse iteration wants a singular matrix
  // short of dividing by zero.
  void Factor();

  // A⁻¹ x and A⁻ᴴ x.
  Eigen::VectorXcd Solve(Eigen::VectorXcd x) const;
  Eigen::VectorXcd SolveAdjoint(Eigen::VectorXcd x) const;

 private:
  struct Step {
    Eigen::Index exchanged;     // The row that took the place of its own.
    Eigen::Index above, below;  // How far its column reaches from the diagonal.
  };

  // A row exchange is not applied to the columns of L before it, which keeps them short.
  Eigen::MatrixXcd factors_;
  std::vector<Step> steps_;
};

// Each column in turn takes the steps of those before it, so that only columns are ever walked.
inline void ProfileLu::Factor() {
  const Eigen::Index n = factors_.rows();
  for (Eigen::Index j = 0; j < n; ++j) {
    auto column = factors_.col(j);
    Step step{.exchanged = j, .above = 0, .below = 0};
    for (Eigen::Index k = 0; k < j; ++k) {
      const auto [exchanged, above, below] = steps_[k];
      if (exchanged != k) std::swap(column[k], column[exchanged]);
      const std::complex<double> share = column[k];
      if (share == 0.0) continue;
      if (step.above == 0) step.above = j - k;
      column.segment(k + 1, below) -= share * factors_.col(k).segment(k + 1, below);
    }
    double largest = 0;
    for (Eigen::Index i = j; i < n; ++i) {
      if (column[i] == 0.0) continue;
      step.below = i - j;
      if (const double size = std::abs(column[i]); size > largest) {
        largest = size;
        step.exchanged = i;
      }
    }
    std::swap(column[j], column[step.exchanged]);
    if (column[j] == 0.0) column[j] = kEpsilon;
    for (Eigen::Index i = j + 1; i <= j + step.below; ++i) {
      if (column[i] != 0.0) column[i] /= column[j];
    }
    steps_.push_back(step);
  }
}

inline Eigen::VectorXcd ProfileLu::Solve(Eigen::VectorXcd x) const {
  for (Eigen::Index k = 0; k < x.size(); ++k) {
    const auto [exchanged, above, below] = steps_[k];
    std::swap(x[k], x[exchanged]);
    const std::complex<double> share = x[k];
    x.segment(k + 1, below) -= share * factors_.col(k).segment(k + 1, below);
  }
  for (Eigen::Index k = x.size() - 1; k >= 0; --k) {
    const Eigen::Index above = steps_[k].above;
    const std::complex<double> share = x[k] /= factors_(k, k);
    x.segment(k - above, above) -= share * factors_.col(k).segment(k - above, above);
  }
  return x;
}

inline Eigen::VectorXcd ProfileLu::SolveAdjoint(Eigen::VectorXcd x) const {
  for (Eigen::Index k = 0; k < x.size(); ++k) {
    const Eigen::Index above = steps_[k].above;
    x[k] -= factors_.col(k).segment(k - above, above).dot(x.segment(k - above, above));
    x[k] /= std::conj(factors_(k, k));
  }
  for (Eigen::Index k = x.size() - 1; k >= 0; --k) {
    const auto [exchanged, above, below] = steps_[k];
    x[k] -= factors_.col(k).segment(k + 1, below).dot(x.segment(k + 1, below));
    std::swap(x[k], x[exchanged]);
  }
  return x;
}

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_PROFILE_LU_H_
