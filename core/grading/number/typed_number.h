// A number as a student types it: a formula of numbers, and then perhaps a unit.

#ifndef ATWOOD_CORE_GRADING_NUMBER_TYPED_NUMBER_H_
#define ATWOOD_CORE_GRADING_NUMBER_TYPED_NUMBER_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/diagnostic.h"
#include "core/data/headings/typed_text.h"
#include "core/data/headings/typed_unit.h"

namespace atwood {

// How many significant figures a number has. The zeros that end 1200 may count or not.
struct Figures {
  int least = 0, most = 0;
};

struct TypedNumber {
  double magnitude = 0;  // Finite, and in `unit`.
  // The less likely reading of text that has two usual ones, as `3.2e^-19` has.
  std::optional<double> other_magnitude;
  std::optional<TypedUnit> unit;
  Place unit_place;
  // Of each magnitude, if it is one decimal other than 0, with or without a power of ten.
  std::optional<Figures> figures, other_figures;
};

// `expected` only settles what is meant by a unit that can be read two ways. A fault gives
// INVALID_ARGUMENT with a Diagnostic whose place is in `typed`.
absl::StatusOr<TypedNumber> ReadTypedNumber(absl::string_view typed,
                                            const std::optional<Dimension>& expected,
                                            bool decimal_comma = false);

// Reads the key `absolute`, which may not be negative and is read as a formula where it could be
// read two ways. The place of a fault is in its file.
absl::StatusOr<TypedNumber> ReadMargin(const SourceText& source,
                                       const std::optional<Dimension>& expected);

// To twelve digits, for maths mode: "1.2 \times 10^{-7}".
std::string NumberLatex(double value);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_NUMBER_TYPED_NUMBER_H_
