// The standard error of the mean rate g/t at which a quantity has grown, by the method of batch
// means. If part k of the N parts of the time lasts tₖ and has the growth gₖ, that is
//
//   √(N/(N - 1) Σₖ (gₖ - g tₖ/t)²) / t

#ifndef ATWOOD_CORE_ANALYSIS_LYAPUNOV_GROWTH_RECORD_H_
#define ATWOOD_CORE_ANALYSIS_LYAPUNOV_GROWTH_RECORD_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/integrate/snapshot/archive.h"

namespace atwood::lyapunov_internal {

// Cuts the time so far into at most 15 parts of like length, by merging short ones as it goes.
class GrowthRecord {
 public:
  // Bounds on the times and the growth that no run reaches, and that keep their ratios finite.
  static constexpr double kEarliest = 1e-150, kMostGrowth = 1e20;

  // The quantity, which was zero at t = 0, is `growth` at a later `time` than the last.
  void Note(double time, double growth) {
    if (time - marks_[parts_].time < time / kMostParts) return;
    marks_[++parts_] = {time, growth};
    if (parts_ < kMostParts) return;
    // The shortest two neighbours become one.
    int shortest = 1;
    for (int k = 2; k < parts_; ++k) {
      if (SpanAbout(k) < SpanAbout(shortest)) shortest = k;
    }
    for (int k = shortest; k < parts_; ++k) marks_[k] = marks_[k + 1];
    --parts_;
  }

  // Of the mean rate, if the parts are independent. Unset while there are too few.
  std::optional<double> StandardError() const {
    if (parts_ < kFewestParts) return std::nullopt;
    const Mark& last = marks_[parts_];
    double squares = 0;
    for (int k = 0; k < parts_; ++k) {
      const double share = (marks_[k + 1].time - marks_[k].time) / last.time;
      const double excess = marks_[k + 1].growth - marks_[k].growth - share * last.growth;
      squares += excess * excess;
    }
    return std::sqrt(squares * parts_ / (parts_ - 1)) / last.time;
  }

  // Whether the mean rate differs from zero, for growth that is the logarithm of a separation.
  //
  // In regular motion that separation grows or shrinks as a power of t, at most the first, times a
  // factor that is unknown and wavers. So the last third of the marks is compared with the first,
  // net of that power. Medians ignore the brief peaks of a close approach.
  bool HasRate() const {
    const std::optional<double> error = StandardError();
    const Mark& last = marks_[parts_];
    if (!error || std::abs(last.growth) <= kErrorsFromZero * *error * last.time) return false;
    const double sign = last.growth > 0 ? 1 : -1;
    const int third = (parts_ + 1) / 3;
    const auto median = [&](int first) {
      std::array<double, kMostParts> net{};
      for (int k = 0; k < third; ++k) {
        net[k] = sign * marks_[first + k].growth - std::log(marks_[first + k].time);
      }
      std::sort(net.begin(), net.begin() + third);
      return (net[(third - 1) / 2] + net[third / 2]) / 2;
    };
    return median(parts_ + 1 - third) - median(1) > (sign > 0 ? kLeastGain : kLeastLoss);
  }

  // The most by which the quantity has risen from any mark to a later one.
  double GreatestRise() const {
    double least = 0, rise = 0;
    for (int k = 1; k <= parts_; ++k) {
      least = std::min(least, marks_[k].growth);
      rise = std::max(rise, marks_[k].growth - least);
    }
    return rise;
  }

  // It is part of the portable layout.
  void Visit(Archive& archive) {
    archive.Integer(parts_, 0, kMostParts - 1);
    for (int k = 1; k <= parts_; ++k) {
      archive.Number(marks_[k].time, std::max(marks_[k - 1].time, kEarliest));
      archive.Number(marks_[k].growth, -kMostGrowth, kMostGrowth);
    }
  }

 private:
  static constexpr int kFewestParts = 4, kMostParts = 16;
  static constexpr double kErrorsFromZero = 2;
  // In 6,000 stretches of the integrable swinging machine, the gain was 2.8 at most.
  static constexpr double kLeastGain = 3.5, kLeastLoss = 1;
  struct Mark {
    double time = 0, growth = 0;
  };

  double SpanAbout(int mark) const { return marks_[mark + 1].time - marks_[mark - 1].time; }

  std::array<Mark, kMostParts + 1> marks_{};
  int parts_ = 0;
};

}  // namespace atwood::lyapunov_internal

#endif  // ATWOOD_CORE_ANALYSIS_LYAPUNOV_GROWTH_RECORD_H_
