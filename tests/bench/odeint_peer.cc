#include "tests/bench/odeint_peer.h"

#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_fehlberg78.hpp>

#include "tests/bench/swinging_machine.h"

namespace atwood {

double OdeintSwingingAtwood(double end_time) {
  namespace odeint = boost::numeric::odeint;
  using swinging::Phase;
  constexpr double kTolerance = 1e-16;
  const auto equations = [](const Phase& y, Phase& slope, double /*time*/) {
    slope = swinging::Slope(y);
  };
  Phase y = swinging::kStart;
  odeint::integrate_adaptive(
      odeint::make_controlled<odeint::runge_kutta_fehlberg78<Phase>>(kTolerance, kTolerance),
      equations, y, 0.0, end_time, 1e-3);
  return swinging::EnergyError(y);
}

}  // namespace atwood
