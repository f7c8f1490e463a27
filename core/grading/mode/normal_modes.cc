#include "core/grading/mode/normal_modes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "absl/functional/function_ref.h"
#include "core/grading/symbolic/samples/comparison.h"

namespace atwood::mode_internal {
namespace {

// Two ω² that are nearer than this share of the largest cannot be told apart in doubles.
constexpr double kSameSquare = 1e-9;

bool IsSymmetric(const std::vector<Row>& matrix) {
  for (size_t i = 0; i < matrix.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (!(matrix[i][j] - matrix[j][i]).lost()) return false;
    }
  }
  return true;
}

// Damping leaves the shapes alone if M⁻¹C commutes with M⁻¹K. They are
// the lower blocks of `system`.
bool DampingCommutes(const Matrix& system) {
  const int d = system.rows / 2;
  for (int i = 0; i < d; ++i) {
    for (int j = 0; j < d; ++j) {
      double sum = 0, size = 0;
      for (int k = 0; k < d; ++k) {
        const double one_way = system(d + i, k) * system(d + k, d + j);
        const double other_way = system(d + i, d + k) * system(d + k, j);
        sum += one_way - other_way;
        size += std::abs(one_way) + std::abs(other_way);
      }
      if (std::abs(sum) > kSameSquare * size) return false;
    }
  }
  return true;
}

// The least value of `function` that a golden section finds between `low` and `high`.
double Least(absl::FunctionRef<double(double)> function, double low, double high) {
  constexpr int kSections = 56;
  constexpr double kShare = 2 - std::numbers::phi;
  double best_at = std::lerp(low, high, kShare), best = function(best_at);
  for (int i = 0; i < kSections; ++i) {
    const double at = std::lerp(best_at, high, kShare), value = function(at);
    if (value < best) {
      low = std::exchange(best_at, at);
      best = value;
    } else {
      high = std::exchange(low, at);
    }
  }
  return best;
}

}  // namespace

std::optional<NormalModes> NormalModes::At(const Setup& setup, const Point& point,
                                           Allowance& allowance) {
  NormalModes modes;
  modes.motion_ = setup.frequency_finder.MotionAt(point, allowance);
  const int d = static_cast<int>(modes.motion_.basis.size());
  const auto n = static_cast<int64_t>(setup.model.coordinates.size());
  allowance.Spend(300 + 8 * n * n * n);
  const std::optional<Matrix> system = modes.motion_.System(allowance);
  if (!system || d != setup.frequencies.size()) return std::nullopt;
  Matrix ratio(d, d);
  for (int i = 0; i < d; ++i) {
    for (int j = 0; j < d; ++j) ratio(i, j) = -(*system)(d + i, j);
  }
  const auto squares = Eigenvalues(std::move(ratio));
  if (!squares) return std::nullopt;
  for (const std::complex<double> square : *squares) {
    modes.squares_.push_back(square.real());
    modes.largest_ = std::max(modes.largest_, std::abs(square));
  }
  std::ranges::sort(modes.squares_);
  modes.has_real_shapes_ = IsSymmetric(modes.motion_.stiffness) &&
                           IsSymmetric(modes.motion_.damping) && DampingCommutes(*system);
  return modes;
}

double NormalModes::GapAbove(size_t index) const {
  return largest_ == 0 ? 0 : (squares_[index + 1] - squares_[index]) / largest_;
}

Finding NormalModes::Try(const Row& shape, size_t index, Allowance& allowance) const {
  constexpr double kPrecision = 1e-7;
  if (!AllDefined(shape)) return Finding::kNotReal;
  if (!AllFinite(shape)) return Finding::kUnclear;
  if (AllLost(shape)) return Finding::kZero;
  const std::vector<Row>& basis = motion_.basis;
  Echelon in_basis(static_cast<int>(basis.size()));
  for (size_t i = 0; i < shape.size(); ++i) {
    Row row;
    for (const Row& displacement : basis) row.push_back(displacement[i]);
    in_basis.Add(std::move(row), shape[i], allowance);
  }
  const std::optional<Row> a = in_basis.Solution();
  if (!a) return Finding::kBreaksConstraint;

  allowance.Spend(static_cast<int64_t>(4 * a->size() * a->size()));
  const Row force = Times(motion_.stiffness, *a), inertia = Times(motion_.mass, *a);
  const Ball square = Dot(*a, force) / Dot(*a, inertia);
  if (!square.finite()) return Finding::kUnclear;
  for (size_t i = 0; i < force.size(); ++i) {
    if (AnyNonzero({force[i] - square * inertia[i]})) return Finding::kNoMode;
  }
  const double size = LargestOf(shape);
  if (std::ranges::any_of(shape, [&](const Ball& x) { return x.radius() > kPrecision * size; })) {
    return Finding::kUnclear;
  }
  const double excess = square.value() - squares_[index];
  if (std::abs(excess) <= kSameSquare * largest_ + 4 * square.radius()) return Finding::kThatMode;
  return excess < 0 ? Finding::kLowerMode : Finding::kHigherMode;
}

// Frequencies that only come near each other keep a gap. Where they cross, it closes in a V.
std::optional<size_t> FindCrossing(const Setup& setup, const SampleSpace& space, size_t index) {
  constexpr int kPaths = 24, kSteps = 10;
  constexpr double kOpenGap = 1e-4, kClosedGap = 1e-11;
  Allowance allowance(12'000'000);
  const std::vector<Sample>& samples = space.samples();
  for (size_t path = 0; path < kPaths && 2 * path + 2 < samples.size(); ++path) {
    const Point &from = samples[2 * path].point, &to = samples[2 * path + 2].point;
    const auto gap_at = [&](double share, size_t lower) -> double {
      Point point = from;
      for (const SampleSpace::Variable& variable : space.variables()) {
        if (!setup.model.graph.IsConstant(variable.symbol)) continue;
        const double a = from[variable.rank].value(), b = to[variable.rank].value();
        point[variable.rank] =
            Ball(a * b > 0 ? a * std::pow(b / a, share) : std::lerp(a, b, share));
      }
      if (allowance.spent() || !space.SettleParameters(point, allowance) ||
          !space.Admits(point, allowance)) {
        return NAN;
      }
      const std::optional<NormalModes> modes = NormalModes::At(setup, point, allowance);
      return modes ? modes->GapAbove(lower) : NAN;
    };
    for (size_t lower = index == 0 ? 0 : index - 1;
         lower <= index && lower + 1 < setup.frequencies.size(); ++lower) {
      std::vector<double> gaps;
      for (int i = 0; i <= kSteps; ++i) gaps.push_back(gap_at(i / double{kSteps}, lower));
      for (int i = 1; i < kSteps; ++i) {
        const double rim = std::min(gaps[i - 1], gaps[i + 1]);
        if (!(gaps[i] < gaps[i - 1] && gaps[i] < gaps[i + 1] && rim > kOpenGap)) continue;
        const auto gap = [&](double step) { return gap_at(step / kSteps, lower); };
        if (Least(gap, i - 1, i + 1) < kClosedGap) return lower;
      }
    }
  }
  return std::nullopt;
}

}  // namespace atwood::mode_internal
