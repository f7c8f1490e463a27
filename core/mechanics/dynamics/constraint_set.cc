#include "core/mechanics/dynamics/constraint_set.h"

#include <algorithm>
#include <cmath>

namespace atwood {
namespace {

// An equality that acts keeps its place unless another is this many times as independent.
constexpr double kPreferenceForActing = 4;
// Below this independence, projecting magnifies round-off more than it removes it.
constexpr double kWeak = 1e-2;
constexpr double kNoiseSafety = 64;
// Newton's method squares the error, so the correction after one this small is under round-off.
constexpr double kLastCorrection = 1e-10;
constexpr int kMaxCorrections = 30;
// A redundant equality is broken when it is off by this share of its terms.
constexpr double kBroken = 1e-7;
constexpr double kSuddenDip = 0.1;
constexpr double kFading = 0.7;
// No flat position is near while the constraints are this independent, and the square of each one's
// independent part changes by less than this share in a step.
constexpr double kSteadyIndependence = 0.3, kSteadyChange = 0.15;
// A correction of the positions that is this small leaves the gaps' rates as they were.
constexpr double kRoundingCorrection = 4e-16;

}  // namespace

ConstraintSet::ConstraintSet(const Model& model, Dynamics& dynamics)
    : model_(model),
      dynamics_(dynamics),
      n_(dynamics.program().coordinates),
      basis_(static_cast<int>(model.constraints.size()), n_),
      root_inertias_(n_),
      column_scales_(n_),
      lengths_(model.constraints.size()),
      past_lengths_(lengths_),
      past_rows_(lengths_.size() * n_),
      noise_(2 * lengths_.size()),
      ahead_(dynamics.size()),
      parts_(lengths_) {
  for (const Lanes& mask : dynamics.acting()) acting_.push_back(mask[0] != 0);
  Linearise(dynamics.initial_time(), dynamics.initial_state());
  const absl::Span<const Lanes> masses = dynamics.machine()[dynamics.program().mass_matrix];
  const auto inertia = [&](int i) { return std::abs(masses[SymmetricMatrix::IndexOf(i, i)][0]); };
  double largest = 0;
  for (int i = 0; i < n_; ++i) largest = std::max(largest, inertia(i));
  for (int i = 0; i < n_; ++i) {
    const bool massless = inertia(i) <= kEpsilon * kEpsilon * largest;
    root_inertias_[i] = largest > 0 ? std::sqrt(massless ? largest : inertia(i)) : 1;
    column_scales_[i] = 1 / root_inertias_[i];
  }
}

void ConstraintSet::SetActing(int k, bool acts) {
  is_steady_ = is_steady_ && acting_[k] == acts;
  acting_[k] = acts;
  dynamics_.acting()[k] = Lanes::All(acts ? 1 : 0);
}

std::optional<int> ConstraintSet::FirstRedundant() const {
  for (int k = 0; k < size(); ++k) {
    if (!acting_[k] && (*this)[k].kind != ConstraintKind::kInequality) return k;
  }
  return std::nullopt;
}

void ConstraintSet::Linearise(double time, absl::Span<const double> y) {
  const Program& program = dynamics_.program();
  dynamics_.time() = Lanes::All(time);
  dynamics_.machine().Broadcast(program.state, y);
  dynamics_.switches().Clear();
  dynamics_.machine().Run(program.find_matrices, Width::kHalf);
  dynamics_.machine().Run(program.gaps.routine, Width::kHalf);
}

double ConstraintSet::gradient(int k, int i) {
  return dynamics_.machine()[dynamics_.program().jacobian][k * n_ + i][0];
}

double ConstraintSet::Violation(int k) {
  const ConstraintKind kind = (*this)[k].kind;
  if (kind == ConstraintKind::kInequality && !acting_[k]) return std::max(0.0, -gap(k));
  return std::abs(kind == ConstraintKind::kVelocity ? gap_rate(k) : gap(k));
}

absl::Span<const double> ConstraintSet::MeasureNoise() {
  const auto measure = [&] {
    dynamics_.machine().Run(dynamics_.program().gaps.routine);
    return gaps();
  };
  dynamics_.MeasureNoise(measure, absl::MakeSpan(noise_));
  return noise_;
}

void ConstraintSet::LoadBasis() {
  basis_.Reset();
  int64_t rows = 0;
  for (int k = 0; k < size(); ++k) {
    lengths_[k] = 0;
    if (!acting_[k] && (*this)[k].kind == ConstraintKind::kInequality) {
      basis_.Exclude(k);
      continue;
    }
    for (int i = 0; i < n_; ++i) basis_.row(k)[i] = gradient(k, i) * column_scales_[i];
    lengths_[k] = basis_.Length(k);
    ++rows;
  }
  dynamics_.machine().Charge(size() + rows * n_ * (rows + 4) / 4);
}

double ConstraintSet::Independence(int k) {
  const double length = std::max(lengths_[k], past_lengths_[k]);
  return length > 0 ? basis_.Length(k) / length : 0;
}

std::optional<int> ConstraintSet::BestEquality(ConstraintKind kind) {
  std::optional<int> best;
  double best_score = -1;
  for (int k = 0; k < size(); ++k) {
    if ((*this)[k].kind != kind || basis_.taken(k)) continue;
    // Among equals the first in the file wins, whatever the round-off.
    const double score = Independence(k) * (acting_[k] ? kPreferenceForActing : 1);
    if (score > best_score * (1 + kDependent)) {
      best = k;
      best_score = score;
    }
  }
  return best;
}

void ConstraintSet::ChooseEqualities(double threshold, bool never_fewer) {
  LoadBasis();
  // Positions come first: a constraint on velocities cannot stand in for one on positions.
  for (const ConstraintKind kind : {ConstraintKind::kPosition, ConstraintKind::kVelocity}) {
    int needed = 0;
    for (int k = 0; k < size() && never_fewer; ++k) {
      needed += acting_[k] && (*this)[k].kind == kind ? 1 : 0;
    }
    for (auto k = BestEquality(kind); k && (needed-- > 0 || Independence(*k) > threshold);
         k = BestEquality(kind)) {
      basis_.Take(*k);
    }
  }
  for (int k = 0; k < size(); ++k) {
    if ((*this)[k].kind != ConstraintKind::kInequality) SetActing(k, basis_.taken(k));
  }
}

double ConstraintSet::Weakest() {
  LoadBasis();
  double weakest = 1;
  for (int k = 0; k < size(); ++k) {
    if (!acting_[k]) continue;
    weakest = std::min(weakest, Independence(k));
    basis_.Take(k);
  }
  return weakest;
}

bool ConstraintSet::NearFlat(double time, absl::Span<const double> y, double h) {
  constexpr double kPeek = 1e-3;  // Of a step.
  constexpr double kSteps = 3;
  if (!can_be_flat() || is_steady_) return false;
  Linearise(time, y);
  Weakest();
  for (int k = 0; k < size(); ++k) parts_[k] = basis_.Length(k);
  std::ranges::copy(y, ahead_.begin());
  for (int i = 0; i < n_; ++i) ahead_[i] += kPeek * h * y[n_ + i];
  Linearise(time + kPeek * h, ahead_);
  Weakest();
  for (int k = 0; k < size(); ++k) {
    if (acting_[k] && kPeek * parts_[k] <= kSteps * std::abs(basis_.Length(k) - parts_[k]))
      return true;
  }
  return false;
}

bool ConstraintSet::Review() {
  if (!can_be_flat()) return false;
  // Near a flat position round-off can make a redundant equality look independent, and one that is
  // needed look redundant. So the number that act never falls, and a newcomer must be plainly
  // needed.
  if (FirstRedundant()) {
    ChooseEqualities(Weakest() > kWeak ? 10 * kDependent : kWeak, /*never_fewer=*/true);
  }
  return RememberGradients();
}

void ConstraintSet::RestartReviews(double time, absl::Span<const double> y) {
  std::ranges::fill(past_lengths_, 0);
  Linearise(time, y);
  if (can_be_flat()) RememberGradients();
  is_steady_ = false;
}

bool ConstraintSet::RememberGradients() {
  is_steady_ = Weakest() > kSteadyIndependence;
  bool turned_over = false;
  for (int k = 0; k < size(); ++k) {
    const absl::Span<double> past = PastRow(k);
    if (acting_[k]) {
      const double before = Dot(past, past), now = Dot(basis_.row(k), basis_.row(k));
      turned_over = turned_over || Dot(past, basis_.row(k)) < 0;
      is_steady_ = is_steady_ && !turned_over && std::abs(now - before) < kSteadyChange * now;
    }
    for (int i = 0; i < n_; ++i) past[i] = acting_[k] ? basis_.row(k)[i] : 0;
    past_lengths_[k] = std::max(lengths_[k], kFading * past_lengths_[k]);
  }
  return turned_over;
}

std::optional<int> ConstraintSet::Contradicted() {
  for (int k = FirstRedundant().value_or(size()); k < size(); ++k) {
    if (acting_[k] || (*this)[k].kind == ConstraintKind::kInequality) continue;
    const int level = (*this)[k].kind == ConstraintKind::kVelocity ? 1 : 0;
    double gradient_size = 0, state_size = 0;
    for (int i = 0; i < n_; ++i) {
      gradient_size = std::max(gradient_size, std::abs(gradient(k, i)));
      state_size = std::max(state_size, std::abs(dynamics_.state()[level * n_ + i][0]));
    }
    const double violation = Violation(k);
    if (violation > kBroken * gradient_size * state_size &&
        violation > kBroken * MeasureNoise()[level * size() + k] / kEpsilon) {
      return k;
    }
  }
  return std::nullopt;
}

double ConstraintSet::Correct(int level, absl::Span<double> y, double& scale) {
  Machine& machine = dynamics_.machine();
  const absl::Span<Lanes> right_side = machine[dynamics_.program().right_side];
  std::fill_n(right_side.begin(), n_, Lanes::All(0));
  std::copy_n(&gaps()[static_cast<size_t>(level) * size()], size(), &right_side[n_]);
  dynamics_.Solve(Width::kHalf);
  double change = 0, extent = 0;
  for (int i = 0; i < n_; ++i) {
    const double correction = machine[dynamics_.program().solution][i][0];
    double& component = y[level * n_ + i];
    component += correction;
    change += std::abs(correction) * root_inertias_[i];
    extent += std::abs(component) * root_inertias_[i];
  }
  scale = std::max(scale, extent + change);
  return change == 0 ? 0 : change / scale;
}

bool ConstraintSet::ProjectPositions(double time, absl::Span<double> y) {
  double scale = 0;
  for (int iteration = 0; iteration < kMaxCorrections; ++iteration) {
    Linearise(time, y);
    const double change = Correct(0, y, scale);
    if (change <= kLastCorrection) return true;
    if (std::isnan(change)) return false;
  }
  // Near the origin of the coordinates, round-off can be large beside them.
  Linearise(time, y);
  const absl::Span<const double> noise = MeasureNoise();
  for (int k = 0; k < size(); ++k) {
    if (acting_[k] && !(std::abs(gap(k)) <= kNoiseSafety * noise[k])) return false;
  }
  return true;
}

bool ConstraintSet::ProjectRates(double time, absl::Span<double> y) {
  Linearise(time, y);
  double scale = 0;
  return !std::isnan(Correct(1, y, scale));
}

bool ConstraintSet::Project(double time, absl::Span<double> y) {
  if (std::ranges::none_of(acting_, std::identity())) return true;
  Linearise(time, y);
  const bool may_be_flat = can_be_flat() && !is_steady_;
  if (may_be_flat && Weakest() <= kWeak) {
    const absl::Span<const double> noise = MeasureNoise();
    bool satisfied = true;
    for (int k = 0; k < size(); ++k) {
      const bool holds = std::abs(gap(k)) <= kNoiseSafety * noise[k] &&
                         std::abs(gap_rate(k)) <= kNoiseSafety * noise[size() + k];
      satisfied = satisfied && (holds || !acting_[k]);
    }
    if (satisfied) return true;
  }
  // Right by a flat position the nearest point of the constraints may be on another branch.
  if (may_be_flat) Relax(kSuddenDip);
  double scale = 0, scale_of_rates = 0;
  const double change = Correct(0, y, scale);
  const bool projected =
      change <= kRoundingCorrection
          ? !std::isnan(Correct(1, y, scale_of_rates))
          : (change <= kLastCorrection || ProjectPositions(time, y)) && ProjectRates(time, y);
  if (may_be_flat) RestoreDependent();
  return projected;
}

void ConstraintSet::Relax(double dip) {
  LoadBasis();
  for (int k = 0; k < size(); ++k) {
    if (!acting_[k]) continue;
    if (Independence(k) > kDependent && basis_.Length(k) >= dip * Norm(PastRow(k))) {
      basis_.Take(k);
    } else {
      dynamics_.acting()[k] = Lanes::All(0);
    }
  }
}

void ConstraintSet::RestoreDependent() {
  for (int k = 0; k < size(); ++k) SetActing(k, acting_[k]);
}

}  // namespace atwood
