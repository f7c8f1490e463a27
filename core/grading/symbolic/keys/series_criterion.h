// The criterion of a part with `order`. An answer is a polynomial in the variables, each term that
// the order asks for is the key's, and so is each further term that the answer has.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_SERIES_CRITERION_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_SERIES_CRITERION_H_

#include "core/grading/symbolic/keys/criterion.h"

namespace atwood::keys_internal {

// `sampler` is null unless the part has `at`.
MadeCriterion NewSeriesCriterion(const FormulaKey& key, const SampleSet& samples,
                                 InstantSampler* sampler);

}  // namespace atwood::keys_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_SERIES_CRITERION_H_
