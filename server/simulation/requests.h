// Converts the parts of a request to the core's types. A fault gives INVALID_ARGUMENT with a
// Diagnostic.

#ifndef ATWOOD_SERVER_SIMULATION_REQUESTS_H_
#define ATWOOD_SERVER_SIMULATION_REQUESTS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/sweep.pb.h"
#include "base/diagnostic.h"
#include "core/analysis/sweep/grid.h"
#include "core/integrate/state/options.h"
#include "core/model/model.h"
#include "core/model/values.h"

namespace atwood::server {

absl::StatusOr<std::vector<Setting>> SettingsOf(
    const google::protobuf::RepeatedPtrField<v1::Setting>& settings);

// The model's values, with the request's preset and settings applied.
template <typename Request>
absl::StatusOr<Values> ValuesOf(const Model& model, const Request& request) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<Setting> settings, SettingsOf(request.settings()));
  return ResolveValues(model, request.preset(), settings);
}

// Checks only their size in bytes. The rest is for Grid::Make to judge.
absl::StatusOr<std::vector<AxisRequest>> AxesOf(
    const google::protobuf::RepeatedPtrField<v1::Axis>& axes);

// Checks only that the method is known. The numbers are for Run::Start to judge.
absl::StatusOr<RunOptions> OptionsOf(const v1::Integrator& integrator);

// The same, with the end time of any request that has one.
template <typename Request>
absl::StatusOr<RunOptions> OptionsOf(const v1::Integrator& integrator, const Request& request) {
  absl::StatusOr<RunOptions> options = OptionsOf(integrator);
  if (options.ok() && request.has_end_time()) options->end_time = request.end_time();
  return options;
}

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_SIMULATION_REQUESTS_H_
