// Splits a name at its underscores, so that its subscripts can be told from the rest.

#ifndef ATWOOD_CORE_MODEL_FAMILIES_SUBSCRIPTS_H_
#define ATWOOD_CORE_MODEL_FAMILIES_SUBSCRIPTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace atwood::families_internal {

// Every view here points into the text that was split.

// What follows one underscore.
struct NamePart {
  absl::string_view written;  // With the underscore and any brackets.
  absl::string_view text;     // Without them.
  bool is_formula = false;    // As in `_(i+1)` and `_{i+1}`, but not `_i` or `_{max}`.
};

// `tip_(i-1)_x` has the head `tip` and two parts. In `x'_i`, the name `_i` has no head.
struct SplitName {
  absl::string_view written, head;
  std::vector<NamePart> parts;
};

// The name that `text` starts with, if any. It ends at an underscore whose bracket is never closed.
std::optional<SplitName> LeadingName(absl::string_view text);

// The offset of the bracket that closes the one with which `text` starts, or npos.
size_t ClosingBracket(absl::string_view text);
// The offset of the first comma outside brackets, or npos.
size_t FirstComma(absl::string_view text);

// A word in its plain spelling, with no primes: "theta" for "θ̇".
std::string PlainWord(absl::string_view word);
// What all spellings of one name have in common: "theta1'" for "θ_1'". An underscore between two
// digits stays, since `u_1_11` is not `u_11_1`.
std::string CommonSpelling(absl::string_view name);

bool IsDigits(absl::string_view text);
// "3", or "m3" for -3, since a name cannot hold a minus sign.
std::string SubscriptText(int64_t value);

}  // namespace atwood::families_internal

#endif  // ATWOOD_CORE_MODEL_FAMILIES_SUBSCRIPTS_H_
