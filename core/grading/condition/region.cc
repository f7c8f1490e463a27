#include "core/grading/condition/region.h"

#include <algorithm>

namespace atwood::condition_internal {
namespace {

bool Satisfies(Condition::Kind kind, Side side) {
  switch (kind) {
    case Condition::Kind::kPositive:
      return side == Side::kAbove;
    case Condition::Kind::kNotNegative:
      return side != Side::kBelow;
    case Condition::Kind::kZero:
      return side == Side::kOn;
    case Condition::Kind::kNotZero:
      return side != Side::kOn;
  }
  return false;
}

}  // namespace

Truth Condition::At(absl::Span<const Side> sides, absl::Span<const Truth> not_real) const {
  Truth any = Truth::kFalse;
  for (const std::vector<size_t>& alternative : alternatives) {
    Truth all = Truth::kTrue;
    for (const size_t k : alternative) {
      all = std::min(all, sides[k] == Side::kNotReal      ? not_real[k]
                          : sides[k] == Side::kUnknown    ? Truth::kUnknown
                          : Satisfies(kinds[k], sides[k]) ? Truth::kTrue
                                                          : Truth::kFalse);
    }
    any = std::max(any, all);
  }
  return any;
}

Side SideOf(const Ball& margin) {
  if (!margin.defined()) return Side::kNotReal;
  if (!margin.finite() || margin.lost()) return Side::kUnknown;
  return margin.value() > 0 ? Side::kAbove : Side::kBelow;
}

}  // namespace atwood::condition_internal
