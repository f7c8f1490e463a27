#include "core/analysis/fit/statistics/covariance.h"

#include <Eigen/Core>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace atwood::fit::statistics_internal {
namespace {

using Eigen::MatrixXd;

// Below this singular value, a direction is null also if one standard error along it changes an
// unknown by kHopelessError times its size.
constexpr double kNearlyNull = 1e-3;
constexpr double kHopelessError = 10;

// Below this, a singular value of the scaled Jacobian cannot be told from zero.
double NullLevel(const Minimum& minimum) { return std::max(4 * minimum.jacobian_error, 1e-11); }

MatrixXd WeightedColumns(const Minimum& minimum, absl::Span<const double> weights, int first,
                         int count) {
  const size_t width = minimum.numbers.size() + minimum.extra_columns;
  MatrixXd columns(weights.size(), count);
  for (size_t i = 0; i < weights.size(); ++i) {
    for (int j = 0; j < count; ++j) {
      columns(i, j) = weights[i] * minimum.jacobian[i * width + first + j];
    }
  }
  return columns;
}

double LengthOfPredictions(const FitProblem& problem, const Minimum& minimum,
                           absl::Span<const double> weights) {
  double sum = 0;
  size_t row = 0;
  for (const FitSeries& series : problem.series) {
    for (double value : series.measured.values) {
      sum += std::pow(weights[row] * (value - minimum.residuals[row]), 2);
      ++row;
    }
  }
  return std::sqrt(sum);
}

// Takes out of `columns` their part in the span of `extras`, and returns the rank of those.
int ProjectOut(MatrixXd extras, double null_level, MatrixXd& columns) {
  for (int j = 0; j < extras.cols(); ++j) extras.col(j).normalize();
  Eigen::ColPivHouseholderQR<MatrixXd> factors(extras);
  factors.setThreshold(null_level);
  const int rank = factors.rank();
  Eigen::VectorXd workspace(columns.cols());
  const auto reflect = [&](int k) {
    const Eigen::Index below = columns.rows() - k;
    columns.bottomRows(below).applyHouseholderOnTheLeft(factors.matrixQR().col(k).tail(below - 1),
                                                        factors.hCoeffs()(k), workspace.data());
  };
  for (int k = 0; k < rank; ++k) reflect(k);
  columns.topRows(rank).setZero();
  for (int k = rank - 1; k >= 0; --k) reflect(k);
  return rank;
}

// A square matrix with the singular values and right singular vectors of `columns`.
MatrixXd SquareFactor(const MatrixXd& columns) {
  const Eigen::ColPivHouseholderQR<MatrixXd> factors(columns);
  MatrixXd square = MatrixXd::Zero(columns.cols(), columns.cols());
  for (int j = 0; j < columns.cols(); ++j) {
    for (int i = 0; i <= j && i < columns.rows(); ++i) {
      square(i, factors.colsPermutation().indices()(j)) = factors.matrixQR()(i, j);
    }
  }
  return square;
}

}  // namespace

double UsualSize(const FitUnknown& unknown, double number) {
  return std::max(std::abs(number), unknown.guess == 0 ? 1 : std::abs(unknown.guess));
}

Covariance::Covariance(const FitProblem& problem, const Minimum& minimum,
                       absl::Span<const double> weights)
    : standings_(minimum.numbers.size(), Standing::kDetermined),
      lone_errors_(minimum.numbers.size()) {
  const int count = minimum.numbers.size();
  if (count == 0) return;
  const double null_level = NullLevel(minimum);
  MatrixXd columns = WeightedColumns(minimum, weights, 0, count);

  // Scaling would blow a column of round-off up into one that seems to mean something. It is told
  // by its effect: the change in the predictions when the unknown changes by its own size.
  std::vector<double> sizes(count), effects(count);
  for (int j = 0; j < count; ++j) {
    sizes[j] = UsualSize(problem.unknowns[j], minimum.numbers[j]);
    effects[j] = sizes[j] * columns.col(j).norm();
  }
  const double largest_effect = *std::max_element(effects.begin(), effects.end());
  const double round_off = std::max(null_level * LengthOfPredictions(problem, minimum, weights),
                                    std::min(null_level * largest_effect, 0.1));
  for (int j = 0; j < count; ++j) {
    if (effects[j] > round_off) {
      lone_errors_[j] = sizes[j] / effects[j];
    } else {
      standings_[j] = Standing::kWithoutEffect;
    }
    columns.col(j) *= lone_errors_[j];
  }
  if (minimum.extra_columns > 0) {
    extra_rank_ = ProjectOut(WeightedColumns(minimum, weights, count, minimum.extra_columns),
                             null_level, columns);
  }

  const Eigen::JacobiSVD<MatrixXd, Eigen::NoQRPreconditioner> svd(SquareFactor(columns),
                                                                  Eigen::ComputeFullV);
  const Eigen::VectorXd& singular = svd.singularValues();
  const MatrixXd& v = svd.matrixV();
  const int kept = (singular.array() > null_level).count();
  root_ = Matrix(count, kept);
  basis_ = Matrix(columns.rows(), kept);
  for (int k = 0; k < kept; ++k) {
    Eigen::Map<Eigen::VectorXd> u(&basis_(0, k), basis_.rows);
    for (int j = 0; j < count; ++j) {
      root_(j, k) = lone_errors_[j] * v(j, k) / singular(k);
      u += v(j, k) / singular(k) * columns.col(j);
    }
  }

  // Directions that are nearly null stay in the covariance, where they add to the others' errors.
  const auto is_hopeless = [&](int j, int k) {
    return std::abs(root_(j, k)) > kHopelessError * sizes[j];
  };
  for (int k = 0; k < count; ++k) {
    std::vector<double> direction(count);
    bool is_null = false;
    for (int j = 0; j < count && singular(k) < kNearlyNull; ++j) {
      if (standings_[j] == Standing::kWithoutEffect) continue;
      if (k < kept) {
        is_null |= is_hopeless(j, k);
        if (std::abs(root_(j, k)) <= sizes[j]) continue;
      } else {
        // The error of the Jacobian mixes this much of the other directions into a null one.
        if (std::abs(v(j, k)) <= std::min(null_level * Error(j) / lone_errors_[j], 0.03) ||
            std::abs(v(j, k)) <= null_level) {
          continue;
        }
        is_null = true;
      }
      direction[j] = lone_errors_[j] * v(j, k);
    }
    if (!is_null) continue;
    for (int j = 0; j < count; ++j) {
      if (direction[j] != 0) standings_[j] = Standing::kConfounded;
    }
    null_directions_.push_back(std::move(direction));
  }
}

double Covariance::Error(int unknown) const {
  double sum = 0;
  for (int k = 0; k < root_.columns; ++k) sum += root_(unknown, k) * root_(unknown, k);
  return std::sqrt(sum);
}

double Covariance::ErrorOfSum(absl::Span<const double> coefficients) const {
  double sum = 0;
  for (int k = 0; k < root_.columns; ++k) {
    double along = 0;
    for (int j = 0; j < root_.rows; ++j) along += coefficients[j] * root_(j, k);
    sum += along * along;
  }
  return std::sqrt(sum);
}

double Covariance::Correlation(int a, int b) const {
  if (a == b) return 1;
  double sum = 0;
  for (int k = 0; k < root_.columns; ++k) sum += root_(a, k) * root_(b, k);
  return sum == 0 ? 0 : std::clamp(sum / (Error(a) * Error(b)), -1.0, 1.0);
}

Covariance::Change Covariance::Without(absl::Span<const int> rows,
                                       absl::Span<const double> residuals) const {
  // With the rows S of U and of the residuals r, the change solves (1 − Uₛᵀ Uₛ) δ = −Uₛᵀ rₛ.
  constexpr double kRidge = 1e-6;  // For a direction that those rows alone determine.
  const int kept = root_.columns;
  Change change{.numbers = std::vector<double>(root_.rows), .along = std::vector<double>(kept)};
  if (kept == 0) return change;
  PivotedSolver solver(kept);
  for (int a = 0; a < kept; ++a) {
    for (int row : rows) change.along[a] -= basis_(row, a) * residuals[row];
    for (int b = 0; b <= a; ++b) {
      double entry = a == b ? 1 + kRidge : 0;
      for (int row : rows) entry -= basis_(row, a) * basis_(row, b);
      solver.matrix()(a, b) = solver.matrix()(b, a) = entry;
    }
  }
  solver.Factor();
  solver.Solve(absl::MakeSpan(change.along));
  for (int k = 0; k < kept; ++k) {
    for (int j = 0; j < root_.rows; ++j) change.numbers[j] += root_(j, k) * change.along[k];
  }
  return change;
}

std::vector<double> Covariance::ResidualsAfter(const Change& change,
                                               absl::Span<const double> residuals) const {
  std::vector<double> after(residuals.begin(), residuals.end());
  for (int k = 0; k < basis_.columns; ++k) {
    for (int i = 0; i < basis_.rows; ++i) after[i] -= basis_(i, k) * change.along[k];
  }
  return after;
}

}  // namespace atwood::fit::statistics_internal
