#include "core/formula/statements/remainders.h"

#include <algorithm>

#include "absl/strings/match.h"

namespace atwood::statements {

std::vector<Token> WithoutRemainders(const SourceText& source, const std::vector<Token>& tokens,
                                     const NameRuns& runs) {
  const std::vector<size_t> partners = ClosingPartners(tokens);
  // The index after the remainder whose sign is at `sign`, or `sign` if there is none.
  const auto after_remainder = [&](size_t sign) {
    if (!tokens[sign].Is("+") && !tokens[sign].Is("-")) return sign;
    size_t at = sign + 1;
    const Token& first = tokens[at];
    if (first.kind == Token::Kind::kEnd) return sign;
    // The lexer takes these for \cdot or \dot, and then a name.
    const absl::string_view typed = absl::string_view(source.text).substr(first.begin);
    if ((absl::StartsWith(typed, "\\cdots") || absl::StartsWith(typed, "\\dots")) &&
        tokens[at + 1].IsName("s")) {
      return at + 2;
    }
    if ((first.IsName("O") || first.IsName("o")) && !runs.Knows(first) && partners[at + 1] != 0) {
      at = partners[at + 1] + 1;
      // Mathematica writes O[v]^6.
      return tokens[at].Is("^") && tokens[at + 1].IsNumber() ? at + 2 : at;
    }
    while (tokens[at].Is(".")) ++at;
    return at == sign + 1 ? sign : at;
  };
  const auto ends_sum = [&](size_t at) {
    const Token& token = tokens[at];
    const size_t from = std::min(tokens[at - 1].end, token.begin);
    return token.kind == Token::Kind::kEnd || token.Closes() || token.Is(";") || token.Is(",") ||
           token.Is(".") || token.Is("=") || token.Is("\\\\") || IsConnective(token.text) ||
           absl::StrContains(absl::string_view(source.text).substr(from, token.begin - from), '\n');
  };
  std::vector<Token> kept;
  for (size_t at = 0; at < tokens.size();) {
    size_t end = at;
    while (after_remainder(end) != end) end = after_remainder(end);
    const bool is_dropped = end > at && ends_sum(end);
    for (end = std::max(end, at + 1); at < end; ++at) {
      if (!is_dropped) kept.push_back(tokens[at]);
    }
  }
  return kept;
}

}  // namespace atwood::statements
