#include "tests/bench/odeint_peer.h"

#include <array>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>
#include <cmath>
#include <numbers>

namespace atwood {
namespace {

using Phase = std::array<double, 4>;  // r, θ and their momenta.

constexpr double kTolerance = 1e-16;
constexpr double kCounterweight = 3, kBob = 1, kGravity = 9.81;

double Energy(const Phase& y) {
  const auto [r, theta, p_r, p_theta] = y;
  return p_r * p_r / (2 * (kCounterweight + kBob)) + p_theta * p_theta / (2 * kBob * r * r) +
         kGravity * r * (kCounterweight - kBob * std::cos(theta));
}

}  // namespace

double OdeintSwingingAtwood(double end_time) {
  namespace odeint = boost::numeric::odeint;
  const auto equations = [](const Phase& y, Phase& slope, double /*time*/) {
    const auto [r, theta, p_r, p_theta] = y;
    const double spin = p_theta / (kBob * r * r);
    slope = {p_r / (kCounterweight + kBob), spin,
             kBob * r * spin * spin - kGravity * (kCounterweight - kBob * std::cos(theta)),
             -kBob * kGravity * r * std::sin(theta)};
  };
  Phase y = {1, std::numbers::pi / 2, 0, 0};
  const double initial = Energy(y);
  odeint::integrate_adaptive(
      odeint::make_controlled<odeint::runge_kutta_fehlberg78<Phase>>(kTolerance, kTolerance),
      equations, y, 0.0, end_time, 1e-3);
  return std::abs(Energy(y) / initial - 1);
}

}  // namespace atwood
