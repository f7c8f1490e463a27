// One run at every point of a grid, shared among any number of workers.

#ifndef ATWOOD_CORE_ANALYSIS_SWEEP_SWEEP_H_
#define ATWOOD_CORE_ANALYSIS_SWEEP_SWEEP_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/sweep/grid.h"
#include "core/integrate/run.h"

namespace atwood {

inline constexpr int64_t kMaxSweepPoints = int64_t{1} << 20;

struct SweepOptions {
  std::string preset;
  std::vector<Setting> settings;
  std::vector<AxisRequest> axes;
  RunOptions run;  // Its frame interval is not used.
  bool lyapunov = false;
  bool checks_round_off = true;
};

// Depends on nothing but its own point: not on the others, the workers or the slices.
struct SweepPoint {
  int64_t index = 0;
  Outcome outcome = Outcome::kCompleted;
  std::string stop, reason;
  double end_time = 0;
  std::vector<double> drifts;               // The maxima: the energy, then each invariant.
  std::vector<double> final_values;         // Every column; empty if one is not finite.
  std::optional<double> lyapunov_exponent;  // Zero if the estimate cannot be told from zero.
  int64_t steps = 0;
  // These two are set if the exponent is. The uncertainty of a zero covers the estimate.
  std::optional<double> lyapunov_estimate, lyapunov_uncertainty;
  // The final values that round-off has decided. See round_off_check.h.
  std::vector<int> round_off_columns;
};

// Immutable, so workers on any threads can share one.
class Sweep {
 public:
  // A fault in the options gives INVALID_ARGUMENT with a Diagnostic. A fault in one point's start
  // is that point's outcome.
  static absl::StatusOr<std::shared_ptr<const Sweep>> Plan(std::shared_ptr<const System> system,
                                                           const SweepOptions& options);

  const Grid& grid() const { return grid_; }
  const std::vector<Column>& columns() const { return columns_; }
  const std::vector<std::string>& drift_names() const { return drift_names_; }
  const std::vector<std::string>& notices() const { return notices_; }

  using Worker = PointWorker<std::vector<SweepPoint>>;
  // This sweep must outlive it.
  std::unique_ptr<Worker> NewWorker() const;

 private:
  Sweep(std::shared_ptr<const System> system, Grid grid, const SweepOptions& options);

  const std::shared_ptr<const System> system_;
  const Grid grid_;
  RunOptions options_;
  const bool lyapunov_;
  const bool checks_round_off_;
  std::vector<Column> columns_;
  std::vector<std::string> drift_names_;
  std::vector<std::string> notices_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_SWEEP_SWEEP_H_
