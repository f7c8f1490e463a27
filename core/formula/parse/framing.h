// Removes what surrounds the formulas of an answer: lists, numbers and labels, and the steps of a
// chain such as L = T - V = ...

#ifndef ATWOOD_CORE_FORMULA_PARSE_FRAMING_H_
#define ATWOOD_CORE_FORMULA_PARSE_FRAMING_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/parse/own_names.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::parse_internal {

// Each equation and definition is given as `left = right;`. What it does not recognise is passed
// on, for the grammar to refuse.
absl::StatusOr<Unframed> Unframe(const SourceText& source, const std::vector<Token>& tokens,
                                 const AnswerContext& answer, const Scope& scope,
                                 const Graph& graph);

}  // namespace atwood::parse_internal

#endif  // ATWOOD_CORE_FORMULA_PARSE_FRAMING_H_
