#include "core/model/families/subscripts.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::families_internal {
namespace {

// The bytes of the letters and digits that `text` starts with. The lexer says what a letter is.
size_t WordLength(absl::string_view text) {
  absl::string_view rest = text;
  while (!rest.empty()) {
    absl::string_view after = rest;
    if (const char32_t c = TakeCharacter(after); c < 0x80) {
      if (!absl::ascii_isalnum(c)) break;
    } else {
      const std::string word = absl::StrCat("a", rest.substr(0, rest.size() - after.size()));
      const auto tokens = Tokenize({word});
      if (!tokens.ok() || tokens->front().end != word.size()) break;
    }
    rest = after;
  }
  return text.size() - rest.size();
}

int DepthChange(char c) {
  if (c == '(' || c == '[' || c == '{') return 1;
  return c == ')' || c == ']' || c == '}' ? -1 : 0;
}

}  // namespace

std::optional<SplitName> LeadingName(absl::string_view text) {
  if (text.empty() || absl::ascii_isdigit(text[0])) return std::nullopt;
  size_t end = text[0] == '\\' ? 1 : 0;
  end += WordLength(text.substr(end));
  SplitName name{.head = text.substr(0, end)};
  while (end < text.size() && text[end] == '_') {
    const absl::string_view rest = text.substr(end + 1);
    NamePart part{.text = rest.substr(0, WordLength(rest))};
    size_t length = part.text.size();
    if (absl::StartsWith(rest, "(") || absl::StartsWith(rest, "{")) {
      const size_t closing = ClosingBracket(rest);
      if (closing == absl::string_view::npos) {
        ++end;
        break;
      }
      part.text = rest.substr(1, closing - 1);
      part.is_formula = rest[0] == '(' || WordLength(part.text) < part.text.size();
      length = closing + 1;
    }
    part.written = text.substr(end, length + 1);
    end += length + 1;
    name.parts.push_back(part);
  }
  name.written = text.substr(0, end);
  return end > 0 ? std::optional(name) : std::nullopt;
}

size_t ClosingBracket(absl::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += DepthChange(text[at]);
    if (depth > 0) continue;
    return text[at] == (text[0] == '(' ? ')' : '}') ? at : absl::string_view::npos;
  }
  return absl::string_view::npos;
}

size_t FirstComma(absl::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    depth += DepthChange(text[at]);
    if (depth == 0 && text[at] == ',') return at;
  }
  return absl::string_view::npos;
}

std::string PlainWord(absl::string_view word) {
  if (std::ranges::all_of(word, absl::ascii_isalnum)) return std::string(word);
  const std::string plain = PlainName(word).value_or(std::string(word));
  return plain.substr(0, plain.find('\''));
}

std::string CommonSpelling(absl::string_view name) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '\''; };
  const std::string plain = std::ranges::all_of(name, is_plain)
                                ? std::string(name)
                                : PlainName(name).value_or(std::string(name));
  std::string common;
  for (size_t at = 0; at < plain.size(); ++at) {
    const bool is_optional = plain[at] == '_' && at > 0 && !absl::ascii_isdigit(plain[at - 1]) &&
                             absl::ascii_isdigit(plain[at + 1]);
    if (!is_optional) common += plain[at];
  }
  return common;
}

bool IsDigits(absl::string_view text) {
  return !text.empty() && std::ranges::all_of(text, absl::ascii_isdigit);
}

std::string SubscriptText(int64_t value) {
  return absl::StrCat(value < 0 ? "m" : "", std::abs(value));
}

}  // namespace atwood::families_internal
