#include "core/data/headings/typed_unit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "core/data/headings/typed_text.h"
#include "core/formula/units/unit_reader.h"

namespace atwood {
namespace {

// `text` is made of standard symbols, so it holds nothing that LaTeX would act on.
std::string Latex(const std::string& text) {
  if (text == "percent") return "\\%";
  std::string latex;
  for (size_t i = 0; i < text.size(); ++i) {
    latex += text[i];
    if (text[i] != '^') continue;
    const size_t end = std::min(text.find_first_of(" /)", i), text.size());
    absl::StrAppend(&latex, "{", text.substr(i + 1, end - i - 1), "}");
    i = end - 1;
  }
  absl::StrReplaceAll({{" ", "\\,"}, {"mu", "\\mu "}}, &latex);
  return absl::StrCat("\\mathrm{", latex, "}");
}

// As in `0.5 L` for a length, `2 g` for an acceleration, `3 mg` for a force and the heading `x(t)`.
bool LooksLikeQuantity(const std::string& text, const Dimension& dimension,
                       const std::optional<Dimension>& expected) {
  if (dimension == expected) return false;
  return (text.size() == 1 && absl::StrContains("cdlLtuy", text)) ||
         (text == "g" && expected == Dimension{{0, 1, -2}}) ||
         (text == "mg" && expected == Dimension{{1, 1, -2}});
}

// Removes a power of ten from the start of `text`, and returns its exponent.
std::optional<int> TakePowerOfTen(absl::string_view& text) {
  constexpr absl::string_view kRaised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  constexpr int kMaxExponent = 30;
  const auto take = [&](std::initializer_list<absl::string_view> marks) {
    return std::ranges::any_of(marks,
                               [&](absl::string_view m) { return absl::ConsumePrefix(&text, m); });
  };
  const auto skip_times = [&] {
    text = absl::StripLeadingAsciiWhitespace(text);
    take({"×", "·", "*", "x", "\\times", "\\,"});
    text = absl::StripLeadingAsciiWhitespace(text);
  };
  skip_times();
  const bool is_raised = !take({"10^", "10**", "1e", "1E"});
  if (is_raised && !take({"10"})) return std::nullopt;
  const bool has_bracket = !is_raised && take({"(", "{"});
  std::string digits = (is_raised ? take({"⁻"}) : take({"-", "−", "–"})) ? "-" : "";
  if (digits.empty()) take({"+"});
  for (size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (char digit = '0'; digit <= '9'; ++digit) {
      if (take({is_raised ? kRaised[digit - '0'] : absl::string_view(&digit, 1)})) digits += digit;
    }
  }
  int exponent = 0;
  if (!absl::SimpleAtoi(digits, &exponent) || exponent < -kMaxExponent || exponent > kMaxExponent ||
      (has_bracket && !take({")", "}"})) || absl::StartsWith(text, ".")) {
    return std::nullopt;
  }
  skip_times();
  return exponent;
}

}  // namespace

absl::StatusOr<TypedUnit> ReadTypedUnit(absl::string_view text,
                                        const std::optional<Dimension>& expected) {
  if (text.size() > kMaxTypedNumberBytes) {
    return BadInput({}, absl::StrCat("a unit may have at most ", kMaxTypedNumberBytes, " bytes"));
  }
  const std::string plain(absl::StripAsciiWhitespace(PlainText(text).text()));
  ATWOOD_ASSIGN_OR_RETURN(SpeltUnit spelt, ReadUnit({plain}, 0, expected, Dialect::kAnswer));
  if (LooksLikeQuantity(plain, spelt.unit.dimension, expected)) {
    return BadInput({}, Quoted(plain) + " seems to be a quantity, not a unit",
                    "work out the value; if it is a unit, spell out its name");
  }
  std::string latex = Latex(spelt.text);
  return TypedUnit{std::move(spelt), std::move(latex)};
}

absl::StatusOr<TypedUnit> ReadColumnUnit(absl::string_view text,
                                         const std::optional<Dimension>& expected) {
  absl::string_view rest = text;
  const std::optional<int> exponent = TakePowerOfTen(rest);
  if (!exponent || rest.empty()) return ReadTypedUnit(text, expected);
  ATWOOD_ASSIGN_OR_RETURN(TypedUnit unit, ReadTypedUnit(rest, expected));
  unit.unit.factor *= std::pow(10.0L, *exponent);
  return unit;
}

}  // namespace atwood
