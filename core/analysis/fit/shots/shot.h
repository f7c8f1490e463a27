// A shot is the model's motion over a stretch of one table, with its sensitivities: the derivatives
// of that motion by the unknowns, and by the state from which it starts.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SHOTS_SHOT_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SHOTS_SHOT_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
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
  // motion is that from the model's start at t = 0, where the initial values that are not unknowns
  // give way to keep the equalities.
  absl::Span<const double> state;
  bool with_sensitivities = false;
  // The relative error that is good enough; 0 for round-off. Above 0 the sensitivities cost a half
  // to an eighth as much, and have about six digits in place of nine. The motion has all of its
  // own.
  double tolerance = 0;
  // Whether the motion goes on through the model's stops. If not, one before `end` is a failure.
  bool passes_stops = false;
};

// Matrices are stored by rows. They have a column for each unknown, and then one for each entry of
// the request's `state`.
struct Shot {
  // The table's series one after another, each with its measurements in the stretch.
  std::vector<double> predictions;
  std::vector<double> sensitivities;
  std::vector<double> end_state;
  std::vector<double> end_sensitivities;
  // For each column of `sensitivities`, an estimate of its error as a share of its size. A column
  // that is lost in round-off is given as exact zeros, with no error.
  std::vector<double> sensitivity_errors;
  // When the motion met the first of the model's stops, if it did, and a phrase that says so.
  std::optional<double> stop_time;
  std::string stop_reason;
};

// Is told of work as it is done, as a Run counts it, and may pause the caller. False abandons the
// shot.
using Spend = absl::FunctionRef<bool(int64_t work)>;

// Keeps what the shots of one problem share, which must outlive it. Not thread-safe.
class Shooter {
 public:
  explicit Shooter(const FitProblem& problem);
  ~Shooter();

  // Fails, with a phrase for people, if the motion cannot start or does not reach `end`. The code
  // is CANCELLED if `spend` abandoned it. Asking again for the last shot's motion costs nothing.
  absl::Status Shoot(const ShotRequest& request, Spend spend, Shot& shot);

 private:
  class Methods;
  std::unique_ptr<Methods> methods_;
};

}  // namespace atwood::fit

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SHOTS_SHOT_H_
