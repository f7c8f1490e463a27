#include "core/analysis/fit/shots/differences.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/numeric/estimate.h"

namespace atwood::shots_internal {
namespace {

constexpr int kMostTries = 8;
// A step within this factor of the best is good enough.
constexpr double kCentralLeeway = 8, kForwardLeeway = 32;
// A step is at most this share of the variable's size, and at least this share of its value.
constexpr double kLongestStep = 1e-2, kShortestStep = 16 * kEpsilon;
// A change of less than this many times the noise is none.
constexpr double kLost = 32;
constexpr double kLeastNoise = 16 * kEpsilon, kMostNoise = 1e-5;
// A value that has fallen below this share of its usual size is taken to be passing through zero.
constexpr double kPassingZero = 1e-3;
// A variable this small that has no effect may have been written as a stand-in for zero.
constexpr double kNearlyZero = 1e-6;
// A change of this share of the motion, and this many times that on the other side, is a jump.
constexpr double kLeap = 1e-2, kLopsided = 100;
// Coordinates or rates that are all round-off are judged by this share of the other kind.
constexpr double kShareAtRest = 1e-3;

// Follows the last jump of a motion before each of some rising times.
class LastJump {
 public:
  LastJump(const Motion& motion, double start) : ahead_(motion.jumps), last_(start) {}

  double Before(double time) {
    for (; !ahead_.empty() && ahead_.front() < time; ahead_.remove_prefix(1))
      last_ = ahead_.front();
    return last_;
  }

 private:
  absl::Span<const double> ahead_;
  double last_;
};

// Whether the last jumps of two motions before `time` may be different ones.
bool MayDiffer(double one, double other, double time) {
  return std::abs(one - other) > time - std::max(one, other);
}

}  // namespace

template <typename Visit>
void Differences::ForEachCell(const Visit& visit) const {
  const size_t series = stretch_->columns.size();
  size_t cell = 0;
  for (const double time : stretch_->times) {
    for (size_t group = 0; group < series; ++group) visit(cell++, group, time);
  }
  const size_t n = (centre_->cells.size() - cell) / 2;
  for (size_t i = 0; i < 2 * n; ++i) visit(cell++, series + i / n, stretch_->times.back());
}

void Differences::Centre(const Stretch& stretch, const Motion& motion,
                         absl::Span<const double> sizes, bool central) {
  stretch_ = &stretch;
  centre_ = &motion;
  central_ = central;
  slopes_.resize(motion.cells.size());
  const double span = stretch.times.back() - stretch.times.front();
  const double coordinate = motion.largest_coordinate, rate = motion.largest_rate;
  scales_.assign(sizes.begin(), sizes.end());
  scales_.push_back(std::max(coordinate, kShareAtRest * rate * span));
  scales_.push_back(std::max(rate, span > 0 ? kShareAtRest * coordinate / span : 0));
  ForEachCell([&](size_t cell, size_t group, double /*time*/) {
    scales_[group] = std::max(scales_[group], std::abs(motion.cells[cell]));
  });
  std::ranges::replace(scales_, 0.0, 1.0);
}

double Differences::AnySize(const Variable& variable) const {
  return std::max({1.0, std::abs(variable.value), centre_->largest_coordinate});
}

double Differences::SizeOf(const Variable& variable) const {
  if (variable.usual_size == 0) return AnySize(variable);
  return std::max(std::abs(variable.value), kPassingZero * variable.usual_size);
}

double Differences::NoiseFrom(const Motion& shaken) const {
  double noise = kLeastNoise;
  ForEachCell([&](size_t cell, size_t group, double /*time*/) {
    const double change = std::abs(shaken.cells[cell] - centre_->cells[cell]);
    if (change > noise * scales_[group] && change < kLeap * scales_[group]) {
      noise = change / scales_[group];
    }
  });
  return std::min(noise, kMostNoise);
}

absl::StatusOr<double> Differences::Differentiate(Variable& variable, double noise,
                                                  Neighbour neighbour) {
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  const double magnitude = std::abs(variable.value), usual = variable.usual_size;
  double size = SizeOf(variable);
  double reach = variable.reach.value_or(size);
  double straight = kInfinite;  // L, if the second difference has shown it to be less.
  double too_long = kInfinite;  // A step that has failed, or proved to be so.
  const double leeway = central_ ? kCentralLeeway : kForwardLeeway;
  const auto linear = [&] { return std::min({size, reach, straight}); };
  const auto best_step = [&] {
    const double share = noise * (reach / linear());
    const double best = linear() * (central_ ? std::cbrt(share) : std::sqrt(share));
    return std::max(std::min({best, kLongestStep * size, too_long / leeway}),
                    kShortestStep * magnitude);
  };

  for (int tries = 1;; ++tries) {
    const double step = best_step();
    absl::Status status = Surround(variable.value, variable.value < 0 ? -step : step,
                                   /*may_go_back=*/usual == 0 || step < magnitude / 2, neighbour);
    if (!status.ok()) {
      if (absl::IsCancelled(status) || tries == kMostTries) return status;
      too_long = step;
      continue;
    }
    const Response response = FindSlopes(noise);
    reach = response.overall > 0 ? step / response.overall : kInfinite;
    if (response.overall == 0 && size < kNearlyZero && too_long == kInfinite)
      size = AnySize(variable);
    const double bend = response.measured > 0 ? response.bend / response.measured : 0;
    // At a corner no step is short enough, so this is believed only once.
    if (straight == kInfinite && bend * linear() > leeway * step) straight = step / bend;

    const double best = best_step();
    if (step > leeway * best) too_long = step;
    if (tries < kMostTries && (step > leeway * best || best > leeway * step)) continue;
    variable.reach = reach;
    if (response.measured == 0) return 0;
    const double curved = std::max(bend, step / linear());
    return noise / response.measured + (response.second_order ? curved * curved : curved);
  }
}

absl::Status Differences::Surround(double value, double step, bool may_go_back,
                                   Neighbour neighbour) {
  sides_[0].step = sides_[1].step = 0;
  const auto follow = [&](Side& side, double offset) {
    const double moved = value + offset;
    absl::Status status = neighbour(moved, side.motion);
    if (status.ok()) side.step = moved - value;
    return status;
  };
  const auto is_final = [](const absl::Status& s) { return s.ok() || absl::IsCancelled(s); };
  // A value at the edge of its range, such as a restitution of 1, has neighbours on one side only.
  absl::Status status = follow(sides_[0], step);
  if (!is_final(status) && may_go_back) {
    step = -step;
    may_go_back = false;
    status = follow(sides_[0], step);
  }
  if (!status.ok() || (!central_ && !MayStraddle())) return status;
  if (may_go_back) status = follow(sides_[1], -step);
  if (central_ && (!may_go_back || !is_final(status))) status = follow(sides_[1], 2 * step);
  return absl::IsCancelled(status) ? status : absl::OkStatus();
}

bool Differences::MayStraddle() const {
  const Motion& other = sides_[0].motion;
  bool found = false;
  ForEachCell([&](size_t cell, size_t group, double /*time*/) {
    found |= std::abs(other.cells[cell] - centre_->cells[cell]) > kLeap * scales_[group];
  });
  if (found || (centre_->jumps.empty() && other.jumps.empty())) return found;
  LastJump own(*centre_, stretch_->times[0]), others(other, stretch_->times[0]);
  return std::ranges::any_of(stretch_->times, [&](double time) {
    return MayDiffer(own.Before(time), others.Before(time), time);
  });
}

Differences::Response Differences::FindSlopes(double noise) {
  const double a = sides_[0].step, b = sides_[1].step;
  const std::vector<double>& centre = centre_->cells;
  const std::vector<double>& first = sides_[0].motion.cells;
  const std::vector<double>& second = sides_[1].motion.cells;
  // The largest slope in each group, and the largest difference between those of its two sides.
  std::vector<double> steepest(scales_.size()), bends(scales_.size());
  if (b == 0) {
    ForEachCell([&, inverse = 1 / a](size_t cell, size_t group, double /*time*/) {
      slopes_[cell] = (first[cell] - centre[cell]) * inverse;
      steepest[group] = std::max(steepest[group], std::abs(slopes_[cell]));
    });
  } else {
    const double start = stretch_->times[0];
    LastJump own(*centre_, start), of_a(sides_[0].motion, start), of_b(sides_[1].motion, start);
    ForEachCell([&, share_of_a = b / (b - a)](size_t cell, size_t group, double time) {
      const double by_a = (first[cell] - centre[cell]) / a,
                   by_b = (second[cell] - centre[cell]) / b;
      const double jump = own.Before(time), jump_a = of_a.Before(time), jump_b = of_b.Before(time);
      const double steeper = std::max(std::abs(by_a), std::abs(by_b));
      double& slope = slopes_[cell];
      if (steeper * std::abs(a) > kLeap * scales_[group] &&
          steeper > kLopsided * std::min(std::abs(by_a), std::abs(by_b))) {
        slope = std::abs(by_a) < std::abs(by_b) ? by_a : by_b;
      } else if (MayDiffer(jump, jump_a, time) || MayDiffer(jump, jump_b, time)) {
        slope = std::abs(jump_a - jump) < std::abs(jump_b - jump) ? by_a : by_b;
      } else {
        slope = by_b + share_of_a * (by_a - by_b);  // That of the parabola through all three.
        bends[group] = std::max(bends[group], std::abs(by_a - by_b));
      }
      steepest[group] = std::max(steepest[group], std::abs(slope));
    });
  }

  Response response{.second_order = b != 0};
  const auto change = [&](double slope, size_t group) {
    const double share = slope * std::abs(a) / scales_[group];
    return share > kLost * noise ? share : 0;
  };
  bool any_lost = false;
  for (size_t group = 0; group < scales_.size(); ++group) {
    const double share = change(steepest[group], group);
    any_lost = any_lost || (share == 0 && steepest[group] > 0);
    response.overall = std::max(response.overall, share);
    if (group >= stretch_->columns.size() || share == 0) continue;
    response.measured = std::max(response.measured, share);
    response.bend = std::max(response.bend, change(bends[group], group));
  }
  if (any_lost) {
    ForEachCell([&](size_t cell, size_t group, double /*time*/) {
      if (change(steepest[group], group) == 0) slopes_[cell] = 0;
    });
  }
  return response;
}

}  // namespace atwood::shots_internal
