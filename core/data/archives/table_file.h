// Turns an uploaded file into the text of the tables in it. The file is text, an xlsx workbook, or
// a zip archive of either.

#ifndef ATWOOD_CORE_DATA_ARCHIVES_TABLE_FILE_H_
#define ATWOOD_CORE_DATA_ARCHIVES_TABLE_FILE_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/data/archives/limits.h"

namespace atwood {

// A sheet of a workbook, a file in an archive, or the whole of a text file.
struct TableText {
  // `fault`, which is about this table, with the table's name added to its cause. For a sheet, its
  // line and column become the cell's.
  absl::Status Named(const absl::Status& fault) const;
  // Sentences that say where the table comes from. `cells`, such as "commas between the cells",
  // describes a text, and is left out for a sheet.
  std::string Note(absl::string_view cells) const;

  // The sheet's name, or the file's without its extension and its archive's common folder. It is
  // printable, unique within the file, and empty only for a text file.
  std::string name;
  // UTF-8, with LF for line ends. A sheet has a line for each row, and tabs between its cells.
  std::string text;
  absl::string_view encoding = "UTF-8";  // Before it was converted.
  bool is_sheet = false;
  bool has_clock_times = false;  // Cells that showed a time have become seconds.
  bool lacks_values = false;     // Formulas were saved with no value, and have become "=".
};

// Gives at least one table, in the file's order. It leaves out phyphox's metadata, empty sheets,
// hidden ones unless there are no others, and an archive's files that cannot be tables. A fault
// gives INVALID_ARGUMENT with a Diagnostic. The limits bound its time and memory.
// `max_bytes` is the limit on the file, and on the text of its tables.
absl::StatusOr<std::vector<TableText>> UnpackTables(absl::string_view bytes,
                                                    size_t max_bytes = kMaxTableBytes);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_ARCHIVES_TABLE_FILE_H_
