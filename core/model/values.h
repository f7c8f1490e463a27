// The numbers of one run: the values in a model file, as a preset and settings may have replaced
// them.

#ifndef ATWOOD_CORE_MODEL_VALUES_H_
#define ATWOOD_CORE_MODEL_VALUES_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/formula/units/units.h"
#include "core/model/model.h"

namespace atwood {

// Replaces a parameter, an initial value that is not derived, or "duration".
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
  bool derived = false;  // An initial value that follows from the stand-ins, and cannot be set.
};

struct Values {
  // The initial values that a user gives: those that are not derived, and then the stand-ins.
  std::vector<Quantity> GivenStart() const;

  std::vector<Quantity> parameters;  // In the model's order.
  std::vector<Quantity> initial;     // The coordinates, then their rates.
  std::optional<double> duration;    // Not negative.
  // `initial` has followed these, and runs do not read them.
  std::vector<Quantity> stand_ins;
};

// The names of the initial values that may be given, in the order of Values::GivenStart.
std::vector<std::string> StartNames(const Model& model);

// Applies `preset` (none if empty) and then `settings`, the later of two with one name counting.
// Values given by formulas follow the parameters that they use. A fault gives INVALID_ARGUMENT with
// a Diagnostic.
absl::StatusOr<Values> ResolveValues(const Model& model, absl::string_view preset = "",
                                     absl::Span<const Setting> settings = {});

// What `preset` and `settings` say of the sizes of the model's families. Unless that is empty, the
// model must be read again with it, since ResolveValues and ValueRules refuse to change a size.
SizeChoice SizesChosen(const Model& model, absl::string_view preset,
                       absl::Span<const Setting> settings);

// A model's values after a preset and settings have replaced some, read once so that they can be
// worked out many times with some of them changed. Immutable, and cheap to copy. Values are counted
// in one list: the parameters, the coordinates, their rates, the stand-ins, the duration.
class ValueRules {
 public:
  // As ResolveValues.
  static absl::StatusOr<ValueRules> Make(const Model& model, absl::string_view preset,
                                         absl::Span<const Setting> settings);

  const Values& values() const { return values_; }
  // Refuses a name that no Setting could have.
  absl::StatusOr<int> IndexOf(const std::string& name) const;
  // What each of `texts` comes to as a value for `name`, whose dimension it must have.
  absl::StatusOr<std::vector<double>> Read(const std::string& name,
                                           absl::Span<const std::string> texts) const;
  // The values with those at `indices` replaced by `numbers`. Formulas follow them, and must stay
  // finite. The texts are left as they were written.
  absl::StatusOr<Values> With(absl::Span<const int> indices,
                              absl::Span<const double> numbers) const;
  // The values worked out again, with every number x that is written in them replaced by move(x).
  // A value that this leaves as it was, such as 1/3, is itself passed to `move`.
  Values Perturbed(absl::FunctionRef<double(double)> move) const;

 private:
  class Resolver;
  friend absl::StatusOr<Values> CheckValues(const Model& model);
  explicit ValueRules(std::shared_ptr<const Resolver> resolver);

  std::shared_ptr<const Resolver> resolver_;
  Values values_;
};

// Checks the model's own values, and the names, syntax and dimensions in each of its presets.
// Gives the former.
absl::StatusOr<Values> CheckValues(const Model& model);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_VALUES_H_
