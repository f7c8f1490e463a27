// Units as students type them, which is more freely than a model file may.

#ifndef ATWOOD_CORE_DATA_HEADINGS_TYPED_UNIT_H_
#define ATWOOD_CORE_DATA_HEADINGS_TYPED_UNIT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/formula/units/unit_names.h"
#include "core/formula/units/units.h"

namespace atwood {

struct TypedUnit : SpeltUnit {
  std::string latex;  // For maths mode.
};

// Takes what ReadUnit does in an answer, and also `%`, `N.m`, LaTeX and the characters of word
// processors. `expected` settles what is meant by `lb`, `ms^-1` or `KM`. An error has no line or
// column.
absl::StatusOr<TypedUnit> ReadTypedUnit(absl::string_view text,
                                        const std::optional<Dimension>& expected = std::nullopt);

// The same for the unit of a column, which may begin with a power of ten: "10^-2 m", "×10⁻² m" or
// "1e-2 m". Only the factor has that power.
absl::StatusOr<TypedUnit> ReadColumnUnit(absl::string_view text,
                                         const std::optional<Dimension>& expected = std::nullopt);

}  // namespace atwood

#endif  // ATWOOD_CORE_DATA_HEADINGS_TYPED_UNIT_H_
