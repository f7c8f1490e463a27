// A part's `order`: the variables that its key is expanded in, and how far.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_SERIES_ORDER_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_SERIES_ORDER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/assignment/setup.h"
#include "core/grading/symbolic/keys/power_series.h"
#include "core/grading/symbolic/samples/sample.h"

namespace atwood::keys_internal {

inline constexpr int kHighestOrder = 12;

struct SeriesOrder {
  // Whether an answer needs this term. With several variables, the shares of their highest powers
  // that it has add up to at most 1: {a: 2, b: 2} asks for a², a b and b², and not for a² b.
  bool Requires(const Powers& powers) const;
  int degree() const;
  // With each of `variables` varying.
  ExpansionPoint About(const Point& point) const;
  // "a^2*b".
  std::string Spelled(const Powers& powers) const;

  std::vector<Expr> variables;  // Symbols of the model's graph.
  std::vector<std::string> names;
  std::vector<int> highest;
  std::vector<int> signs;  // As in ExpansionPoint.
};

absl::StatusOr<SeriesOrder> ReadOrder(const Part& part, const Setup& setup,
                                      const SampleSet& samples);

}  // namespace atwood::keys_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_SERIES_ORDER_H_
