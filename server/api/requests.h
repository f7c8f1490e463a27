// The parts of a request, in the core's terms. A fault gives INVALID_ARGUMENT with a Diagnostic.

#ifndef ATWOOD_SERVER_API_REQUESTS_H_
#define ATWOOD_SERVER_API_REQUESTS_H_

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "atwood/v1/simulation.pb.h"
#include "core/integrate/options.h"
#include "core/model/model.h"
#include "core/model/values.h"

namespace atwood::server {

// Enough to set everything that the largest model has.
inline constexpr int kMaxSettings = 1024;
// For all names and values together, which are parsed as a model's text is.
inline constexpr int kMaxSettingsBytes = kMaxModelBytes;

absl::StatusOr<Values> ValuesOf(const Model& model, absl::string_view preset,
                                const google::protobuf::RepeatedPtrField<v1::Setting>& settings);

// Checks only that the method is known. The numbers are for Run::Start to judge.
absl::StatusOr<RunOptions> OptionsOf(const v1::SimulateRequest& request);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_REQUESTS_H_
