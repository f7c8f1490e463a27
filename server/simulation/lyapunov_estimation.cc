// EstimateLyapunov: the running estimate of the largest Lyapunov exponent.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "core/analysis/lyapunov/lyapunov.h"
#include "server/simulation/calls.h"
#include "server/simulation/outcomes.h"
#include "server/simulation/requests.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace simulation_internal {
namespace {

// Half a batch, because the slice that reaches this number may bring as many again.
constexpr size_t kEnoughEstimates = kBatchBytes / sizeof(LyapunovEstimate) / 2;

class LyapunovEstimation final
    : public SourceOf<v1::EstimateLyapunovRequest, v1::EstimateLyapunovResponse> {
 public:
  using SourceOf::SourceOf;
  ~LyapunovEstimation() override {
    if (run_) CountAbandonedRun(context_.metrics, run_->motion().run().summary(), steps_elsewhere_);
  }

  absl::StatusOr<Yield> Advance() override;

 private:
  absl::StatusOr<Yield> Start();
  Yield Deliver(const LyapunovRun& run);
  Yield Summarize(const LyapunovRun& run, const std::optional<std::string>& budget_spent);

  std::optional<LyapunovRun> run_;  // From the header until the summary.
  int64_t steps_elsewhere_ = 0;     // Before the stream was resumed here.
  std::vector<LyapunovEstimate> estimates_;
};

absl::StatusOr<Yield> LyapunovEstimation::Advance() {
  if (!run_) return Start();
  if (run_->finished()) return Summarize(*run_, std::nullopt);
  if (const std::optional<std::string> quota = context_.meter.Exhausted()) {
    return estimates_.empty() ? Summarize(*run_, quota) : Deliver(*run_);
  }
  run_->Advance(kWorkPerSlice, estimates_);
  const bool full = estimates_.size() >= kEnoughEstimates;
  if (!pace_.Due(!estimates_.empty()) && !full && !run_->finished()) return Yield::kNothingYet;
  return Deliver(*run_);
}

absl::StatusOr<Yield> LyapunovEstimation::Start() {
  ATWOOD_ASSIGN_OR_RETURN(RunOptions options, OptionsOf(request_.integrator(), request_));
  if (request_.has_report_interval()) options.frame_interval = request_.report_interval();
  const auto& system = context_.system;
  ATWOOD_ASSIGN_OR_RETURN(const Values values, ValuesOf(system->model(), request_));
  ATWOOD_ASSIGN_OR_RETURN(LyapunovRun run, LyapunovRun::Start(system, values, options));
  if (const Checkpoint* checkpoint = context_.resumption.from()) {
    ATWOOD_RETURN_IF_ERROR(Load(checkpoint->motion(), context_.resumption.fidelity(), run));
    steps_elsewhere_ = run.motion().run().summary().steps;
  }

  const Plan& plan = run.motion().run().plan();
  v1::LyapunovHeader& header = *message_.mutable_header();
  header.set_title(system->model().title);
  *header.mutable_integrator() = ToMessage(plan);
  header.set_end_time(plan.end_time);
  header.set_report_interval(plan.frame_interval);
  for (const std::string& notice : plan.notices) header.add_notices(notice);
  context_.resumption.AddNotice(header);
  run_ = std::move(run);
  return Yield::kMessage;
}

Yield LyapunovEstimation::Deliver(const LyapunovRun& run) {
  context_.meter.Charge({.frames = static_cast<double>(estimates_.size())});
  v1::LyapunovBatch& batch = *message_.mutable_batch();
  batch.Clear();
  for (const LyapunovEstimate& estimate : estimates_) {
    batch.add_times(estimate.time);
    batch.add_exponents(estimate.exponent);
  }
  batch.set_time_reached(run.motion().run().time());
  Checkpoint checkpoint;
  Store(run.Save(), *checkpoint.mutable_motion());
  batch.set_checkpoint(context_.resumption.Seal(std::move(checkpoint)));
  pace_.Sent(!estimates_.empty());
  estimates_.clear();
  return Yield::kMessage;
}

Yield LyapunovEstimation::Summarize(const LyapunovRun& run,
                                    const std::optional<std::string>& budget_spent) {
  v1::LyapunovSummary& message = *message_.mutable_summary();
  if (const auto exponent = run.exponent()) message.set_exponent(*exponent);
  if (const auto uncertainty = run.uncertainty()) message.set_uncertainty(*uncertainty);
  message.set_differs_from_zero(run.differs_from_zero());
  const Run& motion = run.motion().run();
  *message.mutable_run() =
      Conclude(context_, motion.summary(), steps_elsewhere_, budget_spent, motion.time());
  message.mutable_run()->clear_frames();  // Those that the estimate read are not sent.
  run_.reset();
  return Yield::kLastMessage;
}

}  // namespace

}  // namespace simulation_internal

std::unique_ptr<Source> EstimateLyapunov(const v1::EstimateLyapunovRequest& request,
                                         const CallContext& context) {
  return std::make_unique<simulation_internal::LyapunovEstimation>(request, context);
}

}  // namespace atwood::server
