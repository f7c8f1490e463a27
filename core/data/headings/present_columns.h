// Finds which of many quantities a table of measurements has, in which runs, and with which
// columns of uncertainties.

#ifndef ATWOOD_CORE_DATA_HEADINGS_PRESENT_COLUMNS_H_
#define ATWOOD_CORE_DATA_HEADINGS_PRESENT_COLUMNS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/data/headings/table_heading.h"

namespace atwood {

// Gives a series for each of `wanted` that the chosen run has, and at least one. `hints.partial`
// must be set. An error has no line or column.
absl::StatusOr<std::vector<FoundSeries>> MatchPresent(absl::Span<const ColumnHead> heads,
                                                      absl::Span<const WantedColumn> wanted,
                                                      const ColumnHints& hints);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_HEADINGS_PRESENT_COLUMNS_H_
