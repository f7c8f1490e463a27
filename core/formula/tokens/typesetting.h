// Recognises the LaTeX markup that equation editors and algebra systems put into an answer: fonts,
// spacing, environments and other spellings of signs.

#ifndef ATWOOD_CORE_FORMULA_TOKENS_TYPESETTING_H_
#define ATWOOD_CORE_FORMULA_TOKENS_TYPESETTING_H_

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"

namespace atwood::tokens_internal {

// What is typed, and the sign that it means; an empty one is a blank.
using Spelling = std::pair<absl::string_view, absl::string_view>;

// Longer spellings come before their prefixes.
inline constexpr Spelling kAnswerSigns[] = {
    {"\\prime", "'"},
    {"\\doubleprime", "''"},
    {"\\overset{.}", "\\dot"},
    {"\\overset{\\cdot}", "\\dot"},
    {"\\overset{..}", "\\ddot"},
    {"\\overset{\\cdot\\cdot}", "\\ddot"},
    {"^{\\circ}", "°"},
    {"^\\circ", "°"},
    {"\\degree", "°"},
    {":=", "="},
    {"≈", "="},
    {"≡", "="},
    {"\\approx", "="},
    {"\\equiv", "="},
    {"\\coloneqq", "="},
    {"\\coloneq", "="},
    {"->", "→"},
    {"→", "→"},
    {"\\to", "→"},
    {"\\rightarrow", "→"},
    {"\\longrightarrow", "→"},
    {";", ";"},
    {"==>", ";"},
    {"=>", ";"},
    {"⇒", ";"},
    {"⟹", ";"},
    {"\\Rightarrow", ";"},
    {"\\Longrightarrow", ";"},
    {"\\implies", ";"},
    {"\\leqslant", "<="},
    {"\\geqslant", ">="},
    {"⩽", "<="},
    {"⩾", ">="},
    {"≦", "<="},
    {"≧", ">="},
    {"\\lt", "<"},
    {"\\gt", ">"},
    {"≠", "≠"},
    {"!=", "≠"},
    {"\\neq", "≠"},
    {"\\newline", "\\\\"},
    {"\\ne", "≠"},
    {"∨", "∨"},
    {"\\lor", "∨"},
    {"\\vee", "∨"},
    {"∧", ";"},
    {"\\land", ";"},
    {"\\wedge", ";"},
    {"\\\\", "\\\\"},
    {":", ":"},
    {"\\colon", ":"},
    {".*", "*"},
    {"./", "/"},
    {".^", "^"},
    {".", "."},
    {"\\ldots", "."},
    {"#", "#"},
    {"|", "|"},
    {"\\lvert", "|"},
    {"\\rvert", "|"},
    {"\\vert", "|"},
    {"\\mid", "|"},
    {"\\{", "{"},
    {"\\}", "}"},
    {"\\lbrace", "{"},
    {"\\rbrace", "}"},
    {"\\lbrack", "["},
    {"\\rbrack", "]"},
    {"\\lparen", "("},
    {"\\rparen", ")"},
    {"\\ast", "*"},
    {"\\div", "/"},
    {"\\dfrac", "\\frac"},
    {"\\tfrac", "\\frac"},
    {"\\cfrac", "\\frac"},
};

// Each of these moves `rest` past what it takes, and returns false if that is nothing.

// Takes one piece of markup that has no meaning: a delimiter of maths, a size, a space.
bool SkipLayout(absl::string_view& rest);

// Takes the [4pt] that may follow a line break.
bool SkipLineSpacing(absl::string_view& rest);

// Takes a font that is set for more than a name, as in \text{Eq. 1}, but not its brace.
bool SkipFontOfFormula(absl::string_view& rest);

// Takes the start or the end of any of LaTeX's matrices. `command` is \begin{ or \end{.
bool TakeMatrixEdge(absl::string_view& rest, absl::string_view command);

// Adds to `name` a word in some font (\mathrm{eff}), or a subscript in LaTeX (_{\theta_1}).
bool TakeTypesetPart(absl::string_view& rest, std::string& name);

struct RaisedPrimes {
  int count = 0;
  absl::string_view bracket;  // That of the superscript, if a power follows the primes in it.
};

// Takes primes that are written as a superscript: ^{\prime\prime}, ^', or the start of ^{\prime2}.
std::optional<RaisedPrimes> TakeRaisedPrimes(absl::string_view& rest);

}  // namespace atwood::tokens_internal

#endif  // ATWOOD_CORE_FORMULA_TOKENS_TYPESETTING_H_
