// FindModes: an equilibrium and its normal modes.

#include <string>

#include "base/diagnostic.h"
#include "core/analysis/modes/modes.h"
#include "core/model/columns.h"
#include "server/simulation/calls.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace {

static_assert(ToEnum<v1::Stability>(Stability::kUnstable) == v1::STABILITY_UNSTABLE);

v1::Mode ModeOf(const Mode& mode) {
  v1::Mode message;
  message.set_angular_frequency(mode.angular_frequency);
  message.set_growth_rate(mode.growth_rate);
  message.mutable_shape()->Add(mode.shape.begin(), mode.shape.end());
  message.mutable_phases()->Add(mode.phases.begin(), mode.phases.end());
  message.set_stability(ToEnum<v1::Stability>(mode.stability));
  return message;
}

}  // namespace

absl::StatusOr<v1::FindModesResponse> FindModes(const v1::FindModesRequest& request,
                                                const CallContext& context) {
  const auto& system = context.system;
  ATWOOD_ASSIGN_OR_RETURN(const Values values, ValuesOf(system->model(), request));
  ATWOOD_ASSIGN_OR_RETURN(const Modes modes, atwood::FindModes(system, values));

  v1::FindModesResponse response;
  response.set_title(system->model().title);
  for (const Quantity& value : modes.equilibrium) *response.add_equilibrium() = ToMessage(value);
  for (const Quantity& force : modes.constraint_forces) {
    *response.add_constraint_forces() = ToMessage(force);
  }
  response.set_energy(modes.energy);
  for (const Column& column : ColumnsOf(system->model(), values)) {
    if (column.kind == ColumnKind::kEnergy) response.set_energy_unit(column.unit);
  }
  response.set_stability(ToEnum<v1::Stability>(modes.stability));
  for (const Mode& mode : modes.modes) *response.add_modes() = ModeOf(mode);
  for (const std::string& notice : modes.notices) response.add_notices(notice);
  return response;
}

}  // namespace atwood::server
