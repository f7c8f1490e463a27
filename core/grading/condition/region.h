// A condition, and whether it holds at a point. Near a boundary round-off may leave that unknown,
// so a strict inequality and one that is not select the same region.

#ifndef ATWOOD_CORE_GRADING_CONDITION_REGION_H_
#define ATWOOD_CORE_GRADING_CONDITION_REGION_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/grading/exact/ball.h"

namespace atwood::condition_internal {

// A condition holds if all the comparisons in any one of these do. They are given by index.
using Alternatives = std::vector<std::vector<size_t>>;

// What is known of a margin at a point.
enum class Side : uint8_t { kBelow, kOn, kAbove, kUnknown, kNotReal };
// In an order such that `and` is the least and `or` the greatest.
enum class Truth : uint8_t { kFalse, kUnknown, kTrue };

struct Condition {
  // What a comparison says of its margin, which is one side less the other.
  enum class Kind : uint8_t { kPositive, kNotNegative, kZero, kNotZero };

  bool IsEquation(size_t k) const { return kinds[k] == Kind::kZero || kinds[k] == Kind::kNotZero; }
  // `not_real` gives the truth of each comparison where its margin is not real.
  Truth At(absl::Span<const Side> sides, absl::Span<const Truth> not_real) const;

  std::vector<Expr> margins;
  std::vector<Kind> kinds;
  Alternatives alternatives;
};

// A margin that is lost in its round-off is kUnknown.
Side SideOf(const Ball& margin);

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_REGION_H_
