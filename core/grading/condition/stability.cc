#include "core/grading/condition/stability.h"

#include <algorithm>
#include <complex>
#include <optional>
#include <utility>
#include <vector>

namespace atwood::condition_internal {
namespace {

// The roots are found in doubles. These are shares of the largest: the error of a simple root, with
// room to spare; that of a double one; and a real part that is surely not round-off.
constexpr double kRootError = 1e-13, kDoubleRootError = 1e-6, kSureGrowth = 1e-9;

// Two roots that are 2ω apart are each known the worse, the smaller that is.
Ball SignedFrequency(double omega, double largest) {
  if (std::abs(omega) <= kDoubleRootError * largest) return Ball(0, kDoubleRootError * largest);
  return Ball(omega, kRootError * largest * largest / std::abs(omega));
}

}  // namespace

Stability StabilityOf(const LinearMotion& motion, int free_roots, Allowance& allowance) {
  const auto modes = static_cast<int64_t>(motion.basis.size());
  allowance.Spend(300 + 20 * modes * modes * modes);
  Stability stability{.frequencies = Row(modes, Ball::Undefined())};
  std::optional<Matrix> system = motion.System(allowance);
  if (!system || modes == 0) return stability;
  const auto roots = Eigenvalues(*std::move(system));
  if (!roots) return stability;

  double largest = 0, growth = 0;
  for (const std::complex<double> s : *roots) largest = std::max(largest, std::abs(s));
  std::vector<double> real;
  Row frequencies;
  for (const std::complex<double> s : *roots) {
    if (std::abs(s) <= kDoubleRootError * largest) {
      ++stability.zero_roots;
    } else {
      growth = std::max(growth, s.real());
    }
    if (s.imag() == 0) real.push_back(s.real());
    if (s.imag() <= 0) continue;
    frequencies.push_back(s.real() > kSureGrowth * largest  ? SignedFrequency(-std::abs(s), largest)
                          : s.real() > kRootError * largest ? Ball(s.imag(), s.imag())
                                                            : SignedFrequency(s.imag(), largest));
  }
  std::ranges::sort(real);
  for (size_t i = 0; 2 * i + 1 < real.size(); ++i) {
    frequencies.push_back(SignedFrequency((real[i] - real[real.size() - 1 - i]) / 2, largest));
  }
  std::ranges::sort(frequencies, {}, &Ball::value);
  stability.frequencies = std::move(frequencies);
  const bool doubtful = growth > kRootError * largest || stability.zero_roots > free_roots;
  stability.sign = growth > kSureGrowth * largest ? Ball(-1) : doubtful ? Ball(0, 1) : Ball(1);
  return stability;
}

}  // namespace atwood::condition_internal
