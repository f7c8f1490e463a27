// Writes a run's frames, each at its time, from the step that is open.

#ifndef ATWOOD_CORE_INTEGRATE_FRAME_WRITER_H_
#define ATWOOD_CORE_INTEGRATE_FRAME_WRITER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/integrate/state/frame_clock.h"
#include "core/integrate/trajectory.h"
#include "core/model/columns.h"

namespace atwood::integrate_internal {

// A method that returns an Ending has found no state, or a column that is not finite.
class FrameWriter {
 public:
  // `model`, `plan` and `trajectory` must outlive this, and its dynamics must have all their
  // registers.
  FrameWriter(const Model& model, Values values, const Start& start, const Plan& plan,
              Trajectory& trajectory);

  // Their units are worked out only when asked for, which the runs of a sweep never are.
  const std::vector<Column>& columns() const {
    if (columns_.empty()) columns_ = ColumnsOf(model_, values_);
    return columns_;
  }
  int width() const { return static_cast<int>(sources_.size()); }
  int64_t frames() const { return frames_; }
  // The time of the last frame, which is negative if there is none, and of the next.
  double last_time() const { return last_time_; }
  double next_time() const { return clock_.next(); }
  void SetNextTime(double time) { clock_.Set(time); }
  // Gives a fresh run these times in place of regular ones. They must outlive this.
  void ListTimes(absl::Span<const double> times) {
    listed_ = times;
    Skip(clock_, 0);
  }

  // Whether the next frame is at most `offset` into the step. The one at the end time never is: it
  // must wait until it is known that no stop comes first.
  bool IsDue(double offset) const { return IsDue(clock_, offset); }
  // Appends as many frames as one pass can evaluate, of those due by `offset` and by `horizon`.
  std::optional<Ending> WriteDue(double offset, double horizon, Batch& batch);
  // Appends the last frame of a run.
  std::optional<Ending> WriteLast(double time, double offset, Batch& batch);

  // Makes the row of `state` the only one of `table`. It counts as no frame.
  std::optional<Ending> WriteRow(const State& state, Table& table);
  // After an Ending for a column that is not finite, that column.
  const Column& undefined_column() const { return columns()[undefined_column_]; }

  void VisitPortable(Archive& archive);

 private:
  bool IsDue(const FrameClock& clock, double offset) const {
    if (clock.next_is_last()) return false;
    const Step& step = trajectory_.step();
    const bool snaps = plan_.method != Method::kAuto && offset == step.size;
    return step.start.Until(clock.next()) <= offset + (snaps ? TimeSlack(clock.next()) : 0);
  }
  void Skip(FrameClock& clock, int frames) const {
    const int64_t count = clock.count() + frames;
    clock.Seek(count);
    if (!listed_.empty()) clock.Set(count < std::ssize(listed_) ? listed_[count] : plan_.end_time);
  }
  void Queue(const State& state);
  // Appends the frames in the queue.
  std::optional<Ending> Flush(Batch& batch);

  // The rest work at the states that the dynamics hold.
  //
  // Appends the first `count` as frames, stopping short of one that is not finite.
  std::optional<Ending> Append(int count, Batch& batch);
  void Evaluate();
  // Returns whether all its values are finite.
  [[gnu::always_inline]] bool FillRow(int lane, double* row);
  Ending Undefined(int lane);

  const Model& model_;
  const Values values_;
  mutable std::vector<Column> columns_;
  const Plan& plan_;
  Trajectory& trajectory_;
  Dynamics& dynamics_;
  ConstraintTracker* const tracker_;
  const std::vector<double> initial_rates_;
  FrameClock clock_;
  absl::Span<const double> listed_;
  StateQueue queue_;
  const Lanes* const energies_;
  Lanes energy_drifts_{};
  std::vector<const Lanes*> sources_;  // Of each column.
  int64_t frames_ = 0;
  double last_time_ = -1;
  size_t undefined_column_ = 0;
};

}  // namespace atwood::integrate_internal

#endif  // ATWOOD_CORE_INTEGRATE_FRAME_WRITER_H_
