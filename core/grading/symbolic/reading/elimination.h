// Removes a student's own names from an answer, as one does by hand: solve one equation for one
// unknown, put that into the others, and repeat. A definition is an equation that is solved
// already.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_READING_ELIMINATION_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_READING_ELIMINATION_H_

#include <optional>
#include <set>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "core/formula/graph/graph.h"

namespace atwood {

struct OwnUnknown {
  Expr symbol;
  // If it is a rate, such as phi': what it is the rate of. It is an unknown in its own right only
  // if that cannot be found.
  std::optional<Expr> rate_of;
};

struct OwnEquation {
  Expr residual;
  std::set<int> origins;  // The statements that it comes from, not counting definitions.
};

// All in one graph.
struct OwnSystem {
  std::vector<OwnUnknown> unknowns;  // A rate comes after what it is the rate of.
  std::vector<OwnEquation> equations;
  // If there are any, the equations are only definitions for these, and are not solved together.
  std::vector<Expr> formulas;
};

// Gives the equations that were not used up, and the formulas, with the unknowns that are still in
// them. An equation is solved for an unknown that it is linear in, or for one inside a power, a
// reciprocal or a function, whose principal value is taken: `w^2 = k/m` gives the positive root.
// `rate` gives the time derivative of a formula that has no unknown.
absl::StatusOr<OwnSystem> Eliminate(OwnSystem system, Graph& graph,
                                    absl::FunctionRef<absl::StatusOr<Expr>(Expr)> rate);

// The fault of an answer that takes more work to judge than is allowed.
absl::Status TooInvolved();

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_READING_ELIMINATION_H_
