// Compares atwood with its peers on one core. Exits with 1 if a target is missed.

#include "tests/bench/contest.h"
#include "tests/bench/odeint_peer.h"
#include "tests/core/harness.h"

int main() {
  static constexpr double kEndTime = 1e4;
  constexpr int kRounds = 11;
  // From the model's text, with its stops watched and both integrals measured at every step.
  const auto ours = [] {
    return atwood::Simulate("swinging-atwood", {.end_time = kEndTime}).summary.drifts[0].maximum;
  };
  const auto odeint = [] { return atwood::OdeintSwingingAtwood(kEndTime); };
  const bool met = atwood::HoldContest(
      "Swinging Atwood machine to t = 10,000 s",
      {{"atwood, auto", [&] { return atwood::Timed(ours); }},
       {"Boost.Odeint, Fehlberg 7(8) at 1e-16", [&] { return atwood::Timed(odeint); }, 3}},
      kRounds);
  return met ? 0 : 1;
}
