#include "core/model/value_reader.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "core/formula/parse/parser.h"
#include "core/formula/tokens/lexer.h"

namespace atwood {
namespace {

// Whether `tail`, which follows a number and is made of `tokens`, is meant as its unit.
bool StartsUnit(absl::string_view tail, const std::vector<Token>& tokens, const Scope& scope) {
  const Token& first = tokens.front();
  // "250g" is read as "250 g" is. "2k", where k is a parameter and no unit, lacks its `*`.
  if (first.kind == Token::Kind::kName) {
    return first.begin > 0 || (scope.Find(first.text) == nullptr && first.text != "pi") ||
           ParseUnit({std::string(tail)}).ok();
  }
  if (first.Is("°")) return true;
  if (tokens.size() < 3) return false;
  return (first.begin > 0 && first.number == 1 && tokens[1].Is("/")) ||
         (first.Is("/") && tokens[1].text == "s" && scope.Find("s") == nullptr);
}

// `word` as a parameter, or as a run of parameters of one letter: "m*g" for "mg". Empty if it is
// neither, or uses `defined`, which cannot be given in terms of itself.
std::string AsParameters(const std::string& word, const std::string& defined, const Scope& scope) {
  const auto is_other = [&](const std::string& name) {
    return name != defined && scope.Find(name) != nullptr;
  };
  if (is_other(word)) return word;
  std::vector<std::string> letters;
  for (const char letter : word) letters.emplace_back(1, letter);
  return std::ranges::all_of(letters, is_other) ? absl::StrJoin(letters, "*") : "";
}

// The tokens of a unit as factors of a formula: "*m*g" for "m g". Empty unless every word is made
// of parameters.
std::string AsFactors(const std::vector<Token>& tokens, const std::string& defined,
                      const Scope& scope) {
  std::string factors;
  bool after_operand = true;
  for (const Token& token : tokens) {
    const bool is_name = token.kind == Token::Kind::kName;
    const bool is_number = token.kind == Token::Kind::kNumber;
    const std::string text = is_name     ? AsParameters(token.text, defined, scope)
                             : is_number ? absl::StrCat(token.number)
                                         : token.text;
    if ((is_name && text.empty()) || token.Is("°")) return "";
    absl::StrAppend(&factors, after_operand && (is_name || is_number || token.Opens()) ? "*" : "",
                    text);
    after_operand = is_name || is_number || token.Closes();
  }
  return factors;
}

// Beside parameters of these names, hardly anyone means litres, days and so on by them.
bool IsRareSymbol(const Token& token) {
  constexpr absl::string_view kRare[] = {"c", "d", "l", "L", "ml", "mL", "t", "u", "y"};
  return std::ranges::count(kRare, token.text) > 0;
}

// `text` is a number and then `tail`, which is made of `tokens`.
std::optional<UnitLookalike> Lookalike(absl::string_view text, absl::string_view tail,
                                       const std::vector<Token>& tokens) {
  if (!tokens.front().Is("*") || std::ranges::any_of(tokens, IsRareSymbol)) return std::nullopt;
  const std::string words(absl::StripAsciiWhitespace(tail.substr(tokens.front().end)));
  const absl::StatusOr<Unit> unit = ParseUnit({words});
  if (!unit.ok() || unit->dimension == Dimension{}) return std::nullopt;
  text.remove_suffix(tail.size());
  return UnitLookalike{unit->dimension, absl::StrCat("*", words),
                       absl::StrCat(absl::StripAsciiWhitespace(text), " ", words)};
}

}  // namespace

absl::StatusOr<ValueReading> ReadValue(const WrittenValue& written, Scope& scope, Graph& graph) {
  const SourceText& source = written.value;
  absl::string_view rest = absl::StripLeadingAsciiWhitespace(source.text);
  for (const absl::string_view sign : {"+", "-", "−", "–"}) {
    if (absl::ConsumePrefix(&rest, sign)) break;
  }
  const std::string word = absl::AsciiStrToLower(absl::StripPrefix(rest, "."));
  if ((word == "nan" || word == "inf" || word == "infinity") && scope.Find(rest) == nullptr) {
    return BadInput(
        source.PlaceAt(),
        absl::StrCat(Quoted(written.name), " must be a finite number, not ", Quoted(source.text)));
  }
  const absl::string_view digits = rest.substr(0, NumberLength(rest));
  const absl::string_view tail = rest.substr(digits.size());
  const auto tokens = Tokenize({std::string(tail)});
  if (digits.empty() || !tokens.ok() || !StartsUnit(tail, *tokens, scope)) {
    ATWOOD_ASSIGN_OR_RETURN(const Expr formula, ParseFormula(source, {"a value"}, scope, graph));
    ValueReading reading{formula};
    if (!digits.empty() && tokens.ok() && graph[formula].roles != 0) {
      reading.lookalike = Lookalike(source.text, tail, *tokens);
    }
    return reading;
  }
  SourceText number = source;
  number.text.resize(source.text.size() - tail.size());
  ATWOOD_ASSIGN_OR_RETURN(const Expr parsed, ParseFormula(number, {"a value"}, scope, graph));
  ATWOOD_ASSIGN_OR_RETURN(const Unit unit, ParseUnit(source, number.text.size()));
  ValueReading reading{graph.Number(static_cast<double>(graph[parsed].number * unit.factor)), unit};
  // Zero is the same in either reading.
  const std::string factors = parsed.is_zero() ? "" : AsFactors(*tokens, written.name, scope);
  if (!factors.empty())
    reading.as_product = absl::StrCat(absl::StripAsciiWhitespace(number.text), factors);
  if (!factors.empty() && std::ranges::any_of(*tokens, IsRareSymbol)) {
    return BadInput(
        source.PlaceAt(),
        Quoted(source.text) + " can be read with a unit or as a product with a parameter",
        absl::StrCat("write ", Quoted(reading.as_product),
                     " for the product, or spell out the unit's name"));
  }
  return reading;
}

bool IsMeantAsUnit(const UnitLookalike& lookalike, const std::optional<Dimension>& product) {
  if (product == lookalike.dimension) return false;
  // A parameter with no unit may be a count or a scale, and the number in any SI unit. But g is
  // gravity.
  return lookalike.factors == "*g" || (product && *product != Dimension{});
}

absl::Status MeantAsUnit(const WrittenValue& written, const UnitLookalike& lookalike) {
  return BadInput(written.value.PlaceAt(),
                  absl::StrCat(Quoted(written.name), " is ", DimensionPhrase(lookalike.dimension),
                               ", but ", Quoted(written.value.text),
                               " is a product with a parameter, and has another dimension"),
                  absl::StrCat("write ", Quoted(lookalike.as_unit), " for the unit"));
}

bool IsBareNumber(const Graph& graph, Expr formula, const Sizes& sizes) {
  if (graph[formula].roles == 0) return true;
  return !sizes.empty() && std::ranges::all_of(graph.Beneath({formula}), [&](Expr e) {
    return graph[e].op != Op::kSymbol || sizes.contains(graph.NameOf(e));
  });
}

std::string DimensionPhrase(const Dimension& dimension) {
  return dimension == Dimension{} ? "a pure number or an angle" : "in " + UnitText(dimension);
}

}  // namespace atwood
