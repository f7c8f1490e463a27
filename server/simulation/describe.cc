// ListModels and DescribeModel.

#include <memory>
#include <string>

#include "base/diagnostic.h"
#include "core/integrate/run.h"
#include "core/model/catalog.h"
#include "server/simulation/calls.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"

namespace atwood::server {

absl::StatusOr<v1::ListModelsResponse> ListModels(const v1::ListModelsRequest& /*request*/,
                                                  const CallContext& context) {
  v1::ListModelsResponse response;
  for (const CatalogFile& file : Catalog()) {
    ATWOOD_ASSIGN_OR_RETURN(const Compiled compiled, context.caches.FromCatalog(file.name));
    const Model& model = compiled.system->model();
    v1::CatalogEntry& entry = *response.add_models();
    entry.set_name(std::string(file.name));
    entry.set_title(model.title);
    entry.set_description(model.description);
    for (const Coordinate& coordinate : model.coordinates) entry.add_coordinates(coordinate.name);
    for (const Preset& preset : model.presets) entry.add_presets(preset.name);
  }
  return response;
}

absl::StatusOr<v1::DescribeModelResponse> DescribeModel(const v1::DescribeModelRequest& request,
                                                        const CallContext& context) {
  const auto& system = context.system;
  const Model& model = system->model();
  ATWOOD_ASSIGN_OR_RETURN(const Values values, ValuesOf(model, request));
  ATWOOD_RETURN_IF_ERROR(CheckStart(system, values));

  v1::DescribeModelResponse response;
  response.set_title(model.title);
  response.set_description(model.description);
  response.set_text(model.text);
  for (const Column& column : ColumnsOf(model, values)) *response.add_columns() = ToMessage(column);
  for (const Quantity& value : values.parameters) *response.add_parameters() = ToMessage(value);
  for (const Quantity& value : values.GivenStart())
    *response.add_initial_values() = ToMessage(value);
  if (values.duration) response.set_duration(*values.duration);
  for (const Preset& preset : model.presets) *response.add_presets() = ToMessage(preset);
  for (const Stop& stop : model.stops) response.add_stops(stop.name);
  for (const Crossing& event : model.events) response.add_events(event.name);
  for (const auto& size : model.sizes) response.add_sizes(size.first);
  response.set_derivation_withheld(!context.may_see_equations);
  if (context.may_see_equations && !request.skip_derivation()) {
    *response.mutable_derivation() = ToMessage(Derive(model));
  }
  return response;
}

}  // namespace atwood::server
