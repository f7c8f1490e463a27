// The time that one call spends integrating.

#ifndef ATWOOD_SERVER_METRICS_COMPUTE_TIMER_H_
#define ATWOOD_SERVER_METRICS_COMPUTE_TIMER_H_

#include <atomic>

#include "absl/time/time.h"
#include "server/metrics/metrics.h"
#include "server/metrics/stopwatch.h"

namespace atwood::server {

// Thread-safe: slices that run side by side are summed.
class ComputeTimer {
 public:
  explicit ComputeTimer(Metrics& metrics) : metrics_(metrics) {}

  // Calls `slice`, and counts its time both here and in the metrics.
  template <typename Slice>
  void Time(const Slice& slice) {
    const Stopwatch stopwatch;
    slice();
    const absl::Duration elapsed = stopwatch.elapsed();
    seconds_ += absl::ToDoubleSeconds(elapsed);
    metrics_.SliceComputed(elapsed);
  }

  double seconds() const { return seconds_; }

 private:
  Metrics& metrics_;
  std::atomic<double> seconds_ = 0;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_METRICS_COMPUTE_TIMER_H_
