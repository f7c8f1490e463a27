#include "server/simulation/requests.h"

#include <vector>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace {

// Enough to set everything that the largest model has.
constexpr int kMaxSettings = 1024;
// For all names and values together, which are parsed as a model's text is.
constexpr int kMaxSettingsBytes = kMaxModelBytes, kMaxAxesBytes = kMaxModelBytes;

}  // namespace

absl::StatusOr<std::vector<Setting>> SettingsOf(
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
  ATWOOD_RETURN_IF_ERROR(CheckBytes("the settings have", bytes, kMaxSettingsBytes));
  return written;
}

absl::StatusOr<std::vector<AxisRequest>> AxesOf(
    const google::protobuf::RepeatedPtrField<v1::Axis>& axes) {
  size_t bytes = 0;
  for (const v1::Axis& axis : axes) bytes += axis.ByteSizeLong();
  ATWOOD_RETURN_IF_ERROR(CheckBytes("the grid is too large: its axes have", bytes, kMaxAxesBytes));
  std::vector<AxisRequest> requests;
  for (const v1::Axis& axis : axes) {
    AxisRequest& request = requests.emplace_back();
    request.name = axis.name();
    request.list.assign(axis.list().values().begin(), axis.list().values().end());
    if (!axis.has_range()) continue;
    const v1::Range& range = axis.range();
    request.range = {.first = range.first(),
                     .last = range.last(),
                     .count = range.count(),
                     .logarithmic = range.logarithmic()};
  }
  return requests;
}

absl::StatusOr<RunOptions> OptionsOf(const v1::Integrator& integrator) {
  const v1::Method method = integrator.method();
  if (!v1::Method_IsValid(method)) {
    return BadInput({}, absl::StrCat("unknown method number ", method, " in `integrator.method`"),
                    "the client may be newer than this server");
  }
  RunOptions options;
  if (method != v1::METHOD_UNSPECIFIED) options.method = static_cast<Method>(method - 1);
  if (integrator.has_stages()) options.stages = integrator.stages();
  if (integrator.has_step()) options.step = integrator.step();
  if (integrator.has_tolerance()) options.tolerance = integrator.tolerance();
  return options;
}

}  // namespace atwood::server
