#include "core/integrate/events/event_locator.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/integrate/state/frame_clock.h"
#include "core/numeric/estimate.h"

namespace atwood {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// A fit whose tail is this share of its variation places the turning points well enough.
constexpr double kResolvedTail = 1e-6;
// The most that the dense output of `auto` is off, as a share of the variation.
constexpr double kDenseOutputError = 1e-3;
// A jump or a corner is never resolved. The window stops shrinking at this share of the step.
constexpr double kNarrowestWindow = 1e-10;
constexpr double kNoiseSafety = 4;
// The share of its distance from zero that a linear function may cover unexamined.
constexpr double kBoxShare = 0.9;
// Motion that has died away to this is no longer followed accurately.
constexpr double kVanishing = 1e-190;

// However far a fit is from zero, one that does not converge may have a narrow peak between its
// samples, as 1/x² has. That is unless all that varies in it is round-off.
bool HidesNoPeak(const events_internal::ChebyshevSeries& fit) {
  constexpr double kConvergingTail = 1e-3, kRoundOffTail = 1e-11;
  return fit.Tail() <= kConvergingTail * fit.Variation() + kRoundOffTail * std::abs(fit.mean);
}

}  // namespace

EventLocator::EventLocator(Dynamics& dynamics, Stepper& stepper, bool adaptive)
    : dynamics_(dynamics),
      stepper_(stepper),
      adaptive_(adaptive),
      spread_(dynamics.size()),
      window_(kInfinity),
      scratch_(dynamics.initial_state()),
      queue_(dynamics.size()) {
  for (const Watch& watch : dynamics.program().watches) {
    if (watch.adaptive_only && !adaptive) break;
    functions_.push_back({.watch = watch, .last_variation = kInfinity});
  }
  for (auto* each : {&noise_, &kept_noise_, &shared_values_}) each->resize(functions_.size());
  anchor_ = dynamics.initial_state();
  // A stepper that gives no bound on its reach would pay for the box and gain nothing.
  if (dynamics.program().watched_gains.results.size > 0 &&
      std::isfinite(stepper.Reach(Step(anchor_), 0))) {
    for (const Lanes& gain : dynamics.Observe(dynamics.program().watched_gains))
      gains_.push_back(gain[0]);
  }
  roots_.reserve(functions_.size() * (kLanes + 2));
}

double EventLocator::RoundOffOf(int index) const {
  // Round-off keeps a system that has settled in motion, at many times the noise of any one step.
  constexpr double kSettledGain = 64;
  const bool may_have_settled = functions_[index].watch.strict && step_->size > 0;
  return kNoiseSafety * noise_[index] * (may_have_settled ? kSettledGain : 1);
}

int EventLocator::SignOf(int index, double value) const {
  if (value == 0 && functions_[index].watch.inclusive) return 1;
  const double noise = RoundOffOf(index);
  return value > noise ? 1 : value < -noise ? -1 : 0;
}

std::optional<Root> EventLocator::Begin(const Step& step) {
  step_ = &step;
  Resume(step.start);
  dynamics_.MeasureNoise([&] { return Observe(); }, absl::MakeSpan(noise_));
  std::optional<Root> holding;
  for (int i = static_cast<int>(functions_.size()) - 1; i >= 0; --i) {
    Function& function = functions_[i];
    function.sign = SignOf(i, function.start_value);
    if (!function.watch.one_sided) continue;
    if (function.sign > 0 && function.watch.kind == Watch::Kind::kStop) holding = RootOf(i, 0, 1);
    function.sign = -1;
  }
  return holding;
}

void EventLocator::Resume(const State& state) {
  resumed_ = true;
  roots_.clear();
  state.LoadInto(dynamics_);
  TakeStartValues();
}

void EventLocator::Jump(const Step& step) {
  step_ = &step;
  scanned_ = 0;
  Resume(step.start);
}

void EventLocator::Rebound(const State& state, double slack, double window) {
  Resume(state);
  for (Function& function : functions_) {
    if (function.watch.follows_modes) function.sign = -1;
    if (function.watch.strict && std::abs(function.taken_at - state.time) <= slack)
      function.sign = 0;
    function.last_variation = kInfinity;
  }
  window_ = window;
  after_change_ = true;
}

void EventLocator::TakeStartValues() {
  const absl::Span<const Lanes> values = Observe();
  for (size_t i = 0; i < functions_.size(); ++i) functions_[i].start_value = values[i][0];
}

void EventLocator::Open(const Step& step) {
  step_ = &step;
  scanned_ = step.size;
  if (functions_.empty()) return;
  if (!gains_.empty()) {
    if (was_in_box_ && StaysInBox(step)) return;
    // The last scan ended with the values at this start, unless the box has spared it.
    if (was_in_box_) Resume(step.start);
    std::ranges::copy(step.start.y, anchor_.begin());
    radius_ = kInfinity;
    for (size_t i = 0; i < functions_.size(); ++i) {
      const double clearance = functions_[i].sign * functions_[i].start_value;
      radius_ = clearance > 0 ? std::min(radius_, kBoxShare * clearance / gains_[i]) : 0;
      functions_[i].last_variation = kInfinity;
    }
    was_in_box_ = StaysInBox(step);
    if (was_in_box_) return;
  }
  scanned_ = 0;
}

bool EventLocator::StaysInBox(const Step& step) const {
  return radius_ > 0 && std::ranges::all_of(dynamics_.program().watched_coordinates, [&](int i) {
           return std::abs(step.start.y[i] - anchor_[i]) + stepper_.Reach(step, i) < radius_;
         });
}

Root EventLocator::Take() {
  const Root root = roots_.back();
  roots_.pop_back();
  functions_[root.function].sign = root.sign;
  functions_[root.function].taken_at = step_->start.TimeAfter(root.offset);
  return root;
}

void EventLocator::MeasureNoise(double offset) {
  dynamics_.MeasureNoise(offset, absl::MakeSpan(spread_));
  for (double& spread : spread_) spread = kNoiseSafety * offset * spread + kVanishing;
  dynamics_.MeasureNoise([&] { return Observe(); }, absl::MakeSpan(noise_), spread_);
}

bool EventLocator::MeasureNoiseInWindow(double offset, double width) {
  constexpr double kLeap = 1e6, kShrinking = 0.7;
  kept_noise_ = noise_;
  MeasureNoise(offset);
  if (after_change_ || width >= step_->size || width < kNarrowestWindow / 16 * step_->size)
    return true;
  for (size_t i = 0; i < functions_.size(); ++i) {
    if (functions_[i].shape == Shape::kUnclear && noise_[i] > kLeap * kept_noise_[i]) {
      window_ = kShrinking * width;
      return false;
    }
  }
  return true;
}

bool EventLocator::AreFarAboveNoise() const {
  constexpr double kMargin = 1e6;
  if (reuses_of_noise_ >= kMostReuses || !stepper_.can_refine()) return false;
  for (int i = 0; i < functions_.size(); ++i) {
    const Function& function = functions_[i];
    const double least = std::min(std::abs(function.start_value), std::abs(function.end_value));
    if (function.shape != Shape::kClear && !(least > kMargin * RoundOffOf(i))) return false;
  }
  return true;
}

void EventLocator::Scan() {
  const double begin = scanned_;
  const double end = begin + 1.25 * window_ < step_->size ? begin + window_ : step_->size;
  const int count = static_cast<int>(functions_.size());
  const Shape worst = FitDenseOutput(begin, end);
  if (worst != Shape::kClear) {
    const bool is_plain = worst == Shape::kMonotonic && AreFarAboveNoise();
    reuses_of_noise_ = is_plain ? reuses_of_noise_ + 1 : 0;
    if (!is_plain && !MeasureNoiseInWindow(step_->size, end - begin)) return;
    const bool can_narrow = end - begin > kNarrowestWindow * step_->size;
    for (int i = 0; i < count && can_narrow; ++i) {
      if (Resolved(i)) continue;
      window_ = (end - begin) / 2;
      return;
    }
    // A short partial step has less round-off than the dense output of the whole step.
    if (end < step_->size && !MeasureNoiseInWindow(end, end - begin)) return;
    if (worst == Shape::kUnclear || begin > 0) FitPartialSteps(begin, end);
    FindRoots(begin, end);
  }
  for (Function& function : functions_) {
    function.start_value = function.end_value;
    function.last_variation = function.fit.Variation();
  }
  window_ *= after_change_ ? 4 : 1.5;
  after_change_ = resumed_ = false;
  scanned_ = end;
}

EventLocator::Shape EventLocator::FitDenseOutput(double begin, double end) {
  Lanes fractions = chebyshev_.points();
  if (end - begin < step_->size) {
    for (double& fraction : fractions) fraction = (begin + fraction * (end - begin)) / step_->size;
  }
  if (begin > 0) {
    // The value carried over may be from a partial step, and would then be a kink in this fit.
    stepper_.Interpolate(*step_, Lanes::All(begin / step_->size));
    TakeStartValues();
  }
  stepper_.Interpolate(*step_, fractions);
  const absl::Span<const Lanes> values = Observe();
  dynamics_.machine().Charge(static_cast<int64_t>(6 * functions_.size()));
  const double dense_error = kDenseOutputError * std::max(1.0, step_->size / (end - begin) / 100);
  Shape worst = Shape::kClear;
  for (size_t i = 0; i < functions_.size(); ++i) {
    Function& function = functions_[i];
    function.fit = chebyshev_.Through(function.start_value, values[i]);
    function.end_value = values[i].back();
    const double variation = function.fit.Variation();
    // Rough dense output can miss a turn of the motion, but not one much larger than the last.
    const double doubt =
        kTailSafety * function.fit.Tail() +
        (adaptive_ ? dense_error * variation : variation + 2 * function.last_variation);
    const auto undefined = [](double value) { return std::isnan(value); };
    if ((function.sign * function.fit.mean > variation + doubt && HidesNoPeak(function.fit)) ||
        (undefined(function.start_value) && std::ranges::all_of(values[i], undefined))) {
      function.shape = Shape::kClear;
    } else {
      const bool monotonic = adaptive_ && !(after_change_ && function.watch.follows_modes) &&
                             function.fit.LeastSlope() > 10 * doubt;
      function.shape = monotonic ? Shape::kMonotonic : Shape::kUnclear;
    }
    worst = std::max(worst, function.shape);
  }
  return worst;
}

void EventLocator::FitPartialSteps(double begin, double end) {
  StateAt(begin).LoadInto(dynamics_);
  TakeStartValues();
  for (const double point : chebyshev_.points()) {
    queue_.Push(StateAt(point == 1 ? end : begin + point * (end - begin)));
  }
  queue_.Unload(dynamics_);
  const absl::Span<const Lanes> values = Observe();
  for (size_t i = 0; i < functions_.size(); ++i) {
    functions_[i].fit = chebyshev_.Through(functions_[i].start_value, values[i]);
    functions_[i].end_value = values[i].back();
  }
}

bool EventLocator::Resolved(int index) const {
  const Function& function = functions_[index];
  if (function.shape != Shape::kUnclear) return true;
  const double tail = function.fit.Tail();
  const double variation = function.fit.Variation();
  if (!std::isfinite(function.start_value) && !std::isfinite(function.end_value)) return true;
  return tail <= kResolvedTail * variation + kNoiseSafety * noise_[index] ||
         (std::abs(function.fit.mean) > variation + kTailSafety * tail &&
          HidesNoPeak(function.fit));
}

void EventLocator::CloseRun(double offset) {
  const double time = step_->start.TimeAfter(offset);
  roots_.clear();
  if (time == 0) return;
  StateAt(offset).LoadInto(dynamics_);
  MeasureNoise(offset);
  const absl::Span<const Lanes> values = Observe();
  for (int i = static_cast<int>(functions_.size()) - 1; i >= 0; --i) {
    const Function& function = functions_[i];
    // One that has merely died away to nothing is not about to cross.
    const bool arrives = std::abs(values[i][0]) <= RoundOffOf(i) &&
                         function.last_variation > kTailSafety * RoundOffOf(i);
    if (arrives && time - function.taken_at > 4 * TimeSlack(time + step_->size) &&
        function.sign != 0 && (!function.watch.one_sided || function.watch.inclusive)) {
      roots_.push_back(RootOf(i, offset, -function.sign));
    }
  }
}

}  // namespace atwood
