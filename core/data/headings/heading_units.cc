#include "core/data/headings/heading_units.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "core/data/headings/heading_words.h"

namespace atwood::headings_internal {
namespace {

// "theta2'" gives "theta" and "2".
std::pair<std::string, std::string> SplitNumber(std::string name) {
  name.erase(name.find_last_not_of('\'') + 1);
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  return {name.substr(0, digits), name.substr(digits)};
}

std::optional<ColumnQuantity> QuantityInUnit(const std::string& title, std::string unit_text) {
  // In a heading that is all capitals, the case of the unit means nothing.
  if (std::ranges::none_of(title + unit_text, absl::ascii_islower))
    absl::AsciiStrToLower(&unit_text);
  // Capstone puts the sensor's channel after a comma: "Position, Ch 1+2".
  const std::string key =
      NameKey(absl::StrReplaceAll(title.substr(0, title.find(',')), {{" ", ""}}));
  const auto [name, number] = SplitNumber(key);
  const absl::string_view text = !unit_text.empty()    ? unit_text
                                 : key.ends_with('\'') ? absl::string_view()
                                                       : UsualUnit(name);
  if (text.empty()) return std::nullopt;
  absl::StatusOr<TypedUnit> unit = ReadColumnUnit(text);
  if (!unit.ok()) return std::nullopt;
  return ColumnQuantity{title, number, unit_text, *std::move(unit), !UsualUnit(name).empty()};
}

}  // namespace

std::optional<ColumnQuantity> QuantityOf(const HeadingParts& parts, absl::string_view second_line) {
  if (parts.readings.empty()) return std::nullopt;
  const HeadingParts::Reading& whole = parts.readings.front();
  if (SpeaksOfError(whole.title)) return std::nullopt;
  if (!parts.unit.empty()) return QuantityInUnit(whole.title, parts.unit);
  if (second_line.size() <= kMaxHeadingBytes) {
    if (auto quantity = QuantityInUnit(whole.title, UnitIn(second_line))) return quantity;
  }
  for (const HeadingParts::Reading& reading : parts.readings) {
    if (auto quantity = QuantityInUnit(reading.title, reading.unit)) return quantity;
  }
  return std::nullopt;
}

bool UnitSuits(const TypedUnit& unit, const WantedColumn& wanted) {
  const Dimension& dimension = unit.unit.dimension;
  if (unit.in_hertz || (dimension == Dimension{} && !unit.unit.has_angle)) return false;
  if (wanted.dimension) return dimension == *wanted.dimension;
  const Dimension coordinate = unit.unit.has_angle ? Dimension{} : Dimension{{0, 1}};
  return wanted.derivatives && dimension == coordinate.Times(kTimeDimension, -*wanted.derivatives);
}

bool CouldBe(const ColumnQuantity& quantity, const WantedColumn& wanted) {
  if (!UnitSuits(quantity.unit, wanted)) return false;
  const std::string number = SplitNumber(wanted.name).second;
  return number.empty() || quantity.number.empty() || number == quantity.number;
}

}  // namespace atwood::headings_internal
