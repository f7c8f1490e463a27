// Turns states into the rows of a batch.

#ifndef ATWOOD_CORE_INTEGRATE_RECORDER_H_
#define ATWOOD_CORE_INTEGRATE_RECORDER_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "core/integrate/drift_monitor.h"
#include "core/integrate/results.h"
#include "core/integrate/state.h"

namespace atwood {

// A column that has no finite value at some instant.
struct UndefinedColumn {
  int column;
  double time;
};

class Recorder {
 public:
  Recorder(const Start& start, Dynamics& dynamics, DriftMonitor& monitor);

  // Frames wait in a queue, so that one pass can evaluate eight.
  void Queue(const State& state) { queue_.Push(state); }
  int queued() const { return queue_.size(); }
  // Appends the frames in the queue, stopping short of the first that is not finite.
  std::optional<UndefinedColumn> Flush(Batch& batch);

  // Appends the row of `state` to `table`, unless it is not finite. The queue must be empty.
  std::optional<UndefinedColumn> AppendRow(const State& state, Table& table);

  int64_t frames() const { return frames_; }
  // Of the last frame; negative if there is none.
  double last_time() const { return last_time_; }

 private:
  std::optional<UndefinedColumn> FillRow(absl::Span<const Lanes> columns, int lane);

  Dynamics& dynamics_;
  DriftMonitor& monitor_;
  const std::vector<double> initial_rates_;
  StateQueue queue_;
  std::vector<double> row_;
  std::vector<double> invariant_drifts_;
  int64_t frames_ = 0;
  double last_time_ = -1;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_RECORDER_H_
