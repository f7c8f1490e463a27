// Reads one value of a model: a number with an optional unit, or a formula of the parameters.

#ifndef ATWOOD_CORE_MODEL_VALUE_READER_H_
#define ATWOOD_CORE_MODEL_VALUE_READER_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "core/formula/tokens/scope.h"
#include "core/formula/units/units.h"
#include "core/model/model.h"

namespace atwood {

struct UnitLookalike {
  Dimension dimension;  // Of the unit.
  std::string factors;  // "*g".
  std::string as_unit;  // "250 g".
};

struct ValueReading {
  Expr formula;  // In SI units. It may be a plain number.
  std::optional<Unit> unit;
  // Where each word of the unit is also a parameter, the product that may have been meant: "3*m"
  // for "3 m". Otherwise empty.
  std::string as_product;
  // Set where a formula is a number times parameters that are named as a unit is, as `250*g` is.
  std::optional<UnitLookalike> lookalike;
};

// `scope` has the parameters, as symbols of `graph`.
absl::StatusOr<ValueReading> ReadValue(const WrittenValue& written, Scope& scope, Graph& graph);

// Whether `lookalike` was surely meant with its unit, in a value that needs the unit's dimension.
// `product` is the dimension of its parameters, if that is known.
bool IsMeantAsUnit(const UnitLookalike& lookalike, const std::optional<Dimension>& product);
// Says so of `written`.
absl::Status MeantAsUnit(const WrittenValue& written, const UnitLookalike& lookalike);

// Whether a value uses no parameter but `sizes`, as 0.01*sin(pi/N) does. It is then in SI units,
// whichever they are.
bool IsBareNumber(const Graph& graph, Expr formula, const Sizes& sizes);

// "a pure number or an angle", or "in kg".
std::string DimensionPhrase(const Dimension& dimension);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_VALUE_READER_H_
