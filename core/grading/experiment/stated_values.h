// The values that a student states with a table of measurements: `g = 9.79 ± 0.02 m/s^2`.

#ifndef ATWOOD_CORE_GRADING_EXPERIMENT_STATED_VALUES_H_
#define ATWOOD_CORE_GRADING_EXPERIMENT_STATED_VALUES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/grading/number/number_measure.h"

namespace atwood::experiment_internal {

// A name that an answer may give a value for.
struct Term {
  // After the keys `free`, `also_free` and `measured`.
  enum class Role { kAsked, kNuisance, kMeasured };

  std::string name;
  Role role = Role::kAsked;
  Measure measure;
};

struct Statement {
  // One way to read it, in SI units.
  struct Way {
    double value = 0;
    double uncertainty = 0;  // 0 if there is none.
    double last_place = 0;   // The worth of the value's last significant figure.
  };

  std::vector<Way> ways;  // At least one, with the likeliest first.
  bool has_right_dimension = true;
  std::string latex;
};

// One for each term. Only that of a nuisance may be unset.
using Statements = std::vector<std::optional<Statement>>;

struct Halves {
  std::string table, values;
};

// Takes the lines that state values out of a text, and leaves empty ones in the table so that its
// lines keep their numbers. Nothing if there are none, or if `content` is not text.
std::optional<Halves> SplitHalves(absl::string_view content, absl::Span<const Term> terms);

// A fault gives INVALID_ARGUMENT with a Diagnostic that has no place.
absl::StatusOr<Statements> ReadStatements(absl::string_view text, absl::Span<const Term> terms,
                                          bool decimal_comma);

// The lines that an answer needs, with dots for their numbers: "`g = … ± … m/s^2`".
std::string Pattern(absl::Span<const Term> terms);

// The worth of the first significant figure of `number`, which is not 0.
double FirstPlace(double number);

}  // namespace atwood::experiment_internal

#endif  // ATWOOD_CORE_GRADING_EXPERIMENT_STATED_VALUES_H_
