// What a fit is to do: the unknowns, and the measurements that they must explain.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_FIT_PROBLEM_H_
#define ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_FIT_PROBLEM_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/data/measurements.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"

namespace atwood {

inline constexpr int kMaxFitTables = 100;
inline constexpr int kMaxFitUnknowns = 500;
// The most that the number of free names, times that of the measurements, may come to.
inline constexpr int64_t kMaxFitDerivatives = 50'000'000;

struct FitTable {
  std::string name;
  absl::string_view bytes;  // Needed only while the problem is made.
  TableSelection selection;
};

struct FitOptions {
  std::string preset;
  std::vector<Setting> settings;
  std::vector<std::string> free;
  std::vector<FitTable> tables;
  std::vector<Setting> sigmas;  // Each for every value of one column.
};

struct FitUnknown {
  std::string name;
  std::optional<int> table;  // Set for an initial value.
  int rule = 0;              // Its index in ValueRules.
  double guess = 0;
  std::string unit;
  std::optional<Dimension> dimension;
};

// The measurements of one of the model's columns in one table.
struct FitSeries {
  int table = 0;
  int place = 0;   // Among the series of that table.
  int column = 0;  // In a row of a run, whose first is t.
  std::string name, unit;
  std::optional<Dimension> dimension;
  MeasuredSeries measured;
  // It is a coordinate that is an angle. If the table kept it within one turn, it has been
  // unwrapped, so it is compared with the motion as it is.
  bool is_angle = false;
};

struct FitProblem {
  // The model's values for one table, given a number for each unknown.
  absl::StatusOr<Values> ValuesFor(int table, absl::Span<const double> numbers) const;

  std::shared_ptr<const System> system;
  ValueRules rules;
  std::vector<FitUnknown> unknowns;
  std::vector<std::string> table_names;
  std::vector<MeasuredTable> tables;  // Their series have moved to `series`.
  std::vector<FitSeries> series;      // In order of table.
  std::vector<std::string> notices;
};

// Reads the tables. A fault gives INVALID_ARGUMENT with a Diagnostic.
absl::StatusOr<FitProblem> MakeFitProblem(std::shared_ptr<const System> system,
                                          const FitOptions& options);

// Reads one table as MakeFitProblem does, with its angles in radians and unwrapped. The `candidate`
// of a series is an index of MeasurableColumns. A fault names the table, and leaves in `measured`
// what ReadMeasurements does.
absl::Status ReadFitTable(const std::shared_ptr<const System>& system, const Values& values,
                          const FitTable& table, MeasuredTable& measured);

// The columns of a run that a table may measure. `columns` has the index of each in a row.
struct Measurable {
  std::vector<WantedColumn> candidates;
  std::vector<int> columns;
  std::vector<std::string> units, coordinates;
};
absl::StatusOr<Measurable> MeasurableColumns(const std::shared_ptr<const System>& system,
                                             const Values& values);

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_FIT_PROBLEM_H_
