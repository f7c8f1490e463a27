// Truncated power series in a few variables, with balls for coefficients. A formula is expanded by
// doing each of its operations on series (Griewank and Walther, Evaluating Derivatives, chapter
// 13).
//
// Powers may be negative on the way, so that sin(x)/x can be expanded about 0. A divisor or a base
// must then have a single lowest term: x² + y² has not.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_POWER_SERIES_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_POWER_SERIES_H_

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "core/grading/exact/circuit.h"

namespace atwood::keys_internal {

inline constexpr int kMaxSeriesVariables = 8;

// The power of each variable in a term.
using Powers = std::array<int, kMaxSeriesVariables>;
int DegreeOf(const Powers& powers);

struct Series {
  static constexpr int kExact = 1 << 20;

  static Series Constant(const Ball& value);
  static Series Variable(size_t index);
  Ball At(const Powers& powers) const;

  std::map<Powers, Ball> terms;
  int known = kExact;  // Terms of a higher total degree have been left out.
};

struct ExpansionPoint {
  const Point& point;
  // The symbols that are not constant, and so do not take their value from `point`.
  absl::flat_hash_map<Expr, Series> varying;
  // For each variable, 1 or -1 if it keeps that sign, so that |x| has a series; otherwise 0.
  std::vector<int> signs;
};

// The Taylor series of `formulas` through total degree `degree`. Nothing if one has none there, or
// if the allowance runs out.
std::optional<std::vector<Series>> Expand(const Graph& graph, absl::Span<const Expr> formulas,
                                          const ExpansionPoint& about, int degree,
                                          Allowance& allowance);

}  // namespace atwood::keys_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_POWER_SERIES_H_
