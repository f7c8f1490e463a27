// The messages of one EstimateLyapunov stream, made a slice of work at a time.

#ifndef ATWOOD_SERVER_API_LYAPUNOV_ESTIMATION_H_
#define ATWOOD_SERVER_API_LYAPUNOV_ESTIMATION_H_

#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/analysis.pb.h"
#include "core/analysis/lyapunov.h"
#include "server/api/pace.h"
#include "server/api/systems.h"
#include "server/metrics/compute_timer.h"
#include "server/metrics/metrics.h"

namespace atwood::server {

// Has the contract of Simulation.
class LyapunovEstimation {
 public:
  LyapunovEstimation(const v1::EstimateLyapunovRequest& request, Systems& systems,
                     Metrics& metrics);
  LyapunovEstimation(const LyapunovEstimation&) = delete;
  LyapunovEstimation& operator=(const LyapunovEstimation&) = delete;
  ~LyapunovEstimation();

  absl::StatusOr<Yield> Advance();
  const v1::EstimateLyapunovResponse& message() const { return message_; }

 private:
  absl::StatusOr<Yield> Start();
  Yield Integrate(LyapunovRun& run);
  Yield Summarize(const LyapunovRun& run);

  const v1::EstimateLyapunovRequest& request_;
  Systems& systems_;
  Metrics& metrics_;

  std::optional<LyapunovRun> run_;  // From the header until the summary.
  std::vector<LyapunovEstimate> estimates_;
  v1::EstimateLyapunovResponse message_;
  Pace pace_;
  ComputeTimer timer_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_LYAPUNOV_ESTIMATION_H_
