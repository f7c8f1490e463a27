// Writes the cells of a sheet as the text that the reader of tables takes: a line for each row, so
// that the numbers of lines are those of rows, with tabs between the cells.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_SHEET_TEXT_H_
#define ATWOOD_CORE_DATA_ARCHIVES_SHEET_TEXT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/data/archives/table_file.h"
#include "core/data/archives/zip_archive.h"

namespace atwood::archives_internal {

class SheetText {
 public:
  explicit SheetText(Allowance& allowance) : allowance_(allowance) {}

  // Goes to a cell, which must come after the last. Both count from 0. Returns false for a cell so
  // far to the right of the rest of its row that it is no part of the table.
  bool MoveTo(int row, int column);

  // One of these fills that cell.
  void PutNumber(absl::string_view digits);
  void PutWords(absl::string_view words);
  void PutTime(double days);
  void PutFormulaWithoutValue();
  // Says that the cell just filled is a formula. Some libraries save 0 for every one.
  void NoteFormula();

  // Charges what has been written since the last call to the allowance.
  absl::Status Charge();

  // `values_may_be_stale` says that the workbook asks for its formulas to be computed when it is
  // opened. The result has no name.
  absl::StatusOr<TableText> Finish(bool values_may_be_stale) &&;

 private:
  // Replaces a stretch of the text.
  struct Edit {
    size_t at = 0, size = 0;
    std::string text;
  };
  struct Column {
    std::optional<Edit> unit_to_seconds;  // For the latest heading, if times follow it.
    std::optional<double> first_instant;  // Since that heading, in days.
  };
  struct RowWithWords {
    size_t end = 0;
    int width = 0;
  };

  void NoteNumberInWords(absl::string_view words);
  void ApplyEdits();

  Allowance& allowance_;
  TableText table_;
  size_t charged_ = 0, cell_start_ = 0;
  int row_ = 0, column_ = 0;
  int width_ = 0, filled_rows_ = 0;
  std::vector<Column> columns_;
  std::vector<Edit> edits_;
  std::vector<RowWithWords> headers_;  // Rows that could be the header.
  bool row_has_words_ = false;

  // Of numbers that are kept as text.
  std::vector<uint32_t> commas_;
  bool has_decimal_comma_ = false, has_decimal_point_ = false;

  std::vector<uint32_t> zero_formulas_;
  bool has_other_formulas_ = false;
};

}  // namespace atwood::archives_internal

#endif  // ATWOOD_CORE_DATA_ARCHIVES_SHEET_TEXT_H_
