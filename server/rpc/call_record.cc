#include "server/rpc/call_record.h"

#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "spdlog/spdlog.h"

namespace atwood::server {
namespace {

// A bounded, quoted string of printable ASCII, which can neither start a line of the log nor drive
// the terminal of whoever reads it.
std::string ForLog(absl::string_view text) {
  constexpr size_t kMaxBytes = 200;
  return absl::StrCat("\"", absl::CHexEscape(text.substr(0, kMaxBytes)), "\"");
}

}  // namespace

CallRecord::CallRecord(Metrics& metrics, absl::string_view method, std::string peer,
                       absl::string_view model)
    : metrics_(metrics), method_(method), peer_(std::move(peer)), model_(ForLog(model)) {
  metrics_.CallStarted(method_);
}

void CallRecord::End(const absl::Status& status) {
  const absl::Duration elapsed = stopwatch_.elapsed();
  spdlog::log(absl::IsInternal(status) ? spdlog::level::err : spdlog::level::info,
              "method={} code={} seconds={:.4f} peer={} model={}{}", std::string(method_),
              absl::StatusCodeToString(status.code()), absl::ToDoubleSeconds(elapsed), peer_,
              model_, status.ok() ? "" : " error=" + ForLog(status.message()));
  metrics_.CallEnded(method_, status.code(), elapsed);
}

}  // namespace atwood::server
