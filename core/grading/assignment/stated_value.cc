#include "core/grading/assignment/stated_value.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"

namespace atwood {

absl::StatusOr<StatedValue> ReadStatedValue(const SourceText& source, const std::string& subject,
                                            Scope& scope, Graph& graph) {
  const absl::StatusOr<Expr> formula = ParseFormula(source, {subject, kParameter}, scope, graph);
  if (formula.ok()) return StatedValue{*formula};

  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Token> tokens, Tokenize(source));
  const size_t at = tokens[0].Is("-") || tokens[0].Is("+") ? 1 : 0;
  if (tokens[at].kind != Token::Kind::kNumber) return formula.status();
  const Token& number = tokens[at];
  const Token& next = tokens[at + 1];
  const bool named = next.kind == Token::Kind::kName;
  const bool may_be_product = named && next.begin == number.end && scope.Find(next.text) != nullptr;
  const absl::StatusOr<Unit> unit = ParseUnit(source, number.end);
  if (!unit.ok()) return named && !may_be_product ? unit.status() : formula.status();
  const double magnitude = tokens[0].Is("-") ? -number.number : number.number;
  return StatedValue{graph.Number(static_cast<double>(magnitude * unit->factor)), *unit,
                     std::string(absl::StripAsciiWhitespace(source.text.substr(number.end))),
                     may_be_product};
}

}  // namespace atwood
