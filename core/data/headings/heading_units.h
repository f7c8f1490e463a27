// Recognises a column by its unit, where its heading does not name it as the question does.

#ifndef ATWOOD_CORE_DATA_HEADINGS_HEADING_UNITS_H_
#define ATWOOD_CORE_DATA_HEADINGS_HEADING_UNITS_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "core/data/headings/column_choice.h"
#include "core/data/headings/heading_parts.h"
#include "core/data/headings/typed_unit.h"

namespace atwood::headings_internal {

// The kind of quantity in a column, such as "Angle 2 (deg)" or "omega".
struct ColumnQuantity {
  std::string title;
  std::string number;     // The digits that end the title.
  std::string unit_text;  // Empty if the unit is only the usual one for the title.
  TypedUnit unit;
  bool is_usual = false;  // The title is a word for its kind, such as "Position" or "omega".
};

// Nothing if the column has no known unit, or holds errors. `second_line` is the cell under the
// heading.
std::optional<ColumnQuantity> QuantityOf(const HeadingParts& parts, absl::string_view second_line);

// Whether `wanted` may be given in `unit`. Where the model has no units, a coordinate may be a
// length or an angle.
bool UnitSuits(const TypedUnit& unit, const WantedColumn& wanted);

// Whether the unit suits `wanted`, and any numbers in both names agree.
bool CouldBe(const ColumnQuantity& quantity, const WantedColumn& wanted);

}  // namespace atwood::headings_internal

#endif  // ATWOOD_CORE_DATA_HEADINGS_HEADING_UNITS_H_
