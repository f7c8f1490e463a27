// Finds the names that a student brings into an answer: those that it defines, and the unknowns of
// its equations, such as a tension.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_OWN_NAMES_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_OWN_NAMES_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/formula/statements/answer_context.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::statements {

// These bound the work on an answer that has names of its own.
inline constexpr size_t kMostOwnNames = 40;
inline constexpr size_t kMostStatements = 100;

// The tokens of one statement. The last is always a `;`.
using Tokens = std::vector<Token>;

// An answer without its labels and lists: equations, or else definitions and then one formula.
struct Unframed {
  std::vector<Tokens> statements;
  std::vector<std::string> defined;        // For a formula, the name that each definition defines.
  std::vector<std::vector<Token>> labels;  // For a vector, those of its components as typed.
};

// The names that `statement` is made of, without primes, as often as they occur.
std::vector<std::string> NamesIn(absl::Span<const Token> statement, const NameRuns& runs);

// Adds to `runs` the fewest names that let every word of `statements` be read, and returns them.
// With `N` among them, `μN` is a product; and `Iα` beside `Rα` gives α. With `readings`, a product
// that recurs, such as `Fg`, may also be one name.
std::vector<std::string> AddUnknownNames(absl::Span<const Tokens> statements, NameRuns& runs,
                                         Readings* readings);

// Declares the student's own names in `scope`, and gives the statements with each run of letters
// cut into names.
absl::StatusOr<std::vector<Tokens>> DeclareOwnNames(const SourceText& source, Unframed unframed,
                                                    const AnswerContext& answer, Scope& scope,
                                                    const Graph& graph);

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_OWN_NAMES_H_
