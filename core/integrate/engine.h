// The inside of a Run and of a Follower, whose headers have the contracts of most of its methods.
//
// A run repeats four things, each with a class of its own:
//
//   take a step                    Trajectory
//   find what happens in it        EventLocator, which gives each as a Root
//   write the frames up to there   FrameWriter
//   apply it                       Engine::Apply, with an EventLog for what is reported
//
// That is done in small tasks, so that a run can stop after any of them. NextTask alone says which
// comes next, and never depends on where a slice of work ended.

#ifndef ATWOOD_CORE_INTEGRATE_ENGINE_H_
#define ATWOOD_CORE_INTEGRATE_ENGINE_H_

#include <algorithm>
#include <limits>
#include <memory>
#include <optional>
#include <vector>

#include "core/integrate/event_log.h"
#include "core/integrate/events/event_locator.h"
#include "core/integrate/frame_writer.h"
#include "core/integrate/snapshot/snapshot_format.h"
#include "core/integrate/trajectory.h"

namespace atwood::integrate_internal {

class Engine {
 public:
  Engine(std::shared_ptr<const System> system, const Values& values, const Start& start, Plan plan);

  const Plan& plan() const { return plan_; }
  const std::vector<Column>& columns() const { return frames_.columns(); }
  bool finished() const { return ending_.has_value(); }
  double time() const {
    return ending_ ? ending_->time : std::min(step().start.time, plan_.end_time);
  }
  Summary summary() const;

  absl::Status CheckFirstFrame();
  Batch NewBatch(int capacity) const;
  int64_t Advance(int64_t work, Batch& batch);
  void HoldAt(double time) { horizon_ = time; }
  bool held() const;

  // For a Follower.
  Trajectory& trajectory() { return trajectory_; }
  void SetNextFrame(double time) { frames_.SetNextTime(time); }
  double StepEnd() const { return step().start.TimeAfter(cut_ ? cut_->offset : step().size); }
  void PauseAt(int64_t steps) { pause_at_ = steps; }
  bool paused() const { return !trajectory_.is_open() && trajectory_.steps() >= pause_at_; }
  // To be called when the trajectory has been given another state.
  void ForgetEvents();
  // If the run has failed, makes its last state the only row of `table`, or else empties that.
  bool WriteFailure(Table& table);

  // For Sample. The first two are for a fresh run.
  void ListFrames(absl::Span<const double> times) { frames_.ListTimes(times); }
  void PassStops();
  // How the run would have ended, if it has passed a stop.
  const std::optional<Ending>& passed_stop() const { return passed_stop_; }
  const std::optional<Ending>& ending() const { return ending_; }

  const RunIdentity& identity() const { return identity_; }
  // Saves it, or restores one that has not left the step with which it opened.
  void Visit(Archive& portable, Archive* exact, bool with_first_events = true);

 private:
  struct Task {
    enum class Kind {
      // Take a step.
      kTakeStep,
      // Find what happens in it.
      kSearch,         // In a further part of the step.
      kFindLastRoots,  // At `offset`, where the run is about to end.
      // Write the frames up to there, which is `offset`.
      kWriteFrames,
      // Apply it.
      kApplyRoot,     // The earliest that has been found.
      kDeliverEvent,  // Puts in the batch an event that has been logged.
      kCutStep,       // At `cut_`.
      kChangeModes,   // At the end of the step, since it was not cut for them.
      // Go on to the next step, or end.
      kCloseStep,
      kStop,      // At `stop_`.
      kComplete,  // At `offset`.
    };

    Kind kind;
    double time;  // Nothing earlier than this is still to be given.
    double offset = 0;
  };

  const Step& step() const { return trajectory_.step(); }
  double TimeOf(const Root& root) const {
    return std::min(step().start.TimeAfter(root.offset), plan_.end_time);
  }
  // How well the instant of a root in this step is known.
  double InstantSlack() const { return TimeSlack(step().start.time + step().size); }

  // A cheap step takes some 70 ns, so what every step passes through is inlined into Advance.
  [[gnu::always_inline]] Task NextTask() const;
  bool IsHeld(const Task& task) const { return task.time > horizon_ && horizon_ < plan_.end_time; }

  // Each of these returns how the run ends, if it does.
  [[gnu::always_inline]] std::optional<Ending> Do(const Task& task, Batch& batch);
  [[gnu::always_inline]] std::optional<Ending> TakeStep();
  // The one place that says what each kind of root does to a run.
  std::optional<Ending> Apply(const Root& root);
  // Has the step cut for a change of mode.
  void PlanChange(Root root);
  std::optional<Ending> Report(const Root& root);
  std::optional<Ending> CutAt(const Root& root);
  std::optional<Ending> ChangeModes(double offset, std::optional<Watch> trigger);
  void LogChanges();
  Ending EndingAt(const Root& stop) const;
  Ending StopAt(const Root& root, Batch& batch);

  // Keeps what a snapshot needs from the start of the step, before events can change it.
  void MarkStep();
  void VisitEnding(Archive& archive);
  void VisitExact(Archive& archive);

  const std::shared_ptr<const System> system_;
  const Model& model_;
  const Plan plan_;
  const RunIdentity identity_;
  Trajectory trajectory_;
  EventLocator locator_;
  FrameWriter frames_;
  EventLog log_;
  // Roots that end the step, and wait for the frames and events before them.
  std::optional<Root> stop_, cut_;
  bool found_last_roots_ = false;
  bool passes_stops_ = false;
  std::optional<Ending> ending_, passed_stop_;
  double horizon_ = std::numeric_limits<double>::infinity();
  int64_t pause_at_ = std::numeric_limits<int64_t>::max();
};

}  // namespace atwood::integrate_internal

#endif  // ATWOOD_CORE_INTEGRATE_ENGINE_H_
