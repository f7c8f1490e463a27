// What makes an answer right, for each symbolic kind of part. A new kind needs a Rule, and a case
// in question.cc that states its key.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_RULE_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_RULE_H_

#include <memory>
#include <string>
#include <vector>

#include "core/grading/symbolic/question.h"
#include "core/grading/symbolic/samples/comparison.h"

namespace atwood::symbolic_internal {

// The graph that one answer is read into, and the work that may still be spent on it.
struct Workspace {
  explicit Workspace(const Question& question) : graph(question.model().graph) {}
  bool exhausted() const { return graph.exhausted() || allowance.spent(); }

  Graph graph;
  Allowance allowance{10'000'000};
  std::vector<std::string> captions;  // As TypedAnswer::captions, for the answer being judged.
};

// Immutable and thread-safe.
class Rule {
 public:
  virtual ~Rule() = default;

  // `answer` is one formula, or the residual of each equation, in the workspace's graph.
  virtual Judgement Apply(absl::Span<const Expr> answer, Workspace& workspace) const = 0;
  // Whether `answer` would be correct if the model had that Lagrangian.
  virtual bool FollowsFrom(Expr /*lagrangian*/, absl::Span<const Expr> /*answer*/,
                           Workspace& /*workspace*/) const {
    return false;
  }
  // Numbers that every right answer gives at `sample`. If they change with a parameter, an answer
  // cannot do without that parameter.
  virtual Row KeyValues(const Sample& /*sample*/, Allowance& /*allowance*/) const { return {}; }
};

// `question` outlives the rule.
std::unique_ptr<const Rule> NewLagrangianRule(const Question& question);
std::unique_ptr<const Rule> NewEquationsRule(const Question& question);
std::unique_ptr<const Rule> NewHamiltonianRule(const Question& question);
std::unique_ptr<const Rule> NewFormulaRule(const Question& question);
std::unique_ptr<const Rule> NewInvariantRule(const Question& question);

}  // namespace atwood::symbolic_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_RULE_H_
