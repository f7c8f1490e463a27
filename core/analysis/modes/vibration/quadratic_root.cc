#include "core/analysis/modes/vibration/quadratic_root.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/analysis/modes/vibration/irregular.h"
#include "core/analysis/modes/vibration/profile_lu.h"

namespace atwood {
namespace {

using Complex = std::complex<double>;

constexpr int kMaxRefinements = 6;
// Round-off splits a double root by its square root, where a bound of first order fails.
constexpr double kMaxRoundOff = 1e-7;
// A shape must leave no more than this share of the terms of its equations.
constexpr double kMaxResidual = 1e-9;

double Size(Complex z) { return std::abs(z.real()) + std::abs(z.imag()); }

ComplexVector IrregularVector(int size, int seed) {
  ComplexVector x(size);
  for (int i = 0; i < size; ++i) x[i] = Irregular(seed * size + i);
  return x;
}

double SizeAt(const Quadratic::Entry& entry, Complex s) {
  return (std::abs(entry.mass.value) * Size(s) + std::abs(entry.damping.value)) * Size(s) +
         std::abs(entry.stiffness.value);
}

// Q(s) at one s, with its LU factors. `quadratic` must outlive it.
class Pencil {
 public:
  Pencil(const Quadratic& quadratic, Complex s)
      : entries_(quadratic.entries),
        s_(s),
        scales_(Eigen::VectorXd::Zero(quadratic.size)),
        lu_(quadratic.size) {
    for (const Quadratic::Entry& entry : entries_) scales_[entry.row] += SizeAt(entry, s);
    for (const Quadratic::Entry& entry : entries_) {
      lu_.matrix()(entry.row, entry.column) = ValueOf(entry) / scales_[entry.row];
    }
    lu_.Factor();
  }

  // The size of the terms of each row. Rows are divided by it before they are factored, so that a
  // stiff part of the system does not hide a soft one.
  const Eigen::VectorXd& scales() const { return scales_; }

  // The direction that a left null vector of the scaled Q has, if `x` is near a right one.
  ComplexVector SolveAdjoint(const ComplexVector& x) const {
    return lu_.SolveAdjoint(x).stableNormalized();
  }
  // One step of inverse iteration with Qᴴ Q, which unlike Q converges at a defective root too.
  ComplexVector Iterate(const ComplexVector& x) const {
    return lu_.Solve(SolveAdjoint(x)).stableNormalized();
  }

  // Q x and (dQ/ds) x.
  ComplexVector ValueTimes(const ComplexVector& x) const {
    ComplexVector product = ComplexVector::Zero(x.size());
    for (const Quadratic::Entry& entry : entries_)
      product[entry.row] += ValueOf(entry) * x[entry.column];
    return product;
  }
  ComplexVector SlopeTimes(const ComplexVector& x) const {
    ComplexVector product = ComplexVector::Zero(x.size());
    for (const auto& [i, j, m, c, k] : entries_) product[i] += (2 * m.value * s_ + c.value) * x[j];
    return product;
  }
  // The round-off in yᴴ Q x.
  double Noise(const ComplexVector& y, const ComplexVector& x) const {
    double noise = 0;
    for (const Quadratic::Entry& entry : entries_) {
      const auto& [i, j, m, c, k] = entry;
      const double round_off = (m.round_off * Size(s_) + c.round_off) * Size(s_) + k.round_off +
                               kEpsilon * SizeAt(entry, s_);
      noise += Size(y[i]) * (round_off * Size(x[j]));
    }
    return noise;
  }

 private:
  Complex ValueOf(const Quadratic::Entry& entry) const {
    return (entry.mass.value * s_ + entry.damping.value) * s_ + entry.stiffness.value;
  }

  const std::vector<Quadratic::Entry>& entries_;
  const Complex s_;
  Eigen::VectorXd scales_;
  ProfileLu lu_;
};

}  // namespace

Quadratic::Quadratic(const LinearSystem& system) : size(system.mass.rows) {
  for (int j = 0; j < size; ++j) {
    for (int i = 0; i < size; ++i) {
      const Estimate m = system.mass(i, j), c = system.damping(i, j), k = system.stiffness(i, j);
      if (std::ranges::all_of(std::array{m, c, k}, EstimateArithmetic::IsNothing)) continue;
      entries.push_back({i, j, m, c, k});
    }
  }
}

QuadraticRoot RefineRoot(const Quadratic& quadratic, Complex guess) {
  QuadraticRoot root{guess, 0, IrregularVector(quadratic.size, 0)};
  for (int step = 0; step < kMaxRefinements; ++step) {
    const Pencil pencil(quadratic, root.exponent);
    const ComplexVector& right = root.shape = pencil.Iterate(pencil.Iterate(root.shape));
    const ComplexVector left =
        ComplexVector(pencil.SolveAdjoint(right).cwiseQuotient(pencil.scales())).stableNormalized();
    const Complex value = left.dot(pencil.ValueTimes(right));
    const Complex derivative = left.dot(pencil.SlopeTimes(right));
    const double noise = pencil.Noise(left, right);
    const double limit = kMaxRoundOff * std::abs(root.exponent);
    root.round_off = std::min(limit, noise / std::abs(derivative));
    const bool converged = std::abs(value) <= noise;
    // Near a double root the last step would be noise, and would spoil the mean of the two.
    if (derivative == 0.0 || (converged && root.round_off > kMaxResidual * std::abs(guess))) break;
    root.exponent -= value / derivative;
    if (converged) break;
  }
  return root;
}

std::optional<ComplexVector> FurtherShape(const Quadratic& quadratic, Complex exponent,
                                          const std::vector<ComplexVector>& known) {
  if (known.size() >= quadratic.size) return std::nullopt;
  // Just off the root, all of its shapes are magnified alike, whatever round-off has done to each.
  const Pencil pencil(quadratic, exponent * (1 + kMaxResidual / 1024));
  ComplexVector x = IrregularVector(quadratic.size, static_cast<int>(known.size()));
  for (int step = 0; step < 3; ++step) {
    x = pencil.Iterate(x);
    for (int pass = 0; pass < 2; ++pass) {
      for (const ComplexVector& other : known) x -= other.dot(x) * other;
    }
    x /= x.norm();
  }
  const ComplexVector residual = pencil.ValueTimes(x);
  if (!(residual.array().abs() <= kMaxResidual * pencil.scales().array()).all())
    return std::nullopt;
  return x;
}

}  // namespace atwood
