// Reads a student's table of a motion, as their program or spreadsheet wrote it.

#ifndef ATWOOD_CORE_DATA_TABLE_READER_H_
#define ATWOOD_CORE_DATA_TABLE_READER_H_

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/data/archives/table_file.h"
#include "core/data/headings/table_heading.h"

namespace atwood {

// A cell of a wanted column that is not empty, in SI units.
struct TableEntry {
  int column = 0;               // An index of the wanted columns.
  double time = 0;              // Finite.
  double value = 0;             // NaN for whatever is not finite.
  std::optional<double> sigma;  // Its uncertainty, if a partial match finds a number for it.
  int line = 0;                 // In the file, from 1.
};

// The least and the greatest of some times.
struct TimeSpan {
  void Add(double time) {
    first = std::min(first, time);
    last = std::max(last, time);
  }

  double first = std::numeric_limits<double>::infinity();
  double last = -std::numeric_limits<double>::infinity();
};

struct TableReport {
  std::vector<std::string> notes;  // Sentences on how the file was read.
  // For each wanted column, the times of its rows, with those in which it is empty.
  std::vector<TimeSpan> spans;
  // The labels of the columns whose headings give a unit of the wrong dimension.
  std::vector<std::string> wrong_dimensions;
  std::vector<FoundSeries> series;  // Where the columns were found.
};

// Calls `take` for each entry in the file's order, and keeps none. Rows at the end whose time is
// NaN are padding. If such a row lies among the others, the last calls give NaN at the time before
// it. Time and memory are linear in the size of the file. A fault gives INVALID_ARGUMENT with a
// Diagnostic, perhaps after some calls. `headings` receives each column's heading even then, if the
// columns could be told apart. Of the tables in a workbook or an archive, just one must have the
// wanted columns.
absl::StatusOr<TableReport> ReadMotionTable(absl::string_view bytes,
                                            absl::Span<const WantedColumn> wanted,
                                            absl::FunctionRef<void(const TableEntry&)> take,
                                            const ColumnHints& hints = {},
                                            std::vector<std::string>* headings = nullptr);

// The same for a table that is already unpacked and chosen. A fault does not name it.
absl::StatusOr<TableReport> ReadTableText(const TableText& table,
                                          absl::Span<const WantedColumn> wanted,
                                          absl::FunctionRef<void(const TableEntry&)> take,
                                          const ColumnHints& hints,
                                          std::vector<std::string>* headings);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_TABLE_READER_H_
