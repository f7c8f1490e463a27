// Reads a mode's shape that is written as relations between its amplitudes: `x1 = x2 = x3`,
// `x1 = -x3, x2 = 0` or `x/θ = -l`.

#ifndef ATWOOD_CORE_GRADING_MODE_RELATIONS_H_
#define ATWOOD_CORE_GRADING_MODE_RELATIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/types/span.h"
#include "core/grading/symbolic/reading/compound_answer.h"

namespace atwood::mode_internal {

// The entries in the order of the coordinates, with `A` for the amplitude that is left free.
// Nothing unless each relation gives one amplitude or one ratio, and together they fix the shape.
std::optional<std::vector<SourceText>> SolveRelations(
    const CompoundText& text, absl::Span<const CompoundText::Range> relations,
    const AnswerReader& reader, const std::vector<std::string>& coordinates);

}  // namespace atwood::mode_internal

#endif  // ATWOOD_CORE_GRADING_MODE_RELATIONS_H_
