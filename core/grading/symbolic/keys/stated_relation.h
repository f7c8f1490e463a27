// A part's `satisfies`: equations or inequalities, joined by `and`, about a formula that is called
// `answer`. They may hold its time derivatives and its brackets, so they are read anew for each
// answer, with that name standing for it.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_STATED_RELATION_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_STATED_RELATION_H_

#include <memory>
#include <vector>

#include "core/formula/parse/parser.h"
#include "core/grading/symbolic/keys/criterion.h"

namespace atwood {

// Immutable and thread-safe.
class StatedRelation {
 public:
  // It adds to the model's graph.
  static absl::StatusOr<StatedRelation> Make(const Part& part, Setup& setup);

  // Each relation, for `answer`. `graph` is the model's, or a copy.
  absl::StatusOr<std::vector<Relation>> For(Expr answer, Graph& graph) const;
  // This and `samples` outlive the result.
  std::unique_ptr<const Criterion> CriterionAt(const SampleSet& samples) const;

  // The roles that an answer cannot use, since the relation would then need an unknown rate.
  int unfit_roles() const { return unfit_roles_; }
  // A positive formula that changes with all of the state that an answer can use.
  Expr generic() const { return generic_; }
  // The sum of all the sides, for that formula.
  Expr example() const { return example_; }

 private:
  std::vector<SourceText> sources_;
  Scope scope_;
  // It is 0 at every sample, and is its own rate. Added to an answer, it lets that be
  // differentiated even where it is a mere parameter, whose rate a file may not ask for.
  Expr nothing_;
  Expr generic_, example_;
  int unfit_roles_ = 0;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_STATED_RELATION_H_
