// Tells whether round-off has decided how the run at a point of a sweep ended.
//
// A "twin" repeats the run with each input that a double cannot hold moved by one rounding, and
// with other steps, so that its roundings fall otherwise. It is as good an answer as the run, so
// whatever the two disagree on is not known. The drift cannot show this: chaos magnifies round-off
// along the surface of constant energy.

#ifndef ATWOOD_CORE_ANALYSIS_SWEEP_ROUND_OFF_CHECK_H_
#define ATWOOD_CORE_ANALYSIS_SWEEP_ROUND_OFF_CHECK_H_

#include <memory>
#include <optional>
#include <vector>

#include "core/analysis/sweep/sweep.h"
#include "core/integrate/follower.h"

namespace atwood::sweep_internal {

class RoundOffCheck {
 public:
  // Whether `point` has an end that a twin could contradict.
  static bool Applies(const SweepPoint& point) {
    return point.end_time > 0 && !point.final_values.empty();
  }

  // `point` came of a run from `values` with `plan`. `columns` must outlive the check.
  RoundOffCheck(SweepPoint point, Values values, const Plan& plan,
                const std::vector<Column>& columns);

  // The next twin to run, or nothing once point() is final.
  std::optional<Follower> NextTwin(const std::shared_ptr<const System>& system, RunOptions options);
  // Takes in how that twin ended.
  void Judge(const SweepPoint& twin);

  SweepPoint& point() { return point_; }

 private:
  // A start on the very edge of a stop or of the model's domain may not bear being moved.
  enum class Stage { kMovedStart, kSameStart, kDone };

  SweepPoint point_;
  Values values_;
  Plan plan_;
  const std::vector<Column>* columns_;
  Stage next_ = Stage::kMovedStart;
};

}  // namespace atwood::sweep_internal

#endif  // ATWOOD_CORE_ANALYSIS_SWEEP_ROUND_OFF_CHECK_H_
