// Reads formulas and relations, by the rules in grammar.h. In a file, products must be written out:
// `2 m` is an error that suggests `2*m`.

#ifndef ATWOOD_CORE_FORMULA_PARSE_PARSER_H_
#define ATWOOD_CORE_FORMULA_PARSE_PARSER_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/source_text.h"
#include "core/formula/graph/graph.h"
#include "core/formula/statements/answer_context.h"
#include "core/formula/tokens/scope.h"

namespace atwood {

inline constexpr int kMaxFormulaNesting = 100;

// Where a formula stands, and what it may use there.
struct Context {
  std::string subject;  // For messages: "a particle's position".
  int roles = ~0;
  absl::string_view label;  // The formula may open with this name and "=".
};

absl::StatusOr<Expr> ParseFormula(const SourceText& source, const Context& context, Scope& scope,
                                  Graph& graph);

struct Relation {
  enum class Kind { kEqual, kLess, kGreater };

  Expr left, right;
  Kind kind = Kind::kEqual;
  bool inclusive = false;  // Written <= or >=.

  // The side that is said to be larger minus the other; left - right for an equation.
  Expr Margin(Graph& graph) const {
    return kind == Kind::kLess ? graph.Sub(right, left) : graph.Sub(left, right);
  }
};

absl::StatusOr<Relation> ParseRelation(const SourceText& source, const Context& context,
                                       Scope& scope, Graph& graph);

// A formula, or an equation.
struct Statement {
  Expr left;
  std::optional<Expr> right;
};

// Reads what a student typed, in the way that `answer.readings` now chooses. A quotient such as
// `a/b c`, and a run of letters that can be cut into different names, are errors that show both
// ways. Where the answer is a formula, the statements are the definitions that it needs, which are
// equations, and then the formula or each of its components.
absl::StatusOr<std::vector<Statement>> ParseAnswer(const SourceText& source,
                                                   const AnswerContext& answer, Scope& scope,
                                                   Graph& graph);

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_PARSE_PARSER_H_
