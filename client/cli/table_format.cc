#include <algorithm>
#include <charconv>
#include <cmath>
#include <iterator>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "client/cli/format.h"
#include "client/cli/text.h"
#include "proto/utf8.h"

namespace atwood::cli {
namespace {

// Rows are printed as they come, so widths cannot wait for the values. Both "-123.45678" and
// "-1.235e+03" fit in this.
constexpr size_t kValueWidth = 10;
constexpr int kValueDecimals = 5;

std::string Digits(double value, std::chars_format format, int precision) {
  char digits[64];
  return {digits,
          std::to_chars(std::begin(digits), std::end(digits), value, format, precision).ptr};
}

std::string ValueText(double value) {
  const double size = std::abs(value);
  if (size == 0) return Digits(0, std::chars_format::fixed, kValueDecimals);
  if (size >= 0.01 && size < 999.9999)
    return Digits(value, std::chars_format::fixed, kValueDecimals);
  return Digits(value, std::chars_format::scientific, size > 1e-99 && size < 1e99 ? 3 : 2);
}

void AppendCell(std::string& out, absl::string_view text, size_t width) {
  out.append(width - std::min(width, utf8::Length(text)), ' ').append(text.data(), text.size());
  out += ' ';
}

class TableFormat final : public Format {
 public:
  void AppendHeader(const v1::Header& header, std::string& out) override {
    ChooseTimeFormat(header);
    std::string units;
    for (const v1::Column& column : header.columns()) {
      const std::string name = OneLine(column.name());
      const std::string unit = column.unit().empty() ? "" : "[" + OneLine(column.unit()) + "]";
      const size_t numbers =
          column.kind() == v1::COLUMN_KIND_TIME ? TimeText(header.end_time()).size() : kValueWidth;
      const size_t width = std::max({numbers, utf8::Length(name) + 1, utf8::Length(unit) + 1});
      columns_.push_back({column.kind(), width});
      AppendCell(out, name, width);
      AppendCell(units, unit, width);
    }
    out.back() = '\n';
    absl::StrAppend(&out, absl::StripTrailingAsciiWhitespace(units), "\n");
  }

  void AppendBatch(const v1::Batch& batch, std::string& out) override {
    for (int frame = 0; frame < FrameCount(batch); ++frame) {
      for (int i = 0; i < batch.columns_size(); ++i) {
        const Layout& column = columns_[i];
        AppendCell(out, Text(column.kind, batch.columns(i).values(frame)), column.width);
      }
      out.back() = '\n';
    }
  }

 private:
  struct Layout {
    v1::ColumnKind kind;
    size_t width;
  };

  // Times keep one format throughout, with enough digits to tell each frame from the next.
  void ChooseTimeFormat(const v1::Header& header) {
    const double interval = header.frame_interval() > 0 ? header.frame_interval() : 1;
    const double decimals = std::max<double>(kValueDecimals, std::ceil(-std::log10(interval)) + 1);
    if (decimals <= 12 && header.end_time() < 1e12) {
      time_precision_ = static_cast<int>(decimals);
    } else {
      time_format_ = std::chars_format::scientific;
      time_precision_ = 9;
    }
  }

  std::string TimeText(double time) const { return Digits(time, time_format_, time_precision_); }

  std::string Text(v1::ColumnKind kind, double value) const {
    if (kind == v1::COLUMN_KIND_TIME) return TimeText(value);
    if (kind == v1::COLUMN_KIND_ENERGY_DRIFT)
      return Digits(value, std::chars_format::scientific, 1);
    return ValueText(value);
  }

  std::vector<Layout> columns_;
  std::chars_format time_format_ = std::chars_format::fixed;
  int time_precision_ = kValueDecimals;
};

}  // namespace

std::unique_ptr<Format> NewTableFormat() { return std::make_unique<TableFormat>(); }

}  // namespace atwood::cli
