// A symbolic part made ready for judging: its key, the names that an answer may use, and the sample
// points at which answers are compared with the key.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_QUESTION_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_QUESTION_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/assignment/setup.h"
#include "core/grading/symbolic/keys/criterion.h"
#include "core/grading/symbolic/keys/stated_relation.h"
#include "core/grading/symbolic/reading/answer_names.h"
#include "core/grading/symbolic/samples/sample.h"

namespace atwood::symbolic_internal {

class Rule;

// Every Expr is in the model's graph.
struct Question {
  const Model& model() const { return setup.model; }
  // `point` with `symbol` about 1% larger. Parameters that are tied to it follow, and one that is
  // itself tied keeps its value.
  Point Nudged(Point point, Expr symbol, Allowance& allowance) const;

  const Assignment& assignment;
  const Part& part;
  Setup setup;
  Expr key;                   // L, the energy or `answer`, if the kind of part has one key.
  std::vector<Expr> motion;   // For `equations`: the residual of each coordinate's equation.
  std::vector<Expr> besides;  // For an `invariant`.
  Momenta momenta;            // For a `hamiltonian`.
  Seeds higher_rates;         // For a `lagrangian`: those of d/dt, up to the fourth derivative.
  std::unique_ptr<const Rule> (*new_rule)(const Question&) = nullptr;
  std::vector<AnswerName> names;
  // The names of the Lagrangian that the part follows through from, if it does.
  std::vector<AnswerName> lagrangian_names;
  Circuit ties;  // Evaluates setup.ties.
  std::optional<LawSolver> dynamics;
  SampleSet samples;
  std::vector<int> needed_at_instant;      // With `at`: the parameters that every right answer has.
  std::optional<StatedRelation> relation;  // For a `formula` with `satisfies`.
  std::unique_ptr<const Criterion> formula;  // For any `formula`.
};

// `assignment` and `part` outlive the result. An error is a fault of the assignment.
absl::StatusOr<std::unique_ptr<Question>> PrepareQuestion(const Assignment& assignment,
                                                          const Part& part, Setup setup);

}  // namespace atwood::symbolic_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_QUESTION_H_
