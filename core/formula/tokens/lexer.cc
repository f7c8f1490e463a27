#include "core/formula/tokens/lexer.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/tokens/plain_text.h"
#include "core/formula/tokens/typesetting.h"

namespace atwood {
namespace {

using tokens_internal::PlainText;
using tokens_internal::Spelling;
using tokens_internal::TakeMatrixEdge;
using tokens_internal::TakeTypesetPart;

// Longer spellings come before their prefixes. An empty meaning is a blank.
constexpr Spelling kSigns[] = {
    {"**", "^"},     {"<=", "<="},         {">=", ">="},       {"==", "="},
    {"+", "+"},      {"-", "-"},           {"*", "*"},         {"/", "/"},
    {"^", "^"},      {"'", "'"},           {",", ","},         {"(", "("},
    {")", ")"},      {"[", "["},           {"]", "]"},         {"{", "{"},
    {"}", "}"},      {"<", "<"},           {">", ">"},         {"=", "="},
    {"−", "-"},      {"–", "-"},           {"—", "-"},         {"\u2010", "-"},
    {"\u2011", "-"}, {"·", "*"},           {"⋅", "*"},         {"∙", "*"},
    {"×", "*"},      {"∗", "*"},           {"÷", "/"},         {"∕", "/"},
    {"⁄", "/"},      {"′", "'"},           {"’", "'"},         {"″", "''"},
    {"≤", "<="},     {"≥", ">="},          {"√", "√"},         {"°", "°"},
    {"º", "°"},      {"\\cdot", "*"},      {"\\times", "*"},   {"\\left", ""},
    {"\\right", ""}, {"\\leq", "<="},      {"\\geq", ">="},    {"\\le", "<="},
    {"\\ge", ">="},  {"\\frac", "\\frac"}, {"\\dot", "\\dot"}, {"\\ddot", "\\ddot"},
    {"\\,", ""},     {"\\;", ""},          {"\\!", ""},        {"\\ ", ""},
    {" ", ""},       {"\t", ""},           {"\n", ""},         {"\r", ""},
    {"\u00a0", ""},  {"\u2009", ""},       {"\u202f", ""},     {"\u200b", ""},
    {"\ufeff", ""},
};

struct Fraction {
  absl::string_view spelling;
  double above, below;
};
constexpr Fraction kFractions[] = {{"½", 1, 2}, {"¼", 1, 4}, {"¾", 3, 4}, {"⅓", 1, 3}, {"⅔", 2, 3},
                                   {"⅕", 1, 5}, {"⅖", 2, 5}, {"⅙", 1, 6}, {"⅛", 1, 8}, {"⅗", 3, 5},
                                   {"⅘", 4, 5}, {"⅚", 5, 6}, {"⅜", 3, 8}, {"⅝", 5, 8}, {"⅞", 7, 8},
                                   {"⅐", 1, 7}, {"⅑", 1, 9}, {"⅒", 1, 10}};

constexpr std::u32string_view kSuperscripts = U"⁰¹²³⁴⁵⁶⁷⁸⁹";
constexpr std::u32string_view kSubscripts = U"₀₁₂₃₄₅₆₇₈₉";
constexpr std::u32string_view kDotted = U"ȧḃḋḟḣṁṅṗṙṡẇẋẏżḂḊḞḢṀṄṖṘṠṪẆẊẎ";
constexpr absl::string_view kUnderDot = "abdfhmnprswxyzBDFHMNPRSTWXY";
constexpr std::u32string_view kDoubleDotted = U"ḧẅẍÿḦẄẌ";
constexpr absl::string_view kUnderTwoDots = "hwxyHWX";
constexpr char32_t kCombiningDot = 0x307;
constexpr char32_t kCombiningTwoDots = 0x308;

// Accented Latin, Cyrillic, kana and Chinese characters stand for themselves in a name.
bool IsPlainLetter(char32_t c) {
  if (c < 0x80) return absl::ascii_isalpha(c) || c == '_';
  return (c >= 0xc0 && c < 0x250 && c != U'×' && c != U'÷') || (c >= 0x400 && c < 0x500) ||
         (c >= 0x3040 && c < 0xa000);
}

// Moves one character of a name from `rest` to `name`, or returns false if there is none.
bool TakeNamePart(absl::string_view& rest, std::string& name, int& primes) {
  absl::string_view after = rest;
  const char32_t c = TakeCharacter(after);
  const bool inside = !name.empty();
  const auto* greek =
      std::find_if(std::begin(kGreekLetters), std::end(kGreekLetters),
                   [c](const GreekLetter& letter) { return letter.character == c; });
  constexpr size_t kNone = std::u32string_view::npos;
  if (greek != std::end(kGreekLetters)) {
    absl::StrAppend(&name, greek->name);
  } else if (c == U'ℓ') {
    name += 'l';
  } else if (kDotted.find(c) != kNone) {
    name += kUnderDot[kDotted.find(c)];
    primes += 1;
  } else if (kDoubleDotted.find(c) != kNone) {
    name += kUnderTwoDots[kDoubleDotted.find(c)];
    primes += 2;
  } else if (inside && (c == kCombiningDot || c == kCombiningTwoDots)) {
    primes += c == kCombiningDot ? 1 : 2;
  } else if (inside && kSubscripts.find(c) != kNone) {
    name += static_cast<char>('0' + kSubscripts.find(c));
  } else if (inside && absl::StartsWith(rest, "_{")) {
    const auto* close = std::find_if_not(rest.begin() + 2, rest.end(), absl::ascii_isalnum);
    if (close == rest.end() || *close != '}') return false;
    absl::StrAppend(&name, "_", rest.substr(2, close - rest.begin() - 2));
    after = rest.substr(close - rest.begin() + 1);
  } else if (IsPlainLetter(c) || (inside && c < 0x80 && absl::ascii_isdigit(c))) {
    absl::StrAppend(&name, rest.substr(0, rest.size() - after.size()));
  } else {
    return false;
  }
  rest = after;
  return true;
}

bool ContinuesDottedName(absl::string_view rest) {
  const char32_t c = TakeCharacter(rest);
  return c == '_' || c == kCombiningDot || (c >= '0' && c <= '9') ||
         kSubscripts.find(c) != std::u32string_view::npos;
}

class Lexer {
 public:
  Lexer(const SourceText& source, size_t offset, Dialect dialect)
      : source_(source),
        answer_(dialect == Dialect::kAnswer),
        has_environment_(answer_ && absl::StrContains(source.text, "\\begin{")),
        plain_(answer_ ? tokens_internal::MakePlain(source.text) : PlainText()),
        rest_(absl::string_view(answer_ ? plain_.text : source.text).substr(offset)) {}

  absl::StatusOr<std::vector<Token>> Read() && {
    while (!rest_.empty()) {
      begin_ = Offset();
      if (answer_ && TakeMarkup()) continue;
      if (TakeSign(kSigns) || TakeFraction()) continue;
      if (TakeSuperscript()) {
        if (std::isfinite(tokens_.back().number)) continue;
        return BadInput(source_.PlaceAt(begin_), "this power is out of range");
      }
      ATWOOD_RETURN_IF_ERROR(NumberLength(rest_) > 0 ? TakeNumber() : TakeName());
    }
    begin_ = Offset();
    Emit(Token::Kind::kEnd, "");
    return std::move(tokens_);
  }

 private:
  size_t Offset() const {
    return answer_ ? plain_.origins[plain_.text.size() - rest_.size()]
                   : source_.text.size() - rest_.size();
  }

  void Emit(Token::Kind kind, absl::string_view text, double number = 0) {
    if (text == "{") font_braces_.push_back(false);
    if (text == "}" && !font_braces_.empty()) {
      const bool ends_font = font_braces_.back();
      font_braces_.pop_back();
      if (ends_font) return;
    }
    tokens_.push_back({kind, std::string(text), number, begin_, Offset()});
  }

  // Takes any of the signs and the markup that only answers have.
  bool TakeMarkup() {
    if (absl::ascii_isalnum(rest_[0]) || rest_[0] == ' ' || NumberLength(rest_) > 0) return false;
    if (const auto raised = tokens_internal::TakeRaisedPrimes(rest_)) {
      EmitPrimes(raised->count);
      if (raised->bracket.empty()) return true;
      Emit(Token::Kind::kSign, "^");
      Emit(Token::Kind::kSign, raised->bracket);
      return true;
    }
    if (absl::ConsumePrefix(&rest_, "\\partial")) {
      Emit(Token::Kind::kName, "∂");
      return true;
    }
    // In Mathematica && joins equations, but in an environment of LaTeX it lines them up.
    if (!has_environment_ && absl::ConsumePrefix(&rest_, "&&")) {
      Emit(Token::Kind::kSign, ";");
      return true;
    }
    const bool at_new_line =
        !tokens_.empty() && (tokens_.back().Is("\\\\") || tokens_.back().Is(";"));
    if (has_environment_ && at_new_line && tokens_internal::SkipLineSpacing(rest_)) return true;
    if (TakeMatrixSign() || tokens_internal::SkipLayout(rest_) ||
        TakeSign(tokens_internal::kAnswerSigns))
      return true;
    if (!tokens_internal::SkipFontOfFormula(rest_)) return false;
    if (absl::ConsumePrefix(&rest_, "{")) font_braces_.push_back(true);
    return true;
  }

  // A matrix becomes a list in square brackets.
  bool TakeMatrixSign() {
    absl::string_view sign;
    if (TakeMatrixEdge(rest_, "\\begin{")) {
      sign = "[";
      in_matrix_ = true;
    } else if (TakeMatrixEdge(rest_, "\\end{")) {
      sign = "]";
      in_matrix_ = false;
    } else if (in_matrix_ && (absl::ConsumePrefix(&rest_, "\\\\") || TakeColumnBreak())) {
      sign = ";";
    }
    if (!sign.empty()) Emit(Token::Kind::kSign, sign);
    return !sign.empty();
  }

  // Next to an operator, an & only lines up equations.
  bool TakeColumnBreak() {
    if (rest_[0] != '&') return false;
    const Token& last = tokens_.back();
    const absl::string_view next = absl::StripLeadingAsciiWhitespace(rest_.substr(1));
    return (last.kind != Token::Kind::kSign || last.Closes() || last.Is("'") || last.Is("|")) &&
           !absl::StartsWith(next, "=") && !absl::StartsWith(next, "+") &&
           absl::ConsumePrefix(&rest_, "&");
  }

  void EmitPrimes(int count) {
    for (int i = 0; i < count; ++i) Emit(Token::Kind::kSign, "'");
  }

  bool TakeSign(absl::Span<const Spelling> signs) {
    if (absl::ascii_isalnum(rest_.front())) return false;
    for (const auto& [spelling, meaning] : signs) {
      if (rest_[0] != spelling[0] || !absl::ConsumePrefix(&rest_, spelling)) continue;
      if (meaning == "''") {
        EmitPrimes(2);
      } else if (!meaning.empty()) {
        Emit(Token::Kind::kSign, meaning);
      }
      if (answer_ && meaning == "\\frac") TakeBareDigits();
      return true;
    }
    return false;
  }

  // To LaTeX, \frac12 is a half, and so is \frac m2 of m.
  void TakeBareDigits() {
    for (int i = 0; i < 2; ++i) {
      const absl::string_view ahead = absl::StripLeadingAsciiWhitespace(rest_);
      const bool is_letter = i == 0 && ahead.size() > 1 && absl::ascii_isalpha(ahead[0]) &&
                             absl::ascii_isdigit(ahead[1]);
      if (ahead.empty() || !(is_letter || absl::ascii_isdigit(ahead[0]))) return;
      rest_ = ahead.substr(1);
      Emit(is_letter ? Token::Kind::kName : Token::Kind::kNumber, ahead.substr(0, 1),
           is_letter ? 0 : ahead[0] - '0');
    }
  }

  bool TakeFraction() {
    for (const auto& [spelling, above, below] : kFractions) {
      if (!absl::ConsumePrefix(&rest_, spelling)) continue;
      if (answer_) {
        Emit(Token::Kind::kSign, "\\frac");
        Emit(Token::Kind::kNumber, spelling, above);
      }
      Emit(Token::Kind::kNumber, spelling, answer_ ? below : above / below);
      return true;
    }
    return false;
  }

  bool TakeSuperscript() {
    absl::string_view ahead = rest_;
    const bool negative = absl::ConsumePrefix(&ahead, "⁻");
    double exponent = 0;
    while (!ahead.empty()) {
      const size_t digit = kSuperscripts.find(TakeCharacter(ahead));
      if (digit == std::u32string_view::npos) break;
      exponent = 10 * exponent + static_cast<double>(digit);
      rest_ = ahead;
    }
    if (Offset() == begin_) return false;
    Emit(Token::Kind::kSign, "^");
    if (negative) Emit(Token::Kind::kSign, "-");
    Emit(Token::Kind::kNumber, "", exponent);
    return true;
  }

  absl::Status TakeNumber() {
    std::string digits(rest_.substr(0, NumberLength(rest_)));
    rest_.remove_prefix(digits.size());
    if (const size_t minus = digits.find("−"); minus != std::string::npos) {
      digits.replace(minus, absl::string_view("−").size(), "-");
    }
    double value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc()) {
      return BadInput(source_.PlaceAt(begin_),
                      absl::StrCat("the number ", Quoted(digits), " is out of range"));
    }
    Emit(Token::Kind::kNumber, digits, value);
    return absl::OkStatus();
  }

  absl::Status TakeName() {
    std::string name;
    int primes = 0;
    uint64_t joins = 0;
    const bool is_text = answer_ && TakeTypesetPart(rest_, name);
    const bool command = !is_text && absl::ConsumePrefix(&rest_, "\\");
    if (command) absl::ConsumePrefix(&rest_, "var");
    if (name.size() < kMaxNameBytes && absl::StartsWith(name, "_"))
      joins = (uint64_t{1} << name.size()) - 2;
    for (size_t length = name.size(); !rest_.empty() && length <= kMaxNameBytes;
         length = name.size()) {
      // In `ṙθ̇` each dot belongs to its own letter.
      if (answer_ && primes > 0 && !ContinuesDottedName(rest_)) break;
      // LaTeX needs no space after \text{ where }.
      if (is_text && (IsConnective(name) || name == "and")) break;
      // The digit of \sin2x starts the argument.
      if (answer_ && command && absl::ascii_isdigit(rest_[0]) && name != "atan" &&
          FindFunction(name) != nullptr) {
        break;
      }
      const bool typeset = answer_ && rest_[0] != '\\' && TakeTypesetPart(rest_, name);
      if (!typeset && !TakeNamePart(rest_, name, primes)) break;
      for (size_t i = length + 1; i < std::min<size_t>(name.size(), kMaxNameBytes); ++i) {
        joins |= uint64_t{1} << i;
      }
    }
    if (answer_ && command && name == "ell") name = "l";
    if (answer_ && command && name == "differentialD") name = "d";
    if (answer_ && command && name == "imaginaryI") name = "i";
    if (answer_ && command && name == "imaginaryJ") name = "j";
    if (answer_ && command && name == "capitalDifferentialD") name = "D";
    if (answer_ && command && name == "placeholder") {
      return BadInput(source_.PlaceAt(begin_), "a box is still empty", "fill it in, or delete it");
    }
    if (name.empty()) return Unexpected();
    if (name.size() > kMaxNameBytes) {
      return BadInput(source_.PlaceAt(begin_),
                      absl::StrCat("a name may have at most ", kMaxNameBytes, " characters"));
    }
    Emit(Token::Kind::kName, name);
    // A command is one word, however it could be cut.
    tokens_.back().joins =
        command && name.find('_') == std::string::npos && !absl::ascii_isdigit(name.back())
            ? ~uint64_t{1}
            : joins;
    EmitPrimes(primes);
    return absl::OkStatus();
  }

  absl::Status Unexpected() const {
    const absl::string_view from = absl::string_view(source_.text).substr(begin_);
    absl::string_view after = from;
    const char32_t c = TakeCharacter(after);
    const char* fix = c == '|'   ? "write abs(x) for |x|"
                      : c == '"' ? "write a second derivative with two primes, as x''"
                                 : "";
    return BadInput(source_.PlaceAt(begin_),
                    "unexpected character " + Quoted(from.substr(0, from.size() - after.size())),
                    fix);
  }

  const SourceText& source_;
  const bool answer_, has_environment_;
  const PlainText plain_;  // An answer is read from this, and a file as it stands.
  absl::string_view rest_;
  size_t begin_ = 0;
  std::vector<Token> tokens_;
  std::vector<bool> font_braces_;  // For each open brace, whether it only sets a font.
  bool in_matrix_ = false;
};

// Equal but for underscores before digits. They may not split one run of digits in different
// places, as u_1_11 and u_11_1 do.
bool SameButForSubscripts(absl::string_view a, absl::string_view b) {
  const auto skip = [](absl::string_view& s) {
    const bool skips = s.size() > 1 && s[0] == '_' && absl::ascii_isdigit(s[1]);
    if (skips) s.remove_prefix(1);
    return skips;
  };
  bool after_digit = false, only_a_splits = false, only_b_splits = false;
  for (; !a.empty() && !b.empty(); a.remove_prefix(1), b.remove_prefix(1)) {
    const bool in_a = skip(a), in_b = skip(b);
    if (a[0] != b[0]) return false;
    if (after_digit && in_a != in_b) (in_a ? only_a_splits : only_b_splits) = true;
    after_digit = absl::ascii_isdigit(a[0]);
  }
  return a.empty() && b.empty() && !(only_a_splits && only_b_splits);
}

}  // namespace

bool IsConnective(absl::string_view word) {
  constexpr absl::string_view kWords[] = {"where", "with",  "let",  "define",   "so",
                                          "then",  "hence", "thus", "therefore"};
  return std::ranges::any_of(
      kWords, [&](absl::string_view each) { return absl::EqualsIgnoreCase(word, each); });
}

bool Pairs(const Token& opening, const Token& closing) {
  return (opening.Is("(") && closing.Is(")")) || (opening.Is("[") && closing.Is("]")) ||
         (opening.Is("{") && closing.Is("}"));
}

std::vector<size_t> ClosingPartners(const std::vector<Token>& tokens) {
  std::vector<size_t> partners(tokens.size()), open;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].Opens()) open.push_back(i);
    if (open.empty() || !Pairs(tokens[open.back()], tokens[i])) continue;
    partners[open.back()] = i;
    open.pop_back();
  }
  return partners;
}

absl::StatusOr<std::vector<Token>> Tokenize(const SourceText& source, size_t offset,
                                            Dialect dialect) {
  return Lexer(source, offset, dialect).Read();
}

std::optional<std::string> PlainName(absl::string_view text) {
  const auto tokens = Tokenize({std::string(text)});
  if (!tokens.ok() || tokens->front().kind != Token::Kind::kName) return std::nullopt;
  std::string name = tokens->front().text;
  for (size_t i = 1; i + 1 < tokens->size(); ++i) {
    if (!(*tokens)[i].Is("'")) return std::nullopt;
    name += '\'';
  }
  return name;
}

size_t NumberLength(absl::string_view text) {
  const auto take_digits = [](absl::string_view& s) {
    const size_t count = std::find_if_not(s.begin(), s.end(), absl::ascii_isdigit) - s.begin();
    s.remove_prefix(count);
    return count;
  };
  absl::string_view rest = text;
  size_t digits = take_digits(rest);
  if (absl::ConsumePrefix(&rest, ".")) digits += take_digits(rest);
  if (digits == 0) return 0;
  absl::string_view exponent = rest;
  if (absl::ConsumePrefix(&exponent, "e") || absl::ConsumePrefix(&exponent, "E")) {
    for (const absl::string_view sign : {"+", "-", "−"}) {
      if (absl::ConsumePrefix(&exponent, sign)) break;
    }
    if (take_digits(exponent) > 0) rest = exponent;
  }
  return text.size() - rest.size();
}

std::optional<std::string> Respell(absl::string_view name, const std::vector<std::string>& known) {
  if (std::find(known.begin(), known.end(), name) != known.end()) return std::string(name);
  constexpr Spelling kSuffixes[] = {{"", ""},       {"''", "''"},  {"'", "'"},  {"_ddot", "''"},
                                    {"ddot", "''"}, {"_dot", "'"}, {"dot", "'"}};
  for (const auto& [suffix, primes] : kSuffixes) {
    absl::string_view stem = name;
    if (!absl::ConsumeSuffix(&stem, suffix)) continue;
    if (std::find(known.begin(), known.end(), stem) != known.end()) {
      return absl::StrCat(stem, primes);
    }
    for (const std::string& candidate : known) {
      if (SameButForSubscripts(stem, candidate)) return absl::StrCat(candidate, primes);
    }
  }
  return std::nullopt;
}

}  // namespace atwood
