// Takes a vector apart: `m g (sin θ, -cos θ)` and `m g sin θ i - m g cos θ j` give the same two
// formulas.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_COMPONENTS_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_COMPONENTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/statements/entry_labels.h"
#include "core/formula/statements/own_names.h"

namespace atwood::statements {

// Gives `count` formulas. In `vector`, runs of letters have been cut into names, and unit vectors
// are spelt as by PlainVector. A plain i, j or k that `scope` declares is a unit vector only at the
// end of a term that has no other. `labels` are those of the components, if they have any. A plane
// vector may have a third component of 0.
absl::StatusOr<std::vector<Tokens>> Components(const SourceText& source, const Tokens& vector,
                                               absl::Span<const EntryLabel> labels, int count,
                                               const Scope& scope);

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_COMPONENTS_H_
