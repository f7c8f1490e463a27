// Cuts the text of a mode's shape into its entries. It may be a list with or without brackets, a
// row or a column of LaTeX, a ratio `1 : 2`, `x = 1, y = 2`, or relations. A list in brackets may
// have a label, a factor on either side, and a sign of transposition.

#ifndef ATWOOD_CORE_GRADING_MODE_SHAPE_TEXT_H_
#define ATWOOD_CORE_GRADING_MODE_SHAPE_TEXT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/symbolic/reading/compound_answer.h"

namespace atwood::mode_internal {

struct ShapeText {
  // The entries in the order of the coordinates, and then the factor, if there is one.
  std::vector<SourceText> formulas;
  std::vector<SourceText> definitions;  // Of the student's own names.
};

absl::StatusOr<ShapeText> CutShape(const CompoundText& text, const AnswerReader& reader,
                                   const std::vector<std::string>& coordinates);

}  // namespace atwood::mode_internal

#endif  // ATWOOD_CORE_GRADING_MODE_SHAPE_TEXT_H_
