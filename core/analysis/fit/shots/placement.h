// Moves a start onto the constraints. A run forgives only errors of typing, but a search tries
// lengths and positions that miss them by any amount.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SHOTS_PLACEMENT_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SHOTS_PLACEMENT_H_

#include <vector>

#include "core/formula/graph/evaluate.h"
#include "core/model/model.h"
#include "core/model/values.h"

namespace atwood::shots_internal {

class Placement {
 public:
  // `model` must outlive this.
  explicit Placement(const Model& model);

  // Moves the initial values, which hold at `time`, onto the equalities by about the least change.
  // Those that are `held` move only where no others can. With `clears_obstacles`, broken
  // inequalities are mended too. Values for which there is no such place stay as they are.
  void Place(double time, const std::vector<bool>& held, bool clears_obstacles, Values& values);

  // Between these two, the inequalities that touched at the last place count as equalities. The
  // motion has a corner there, and the neighbours of a start must keep to one side of it.
  void CloseContacts();
  void OpenContacts() { closed_.assign(closed_.size(), false); }

 private:
  // Newton's method for the coordinates (`level` 0) or the rates (1). Returns whether it converged.
  bool Settle(int level, const std::vector<bool>& held, bool clears_obstacles);
  // The largest coordinate or rate.
  double Largest(int level) const;

  const Model& model_;
  const int n_;
  // For each constraint its gap, the rate of that, and its gradient.
  Evaluator<double> constraints_;
  std::vector<bool> closed_;  // For each constraint, whether its gap is, and then the rate of that.
  std::vector<int> phase_ranks_;
  std::vector<double> symbols_;
};

}  // namespace atwood::shots_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SHOTS_PLACEMENT_H_
