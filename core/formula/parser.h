// Reads formulas and relations. Products must be written out: `2 m` is an error that suggests
// `2*m`.
//
//   sum      = product {("+" | "-") product}
//   product  = signed {("*" | "/") signed}
//   signed   = ("+" | "-") signed | power
//   power    = primary {"'"} ["^" signed]
//   primary  = number | name | function argument | bracketed sum

#ifndef ATWOOD_CORE_FORMULA_PARSER_H_
#define ATWOOD_CORE_FORMULA_PARSER_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/formula/graph.h"
#include "core/formula/scope.h"
#include "core/formula/source_text.h"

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

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_PARSER_H_
