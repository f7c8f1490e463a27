// Tables whose columns have no names, and so are told apart by their order. Such a table may have
// the header and the column of row numbers that pandas, R and MATLAB add by default.

#ifndef ATWOOD_CORE_DATA_TABLE_ORDER_H_
#define ATWOOD_CORE_DATA_TABLE_ORDER_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/data/headings/table_heading.h"
#include "core/data/table_sample.h"

namespace atwood::data_internal {

// Whether `cells` could be times: numbers that never fall, and that rise in the end.
bool CouldBeTimes(SampleCells cells);

// Whether `cells` are 0, 1, 2, ... or 1, 2, 3, ..., with no decimal mark.
bool CountsRows(SampleCells cells);

// Whether `heading` is what such programs put over an index: nothing, "Unnamed: 0" or "index".
bool IsIndexHeading(absl::string_view heading);

// If `line` only numbers the columns of `rows`, as ",0,1,2" and "Var1,Var2" do, how many columns
// of row numbers come first. An index that holds the times is not among those.
std::optional<int> ReadDefaultHeader(const SampleLine& line, SampleRows rows);

struct UnnamedTable {
  SampleRows rows;  // At least one.
  int width = 0;
  char separator = ',';
  bool is_whole = false;  // The rows are all of the file.
  // What ReadDefaultHeader gave, if the table has such a header.
  std::optional<int> index_columns;
};

struct TableOrder {
  bool is_turned = false;  // Each variable has a row, and the indices count those.
  std::vector<FoundSeries> series;
};

// Takes the first column after any row numbers for the time, and the next ones for the wanted
// columns that the student has not chosen. A partial match takes only those that are chosen or, if
// none is, those that leave no doubt. An error has no line or column.
absl::StatusOr<TableOrder> FindOrder(const UnnamedTable& table,
                                     absl::Span<const WantedColumn> wanted,
                                     const ColumnHints& hints);

}  // namespace atwood::data_internal

#endif  // ATWOOD_CORE_DATA_TABLE_ORDER_H_
