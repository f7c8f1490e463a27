#include "tests/bench/plain_glrk4.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "tests/bench/swinging_machine.h"

namespace atwood {

double PlainGlrk4(double step, double end_time, double tolerance, bool watch_energy) {
  using swinging::Phase;
  constexpr int kMaxIterations = 50;
  constexpr double kOffset = std::numbers::sqrt3 / 6;
  const double a11 = step / 4, a12 = step * (0.25 - kOffset), a21 = step * (0.25 + kOffset);
  Phase y = swinging::kStart;
  Phase k1 = swinging::Slope(y), k2 = k1;
  double worst = 0;
  for (int64_t left = std::llround(end_time / step); left > 0; --left) {
    for (int iteration = 0; iteration < kMaxIterations; ++iteration) {
      Phase y1, y2;
      for (size_t i = 0; i < y.size(); ++i) {
        y1[i] = y[i] + a11 * k1[i] + a12 * k2[i];
        y2[i] = y[i] + a21 * k1[i] + a11 * k2[i];
      }
      const Phase next1 = swinging::Slope(y1), next2 = swinging::Slope(y2);
      double change = 0;
      for (size_t i = 0; i < y.size(); ++i) {
        change = std::max(change, std::max(std::abs(next1[i] - k1[i]), std::abs(next2[i] - k2[i])));
      }
      k1 = next1;
      k2 = next2;
      if (step * change <= tolerance) break;
    }
    for (size_t i = 0; i < y.size(); ++i) y[i] += step / 2 * (k1[i] + k2[i]);
    if (watch_energy) worst = std::max(worst, swinging::EnergyError(y));
  }
  return std::max(swinging::EnergyError(y), worst);
}

}  // namespace atwood
