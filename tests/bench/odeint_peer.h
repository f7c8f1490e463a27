// Boost.Odeint's Fehlberg 7(8) on hand-written equations, at tolerance 1e-16.

#ifndef ATWOOD_TESTS_BENCH_ODEINT_PEER_H_
#define ATWOOD_TESTS_BENCH_ODEINT_PEER_H_

namespace atwood {

// The catalogue's swinging Atwood machine. Returns the relative error of the energy at the end.
double OdeintSwingingAtwood(double end_time);

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_ODEINT_PEER_H_
