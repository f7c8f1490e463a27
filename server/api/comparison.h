// The messages of one CompareMethods stream, made a slice of work at a time.

#ifndef ATWOOD_SERVER_API_COMPARISON_H_
#define ATWOOD_SERVER_API_COMPARISON_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/analysis.pb.h"
#include "core/integrate/follower.h"
#include "server/api/pace.h"
#include "server/api/systems.h"
#include "server/metrics/compute_timer.h"
#include "server/metrics/metrics.h"

namespace atwood::server {

inline constexpr int kMaxIntegrators = 32;

// Has the contract of Simulation, but that the header takes a slice for each integrator. The runs
// are made in turn, so that they do not disturb one another's timing, and one is held at a time.
class Comparison {
 public:
  Comparison(const v1::CompareMethodsRequest& request, Systems& systems, Metrics& metrics);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;
  ~Comparison();

  absl::StatusOr<Yield> Advance();
  const v1::CompareMethodsResponse& message() const { return message_; }

 private:
  absl::Status Load();
  absl::StatusOr<Follower> StartRun(int index) const;
  absl::StatusOr<Yield> CheckNext();
  absl::StatusOr<Yield> Integrate();

  const v1::CompareMethodsRequest& request_;
  Systems& systems_;
  Metrics& metrics_;

  std::shared_ptr<const System> system_;
  Values values_;
  std::vector<Plan> plans_;  // Of the integrators that have been checked.

  int ended_ = 0;  // Also the index of the run in progress.
  std::optional<Follower> follower_;
  double seconds_before_ = 0;  // Spent on the runs that have ended.

  v1::CompareMethodsResponse message_;
  Pace pace_;
  ComputeTimer timer_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_COMPARISON_H_
