#include "core/grading/symbolic/keys/fitted_series.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

namespace atwood::keys_internal {
namespace {

constexpr int kNodes = 16, kTail = 3;
// As shares of the function's size: the most noise that a fit may have, and the least that it has.
constexpr double kMostNoise = 1e-11, kLeastNoise = 1e-15;
// A term that is lost must be known to this share of the function's size over the reach.
constexpr double kMostRadiusOfZero = 1e-5;
// A term that is known to this share of itself needs no longer reach.
constexpr double kWellKnown = 1e-6;

struct Interpolant {
  Row terms;    // The coefficients of (x/h)ᵏ.
  double size;  // Of the function.
};

// The coefficients of sᵏ in the Chebyshev polynomial Tⱼ(2s - 1), which are whole numbers.
std::array<double, kNodes> ShiftedChebyshev(int j) {
  std::array<double, kNodes> coefficients = {j % 2 == 0 ? 1.0 : -1.0};
  for (int k = 0; k < j; ++k) {
    coefficients[k + 1] = -coefficients[k] * 2 * (j * j - k * k) / ((2 * k + 1) * (k + 1));
  }
  return coefficients;
}

// Nothing if the function has no value at a node, or is not smooth enough over this reach.
std::optional<Interpolant> Interpolate(absl::FunctionRef<std::optional<double>(double)> function,
                                       double reach) {
  std::array<double, kNodes> chebyshev{};
  double size = 0;
  // The farthest node comes first, since it is the likeliest to fail.
  for (int i = 0; i < kNodes; ++i) {
    const double angle = std::numbers::pi * (i + 0.5) / kNodes;
    const std::optional<double> value = function(reach * std::pow(std::cos(angle / 2), 2));
    if (!value) return std::nullopt;
    size = std::max(size, std::abs(*value));
    for (int j = 0; j < kNodes; ++j) {
      chebyshev[j] += (j == 0 ? 1 : 2) * *value * std::cos(j * angle) / kNodes;
    }
  }
  double noise = kLeastNoise * size;
  for (int j = kNodes - kTail; j < kNodes; ++j) noise = std::max(noise, std::abs(chebyshev[j]));
  if (!(noise <= kMostNoise * size)) return std::nullopt;
  Interpolant interpolant{Row(kNodes), size};
  for (int j = 0; j < kNodes; ++j) {
    const std::array<double, kNodes> shifted = ShiftedChebyshev(j);
    for (int k = 0; k <= j; ++k)
      interpolant.terms[k] += Ball(chebyshev[j], noise) * Ball(shifted[k]);
  }
  return interpolant;
}

bool IsKnown(const Interpolant& fit, int degree) {
  return std::all_of(fit.terms.begin(), fit.terms.begin() + degree + 1, [&](const Ball& term) {
    return term.radius() <=
           (term.lost() ? kMostRadiusOfZero * fit.size : kPrecisionOfFit / 2 * term.size());
  });
}

}  // namespace

std::optional<FittedSeries> FitSeries(absl::FunctionRef<std::optional<double>(double)> function,
                                      double reach, int degree) {
  constexpr int kMostTries = 8;
  constexpr double kShorter = 2.5, kLonger = 4, kMuchLonger = 32;
  std::optional<Interpolant> best;
  double best_reach = reach;
  bool shortened = false;
  for (int i = 0; i < kMostTries; ++i) {
    std::optional<Interpolant> fit = Interpolate(function, reach);
    if (!fit && best) break;
    if (!fit) {
      shortened = true;
      reach /= kShorter;
      continue;
    }
    best = std::move(fit);
    best_reach = reach;
    // The term may be zero, and then the next shows whether the reach is long enough.
    const Ball& last = best->terms[degree + (best->terms[degree].lost() ? 1 : 0)];
    if (shortened || last.radius() <= kWellKnown * last.size()) break;
    reach *= last.lost() ? kMuchLonger : kLonger;
  }
  if (!best || !IsKnown(*best, degree)) return std::nullopt;
  FittedSeries series{std::move(best->terms), best_reach};
  for (int k = 1; k < kNodes; ++k) {
    series.coefficients[k] = series.coefficients[k] / Apply(Op::kPow, Ball(best_reach), Ball(k));
  }
  return series;
}

}  // namespace atwood::keys_internal
