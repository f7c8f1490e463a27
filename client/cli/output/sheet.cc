#include "client/cli/output/sheet.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/csv.h"
#include "base/utf8.h"
#include "client/cli/terminal/text.h"

namespace atwood::cli {
namespace {

using Notation = std::chars_format;

// Rows are printed as they come, so widths cannot wait for the values. Both "-123.45678" and
// "-1.235e+03" fit in this.
constexpr size_t kValueWidth = 10;
constexpr int kValueDecimals = 5;

std::string Digits(double value, Notation notation, int precision) {
  char digits[64];
  const auto end = std::to_chars(std::begin(digits), std::end(digits), value, notation, precision);
  return {digits, end.ptr};
}

// In fixed notation from 0.01 up to `limit`.
std::string ValueText(double value, double limit) {
  const double size = std::abs(value);
  if (size == 0) return Digits(0, Notation::fixed, kValueDecimals);
  if (size >= 0.01 && size < limit) return Digits(value, Notation::fixed, kValueDecimals);
  return Digits(value, Notation::scientific, size > 1e-99 && size < 1e99 ? 3 : 2);
}

std::string UnitText(const SheetColumn& column) {
  return column.unit.empty() ? "" : "[" + OneLine(column.unit) + "]";
}

}  // namespace

SheetColumn ValueColumn(std::string name, std::string unit) {
  return {std::move(name), std::move(unit), kValueWidth,
          [](double value) { return ValueText(value, 999.9999); }};
}

SheetColumn DriftColumn(std::string name, std::string unit) {
  return {std::move(name), std::move(unit), kValueWidth,
          [](double value) { return Digits(value, Notation::scientific, 1); }};
}

SheetColumn TextColumn(std::string name, size_t width) {
  return {.name = std::move(name), .width = width + 1};
}

SheetColumn TimeColumn(std::string name) {
  return {std::move(name), "s", kValueWidth + 2,
          [](double time) { return ValueText(time, 999'999.9999); }};
}

SheetColumn ClockColumn(double end_time, double interval) {
  const double decimals =
      std::max<double>(kValueDecimals, std::ceil(-std::log10(interval > 0 ? interval : 1)) + 1);
  const bool is_fixed = decimals <= 12 && end_time < 1e12;
  const auto rounded = [=](double time) {
    return is_fixed ? Digits(time, Notation::fixed, static_cast<int>(decimals))
                    : Digits(time, Notation::scientific, 9);
  };
  return {"t", "s", rounded(end_time).size(), rounded};
}

SheetColumn AxisColumn(const v1::GridAxis& axis) {
  const std::set<double> values(axis.values().begin(), axis.values().end());
  for (int precision = kValueDecimals + 1;; ++precision) {
    SheetColumn column = {axis.name(), axis.unit(), 0, [precision](double value) {
                            return Digits(value, Notation::general, precision);
                          }};
    std::set<std::string> texts;
    for (const double value : values) {
      column.width = std::max(column.width, texts.insert(column.rounded(value)).first->size());
    }
    const bool is_exact = precision == std::numeric_limits<double>::max_digits10;
    if (texts.size() == values.size() || is_exact) return column;
  }
}

SheetColumn ModelColumn(const v1::Column& column) {
  if (column.kind() == v1::COLUMN_KIND_TIME) return TimeColumn(column.name());
  if (column.kind() == v1::COLUMN_KIND_ENERGY_DRIFT) {
    return DriftColumn(column.name(), column.unit());
  }
  return ValueColumn(column.name(), column.unit());
}

std::string ColumnNames::Fresh(std::string name) {
  while (!taken_.insert(name).second) name += '_';
  return name;
}

Sheet::Sheet(absl::string_view format, std::vector<SheetColumn> columns)
    : is_csv_(format == "csv"), columns_(std::move(columns)) {
  for (SheetColumn& column : columns_) {
    column.width = std::max(
        {column.width, utf8::Length(OneLine(column.name)) + 1, utf8::Length(UnitText(column)) + 1});
  }
}

void Sheet::AppendHeading(std::string& out) {
  for (const SheetColumn& column : columns_) AppendText(column.name, out);
  if (is_csv_) return;
  std::string units;
  for (const SheetColumn& column : columns_) AppendCell(UnitText(column), units);
  absl::StrAppend(&out, absl::StripTrailingAsciiWhitespace(units), "\n");
}

void Sheet::AppendNumber(std::optional<double> value, std::string& out) {
  if (!value) return AppendText("", out);
  if (!is_csv_) return AppendCell(columns_[next_].rounded(*value), out);
  AppendExact(out, *value);
  EndCell(out);
}

void Sheet::AppendDoubtfulNumber(std::optional<double> value, std::string& out) {
  if (!value || is_csv_) return AppendNumber(value, out);
  AppendCell(absl::StrFormat("~%.2g", *value), out);
}

void Sheet::AppendCount(int64_t count, std::string& out) { AppendCell(absl::StrCat(count), out); }

void Sheet::AppendText(absl::string_view text, std::string& out) {
  AppendCell(is_csv_ ? text::CsvCell(OneLine(text)) : text.empty() ? "-" : OneLine(text), out);
}

void Sheet::AppendCell(absl::string_view text, std::string& out) {
  const size_t width = columns_[next_].width;
  if (!is_csv_) out.append(width - std::min(width, utf8::Length(text)), ' ');
  if (!text.empty()) out.append(text.data(), text.size());
  EndCell(out);
}

void Sheet::EndCell(std::string& out) {
  if (++next_ == columns_.size()) next_ = 0;
  out += next_ == 0 ? '\n' : is_csv_ ? ',' : ' ';
}

}  // namespace atwood::cli
