// Removes the remainder that a series may end in: `+ ...`, `+ \cdots` or `+ O(v^6)`.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_REMAINDERS_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_REMAINDERS_H_

#include <vector>

#include "core/formula/tokens/lexer.h"
#include "core/formula/tokens/name_runs.h"

namespace atwood::statements {

// `tokens` are as the lexer gave them for `source`. A remainder that more terms follow is kept, for
// the grammar to refuse.
std::vector<Token> WithoutRemainders(const SourceText& source, const std::vector<Token>& tokens,
                                     const NameRuns& runs);

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_REMAINDERS_H_
