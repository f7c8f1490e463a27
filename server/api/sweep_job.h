// The work and the messages of one Sweep stream.

#ifndef ATWOOD_SERVER_API_SWEEP_JOB_H_
#define ATWOOD_SERVER_API_SWEEP_JOB_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "atwood/v1/sweep.pb.h"
#include "core/analysis/sweep.h"
#include "server/api/outcomes.h"
#include "server/api/systems.h"
#include "server/metrics/compute_timer.h"
#include "server/metrics/metrics.h"

namespace atwood::server {

// After Start, any number of threads may be in NewWorker and Advance while one is in WriteBatch.
class SweepJob {
 public:
  using Worker = Sweep::Worker;
  using Result = v1::SweepPoint;

  // Does no work. All three must outlive this object, which must outlive its workers.
  SweepJob(const v1::SweepRequest& request, Systems& systems, Metrics& metrics);

  // Compiles the model, writes the header and returns the number of runs; or refuses the request.
  absl::StatusOr<int64_t> Start(v1::SweepHeader& header);

  std::unique_ptr<Worker> NewWorker() const { return sweep_->NewWorker(); }
  // Takes a few milliseconds, and passes on what it finds. Returns false once `worker` is done.
  bool Advance(Worker& worker, Worker::Take take, absl::FunctionRef<void(Result)> deliver);

  // Every result must pass through here once, in the order of its delivery, before the summary.
  void WriteBatch(std::vector<Result> results, v1::SweepBatch& batch);
  void WriteSummary(v1::SweepSummary& summary) const;

 private:
  const v1::SweepRequest& request_;
  Systems& systems_;
  Metrics& metrics_;

  std::shared_ptr<const Sweep> sweep_;
  OutcomeTally sent_;
  ComputeTimer timer_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_SWEEP_JOB_H_
