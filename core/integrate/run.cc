#include "core/integrate/run.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/integrate/constraint_keeper.h"
#include "core/integrate/drift_monitor.h"
#include "core/integrate/event_locator.h"
#include "core/integrate/event_log.h"
#include "core/integrate/frame_clock.h"
#include "core/integrate/handover.h"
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
  watches.insert(watches.end(), system.program().contact_count, Watch::kContact);
  // A fixed step keeps its size even across a corner.
  if (plan.method == Method::kAuto) {
    watches.insert(watches.end(), system.program().switch_count, Watch::kCorner);
    watches.insert(watches.end(), system.program().edge_count, Watch::kEdge);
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
        keeper_(dynamics_.program().constrained()
                    ? std::make_unique<ConstraintKeeper>(model_, start, dynamics_)
                    : nullptr),
        stepper_(MakeStepper(plan_, dynamics_, keeper_ ? &keeper_->constraints() : nullptr)),
        locator_(dynamics_, *stepper_, WatchesOf(*system_, plan_), plan_.method == Method::kAuto),
        monitor_(*system_, start, plan_, dynamics_),
        recorder_(start, dynamics_, monitor_, keeper_.get()),
        log_(model_, static_cast<int>(columns_.size())),
        clock_(plan_.frame_interval, plan_.end_time),
        step_(dynamics_.initial_state()),
        scratch_(dynamics_.initial_state()) {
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
    const std::optional<UndefinedColumn> undefined = recorder_.WriteRow(step_.start, log_.after());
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
    const int events = log_.can_happen() ? capacity : 0;
    Batch batch{capacity,
                Table(width, capacity),
                Table(static_cast<int>(model_.invariants.size()), capacity),
                {},
                Table(width, events),
                Table(width, events)};
    batch.events.reserve(events);
    return batch;
  }

  int64_t Advance(int64_t work, Batch& batch) {
    const int64_t done_before = dynamics_.machine().work();
    while (!finished_ && !batch.full() && !paused()) {
      DoNextPiece(batch);
      if (dynamics_.machine().work() - done_before >= work) break;
    }
    return dynamics_.machine().work() - done_before;
  }

  void SetNextFrame(double time) { clock_.Set(time); }
  double StepEnd() const { return step_.start.TimeAfter(cut_ ? cut_->offset : step_.size); }

  // From the last frame, whose state is still in `scratch_`.
  void Displace(absl::Span<const double> phase) {
    State& state = step_.start = scratch_;
    state.time_carry = 0;
    std::ranges::fill(state.carry, 0);
    dynamics_.StateOf(state.time, phase, absl::MakeSpan(state.y));
    if (keeper_) keeper_->constraints().Project(state.time, absl::MakeSpan(state.y));
    Reopen();
  }

  void PauseAt(int64_t steps) { pause_at_ = steps; }
  bool paused() const { return !in_step_ && summary_.steps >= pause_at_; }
  bool can_lend() const { return dynamics_.one_pass(); }

  Handover Lend() {
    monitor_.Flush();
    return {step_.start,
            monitor_.drifts(),
            summary_.steps,
            step_.end,
            monitor_.scale_grows(),
            &plan_,
            dynamics_.machine()[{0, system_->program().tape.register_count}]};
  }

  void TakeBack(const Handover& handover) {
    step_.start = handover.state;
    summary_.steps = handover.steps;
    monitor_.Adopt(handover.drifts);
    Reopen();
  }

  bool WriteFailure(Table& table) {
    if (summary_.outcome == Outcome::kCompleted || summary_.outcome == Outcome::kStopped)
      return false;
    const State& last = summary_.end_time == step_.start.time ? step_.start : step_.end;
    if (last.time != summary_.end_time || recorder_.WriteRow(last, table)) table.Clear();
    return true;
  }

  Summary summary() const {
    Summary summary = summary_;
    summary.drifts = monitor_.drifts();
    summary.frames = recorder_.frames();
    summary.evaluations = stepper_->counts().evaluations;
    log_.Summarise(summary);
    if (keeper_) keeper_->Summarise(summary);
    if (const int64_t count = stepper_->counts().unsymplectic_steps; count > 0) {
      summary.notices.push_back(absl::StrCat(
          count,
          " of the steps could not be taken in the symplectic form, and were projected instead"));
    }
    return summary;
  }

 private:
  // Goes on from the start of `step_`, which has been moved, with a step of no length.
  void Reopen() {
    step_.end = step_.start;
    step_.size = 0;
    in_step_ = true;
    closing_ = false;
    stop_ = cut_ = std::nullopt;
    stepper_->Restart();
    locator_.Jump(step_);
  }

  void DoNextPiece(Batch& batch) {
    if (log_.waiting()) return log_.DeliverOne(batch);
    if (!in_step_) return AttemptStep();
    const double end = step_.start.Until(plan_.end_time);
    const double slack = TimeSlack(plan_.end_time);
    const Root* root = locator_.next();
    // Events at the very instant of a stop, a cut or the end are not lost to it.
    const std::optional<Root>& halt = stop_ ? stop_ : cut_;
    const double last = halt ? halt->offset + InstantSlack() : end + slack;
    if (root != nullptr && root->offset > last) root = nullptr;
    const double reached = halt              ? halt->offset
                           : root != nullptr ? root->offset
                                             : locator_.scanned();

    if (FrameIsDue(reached)) return WriteFrames(reached, batch);
    if (root != nullptr) return Handle(locator_.Take());
    if (stop_) {
      return std::exchange(closing_, true) ? StopAt(*stop_, batch)
                                           : locator_.CloseRun(stop_->offset);
    }
    if (const std::optional<Root> cut = std::exchange(cut_, std::nullopt)) return CutAt(*cut);
    if (locator_.scanned() < std::min(step_.size, last)) return locator_.Scan();
    if (end > step_.size + slack) {
      return keeper_ && keeper_->overdue() ? ChangeContacts(step_.size, std::nullopt)
                                           : CloseStep(true);
    }
    if (!closing_ && end >= step_.size - slack) {
      closing_ = true;
      return locator_.CloseRun(step_.size);
    }
    if (WriteFrame(plan_.end_time, end, batch)) {
      Finish(Outcome::kCompleted, plan_.end_time, "the end time was reached");
    }
  }

  // How well the instant of a root in this step is known.
  double InstantSlack() const { return TimeSlack(step_.start.time + step_.size); }
  // Among the watched functions.
  int FirstContact() const { return static_cast<int>(model_.stops.size() + model_.events.size()); }
  int FirstCorner() const { return FirstContact() + dynamics_.program().contact_count; }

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
    const int room = std::min(recorder_.capacity(), batch.capacity - batch.size());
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

  void Handle(const Root& root) {
    const int event = root.function - static_cast<int>(model_.stops.size());
    if (!root.counts) return;
    if (event < 0) {
      if (!stop_) stop_ = root;
    } else if (event < model_.events.size()) {
      Report(model_.events[event], root);
    } else if (root.offset >= step_.start.Until(plan_.end_time)) {
      return;
    } else if (root.function >= FirstCorner()) {
      if (!cut_) cut_ = root;
    } else if ((!cut_ || cut_->function >= FirstCorner()) &&
               keeper_->Admits(TimeOf(root), step_.size)) {
      cut_ = root;
    }
  }

  void CutAt(const Root& root) {
    if (root.function < FirstCorner())
      return ChangeContacts(root.offset, root.function - FirstContact());
    if (!CutStep(root.offset)) return;
    if (root.function >= FirstCorner() + dynamics_.program().switch_count) stepper_->Slow();
    locator_.Resume(step_.end);
    CloseStep(false);
  }

  void Report(const Crossing& crossing, const Root& root) {
    const Direction direction = root.sign > 0 ? Direction::kRising : Direction::kFalling;
    if (crossing.direction != Direction::kBoth && crossing.direction != direction) return;
    const State* state = StateAt(TimeOf(root), root.offset);
    if (state == nullptr || !Succeeded(recorder_.WriteRow(*state, log_.after()))) return;
    log_.Add({crossing.name, EventKind::kCrossing, state->time, direction});
  }

  void ChangeContacts(double offset, std::optional<int> trigger) {
    const double full_size = step_.size;
    const double slack = 2 * InstantSlack();
    if (!CutStep(offset) || !Succeeded(recorder_.WriteRow(step_.end, log_.before()))) return;
    if (auto failure = keeper_->Resolve(step_, full_size, trigger)) {
      return Finish(Outcome::kSingularity, step_.end.time, *std::move(failure));
    }
    if (!Succeeded(recorder_.WriteRow(step_.end, log_.after()))) return;
    for (const Contact& contact : keeper_->contacts().all()) {
      Event event{model_.constraints[contact.constraint].name, EventKind::kImpact, step_.end.time};
      event.impulse = contact.impulse;
      if (contact.struck) log_.Add(event);
      // One that lets go at t = 0 was never really closed.
      if (contact.released && event.time > 0)
        log_.Add({event.name, EventKind::kRelease, event.time});
    }
    locator_.Rebound(step_.end, slack, 2 * keeper_->contacts().shortest_flight());
    CloseStep(false);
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

  // Ends the step early, so that no step's polynomial spans a corner or a change of contact.
  bool CutStep(double offset) {
    if (offset < step_.size) {
      scratch_ = step_.start;
      const StepResult result =
          offset > 0 ? stepper_->StepPartway(step_, offset, scratch_) : StepResult::kTaken;
      if (result != StepResult::kTaken) {
        Fail(result);
        return false;
      }
      std::swap(step_.end, scratch_);
      step_.size = offset;
    }
    stepper_->Restart();
    return true;
  }

  void CloseStep(bool whole) {
    if (keeper_ && step_.size > 0) {
      if (auto failure = keeper_->Review(step_, whole ? stepper_.get() : nullptr)) {
        return Finish(Outcome::kSingularity, step_.end.time, *std::move(failure));
      }
    }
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
      if (IsQuiet()) CloseStep(true);
    }
  }

  // Whether the step just opened is already known to hold no frame, root or end, as most do not.
  bool IsQuiet() const {
    return !keeper_ && locator_.scanned() == step_.size &&
           step_.start.Until(clock_.next()) > step_.size + TimeSlack(plan_.end_time);
  }

  void Fail(StepResult result) {
    const double time = step_.start.time;
    if (result == StepResult::kNotConverged) {
      Finish(Outcome::kNotConverged, time,
             absl::StrCat(
                 "the iteration did not converge; try a smaller step",
                 plan_.method == Method::kAuto ? " as an upper bound" : ", or the method `auto`"));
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
  const std::unique_ptr<ConstraintKeeper> keeper_;  // Null without constraints.
  const std::unique_ptr<Stepper> stepper_;
  EventLocator locator_;
  DriftMonitor monitor_;
  Recorder recorder_;
  EventLog log_;
  FrameClock clock_;
  Step step_;
  State scratch_;
  Summary summary_;
  // Found, and waiting for what comes before them to be written.
  std::optional<Root> stop_, cut_;
  bool in_step_ = true;  // Otherwise only the start of `step_` means anything.
  bool closing_ = false;
  bool finished_ = false;
  int crawling_steps_ = 0;
  int64_t pause_at_ = std::numeric_limits<int64_t>::max();
};

absl::StatusOr<Run> Run::Start(std::shared_ptr<const System> system, const Values& values,
                               const RunOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(Plan plan, MakePlan(options, values.duration));
  ATWOOD_RETURN_IF_ERROR(CheckMethod(plan, system->model()));
  ATWOOD_ASSIGN_OR_RETURN(const atwood::Start start, ExamineStart(*system, values));
  plan.notices.insert(plan.notices.end(), start.notices.begin(), start.notices.end());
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
int64_t Run::Advance(int64_t work, Batch& batch) { return engine_->Advance(work, batch); }
void Run::SetNextFrame(double time) { engine_->SetNextFrame(time); }
double Run::StepEnd() const { return engine_->StepEnd(); }
void Run::Displace(absl::Span<const double> phase) { engine_->Displace(phase); }
void Run::PauseAt(int64_t steps) { engine_->PauseAt(steps); }
bool Run::Paused() const { return engine_->paused(); }
bool Run::CanLend() const { return engine_->can_lend(); }
Handover Run::Lend() { return engine_->Lend(); }
void Run::TakeBack(const Handover& handover) { engine_->TakeBack(handover); }
bool Run::WriteFailure(Table& table) { return engine_->WriteFailure(table); }
bool Run::finished() const { return engine_->finished(); }
double Run::time() const { return engine_->time(); }
Summary Run::summary() const { return engine_->summary(); }

}  // namespace atwood
