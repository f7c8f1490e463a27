// What a run is asked to do, and the same with every default filled in.

#ifndef ATWOOD_CORE_INTEGRATE_STATE_OPTIONS_H_
#define ATWOOD_CORE_INTEGRATE_STATE_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace atwood {

// Snapshots depend on the order, so a new one goes last.
enum class Method { kAuto, kGlrk4, kGauss, kEuler, kSymplecticEuler, kVerlet, kRk4 };

struct RunOptions {
  Method method = Method::kAuto;
  // 1 to 8. kGauss needs it, and no other method takes it.
  std::optional<int> stages;
  // The size of a fixed step, or the longest step of kAuto.
  std::optional<double> step;
  // kAuto's relative error in a step, or the relative change at which the iteration of a fixed-step
  // Gauss method may stop. Round-off by default.
  std::optional<double> tolerance;
  // The model's duration by default.
  std::optional<double> end_time;
  std::optional<double> frame_interval;
  // Whether the summary has the drifts of the momenta that the model's symmetries conserve.
  bool measures_momenta = false;
};

struct Plan {
  Method method = Method::kAuto;
  int stages = 0;                   // 0 unless the method is of the Gauss family.
  std::optional<double> step;       // Always set for a fixed-step method.
  std::optional<double> tolerance;  // Unset for round-off.
  double end_time = 0;
  double frame_interval = 0;
  // The model's duration, or failing that the end time: the span that default steps are judged by.
  double time_scale = 0;
  bool measures_momenta = false;
  std::vector<std::string> notices;
};

// Refuses, by name, an option that is out of range or does not go with the method.
absl::StatusOr<Plan> MakePlan(const RunOptions& options, std::optional<double> duration);

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_STATE_OPTIONS_H_
