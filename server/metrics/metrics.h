// What the server counts, and the HTTP port from which Prometheus collects it.

#ifndef ATWOOD_SERVER_METRICS_METRICS_H_
#define ATWOOD_SERVER_METRICS_METRICS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace atwood::server {

// Every string here becomes a label, and each new label is a time series that lives for ever. So
// pass only words from fixed sets, and nothing from a request. Thread-safe, except for Serve.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Serves /metrics on "HOST:PORT" for as long as this object lives. Returns the bound port.
  absl::StatusOr<int> Serve(const std::string& address);

  void CallStarted(absl::string_view method);
  void CallEnded(absl::string_view method, absl::StatusCode code, absl::Duration elapsed);
  void ModelCompiled(absl::string_view source);
  void SliceComputed(absl::Duration elapsed);
  void FramesProduced(int64_t frames);
  // A run that could not start has no drift.
  void RunEnded(absl::string_view outcome, int64_t steps, std::optional<double> energy_drift);

 private:
  struct Instruments;
  std::unique_ptr<Instruments> instruments_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_METRICS_METRICS_H_
