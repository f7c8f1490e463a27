#include "core/formula/parse/parser.h"

#include <utility>

#include "core/formula/parse/algebra_calls.h"
#include "core/formula/parse/doubtful_powers.h"
#include "core/formula/parse/grammar.h"
#include "core/formula/parse/leibniz.h"
#include "core/formula/statements/components.h"
#include "core/formula/statements/framing.h"
#include "core/formula/statements/remainders.h"
#include "core/formula/tokens/lexer.h"

namespace atwood {
namespace {

absl::StatusOr<std::vector<Token>> TokensOfFile(const SourceText& source, const Scope& scope) {
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Token> tokens, Tokenize(source));
  return parse_internal::ReduceDerivatives(std::move(tokens), scope);
}

// Adds to `all` the statements that `pieces` make. `end` is the last token of the answer.
absl::Status ParseStatements(const SourceText& source, absl::Span<const statements::Tokens> pieces,
                             const Token& end, const AnswerContext& answer, Scope& scope,
                             Graph& graph, std::vector<Statement>& all) {
  std::vector<Token> tokens;
  for (const auto& piece : pieces) tokens.insert(tokens.end(), piece.begin(), piece.end());
  if (!answer.equations && !tokens.empty()) tokens.pop_back();
  tokens.push_back(end);
  tokens = parse_internal::SettlePowers(source, tokens, scope, answer.readings);
  const Context context{"the answer"};
  ATWOOD_ASSIGN_OR_RETURN(
      const std::vector<Statement> parsed,
      parse_internal::Grammar(source, tokens, context, &answer, scope, graph).WholeAnswer());
  all.insert(all.end(), parsed.begin(), parsed.end());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Expr> ParseFormula(const SourceText& source, const Context& context, Scope& scope,
                                  Graph& graph) {
  ATWOOD_ASSIGN_OR_RETURN(const auto tokens, TokensOfFile(source, scope));
  return parse_internal::Grammar(source, tokens, context, nullptr, scope, graph).WholeFormula();
}

absl::StatusOr<Relation> ParseRelation(const SourceText& source, const Context& context,
                                       Scope& scope, Graph& graph) {
  ATWOOD_ASSIGN_OR_RETURN(const auto tokens, TokensOfFile(source, scope));
  return parse_internal::Grammar(source, tokens, context, nullptr, scope, graph).WholeRelation();
}

absl::StatusOr<std::vector<Statement>> ParseAnswer(const SourceText& source,
                                                   const AnswerContext& answer, Scope& scope,
                                                   Graph& graph) {
  ATWOOD_ASSIGN_OR_RETURN(std::vector<Token> tokens, Tokenize(source, 0, Dialect::kAnswer));
  if (answer.open_ends.remainder) {
    tokens = statements::WithoutRemainders(source, tokens, answer.runs);
  }
  tokens =
      parse_internal::ReduceDerivatives(parse_internal::ReduceAlgebraCalls(tokens, scope), scope);
  ATWOOD_ASSIGN_OR_RETURN(statements::Unframed unframed,
                          statements::Unframe(source, tokens, answer, scope, graph));
  const std::vector<statements::EntryLabel> labels = unframed.labels;
  ATWOOD_ASSIGN_OR_RETURN(
      std::vector<statements::Tokens> pieces,
      statements::DeclareOwnNames(source, std::move(unframed), answer, scope, graph));
  std::vector<Statement> all;
  const auto parse = [&](absl::Span<const statements::Tokens> some, const AnswerContext& as) {
    return ParseStatements(source, some, tokens.back(), as, scope, graph, all);
  };
  if (answer.equations || pieces.empty()) {
    ATWOOD_RETURN_IF_ERROR(parse(pieces, answer));
    return all;
  }
  std::vector<statements::Tokens> formulas = {std::move(pieces.back())};
  pieces.pop_back();
  AnswerContext definitions = answer;
  definitions.equations = true;
  if (!pieces.empty()) ATWOOD_RETURN_IF_ERROR(parse(pieces, definitions));
  if (answer.components > 0) {
    ATWOOD_ASSIGN_OR_RETURN(
        formulas, statements::Components(source, formulas[0], labels, answer.components, scope));
  }
  for (const statements::Tokens& formula : formulas) {
    ATWOOD_RETURN_IF_ERROR(parse({&formula, 1}, answer));
  }
  return all;
}

}  // namespace atwood
