// Writes out one text of a model at the present values of the indices: subscripts and bare indices
// become numbers, and sums become their terms.

#ifndef ATWOOD_CORE_MODEL_FAMILIES_TEXT_EXPANSION_H_
#define ATWOOD_CORE_MODEL_FAMILIES_TEXT_EXPANSION_H_

#include "absl/status/statusor.h"
#include "base/source_text.h"
#include "core/model/families/indices.h"
#include "core/model/families/members.h"

namespace atwood::families_internal {

enum class TextKind {
  kName,     // A key or a coordinate. Only its subscripts change.
  kFormula,  // Or a relation, or the name of a point.
  kValue,    // A formula, or a number with a unit.
  kLabel,    // Free text, in which an index that has no value is an ordinary word.
};

struct TextContext {
  const WrittenNames& names;
  Indices& indices;
  Budget& budget;
  MemberUses* uses = nullptr;  // If set, it is told of each name that has a subscript.
};

// Each byte of the result keeps the place of what it was made from.
absl::StatusOr<SourceText> ExpandText(const SourceText& source, TextKind kind,
                                      const TextContext& context);

// Whether `text` has a sum with a range of its own, as in `sum(j = 1..3, x_j)`.
bool HasSumWithRange(absl::string_view text);

}  // namespace atwood::families_internal

#endif  // ATWOOD_CORE_MODEL_FAMILIES_TEXT_EXPANSION_H_
