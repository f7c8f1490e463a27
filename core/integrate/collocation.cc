#include "core/integrate/collocation.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/integrate/step_control.h"

namespace atwood {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// The change may rise this often on its way down, as it does while motion spreads along a chain.
constexpr int kMaxRises = 24;
// Stages that have run away to 1e20 are all noise, and would pass for converged. So the noise at
// the stages is believed only up to this multiple of that at the start of the step.
constexpr double kCredibleGrowth = 1e4;
// Stages that run away can also fall back, where the forces fade with distance, and against the
// scales of the runaway any change then looks small. The slopes may have fallen by at most this.
constexpr double kMaxCollapse = 100;

Lanes WeightsFor(const GaussTableau& tableau, double h) {
  Lanes weights;
  for (int j = 0; j < kLanes; ++j) weights[j] = h * tableau.weights[j];
  return weights;
}

}  // namespace

Collocation::Collocation(Dynamics& dynamics, int stages, double tolerance, int max_iterations)
    : dynamics_(dynamics),
      tableau_(GaussTableauFor(stages)),
      width_(stages <= kLanes / 2 ? Width::kHalf : Width::kFull),
      simd_(SimdFor(width_, stages)),
      coordinates_(dynamics.program().coordinates),
      tolerance_(tolerance),
      max_iterations_(max_iterations),
      increments_(dynamics.size(), Lanes::All(0)),
      inverse_scales_(dynamics.size()),
      noise_at_start_(dynamics.size()) {
  if (dynamics.program().constrained() && coordinates_ <= StageNewton::kMaxCoordinates)
    guess_.resize(dynamics.size());
}

StepResult Collocation::Solve(const State& from, double h, Magnitudes& magnitudes, State& to) {
  dynamics_.time() = from.TimesAfter(h, tableau_.nodes);
  std::copy_n(dynamics_.state().begin(), guess_.size(), guess_.begin());
  StepResult result = Iterate(from, h, magnitudes);
  if (result != StepResult::kTaken && !guess_.empty()) {
    std::ranges::fill(magnitudes.noise, 0);
    if (FallBackOnNewton(from, h) == StepResult::kTaken) result = StepResult::kTaken;
  }
  dynamics_.machine().Charge(int64_t{3} * dynamics_.size() * (last_iterations_ + 3));
  if (result != StepResult::kTaken) return result;
  to.SetTime(from, h);
  for (int i = 0; i < dynamics_.size(); ++i) {
    const Lanes& l = increments_[i];
    to.SetComponent(i, from, ((l[0] + l[7]) + (l[1] + l[6])) + ((l[2] + l[5]) + (l[3] + l[4])));
  }
  return result;
}

void Collocation::Weigh(const State& from, double h, const Magnitudes& magnitudes) {
  for (int kind = 0; kind < 2; ++kind) {
    const auto first = magnitudes.slope.begin() + static_cast<ptrdiff_t>(kind) * coordinates_;
    negligible_[kind] =
        kNegligibleShare * h * *std::max_element(first, first + coordinates_) + kSmallestScale;
  }
  for (int i = 0; i < dynamics_.size(); ++i) {
    const double moved = h * (magnitudes.slope[i] + magnitudes.noise[i] / kEpsilon);
    inverse_scales_[i] = 1 / (std::abs(from.y[i]) + moved + Negligible(i));
  }
}

void Collocation::MeasureNoise(double h, Magnitudes& magnitudes) {
  if (width_ == Width::kHalf) {
    for (Lanes& stage : dynamics_.state())
      std::copy_n(stage.begin(), kLanes / 2, &stage[kLanes / 2]);
  }
  dynamics_.MeasureNoise(h, absl::MakeSpan(magnitudes.noise));
}

void Collocation::Reassess(const State& from, double h, Magnitudes& magnitudes) {
  const Lanes times = dynamics_.time();
  std::ranges::copy(dynamics_.state(), increments_.begin());
  from.LoadInto(dynamics_);
  MeasureNoise(h, magnitudes);
  noise_at_start_ = magnitudes.noise;
  dynamics_.time() = times;
  std::ranges::copy(increments_, dynamics_.state().begin());
  std::ranges::fill(increments_, Lanes::All(0));

  MeasureNoise(h, magnitudes);
  double largest[2] = {};
  for (int i = 0; i < dynamics_.size(); ++i) {
    magnitudes.slope[i] = SlopeOf(i);
    largest[KindOf(i)] = std::max(largest[KindOf(i)], magnitudes.slope[i]);
  }
  for (int i = 0; i < dynamics_.size(); ++i) {
    const double credible = kCredibleGrowth * (noise_at_start_[i] + kEpsilon * largest[KindOf(i)]);
    magnitudes.noise[i] = std::min(magnitudes.noise[i], credible);
  }
}

bool Collocation::ScalesStillHold(const Magnitudes& magnitudes) {
  double assumed[2] = {}, found[2] = {};
  for (int i = 0; i < 2 * coordinates_; ++i) {
    assumed[KindOf(i)] = std::max(assumed[KindOf(i)], magnitudes.slope[i]);
    found[KindOf(i)] =
        std::max(found[KindOf(i)], SlopeOf(i) + kCredibleGrowth * noise_at_start_[i]);
  }
  return assumed[0] <= kMaxCollapse * found[0] && assumed[1] <= kMaxCollapse * found[1];
}

double Collocation::SlopeOf(int i) {
  const Lanes& slopes = dynamics_.derivative()[i];
  return std::abs(slopes[0]) + std::abs(slopes[tableau_.stages - 1]);
}

StageSum Collocation::SumFor(const State& from, const Lanes& weights) {
  return {.matrix = &tableau_.mu,
          .weights = &weights,
          .slopes = dynamics_.derivative().data(),
          .start = from.y.data(),
          .carry = from.carry.data(),
          .inverse_scales = inverse_scales_.data(),
          .increments = increments_.data(),
          .stages = dynamics_.state().data(),
          .count = dynamics_.size()};
}

StepResult Collocation::FallBackOnNewton(const State& from, double h) {
  if (newton_ == nullptr) newton_ = std::make_unique<StageNewton>(dynamics_, tableau_);
  std::ranges::copy(guess_, dynamics_.state().begin());
  if (!newton_->Solve(from, h)) return StepResult::kNotConverged;
  const Lanes weights = WeightsFor(tableau_, h);
  std::ranges::copy(dynamics_.state(), guess_.begin());
  simd_.sum_stages(SumFor(from, weights));
  std::ranges::copy(guess_, dynamics_.state().begin());
  return StepResult::kTaken;
}

StepResult Collocation::Iterate(const State& from, double h, Magnitudes& magnitudes) {
  const Lanes weights = WeightsFor(tableau_, h);
  const StageSum sum = SumFor(from, weights);
  const double band = kRoundOffBand * static_cast<int>(width_) * dynamics_.size();
  Weigh(from, h, magnitudes);
  // Errors pass from q to p and back, so progress shows over two iterations rather than one.
  double last = kInfinity, before_last = kInfinity;
  int rises = 0;
  for (last_iterations_ = 1; last_iterations_ <= max_iterations_; ++last_iterations_) {
    dynamics_.Differentiate(width_);
    const double change = simd_.sum_stages(sum);
    const bool stalled = change >= before_last;
    if (change <= tolerance_ || (stalled && change <= band)) {
      return rises == 0 || ScalesStillHold(magnitudes) ? StepResult::kTaken
                                                       : StepResult::kNotConverged;
    }
    if (!(change < kInfinity)) {
      return rises == 0 ? StepResult::kNotFinite : StepResult::kNotConverged;
    }
    if (stalled && ++rises > kMaxRises) break;
    if (stalled && rises % 4 == 1) {
      // The scales may be at fault: they were taken from the step before.
      Reassess(from, h, magnitudes);
      Weigh(from, h, magnitudes);
      before_last = last = kInfinity;
      continue;
    }
    before_last = last;
    last = change;
  }
  return StepResult::kNotConverged;
}

}  // namespace atwood
