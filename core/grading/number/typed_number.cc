#include "core/grading/number/typed_number.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/formula/graph/evaluate.h"
#include "core/formula/graph/vocabulary.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"
#include "core/grading/assignment/assignment.h"
#include "core/grading/number/mixed_units.h"
#include "core/grading/number/number_spelling.h"

namespace atwood {
namespace {

using Tokens = std::vector<Token>;

bool IsNumber(const Token& token) { return token.kind == Token::Kind::kNumber; }
bool IsPi(const Token& token) { return token.kind == Token::Kind::kName && token.text == "pi"; }

// After a number, `min` and `sec` are not functions.
bool IsUnitName(const Tokens& tokens, size_t i) {
  const Token& token = tokens[i];
  if (token.kind != Token::Kind::kName) return token.Is("°");
  if (IsPi(token) || (absl::EqualsIgnoreCase(token.text, "e") && tokens[i + 1].Is("^")))
    return false;
  return FindFunction(token.text) == nullptr || token.text == "min" || token.text == "sec";
}

// The first token of the unit, which may be the `*` before it; the last token if there is none.
size_t StartOfUnit(const Tokens& tokens) {
  size_t i = 0;
  while (i + 1 < tokens.size() && !IsUnitName(tokens, i)) ++i;
  if (i + 1 == tokens.size()) return i;
  if (i > 0 && tokens[i - 1].Is("/")) {
    --i;
    // The 1 of `3 1/s` and of `3 (1/s)`.
    if (i > 1 && tokens[i - 1].number == 1 &&
        (IsNumber(tokens[i - 2]) || tokens[i - 2].Opens() || tokens[i - 2].Closes() ||
         IsPi(tokens[i - 2]))) {
      --i;
    }
  }
  if (i > 0 && tokens[i - 1].Opens()) --i;
  if (i > 0 && tokens[i - 1].Is("\\frac")) --i;
  if (i > 0 && tokens[i - 1].Is("*")) --i;
  return i;
}

// SymPy prints a quantity as \frac{9.8 m}{s^2}. Whether that was made into 9.8 \frac{m}{s^2}.
bool TakeNumberOutOfFraction(const Tokens& tokens, size_t start, EditedText& edited) {
  const size_t at = tokens[0].Is("-") ? 1 : 0;
  if (start <= at + 2 || !tokens[at].Is("\\frac") || !tokens[at + 1].Is("{") ||
      ClosingBracket(edited.text(), tokens[at + 1].begin) < tokens[start].begin ||
      tokens[start].kind != Token::Kind::kName) {
    return false;
  }
  edited.Replace(tokens[start].begin, 0, "\\frac{");
  edited.Replace(tokens[at].begin, tokens[at + 1].end - tokens[at].begin, "");
  return true;
}

// `tokens` are those before the unit.
std::optional<Figures> FiguresOf(const Tokens& tokens) {
  const size_t at = tokens[0].Is("-") || tokens[0].Is("+") ? 1 : 0;
  if (at == tokens.size() || !IsNumber(tokens[at])) return std::nullopt;
  const bool has_power = tokens.size() > at + 4 && tokens[at + 1].Is("*") &&
                         tokens[at + 2].text == "10" && tokens[at + 3].Is("^") &&
                         std::ranges::count_if(tokens, IsNumber) == 3;
  if (tokens.size() > at + 1 && !has_power) return std::nullopt;
  std::string digits = tokens[at].text.substr(0, tokens[at].text.find_first_of("eE"));
  const bool has_point = std::erase(digits, '.') > 0;
  digits.erase(0, digits.find_first_not_of('0'));
  if (digits.empty() || !std::ranges::all_of(digits, absl::ascii_isdigit)) return std::nullopt;
  const size_t least = has_point ? digits.size() : digits.find_last_not_of('0') + 1;
  return Figures{static_cast<int>(least), static_cast<int>(digits.size())};
}

class NumberReader {
 public:
  explicit NumberReader(EditedText edited) : edited_(std::move(edited)) {}

  absl::StatusOr<TypedNumber> Read(const std::optional<Dimension>& expected) && {
    if (const size_t at = edited_.text().find("±"); at != std::string::npos) {
      return BadInput(edited_.PlaceAt(at), "unexpected `±`", "give one value, with no uncertainty");
    }
    absl::StatusOr<Tokens> tokens = Tokenize(Source());
    if (!tokens.ok()) return Placed(tokens.status());
    const size_t start = StartOfUnit(*tokens);
    if (TakeNumberOutOfFraction(*tokens, start, edited_)) return std::move(*this).Read(expected);
    const Token& first = (*tokens)[start];
    if (start == 0) {
      return first.kind == Token::Kind::kEnd
                 ? BadInput(edited_.PlaceAt(0), "the answer is empty")
                 : BadInput(edited_.PlaceAt(first.begin), "expected a number", kWorkItOut);
    }

    TypedNumber number{.unit_place = edited_.PlaceAt(first.begin)};
    if (first.kind != Token::Kind::kEnd) {
      const absl::StatusOr<TypedUnit> unit =
          ReadTypedUnit(edited_.text().substr(first.Is("*") ? first.end : first.begin), expected);
      // The g of `2*g` is hardly a gram.
      if (first.Is("*") && !(unit.ok() && unit->unit.dimension == expected)) {
        return BadInput(number.unit_place, "this is a formula, not a number", kWorkItOut);
      }
      if (!unit.ok()) return PlacedAt(number.unit_place, unit.status());
      number.unit = *unit;
      edited_.Replace(first.begin, edited_.text().size() - first.begin, "");
    }
    tokens->resize(start);
    number.figures = FiguresOf(*tokens);
    for (const Token& token : *tokens) {
      if (token.IsName("E")) edited_.Replace(token.begin, 1, "e");
      // The parser would take it for the time derivative of a constant, and read 30' as 0.
      if (token.Is("'") || token.Is("\\dot") || token.Is("\\ddot")) {
        return BadInput(edited_.PlaceAt(token.begin), "unexpected " + Quoted(token.text));
      }
    }
    ATWOOD_RETURN_IF_ERROR(WriteProducts(*tokens));
    ATWOOD_ASSIGN_OR_RETURN(number.magnitude, Magnitude());
    return number;
  }

 private:
  static constexpr char kWorkItOut[] = "work out the value, and give it as in `2.5 m/s`";

  SourceText Source() const {
    return {edited_.text(), std::make_shared<const SourceFile>(SourceFile{"", edited_.text()})};
  }

  // Moves the place of a fault in Source() to what was typed.
  absl::Status Placed(const absl::Status& status) const {
    Diagnostic fault = DiagnosticOf(status).value_or(Diagnostic{});
    absl::string_view rest = edited_.text();
    for (int column = 1; column < fault.place.column && !rest.empty(); ++column) {
      TakeCharacter(rest);
    }
    fault.place = edited_.PlaceAt(edited_.text().size() - rest.size());
    return ToStatus(fault);
  }

  // Puts the `*` into `2 pi` and `3√2`.
  absl::Status WriteProducts(const Tokens& tokens) {
    for (size_t i = tokens.size() - 1; i > 0; --i) {
      const Token &left = tokens[i - 1], &right = tokens[i];
      const bool ends = IsNumber(left) || IsPi(left) || left.Closes();
      if (!ends || !(right.kind == Token::Kind::kName || right.Is("√"))) continue;
      if (FollowsDivision(tokens, i - 1)) {
        return BadInput(edited_.PlaceAt(right.begin),
                        "this could be above or below the division before it",
                        "use brackets, as in `1/(2 pi)` or `(1/2) pi`");
      }
      edited_.Replace(right.begin, 0, "*");
    }
    return absl::OkStatus();
  }

  // Whether the factor that ends at token `last` is a divisor.
  static bool FollowsDivision(const Tokens& tokens, size_t last) {
    int depth = 0;
    for (size_t i = last + 1; i-- > 0;) {
      const Token& token = tokens[i];
      depth += token.Closes() ? 1 : token.Opens() ? -1 : 0;
      if (depth < 0) return false;
      if (depth > 0) continue;
      if (token.Is("/")) return true;
      const bool is_sign = i > 0 && (tokens[i - 1].Is("^") || tokens[i - 1].Is("/"));
      if (token.Is("*") || ((token.Is("+") || token.Is("-")) && !is_sign)) return false;
    }
    return false;
  }

  absl::StatusOr<double> Magnitude() const {
    Graph graph;
    Scope scope;
    const absl::StatusOr<Expr> formula = ParseFormula(Source(), {"the answer"}, scope, graph);
    if (!formula.ok()) return Placed(formula.status());
    const double value = Evaluate(graph, *formula, {}).value;
    if (!std::isfinite(value)) return BadInput(edited_.PlaceAt(0), "this is not a finite number");
    return value;
  }

  EditedText edited_;
};

absl::StatusOr<TypedNumber> ReadInStyle(absl::string_view typed,
                                        const number_internal::NumberStyle& style,
                                        const std::optional<Dimension>& expected) {
  if (typed.size() > kMaxTypedNumberBytes) {
    return BadInput({}, absl::StrCat("a number may have at most ", kMaxTypedNumberBytes, " bytes"));
  }
  ATWOOD_ASSIGN_OR_RETURN(EditedText edited, number_internal::PlainSpelling(typed, style));
  number_internal::JoinMixedUnits(expected, edited);
  return NumberReader(std::move(edited)).Read(expected);
}

}  // namespace

absl::StatusOr<TypedNumber> ReadTypedNumber(absl::string_view typed,
                                            const std::optional<Dimension>& expected,
                                            bool decimal_comma) {
  absl::StatusOr<TypedNumber> usual = ReadInStyle(typed, {decimal_comma, false}, expected);
  absl::StatusOr<TypedNumber> literal = ReadInStyle(typed, {decimal_comma, true}, expected);
  if (!usual.ok()) return literal.ok() ? std::move(literal) : std::move(usual);
  if (literal.ok() && literal->magnitude != usual->magnitude) {
    usual->other_magnitude = literal->magnitude;
    usual->other_figures = literal->figures;
  }
  return usual;
}

absl::StatusOr<TypedNumber> ReadMargin(const SourceText& source,
                                       const std::optional<Dimension>& expected) {
  absl::StatusOr<TypedNumber> number = ReadTypedNumber(source.text, expected);
  if (!number.ok()) {
    const Diagnostic fault = DiagnosticOf(number.status()).value_or(Diagnostic{});
    return BadInput(source.PlaceAt(), "in `absolute`: " + fault.cause, fault.fix);
  }
  if (number->other_magnitude && absl::StrContains(PlainText(source.text).text(), "10-")) {
    return BadInput(source.PlaceAt(), "in `absolute`: a power of ten may have lost its `^`");
  }
  number->magnitude = number->other_magnitude.value_or(number->magnitude);
  if (number->magnitude < 0) return BadInput(source.PlaceAt(), "`absolute` cannot be negative");
  return number;
}

std::string NumberLatex(double value) {
  std::string text = absl::StrFormat("%.12g", value + 0.0);
  const size_t e = text.find('e');
  if (e == std::string::npos) return text;
  return absl::StrCat(text.substr(0, e), " \\times 10^{", std::strtol(&text[e + 1], nullptr, 10),
                      "}");
}

}  // namespace atwood
