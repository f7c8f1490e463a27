#include "core/integrate/engine.h"

#include <utility>

#include "absl/strings/str_cat.h"

namespace atwood::integrate_internal {
namespace {

// Even at a graze or under a loose tolerance, two builds agree on the time of an event to this
// share of a step.
constexpr double kEventLeeway = 1e-3;

}  // namespace

Engine::Engine(std::shared_ptr<const System> system, const Values& values, const Start& start,
               Plan plan)
    : system_(std::move(system)),
      model_(system_->model()),
      plan_(std::move(plan)),
      identity_(model_, values, plan_, start.energy),
      trajectory_(*system_, start, plan_),
      locator_(trajectory_.dynamics(), trajectory_.stepper(), plan_.method == Method::kAuto),
      frames_(model_, values, start, plan_, trajectory_),
      log_(model_, system_->program().switches, frames_.width()),
      stop_(locator_.Begin(step())) {
  MarkStep();
}

int64_t Engine::Advance(int64_t work, Batch& batch) {
  const Machine& machine = trajectory_.dynamics().machine();
  const int64_t done_before = machine.work();
  while (!ending_ && !batch.full() && !paused()) {
    const Task task = NextTask();
    if (IsHeld(task)) break;
    if (std::optional<Ending> ending = Do(task, batch)) {
      ending_ = trajectory_.Conclude(*std::move(ending));
    }
    if (machine.work() - done_before >= work) break;
  }
  return machine.work() - done_before;
}

bool Engine::held() const { return !ending_ && IsHeld(NextTask()); }

inline Engine::Task Engine::NextTask() const {
  using enum Task::Kind;
  if (log_.waiting()) return {kDeliverEvent, log_.next_time()};
  // A frame that is a rounding before the end of a step may have been left to the next one.
  const double next_frame = frames_.next_time();
  if (!trajectory_.is_open()) return {kTakeStep, std::min(next_frame, step().start.time)};

  // These are offsets into the step. A root at the very instant of a halt or the end still counts.
  const double end = step().start.Until(plan_.end_time), slack = TimeSlack(plan_.end_time);
  const std::optional<Root>& halt = stop_ ? stop_ : cut_;
  const double last = halt ? halt->offset + InstantSlack() : end + slack;
  const Root* root = locator_.next();
  const bool has_root = root != nullptr && root->offset <= last;
  const double uneventful = halt ? halt->offset : has_root ? root->offset : locator_.scanned();

  if (frames_.IsDue(uneventful)) return {kWriteFrames, next_frame, uneventful};
  const double time = std::min(next_frame, step().start.TimeAfter(uneventful));
  if (has_root) return {kApplyRoot, time};
  if (stop_) return {found_last_roots_ ? kStop : kFindLastRoots, TimeOf(*stop_), stop_->offset};
  if (cut_) return {kCutStep, time};
  if (locator_.scanned() < std::min(step().size, last)) return {kSearch, time};
  if (end > step().size + slack) {
    const ConstraintTracker* tracker = trajectory_.tracker();
    return {tracker != nullptr && tracker->overdue() ? kChangeModes : kCloseStep, time};
  }
  if (!found_last_roots_ && end >= step().size - slack) {
    return {kFindLastRoots, plan_.end_time, step().size};
  }
  return {kComplete, plan_.end_time, end};
}

inline std::optional<Ending> Engine::Do(const Task& task, Batch& batch) {
  using enum Task::Kind;
  switch (task.kind) {
    case kTakeStep:
      return TakeStep();
    case kSearch:
      locator_.Scan();
      break;
    case kFindLastRoots:
      found_last_roots_ = true;
      locator_.CloseRun(task.offset);
      break;
    case kWriteFrames:
      return frames_.WriteDue(task.offset, horizon_, batch);
    case kApplyRoot:
      return Apply(locator_.Take());
    case kDeliverEvent:
      log_.DeliverOne(batch);
      break;
    case kCutStep:
      return CutAt(*std::exchange(cut_, std::nullopt));
    case kChangeModes:
      return ChangeModes(step().size, std::nullopt);
    case kCloseStep:
      return trajectory_.Close(/*whole=*/true);
    case kStop:
      return StopAt(*stop_, batch);
    case kComplete:
      return frames_.WriteLast(plan_.end_time, task.offset, batch)
          .value_or(Ending{Outcome::kCompleted, plan_.end_time, "the end time was reached"});
  }
  return std::nullopt;
}

inline std::optional<Ending> Engine::TakeStep() {
  if (auto failure = trajectory_.Attempt()) return failure;
  if (!trajectory_.is_open()) return std::nullopt;
  locator_.Open(step());
  // Most steps are known at once to hold no frame, root or end. This shortcut changes no result,
  // and asking NextTask instead would add some 3% to a cheap step.
  if (trajectory_.tracker() == nullptr && locator_.scanned() == step().size &&
      step().start.Until(frames_.next_time()) > step().size + TimeSlack(plan_.end_time)) {
    return trajectory_.Close(/*whole=*/true);
  }
  MarkStep();
  return std::nullopt;
}

std::optional<Ending> Engine::Apply(const Root& root) {
  using enum Watch::Kind;
  if (!root.counts) return std::nullopt;
  const bool before_end = root.offset < step().start.Until(plan_.end_time);
  switch (root.watch.kind) {
    case kUserEvent:
      return Report(root);
    case kStop:
      if (!passes_stops_ && !stop_) stop_ = root;
      if (passes_stops_ && !passed_stop_) passed_stop_ = EndingAt(root);
      break;
    case kCorner:
      if (before_end && !cut_) cut_ = root;
      break;
    case kContact:
    case kSwitch:
      // It takes the place of a corner at the same instant, since it cuts the step too.
      if (before_end && (!cut_ || !cut_->watch.follows_modes)) PlanChange(root);
      break;
  }
  return std::nullopt;
}

void Engine::PlanChange(Root root) {
  ConstraintTracker& tracker = *trajectory_.tracker();
  if (!tracker.Admits(TimeOf(root), step().size)) {
    root.offset += tracker.Reprieve() * step().size;
    const double last = std::min(step().size, step().start.Until(plan_.end_time));
    if (plan_.method != Method::kAuto || root.offset >= last) return;
  }
  cut_ = root;
}

std::optional<Ending> Engine::Report(const Root& root) {
  const Crossing& crossing = model_.events[root.watch.index];
  const Direction direction = root.sign > 0 ? Direction::kRising : Direction::kFalling;
  if (crossing.direction != Direction::kBoth && crossing.direction != direction) {
    return std::nullopt;
  }
  if (auto failure = trajectory_.LookAt(TimeOf(root), root.offset)) return failure;
  if (auto failure = frames_.WriteRow(trajectory_.inside(), log_.after())) return failure;
  log_.AddCrossing(root.watch.index, {crossing.name, EventKind::kCrossing, TimeOf(root), direction},
                   kEventLeeway * step().size + InstantSlack());
  return std::nullopt;
}

std::optional<Ending> Engine::CutAt(const Root& root) {
  if (root.watch.follows_modes) return ChangeModes(root.offset, root.watch);
  if (auto failure = trajectory_.Cut(root.offset)) return failure;
  locator_.Resume(step().end);
  return trajectory_.Close(/*whole=*/false);
}

std::optional<Ending> Engine::ChangeModes(double offset, std::optional<Watch> trigger) {
  const double full_size = step().size, slack = 2 * InstantSlack();
  if (auto failure = trajectory_.Cut(offset)) return failure;
  if (auto failure = frames_.WriteRow(step().end, log_.before())) return failure;
  if (auto failure = trajectory_.ChangeModes(full_size, trigger)) return failure;
  if (auto failure = frames_.WriteRow(step().end, log_.after())) return failure;
  LogChanges();
  locator_.Rebound(step().end, slack, 2 * trajectory_.tracker()->shortest_flight());
  return trajectory_.Close(/*whole=*/false);
}

void Engine::LogChanges() {
  ConstraintTracker& tracker = *trajectory_.tracker();
  for (const Contact& contact : tracker.contacts().all()) {
    Event event{model_.constraints[contact.constraint].name, EventKind::kImpact, step().end.time};
    event.impulse = contact.impulse;
    if (contact.struck) log_.Add(event);
    // One that lets go at t = 0 was never really closed.
    if (contact.released && event.time > 0) log_.Add({event.name, EventKind::kRelease, event.time});
  }
  const std::vector<Switch>& switches = system_->program().switches;
  for (int j = 0; j < switches.size(); ++j) {
    if (const std::optional<EventKind> kind = tracker.switches()->EventOf(j)) {
      log_.Add({switches[j].name, *kind, step().end.time});
    }
  }
}

Ending Engine::StopAt(const Root& root, Batch& batch) {
  const double time = TimeOf(root);
  // The root's own error can be some tens of roundings.
  const bool shown = frames_.frames() > 0 && time - frames_.last_time() <= 8 * TimeSlack(time);
  if (!shown) {
    if (auto failure = frames_.WriteLast(time, root.offset, batch)) return *failure;
  }
  return EndingAt(root);
}

Ending Engine::EndingAt(const Root& stop) const {
  const std::string& name = model_.stops[stop.watch.index].name;
  return {Outcome::kStopped, TimeOf(stop), absl::StrCat("stop ", Quoted(name), " became true"),
          stop.watch.index};
}

void Engine::PassStops() {
  passes_stops_ = true;
  if (stop_) passed_stop_ = EndingAt(*stop_);
  stop_.reset();
}

void Engine::ForgetEvents() {
  found_last_roots_ = false;
  stop_ = cut_ = std::nullopt;
  locator_.Jump(step());
  MarkStep();
}

absl::Status Engine::CheckFirstFrame() {
  if (!frames_.WriteRow(step().start, log_.after())) return absl::OkStatus();
  const std::string& name = frames_.undefined_column().name;
  Place place{model_.file_name};
  for (const auto* group : {&model_.outputs, &model_.invariants}) {
    for (const NamedFormula& column : *group) {
      if (column.name == name) place = column.key.PlaceAt();
    }
  }
  return BadInput(place, Quoted(name) + " is not a finite number at the start",
                  "look for a division by zero, or a root or logarithm of a negative number");
}

Batch Engine::NewBatch(int capacity) const {
  const int width = frames_.width();
  const int events = log_.can_happen() ? capacity : 0;
  Batch batch{
      capacity, Table(width, capacity), Table(static_cast<int>(model_.invariants.size()), capacity),
      {},       Table(width, events),   Table(width, events)};
  batch.events.reserve(events);
  return batch;
}

bool Engine::WriteFailure(Table& table) {
  if (ending_->outcome == Outcome::kCompleted || ending_->outcome == Outcome::kStopped) {
    return false;
  }
  const State& last = ending_->time == step().start.time ? step().start : step().end;
  if (last.time != ending_->time || frames_.WriteRow(last, table)) table.Clear();
  return true;
}

Summary Engine::summary() const {
  Summary summary;
  if (ending_) {
    summary.outcome = ending_->outcome;
    summary.end_time = ending_->time;
    summary.reason = ending_->reason;
    if (ending_->outcome == Outcome::kStopped) summary.stop = model_.stops[ending_->stop].name;
  }
  summary.frames = frames_.frames();
  log_.Summarise(summary);
  trajectory_.Summarise(summary);
  return summary;
}

}  // namespace atwood::integrate_internal
