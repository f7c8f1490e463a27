// The work and the messages of one TraceSection stream.

#ifndef ATWOOD_SERVER_API_SECTION_JOB_H_
#define ATWOOD_SERVER_API_SECTION_JOB_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "atwood/v1/section.pb.h"
#include "core/analysis/section.h"
#include "server/api/outcomes.h"
#include "server/api/systems.h"
#include "server/metrics/compute_timer.h"
#include "server/metrics/metrics.h"

namespace atwood::server {

// For each of the surface, the energy and the name of the rate to adjust.
inline constexpr int kMaxSectionTextBytes = 4096;

// Has the contract of SweepJob.
class SectionJob {
 public:
  using Worker = Section::Worker;
  using Result = v1::SectionBatch;  // With one run of crossings, or one orbit.

  SectionJob(const v1::TraceSectionRequest& request, Systems& systems, Metrics& metrics);

  absl::StatusOr<int64_t> Start(v1::SectionHeader& header);

  std::unique_ptr<Worker> NewWorker() const { return section_->NewWorker(); }
  bool Advance(Worker& worker, Worker::Take take, absl::FunctionRef<void(Result)> deliver);

  void WriteBatch(std::vector<Result> results, v1::SectionBatch& batch);
  void WriteSummary(v1::SectionSummary& summary) const;

 private:
  const v1::TraceSectionRequest& request_;
  Systems& systems_;
  Metrics& metrics_;

  std::shared_ptr<const Section> section_;
  OutcomeTally sent_;
  int64_t crossings_ = 0;
  ComputeTimer timer_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_SECTION_JOB_H_
