#include "core/integrate/recorder.h"

#include <algorithm>
#include <cmath>

namespace atwood {

Recorder::Recorder(const Start& start, Dynamics& dynamics, DriftMonitor& monitor,
                   ConstraintKeeper* keeper)
    : dynamics_(dynamics),
      monitor_(monitor),
      keeper_(keeper),
      initial_rates_(start.rates),
      queue_(dynamics.size()),
      // t and energy_drift, besides the state and the probe.
      row_(2 + 2 * start.rates.size() + dynamics.program().columns.results.size),
      invariant_drifts_(monitor.drifts().size() - 1) {}

void Recorder::Queue(const State& state) {
  queue_.Push(state);
  if (keeper_ == nullptr) return;
  keeper_->Measure(state);
  keeper_->constraints().RelaxDependent();
}

absl::Span<const Lanes> Recorder::Evaluate() {
  queue_.Unload(dynamics_);
  const absl::Span<const Lanes> columns = dynamics_.Observe(dynamics_.program().columns);
  if (keeper_ != nullptr) keeper_->constraints().RestoreDependent();
  return columns;
}

std::optional<UndefinedColumn> Recorder::FillRow(absl::Span<const Lanes> columns, int lane) {
  const size_t n = initial_rates_.size();
  auto next = row_.begin();
  const double time = *next++ = dynamics_.time()[lane];
  for (size_t i = 0; i < n; ++i) *next++ = dynamics_.state()[i][lane];
  for (size_t i = 0; i < n; ++i) *next++ = dynamics_.rates()[i][lane];
  *next++ = columns[0][lane];
  *next++ = monitor_.Measure(0, columns[0][lane], lane);
  for (size_t i = 1; i < columns.size(); ++i) *next++ = columns[i][lane];
  for (size_t i = 0; i < row_.size(); ++i) {
    if (!std::isfinite(row_[i])) return UndefinedColumn{static_cast<int>(i), time};
    row_[i] += 0.0;  // Turns -0 into 0.
  }
  return std::nullopt;
}

std::optional<UndefinedColumn> Recorder::Flush(Batch& batch) {
  if (queue_.size() == 0) return std::nullopt;
  const int count = queue_.size();
  const absl::Span<const Lanes> columns = Evaluate();
  dynamics_.machine().Charge(static_cast<int64_t>(count * row_.size()));
  const size_t first_invariant = row_.size() - invariant_drifts_.size();
  for (int lane = 0; lane < count; ++lane) {
    if (const auto undefined = FillRow(columns, lane)) return undefined;
    // The first frame shows the rates as they were given, not as they come back from the momenta.
    if (frames_ == 0) std::ranges::copy(initial_rates_, &row_[1 + initial_rates_.size()]);
    for (int i = 0; i < invariant_drifts_.size(); ++i) {
      invariant_drifts_[i] = monitor_.Measure(i + 1, row_[first_invariant + i], lane);
    }
    batch.frames.Append(row_);
    batch.invariant_drifts.Append(invariant_drifts_);
    ++frames_;
    last_time_ = row_[0];
  }
  return std::nullopt;
}

std::optional<UndefinedColumn> Recorder::WriteRow(const State& state, Table& table) {
  Queue(state);
  const auto undefined = FillRow(Evaluate(), 0);
  table.Clear();
  table.Append(row_);
  return undefined;
}

}  // namespace atwood
