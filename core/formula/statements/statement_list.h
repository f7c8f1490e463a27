// Cuts an answer into its statements: at line ends, commas and semicolons, and inside any list.

#ifndef ATWOOD_CORE_FORMULA_STATEMENTS_STATEMENT_LIST_H_
#define ATWOOD_CORE_FORMULA_STATEMENTS_STATEMENT_LIST_H_

#include <vector>

#include "core/formula/tokens/lexer.h"
#include "core/formula/tokens/readings.h"

namespace atwood::statements {

// The tokens from `begin` up to, but not including, `end`.
struct TokenRange {
  size_t begin = 0, end = 0;

  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
};

// An answer's tokens, with what is needed to walk them at one depth of brackets.
class StatementList {
 public:
  // Lists are opened this deep, and no deeper, so the work is linear in the length of the answer.
  static constexpr int kDeepestList = 8;

  // The arguments must outlive this. Without `equations`, the answer is one formula.
  StatementList(const SourceText& source, const std::vector<Token>& tokens, bool equations,
                Readings& readings);

  const Token& operator[](size_t at) const { return tokens_[at]; }
  // The index after the token at `at`, or after its partner if it opens a bracket that is closed.
  size_t After(size_t at) const { return (partners_[at] == 0 ? at : partners_[at]) + 1; }
  // The source between the token at `at` and the one before it.
  absl::string_view GapBefore(size_t at) const;
  bool IsBracketed(TokenRange range) const {
    return range.size() > 1 && After(range.begin) == range.end;
  }

  // The statements of `range`, none of which is empty. `in_list` says that it is inside brackets.
  std::vector<TokenRange> Split(TokenRange range, bool in_list) const;
  // What a vector or a matrix holds, row by row; for anything else, `range` itself.
  std::vector<TokenRange> Entries(TokenRange range, int depth = 0) const;

 private:
  // What parts a piece from the one before it.
  enum class Break { kCertain, kLine, kLatexLine, kCommaInNumber, kAnd, kArrow };
  struct Piece {
    TokenRange range;
    Break before = Break::kCertain;
    bool equates = false;     // It has an "=" outside brackets.
    bool unfinished = false;  // It ends in something that needs an operand.
  };

  std::vector<Piece> Pieces(TokenRange range) const;
  bool Continues(const Piece& last, const Piece& next, bool in_list) const;

  const SourceText& source_;
  const std::vector<Token>& tokens_;
  const std::vector<size_t> partners_;
  const bool equations_;
  Readings& readings_;
};

}  // namespace atwood::statements

#endif  // ATWOOD_CORE_FORMULA_STATEMENTS_STATEMENT_LIST_H_
