#include "core/analysis/balance_step.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace atwood {
namespace {

constexpr double kMaxCorrection = 0.5;   // As a share of the step.
constexpr double kMaxTurn = 0.5;         // In radians.
constexpr double kMaxPenetration = 0.1;  // Of an inequality, as a share of the step.
// A step that is this nearly along an inequality does not run into it.
constexpr double kGrazing = 1e-9;
// An inequality closes once a step aimed at it leaves only this share of its gap.
constexpr double kClosedShare = 1e-3;
constexpr int kMaxShifts = 64;

}  // namespace

EstimateMatrix NewtonStep(const Pose& pose, const EstimateMatrix& force, EstimateMatrix* unmet) {
  const Elimination stiffness(pose.stiffness);
  const EstimateMatrix step = stiffness.Solve(force, unmet).Exact();
  const EstimateMatrix null = stiffness.NullSpace().Exact();
  const EstimateMatrix free = pose.freedoms.Exact() * null, across = free.Transposed();
  return step - null * Elimination(across * free).Solve(across * (pose.freedoms.Exact() * step));
}

BalanceStep::BalanceStep(Statics& statics, const Pose& from, Route route, double radius)
    : statics_(statics), from_(from), shifted_(from.stiffness) {
  const int64_t size = from.force.rows, cube = size * size * size;
  statics.equations().Charge(cube);
  step_ = NewtonStep(from, from.force, &unmet_);
  newton_length_ = (from.freedoms * step_).Norm();
  const double sign = route == Route::kUphill ? -1 : 1;
  const auto wrong_way = [&] {
    statics.equations().Charge(cube / 4);
    return route != Route::kNewton && NegativeDirections(sign * shifted_) > 0;
  };
  if (!unmet_.lost() || wrong_way()) {
    whole_ = false;
    const EstimateMatrix metric = from.freedoms.Transposed() * from.freedoms;
    double shift = (route == Route::kNewton ? unmet_ : from.force.Flushed()).Norm() / radius;
    for (int tries = 0; tries < kMaxShifts; ++tries, shift *= 4) {
      // With half of the shift to spare, the sum is far from singular.
      shifted_ = from.stiffness + sign * shift / 2 * metric;
      if (!wrong_way()) break;
    }
    shifted_ = from.stiffness + sign * shift * metric;
    step_ = Elimination(shifted_).Solve(from.force);
  }
  step_ = step_.Exact();
  displacement_ = from.freedoms * step_;
  if (displacement_.Norm() > radius) Cut(radius / displacement_.Norm());
  StopAtContact();
}

void BalanceStep::Cut(double share) {
  step_ = share * step_;
  displacement_ = share * displacement_;
  whole_ = false;
}

void BalanceStep::StopAtContact() {
  for (const int k : OtherIndices(from_.acting, from_.gaps.rows)) {
    if (!statics_.IsInequality(k)) continue;
    open_.push_back(k);
    const EstimateMatrix gradient = from_.gradients.Rows({k});
    const double approach = -(gradient * displacement_)(0).value;
    const double gap = from_.gaps(k).lost() ? 0 : std::max(from_.gaps(k).value, 0.0);
    if (approach > gap && approach > kGrazing * gradient.Norm() * displacement_.Norm()) {
      Cut(gap / approach);
      contact_ = k;
    }
  }
}

bool BalanceStep::Penetrates(const Pose& to, int k) const {
  return !to.gaps(k).lost() && to.gaps(k).value < std::min(from_.gaps(k).value, 0.0);
}

double BalanceStep::Strain(const Pose& to) const {
  const double length = displacement_.Norm();
  if (length == 0) return 0;
  EstimateMatrix miss =
      from_.freedoms.Transposed() * to.residual.Exact() - (from_.force - from_.stiffness * step_);
  for (int i = 0; i < miss.rows && to.force.rows == miss.rows; ++i) {
    miss(i).round_off += to.force(i).round_off;
  }
  double strain = 0;
  const auto bear = [&](double share) {
    strain = std::isnan(share) ? std::numeric_limits<double>::infinity() : std::max(strain, share);
  };
  bear((from_.freedoms * Elimination(shifted_).Solve(miss)).Norm() / length / kMaxCorrection);
  // These see a light part of the system, which counts for little in a weighted length.
  for (const Estimate turn : (to.angles - from_.angles).entries) {
    if (std::isfinite(turn.value)) bear(std::abs(turn.value) / kMaxTurn);
  }
  for (const int k : from_.acting) {
    const EstimateMatrix before = from_.gradients.Rows({k}), after = to.gradients.Rows({k});
    bear((1 / after.Norm() * after - 1 / before.Norm() * before).Norm() / kMaxTurn);
  }
  for (const int k : open_) {
    if (!Penetrates(to, k)) continue;
    bear(-to.gaps(k).value / to.gradients.Rows({k}).Norm() / length / kMaxPenetration);
  }
  return strain;
}

std::vector<int> BalanceStep::Contacts(const Pose& to) const {
  std::vector<int> contacts;
  for (const int k : open_) {
    const bool reached = contact_ == k && (to.gaps(k).lost() || displacement_.Norm() == 0 ||
                                           to.gaps(k).value <= kClosedShare * from_.gaps(k).value);
    if (reached || Penetrates(to, k)) contacts.push_back(k);
  }
  return contacts;
}

}  // namespace atwood
