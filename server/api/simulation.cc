#include "server/api/simulation.h"

#include <algorithm>
#include <string>
#include <utility>

#include "core/formula/diagnostic.h"
#include "server/api/messages.h"
#include "server/api/outcomes.h"
#include "server/api/requests.h"

namespace atwood::server {
namespace {

// How many frames or events, whichever are larger, fit in kBatchBytes.
int BatchCapacity(const Model& model, size_t columns) {
  constexpr size_t kEventOverheadBytes = 24;  // Its time, kind and direction, and their tags.
  size_t extra_bytes = sizeof(double) * model.invariants.size();
  for (const Crossing& event : model.events) {
    extra_bytes = std::max(extra_bytes, event.name.size() + kEventOverheadBytes);
  }
  for (const Constraint& constraint : model.constraints) {
    if (constraint.kind != ConstraintKind::kInequality) continue;
    // The columns before the event, and its impulse.
    const size_t more = sizeof(double) * (columns + 2);
    extra_bytes = std::max(extra_bytes, constraint.name.size() + kEventOverheadBytes + more);
  }
  return std::max(1, static_cast<int>(kBatchBytes / (sizeof(double) * columns + extra_bytes)));
}

v1::Header HeaderOf(const Model& model, const Values& values, const Run& run) {
  v1::Header header;
  header.set_title(model.title);
  for (const Column& column : run.columns()) *header.add_columns() = ToMessage(column);
  for (const Quantity& value : values.parameters) *header.add_parameters() = ToMessage(value);
  *header.mutable_integrator() = ToMessage(run.plan());
  header.set_end_time(run.plan().end_time);
  header.set_frame_interval(run.plan().frame_interval);
  const Summary at_start = run.summary();
  for (const Drift& drift : at_start.drifts) *header.add_drifts() = ToMessage(drift);
  for (const std::string& notice : run.plan().notices) header.add_notices(notice);
  return header;
}

v1::Trust TrustOf(const TrustMonitor& monitor, double tolerance) {
  v1::Trust trust;
  trust.set_tolerance(tolerance);
  trust.set_trusted_until(monitor.trusted_until());
  trust.set_exceeded(monitor.exceeded());
  trust.set_error(monitor.error());
  return trust;
}

}  // namespace

Simulation::Simulation(const v1::SimulateRequest& request, Systems& systems, Metrics& metrics)
    : request_(request), systems_(systems), metrics_(metrics), timer_(metrics) {}

Simulation::~Simulation() {
  if (run_) CountAbandonedRun(metrics_, run_->summary());
}

absl::StatusOr<Yield> Simulation::Advance() {
  if (!run_) return Start();
  return run_->finished() && !trust_lags_ ? Summarize(*run_) : Integrate(*run_, *batch_);
}

absl::StatusOr<Yield> Simulation::Start() {
  ATWOOD_ASSIGN_OR_RETURN(RunOptions options, OptionsOf(request_.integrator(), request_));
  if (request_.has_frame_interval()) options.frame_interval = request_.frame_interval();
  ATWOOD_ASSIGN_OR_RETURN(const auto system, systems_.Get(request_.model()));
  const Model& model = system->model();
  ATWOOD_ASSIGN_OR_RETURN(const Values values,
                          ValuesOf(model, request_.preset(), request_.settings()));
  ATWOOD_ASSIGN_OR_RETURN(Run run, Run::Start(system, values, options));
  if (request_.has_trust_tolerance()) {
    ATWOOD_ASSIGN_OR_RETURN(
        trust_, TrustMonitor::Start(system, values, options, request_.trust_tolerance()));
  }
  batch_ = run.NewBatch(BatchCapacity(model, run.columns().size() + (trust_ ? 1 : 0)));
  *message_.mutable_header() = HeaderOf(model, values, run);
  run_ = std::move(run);
  return Yield::kMessage;
}

Yield Simulation::Integrate(Run& run, Batch& batch) {
  timer_.Time([&] {
    if (!trust_lags_) run.Advance(kWorkPerSlice, batch);
    if (trust_) trust_lags_ = !trust_->CatchUp(run, batch.frames, kWorkPerSlice, errors_);
  });
  if (trust_lags_) {
    // The frames wait for their errors, but the reader should still see that work goes on.
    return pace_.Due(/*has_results=*/false) ? Send(run.NewBatch(1), {}) : Yield::kNothingYet;
  }

  time_reached_ = run.time();
  if (!pace_.Due(batch.size() > 0) && !batch.full() && !run.finished()) return Yield::kNothingYet;
  const Yield yield = Send(batch, errors_);
  batch.Clear();
  errors_.clear();
  return yield;
}

Yield Simulation::Send(const Batch& batch, absl::Span<const double> errors) {
  v1::Batch& message = *message_.mutable_batch();
  WriteBatch(batch, time_reached_, message);
  message.mutable_errors()->Add(errors.begin(), errors.end());
  if (trust_) *message.mutable_trust() = TrustOf(*trust_, request_.trust_tolerance());
  metrics_.FramesProduced(batch.frames.rows());
  pace_.Sent(batch.size() > 0);
  return Yield::kMessage;
}

Yield Simulation::Summarize(const Run& run) {
  const Summary summary = run.summary();
  v1::Summary& message = *message_.mutable_summary();
  message = ToMessage(summary);
  message.set_compute_seconds(timer_.seconds());
  if (trust_) *message.mutable_trust() = TrustOf(*trust_, request_.trust_tolerance());
  CountRun(metrics_, summary);
  run_.reset();
  return Yield::kLastMessage;
}

}  // namespace atwood::server
