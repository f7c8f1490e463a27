#include "core/integrate/trajectory.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/integrate/gauss/gauss_tableau.h"
#include "core/integrate/snapshot/archive.h"
#include "core/integrate/state/frame_clock.h"

namespace atwood::integrate_internal {
namespace {

// A step below this share of the duration is crawling.
constexpr double kCrawlingShare = 1e-10;

}  // namespace

Trajectory::Trajectory(const System& system, const Start& start, const Plan& plan)
    : model_(system.model()),
      plan_(plan),
      dynamics_(system.program(), start),
      tracker_(system.program().constrained() || !system.program().switches.empty()
                   ? std::make_unique<ConstraintTracker>(system.model(), start, dynamics_)
                   : nullptr),
      stepper_(MakeStepper(plan, dynamics_,
                           system.program().constrained() ? &tracker_->constraints() : nullptr)),
      monitor_(system, start, plan, dynamics_),
      step_(dynamics_.initial_state()),
      inside_(dynamics_.initial_state()) {
  step_.start.time = step_.end.time = inside_.time = start.time;
}

std::optional<Ending> Trajectory::Attempt() {
  const double remaining = step_.start.Until(plan_.end_time);
  // A last step that is short by round-off only is taken whole.
  const bool whole = plan_.step && *plan_.step - remaining <= TimeSlack(plan_.end_time);
  unsymplectic_before_ = stepper_->counts().unsymplectic_steps;
  const StepResult result =
      stepper_->Attempt(step_, whole ? std::max(remaining, *plan_.step) : remaining);
  is_open_ = result == StepResult::kTaken;
  for (const Pole& pole : dynamics_.program().poles) {
    if (!is_open_ || !pole.IsMet(step_.start.y, step_.end.y)) continue;
    is_open_ = false;
    return Ending{Outcome::kSingularity, step_.start.time,
                  absl::StrCat("within the next step ", pole.Cause(model_), "; ", pole.Fix())};
  }
  if (!is_open_ && result != StepResult::kRejected) return Failure(result);
  ++(is_open_ ? steps_ : rejected_steps_);
  return std::nullopt;
}

std::optional<Ending> Trajectory::LookAt(double time, double offset) {
  // An instant on the grid of a fixed step is that step's own end.
  const double slack = plan_.method == Method::kAuto ? 0 : TimeSlack(time);
  if (offset <= 0 || std::abs(offset - step_.size) <= slack) {
    inside_ = offset <= 0 ? step_.start : step_.end;
  } else if (const StepResult result = stepper_->LookAt(step_, offset, inside_);
             result != StepResult::kTaken) {
    return Failure(result);
  }
  inside_.time = time;
  return std::nullopt;
}

int Trajectory::LookAtMany(Lanes& times, int count) {
  if (step_.start.Until(times[count - 1]) >= step_.size) --count;
  if (count == 0) return 0;
  std::fill(times.begin() + count, times.end(), times[count - 1]);
  Lanes fractions;
  for (int j = 0; j < kLanes; ++j) fractions[j] = step_.start.Until(times[j]) / step_.size;
  if (fractions[0] < Stepper::kFirstFineFraction || !stepper_->InterpolateFinely(step_, fractions))
    return 0;
  dynamics_.time() = times;
  stepper_->ReadLane(step_, step_.start.Until(times.back()), kLanes - 1, inside_);
  inside_.time = times.back();
  return count;
}

std::optional<Ending> Trajectory::Cut(double offset) {
  if (path_ != nullptr) ExtendPath(offset);
  if (offset < step_.size) {
    inside_ = step_.start;
    const StepResult result =
        offset > 0 ? stepper_->StepPartway(step_, offset, inside_) : StepResult::kTaken;
    if (result != StepResult::kTaken) return Failure(result);
    step_.end.Swap(inside_);
    step_.size = offset;
  }
  stepper_->Restart();
  return std::nullopt;
}

std::optional<Ending> Trajectory::ChangeModes(double full_size, std::optional<Watch> trigger) {
  // The energy of the states that wait there depends on the modes.
  if (tracker_->switches() != nullptr) monitor_.Flush();
  return tracker_->Resolve(step_, full_size, trigger);
}

std::optional<Ending> Trajectory::Close(bool whole) {
  if (path_ != nullptr && whole) ExtendPath(step_.size);
  if (tracker_ && step_.size > 0) {
    if (whole) HoldSwitches(step_.end);
    if (auto failure = tracker_->Review(step_, whole ? stepper_.get() : nullptr)) return failure;
  }
  step_.start.Swap(step_.end);
  is_open_ = false;
  if (auto failure = monitor_.NoteStep(step_.start, steps_)) return failure;
  if (dynamics_.needs_guess()) {
    step_.start.LoadInto(dynamics_);
    dynamics_.RenewGuess();
  }
  if (plan_.method != Method::kAuto || !dynamics_.program().has_corners) return std::nullopt;
  if (!whole) return std::nullopt;
  const bool crawls = step_.size < kCrawlingShare * std::max(step_.start.time, plan_.time_scale);
  crawling_steps_ = crawls ? crawling_steps_ + 1 : 0;
  if (crawling_steps_ > kMaxCrawlingSteps) return Failure(StepResult::kVanished);
  return std::nullopt;
}

void Trajectory::ExtendPath(double offset) {
  offset = std::min(offset, step_.size);
  if (!(offset > 0)) return;
  if (path_->stages.size() >= Path::kMostStages) {
    path_ = nullptr;
    return;
  }
  Lanes fractions = GaussTableauFor(kLanes).nodes;
  for (double& fraction : fractions) fraction *= offset / step_.size;
  stepper_->Interpolate(step_, fractions);
  const auto stages = dynamics_.state().first(size_t{2} * dynamics_.program().coordinates);
  const auto& modes = dynamics_.switches().modes();
  path_->legs.push_back({step_.start.time, offset});
  path_->stages.insert(path_->stages.end(), stages.begin(), stages.end());
  path_->modes.insert(path_->modes.end(), modes.begin(), modes.end());
}

void Trajectory::HoldSwitches(State& state) {
  if (!dynamics_.switches().holds()) return;
  tracker_->switches()->choice().Project(state.time, absl::MakeSpan(state.y));
}

Ending Trajectory::Failure(StepResult result) const {
  const double time = step_.start.time;
  if (tracker_ && tracker_->switches() != nullptr && result == StepResult::kVanished) {
    std::string blame = tracker_->switches()->BlameFriction();
    if (!blame.empty()) return {Outcome::kSingularity, time, std::move(blame)};
  }
  for (const Pole& pole : dynamics_.program().poles) {
    if (!pole.IsNear(step_.start.y)) continue;
    return {Outcome::kSingularity, time, absl::StrCat(pole.Cause(model_), "; ", pole.Fix())};
  }
  if (result == StepResult::kNotConverged) {
    return {Outcome::kNotConverged, time,
            absl::StrCat(
                "the iteration did not converge; try a smaller step",
                plan_.method == Method::kAuto ? " as an upper bound" : ", or the method `auto`")};
  }
  if (result == StepResult::kNotFinite) {
    return {Outcome::kSingularity, time,
            "the equations gave a value that is not finite: a singularity, or too large a step"};
  }
  return {Outcome::kSingularity, time, "the motion meets a singularity: no step is small enough"};
}

void Trajectory::Displace(absl::Span<const double> phase) {
  monitor_.StopJudging();
  State& state = step_.start = inside_;
  state.time_carry = 0;
  std::ranges::fill(state.carry, 0);
  dynamics_.StateOf(state.time, phase, absl::MakeSpan(state.y));
  if (tracker_) tracker_->constraints().Project(state.time, absl::MakeSpan(state.y));
  HoldSwitches(state);
  OpenEmptyStep();
}

Handover Trajectory::Lend() {
  monitor_.Flush();
  monitor_.StopJudging();
  return {step_.start,
          monitor_.drifts(),
          steps_,
          step_.end,
          monitor_.scale_grows(),
          &plan_,
          dynamics_.machine()[{0, dynamics_.program().tape.register_count}]};
}

void Trajectory::TakeBack(const Handover& handover) {
  step_.start = handover.state;
  steps_ = handover.steps;
  monitor_.Adopt(handover.drifts);
  stepper_->TakeHint({handover.next_step});
  OpenEmptyStep();
}

void Trajectory::OpenEmptyStep() {
  step_.end = step_.start;
  step_.size = 0;
  is_open_ = true;
  stepper_->Restart();
}

Ending Trajectory::Conclude(Ending ending) {
  const bool inside = ending.outcome == Outcome::kCompleted || ending.outcome == Outcome::kStopped;
  if (path_ != nullptr && inside && is_open_) ExtendPath(step_.start.Until(ending.time));
  if (path_ != nullptr) path_->complete = inside;
  friction_work_ = (inside ? inside_ : step_.start).y.back();
  return monitor_.Conclude(std::move(ending), inside_);
}

void Trajectory::Summarise(Summary& summary) const {
  summary.drifts = monitor_.drifts();
  summary.momentum_drifts = monitor_.MomentumDrifts();
  summary.steps = steps_;
  summary.rejected_steps = rejected_steps_;
  summary.evaluations = stepper_->counts().evaluations;
  if (tracker_) tracker_->Summarise(summary);
  if (has_friction()) {
    summary.friction_work = friction_work_.value_or(step_.start.y.back());
  }
  if (const int64_t count = stepper_->counts().unsymplectic_steps; count > 0) {
    summary.notices.push_back(absl::StrCat(
        count,
        " of the steps could not be taken in the symplectic form, and were projected instead"));
  }
}

void Trajectory::VisitCounts(Archive& archive, bool ended) {
  Stepper::Counts& counts = stepper_->counts();
  const bool again = midway() && !ended;
  int64_t closed_steps = steps_ - 1;
  archive.Count(again ? closed_steps : steps_);
  archive.Count(rejected_steps_);
  archive.Count(counts.evaluations);
  archive.Count(again ? unsymplectic_before_ : counts.unsymplectic_steps);
  if (!has_friction()) return;
  archive.OptionalField(1, [&] {
    if (archive.Presence(friction_work_)) archive.Raw(*friction_work_);
  });
}

void Trajectory::VisitState(Archive& archive) {
  State& state = step_.start;
  const size_t n = dynamics_.program().coordinates;
  archive.Number(state.time, 0, plan_.end_time + TimeSlack(plan_.end_time));
  archive.Number(state.time_carry, -kEpsilon * state.time, kEpsilon * state.time);
  for (PaddedVector* components : {&state.y, &state.carry}) {
    archive.Numbers(*components);
    // The work is always stored, since whether a model can do any is for a build to find out.
    double no_work = 0;
    if (components->size() == 2 * n) archive.Number(no_work);
  }
  std::vector<double> guess = dynamics_.one_pass() ? std::vector<double>() : dynamics_.guess();
  archive.NumbersOrNone(guess, n);
  if (!guess.empty()) dynamics_.SetGuess(guess);
}

void Trajectory::VisitHint(Archive& archive) {
  StepHint hint = stepper_->hint();
  if (midway() && hint.step > 0) hint.step = step_.size;
  archive.Number(hint.step, 0);
  archive.NumbersOrNone(hint.magnitudes, size_t{2} * dynamics_.program().coordinates, 0);
  if (archive.reading()) stepper_->TakeHint(hint);
}

void Trajectory::BeginAtRestoredState() {
  unsymplectic_before_ = stepper_->counts().unsymplectic_steps;
  if (tracker_) tracker_->constraints().RestartReviews(step_.start.time, step_.start.y);
  if (tracker_ && tracker_->switches() != nullptr) {
    tracker_->switches()->BeginAtRestoredState(step_.start, tracker_->contacts().all());
  }
  step_.end = step_.start;
}

void Trajectory::VisitExact(Archive& archive) {
  archive.Count(steps_);
  archive.Count(stepper_->counts().unsymplectic_steps);
  archive.Integer(crawling_steps_, 0, kMaxCrawlingSteps);
  archive.Flag(is_open_);
  if (is_open_) {
    archive.Number(step_.size, 0,
                   2 * std::max({plan_.end_time, plan_.time_scale, plan_.step.value_or(0)}));
    if (archive.reading() && step_.size > 0) step_.end.SetTime(step_.start, step_.size);
    archive.Numbers(step_.end.y);
    archive.Numbers(step_.end.carry);
  }
  stepper_->Visit(archive);
  if (tracker_) tracker_->VisitExact(archive);
}

void Trajectory::VisitInside(Archive& archive, double time) {
  // Displace replaces all of the state but the works.
  archive.Raw(absl::MakeSpan(inside_.y).subspan(size_t{2} * dynamics_.program().coordinates));
  if (archive.reading()) inside_.time = time;
}

}  // namespace atwood::integrate_internal
