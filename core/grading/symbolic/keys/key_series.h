// The Taylor series of a key at each sample.
//
// A key in closed form is expanded exactly, and so are the accelerations and forces in it, by
// solving the laws one degree at a time. One that comes from a run, or from normal frequencies, is
// known only as numbers, and its series is fitted to them.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_KEY_SERIES_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_KEY_SERIES_H_

#include <functional>
#include <optional>
#include <vector>

#include "core/grading/symbolic/keys/criterion.h"
#include "core/grading/symbolic/keys/series_order.h"

namespace atwood::keys_internal {

struct KeySeries {
  SampleSet samples;           // Those at which it has one, with the precision that it has there.
  std::vector<Series> series;  // At each of them, through the degree of the order at least.
  // Finds more of it at a sample, through the given degree. Null if no more can be known.
  std::function<std::optional<Series>(const Sample&, int, Allowance&)> further;
};

// `sampler` is null unless the part has `at`. The result refers to none of the arguments.
absl::StatusOr<KeySeries> FindKeySeries(const FormulaKey& key, const SeriesOrder& order,
                                        const SampleSet& samples, InstantSampler* sampler);

}  // namespace atwood::keys_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_KEY_SERIES_H_
