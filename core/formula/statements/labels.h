// Recognises the numbers, labels and headings that people give their equations.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_LABELS_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_LABELS_H_

#include <vector>

#include "core/formula/statements/answer_context.h"
#include "core/formula/statements/statement_list.h"

namespace atwood::statements {

// Whether `token` is a word such as `Equations` or `eq1`, and no name that the answer may use.
bool IsHeadingWord(const Token& token, const NameRuns& runs);

// Removes `(1)`, `(3a)`, `1.`, `II.`, `a)`, `r:`, `Out[3]=`, a bullet and a full stop from the ends
// of each statement, and drops those that are only a heading.
void RemoveLabels(const StatementList& list, const AnswerContext& answer, bool in_list,
                  std::vector<TokenRange>& statements);

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_LABELS_H_
