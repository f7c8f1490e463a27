// The normal modes of a linearised model, K a = ω² M a, at some values of its parameters. No shape
// is ever computed: one that is offered is put into that equation, with ω² from Rayleigh's
// quotient. So the test is as exact as the arithmetic, and any mixture of modes of one frequency
// passes it.

#ifndef ATWOOD_CORE_GRADING_MODE_NORMAL_MODES_H_
#define ATWOOD_CORE_GRADING_MODE_NORMAL_MODES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "core/grading/assignment/setup.h"
#include "core/grading/symbolic/samples/sample_space.h"

namespace atwood::mode_internal {

// What a shape turns out to be, beside the mode that is asked for.
enum class Finding : uint8_t {
  kThatMode,
  kUnclear,  // Round-off hides it.
  kZero,
  kLowerMode,
  kHigherMode,
  kNoMode,
  kBreaksConstraint,
  kNotReal,
};

class NormalModes {
 public:
  // Nothing if M is singular there, or the allowance runs out.
  static std::optional<NormalModes> At(const Setup& setup, const Point& point,
                                       Allowance& allowance);

  // Whether the coordinates of each mode move in step. They need not if there are gyroscopic or
  // circulatory forces, or damping that couples the modes.
  bool has_real_shapes() const { return has_real_shapes_; }
  // The distance from the ω² with that index to the next, as a share of the largest.
  double GapAbove(size_t index) const;
  // `shape` has an entry for each coordinate, and `index` counts from 0.
  Finding Try(const Row& shape, size_t index, Allowance& allowance) const;

 private:
  LinearMotion motion_;
  std::vector<double> squares_;  // ω² without damping, in rising order.
  double largest_ = 0;           // In size.
  bool has_real_shapes_ = false;
};

// Looks between the samples of `space` for values at which the mode with that index changes places
// with a neighbour. If it finds some, it gives the lower index of the two.
std::optional<size_t> FindCrossing(const Setup& setup, const SampleSpace& space, size_t index);

}  // namespace atwood::mode_internal

#endif  // ATWOOD_CORE_GRADING_MODE_NORMAL_MODES_H_
