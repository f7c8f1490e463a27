#include "core/integrate/gauss_stepper.h"

#include <algorithm>
#include <cmath>

#include "core/formula/evaluate.h"

namespace atwood {
namespace {

// A fixed step cannot be made smaller, so its iteration is given every chance.
constexpr int kMaxFixedIterations = 400;

}  // namespace

GaussStepper::GaussStepper(Dynamics& dynamics, int stages, double tolerance, int max_iterations)
    : dynamics_(dynamics),
      collocation_(dynamics, stages, tolerance, max_iterations),
      magnitudes_(dynamics.size()),
      trial_(dynamics.size(), Lanes::All(0)),
      full_(SimdFor(Width::kFull)),
      half_(SimdFor(Width::kHalf)),
      polynomial_(trial_),
      origin_(dynamics.initial_state()),
      scratch_magnitudes_(magnitudes_),
      scratch_(trial_) {}

void GaussStepper::Evaluate(const Lanes& fractions, Basis& basis, Width width) {
  if (basis.fractions != fractions) {
    basis.fractions = fractions;
    full_.integrate_legendre(fractions, basis.values);
  }
  const Lanes size = Lanes::All(last_size_);
  (width == Width::kFull ? full_ : half_)
      .sum_stages({.matrix = &basis.values,
                   .columns = collocation_.tableau().stages,
                   .weights = &size,
                   .slopes = polynomial_.data(),
                   .start = origin_.y.data(),
                   .carry = origin_.carry.data(),
                   .inverse_scales = origin_.carry.data(),  // The change is not wanted.
                   .increments = scratch_.data(),
                   .stages = dynamics_.state().data(),
                   .count = dynamics_.size()});
}

StepResult GaussStepper::Try(Step& step, double h) {
  const GaussTableau& tableau = collocation_.tableau();
  if (last_size_ > 0) {
    const double ratio = h / last_size_;
    Lanes fractions;
    for (int j = 0; j < kLanes; ++j) fractions[j] = 1 + ratio * tableau.nodes[j];
    Evaluate(fractions, guess_basis_, collocation_.width());
  } else {
    step.start.LoadInto(dynamics_);
    dynamics_.Differentiate();
    for (int i = 0; i < dynamics_.size(); ++i) {
      magnitudes_.slope[i] = std::abs(dynamics_.derivative()[i][0]);
    }
  }
  const StepResult result = collocation_.Solve(step.start, h, magnitudes_, step.end);
  evaluations_ += collocation_.last_iterations();
  if (result != StepResult::kTaken) {
    // What a failed iteration measured means nothing.
    std::ranges::fill(magnitudes_.noise, 0);
    Restart();
    return result;
  }
  step.size = h;
  (collocation_.width() == Width::kFull ? full_ : half_)
      .transform(tableau.to_legendre, tableau.stages, dynamics_.derivative().data(), trial_.data(),
                 dynamics_.size());
  return result;
}

void GaussStepper::Accept(const Step& step) {
  polynomial_.swap(trial_);
  last_size_ = step.size;
  ++accepted_;
  for (int i = 0; i < dynamics_.size(); ++i) {
    origin_.y[i] = step.start.y[i];
    origin_.carry[i] = step.start.carry[i];
    magnitudes_.slope[i] = std::abs(polynomial_[i][0]) + std::abs(polynomial_[i][1]);
  }
}

void GaussStepper::Sketch(const Step& step, const Lanes& fractions) {
  Lanes& time = dynamics_.time();
  for (int j = 0; j < kLanes; ++j) time[j] = step.start.TimeAfter(step.size * fractions[j]);
  Evaluate(fractions, sketch_basis_, Width::kFull);
}

StepResult GaussStepper::StepPartway(const Step& step, double offset, State& state) {
  const double share = offset / step.size;
  Lanes fractions;
  for (int j = 0; j < kLanes; ++j) fractions[j] = share * collocation_.tableau().nodes[j];
  Evaluate(fractions, partway_basis_, collocation_.width());
  scratch_magnitudes_ = magnitudes_;
  return collocation_.Solve(step.start, offset, scratch_magnitudes_, state);
}

FixedGauss::FixedGauss(const Plan& plan, Dynamics& dynamics)
    : GaussStepper(dynamics, plan.stages, plan.tolerance.value_or(kEpsilon / 16),
                   kMaxFixedIterations),
      size_(plan.step.value_or(0)) {}

StepResult FixedGauss::Attempt(Step& step, double remaining) {
  if (noise_is_stale()) std::ranges::fill(magnitudes_.noise, 0);
  const StepResult result = Try(step, std::min(size_, remaining));
  if (result == StepResult::kTaken) Accept(step);
  return result;
}

}  // namespace atwood
