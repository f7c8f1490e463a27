#include "core/formula/tokens/typesetting.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/source_text.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/tokens/lexer.h"

namespace atwood::tokens_internal {
namespace {

// Longer spellings come before their prefixes.
constexpr absl::string_view kLayout[] = {"$",
                                         "&",
                                         "~",
                                         "∴",
                                         "\\(",
                                         "\\)",
                                         "\\[",
                                         "\\]",
                                         "\\:",
                                         "\\>",
                                         "\\\n",
                                         "\\qquad",
                                         "\\quad",
                                         "\\enspace",
                                         "\\thinspace",
                                         "\\space",
                                         "\\biggl",
                                         "\\biggr",
                                         "\\Biggl",
                                         "\\Biggr",
                                         "\\bigg",
                                         "\\Bigg",
                                         "\\bigl",
                                         "\\bigr",
                                         "\\Bigl",
                                         "\\Bigr",
                                         "\\big",
                                         "\\Big",
                                         "\\left.",
                                         "\\right.",
                                         "\\mleft",
                                         "\\mright",
                                         "\\displaystyle",
                                         "\\textstyle",
                                         "\\displaylines",
                                         "\\boxed",
                                         "\\nonumber",
                                         "\\notag",
                                         "\\therefore"};

// These have no meaning up to the next closing brace.
constexpr absl::string_view kLayoutWithArgument[] = {
    "\\begin{array}{", "\\begin{alignat}{", "\\begin{", "\\end{",
    "\\tag{",          "\\tag*{",           "\\label{", "\\hspace{"};

constexpr absl::string_view kFonts[] = {
    "\\mathrm",  "\\mathit",       "\\mathbf", "\\mathsf", "\\mathnormal", "\\mathcal",
    "\\mathscr", "\\boldsymbol",   "\\bm",     "\\mathtt", "\\textrm",     "\\textit",
    "\\textbf",  "\\operatorname", "\\text",   "\\rm"};

bool TakeFont(absl::string_view& rest) {
  return std::ranges::any_of(
      kFonts, [&](absl::string_view font) { return absl::ConsumePrefix(&rest, font); });
}

void AppendLetter(char32_t c, std::string& word) {
  const auto* greek = std::ranges::find(kGreekLetters, c, &GreekLetter::character);
  if (greek != std::end(kGreekLetters)) absl::StrAppend(&word, greek->name);
  if (c < 0x80 && (absl::ascii_isalnum(c) || c == '_')) word += static_cast<char>(c);
}

// The letters in the brackets that `rest` opens with, if they hold nothing but a name.
bool TakeBraced(absl::string_view& rest, std::string& name) {
  absl::string_view ahead = rest;
  const bool round = absl::ConsumePrefix(&ahead, "(");
  if (!round && !absl::ConsumePrefix(&ahead, "{")) return false;
  const char32_t open = round ? '(' : '{', close = round ? ')' : '}';
  std::string word;
  for (int depth = 1; depth > 0;) {
    if (ahead.empty() || rest.size() - ahead.size() > 4 * kMaxNameBytes) return false;
    if (TakeFont(ahead) || absl::ConsumePrefix(&ahead, "\\var")) continue;
    if (absl::StartsWith(ahead, "\\placeholder")) return false;
    const char32_t c = TakeCharacter(ahead);
    const size_t length = word.size();
    AppendLetter(c, word);
    depth += c == open ? 1 : c == close ? -1 : 0;
    const bool is_markup = c == open || c == close || c == '\\' || c == ' ' || c == '$';
    if (word.size() == length && !is_markup) return false;
  }
  if (word.empty()) return false;
  name += word;
  rest = ahead;
  return true;
}

}  // namespace

bool SkipLayout(absl::string_view& rest) {
  for (const absl::string_view command : kLayoutWithArgument) {
    if (!absl::StartsWith(rest, command)) continue;
    const size_t close = rest.substr(0, kMaxNameBytes).find('}', command.size());
    if (close != absl::string_view::npos) rest.remove_prefix(close + 1);
    return close != absl::string_view::npos;
  }
  // Empty braces carry a superscript, as in Mathematica's x'(t){}^2.
  if (absl::StartsWith(rest, "{}^") || absl::StartsWith(rest, "{}&")) {
    return absl::ConsumePrefix(&rest, "{}");
  }
  // MathLive leaves an empty script where one was opened and not filled in.
  for (const absl::string_view empty : {"^{}", "^{\\placeholder{}}"}) {
    if (absl::ConsumePrefix(&rest, empty)) return true;
  }
  return std::ranges::any_of(
      kLayout, [&](absl::string_view markup) { return absl::ConsumePrefix(&rest, markup); });
}

bool SkipLineSpacing(absl::string_view& rest) {
  absl::string_view ahead = rest;
  if (!absl::ConsumePrefix(&ahead, "[") || NumberLength(ahead) == 0) return false;
  ahead.remove_prefix(NumberLength(ahead));
  for (const absl::string_view unit : {"pt]", "em]", "ex]", "mm]"}) {
    if (!absl::ConsumePrefix(&ahead, unit)) continue;
    rest = ahead;
    return true;
  }
  return false;
}

bool SkipFontOfFormula(absl::string_view& rest) {
  absl::string_view ahead = rest;
  if (!TakeFont(ahead) || ahead.empty() || absl::ascii_isalpha(ahead[0])) return false;
  std::string name;
  if (absl::string_view inside = ahead; TakeBraced(inside, name)) return false;
  rest = ahead;
  return true;
}

bool TakeMatrixEdge(absl::string_view& rest, absl::string_view command) {
  absl::string_view ahead = rest;
  if (!absl::ConsumePrefix(&ahead, command)) return false;
  const size_t close = ahead.substr(0, kMaxNameBytes).find('}');
  if (close == absl::string_view::npos || !absl::EndsWith(ahead.substr(0, close), "matrix")) {
    return false;
  }
  rest = ahead.substr(close + 1);
  return true;
}

std::optional<RaisedPrimes> TakeRaisedPrimes(absl::string_view& rest) {
  absl::string_view ahead = rest;
  const auto take = [&](absl::string_view text) {
    absl::string_view after = absl::StripLeadingAsciiWhitespace(ahead);
    if (!absl::ConsumePrefix(&after, text)) return false;
    ahead = after;
    return true;
  };
  if (!absl::ConsumePrefix(&ahead, "^")) return std::nullopt;
  RaisedPrimes raised{.bracket = take("{") ? "{" : take("(") ? "(" : ""};
  while (true) {
    const bool single = take("'") || take("\\prime") || (raised.count > 0 && take("^{\\prime}"));
    const int more = single ? 1 : take("\\doubleprime") ? 2 : 0;
    if (more == 0) break;
    raised.count += more;
  }
  if (raised.count == 0) return std::nullopt;
  if (!raised.bracket.empty() && take(raised.bracket == "{" ? "}" : ")")) raised.bracket = "";
  // MathLive raises a power once more if it is typed straight after a prime: ^{\prime^2}.
  if (!raised.bracket.empty()) take("^");
  rest = ahead;
  return raised;
}

bool TakeTypesetPart(absl::string_view& rest, std::string& name) {
  absl::string_view ahead = rest;
  std::string part;
  if (absl::ConsumePrefix(&ahead, "_")) {
    part = "_";
    const bool braced = (TakeFont(ahead), TakeBraced(ahead, part));
    if (!braced && !absl::ConsumePrefix(&ahead, "\\var") && !absl::ConsumePrefix(&ahead, "\\")) {
      return false;
    }
  } else if (TakeFont(ahead)) {
    if (!TakeBraced(ahead, part)) return false;
  } else {
    const char32_t c = TakeCharacter(ahead);
    // After a prime, as in θ′₁.
    if (!name.empty() || c < U'₀' || c > U'₉') return false;
    part = {'_', static_cast<char>('0' + (c - U'₀'))};
  }
  name += part;
  rest = ahead;
  return true;
}

}  // namespace atwood::tokens_internal
