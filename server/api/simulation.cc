#include "server/api/simulation.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "core/formula/diagnostic.h"
#include "server/api/messages.h"
#include "server/api/requests.h"

namespace atwood::server {
namespace {

// Long enough that changing runs costs nothing, and short enough that no one notices the wait.
constexpr int64_t kWorkPerSlice = 2 * kWorkPerMillisecond;

// A stream's cost follows its messages, so a batch is sent when it is full, unless that would keep
// a viewer waiting. Larger batches than this gain no speed, and every open stream holds one.
constexpr size_t kBatchBytes = size_t{64} * 1024;
constexpr absl::Duration kLongestWaitForFrames = absl::Milliseconds(50);
constexpr absl::Duration kProgressInterval = absl::Milliseconds(250);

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

void CountRun(Metrics& metrics, absl::string_view outcome, const Summary& summary) {
  metrics.RunEnded(outcome, summary.steps, summary.drifts.front().maximum);
}

}  // namespace

Simulation::Simulation(const v1::SimulateRequest& request, Systems& systems, Metrics& metrics)
    : request_(request), systems_(systems), metrics_(metrics) {}

Simulation::~Simulation() {
  if (run_) CountRun(metrics_, "abandoned", run_->summary());
}

absl::StatusOr<Simulation::Yield> Simulation::Advance() {
  if (!run_) return Start();
  return run_->finished() ? Summarize(*run_) : Integrate(*run_, *batch_);
}

absl::StatusOr<Simulation::Yield> Simulation::Start() {
  ATWOOD_ASSIGN_OR_RETURN(const RunOptions options, OptionsOf(request_));
  ATWOOD_ASSIGN_OR_RETURN(const auto system, systems_.Get(request_.model()));
  const Model& model = system->model();
  ATWOOD_ASSIGN_OR_RETURN(const Values values,
                          ValuesOf(model, request_.preset(), request_.settings()));
  ATWOOD_ASSIGN_OR_RETURN(run_, Run::Start(system, values, options));
  batch_ = run_->NewBatch(BatchCapacity(model, run_->columns().size()));
  *message_.mutable_header() = HeaderOf(model, values, *run_);
  return Yield::kMessage;
}

Simulation::Yield Simulation::Integrate(Run& run, Batch& batch) {
  const Stopwatch slice;
  run.Advance(kWorkPerSlice, batch);
  const absl::Duration elapsed = slice.elapsed();
  compute_time_ += elapsed;
  metrics_.SliceComputed(elapsed);

  // The first batch goes at once, so that a viewer has something to draw.
  const absl::Duration patience = batch.size() > 0 ? kLongestWaitForFrames : kProgressInterval;
  const bool due = !since_last_batch_ || since_last_batch_->elapsed() >= patience;
  if (!due && !batch.full() && !run.finished()) return Yield::kNothingYet;

  WriteBatch(batch, run.time(), *message_.mutable_batch());
  metrics_.FramesProduced(batch.frames.rows());
  batch.Clear();
  since_last_batch_.emplace();
  return Yield::kMessage;
}

Simulation::Yield Simulation::Summarize(const Run& run) {
  const Summary summary = run.summary();
  v1::Summary& message = *message_.mutable_summary();
  message = ToMessage(summary);
  message.set_compute_seconds(absl::ToDoubleSeconds(compute_time_));
  const std::string& outcome = v1::Outcome_Name(message.outcome());
  CountRun(metrics_, absl::AsciiStrToLower(absl::StripPrefix(outcome, "OUTCOME_")), summary);
  run_.reset();
  return Yield::kLastMessage;
}

}  // namespace atwood::server
