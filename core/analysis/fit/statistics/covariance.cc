#include "core/analysis/fit/statistics/covariance.h"

#include <Eigen/Core>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"

namespace atwood::fit::statistics_internal {
namespace {

using Eigen::MatrixXd;

// Below this singular value, a direction is null also if one standard error along it changes an
// unknown by kHopelessError times its size.
constexpr double kNearlyNull = 1e-3;
constexpr double kHopelessError = 10;
// Of a singular value of the scaled Jacobian.
constexpr double kRoundOff = 1e-14;
// Without chaos, an unknown's effect is at most this many times the motion, as over 3,000 swings.
constexpr double kMostOrdinaryGrowth = 1e4;

// Below this, a singular value of the scaled Jacobian cannot be told from zero. The cap keeps one
// inexact column from condemning the rest; a null direction above it is found as a nearly null one.
double NullLevel(const Minimum& minimum) {
  return std::clamp(4 * minimum.jacobian_error, 1e-11, 1e-5);
}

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
  const double length = LengthOfPredictions(problem, minimum, weights);
  const double round_off =
      std::max(null_level * length, std::min(null_level * largest_effect, 0.1));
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
  const double null_effect = std::min(kMostOrdinaryGrowth * null_level, kNearlyNull) * length;
  std::vector<Direction> directions(count);
  for (int k = 0; k < count; ++k) {
    Direction& direction = directions[k];
    direction.singular = svd.singularValues()(k);
    direction.scaled.assign(svd.matrixV().col(k).data(), svd.matrixV().col(k).data() + count);
    double reach = 0;  // The largest change of an unknown along it, for its size.
    for (int j = 0; j < count; ++j) {
      reach = std::max(reach, std::abs(direction.scaled[j]) * lone_errors_[j] / sizes[j]);
    }
    // Chaos makes all columns huge and nearly alike, so that singular values are tiny although
    // their directions have a large effect.
    direction.is_null =
        direction.singular <= kRoundOff ||
        (direction.singular <= null_level && direction.singular <= null_effect * reach);
  }

  const int kept = absl::c_count_if(directions, [](const Direction& d) { return !d.is_null; });
  root_ = Matrix(count, kept);
  basis_ = Matrix(columns.rows(), kept);
  int k = 0;
  for (const Direction& direction : directions) {
    if (direction.is_null) continue;
    Eigen::Map<Eigen::VectorXd> u(&basis_(0, k), basis_.rows);
    for (int j = 0; j < count; ++j) {
      const double share = direction.scaled[j] / direction.singular;
      root_(j, k) = lone_errors_[j] * share;
      u += share * columns.col(j);
    }
    ++k;
  }
  for (const Direction& direction : directions) MarkConfounded(direction, sizes, null_level);
}

void Covariance::MarkConfounded(const Direction& direction, absl::Span<const double> sizes,
                                double null_level) {
  if (direction.singular >= kNearlyNull) return;
  std::vector<double> change(sizes.size());
  bool confounds = false;
  for (size_t j = 0; j < sizes.size(); ++j) {
    if (standings_[j] == Standing::kWithoutEffect) continue;
    const double share = std::abs(direction.scaled[j]);
    if (direction.is_null) {
      // The error of the Jacobian mixes this much of the other directions into a null one.
      if (share <= std::clamp(null_level * Error(j) / lone_errors_[j], null_level, 0.03)) continue;
      confounds = true;
    } else {
      // A direction that is nearly null stays in the covariance, and adds to the others' errors.
      const double error = lone_errors_[j] * share / direction.singular;
      if (error <= sizes[j]) continue;
      confounds |= error > kHopelessError * sizes[j];
    }
    change[j] = lone_errors_[j] * direction.scaled[j];
  }
  if (!confounds) return;
  for (size_t j = 0; j < sizes.size(); ++j) {
    if (change[j] != 0) standings_[j] = Standing::kConfounded;
  }
  null_directions_.push_back(std::move(change));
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
