// The numbers of one run: a model's written values, with a preset and settings laid over them.

#ifndef ATWOOD_CORE_MODEL_VALUES_H_
#define ATWOOD_CORE_MODEL_VALUES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/formula/units.h"
#include "core/model/model.h"

namespace atwood {

// Replaces a parameter, a coordinate's or rate's initial value, or "duration".
struct Setting {
  std::string name;
  std::string value;
};

struct Quantity {
  std::string name;
  double value = 0;  // Finite, in SI units.
  std::string unit;  // The SI unit; empty for a pure number or when not known.
  std::string text;  // As written.
  std::optional<Dimension> dimension;
};

struct Values {
  std::vector<Quantity> parameters;  // In the model's order.
  std::vector<Quantity> initial;     // The coordinates, then their rates.
  std::optional<double> duration;    // Not negative.
};

// Applies `preset` (none if empty) and then `settings`, the later of two with one name counting.
// Values given by formulas follow the parameters that they use. A fault gives INVALID_ARGUMENT with
// a Diagnostic.
absl::StatusOr<Values> ResolveValues(const Model& model, absl::string_view preset = "",
                                     absl::Span<const Setting> settings = {});

// Checks the model's own values, and the names, syntax and dimensions in each of its presets.
absl::Status CheckValues(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_VALUES_H_
