#include "core/grading/presentation/value_text.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/formula/tokens/lexer.h"
#include "core/formula/units/units.h"

namespace atwood::presentation_internal {
namespace {

constexpr int kDrawnFigures = 12, kDerivedFigures = 5, kKeyFigures = 4;

// A value that is written as a number with a unit, or with none.
struct Literal {
  ValueText text;
  double number = 0;
  Unit unit;
};

std::optional<Literal> ReadLiteral(const SourceText& source) {
  const absl::StatusOr<std::vector<Token>> tokens = Tokenize(source);
  if (!tokens.ok()) return std::nullopt;
  const Token& number = (*tokens)[tokens->front().Is("-") ? 1 : 0];
  if (number.kind != Token::Kind::kNumber) return std::nullopt;
  const absl::string_view text = source.text;
  Literal literal{{std::string(absl::StripAsciiWhitespace(text.substr(0, number.end))),
                   std::string(absl::StripAsciiWhitespace(text.substr(number.end)))}};
  if (!absl::SimpleAtod(literal.text.number, &literal.number)) return std::nullopt;
  if (literal.text.unit.empty()) return literal;
  const absl::StatusOr<Unit> unit = ParseUnit(source, number.end);
  if (!unit.ok()) return std::nullopt;
  literal.unit = *unit;
  return literal;
}

// What the file says of a value, with whatever overrides the rest first.
std::vector<const SourceText*> SourcesOf(const Assignment& problem, const Part* part,
                                         const std::string& name) {
  std::vector<const SourceText*> sources;
  const auto add = [&](const auto& list, auto member) {
    for (const auto& each : list) {
      if (each.name == name) sources.push_back(&(each.*member));
    }
  };
  if (part != nullptr) add(part->given, &WrittenValue::value);
  add(problem.vary, &Variation::from);
  add(problem.vary, &Variation::to);
  add(problem.model.parameters, &WrittenValue::value);
  add(problem.model.initial, &WrittenValue::value);
  // `theta: theta0` is in the unit of theta0.
  const std::string other = sources.empty() ? "" : sources.back()->text;
  for (const WrittenValue& each : problem.model.parameters) {
    if (each.name == other) sources.push_back(&each.value);
  }
  return sources;
}

std::string Rounded(double value, int figures, bool keep_zeros) {
  if (value == 0) return "0";
  if (!keep_zeros) return absl::StrFormat("%.*g", figures, value);
  const std::string text = absl::StrFormat("%#.*g", figures, value);
  return absl::StrReplaceAll(absl::StripSuffix(text, "."), {{".e", "e"}});
}

std::string Raised(absl::string_view power) {
  return absl::StrReplaceAll(power, {{"-", "⁻"},
                                     {"0", "⁰"},
                                     {"1", "¹"},
                                     {"2", "²"},
                                     {"3", "³"},
                                     {"4", "⁴"},
                                     {"5", "⁵"},
                                     {"6", "⁶"},
                                     {"7", "⁷"},
                                     {"8", "⁸"},
                                     {"9", "⁹"}});
}

// `text` with each power, such as the "^-2" of "s^-2", replaced by raise("-2").
template <typename Raise>
std::string WithPowers(absl::string_view text, const Raise& raise) {
  std::string result;
  for (size_t at = 0; (at = text.find('^')) != absl::string_view::npos;) {
    const size_t end = std::min(text.find_first_not_of("-0123456789.", at + 1), text.size());
    absl::StrAppend(&result, text.substr(0, at), raise(text.substr(at + 1, end - at - 1)));
    text.remove_prefix(end);
  }
  return absl::StrCat(result, text);
}

// "1.8e-06" gives "1.8", `times` and "10^-6".
std::string WithTens(absl::string_view number, absl::string_view times) {
  const size_t at = number.find_first_of("eE");
  int power = 0;
  if (at == absl::string_view::npos || !absl::SimpleAtoi(number.substr(at + 1), &power)) {
    return std::string(number);
  }
  return absl::StrCat(number.substr(0, at), times, "10^", power);
}

// With "°" for a leading "deg", and after a space unless it begins with that.
std::string AfterNumber(absl::string_view unit) {
  const std::string text = absl::StrReplaceAll(unit, {{"**", "^"}, {" * ", " "}, {"*", " "}});
  if (text == "deg" || absl::StartsWith(text, "deg/")) return "°" + text.substr(3);
  return text.empty() || absl::StartsWith(text, "°") ? text : " " + text;
}

}  // namespace

std::string ValueText::Plain() const {
  return WithPowers(WithTens(number, "×") + AfterNumber(unit), [](absl::string_view power) {
    return power.empty() || absl::StrContains(power, '.') ? absl::StrCat("^", power)
                                                          : Raised(power);
  });
}

std::string ValueText::Latex() const {
  const auto raise = [](absl::string_view power) { return absl::StrCat("^{", power, "}"); };
  const std::string upright = absl::StrReplaceAll(
      WithPowers(AfterNumber(unit), raise), {{" ", "\\,"}, {"°", "{}^\\circ "}, {"%", "\\%"}});
  return absl::StrCat(WithPowers(WithTens(number, "\\times "), raise),
                      unit.empty() ? "" : absl::StrCat("\\mathrm{", upright, "}"));
}

ValueText TextOfValue(const Assignment& problem, const Part* part, const Quantity& value) {
  const std::vector<const SourceText*> sources = SourcesOf(problem, part, value.name);
  const bool is_given =
      part != nullptr && std::ranges::count(part->given, value.name, &WrittenValue::name) > 0;
  const bool is_drawn =
      !is_given && std::ranges::count(problem.vary, value.name, &Variation::name) > 0;
  const int figures = is_drawn ? kDrawnFigures : kDerivedFigures;
  for (const SourceText* source : sources) {
    const std::optional<Literal> literal = ReadLiteral(*source);
    // A bare number is in SI units, and a later source may have a better one.
    if (!literal || (literal->text.unit.empty() && (sources.size() > 1 || !value.unit.empty())))
      continue;
    const auto number = static_cast<double>(value.value / literal->unit.factor);
    if (std::abs(number - literal->number) <= 1e-13 * std::abs(number)) return literal->text;
    return {Rounded(number, figures, false), literal->text.unit};
  }
  const bool is_exact = is_drawn || (!sources.empty() && ReadLiteral(*sources.front()));
  return {Rounded(value.value, is_exact ? kDrawnFigures : kDerivedFigures, false), value.unit};
}

ValueText TextOfKey(const Part& part, const Judge& judge, double key) {
  int figures = 0;
  if (!part.figures || !absl::SimpleAtoi(part.figures->text, &figures)) figures = kKeyFigures;
  if (part.unit) {
    if (const absl::StatusOr<Unit> unit = ParseUnit(*part.unit); unit.ok()) {
      return {Rounded(static_cast<double>(key / unit->factor), figures, true), part.unit->text};
    }
  }
  return {Rounded(key, figures, true), judge.key_unit()};
}

}  // namespace atwood::presentation_internal
