#include "core/data/archives/cell_formats.h"

#include <algorithm>
#include <map>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/time.h"
#include "base/diagnostic.h"
#include "core/data/archives/xml_part.h"

namespace atwood::archives_internal {
namespace {

// Excel allows a few hundred.
constexpr size_t kMaxFormatCodes = 1 << 16;

// ECMA-376, part 1, 18.8.30. Those from 27 to 36 and 50 to 58 are East Asian.
CellFormat BuiltInFormat(int id) {
  const auto within = [id](int first, int last) { return id >= first && id <= last; };
  if (within(18, 22) || within(32, 33) || within(45, 47)) return CellFormat::kTime;
  return within(14, 17) || within(27, 36) || within(50, 58) ? CellFormat::kDate
                                                            : CellFormat::kNumber;
}

// The letters of a code such as `[Red]0.00 "s"` that are neither literal text nor a colour, a
// condition or a locale.
std::string LettersOfCode(absl::string_view code) {
  std::string letters;
  for (size_t i = 0; i < code.size() && code[i] != ';'; ++i) {
    if (code[i] == '\\' || code[i] == '_' || code[i] == '*') {
      ++i;
    } else if (code[i] == '"' || code[i] == '[') {
      const size_t end = std::min(code.find(code[i] == '[' ? ']' : '"', i + 1), code.size());
      const absl::string_view inside = code.substr(i + 1, end - i - 1);
      // [h], [mm] and [ss] are elapsed times.
      if (code[i] == '[' && inside.find_first_not_of("hHmMsS") == inside.npos) letters += 's';
      i = end;
    } else {
      letters += absl::ascii_tolower(code[i]);
    }
  }
  return letters;
}

CellFormat FormatOfCode(absl::string_view code) {
  // Only the fraction of a second has digits. Any others belong to a number with its unit.
  const std::string letters = LettersOfCode(code);
  const size_t digit = letters.find_first_of("0#?");
  const absl::string_view before = absl::string_view(letters).substr(0, digit);
  if (absl::StrContains(before, "general")) return CellFormat::kNumber;
  if (before.find_first_of("hs") != before.npos) return CellFormat::kTime;
  return before.find_first_of("dmy") != before.npos ? CellFormat::kDate : CellFormat::kNumber;
}

CellStyle StyleOfCode(absl::string_view code) {
  constexpr size_t kLongestId = 30;
  const bool pads = code.size() <= kLongestId && code.find_first_not_of('0') == code.npos;
  return {FormatOfCode(code), static_cast<uint8_t>(pads ? code.size() : 0)};
}

}  // namespace

absl::StatusOr<std::vector<CellStyle>> ReadCellFormats(const ZipArchive& archive,
                                                       absl::string_view path) {
  std::map<int, CellStyle> custom;
  std::vector<CellStyle> formats;
  bool in_cell_styles = false;
  const auto on_start = [&](const XmlElement& element) {
    if (element.name == "cellXfs") in_cell_styles = true;
    int id = 0;
    if (!absl::SimpleAtoi(element.Attribute("numFmtId"), &id)) id = 0;
    if (element.name == "numFmt" && custom.size() < kMaxFormatCodes) {
      custom.emplace(id, StyleOfCode(element.Attribute("formatCode")));
    } else if (element.name == "xf" && in_cell_styles) {
      const auto found = custom.find(id);
      formats.push_back(found != custom.end() ? found->second : CellStyle{BuiltInFormat(id)});
    }
    return absl::OkStatus();
  };
  const auto on_end = [&](absl::string_view name, absl::string_view) {
    if (name == "cellXfs") in_cell_styles = false;
    return absl::OkStatus();
  };
  ATWOOD_RETURN_IF_ERROR(ReadXmlPart(archive, path, on_start, on_end));
  return formats;
}

std::optional<double> DaysOfIsoTime(absl::string_view text) {
  absl::ConsumeSuffix(&text, "Z");
  if (absl::Duration length; absl::ConsumePrefix(&text, "PT")) {
    if (!absl::ParseDuration(absl::AsciiStrToLower(text), &length)) return std::nullopt;
    return absl::FDivDuration(length, absl::Hours(24));
  }
  absl::ConsumePrefix(&text, "T");
  // A time alone is written with no date, or with one of those that have been taken for day 0.
  for (const absl::string_view day_zero : {"1899-12-30T", "1899-12-31T", "1904-01-01T"}) {
    absl::ConsumePrefix(&text, day_zero);
  }
  absl::Time time;
  const std::string whole = absl::StrCat(absl::StrContains(text, '-') ? "" : "1899-12-30T", text);
  if (!absl::ParseTime("%Y-%m-%dT%H:%M:%E*S", whole, &time, nullptr)) return std::nullopt;
  const absl::Time origin = absl::FromCivil(absl::CivilDay(1899, 12, 30), absl::UTCTimeZone());
  return absl::FDivDuration(time - origin, absl::Hours(24));
}

}  // namespace atwood::archives_internal
