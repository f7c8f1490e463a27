// A value in an assignment, written as in a model: a number with a unit, or a formula.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_STATED_VALUE_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_STATED_VALUE_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/source_text.h"
#include "core/formula/tokens/scope.h"
#include "core/formula/units/units.h"

namespace atwood {

struct StatedValue {
  Expr formula;  // In SI units. It uses nothing but parameters.
  std::optional<Unit> unit;
  std::string unit_text;
  // The unit touches the number and is also a parameter, as in `2m`.
  bool may_be_product = false;
};

// `subject` is for messages: "`until`".
absl::StatusOr<StatedValue> ReadStatedValue(const SourceText& source, const std::string& subject,
                                            Scope& scope, Graph& graph);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_STATED_VALUE_H_
