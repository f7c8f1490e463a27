#include "core/analysis/fit/linearization.h"

#include <algorithm>
#include <cmath>

namespace atwood::fit_internal {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

// Householder's reflections, in place. Rows below the triangle are left with their vectors.
void Reflect(MatrixXd& matrix, int rows) {
  const int columns = matrix.cols();
  for (int k = 0; k < std::min(rows, columns); ++k) {
    auto vector = matrix.col(k).segment(k, rows - k);
    const double norm = std::copysign(vector.norm(), vector[0]);
    if (std::abs(norm) < 1e-150) continue;
    vector[0] += norm;
    const double scale = 1 / (norm * vector[0]);
    for (int j = k + 1; j < columns; ++j) {
      auto column = matrix.col(j).segment(k, rows - k);
      column -= (scale * vector.dot(column)) * vector;
    }
    vector[0] = -norm;
  }
  for (int k = 0; k < columns; ++k) {
    for (int i = k + 1; i < std::min(rows, columns); ++i) matrix(i, k) = 0;
  }
}

// Makes the columns orthonormal, in order, by Gram and Schmidt's method done twice.
void Orthonormalize(MatrixXd& matrix) {
  for (int k = 0; k < matrix.cols(); ++k) {
    for (int pass = 0; pass < 2; ++pass) {
      for (int j = 0; j < k; ++j) matrix.col(k) -= matrix.col(j).dot(matrix.col(k)) * matrix.col(j);
      // A column that depends on the others still needs a direction of its own.
      if (matrix.col(k).norm() == 0) matrix(k % matrix.rows(), k) = 1;
      matrix.col(k).normalize();
    }
  }
}

}  // namespace

void Triangulate(MatrixXd& matrix) {
  const int columns = matrix.cols(), rows = std::min<int>(matrix.rows(), columns);
  Reflect(matrix, matrix.rows());
  MatrixXd triangle = MatrixXd::Zero(columns, columns);
  triangle.topRows(rows) = matrix.topRows(rows);
  matrix = std::move(triangle);
}

MatrixXd Compress(const Flight& flight, const std::vector<double>& weights, Flights& flights) {
  constexpr int kRowsAtOnce = 256;
  const int p = flight.numbers.size(), own = flight.unknowns.size(), n = flight.state.size();
  const int columns = own + n, count = flight.rows.size();
  MatrixXd rows = MatrixXd::Zero(columns + 1 + std::min(count, kRowsAtOnce), columns + 1);
  for (int begin = 0; begin < count; begin += kRowsAtOnce) {
    const int size = std::min(kRowsAtOnce, count - begin);
    for (int i = begin, row = columns + 1; i < begin + size; ++i, ++row) {
      const double weight = weights[flight.rows[i]];
      const double* derivatives = flight.shot.sensitivities.data() + size_t{1} * i * (p + n);
      for (int j = 0; j < own; ++j) rows(row, j) = weight * derivatives[flight.unknowns[j]];
      for (int j = 0; j < n; ++j) rows(row, own + j) = weight * derivatives[p + j];
      rows(row, columns) = weight * flight.residuals[i];
    }
    Reflect(rows, columns + 1 + size);
    flights.Spend(int64_t{1} * size * (columns + 2) * (columns + 2) / 6);
  }
  return rows.topRows(columns + 1);
}

Linearization Linearization::Of(const Motion& motion, const Objective& objective,
                                Flights& flights) {
  std::vector<MatrixXd> blocks;
  for (const Chain& chain : motion.chains) {
    for (const Segment& segment : chain) {
      blocks.push_back(Compress(*segment.flight, objective.weights, flights));
    }
  }
  return {motion, objective, blocks};
}

Linearization::Linearization(const Motion& motion, const Objective& objective,
                             const std::vector<MatrixXd>& blocks) {
  const int count = motion.numbers.size();
  int filled = 0;
  for (const Chain& chain : motion.chains) filled += chain[0].flight->unknowns.size() + 1;
  data = MatrixXd::Zero(filled, count + 1);
  filled = 0;
  for (const Chain& chain : motion.chains) {
    const std::vector<int>& unknowns = chain[0].flight->unknowns;
    const int p = unknowns.size();
    MatrixXd carried(0, chain[0].state.size() + p + 1);  // Rows [state, unknowns, r].
    for (int k = 0; k < chain.size(); ++k) {
      const MatrixXd& block = blocks[pivots.size()];
      const int n = chain[k].state.size();
      const int next = k + 1 < chain.size() ? chain[k + 1].state.size() : 0;
      const int last = n + next + p;
      squares += block.col(p + n).squaredNorm();
      MatrixXd rows = MatrixXd::Zero(block.rows() + carried.rows() + next + n, last + 1);
      int row = block.rows();
      rows.block(0, 0, row, n) = block.middleCols(p, n);
      rows.block(0, n + next, row, p) = block.leftCols(p);
      rows.col(last).head(row) = block.col(p + n);
      rows.block(row, 0, carried.rows(), n) = carried.leftCols(n);
      rows.block(row, n + next, carried.rows(), p + 1) = carried.rightCols(p + 1);
      row += carried.rows();
      const fit::Shot& shot = chain[k].flight->shot;
      for (int i = 0; i < next; ++i, ++row) {
        const double weight = objective.jump_weights[i];
        const double* derivatives = shot.end_sensitivities.data() + i * (count + n);
        for (int j = 0; j < n; ++j) rows(row, j) = weight * derivatives[count + j];
        for (int j = 0; j < p; ++j) rows(row, n + next + j) = weight * derivatives[unknowns[j]];
        rows(row, n + i) = -weight;
        rows(row, last) = weight * (chain[k + 1].state[i] - shot.end_state[i]);
        squares += rows(row, last) * rows(row, last);
      }
      // So that a state on which nothing depends still has a pivot.
      for (int i = 0; i < n; ++i) rows(row + i, i) = 1e-6 * block.col(p + i).norm() + 1e-100;
      Triangulate(rows);
      pivots.emplace_back(rows.topRows(n));
      carried = rows.bottomRightCorner(next + p + 1, next + p + 1);
    }
    for (int j = 0; j <= p; ++j) {
      data.col(j < p ? unknowns[j] : count).segment(filled, p + 1) = carried.col(j);
    }
    filled += p + 1;
  }
  Triangulate(data);
  if (objective.numbers_fixed) {
    gain = squares - data.col(count).squaredNorm();
    return;
  }
  posterior = MatrixXd::Zero(2 * count + 1, count + 1);
  posterior.topRows(count + 1) = data;
  for (int j = 0; j < count; ++j) {
    const double residual = objective.prior[j] * (objective.centre[j] - motion.numbers[j]);
    posterior(count + 1 + j, j) = objective.prior[j];
    posterior(count + 1 + j, count) = residual;
    squares += residual * residual;
  }
  Triangulate(posterior);
  gain = squares - posterior(count, count) * posterior(count, count);
}

std::vector<double> Linearization::Solve(VectorXd residuals) const {
  std::vector<double> step(residuals.size());
  for (int j = residuals.size() - 1; j >= 0; --j) {
    if (posterior(j, j) != 0) step[j] = residuals[j] / posterior(j, j);
    residuals.head(j) -= step[j] * posterior.col(j).head(j);
  }
  return step;
}

std::vector<double> Linearization::Jacobian(const Motion& motion,
                                            const Objective& objective) const {
  const int p = motion.numbers.size(), count = objective.weights.size();
  std::vector<double> entries(size_t{1} * count * p);
  Eigen::Map<RowMatrix> jacobian(entries.data(), count, p);
  MatrixXd basis(motion.segmented() ? count : 0, p + 1);
  int index = pivots.size();
  for (auto chain = motion.chains.rbegin(); chain != motion.chains.rend(); ++chain) {
    MatrixXd later(0, p);  // The derivatives of the next segment's state by the unknowns.
    for (auto segment = chain->rbegin(); segment != chain->rend(); ++segment) {
      const MatrixXd& pivot = pivots[--index];
      const int n = pivot.rows(), next = later.rows();
      const Flight& flight = *segment->flight;
      MatrixXd state = MatrixXd::Zero(n, p);
      for (int j = 0; j < flight.unknowns.size(); ++j) {
        state.col(flight.unknowns[j]) = -pivot.col(n + next + j);
      }
      for (int i = n - 1; i >= 0; --i) {
        for (int j = 0; j < next; ++j) state.row(i) -= pivot(i, n + j) * later.row(j);
        for (int j = i + 1; j < n; ++j) state.row(i) -= pivot(i, j) * state.row(j);
        state.row(i) /= pivot(i, i);
      }
      const Eigen::Map<const RowMatrix> own(flight.shot.sensitivities.data(), flight.rows.size(),
                                            p + n);
      for (int i = 0; i < own.rows(); ++i) {
        const int row = flight.rows[i];
        jacobian.row(row) = own.row(i).head(p);
        for (int j = 0; j < n; ++j) jacobian.row(row) += own(i, p + j) * state.row(j);
        if (basis.rows() == 0) continue;
        basis(row, 0) = objective.weights[row] * flight.residuals[i];
        basis.row(row).tail(p) = objective.weights[row] * jacobian.row(row);
      }
      later = std::move(state);
    }
  }
  if (basis.rows() == 0) return entries;
  // The jumps hold the rest of the information, and of the gradient, which vanishes at a minimum.
  Orthonormalize(basis);
  for (int row = 0; row < count; ++row) {
    for (int j = 0; j < p; ++j) {
      jacobian(row, j) = basis.row(row).tail(p).dot(data.col(j).head(p)) / objective.weights[row];
    }
  }
  return entries;
}

}  // namespace atwood::fit_internal
