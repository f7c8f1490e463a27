// Finds which options of a choice are right at a student's values.

#ifndef ATWOOD_CORE_GRADING_CHOICE_OPTION_RULES_H_
#define ATWOOD_CORE_GRADING_CHOICE_OPTION_RULES_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/grading/assignment/setup.h"
#include "core/grading/number/number_key.h"

namespace atwood::choice_internal {

// Of the different comparisons in all of a part's options. With `at`, each follows the motion.
inline constexpr int kMaxComparisons = 32, kMaxComparisonsAtAnInstant = 4;

struct RightOptions {
  std::vector<int> indices;  // In rising order.
  // The options that are right if each < counts as <=. They differ only on a boundary.
  std::vector<int> with_boundaries;
  bool on_boundary = false;         // The two sides of an inequality agree to round-off.
  std::vector<double> differences;  // Between the two sides of each comparison.
};

// A `when` is comparisons or chains of them, joined by `and` and `or`. `and` binds the tighter, and
// the items of a list are joined by it. Immutable and thread-safe.
class OptionRules {
 public:
  // `part` outlives the result.
  static absl::StatusOr<OptionRules> Make(const Part& part, Setup setup);

  // An error is a fault of the assignment.
  absl::StatusOr<RightOptions> At(absl::Span<const Setting> variant) const;
  // Whether the motion can be trusted to settle each comparison.
  absl::Status CheckTrust(absl::Span<const Setting> variant) const;
  size_t bytes() const;

 private:
  class Reader;

  // Which signs of one of the differences make it hold.
  struct Comparison {
    int difference = 0;
    bool negative = false, zero = false, positive = false;
  };
  // It holds if all the comparisons of any one alternative do.
  using Condition = std::vector<std::vector<Comparison>>;

  explicit OptionRules(const Part& part) : part_(&part) {}

  std::vector<int> Holding(absl::Span<const int> signs, bool with_boundaries) const;

  const Part* part_;
  std::vector<NumberKeys> differences_;
  std::vector<std::vector<Condition>> conditions_;  // For each option, each item of its `when`.
};

}  // namespace atwood::choice_internal

#endif  // ATWOOD_CORE_GRADING_CHOICE_OPTION_RULES_H_
