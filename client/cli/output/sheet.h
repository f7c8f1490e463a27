// Rows under named columns, written as they come: as a table for people, or as CSV.

#ifndef ATWOOD_CLIENT_CLI_OUTPUT_SHEET_H_
#define ATWOOD_CLIENT_CLI_OUTPUT_SHEET_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "atwood/v1/model.pb.h"
#include "atwood/v1/sweep.pb.h"

namespace atwood::cli {

// Only the name matters to CSV.
struct SheetColumn {
  std::string name;
  std::string unit;
  size_t width = 0;                            // That its cells need.
  std::function<std::string(double)> rounded;  // For a column of numbers.
};

SheetColumn ValueColumn(std::string name, std::string unit);
SheetColumn DriftColumn(std::string name, std::string unit = "");
// For words and whole numbers.
SheetColumn TextColumn(std::string name, size_t width);
// For times that are not known beforehand.
SheetColumn TimeColumn(std::string name);
// For `t` at multiples of `interval`, with enough digits to tell each from the next.
SheetColumn ClockColumn(double end_time, double interval);
// With enough digits to tell its values apart.
SheetColumn AxisColumn(const v1::GridAxis& axis);
// Whichever of the above suits the column's kind.
SheetColumn ModelColumn(const v1::Column& column);

// Hands out names for the columns that a command adds to those that the model has named.
class ColumnNames {
 public:
  // Each of `named` has a name().
  template <typename List>
  explicit ColumnNames(const List& named) {
    for (const auto& each : named) taken_.insert(each.name());
  }

  // `name`, with as many underscores after it as make it new.
  std::string Fresh(std::string name);

 private:
  std::set<std::string> taken_;
};

// Cells are appended from left to right, and the last of a row ends the line. A table is rounded
// and aligned. CSV has the exact numbers, and no text that a spreadsheet would take for a formula.
class Sheet {
 public:
  // `format` is "table" or "csv". There must be a column.
  Sheet(absl::string_view format, std::vector<SheetColumn> columns);

  // The names, and in a table the units under them.
  void AppendHeading(std::string& out);
  // A missing number, like an empty text, is "-" in a table and nothing in CSV.
  void AppendNumber(std::optional<double> value, std::string& out);
  // The same for one whose digits are not to be believed. A table shows two of them, after a "~".
  void AppendDoubtfulNumber(std::optional<double> value, std::string& out);
  void AppendCount(int64_t count, std::string& out);
  void AppendText(absl::string_view text, std::string& out);

 private:
  void AppendCell(absl::string_view text, std::string& out);
  void EndCell(std::string& out);

  bool is_csv_;
  std::vector<SheetColumn> columns_;
  size_t next_ = 0;
};

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_OUTPUT_SHEET_H_
