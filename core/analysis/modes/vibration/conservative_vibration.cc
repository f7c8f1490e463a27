#include <Eigen/Core>
#include <Eigen/Jacobi>
#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/analysis/modes/vibration/vibration.h"

namespace atwood {
namespace {

constexpr int kMaxSweeps = 60;

// xᵀ A x for one matrix A, whose entries that are zero cost nothing.
class QuadraticForm {
 public:
  explicit QuadraticForm(const EstimateMatrix& matrix) : columns_(matrix.columns) {
    for (int j = 0; j < matrix.columns; ++j) {
      for (int i = 0; i < matrix.rows; ++i) {
        if (matrix(i, j).value != 0) columns_[j].emplace_back(i, matrix(i, j).value);
      }
    }
  }

  // Of column `k` of `vectors`. The longer mantissa guards sums that cancel.
  double Of(const EstimateMatrix& vectors, int k) const {
    long double sum = 0;
    for (int j = 0; j < vectors.rows; ++j) {
      if (vectors(j, k).value == 0) continue;
      long double column = 0;
      for (const auto& [i, entry] : columns_[j]) {
        column += static_cast<long double>(entry) * vectors(i, k).value;
      }
      sum += column * vectors(j, k).value;
    }
    return static_cast<double>(sum);
  }

 private:
  std::vector<std::vector<std::pair<int, double>>> columns_;
};

// Makes the columns orthonormal in `mass`, each by subtracting earlier ones. False if `mass` is not
// positive.
bool Orthonormalise(const EstimateMatrix& mass, EstimateMatrix& vectors) {
  const QuadraticForm inertia(mass);
  for (int j = 0; j < vectors.columns; ++j) {
    for (int pass = 0; pass < 2; ++pass) {
      const EstimateMatrix momenta = mass * vectors.Columns({j});
      const auto [first, end] = momenta.Band(0);
      for (int k = 0; k < j; ++k) {
        double share = 0;
        for (int i = first; i < end; ++i) share += vectors(i, k).value * momenta(i).value;
        for (int i = 0; i < vectors.rows && share != 0; ++i) {
          vectors(i, j).value -= share * vectors(i, k).value;
        }
      }
    }
    const double square = inertia.Of(vectors, j);
    if (!(square > 0)) return false;
    for (int i = 0; i < vectors.rows; ++i) vectors(i, j).value /= std::sqrt(square);
  }
  return true;
}

// Rotates the symmetric part of `matrix` until it is diagonal, and the columns of `vectors` with
// it.
void Diagonalise(const EstimateMatrix& matrix, EstimateMatrix& vectors) {
  const int n = matrix.rows;
  // The vectors lie below the matrix, so that one rotation of two columns turns both. With an odd
  // height, the entries of a row do not all compete for the same place in the cache.
  Eigen::MatrixXd both = Eigen::MatrixXd::Zero((n + vectors.rows) | 1, n);
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) both(i, j) = (matrix(i, j).value + matrix(j, i).value) / 2;
    for (int i = 0; i < vectors.rows; ++i) both(n + i, j) = vectors(i, j).value;
  }
  const auto mirror = [&](int j) {
    for (int i = 0; i < n; ++i) both(j, i) = both(i, j);
  };
  bool rotated = true;
  for (int sweep = 0; sweep < kMaxSweeps && rotated; ++sweep) {
    rotated = false;
    for (int p = 0; p < n; ++p) {
      for (int q = p + 1; q < n; ++q) {
        const double a = both(p, p), b = both(q, p), d = both(q, q);
        if (std::abs(b) <= kEpsilon * std::sqrt(std::abs(a)) * std::sqrt(std::abs(d))) continue;
        rotated = true;
        const double cot = (d - a) / (2 * b);
        const double tan = std::copysign(1.0, cot) / (std::abs(cot) + std::hypot(1.0, cot));
        const double cos = 1 / std::hypot(1.0, tan);
        both.applyOnTheRight(p, q, Eigen::JacobiRotation<double>(cos, tan * cos));
        both(p, p) = a - tan * b;
        both(q, q) = d + tan * b;
        both(p, q) = both(q, p) = 0;
        mirror(q);
      }
      // Nothing has needed row p until now.
      mirror(p);
    }
  }
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < vectors.rows; ++i) vectors(i, j).value = both(n + i, j);
  }
}

std::vector<std::complex<double>> ShapeOf(const EstimateMatrix& vectors, int j) {
  std::vector<std::complex<double>> shape(vectors.rows);
  for (int i = 0; i < vectors.rows; ++i) shape[i] = vectors(i, j).value;
  return shape;
}

}  // namespace

void AddFreeMotions(const EstimateMatrix& shapes, std::vector<Vibration>& vibrations) {
  for (int j = 0; j < shapes.columns; ++j) vibrations.push_back({0, ShapeOf(shapes, j)});
}

std::optional<std::vector<Vibration>> ConservativeVibrations(const LinearSystem& system) {
  const auto& [mass, damping, stiffness] = system;
  if (!damping.lost() || !(stiffness - stiffness.Transposed()).lost()) return std::nullopt;

  // The free motions come first, and then the coordinates from the softest to the stiffest, so that
  // no soft direction has a stiff one subtracted from it.
  const Elimination elimination(stiffness);
  std::vector<int> held = elimination.pivot_columns();
  std::ranges::reverse(held);
  const EstimateMatrix null = elimination.NullSpace();
  EstimateMatrix basis = EstimateMatrix::Identity(mass.rows).Columns(held);
  basis.entries.insert(basis.entries.begin(), null.entries.begin(), null.entries.end());
  basis.columns = mass.rows;
  if (!Orthonormalise(mass, basis)) return std::nullopt;
  const std::vector<int> free = OtherIndices({}, null.columns);
  EstimateMatrix shapes = basis.Columns(OtherIndices(free, mass.rows));

  // What K sees of a shape: all but its free motion, which would only add round-off.
  const auto strains = [&] {
    const EstimateMatrix share = shapes.Rows(OtherIndices(held, mass.rows));
    return (shapes - null * share).Exact();
  };
  const EstimateMatrix first = strains();
  Diagonalise(first.Transposed() * (stiffness * first), shapes);

  std::vector<Vibration> vibrations;
  AddFreeMotions(basis.Columns(free), vibrations);
  const EstimateMatrix last = strains();
  const QuadraticForm springs(stiffness), inertia(mass);
  for (int j = 0; j < shapes.columns; ++j) {
    const double square = springs.Of(last, j) / inertia.Of(shapes, j);
    const double root = std::sqrt(std::abs(square));
    vibrations.push_back({{square < 0 ? root : 0, square < 0 ? 0 : root}, ShapeOf(shapes, j)});
  }
  return vibrations;
}

}  // namespace atwood
