// The unit of vector arithmetic: eight doubles, one for each stage of a Gauss method.

#ifndef ATWOOD_CORE_KERNEL_LANES_H_
#define ATWOOD_CORE_KERNEL_LANES_H_

#include <array>

namespace atwood {

inline constexpr int kLanes = 8;

struct alignas(kLanes * sizeof(double)) Lanes : std::array<double, kLanes> {
  static Lanes All(double value) {
    Lanes lanes;
    lanes.fill(value);
    return lanes;
  }
};

// Knuth's two-sum: `sum` and `error` together are exactly a + b.
inline void AddExactly(double a, double b, double& sum, double& error) {
  const double rounded = a + b, b_part = rounded - a;
  sum = rounded;
  error = (a - (rounded - b_part)) + (b - b_part);
}

// Entry [j][i] is the weight of input lane j in output lane i.
using LaneMatrix = std::array<Lanes, kLanes>;

// How many lanes are wanted. With kHalf the other four are left in an unspecified state.
enum class Width { kHalf = kLanes / 2, kFull = kLanes };

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_LANES_H_
