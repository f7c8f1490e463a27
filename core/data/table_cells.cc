#include "core/data/table_cells.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace atwood {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr size_t kMaxNumberBytes = 400;  // %f prints a run that has blown up with 309 digits.
constexpr absl::string_view kMinus = "−";
constexpr absl::string_view kNotNumbers[] = {
    "nan",  "nan(ind)", "inf",     "infinity", "∞",       "na",     "n/a",    "none",   "null",
    "#n/a", "#num!",    "#div/0!", "#ref!",    "#value!", "1.#inf", "1.#ind", "1.#qnan"};

CellValue NotDigits(absl::string_view word) {
  const auto is = [&](absl::string_view other) {
    return word.size() == other.size() && absl::EqualsIgnoreCase(word, other);
  };
  if (word.size() < 2 || std::ranges::none_of(kNotNumbers, is)) return {CellValue::Kind::kText};
  return {CellValue::Kind::kNumber, kNan};
}

// `cell` has no sign.
CellValue ReadClock(absl::string_view cell, bool negative) {
  constexpr CellValue kText{CellValue::Kind::kText};
  if (cell.find_first_not_of("0123456789:.,") != cell.npos || std::ranges::count(cell, ':') > 2) {
    return kText;
  }
  CellValue time{.kind = CellValue::Kind::kNumber, .colons = -1};
  for (const absl::string_view part : absl::StrSplit(cell, ':')) {
    const CellValue field = ReadCell(part);
    if (field.kind != CellValue::Kind::kNumber || time.mark != 0) return kText;
    if (++time.colons > 0 && field.number >= 60) return kText;
    time.number = 60 * time.number + field.number;
    time.mark = field.mark;
  }
  if (negative) time.number = -time.number;
  return time;
}

}  // namespace

absl::string_view TakeLine(absl::string_view& rest) {
  const absl::string_view line = rest.substr(0, rest.find('\n'));
  rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  return line;
}

bool IsComment(absl::string_view line) {
  line = absl::StripLeadingAsciiWhitespace(line);
  return !line.empty() && (line[0] == '#' || line[0] == '%' || absl::StartsWith(line, "//"));
}

CellValue ReadCell(absl::string_view cell) {
  if (cell.empty()) return {};
  bool negative = false;
  if (!absl::ascii_isdigit(cell[0])) {
    negative = absl::ConsumePrefix(&cell, "-") || absl::ConsumePrefix(&cell, kMinus);
    if (!negative) absl::ConsumePrefix(&cell, "+");
  }
  if (cell.empty() || cell.size() > kMaxNumberBytes) return {CellValue::Kind::kText};

  CellValue value{CellValue::Kind::kNumber};
  // Most numbers can be read as they stand.
  if (absl::ascii_isdigit(cell[0])) {
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value.number);
    if (error == std::errc() && end == cell.data() + cell.size()) {
      if (absl::StrContains(cell, '.')) value.mark = '.';
      if (negative) value.number = -value.number;
      return value;
    }
  }
  char plain[kMaxNumberBytes];
  size_t size = 0;
  bool tiny = false;
  for (size_t i = 0; i < cell.size(); ++i) {
    char c = cell[i];
    if (c == '.') {
      value.mark = c;
    } else if (c == ',' && i > 0 && i + 1 < cell.size()) {
      value.mark = std::exchange(c, '.');
      value.may_be_thousands = i <= 3 && i + 4 == cell.size() && cell[0] != '0';
    } else if (c == 'e' || c == 'E' || c == 'd' || c == 'D') {
      c = 'e';
      value.may_be_thousands = false;
    } else if (i > 0 && (c == '+' || c == '-')) {
      tiny = c == '-';
    } else if (i > 0 && c == kMinus[0] && absl::StartsWith(cell.substr(i), kMinus)) {
      c = '-';
      tiny = true;
      i += kMinus.size() - 1;
    } else if (!absl::ascii_isdigit(c)) {
      return c == ':' ? ReadClock(cell, negative) : NotDigits(cell);
    }
    plain[size++] = c;
  }
  const auto [end, error] = std::from_chars(plain, plain + size, value.number);
  if (end != plain + size) return {CellValue::Kind::kText};
  if (error != std::errc()) value.number = tiny ? 0 : kNan;
  if (negative) value.number = -value.number;
  return value;
}

}  // namespace atwood
