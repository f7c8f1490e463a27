// The lines of a table's text, and the numbers in its cells. Nothing here copies or allocates.

#ifndef ATWOOD_CORE_DATA_TABLE_CELLS_H_
#define ATWOOD_CORE_DATA_TABLE_CELLS_H_

#include "absl/strings/string_view.h"
#include "base/csv.h"

namespace atwood {

using text::CellCursor;
using text::kBlanks;

// Removes the first line from `rest`, and returns it without its LF.
absl::string_view TakeLine(absl::string_view& rest);

// Whether `line` starts with `#`, `%` or `//`.
bool IsComment(absl::string_view line);

struct CellValue {
  enum class Kind { kEmpty, kText, kNumber };

  Kind kind = Kind::kEmpty;
  double number = 0;  // NaN for any spelling of NaN or infinity, and for a spreadsheet's error.
  char mark = 0;      // The decimal point or comma, if there is one.
  bool may_be_thousands = false;  // It is like 1,234.
  int colons = 0;  // 1 for a time like 1:02.5 and 2 for 0:01:02.5. The number is then in seconds.
};

// Reads a cell as a number. It takes either decimal mark, Fortran's 1.0D+00 and a typeset minus.
CellValue ReadCell(absl::string_view cell);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_TABLE_CELLS_H_
