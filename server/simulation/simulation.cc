// Simulate: the frames and events of one run.

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "core/analysis/trust/trust.h"
#include "core/integrate/run.h"
#include "server/simulation/calls.h"
#include "server/simulation/drawing.h"
#include "server/simulation/outcomes.h"
#include "server/simulation/requests.h"
#include "server/simulation/stream_clock.h"
#include "server/work/messages.h"

namespace atwood::server {
namespace simulation_internal {
namespace {

// How many frames or events, whichever are larger, fit in kBatchBytes.
int BatchCapacity(const Model& model, const Run& run, size_t columns) {
  constexpr size_t kEventOverheadBytes = 24;  // Its time, kind and direction, and their tags.
  size_t extra_bytes = sizeof(double) * model.invariants.size();
  const Summary summary = run.summary();
  for (const EventCount& event : summary.event_counts) {
    // The columns before the event, and its impulse.
    const size_t more = event.kind == EventKind::kCrossing ? 0 : sizeof(double) * (columns + 2);
    extra_bytes = std::max(extra_bytes, event.name.size() + kEventOverheadBytes + more);
  }
  return std::max(1, static_cast<int>(kBatchBytes / (sizeof(double) * columns + extra_bytes)));
}

// A beat's frames and some events. A thousand streams should not each hold room for more.
int PacedCapacity(double speed, const Plan& plan, int most) {
  constexpr double kRoomForEvents = 32;
  const double frames = speed * Seconds(StreamClock::kBeat).count() / plan.frame_interval;
  return frames + kRoomForEvents < most ? static_cast<int>(frames + kRoomForEvents) : most;
}

// With its series a batch keeps its size in bytes, and is drawn in about the time of a slice.
int DrawnCapacity(const Sketch& sketch, int plain) {
  constexpr int kOperationsInSlice = 200'000;
  const size_t row_bytes = kBatchBytes / plain + sizeof(double) * sketch.series();
  return std::max(
      1, std::min(static_cast<int>(kBatchBytes / row_bytes), kOperationsInSlice / sketch.cost()));
}

absl::Status CheckSpeed(double speed) {
  if (speed > 0 && std::isfinite(speed)) return absl::OkStatus();
  return BadInput({}, "the speed must be a finite number greater than zero", "1 is real time");
}

// A run's own time is that of the start of its step, which its results may be beyond.
double TimeReached(const Run& run, const Batch& batch,
                   const std::optional<StreamClock>& stream_clock) {
  if (stream_clock && run.held()) return std::min(stream_clock->horizon(), run.plan().end_time);
  double time = run.time();
  if (batch.frames.rows() > 0) time = std::max(time, batch.frames.row(batch.frames.rows() - 1)[0]);
  return batch.events.empty() ? time : std::max(time, batch.events.back().time);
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

// Holds one batch, however long the run.
class Simulation final : public SourceOf<v1::SimulateRequest, v1::SimulateResponse> {
 public:
  using SourceOf::SourceOf;
  ~Simulation() override {
    if (run_) CountAbandonedRun(context_.metrics, run_->summary(), steps_elsewhere_);
  }

  absl::StatusOr<Yield> Advance() override;
  Clock::time_point next_due() const override { return next_due_; }

 private:
  absl::StatusOr<Yield> Start();
  absl::Status Restore(const Checkpoint& checkpoint, Run& run);
  Yield Integrate(Run& run, Batch& batch);
  Yield Deliver(const Run& run, Batch& batch);
  v1::Batch& Write(const Batch& batch, absl::Span<const double> errors);
  void KeepTime(Run& run, StreamClock& stream_clock);
  Yield Summarize(const Run& run, const std::optional<std::string>& budget_spent);

  std::optional<Run> run_;  // From the header until the summary.
  std::optional<Batch> batch_;
  int capacity_ = 0;
  double time_reached_ = 0;
  int64_t steps_elsewhere_ = 0;  // Before the stream was resumed here.

  std::optional<TrustMonitor> trust_;
  std::vector<double> errors_;  // Of the frames in the batch.
  bool trust_lags_ = false;     // The run then waits for it.

  std::optional<Sketch> sketch_;             // If a drawing was asked for.
  std::optional<StreamClock> stream_clock_;  // If the stream is paced.
  Clock::time_point next_due_;
};

absl::StatusOr<Yield> Simulation::Advance() {
  if (!run_ || !batch_) return Start();
  if (run_->finished() && !trust_lags_) return Summarize(*run_, std::nullopt);
  if (const std::optional<std::string> quota = context_.meter.Exhausted()) {
    // Frames that still wait for their errors are given up.
    return batch_->size() > 0 && !trust_lags_ ? Deliver(*run_, *batch_) : Summarize(*run_, quota);
  }
  return Integrate(*run_, *batch_);
}

absl::StatusOr<Yield> Simulation::Start() {
  ATWOOD_ASSIGN_OR_RETURN(RunOptions options, OptionsOf(request_.integrator(), request_));
  if (request_.has_frame_interval()) options.frame_interval = request_.frame_interval();
  // The names of conserved momenta are part of a derivation.
  options.measures_momenta = context_.may_see_equations;
  if (request_.has_speed()) ATWOOD_RETURN_IF_ERROR(CheckSpeed(request_.speed()));
  const Model& model = context_.system->model();
  ATWOOD_ASSIGN_OR_RETURN(const Values values, ValuesOf(model, request_));
  ATWOOD_ASSIGN_OR_RETURN(Run run, Run::Start(context_.system, values, options));
  if (request_.has_trust_tolerance()) {
    ATWOOD_ASSIGN_OR_RETURN(
        trust_, TrustMonitor::Start(context_.system, values, options, request_.trust_tolerance()));
  }
  *message_.mutable_header() = HeaderOf(model, values, run);
  context_.resumption.AddNotice(*message_.mutable_header());
  if (const Checkpoint* checkpoint = context_.resumption.from()) {
    ATWOOD_RETURN_IF_ERROR(Restore(*checkpoint, run));
  }

  capacity_ = BatchCapacity(model, run, run.columns().size() + (trust_ ? 1 : 0));
  if (request_.draw()) {
    ATWOOD_ASSIGN_OR_RETURN(sketch_, Sketch::Make(model, values));
    *message_.mutable_header()->mutable_drawing() = DrawingOf(*sketch_);
    capacity_ = DrawnCapacity(*sketch_, capacity_);
  }
  if (request_.has_speed()) {
    capacity_ = PacedCapacity(request_.speed(), run.plan(), capacity_);
    stream_clock_.emplace(request_.speed(), time_reached_, Clock::now());
    run.HoldAt(stream_clock_->horizon());
  }
  batch_ = run.NewBatch(capacity_);
  run_ = std::move(run);
  return Yield::kMessage;
}

absl::Status Simulation::Restore(const Checkpoint& checkpoint, Run& run) {
  const Fidelity fidelity = context_.resumption.fidelity();
  ATWOOD_RETURN_IF_ERROR(Load(checkpoint.motion(), fidelity, run));
  if (trust_) ATWOOD_RETURN_IF_ERROR(Load(checkpoint.trust(), fidelity, *trust_, run));
  time_reached_ = checkpoint.time_reached();
  steps_elsewhere_ = run.summary().steps;
  return absl::OkStatus();
}

Yield Simulation::Integrate(Run& run, Batch& batch) {
  if (batch.size() == 0) batch.capacity = context_.meter.Grant(capacity_);
  if (!trust_lags_) run.Advance(kWorkPerSlice, batch);
  if (trust_) trust_lags_ = !trust_->CatchUp(run, batch.frames, kWorkPerSlice, errors_);
  if (trust_lags_) {
    // The frames wait for their errors, but the reader should still see that work goes on.
    if (!pace_.Due(/*has_results=*/false)) return Yield::kNothingYet;
    Write(run.NewBatch(1), {});
    return Yield::kMessage;
  }
  // A paced stream that cannot keep up sends what it has, but no more often than it should.
  const bool due = stream_clock_
                       ? run.held() || (Clock::now() > stream_clock_->beat() + StreamClock::kBeat &&
                                        pace_.Due(/*has_results=*/false))
                       : pace_.Due(batch.size() > 0);
  if (!due && !batch.full() && !run.finished()) return Yield::kNothingYet;

  Deliver(run, batch);
  if (stream_clock_) KeepTime(run, *stream_clock_);
  return Yield::kMessage;
}

Yield Simulation::Deliver(const Run& run, Batch& batch) {
  time_reached_ = std::max(time_reached_, TimeReached(run, batch, stream_clock_));
  context_.meter.Charge({.frames = static_cast<double>(batch.size())});
  context_.metrics.frames->Increment(batch.frames.rows());
  v1::Batch& message = Write(batch, errors_);
  batch.Clear();
  errors_.clear();

  Checkpoint checkpoint;
  Store(run.Save(), *checkpoint.mutable_motion());
  if (trust_) Store(trust_->Save(), *checkpoint.mutable_trust());
  checkpoint.set_time_reached(time_reached_);
  message.set_checkpoint(context_.resumption.Seal(std::move(checkpoint)));
  return Yield::kMessage;
}

v1::Batch& Simulation::Write(const Batch& batch, absl::Span<const double> errors) {
  v1::Batch& message = *message_.mutable_batch();
  WriteBatch(batch, time_reached_, message);
  if (sketch_) WriteSeries(*sketch_, batch.frames, *message.mutable_drawing_series());
  message.mutable_errors()->Add(errors.begin(), errors.end());
  if (trust_) *message.mutable_trust() = TrustOf(*trust_, request_.trust_tolerance());
  pace_.Sent(batch.size() > 0);
  return message;
}

void Simulation::KeepTime(Run& run, StreamClock& stream_clock) {
  if (run.finished()) {
    next_due_ = stream_clock.WhenDue(run.time());
  } else if (run.held()) {
    const Clock::time_point now = Clock::now();
    context_.metrics.lateness_seconds->Observe(Seconds(now - stream_clock.beat()).count());
    stream_clock.Tick(now);
    run.HoldAt(stream_clock.horizon());
    next_due_ = stream_clock.beat();
  }
}

Yield Simulation::Summarize(const Run& run, const std::optional<std::string>& budget_spent) {
  const Summary summary = run.summary();
  v1::Summary& message = *message_.mutable_summary();
  message = Conclude(context_, summary, steps_elsewhere_, budget_spent, time_reached_);
  if (budget_spent) message.set_frames(summary.frames - batch_->frames.rows());
  if (trust_) *message.mutable_trust() = TrustOf(*trust_, request_.trust_tolerance());
  run_.reset();
  return Yield::kLastMessage;
}

}  // namespace

}  // namespace simulation_internal

std::unique_ptr<Source> Simulate(const v1::SimulateRequest& request, const CallContext& context) {
  return std::make_unique<simulation_internal::Simulation>(request, context);
}

}  // namespace atwood::server
