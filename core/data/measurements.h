// Reads from a user's table whichever of a model's columns it measures, with their uncertainties.

#ifndef ATWOOD_CORE_DATA_MEASUREMENTS_H_
#define ATWOOD_CORE_DATA_MEASUREMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/data/headings/column_choice.h"

namespace atwood {

// The most values that are read from a table, or fitted at once.
inline constexpr int kMaxMeasurements = 4'000'000;

// Which of a file's numbers to take.
struct TableSelection {
  std::vector<ColumnChoice> columns;
  std::string run;                           // Its name, or its place from 1.
  std::optional<double> from_time, to_time;  // On the table's clock.
  double zero_time = 0;                      // When the model has t = 0, on that clock.
  std::vector<std::string> ignored;          // Names of candidates, or "sigma_" and such a name.
};

// Every number is finite, and in SI units. It has at least one row.
struct MeasuredSeries {
  int candidate = 0;
  std::string heading, table_unit;
  std::vector<double> times;  // On the model's clock, from 0 and never falling.
  std::vector<double> values;
  std::vector<double> sigmas;     // Empty, or one above zero for each value.
  std::vector<int> lines;         // In the file, from 1.
  bool sigmas_have_unit = false;  // Their own, and not just that of the values.
};

struct MeasuredTable {
  std::vector<std::string> headings, runs, notes;
  std::vector<MeasuredSeries> series;
};

// A fault, such as a table that has none of `candidates`, gives INVALID_ARGUMENT with a Diagnostic.
// `table` then still has the headings and the runs, as far as they could be told. `coordinates` are
// as in ColumnHints.
absl::Status ReadMeasurements(absl::string_view bytes, absl::Span<const WantedColumn> candidates,
                              absl::Span<const std::string> coordinates,
                              const TableSelection& selection, MeasuredTable& table);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_MEASUREMENTS_H_
