#include "server/api/requests.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "core/formula/diagnostic.h"

namespace atwood::server {
namespace {

absl::StatusOr<Method> MethodOf(v1::Method method) {
  switch (method) {
    case v1::METHOD_UNSPECIFIED:
    case v1::METHOD_AUTO:
      return Method::kAuto;
    case v1::METHOD_GLRK4:
      return Method::kGlrk4;
    case v1::METHOD_GAUSS:
      return Method::kGauss;
    case v1::METHOD_EULER:
      return Method::kEuler;
    case v1::METHOD_SYMPLECTIC_EULER:
      return Method::kSymplecticEuler;
    case v1::METHOD_VERLET:
      return Method::kVerlet;
    case v1::METHOD_RK4:
      return Method::kRk4;
    default:
      return BadInput({}, absl::StrCat("unknown method number ", method, " in `integrator.method`"),
                      "the client may be newer than this server");
  }
}

}  // namespace

absl::StatusOr<Values> ValuesOf(const Model& model, absl::string_view preset,
                                const google::protobuf::RepeatedPtrField<v1::Setting>& settings) {
  if (settings.size() > kMaxSettings) {
    return BadInput({}, absl::StrCat("the request has ", settings.size(),
                                     " settings, and the limit is ", kMaxSettings));
  }
  std::vector<Setting> written;
  size_t bytes = 0;
  for (const v1::Setting& setting : settings) {
    written.push_back({.name = setting.name(), .value = setting.value()});
    bytes += setting.name().size() + setting.value().size();
  }
  if (bytes > kMaxSettingsBytes) {
    return BadInput({}, absl::StrCat("the settings have ", bytes, " bytes, and the limit is ",
                                     kMaxSettingsBytes));
  }
  return ResolveValues(model, preset, written);
}

absl::StatusOr<RunOptions> OptionsOf(const v1::SimulateRequest& request) {
  const v1::Integrator& integrator = request.integrator();
  RunOptions options;
  ATWOOD_ASSIGN_OR_RETURN(options.method, MethodOf(integrator.method()));
  if (integrator.has_stages()) options.stages = integrator.stages();
  if (integrator.has_step()) options.step = integrator.step();
  if (integrator.has_tolerance()) options.tolerance = integrator.tolerance();
  if (request.has_end_time()) options.end_time = request.end_time();
  if (request.has_frame_interval()) options.frame_interval = request.frame_interval();
  return options;
}

}  // namespace atwood::server
