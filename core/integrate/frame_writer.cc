#include "core/integrate/frame_writer.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace atwood::integrate_internal {

FrameWriter::FrameWriter(const Model& model, Values values, const Start& start, const Plan& plan,
                         Trajectory& trajectory)
    : model_(model),
      values_(std::move(values)),
      plan_(plan),
      trajectory_(trajectory),
      dynamics_(trajectory.dynamics()),
      tracker_(dynamics_.program().constrained() ? trajectory.tracker() : nullptr),
      initial_rates_(start.rates),
      clock_(plan.frame_interval, plan.end_time),
      queue_(dynamics_.size()),
      energies_(dynamics_.machine()[dynamics_.program().columns.results].data()),
      sources_{&dynamics_.time()} {
  const Program& program = dynamics_.program();
  for (const Block block :
       {program.state.Part(0, program.coordinates), program.rates, program.columns.results}) {
    for (const Lanes& values : dynamics_.machine()[block]) {
      sources_.push_back(&values);
      if (&values == energies_) sources_.push_back(&energy_drifts_);
    }
  }
}

std::optional<Ending> FrameWriter::WriteDue(double offset, double horizon, Batch& batch) {
  // With constraints each frame goes alone, since which of them act can depend on it.
  const int room = std::min(tracker_ != nullptr ? 1 : kLanes, batch.capacity - batch.size());
  Lanes times;
  int count = 0;
  FrameClock ahead = clock_;
  for (; count < room && IsDue(ahead, offset) && !(ahead.next() > horizon); Skip(ahead, 1)) {
    times[count++] = ahead.next();
  }
  if (count == 0) return std::nullopt;
  if (Lanes loaded = times; const int done = trajectory_.LookAtMany(loaded, count)) {
    Skip(clock_, done);
    return Append(done, batch);
  }
  // Where only the first needs a step of its own, the rest can still go together.
  if (trajectory_.stepper().can_refine()) count = 1;
  for (int k = 0; k < count; ++k) {
    if (auto failure = trajectory_.LookAt(times[k], trajectory_.step().start.Until(times[k]))) {
      return Flush(batch).value_or(*failure);
    }
    Queue(trajectory_.inside());
    Skip(clock_, 1);
  }
  return Flush(batch);
}

std::optional<Ending> FrameWriter::WriteLast(double time, double offset, Batch& batch) {
  if (auto failure = trajectory_.LookAt(time, offset)) return failure;
  Queue(trajectory_.inside());
  return Flush(batch);
}

void FrameWriter::VisitPortable(Archive& archive) {
  int64_t frames = frames_;
  archive.Count(frames);
  archive.Number(last_time_);
  if (!archive.reading()) return;
  // A fresh Follower has given its first frame, even if the run that it joins has not.
  frames_ = std::max(frames_, frames);
  clock_.Seek(frames_);
}

void FrameWriter::Queue(const State& state) {
  queue_.Push(state);
  if (tracker_ == nullptr) return;
  tracker_->Measure(state);
  if (tracker_->constraints().can_be_flat()) tracker_->constraints().RelaxDependent();
}

void FrameWriter::Evaluate() {
  dynamics_.Observe(dynamics_.program().columns);
  if (tracker_ != nullptr) tracker_->constraints().RestoreDependent();
}

inline bool FrameWriter::FillRow(int lane, double* row) {
  energy_drifts_[lane] = trajectory_.monitor().Measure(0, (*energies_)[lane], lane);
  bool is_finite = true;
  for (const Lanes* source : sources_) {
    const double value = (*source)[lane];
    is_finite &= std::isfinite(value);
    *row++ = value + 0.0;  // Turns -0 into 0.
  }
  return is_finite;
}

Ending FrameWriter::Undefined(int lane) {
  const auto is_finite = [&](const Lanes* source) { return std::isfinite((*source)[lane]); };
  undefined_column_ = std::ranges::find_if_not(sources_, is_finite) - sources_.begin();
  return {Outcome::kSingularity, dynamics_.time()[lane],
          Quoted(undefined_column().name) + " is no longer a finite number"};
}

std::optional<Ending> FrameWriter::Flush(Batch& batch) {
  return queue_.size() == 0 ? std::nullopt : Append(queue_.Unload(dynamics_), batch);
}

std::optional<Ending> FrameWriter::Append(int count, Batch& batch) {
  Evaluate();
  dynamics_.machine().Charge(static_cast<int64_t>(count * sources_.size()));
  const int invariants = batch.invariant_drifts.width();
  for (int lane = 0; lane < count; ++lane) {
    double* const row = batch.frames.AddRow();
    if (!FillRow(lane, row)) {
      batch.frames.DropRow();
      return Undefined(lane);
    }
    // The first frame shows the rates as they were given, not as they come back from the momenta.
    if (frames_ == 0) std::ranges::copy(initial_rates_, &row[1 + initial_rates_.size()]);
    double* const drifts = batch.invariant_drifts.AddRow();
    for (int i = 0; i < invariants; ++i) {
      drifts[i] = trajectory_.monitor().Measure(i + 1, row[sources_.size() - invariants + i], lane);
    }
    ++frames_;
    last_time_ = row[0];
  }
  return std::nullopt;
}

std::optional<Ending> FrameWriter::WriteRow(const State& state, Table& table) {
  Queue(state);
  queue_.Unload(dynamics_);
  Evaluate();
  table.Clear();
  return FillRow(0, table.AddRow()) ? std::nullopt : std::optional(Undefined(0));
}

}  // namespace atwood::integrate_internal
