// The columns that a part of an assignment asks for, and a student's choice of which is which.

#ifndef ATWOOD_CORE_DATA_HEADINGS_COLUMN_CHOICE_H_
#define ATWOOD_CORE_DATA_HEADINGS_COLUMN_CHOICE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/formula/units/units.h"

namespace atwood {

// Says which column of a student's table holds one quantity.
struct ColumnChoice {
  std::string name;    // "t", or one of the part's `columns`.
  std::string column;  // A heading, or a position counted from 1. Empty to give only a unit.
  std::string unit;    // In place of the heading's; may be empty.
};

struct WantedColumn {
  std::string name;   // In its plain spelling: "theta'".
  std::string label;  // What messages call it, which for a hidden name is something else.
  std::optional<Dimension> dimension;
  std::optional<int> derivatives;  // 0 for a coordinate, 1 for a rate and 2 for an acceleration.
  bool only_if_chosen = false;     // A search for the columns that are present passes it over.
};

// Asks for whichever of the wanted columns a table has, with their uncertainties, in one run.
struct PartialMatch {
  absl::string_view run;                  // Its name or its place, or empty.
  absl::Span<const std::string> ignored;  // Wanted names, or "sigma_" and such a name.
  std::vector<std::string> runs;          // Receives their names, even if there is one or a fault.
};

// What else helps to tell the columns apart.
struct ColumnHints {
  absl::Span<const ColumnChoice> choices;
  // The model's, as by NameKey. A column that is named for one is never taken for anything else.
  absl::Span<const std::string> coordinates;
  PartialMatch* partial = nullptr;  // Without it, every wanted column must be there.
};

struct ChosenColumn {
  int index = 0;
  std::string unit;  // Empty if that of the heading holds.
};

// One for each wanted column and then one for the time, which is empty where nothing was chosen.
using ChosenColumns = std::vector<std::optional<ChosenColumn>>;

// Ends the advice of a refusal that a choice of columns would settle.
inline constexpr char kOrChooseColumns[] =
    ", or say which column is which: in the lab, or with `--column NAME=HEADING` or "
    "`--column NAME=NUMBER`";

// Finds the column of each choice. A whole number is always a position from 1, even if a heading
// reads the same. Refuses a name that is not wanted, a column that is not there, and either of them
// chosen twice. Passes over a choice of a unit alone. An error has no line or column.
absl::StatusOr<ChosenColumns> ResolveChoices(absl::Span<const ColumnChoice> choices,
                                             absl::Span<const WantedColumn> wanted,
                                             absl::Span<const std::string> headings);

// An index of `wanted` for any spelling of a name, or its size for the time.
absl::StatusOr<size_t> FindWanted(const std::string& name, absl::Span<const WantedColumn> wanted);

// "x" for "sigma_x", by which the uncertainties of a wanted column are chosen. Otherwise empty.
std::string NameAfterSigma(const std::string& name, absl::Span<const WantedColumn> wanted);

// The index of the run with that name or, failing that, in that place from 1. `run` may be empty
// only if there is no choice.
absl::StatusOr<size_t> ChooseRun(absl::Span<const std::string> runs, absl::string_view run);

// Whether `text` is digits and nothing else.
bool IsWholeNumber(absl::string_view text);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_HEADINGS_COLUMN_CHOICE_H_
