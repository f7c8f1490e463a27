// Tells which sheet of a workbook, or which file of an archive, is the table that is meant.

#ifndef ATWOOD_CORE_DATA_TABLE_CHOICE_H_
#define ATWOOD_CORE_DATA_TABLE_CHOICE_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/data/archives/table_file.h"
#include "core/data/headings/column_choice.h"

namespace atwood::data_internal {

// Leaves out the tables that have no row of numbers, such as notes, unless that is all of them.
void KeepTablesOfNumbers(std::vector<TableText>& tables);

// The tables that have the wanted columns: by their headings or, if none does, by their order.
// Failing that, the one whose faults are most worth reporting.
std::vector<const TableText*> LikeliestTables(absl::Span<const TableText> tables,
                                              absl::Span<const WantedColumn> wanted,
                                              const ColumnHints& hints);

std::vector<std::string> NamesOf(absl::Span<const TableText* const> tables);

// Stands between the name of a table and that of one of its own runs.
inline constexpr absl::string_view kWithinTable = ": ";

struct ChosenTable {
  const TableText* table = nullptr;
  std::string run;  // Within it.
};

// Takes the tables for runs, and gives the one that `hints.partial` names, or else the likeliest.
absl::StatusOr<ChosenTable> ChooseTable(absl::Span<const TableText> tables,
                                        absl::Span<const WantedColumn> wanted,
                                        const ColumnHints& hints);

}  // namespace atwood::data_internal

#endif  // ATWOOD_CORE_DATA_TABLE_CHOICE_H_
