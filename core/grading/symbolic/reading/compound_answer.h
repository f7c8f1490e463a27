// An answer that is made of several formulas, such as the sides of an inequality or the entries of
// a list. It is cut up by its tokens, and each formula is then read as an answer of its own.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_READING_COMPOUND_ANSWER_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_READING_COMPOUND_ANSWER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/formula/tokens/lexer.h"
#include "core/grading/symbolic/reading/answer_reader.h"

namespace atwood {

class CompoundText {
 public:
  // The tokens from `begin`, up to but not including `end`.
  struct Range {
    size_t begin = 0, end = 0;
    bool empty() const { return begin >= end; }
  };

  static absl::StatusOr<CompoundText> Make(SourceText source);
  static absl::StatusOr<CompoundText> OfAnswer(absl::string_view text);

  const Token& operator[](size_t at) const { return tokens_[at]; }
  Range whole() const { return {0, tokens_.size() - 1}; }
  // The next token, or the one after the brackets that open at `at`.
  size_t After(size_t at) const { return (partners_[at] != 0 ? partners_[at] : at) + 1; }
  bool IsBracketed(Range range) const {
    return !range.empty() && partners_[range.begin] != 0 && After(range.begin) == range.end;
  }
  // A token as it was typed, and the blanks and markup in front of it.
  absl::string_view Typed(size_t at) const;
  absl::string_view GapBefore(size_t at) const;
  SourceText TextOf(Range range) const;
  Place PlaceOf(size_t at) const { return source_.PlaceAt(tokens_[at].begin); }

 private:
  SourceText source_;
  std::vector<Token> tokens_;
  std::vector<size_t> partners_;
};

// One way to read all the formulas of an answer.
struct CompoundReading {
  std::vector<Expr> formulas;
  std::vector<std::string> latex;  // Of each.
  std::vector<std::string> notes;
  std::string definitions;  // The LaTeX of the student's own, with a line break after each.
};

// Reads each of `formulas` into `graph`, with the student's own `definitions`. It gives at least
// one reading and at most Readings::kMostReadings, or the first fault.
absl::StatusOr<std::vector<CompoundReading>> ReadCompound(const AnswerReader& reader,
                                                          absl::Span<const SourceText> formulas,
                                                          absl::Span<const SourceText> definitions,
                                                          Graph& graph);

// Whether `range` defines a name of the student's own, as `w = sqrt(k/m)` does.
bool IsOwnDefinition(const CompoundText& text, CompoundText::Range range,
                     const AnswerReader& reader);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_READING_COMPOUND_ANSWER_H_
