// The length of a free body's Euler parameters, and its rate, are no part of the motion (see
// core/model/body.h). A difference in them would never die away, so none is measured or made.

#ifndef ATWOOD_CORE_ANALYSIS_LYAPUNOV_BODY_PHASE_H_
#define ATWOOD_CORE_ANALYSIS_LYAPUNOV_BODY_PHASE_H_

#include <cmath>

#include "absl/types/span.h"
#include "core/model/model.h"
#include "core/numeric/linear_algebra.h"

namespace atwood::lyapunov_internal {

// Gives each free body in `phase` the length and the swelling that it has in `like`, and keeps its
// orientation and angular velocity. A phase is the coordinates and then their rates.
inline void MatchSwelling(const Model& model, absl::Span<const double> like,
                          absl::Span<double> phase) {
  for (const Body& body : model.bodies) {
    if (!body.is_free()) continue;
    const size_t first = body.euler_parameters, first_rate = model.coordinates.size() + first;
    const auto e = phase.subspan(first, kEulerParameters);
    const auto rates = phase.subspan(first_rate, kEulerParameters);
    const auto like_e = like.subspan(first, kEulerParameters);
    const double square = Dot(e, e), like_square = Dot(like_e, like_e);
    const double stretch = std::sqrt(like_square / square);
    const double growth = Dot(like_e, like.subspan(first_rate, kEulerParameters)) / like_square -
                          Dot(e, rates) / square;
    for (int k = 0; k < kEulerParameters; ++k) {
      rates[k] = stretch * (rates[k] + growth * e[k]);
      e[k] *= stretch;
    }
  }
}

}  // namespace atwood::lyapunov_internal

#endif  // ATWOOD_CORE_ANALYSIS_LYAPUNOV_BODY_PHASE_H_
