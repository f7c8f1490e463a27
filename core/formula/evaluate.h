// The value of a formula at one point, with a bound on its round-off.

#ifndef ATWOOD_CORE_FORMULA_EVALUATE_H_
#define ATWOOD_CORE_FORMULA_EVALUATE_H_

#include <cmath>
#include <limits>
#include <vector>

#include "absl/types/span.h"
#include "core/formula/graph.h"

namespace atwood {

inline constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

struct Estimate {
  double value = 0;
  // A first-order bound on the error, given that every symbol and every operation is rounded.
  double round_off = 0;

  // True if `value` is within a few roundings of zero, so that even its sign means nothing.
  bool lost() const { return std::abs(value) <= 4 * round_off; }
};

// `symbols` holds the value of each symbol by rank.
std::vector<Estimate> Evaluate(const Graph& graph, absl::Span<const Expr> formulas,
                               absl::Span<const double> symbols);
Estimate Evaluate(const Graph& graph, Expr formula, absl::Span<const double> symbols);

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_EVALUATE_H_
