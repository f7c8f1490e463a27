#include "core/formula/tokens/plain_text.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/source_text.h"
#include "base/utf8.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/tokens/typesetting.h"

namespace atwood::tokens_internal {
namespace {

constexpr size_t kNone = std::u32string_view::npos;

// Any of the characters on the left stands for the text on the right.
constexpr std::pair<std::u32string_view, absl::string_view> kVariants[] = {
    {U"\u2010\u2011\u2012–—―−⁃˗﹘﹣➖", "-"},
    {U"‘’‛′‵´ʹʼ", "'"},
    {U"\"“”‟″‶ʺ", "''"},
    {U"•◦●▪‣✕✖⨯∗⁎﹡・", "*"},
    {U"\u00a0\u1680\u202f\u205f\u3000\f", " "},
    {U"\u00ad\ufe0e\ufe0f", ""},
    {U"˙", "\u0307"},
    {U"¨", "\u0308"},
    {U"〖", "("},
    {U"〗", ")"},
    {U"【", "["},
    {U"】", "]"},
    {U"∣‖", "|"},
    {U"。\u066b", "."},
    {U"、", ","},
    {U"…⋯", "..."},
    {U"˚", "°"},
    {U"ˆ", "^"},
    {U"∆", "Δ"},
    {U"∂", "\\partial "},
    {U"ⅆ", "d"},
    {U"ⅇ", "\\exponentialE "},
    {U"ℎ", "h"},
    {U"ℊ", "g"},
    {U"ℋ", "H"},
    {U"ℒ", "L"},
};

// Mathematica's names for characters other than Greek letters, as in \[Prime].
constexpr Spelling kNamedCharacters[] = {
    {"Prime", "'"},          {"DoublePrime", "''"},
    {"Equal", "="},          {"LongEqual", "="},
    {"Rule", "->"},          {"Times", "*"},
    {"CenterDot", "*"},      {"Degree", "°"},
    {"DifferentialD", "d"},  {"ExponentialE", "\\exponentialE "},
    {"ScriptL", "l"},        {"ScriptCapitalL", "L"},
    {"ScriptCapitalH", "H"}, {"InvisibleSpace", " "},
    {"InvisibleTimes", " "}, {"IndentingNewLine", " "},
};

constexpr std::u32string_view kLowered = U"ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩ";
constexpr std::u32string_view kUnlowered = U"aehijklmnoprstuvxβγρφ";

// Each style of Unicode's mathematical Greek has these characters, in this order.
constexpr std::u32string_view kStyledGreek =
    U"ABΓΔEZHΘIKΛMNΞOΠPΘΣTYΦXΨΩ∇αβγδεζηθικλμνξoπρσστυφχψω∂εθκφρπ";
static_assert(kStyledGreek.size() == 58);

// The character that `c` is a bold, italic, wide or foreign form of, or else `c` itself.
char32_t Unstyled(char32_t c) {
  if (c >= U'！' && c <= U'～') return '!' + (c - U'！');
  if (c >= 0x1d400 && c < 0x1d6a4) {
    const char32_t place = (c - 0x1d400) % 52;
    return place < 26 ? 'A' + place : 'a' + (place - 26);
  }
  if (c >= 0x1d6a8 && c < 0x1d7ca) return kStyledGreek[(c - 0x1d6a8) % kStyledGreek.size()];
  if (c >= 0x1d7ce && c < 0x1d800) return '0' + (c - 0x1d7ce) % 10;
  if (c >= U'Α' && c <= U'Ω') return kStyledGreek[c - U'Α'];
  // The zeros of Arabic, Persian, Devanagari, Bengali and Thai.
  for (const char32_t zero : {0x660, 0x6f0, 0x966, 0x9e6, 0xe50}) {
    if (c >= zero && c < zero + 10) return '0' + (c - zero);
  }
  // Spaces of set widths, marks of direction, and the invisible operators of an equation editor.
  const bool blank =
      (c >= 0x2000 && c < 0x2010) || (c >= 0x202a && c < 0x202f) || (c >= 0x2060 && c < 0x206a);
  return blank ? U' ' : c;
}

std::string Encoded(char32_t c) {
  std::string text;
  utf8::Append(c, text);
  return text;
}

// Takes \[Theta] or the like from the start of `rest`, and gives what it stands for.
std::optional<std::string> TakeNamedCharacter(absl::string_view& rest) {
  constexpr size_t kLongest = 24;
  if (!absl::StartsWith(rest, "\\[")) return std::nullopt;
  const size_t close = rest.substr(0, kLongest).find(']');
  if (close == absl::string_view::npos) return std::nullopt;
  absl::string_view name = rest.substr(2, close - 2);
  std::optional<std::string> meaning;
  const auto* named = std::ranges::find(kNamedCharacters, name, &Spelling::first);
  if (named != std::end(kNamedCharacters)) meaning = std::string(named->second);
  absl::ConsumePrefix(&name, "Curly");
  const std::string letter =
      absl::ConsumePrefix(&name, "Capital") ? std::string(name) : absl::AsciiStrToLower(name);
  const auto* greek = std::ranges::find(kGreekLetters, letter, &GreekLetter::name);
  if (greek != std::end(kGreekLetters)) meaning = Encoded(greek->character);
  if (meaning) rest.remove_prefix(close + 1);
  return meaning;
}

// Takes one of the marks that follow a digit inside a number: Mathematica's exponent and precision,
// as in 1.5`16.*^-7, and LaTeX's decimal comma.
std::optional<std::string> TakeMarkOfNumber(absl::string_view& rest) {
  if (absl::ConsumePrefix(&rest, "*^")) return "e";
  if (absl::ConsumePrefix(&rest, "{,}")) return ".";
  if (!absl::ConsumePrefix(&rest, "`")) return std::nullopt;
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("0123456789.")));
  return "";
}

// Takes one character, and gives its plain form. `lowered` says whether the last was a subscript.
std::string TakePlainCharacter(absl::string_view& rest, bool& lowered) {
  const absl::string_view before = rest;
  const char32_t typed = TakeCharacter(rest), c = Unstyled(typed);
  const size_t subscript = kLowered.find(c);
  const bool continues = std::exchange(lowered, subscript != kNone);
  if (lowered) return absl::StrCat(continues ? "" : "_", Encoded(kUnlowered[subscript]));
  for (const auto& [variants, plain] : kVariants) {
    if (variants.find(c) != kNone) return std::string(plain);
  }
  if (c >= U'①' && c <= U'⑨') return absl::StrCat(c - U'①' + 1, ") ");
  if (c != typed && c < 0x800) return Encoded(c);
  return std::string(before.substr(0, before.size() - rest.size()));
}

// What is inside the quotes, if `typed` is a quotation.
std::optional<absl::string_view> Unquoted(absl::string_view typed) {
  constexpr Spelling kQuotes[] = {{"'", "'"}, {"\"", "\""}, {"`", "`"}, {"“", "”"}, {"‘", "’"}};
  for (const auto& [open, close] : kQuotes) {
    absl::string_view inside = absl::StripAsciiWhitespace(typed);
    if (absl::ConsumePrefix(&inside, open) && absl::ConsumeSuffix(&inside, close)) return inside;
  }
  return std::nullopt;
}

// Word leaves a space before a dot, as in `θ ̇`, and Mathematica before a subscript: `\theta _1`.
bool JoinsWhatIsBefore(absl::string_view piece, absl::string_view rest) {
  if (piece == "\u0307" || piece == "\u0308") return true;
  return piece == "_" && !rest.empty() && !absl::ascii_isalpha(rest[0]);
}

}  // namespace

PlainText MakePlain(absl::string_view typed) {
  const std::optional<absl::string_view> quotation = Unquoted(typed);
  absl::string_view rest = quotation.value_or(typed);
  // A string that Python shows has every backslash doubled, the first of them included.
  const size_t backslash = rest.find('\\');
  const bool escaped = quotation && backslash != absl::string_view::npos &&
                       absl::StartsWith(rest.substr(backslash), "\\\\");
  PlainText plain;
  std::string& text = plain.text;
  for (bool lowered = false; !rest.empty();) {
    const size_t origin = rest.data() - typed.data();
    std::optional<std::string> piece = TakeNamedCharacter(rest);
    if (!piece && !text.empty() && (absl::ascii_isdigit(text.back()) || text.back() == '.')) {
      piece = TakeMarkOfNumber(rest);
    }
    if (!piece && escaped && absl::ConsumePrefix(&rest, "\\\\")) piece = "\\";
    if (!piece) piece = TakePlainCharacter(rest, lowered);
    if (*piece == " " && absl::EndsWith(text, "_")) continue;
    while (JoinsWhatIsBefore(*piece, rest) && absl::EndsWith(text, " ")) text.pop_back();
    plain.origins.resize(text.size());
    text += *piece;
    plain.origins.resize(text.size(), origin);
  }
  plain.origins.push_back(rest.data() - typed.data());
  return plain;
}

}  // namespace atwood::tokens_internal
