// The mechanical system that one part asks about: the assignment's model, with the part's `given`
// and `about` applied.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_SETUP_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_SETUP_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/formula/tokens/scope.h"
#include "core/grading/assignment/assignment.h"
#include "core/grading/assignment/small_oscillations.h"
#include "core/model/values.h"

namespace atwood {

// An initial value that the formulas of a part with `at` may name, as in x'(0).
struct NamedStart {
  std::string name;  // As under `initial`.
  // A symbol of its own, with the role kParameter, if it is `free`. Otherwise the formula of the
  // parameters that the model has for it, or 0, or what `given` fixes it to.
  Expr meaning;
  bool free = false;
};

struct Setup {
  // The assignment's model, or with `about` its linearisation, which has the same names.
  Model model;
  // What the instructor's formulas may use: every name of the model, and `frequencies`.
  Scope scope;
  // With `about`, the symbols omega_1, omega_2, ... Their role is kParameter, but they are not
  // among the model's parameters: see NormalFrequencies.
  std::vector<Expr> frequencies;
  FrequencyFinder frequency_finder;
  // For each parameter, what `given` or the model ties or fixes it to, as a formula of those that
  // are free; for one that is free, its own symbol.
  std::vector<Expr> ties;
  // The part's `given`. Lay them over a student's variant, so that ties follow it.
  std::vector<Setting> given;
  // The model's own, with `given`.
  Values values;
  // The names p_NAME that `scope` has beyond the model's own.
  std::vector<std::string> momenta;
  // For a symbolic part with `at`, in the order of Values::GivenStart.
  std::vector<NamedStart> starts;
};

// Whether the part has `at: t`, and so asks for the solution as a function of the time.
inline bool AsksAtAnyTime(const Part& part) { return part.at && part.at->text == "t"; }

absl::StatusOr<Setup> MakeSetup(const Assignment& assignment, const Part& part);

// `formulas` with each tied parameter replaced by what it is tied to. `graph` is the model's, or a
// copy.
std::vector<Expr> WithTies(const Setup& setup, Graph& graph, absl::Span<const Expr> formulas);

// The values of setup.frequencies, in rising order; NaN for a mode that does not oscillate.
std::vector<double> NormalFrequencies(const Setup& setup, const Values& values);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_SETUP_H_
