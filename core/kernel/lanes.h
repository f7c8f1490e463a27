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

// Entry [j][i] is the weight of input lane j in output lane i.
using LaneMatrix = std::array<Lanes, kLanes>;

// How many lanes are wanted. With kHalf the other four are left in an unspecified state.
enum class Width { kHalf = kLanes / 2, kFull = kLanes };

}  // namespace atwood

#endif  // ATWOOD_CORE_KERNEL_LANES_H_
