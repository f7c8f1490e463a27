#include "server/api/lyapunov_estimation.h"

#include <string>

#include "core/formula/diagnostic.h"
#include "server/api/messages.h"
#include "server/api/outcomes.h"
#include "server/api/requests.h"

namespace atwood::server {
namespace {

// Half a batch, because the slice that reaches this number may bring as many again.
constexpr size_t kEnoughEstimates = kBatchBytes / sizeof(LyapunovEstimate) / 2;

}  // namespace

LyapunovEstimation::LyapunovEstimation(const v1::EstimateLyapunovRequest& request, Systems& systems,
                                       Metrics& metrics)
    : request_(request), systems_(systems), metrics_(metrics), timer_(metrics) {}

LyapunovEstimation::~LyapunovEstimation() {
  if (run_) CountAbandonedRun(metrics_, run_->motion().run().summary());
}

absl::StatusOr<Yield> LyapunovEstimation::Advance() {
  if (!run_) return Start();
  return run_->finished() ? Summarize(*run_) : Integrate(*run_);
}

absl::StatusOr<Yield> LyapunovEstimation::Start() {
  ATWOOD_ASSIGN_OR_RETURN(RunOptions options, OptionsOf(request_.integrator(), request_));
  if (request_.has_report_interval()) options.frame_interval = request_.report_interval();
  ATWOOD_ASSIGN_OR_RETURN(const auto system, systems_.Get(request_.model()));
  ATWOOD_ASSIGN_OR_RETURN(const Values values,
                          ValuesOf(system->model(), request_.preset(), request_.settings()));
  ATWOOD_ASSIGN_OR_RETURN(run_, LyapunovRun::Start(system, values, options));

  const Plan& plan = run_->motion().run().plan();
  v1::LyapunovHeader& header = *message_.mutable_header();
  header.set_title(system->model().title);
  *header.mutable_integrator() = ToMessage(plan);
  header.set_end_time(plan.end_time);
  header.set_report_interval(plan.frame_interval);
  for (const std::string& notice : plan.notices) header.add_notices(notice);
  return Yield::kMessage;
}

Yield LyapunovEstimation::Integrate(LyapunovRun& run) {
  timer_.Time([&] { run.Advance(kWorkPerSlice, estimates_); });
  const bool full = estimates_.size() >= kEnoughEstimates;
  if (!pace_.Due(!estimates_.empty()) && !full && !run.finished()) return Yield::kNothingYet;

  v1::LyapunovBatch& batch = *message_.mutable_batch();
  batch.Clear();
  for (const LyapunovEstimate& estimate : estimates_) {
    batch.add_times(estimate.time);
    batch.add_exponents(estimate.exponent);
  }
  batch.set_time_reached(run.motion().run().time());
  pace_.Sent(!estimates_.empty());
  estimates_.clear();
  return Yield::kMessage;
}

Yield LyapunovEstimation::Summarize(const LyapunovRun& run) {
  const Summary summary = run.motion().run().summary();
  v1::LyapunovSummary& message = *message_.mutable_summary();
  if (const auto exponent = run.exponent()) message.set_exponent(*exponent);
  if (const auto uncertainty = run.uncertainty()) message.set_uncertainty(*uncertainty);
  *message.mutable_run() = ToMessage(summary);
  message.mutable_run()->clear_frames();  // Those that the estimate read are not sent.
  message.mutable_run()->set_compute_seconds(timer_.seconds());
  CountRun(metrics_, summary);
  run_.reset();
  return Yield::kLastMessage;
}

}  // namespace atwood::server
