// Single roots s of det Q(s) = 0, where Q(s) = s² M + s C + K, and their shapes.
//
// Inverse iteration gives the right and left null vectors x and y of Q, and then Newton's method is
//
//   s ← s - yᴴ Q x / (yᴴ (dQ/ds) x)
//
// See Tisseur and Meerbergen, "The quadratic eigenvalue problem", SIAM Review 43, 2001. A double
// root with only one shape is found to half the digits.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_QUADRATIC_ROOT_H_
#define ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_QUADRATIC_ROOT_H_

#include <Eigen/Core>
#include <complex>
#include <optional>
#include <vector>

#include "core/analysis/modes/vibration/vibration.h"

namespace atwood {

using ComplexVector = Eigen::VectorXcd;

// Q, as the entries at which M, C or K has anything.
struct Quadratic {
  struct Entry {
    int row, column;
    Estimate mass, damping, stiffness;
  };

  explicit Quadratic(const LinearSystem& system);

  int size;
  std::vector<Entry> entries;
};

struct QuadraticRoot {
  std::complex<double> exponent;
  double round_off = 0;  // Of the exponent, as it follows from that of the matrices.
  ComplexVector shape;
};

// By inverse iteration from both sides and Newton's method. A real guess gives a real root.
QuadraticRoot RefineRoot(const Quadratic& quadratic, std::complex<double> guess);

// A shape of the repeated root `exponent` that is orthogonal to `known`, which are orthonormal.
// Nothing if there is none.
std::optional<ComplexVector> FurtherShape(const Quadratic& quadratic, std::complex<double> exponent,
                                          const std::vector<ComplexVector>& known);

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_QUADRATIC_ROOT_H_
