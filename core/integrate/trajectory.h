// The motion of one run, a step at a time. It knows nothing of frames or events.
//
// A step is first *open*: it has been taken, and states inside it can be looked at. It may be cut
// short, and is then closed, which makes its end the start of the next. A run begins with an open
// step of no length.

#ifndef ATWOOD_CORE_INTEGRATE_TRAJECTORY_H_
#define ATWOOD_CORE_INTEGRATE_TRAJECTORY_H_

#include <memory>
#include <optional>

#include "core/integrate/constraint_tracker.h"
#include "core/integrate/drift_monitor.h"
#include "core/integrate/path.h"
#include "core/integrate/state/handover.h"
#include "core/integrate/steppers/stepper.h"
#include "core/mechanics/start.h"

namespace atwood::integrate_internal {

// A method that returns an Ending has met a singularity or failed to converge.
class Trajectory {
 public:
  // `system` and `plan` must outlive this.
  Trajectory(const System& system, const Start& start, const Plan& plan);

  Dynamics& dynamics() { return dynamics_; }
  Stepper& stepper() { return *stepper_; }
  DriftMonitor& monitor() { return monitor_; }
  // Null without constraints or switches.
  ConstraintTracker* tracker() const { return tracker_.get(); }

  bool is_open() const { return is_open_; }
  // While no step is open, only its start means anything.
  const Step& step() const { return step_; }
  int64_t steps() const { return steps_; }

  // Opens the next step, unless the method rejects it and wants to try a smaller one.
  std::optional<Ending> Attempt();
  // Makes inside() the state `offset` into the open step, stamped with `time`.
  std::optional<Ending> LookAt(double time, double offset);
  // Loads the dynamics with the states that LookAt would give at the first `count` of `times`, and
  // looks at the last. Returns how many it has done: those that can be had in one pass.
  int LookAtMany(Lanes& times, int count);
  const State& inside() const { return inside_; }
  // Ends the open step at `offset`, so that no step's polynomial spans a corner or an impact.
  std::optional<Ending> Cut(double offset);
  // As ConstraintTracker::Resolve, at the end of a step that has been cut.
  std::optional<Ending> ChangeModes(double full_size, std::optional<Watch> trigger);
  // `whole` says that the step was not cut.
  std::optional<Ending> Close(bool whole);

  // As the methods of Follower. After Displace and TakeBack a step of no length is open.
  void Displace(absl::Span<const double> phase);
  Handover Lend();
  void TakeBack(const Handover& handover);

  // Adds each step from now on to `path`, which must outlive this.
  void Trace(Path& path) { path_ = &path; }

  // How a run ends that has come to `ending`. Unless that is a failure, inside() is its last state.
  Ending Conclude(Ending ending);
  // Fills in the counts of steps, the drifts and what concerns the constraints.
  void Summarise(Summary& summary) const;

  // Three fields of a snapshot's portable part. A run that is restored from those takes the open
  // step again, so they describe its start. BeginAtRestoredState is to follow the reading of them.
  void VisitCounts(Archive& archive, bool ended);
  void VisitState(Archive& archive);
  void VisitHint(Archive& archive);
  void BeginAtRestoredState();
  // Saves or restores all else that the bits of later steps depend on.
  void VisitExact(Archive& archive);
  // The same for what Displace needs of inside(), which was at `time`.
  void VisitInside(Archive& archive, double time);

 private:
  // Crossing a jump in the forces takes a hundred or so tiny steps. Many more in a row mean that
  // the motion is caught on it.
  static constexpr int kMaxCrawlingSteps = 2000;

  bool midway() const { return is_open_ && step_.size > 0; }
  bool has_friction() const { return dynamics_.size() > 2 * dynamics_.program().coordinates + 1; }
  // Adds the open step to the path, as far as `offset`.
  void ExtendPath(double offset);
  void OpenEmptyStep();
  void HoldSwitches(State& state);
  Ending Failure(StepResult result) const;

  const Model& model_;
  const Plan& plan_;
  Dynamics dynamics_;
  const std::unique_ptr<ConstraintTracker> tracker_;
  const std::unique_ptr<Stepper> stepper_;
  DriftMonitor monitor_;
  Step step_;
  State inside_;
  Path* path_ = nullptr;
  bool is_open_ = true;
  int64_t steps_ = 0, rejected_steps_ = 0;
  int64_t unsymplectic_before_ = 0;  // The count of such steps, without the open one.
  int crawling_steps_ = 0;
  std::optional<double> friction_work_;  // Once the run has ended.
};

}  // namespace atwood::integrate_internal

#endif  // ATWOOD_CORE_INTEGRATE_TRAJECTORY_H_
