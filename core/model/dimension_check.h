// Follows the dimensions of a model's values through its formulas.

#ifndef ATWOOD_CORE_MODEL_DIMENSION_CHECK_H_
#define ATWOOD_CORE_MODEL_DIMENSION_CHECK_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "core/model/model.h"

namespace atwood {

// Beside a parameter m, the value `3 m` may be three metres or three times m. Such a value keeps
// its unit if the formulas demand the unit's dimension and not the product's. Where they do not
// tell, it keeps its unit only if the model has other units and the product is implausible: `l: 2
// m` is a length, but `M: 3 m` may be a mass. Any other is refused, and the error shows both
// spellings.
//
// `replacements` are checked in place of the model's values of the same names, if those have no
// unit. `formulas` are further ones in the model's graph, whose sums may tell the dimensions.
absl::Status CheckReadings(const Model& model, absl::Span<const WrittenValue> replacements = {},
                           absl::Span<const Expr> formulas = {});

// Refuses a product such as `250*g` where the formulas demand the dimension of the unit that it
// looks like. CheckReadings does this too.
absl::Status CheckLookalikes(const Model& model, absl::Span<const WrittenValue> replacements = {});

// Names the first few terms that are added or compared though their dimensions differ. A value with
// no unit is given whatever dimension suits.
std::vector<Diagnostic> NoticesOnDimensions(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_DIMENSION_CHECK_H_
