// Tells which line of an answer is the formula that was asked for, and which define its names, as
// in `L = T - V, where T = ... and V = ...`.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_DEFINITIONS_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_DEFINITIONS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/statements/own_names.h"

namespace atwood::statements {

// One statement of an answer that is not of equations.
struct Line {
  std::vector<Token> left;  // What is before its first "="; empty if it has none.
  Token equals;
  Tokens right;        // What is after its last "=", or the whole.
  bool named = false;  // `left` only names a quantity, as `L` and `x''` do.
  bool aside = false;  // It comes after the word `where`.
  size_t begin = 0;    // In the source.
};

// Keeps the formula and the definitions that it needs. Working, such as `T = ...` beside a
// Lagrangian that is written out, is dropped; any other line is refused as a second formula. The
// lines `v_x = ...` and `v_y = ...` of a vector become one formula, with commas in it.
absl::StatusOr<Unframed> ChooseFormula(const SourceText& source, std::vector<Line> lines,
                                       const AnswerContext& answer, const Scope& scope);

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_DEFINITIONS_H_
