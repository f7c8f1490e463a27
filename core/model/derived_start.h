// Works out the initial values that follow from a model's stand-ins.

#ifndef ATWOOD_CORE_MODEL_DERIVED_START_H_
#define ATWOOD_CORE_MODEL_DERIVED_START_H_

#include <algorithm>
#include <vector>

#include "core/formula/graph/evaluate.h"
#include "core/model/model.h"

namespace atwood::model_internal {

// Values are counted as in ValueRules. It needs the model no longer.
class DerivedStart {
 public:
  explicit DerivedStart(const Model& model);

  // Of the values that are derived, in order.
  const std::vector<int>& indices() const { return indices_; }
  bool Has(int index) const { return std::ranges::binary_search(indices_, index); }
  // Replaces those among all the `values`.
  void Apply(std::vector<double>& values) const;

 private:
  std::vector<int> indices_;
  std::vector<int> ranks_;  // Of each value's symbol.
  int symbol_count_;
  Evaluator<double> formulas_;
};

}  // namespace atwood::model_internal

#endif  // ATWOOD_CORE_MODEL_DERIVED_START_H_
