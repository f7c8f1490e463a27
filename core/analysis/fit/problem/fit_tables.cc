// The columns of a model that can be measured, and the reading of one table against them.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/measured_angles.h"
#include "core/data/headings/heading_parts.h"
#include "core/model/columns.h"

namespace atwood {
namespace {

// A table that starts so many times its own length after the model does has another clock.
constexpr double kLateStart = 3, kFarTooLate = 1e4;

absl::Status NamingTable(const absl::Status& status, const std::string& name) {
  std::optional<Diagnostic> fault = DiagnosticOf(status);
  if (!fault || name.empty()) return status;
  if (fault->place.line > 0) {
    fault->place.file_name = name;
  } else {
    // A long path would be cut short before the file's name.
    fault->cause =
        absl::StrCat("in ", Quoted(name.substr(name.rfind('/') + 1)), ": ", fault->cause);
  }
  return ToStatus(*fault);
}

absl::Status CheckStart(MeasuredTable& table) {
  double first = table.series.front().times.front(), last = first;
  for (const MeasuredSeries& series : table.series) {
    first = std::min(first, series.times.front());
    last = std::max(last, series.times.back());
  }
  if (last == first || first <= kLateStart * (last - first)) return absl::OkStatus();
  if (first > kFarTooLate * (last - first)) {
    return BadInput({},
                    absl::StrCat("the times start ", first,
                                 " s after the model does, and last only ", last - first, " s"),
                    "choose the time on the table's clock at which the model starts");
  }
  table.notes.push_back(absl::StrCat("The first row is ", first,
                                     " s after the model starts. If the ",
                                     "motion began later, choose the time at which it did."));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Measurable> MeasurableColumns(const std::shared_ptr<const System>& system,
                                             const Values& values) {
  const Model& model = system->model();
  const int n = static_cast<int>(model.coordinates.size());
  const std::vector<Column> columns = ColumnsOf(model, values);
  Measurable measurable;
  for (int i = 1; i < columns.size(); ++i) {
    const auto& [name, kind, unit] = columns[i];
    if (kind == ColumnKind::kEnergyDrift) continue;
    WantedColumn wanted{name, name};
    // With no unit, it may be a length that is written as a bare number.
    if (!unit.empty()) {
      if (const absl::StatusOr<Unit> read = ParseUnit({unit}); read.ok()) {
        wanted.dimension = read->dimension;
      }
    }
    if (kind == ColumnKind::kCoordinate || (kind == ColumnKind::kRate && !model.canonical)) {
      wanted.derivatives = (i - 1) / n;
      if (!wanted.dimension && problem_internal::IsAngle(values.initial[(i - 1) % n])) {
        wanted.dimension = Dimension{}.Times(kTimeDimension, -*wanted.derivatives);
      }
    }
    // A table's energy is worked out from its other columns, and from a zero of its own.
    wanted.only_if_chosen = kind == ColumnKind::kEnergy || kind == ColumnKind::kInvariant;
    if (kind == ColumnKind::kCoordinate) measurable.coordinates.push_back(NameKey(name));
    measurable.candidates.push_back(std::move(wanted));
    measurable.columns.push_back(i);
    measurable.units.push_back(unit);
  }
  return measurable;
}

absl::Status ReadFitTable(const std::shared_ptr<const System>& system, const Values& values,
                          const FitTable& table, MeasuredTable& measured) {
  ATWOOD_ASSIGN_OR_RETURN(const Measurable measurable, MeasurableColumns(system, values));
  ATWOOD_RETURN_IF_ERROR(
      NamingTable(ReadMeasurements(table.bytes, measurable.candidates, measurable.coordinates,
                                   table.selection, measured),
                  table.name));
  // The candidates begin with the coordinates and then their rates.
  const int n = static_cast<int>(measurable.coordinates.size());
  for (MeasuredSeries& series : measured.series) {
    if (series.candidate >= n || !problem_internal::IsAngle(values.initial[series.candidate]))
      continue;
    const auto rate =
        std::ranges::find(measured.series, n + series.candidate, &MeasuredSeries::candidate);
    const bool has_rate = rate != measured.series.end() && !system->model().canonical;
    problem_internal::MendAngle(values.initial[series.candidate], series,
                                has_rate ? &*rate : nullptr, measured);
  }
  return NamingTable(CheckStart(measured), table.name);
}

}  // namespace atwood
