#include "core/grading/number/typed_uncertainty.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "core/grading/number/typed_number.h"

namespace atwood {
namespace {

using Splits = std::vector<ValueAndUncertainty>;

constexpr absl::string_view kPlusMinus = "±", kPercent = "percent";
constexpr char kHowToWrite[] = "write it as in `2.50 ± 0.03 m`, with `+/-` for `±` if you like";

std::string Trimmed(absl::string_view text) {
  return std::string(absl::StripAsciiWhitespace(text));
}

// `suffix` is a power of ten, a unit, or both.
std::string Followed(const std::string& number, const std::string& suffix) {
  const bool is_exponent =
      suffix.size() > 1 && absl::ascii_tolower(suffix[0]) == 'e' && !absl::ascii_isalpha(suffix[1]);
  return Trimmed(absl::StrCat(number, is_exponent ? "" : " ", suffix));
}

// Empty if it has none.
std::string UnitOf(const std::string& text) {
  const absl::StatusOr<TypedNumber> number = ReadTypedNumber(text, std::nullopt, true);
  return number.ok() && number->unit ? number->unit->text : "";
}

// What follows the digits that `text` starts with.
std::string AfterDigits(const std::string& text) {
  return Trimmed(text.substr(std::min(text.find_first_not_of("+-0123456789., "), text.size())));
}

// In 9.81(5), the digits in brackets are in units of the last place.
std::optional<ValueAndUncertainty> Concise(const std::string& text) {
  const size_t open = text.find('('), close = text.find(')');
  if (close == std::string::npos || close < open) return std::nullopt;
  const std::string value = Trimmed(text.substr(0, open));
  std::string digits = Trimmed(text.substr(open + 1, close - open - 1));
  if (value.empty() || digits.empty() || !AfterDigits(value).empty() ||
      digits.find_first_not_of("0123456789.,") != std::string::npos) {
    return std::nullopt;
  }
  if (const size_t mark = value.find_last_of(".,");
      mark != std::string::npos && digits.find_first_of(".,") == std::string::npos) {
    const size_t places = value.size() - mark - 1;
    if (digits.size() <= places) digits.insert(0, places + 1 - digits.size(), '0');
    digits.insert(digits.size() - places, 1, value[mark]);
  }
  const std::string suffix = Trimmed(text.substr(close + 1));
  return ValueAndUncertainty{Followed(value, suffix), Followed(digits, suffix)};
}

// `suffix` followed the brackets around both.
Splits Pair(const std::string& value, const std::string& uncertainty, const std::string& suffix,
            bool pure) {
  Splits splits;
  const std::string unit = UnitOf(value), other_unit = UnitOf(uncertainty);
  if (const size_t at = absl::string_view(uncertainty).find(kPercent); at != std::string::npos) {
    const std::string rest = Trimmed(uncertainty.substr(at + kPercent.size()));
    splits.push_back({Followed(Followed(value, rest), suffix), uncertainty.substr(0, at), true});
    if (!pure) return splits;
  }
  const auto add = [&](const std::string& a, const std::string& b) {
    splits.push_back({Followed(a, suffix), Followed(b, suffix)});
  };
  const std::string with_unit = other_unit.empty() ? Followed(uncertainty, unit) : uncertainty;
  add(unit.empty() ? Followed(value, other_unit) : value, with_unit);
  // A power of ten at the end may be meant for both.
  const std::string tail = AfterDigits(uncertainty);
  const absl::StatusOr<TypedNumber> scale = ReadTypedNumber(Followed("1", tail), std::nullopt);
  if (AfterDigits(value).empty() && scale.ok() && scale->magnitude != 1) {
    add(Followed(value, tail), uncertainty);
  }
  return splits;
}

}  // namespace

absl::StatusOr<Splits> SplitUncertainty(absl::string_view typed, bool pure) {
  if (typed.size() > kMaxTypedNumberBytes) {
    return BadInput({}, absl::StrCat("a number may have at most ", kMaxTypedNumberBytes, " bytes"));
  }
  std::string text = absl::StrReplaceAll(
      PlainText(typed).text(), {{"+-", kPlusMinus}, {"+ -", kPlusMinus}, {"+ / -", kPlusMinus}});
  if (const size_t equals = text.find('='); equals != std::string::npos) text.erase(0, equals + 1);
  text = Trimmed(text);
  const size_t sign = absl::string_view(text).find(kPlusMinus);
  if (sign == std::string::npos) {
    if (const std::optional<ValueAndUncertainty> concise = Concise(text)) return Splits{*concise};
    return BadInput({}, "this part asks for a value with its uncertainty", kHowToWrite);
  }
  const size_t open = text.find_first_not_of("- ");
  const size_t close =
      absl::StrContains("([{", text[open]) ? ClosingBracket(text, open) : std::string::npos;
  const bool is_bracketed = close != std::string::npos && close > sign;
  const size_t after = sign + kPlusMinus.size();
  const std::string value =
      Trimmed(is_bracketed ? text.substr(0, open) + text.substr(open + 1, sign - open - 1)
                           : text.substr(0, sign));
  const std::string uncertainty =
      Trimmed(text.substr(after, is_bracketed ? close - after : std::string::npos));
  if (value.empty() || uncertainty.empty() || absl::StrContains(uncertainty, kPlusMinus)) {
    return BadInput({}, "`±` goes once, between a value and its uncertainty", kHowToWrite);
  }
  return Pair(value, uncertainty, is_bracketed ? Trimmed(text.substr(close + 1)) : "", pure);
}

}  // namespace atwood
