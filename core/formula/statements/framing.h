// Removes what surrounds the formulas of an answer: lists, numbers and labels, and the steps of a
// chain such as L = T - V = ...

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_FRAMING_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_FRAMING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/statements/answer_context.h"
#include "core/formula/statements/own_names.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::statements {

// Each equation and definition is given as `left = right;`. What it does not recognise is passed
// on, for the grammar to refuse.
absl::StatusOr<Unframed> Unframe(const SourceText& source, const std::vector<Token>& tokens,
                                 const AnswerContext& answer, const Scope& scope,
                                 const Graph& graph);

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_FRAMING_H_
