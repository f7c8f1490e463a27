// Points at which the equations of a condition hold.

#ifndef ATWOOD_CORE_GRADING_CONDITION_SOLUTIONS_H_
#define ATWOOD_CORE_GRADING_CONDITION_SOLUTIONS_H_

#include <optional>
#include <vector>

#include "core/grading/condition/boundary_search.h"

namespace atwood::condition_internal {

// `point` with its neighbours, if they are all in the domain. Each variable is moved by a share of
// its size, or of its entry in `scales` if that is larger.
std::optional<Solution> WithNeighbours(const Domain& domain, Point point,
                                       const std::vector<bool>& closed,
                                       absl::Span<const double> scales, Allowance& allowance);

// Where an alternative has several equations, no one line finds their common solutions. This looks
// for those by Newton's method, from stations of `lines`.
std::vector<Solution> CommonSolutions(const Domain& domain, const Gauge& gauge,
                                      absl::Span<const Line> lines, Allowance& allowance);

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_SOLUTIONS_H_
