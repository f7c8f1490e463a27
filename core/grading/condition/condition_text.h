// Cuts the text of a condition into comparisons, and finds how they are joined. From the loosest:
//
//   list         either { (";" | "," | a new line) either }
//   either       both { "or" both }
//   both         chain { "and" chain }
//   chain        "(" list ")" | formula { ("<" | "≤" | ">" | "≥" | "=" | "≠") formula }

#ifndef ATWOOD_CORE_GRADING_CONDITION_CONDITION_TEXT_H_
#define ATWOOD_CORE_GRADING_CONDITION_CONDITION_TEXT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/condition/region.h"
#include "core/grading/symbolic/reading/compound_answer.h"

namespace atwood::condition_internal {

struct ConditionText {
  // `sign` is as in a Token. It is empty for the word `stable` or `unstable`, which is both sides.
  struct Comparison {
    size_t left = 0, right = 0;  // In `formulas`.
    std::string sign;
  };

  // The condition, given the meaning of each of `formulas`.
  Condition With(absl::Span<const Expr> meanings, Graph& graph) const;
  // The same for the LaTeX of each.
  std::string Latex(absl::Span<const std::string> latex) const;

  std::vector<SourceText> formulas, definitions;
  std::vector<Comparison> comparisons;
  Alternatives alternatives;
  std::vector<std::string> joints = {""};  // The LaTeX before, between and after `formulas`.
};

// A student's answer, with `=<` as `<=`, and `=>` as `>=` unless it leads from one comparison to
// another.
absl::StatusOr<CompoundText> TextOfCondition(absl::string_view answer);

// `reader` is that of a student's answer, which may define names; for a key it is null.
absl::StatusOr<ConditionText> CutCondition(const CompoundText& text, const AnswerReader* reader);

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_CONDITION_TEXT_H_
