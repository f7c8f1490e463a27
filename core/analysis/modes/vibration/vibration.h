// The solutions x exp(s t) of M x'' + C x' + K x = 0, for a regular M.
//
// Whether s, or its real or imaginary part, is zero is decided by the round-off of the entries and
// by no fixed tolerance. Roots at zero are divided out before the rest are sought, as a double
// root would otherwise come out as ±1e-8.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_VIBRATION_H_
#define ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_VIBRATION_H_

#include <complex>
#include <optional>
#include <vector>

#include "core/numeric/estimate_matrix.h"

namespace atwood {

struct LinearSystem {
  EstimateMatrix mass, damping, stiffness;
};

struct Vibration {
  std::complex<double> exponent;  // s, whose imaginary part is not negative.
  std::vector<std::complex<double>> shape;
  // Its exponent is repeated but has no further shape, so that the motion is t exp(s t).
  bool defective = false;
};

// Both give one Vibration for each conjugate pair, for each real root but zero, and for each null
// vector of K. One that dies away exactly as fast as another grows is left out.

// By Jacobi's method, which keeps small frequencies accurate beside large ones as Eigen's QR method
// would not (Demmel and Veselić, SIAM J. Matrix Anal. Appl. 13, 1992). The shapes are real and
// orthogonal in M. Nothing unless C is zero, K symmetric and M positive definite.
std::optional<std::vector<Vibration>> ConservativeVibrations(const LinearSystem& system);

// By the QR method on a system of first order, with each root then refined on the matrices
// themselves. Nothing if that fails. M may also be zero, if C is regular.
std::optional<std::vector<Vibration>> GeneralVibrations(const LinearSystem& system);

// Adds a Vibration with s = 0 for each column of `shapes`.
void AddFreeMotions(const EstimateMatrix& shapes, std::vector<Vibration>& vibrations);

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_MODES_VIBRATION_VIBRATION_H_
