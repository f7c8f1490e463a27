// A shot is the model's motion over a stretch of one table, with its sensitivities: the derivatives
// of that motion by the unknowns, and by the state from which it starts.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SHOTS_SHOT_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SHOTS_SHOT_H_

#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/fit/problem/fit_problem.h"

namespace atwood::fit {

struct ShotRequest {
  int table = 0;
  absl::Span<const double> numbers;  // One for each unknown.
  // The shot covers the measurements with begin <= t <= end.
  double begin = 0, end = 0;
  // The coordinates and rates at `begin`, which are put on the constraints. If it is empty, the
  // motion is that from the model's start at t = 0.
  absl::Span<const double> state;
  bool with_sensitivities = false;
  double tolerance = 0;  // The relative error that is good enough; 0 for round-off.
};

// Matrices are stored by rows. They have a column for each unknown, and then one for each entry of
// the request's `state`.
struct Shot {
  // The table's series one after another, each with its measurements in the stretch.
  std::vector<double> predictions;
  std::vector<double> sensitivities;
  std::vector<double> end_state;
  std::vector<double> end_sensitivities;
};

// Is told of work as it is done, as a Run counts it, and may pause the caller. False abandons the
// shot.
using Spend = absl::FunctionRef<bool(int64_t work)>;

// Keeps what the shots of one problem share, which must outlive it. Not thread-safe.
class Shooter {
 public:
  explicit Shooter(const FitProblem& problem);
  ~Shooter();

  // Fails, with a phrase for people, if the motion cannot start or does not reach `end`.
  absl::Status Shoot(const ShotRequest& request, Spend spend, Shot& shot);

 private:
  class Methods;
  std::unique_ptr<Methods> methods_;
};

}  // namespace atwood::fit

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SHOTS_SHOT_H_
