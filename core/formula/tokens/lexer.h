// Splits a formula into tokens, reducing Unicode and LaTeX spellings to plain ones.

#ifndef ATWOOD_CORE_FORMULA_TOKENS_LEXER_H_
#define ATWOOD_CORE_FORMULA_TOKENS_LEXER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/source_text.h"

namespace atwood {

inline constexpr int kMaxNameBytes = 64;

// Answers may use all that files may, and more: products without a sign, |x|, and the LaTeX that
// equation editors write.
enum class Dialect { kFile, kAnswer };

struct Token {
  enum class Kind { kNumber, kName, kSign, kEnd };

  Kind kind = Kind::kEnd;
  // A name in its plain spelling, or a sign: one of + - * / ^ ' , ( ) [ ] { } < <= > >= = √ ° and
  // \frac, \dot and \ddot. A superscript becomes ^ and a number; a dot over a name, a prime after
  // it. In an answer there are also | ; : . # → ≠ ∨ and \\, which is LaTeX's line break.
  std::string text;
  double number = 0;
  size_t begin = 0, end = 0;  // Bytes of the source.
  // Bit i is set if byte i of a name is not the first of what was typed as one letter or subscript.
  uint64_t joins = 0;

  bool Is(absl::string_view sign) const { return kind == Kind::kSign && text == sign; }
  bool IsName(absl::string_view name) const { return kind == Kind::kName && text == name; }
  bool IsNumber() const { return kind == Kind::kNumber; }
  bool Opens() const { return Is("(") || Is("[") || Is("{"); }
  bool Closes() const { return Is(")") || Is("]") || Is("}"); }
  bool Relates() const { return Is("=") || Is("<") || Is("<=") || Is(">") || Is(">="); }
};

// Whether `word` leads from one statement of an answer to the next, as `where` and `hence` do.
bool IsConnective(absl::string_view word);

// Whether these are the two brackets of one kind.
bool Pairs(const Token& opening, const Token& closing);

// For each opening bracket, the index of the one that closes it; 0 for every other token.
std::vector<size_t> ClosingPartners(const std::vector<Token>& tokens);

// Reads from byte `offset`. The last token is always kEnd.
absl::StatusOr<std::vector<Token>> Tokenize(const SourceText& source, size_t offset = 0,
                                            Dialect dialect = Dialect::kFile);

// A name with any primes, in its plain spelling: "θ̇₁" gives "theta1'". Nothing if `text` is
// anything else.
std::optional<std::string> PlainName(absl::string_view text);

// The number of bytes of the unsigned decimal number that `text` starts with; 0 if there is none.
size_t NumberLength(absl::string_view text);

// Where `name` is one of `known` in another spelling, that one, with its primes: "m_1" finds "m1",
// and "r_dot" and "rdot" find "r" and give "r'". An exact match comes first.
std::optional<std::string> Respell(absl::string_view name, const std::vector<std::string>& known);

}  // namespace atwood

#endif  // ATWOOD_CORE_FORMULA_TOKENS_LEXER_H_
