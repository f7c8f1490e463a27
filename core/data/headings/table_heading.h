// Matches the headings of a table to the quantities that are asked for.

#ifndef ATWOOD_CORE_DATA_HEADINGS_TABLE_HEADING_H_
#define ATWOOD_CORE_DATA_HEADINGS_TABLE_HEADING_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/data/headings/column_choice.h"

namespace atwood {

struct FoundColumn {
  int index = 0;
  double factor = 1;      // To SI.
  std::string unit_text;  // Empty if none is given.
  bool wrong_dimension = false;
};

// The standard uncertainties of a column's values.
struct FoundSigma {
  FoundColumn column;
  bool is_relative = false;  // They are shares of the values.
  bool is_doubtful = false;  // Its heading, such as "dx", may mean something else.
};

// A wanted column, and the times that go with it: runs side by side each have their own.
struct FoundSeries {
  FoundColumn time, value;
  int wanted = 0;                   // Its index.
  std::optional<FoundSigma> sigma;  // Only in a partial match.
};

// One column's heading, and what lies under it.
struct ColumnHead {
  std::string heading;
  std::string second_line;  // Of the lines down to the data, that most like units.
  bool has_data = true;
  bool is_index_of_times = false;  // It has no name, and holds the times unless another does.
  std::string line_above;  // The last cell with words, up to this column. It may name a run.
};

// How many of `wanted` and the time are named by `heads`.
int CountNamed(absl::Span<const ColumnHead> heads, absl::Span<const WantedColumn> wanted);

// Refuses two units over column `index` that are of one dimension but differ, as `m` and `cm` do.
absl::Status CheckUnitsAgree(int index, absl::string_view first, absl::string_view second);

// The heading of each column, or nothing where it has none or only a number.
std::vector<std::string> HeadingsOf(absl::Span<const ColumnHead> heads);

// Gives a series for each of `wanted`. A column is found by the student's choice, or else by its
// name, or else by a unit that suits nothing else. A name may have any of its spellings, a run
// before or after it, and a unit. Refuses a column that is missing or is there twice, an unknown
// unit and a bad choice. An error has no line or column. A partial match is as by MatchPresent.
absl::StatusOr<std::vector<FoundSeries>> MatchHeadings(absl::Span<const ColumnHead> heads,
                                                       absl::Span<const WantedColumn> wanted,
                                                       const ColumnHints& hints);

// A column that a heading gives reason to take.
struct LikelyColumn {
  int index = 0;
  std::string run, unit;
};

// The likeliest columns for each of `wanted`, and then for the time, where any may be absent. A
// unit counts for less than in MatchHeadings, since most columns are then not wanted.
std::vector<std::vector<LikelyColumn>> LikelyColumns(absl::Span<const ColumnHead> heads,
                                                     absl::Span<const WantedColumn> wanted,
                                                     const ChosenColumns& chosen,
                                                     absl::Span<const std::string> coordinates);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_HEADINGS_TABLE_HEADING_H_
