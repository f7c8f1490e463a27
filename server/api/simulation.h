// The messages of one Simulate stream, made a slice of work at a time.

#ifndef ATWOOD_SERVER_API_SIMULATION_H_
#define ATWOOD_SERVER_API_SIMULATION_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "atwood/v1/simulation.pb.h"
#include "core/analysis/trust.h"
#include "core/integrate/results.h"
#include "core/integrate/run.h"
#include "server/api/pace.h"
#include "server/api/systems.h"
#include "server/metrics/compute_timer.h"
#include "server/metrics/metrics.h"

namespace atwood::server {

// Holds one batch, however long the run. Not thread-safe, but it may pass from one thread to
// another between calls.
class Simulation {
 public:
  // Does no work. All three must outlive this object.
  Simulation(const v1::SimulateRequest& request, Systems& systems, Metrics& metrics);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  // The first call compiles the model and yields the header, or refuses the request. Each later one
  // takes a few milliseconds. Must not be called again after an error or kLastMessage.
  absl::StatusOr<Yield> Advance();

  // What the last call to Advance yielded.
  const v1::SimulateResponse& message() const { return message_; }

 private:
  absl::StatusOr<Yield> Start();
  Yield Integrate(Run& run, Batch& batch);
  Yield Send(const Batch& batch, absl::Span<const double> errors);
  Yield Summarize(const Run& run);

  const v1::SimulateRequest& request_;
  Systems& systems_;
  Metrics& metrics_;

  std::optional<Run> run_;  // From the header until the summary.
  std::optional<Batch> batch_;
  double time_reached_ = 0;

  std::optional<TrustMonitor> trust_;
  std::vector<double> errors_;  // Of the frames in the batch.
  bool trust_lags_ = false;     // The run then waits for it.

  v1::SimulateResponse message_;
  Pace pace_;
  ComputeTimer timer_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_SIMULATION_H_
