// ReadTable: what a fit would take from a table.

#include <optional>
#include <vector>

#include "base/diagnostic.h"
#include "server/fit/calls.h"
#include "server/fit/tables.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"

namespace atwood::server {

absl::StatusOr<v1::ReadTableResponse> ReadTable(const v1::ReadTableRequest& request,
                                                const CallContext& context) {
  const Model& model = context.system->model();
  if (!request.has_table()) return BadInput({}, "the request has no `table`");
  ATWOOD_ASSIGN_OR_RETURN(const FitTable given, fit_internal::TableOf(request.table()));
  ATWOOD_ASSIGN_OR_RETURN(const Values values, ValuesOf(model, request));
  ATWOOD_ASSIGN_OR_RETURN(const Measurable measurable, MeasurableColumns(context.system, values));

  MeasuredTable table;
  absl::Status fault = ReadFitTable(context.system, values, given, table);
  fit_internal::MeasurementCount count;
  for (const MeasuredSeries& series : table.series) count.Add(series);
  fault.Update(count.CheckSendable());

  v1::ReadTableResponse response;
  const std::vector<Column> columns = ColumnsOf(model, values);
  for (const int column : measurable.columns) {
    *response.add_candidates() = ToMessage(columns[column]);
  }
  *response.mutable_reading() = fit_internal::ReadingOf(given.name, table);
  if (!fault.ok()) {
    std::optional<Diagnostic> diagnostic = DiagnosticOf(fault);
    if (!diagnostic) return fault;
    diagnostic->place.file_name = given.name;
    *response.mutable_fault() = ToMessage(*diagnostic);
    return response;
  }
  ATWOOD_RETURN_IF_ERROR(count.Hold(context.meter));
  for (const MeasuredSeries& series : table.series) {
    *response.mutable_reading()->add_series() = fit_internal::SeriesOf(
        columns[measurable.columns[series.candidate]], series, /*with_numbers=*/true);
  }
  return response;
}

}  // namespace atwood::server
