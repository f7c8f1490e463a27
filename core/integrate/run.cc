#include "core/integrate/run.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/integrate/drift_monitor.h"
#include "core/integrate/event_locator.h"
#include "core/integrate/frame_clock.h"
#include "core/integrate/recorder.h"
#include "core/integrate/stepper.h"
#include "core/mechanics/start.h"

namespace atwood {
namespace {

// Crossing a jump in the forces takes a hundred or so steps below this share of the duration.
// Many more in a row mean that the motion is caught on it.
constexpr double kCrawlingShare = 1e-10;
constexpr int kMaxCrawlingSteps = 2000;

std::vector<Watch> WatchesOf(const System& system, const Plan& plan) {
  std::vector<Watch> watches;
  for (const Stop& stop : system.model().stops) {
    watches.push_back(stop.inclusive ? Watch::kNotNegative : Watch::kPositive);
  }
  watches.insert(watches.end(), system.model().events.size(), Watch::kCrossing);
  // A fixed step keeps its size even across a corner.
  if (plan.method == Method::kAuto) {
    watches.insert(watches.end(), system.program().switch_count, Watch::kCorner);
  }
  return watches;
}

}  // namespace

// A state machine that does one bounded piece of work at a time: a frame, a root, a window of the
// search for roots, or a step. Which piece comes next never depends on where a slice ended.
class Run::Engine {
 public:
  Engine(std::shared_ptr<const System> system, const Values& values, const atwood::Start& start,
         Plan plan)
      : system_(std::move(system)),
        model_(system_->model()),
        plan_(std::move(plan)),
        columns_(ColumnsOf(model_, values)),
        dynamics_(system_->program(), start),
        stepper_(MakeStepper(plan_, dynamics_)),
        locator_(dynamics_, *stepper_, WatchesOf(*system_, plan_), plan_.method == Method::kAuto),
        monitor_(*system_, start, plan_, dynamics_),
        recorder_(start, dynamics_, monitor_),
        clock_(plan_.frame_interval, plan_.end_time),
        step_(dynamics_.initial_state()),
        scratch_(dynamics_.initial_state()) {
    for (const Crossing& event : model_.events) summary_.event_counts.push_back({event.name});
    summary_.first_events.reserve(kEventsInSummary);
    // The run opens on a step of no length, which holds the first frame.
    if (const std::optional<int> stop = locator_.Begin(step_)) stop_ = Root{*stop, 0};
  }

  const Plan& plan() const { return plan_; }
  const std::vector<Column>& columns() const { return columns_; }
  bool finished() const { return finished_; }
  double time() const {
    return finished_ ? summary_.end_time : std::min(step_.start.time, plan_.end_time);
  }

  absl::Status CheckFirstFrame() {
    Table table(static_cast<int>(columns_.size()), 1);
    const std::optional<UndefinedColumn> undefined = recorder_.AppendRow(step_.start, table);
    if (!undefined) return absl::OkStatus();
    const std::string& name = columns_[undefined->column].name;
    Place place{model_.file_name};
    for (const auto* group : {&model_.outputs, &model_.invariants}) {
      for (const NamedFormula& column : *group) {
        if (column.name == name) place = column.key.PlaceAt();
      }
    }
    return BadInput(place, Quoted(name) + " is not a finite number at the start",
                    "look for a division by zero, or a root or logarithm of a negative number");
  }

  Batch NewBatch(int capacity) const {
    const int width = static_cast<int>(columns_.size());
    const int events = model_.events.empty() ? 0 : capacity;
    Batch batch{capacity,
                Table(width, capacity),
                Table(static_cast<int>(model_.invariants.size()), capacity),
                {},
                Table(width, events)};
    batch.events.reserve(events);
    return batch;
  }

  void Advance(int64_t work, Batch& batch) {
    const int64_t done_before = dynamics_.machine().work();
    while (!finished_ && !batch.full()) {
      DoNextPiece(batch);
      if (dynamics_.machine().work() - done_before >= work) break;
    }
  }

  Summary summary() const {
    Summary summary = summary_;
    summary.drifts = monitor_.drifts();
    summary.frames = recorder_.frames();
    summary.evaluations = stepper_->evaluations();
    return summary;
  }

 private:
  void DoNextPiece(Batch& batch) {
    if (!in_step_) return AttemptStep();
    const double end = step_.start.Until(plan_.end_time);
    const double slack = TimeSlack(plan_.end_time);
    const Root* root = locator_.next();
    // Events at the very instant of a stop, or of the end, still belong to the run.
    const double last =
        stop_ ? stop_->offset + TimeSlack(step_.start.TimeAfter(stop_->offset)) : end + slack;
    if (root != nullptr && root->offset > last) root = nullptr;
    const double reached = stop_             ? stop_->offset
                           : root != nullptr ? root->offset
                                             : locator_.scanned();

    if (FrameIsDue(reached)) return WriteFrames(reached, batch);
    if (root != nullptr) return Handle(locator_.Take(), batch);
    if (stop_) return StopAt(*stop_, batch);
    if (locator_.scanned() < std::min(step_.size, last)) return locator_.Scan();
    if (end > step_.size + slack) return CloseStep();
    if (!closing_ && end >= step_.size - slack) {
      closing_ = true;
      return locator_.CloseRun();
    }
    if (WriteFrame(plan_.end_time, end, batch)) {
      Finish(Outcome::kCompleted, plan_.end_time, "the end time was reached");
    }
  }

  // The frame at the end time is left until it is known that no stop comes first.
  bool FrameIsDue(double reached) const {
    if (clock_.next_is_last()) return false;
    const bool snaps = plan_.method != Method::kAuto && reached == step_.size;
    return step_.start.Until(clock_.next()) <= reached + (snaps ? TimeSlack(clock_.next()) : 0);
  }

  // The state `offset` into the step, stamped with `time`; null if the run has failed there.
  const State* StateAt(double time, double offset) {
    // A frame on the grid of a fixed step is that step's own end.
    const double slack = plan_.method == Method::kAuto ? 0 : TimeSlack(time);
    if (offset <= 0 || std::abs(offset - step_.size) <= slack) {
      scratch_ = offset <= 0 ? step_.start : step_.end;
    } else if (const StepResult result = stepper_->StepPartway(step_, offset, scratch_);
               result != StepResult::kTaken) {
      Fail(result);
      return nullptr;
    }
    scratch_.time = time;
    return &scratch_;
  }

  void WriteFrames(double reached, Batch& batch) {
    const int room = std::min(kLanes, batch.capacity - batch.size());
    while (recorder_.queued() < room && FrameIsDue(reached)) {
      const State* state = StateAt(clock_.next(), step_.start.Until(clock_.next()));
      if (state == nullptr) break;
      recorder_.Queue(*state);
      clock_.Tick();
    }
    Succeeded(recorder_.Flush(batch));
  }

  bool WriteFrame(double time, double offset, Batch& batch) {
    const State* state = StateAt(time, offset);
    if (state == nullptr) return false;
    recorder_.Queue(*state);
    return Succeeded(recorder_.Flush(batch));
  }

  bool Succeeded(std::optional<UndefinedColumn> undefined) {
    if (!undefined) return true;
    Finish(Outcome::kSingularity, undefined->time,
           Quoted(columns_[undefined->column].name) + " is no longer a finite number");
    return false;
  }

  void Handle(const Root& root, Batch& batch) {
    const int event = root.function - static_cast<int>(model_.stops.size());
    if (!root.counts) return;
    if (event < 0) {
      if (!stop_) stop_ = root;
    } else if (event < model_.events.size()) {
      Report(event, root, batch);
    } else if (!stop_ && root.offset < step_.start.Until(plan_.end_time)) {
      CutStep(root.offset);
    }
  }

  void Report(int index, const Root& root, Batch& batch) {
    const Crossing& crossing = model_.events[index];
    const Direction direction = root.sign > 0 ? Direction::kRising : Direction::kFalling;
    if (crossing.direction != Direction::kBoth && crossing.direction != direction) return;
    const Event event{crossing.name, EventKind::kCrossing, TimeOf(root), direction};
    const State* state = StateAt(event.time, root.offset);
    if (state == nullptr || !Succeeded(recorder_.AppendRow(*state, batch.event_values))) return;
    batch.events.push_back(event);
    ++summary_.event_counts[index].count;
    if (summary_.first_events.size() < kEventsInSummary) summary_.first_events.push_back(event);
  }

  double TimeOf(const Root& root) const {
    return std::min(step_.start.TimeAfter(root.offset), plan_.end_time);
  }

  void StopAt(const Root& root, Batch& batch) {
    const double time = TimeOf(root);
    // The root's own error can be some tens of roundings.
    const bool shown =
        recorder_.frames() > 0 && time - recorder_.last_time() <= 8 * TimeSlack(time);
    if (!shown && !WriteFrame(time, root.offset, batch)) return;
    summary_.stop = model_.stops[root.function].name;
    Finish(Outcome::kStopped, time, absl::StrCat("stop ", Quoted(summary_.stop), " became true"));
  }

  // Ends the step early, at a corner of the equations, so that no step's polynomial spans one.
  void CutStep(double offset) {
    if (const StepResult result = stepper_->StepPartway(step_, offset, scratch_);
        result != StepResult::kTaken) {
      return Fail(result);
    }
    std::swap(step_.end, scratch_);
    step_.size = offset;
    stepper_->Restart();
    locator_.Resume(step_.end);
    CloseStep();
  }

  void CloseStep() {
    std::swap(step_.start, step_.end);
    in_step_ = false;
    monitor_.Note(step_.start);
    if (dynamics_.needs_guess()) {
      step_.start.LoadInto(dynamics_);
      dynamics_.RenewGuess();
    }
    if (plan_.method != Method::kAuto || system_->program().switch_count == 0) return;
    const bool crawls = step_.size < kCrawlingShare * std::max(step_.start.time, plan_.time_scale);
    crawling_steps_ = crawls ? crawling_steps_ + 1 : 0;
    if (crawling_steps_ > kMaxCrawlingSteps) Fail(StepResult::kVanished);
  }

  void AttemptStep() {
    const double remaining = step_.start.Until(plan_.end_time);
    // A last step that is short by round-off only is taken whole.
    const bool whole = plan_.step && *plan_.step - remaining <= TimeSlack(plan_.end_time);
    const StepResult result =
        stepper_->Attempt(step_, whole ? std::max(remaining, *plan_.step) : remaining);
    if (result == StepResult::kRejected) {
      ++summary_.rejected_steps;
    } else if (result != StepResult::kTaken) {
      Fail(result);
    } else {
      ++summary_.steps;
      in_step_ = true;
      locator_.Open(step_);
    }
  }

  void Fail(StepResult result) {
    const double time = step_.start.time;
    if (result == StepResult::kNotConverged) {
      Finish(Outcome::kNotConverged, time,
             "the iteration did not converge; try a smaller step, or the method `auto`");
    } else if (result == StepResult::kNotFinite) {
      Finish(Outcome::kSingularity, time,
             "the equations gave a value that is not finite: a singularity, or too large a step");
    } else if (system_->program().switch_count > 0) {
      Finish(Outcome::kSingularity, time,
             "no step is small enough: the motion meets a singularity, or sticks where sign, abs, "
             "min or max switches (for dry friction, write tanh(v/v0) in place of sign(v))");
    } else {
      Finish(Outcome::kSingularity, time,
             "the motion meets a singularity: no step is small enough");
    }
  }

  void Finish(Outcome outcome, double time, std::string reason) {
    finished_ = true;
    summary_.outcome = outcome;
    summary_.end_time = time;
    summary_.reason = std::move(reason);
    monitor_.Flush();
  }

  const std::shared_ptr<const System> system_;
  const Model& model_;
  const Plan plan_;
  const std::vector<Column> columns_;
  Dynamics dynamics_;
  const std::unique_ptr<Stepper> stepper_;
  EventLocator locator_;
  DriftMonitor monitor_;
  Recorder recorder_;
  FrameClock clock_;
  Step step_;
  State scratch_;
  Summary summary_;
  std::optional<Root> stop_;  // Found, and waiting for what comes before it to be written.
  bool in_step_ = true;       // Otherwise only the start of `step_` means anything.
  bool closing_ = false;
  bool finished_ = false;
  int crawling_steps_ = 0;
};

absl::StatusOr<Run> Run::Start(std::shared_ptr<const System> system, const Values& values,
                               const RunOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(Plan plan, MakePlan(options, values.duration));
  ATWOOD_ASSIGN_OR_RETURN(const atwood::Start start, ExamineStart(*system, values));
  auto engine = std::make_unique<Engine>(std::move(system), values, start, std::move(plan));
  ATWOOD_RETURN_IF_ERROR(engine->CheckFirstFrame());
  return Run(std::move(engine));
}

absl::Status CheckStart(std::shared_ptr<const System> system, const Values& values) {
  return Run::Start(std::move(system), values, {.end_time = 0}).status();
}

Run::Run(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}
Run::Run(Run&& other) noexcept = default;
Run& Run::operator=(Run&& other) noexcept = default;
Run::~Run() = default;

const Plan& Run::plan() const { return engine_->plan(); }
const std::vector<Column>& Run::columns() const { return engine_->columns(); }
Batch Run::NewBatch(int capacity) const { return engine_->NewBatch(capacity); }
void Run::Advance(int64_t work, Batch& batch) { engine_->Advance(work, batch); }
bool Run::finished() const { return engine_->finished(); }
double Run::time() const { return engine_->time(); }
Summary Run::summary() const { return engine_->summary(); }

}  // namespace atwood
