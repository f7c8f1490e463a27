#include "core/analysis/sweep/round_off_check.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

namespace atwood::sweep_internal {
namespace {

// Two ends disagree on a value if they differ by this share of its size at the start or the end.
constexpr double kVisibleShare = 1e-5;
// What should be zero, such as a rate at a turning point, is all round-off and yet is known. So a
// difference in the state must also be this share of the largest value in it.
constexpr double kNoiseShare = 1e-10;
// A motion from all zeros that comes back to them, as a rocket does to its pad, shows no such
// value. This stands in for it, in SI units.
constexpr double kSizeOfUnseenMotion = 1e-3;
// The steps of `auto` follow from the duration. Other steps have other errors of truncation too, so
// where those exceed round-off, the steps are changed only in their last digits.
constexpr double kDurationRatio = 0.977, kSlightDurationRatio = 1 - 1e-12;

// A number that ends in many zero bits was not rounded, so it stays. Equal sizes stay equal. An
// exact equilibrium or symmetry is thus kept.
double Moved(double number) {
  constexpr int kZeroBits = 20;
  const bool is_exact = std::countr_zero(std::bit_cast<uint64_t>(number)) >= kZeroBits;
  return is_exact ? number : std::nextafter(number, 0.0);
}

}  // namespace

RoundOffCheck::RoundOffCheck(SweepPoint point, Values values, const Plan& plan,
                             const std::vector<Column>& columns)
    : point_(std::move(point)), values_(std::move(values)), plan_(plan), columns_(&columns) {}

std::optional<Follower> RoundOffCheck::NextTwin(const std::shared_ptr<const System>& system,
                                                RunOptions options) {
  const bool at_round_off = plan_.method == Method::kAuto && !plan_.tolerance;
  options.end_time = plan_.end_time;
  if (plan_.step) options.step = std::nextafter(*plan_.step, std::numeric_limits<double>::max());
  while (next_ != Stage::kDone) {
    Values values = values_;
    values.duration = plan_.time_scale * (at_round_off ? kDurationRatio : kSlightDurationRatio);
    if (next_ == Stage::kMovedStart) {
      for (Quantity& each : values.parameters) each.value = Moved(each.value);
      for (Quantity& each : values.initial) each.value = Moved(each.value);
    }
    next_ = next_ == Stage::kMovedStart ? Stage::kSameStart : Stage::kDone;
    absl::StatusOr<Follower> twin = Follower::Start(system, values, options);
    if (twin.ok()) return *std::move(twin);
  }
  return std::nullopt;
}

void RoundOffCheck::Judge(const SweepPoint& twin) {
  if (twin.end_time == 0) return;
  next_ = Stage::kDone;
  const std::vector<double>& ours = point_.final_values;
  const size_t phase_size = values_.initial.size();
  const auto is_state = [&](size_t column) { return column >= 1 && column <= phase_size; };
  const auto size_of = [&](size_t column) {
    const double start = is_state(column) ? values_.initial[column - 1].value : 0;
    return std::max(std::abs(ours[column]), std::abs(start));
  };
  const auto differs = [&](size_t column, double noise) {
    return twin.final_values.empty() || std::abs(ours[column] - twin.final_values[column]) >
                                            std::max(kVisibleShare * size_of(column), noise);
  };

  const bool ends_otherwise =
      twin.stop != point_.stop ||
      std::abs(twin.end_time - point_.end_time) > kVisibleShare * point_.end_time;
  const bool starts_at_zero =
      std::ranges::all_of(values_.initial, [](const Quantity& each) { return each.value == 0; });
  double largest = starts_at_zero ? kSizeOfUnseenMotion : 0;
  for (size_t column = 1; column <= phase_size; ++column) {
    largest = std::max(largest, size_of(column));
  }
  bool decided = ends_otherwise;
  // The last state of a run that failed is no result in any case.
  for (size_t column = 1; column <= phase_size && point_.outcome <= Outcome::kStopped; ++column) {
    decided = decided || differs(column, kNoiseShare * largest);
  }
  if (!decided) return;
  if (ends_otherwise) point_.round_off_columns.push_back(0);
  for (size_t column = 1; column < ours.size(); ++column) {
    if ((*columns_)[column].kind != ColumnKind::kEnergyDrift && differs(column, 0)) {
      point_.round_off_columns.push_back(static_cast<int>(column));
    }
  }
}

}  // namespace atwood::sweep_internal
