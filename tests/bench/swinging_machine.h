// The swinging Atwood machine written out, for the peers in C++.

#ifndef ATWOOD_TESTS_BENCH_SWINGING_MACHINE_H_
#define ATWOOD_TESTS_BENCH_SWINGING_MACHINE_H_

#include <array>
#include <cmath>
#include <numbers>

namespace atwood::swinging {

using Phase = std::array<double, 4>;  // r, θ and their momenta.

inline constexpr double kCounterweight = 3, kBob = 1, kGravity = 9.81;
inline constexpr Phase kStart = {1, std::numbers::pi / 2, 0, 0};

inline Phase Slope(const Phase& y) {
  const auto [r, theta, p_r, p_theta] = y;
  const double spin = p_theta / (kBob * r * r);
  return {p_r / (kCounterweight + kBob), spin,
          kBob * r * spin * spin - kGravity * (kCounterweight - kBob * std::cos(theta)),
          -kBob * kGravity * r * std::sin(theta)};
}

inline double Energy(const Phase& y) {
  const auto [r, theta, p_r, p_theta] = y;
  return p_r * p_r / (2 * (kCounterweight + kBob)) + p_theta * p_theta / (2 * kBob * r * r) +
         kGravity * r * (kCounterweight - kBob * std::cos(theta));
}

inline double EnergyError(const Phase& y) { return std::abs(Energy(y) / Energy(kStart) - 1); }

}  // namespace atwood::swinging

#endif  // ATWOOD_TESTS_BENCH_SWINGING_MACHINE_H_
