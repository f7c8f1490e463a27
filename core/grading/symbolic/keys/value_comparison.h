// Compares the numbers that an answer gives with those of a key.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_VALUE_COMPARISON_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_VALUE_COMPARISON_H_

#include <optional>
#include <vector>

#include "core/grading/symbolic/samples/comparison.h"

namespace atwood::keys_internal {

// The number that `key` is multiplied by at every sample to give `answer`, if there is one but 0.
inline std::optional<Ball> MultipleOf(const Measurement& answer, absl::Span<const Row> key,
                                      const SampleSet& samples, Allowance& allowance) {
  const auto ratios = CommonRatios(samples.CountFor(answer.branches), [&](int i) {
    return std::vector<Row>{answer.read(i, allowance)[0], key[i]};
  });
  return allowance.spent() ? std::nullopt : ratios[0];
}

inline std::vector<Row> Multiplied(std::vector<Row> rows, const Ball& factor) {
  for (Row& row : rows) {
    for (Ball& value : row) value = value * factor;
  }
  return rows;
}

}  // namespace atwood::keys_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_VALUE_COMPARISON_H_
