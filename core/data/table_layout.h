// Finds the separator, the header and the wanted columns in the text of a table.

#ifndef ATWOOD_CORE_DATA_TABLE_LAYOUT_H_
#define ATWOOD_CORE_DATA_TABLE_LAYOUT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/data/headings/table_heading.h"

namespace atwood::data_internal {

struct TableLayout {
  char separator = ',';
  absl::string_view header;  // Its line; empty if there is none.
  int header_line = 0;
  bool by_order = false;            // No heading says what a column is.
  int first_line = 0;               // Of the data.
  absl::string_view data;           // The text from there on.
  int width = 0;                    // No row may have more cells.
  std::vector<FoundSeries> series;  // One for each wanted column that is taken.

  // If each variable has a line instead of a column, those lines. Indices then count them.
  std::vector<absl::string_view> variables;
  bool variables_are_named = false;  // By their first cells.
};

// Looks at the first thousand lines. The result refers to `text`. A fault gives INVALID_ARGUMENT
// with a Diagnostic. `headings` receives each column's heading, even if they cannot be matched.
absl::StatusOr<TableLayout> FindLayout(absl::string_view text,
                                       absl::Span<const WantedColumn> wanted,
                                       const ColumnHints& hints,
                                       std::vector<std::string>& headings);

}  // namespace atwood::data_internal

#endif  // ATWOOD_CORE_DATA_TABLE_LAYOUT_H_
