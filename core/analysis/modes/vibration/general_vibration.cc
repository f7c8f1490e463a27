#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/analysis/modes/vibration/quadratic_root.h"
#include "core/analysis/modes/vibration/vibration.h"
#include "core/numeric/linear_algebra.h"

namespace atwood {
namespace {

using Complex = std::complex<double>;

// A matrix whose column j is a polynomial in s of degree degrees[j]. The matrix of the leading
// coefficients is regular.
struct MatrixPolynomial {
  std::array<EstimateMatrix, 3> coefficients;  // Of 1, s and s².
  std::vector<int> degrees;
};

// Divides the determinant by s, if that is a factor: a combination of columns that vanishes at
// s = 0 takes the place of one of them, divided by s.
bool DivideOutZero(MatrixPolynomial& polynomial) {
  auto& [coefficients, degrees] = polynomial;
  const EstimateMatrix null = Elimination(coefficients[0]).NullSpace();
  if (null.columns == 0) return false;
  const EstimateMatrix combination = null.Columns({0});
  int column = 0;
  const auto merit = [&](int j) {
    const double size = std::abs(combination(j).value);
    return std::pair(size > 0 ? degrees[j] : -1, size);
  };
  for (int j = 1; j < null.rows; ++j) {
    if (merit(j) > merit(column)) column = j;
  }
  if (degrees[column] == 0) return false;
  --degrees[column];
  for (int power = 0; power < 3; ++power) {
    const EstimateMatrix lowered = power < 2 ? (coefficients[power + 1] * combination).Flushed()
                                             : EstimateMatrix(null.rows, 1);
    for (int i = 0; i < null.rows; ++i) coefficients[power](i, column) = lowered(i);
  }
  return true;
}

// A matrix with the same roots. Its state holds s^k x_j for each k below the degree of column j.
Matrix Companion(const MatrixPolynomial& polynomial) {
  const auto& [coefficients, degrees] = polynomial;
  const int n = static_cast<int>(degrees.size());
  std::vector<int> first(n + 1);
  for (int j = 0; j < n; ++j) first[j + 1] = first[j] + degrees[j];
  EstimateMatrix leading(n, n), lower(n, first[n]);
  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i) {
      leading(i, j) = coefficients[degrees[j]](i, j);
      for (int k = 0; k < degrees[j]; ++k) lower(i, first[j] + k) = coefficients[k](i, j);
    }
  }
  const EstimateMatrix highest = Elimination(leading.Exact()).Solve(lower.Exact());
  Matrix companion(first[n], first[n]);
  for (int j = 0; j < n; ++j) {
    if (degrees[j] == 2) companion(first[j], first[j] + 1) = 1;
    for (int k = 0; k < first[n] && degrees[j] > 0; ++k) {
      companion(first[j + 1] - 1, k) = -highest(j, k).value;
    }
  }
  return companion;
}

bool Coincide(Complex a, Complex b, double round_off) {
  return Estimate{std::abs(a - b), round_off}.lost();
}

// Roots that round-off cannot tell apart, at their mean, which it disturbs far less.
struct Cluster {
  QuadraticRoot root;
  int count = 1;
};

std::vector<Cluster> Gather(const Quadratic& quadratic, const std::vector<Complex>& guesses) {
  std::vector<Cluster> clusters;
  const auto add = [&](const QuadraticRoot& root) {
    for (auto& [mean, count] : clusters) {
      if (!Coincide(mean.exponent, root.exponent, mean.round_off + root.round_off)) continue;
      mean.exponent += (root.exponent - mean.exponent) / static_cast<double>(++count);
      mean.round_off = std::max(mean.round_off, root.round_off);
      return;
    }
    clusters.push_back({root});
  };
  for (const Complex guess : guesses) {
    if (guess.imag() < 0) continue;
    QuadraticRoot root = RefineRoot(quadratic, guess);
    add(root);
    root.exponent = std::conj(root.exponent);
    root.shape = root.shape.conjugate();
    if (guess.imag() > 0) add(root);
  }
  for (auto& [root, count] : clusters) {
    if (Coincide(root.exponent.real(), 0, root.round_off)) root.exponent.real(0);
    if (Coincide(root.exponent.imag(), 0, root.round_off)) root.exponent.imag(0);
  }
  std::erase_if(clusters, [](const Cluster& cluster) { return cluster.root.exponent.imag() < 0; });
  return clusters;
}

void DropDecayingTwins(std::vector<Cluster>& clusters) {
  for (const auto& [growing, count] : clusters) {
    for (auto& [twin, twin_count] : clusters) {
      if (growing.exponent.real() > 0 && twin.exponent.real() < 0 &&
          Coincide(-std::conj(growing.exponent), twin.exponent,
                   growing.round_off + twin.round_off)) {
        twin_count = std::max(twin_count - count, 0);
      }
    }
  }
}

}  // namespace

std::optional<std::vector<Vibration>> GeneralVibrations(const LinearSystem& system) {
  MatrixPolynomial polynomial{{system.stiffness, system.damping, system.mass},
                              std::vector<int>(system.mass.rows, system.mass.lost() ? 1 : 2)};
  while (DivideOutZero(polynomial)) {
  }
  const std::optional<std::vector<Complex>> guesses = Eigenvalues(Companion(polynomial));
  if (!guesses) return std::nullopt;
  const Quadratic quadratic(system);
  std::vector<Cluster> clusters = Gather(quadratic, *guesses);
  DropDecayingTwins(clusters);

  std::vector<Vibration> vibrations;
  AddFreeMotions(Elimination(system.stiffness).NullSpace(), vibrations);
  for (const auto& [root, count] : clusters) {
    std::vector<ComplexVector> shapes;
    for (int k = 0; k < count; ++k) {
      const auto shape = count > 1 ? FurtherShape(quadratic, root.exponent, shapes) : root.shape;
      if (shape) shapes.push_back(*shape);
      const ComplexVector& last = shapes.empty() ? root.shape : shapes.back();
      vibrations.push_back({root.exponent, {last.begin(), last.end()}, k > 0 && !shape});
    }
  }
  return vibrations;
}

}  // namespace atwood
