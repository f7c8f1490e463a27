// The recursive-descent parser behind parser.h. It reads both model files and students' answers.
//
//   sum      = product {("+" | "-") product}
//   product  = signed {("*" | "/") signed}         an answer may leave out the "*"
//   signed   = ("+" | "-") signed | power
//   power    = primary {"'"} ["^" signed]
//   primary  = number | name | function argument | bracketed sum

#ifndef ATWOOD_CORE_FORMULA_PARSE_GRAMMAR_H_
#define ATWOOD_CORE_FORMULA_PARSE_GRAMMAR_H_

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "core/formula/graph/vocabulary.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::parse_internal {

class Grammar {
 public:
  using Parsed = absl::StatusOr<Expr>;

  // `answer` is null for a file. The arguments must outlive this.
  Grammar(const SourceText& source, const std::vector<Token>& tokens, const Context& context,
          const AnswerContext* answer, Scope& scope, Graph& graph)
      : source_(source),
        tokens_(tokens),
        context_(context),
        answer_(answer),
        scope_(scope),
        g_(graph) {}

  Parsed WholeFormula();
  absl::StatusOr<Relation> WholeRelation();
  absl::StatusOr<std::vector<Statement>> WholeAnswer();

 private:
  const Token& Peek(size_t ahead = 0) const {
    return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
  }
  const Token& Last() const { return tokens_[std::clamp<size_t>(next_, 1, tokens_.size()) - 1]; }
  const Token& Take() { return tokens_[std::min(next_++, tokens_.size() - 1)]; }
  bool Accept(absl::string_view sign) {
    if (!Peek().Is(sign)) return false;
    ++next_;
    return true;
  }

  // The rules, in grammar.cc.
  Parsed Sum();
  Parsed Product();
  Parsed Nested(Parsed (Grammar::*rule)());
  Parsed Signed() { return Nested(&Grammar::SignedBody); }
  Parsed SignedBody();
  Parsed Operand() { return Nested(&Grammar::OperandBody); }  // A primary with its primes.
  Parsed OperandBody();
  Parsed Raised(const Token& first, Expr base);
  Parsed InitialValue(const Token& first, Expr variable);
  size_t LengthOfTime() const;
  Parsed Differentiate(const Token& first, Expr formula, int times);
  Parsed Primary();
  Parsed Bracketed(const Token& opening);
  absl::Status Close(const Token& opening);
  Parsed Named(const Token& token);
  Parsed PoissonBracket(const Token& name);
  Parsed Exponential(const Token& base);
  Parsed Call(const Token& name, const Function& named);
  absl::StatusOr<std::vector<Expr>> Arguments(const Token& name);

  // What only answers may do, in grammar_answers.cc.
  absl::string_view Gap() const;  // The source between the last token and the next.
  bool AtImpliedFactor() const;
  Parsed Denominator(size_t numerator, size_t denominator, Expr above, Expr below);
  Parsed FinishExponent(const Token& first, Expr base, Expr exponent);
  static bool IsEulersNumber(const Token& token);
  bool MeansExponential(const Token& token);
  Parsed BareArgument(const Token& name);
  bool IsRootSign(const Token& token) const;
  Parsed AnswerPrimary(const Token& token);

  // Operands without brackets, in grammar_unbracketed.cc. A Reach says whether such an operand
  // takes in the next factor, as that of `sin 2 x` does. Where that is only likely, there are two
  // readings.
  enum class Reach { kEnds, kLikelyEnds, kLikelyGoesOn, kGoesOn };
  bool StartsFunction(const Token& token) const;
  Reach ReachOfFunction(const Token& name, Expr operand) const;
  Reach ReachOfDerivative(bool bracketed, Expr operand) const;
  Reach ReachOfRootOrExponent() const;
  bool GoesOn(Reach reach, const std::string& head, Expr operand);
  // All that `head` applies to. Its first factor, which starts at `first`, has been read.
  Parsed Unbracketed(const Token& head, const Token& first, Expr factor);
  Parsed DoubtfulDenominator(Expr below);

  // Errors, in grammar_errors.cc.
  std::string Since(const Token& first) const;  // The source from `first` to the last token taken.
  std::string Spelled(const Token& token) const;
  static std::string Brief(const Token& token);  // A name or a number, or else an ellipsis.
  std::string Text(Expr formula) const;
  absl::Status Error(const Token& at, std::string cause, std::string fix = "") const;
  absl::Status ExpectEnd() const;
  absl::Status Unexpected() const;
  absl::Status Unknown(const Token& token) const;
  std::string AsProduct(absl::string_view word) const;

  const SourceText& source_;
  const std::vector<Token>& tokens_;
  const Context& context_;
  const AnswerContext* const answer_;
  Scope& scope_;
  Graph& g_;
  size_t next_ = 0;
  int depth_ = 0;
  size_t last_doubt_ = 0;  // The token before which the last doubt about a reach arose.
  bool in_bars_ = false;   // The innermost bracket is a |.
};

}  // namespace atwood::parse_internal

#endif  // ATWOOD_CORE_FORMULA_PARSE_GRAMMAR_H_
