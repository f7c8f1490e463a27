// The rule for an answer that is one formula, to be compared with a key. The kinds of part differ
// in what is compared: the change in a Hamiltonian, or the Euler-Lagrange
// expressions of a Lagrangian. Each of those is linear, so one wrong term shows as a difference
// that is a constant multiple of that term's own.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYED_RULE_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYED_RULE_H_

#include <optional>
#include <string>
#include <vector>

#include "core/grading/symbolic/rule.h"
#include "core/grading/symbolic/samples/comparison.h"
#include "core/grading/symbolic/terms.h"

namespace atwood::symbolic_internal {

struct KeyedKind {
  // What is compared, for each of some formulas.
  Measurement (*measure)(const Question&, Graph&, absl::Span<const Expr>);
  // Whether a right answer need not be real at every sample.
  bool may_be_undefined = false;
  // The feedback on an answer for which no slip is found.
  const char* mismatch;
  // If one wrong term earns partial credit: the key in the names that an answer has, and what to
  // call a term of it, such as "A term of the potential energy".
  Expr (*written)(const Question&, Graph&) = nullptr;
  std::string (*describe)(const Graph&, Expr) = nullptr;
};

class KeyedRule : public Rule {
 public:
  KeyedRule(const Question& question, const KeyedKind& kind);

  Judgement Apply(absl::Span<const Expr> answer, Workspace& workspace) const final;

 protected:
  // The judgement of a `formula` that differs from the key. `answer` is its measure.
  virtual Judgement JudgeWrong(Expr formula, const Measurement& answer, Workspace& workspace) const;

  const Question& question() const { return question_; }
  Measurement Measure(Graph& graph, Expr formula) const {
    return kind_.measure(question_, graph, {formula});
  }
  Tally::Result CompareWithKey(const Measurement& answer, Workspace& workspace) const;
  // The number that the key is multiplied by to give the answer, if there is one.
  std::optional<Ball> Multiple(const Measurement& answer, Workspace& workspace) const;
  // A sentence on the one term that is wrong or missing, if that is all that is amiss.
  std::optional<std::string> WrongTerm(Expr formula, const Measurement& answer,
                                       Workspace& workspace) const;

 private:
  Excesses ExcessesOf(const Measurement& answer, const Measurement& terms,
                      Workspace& workspace) const;
  std::optional<std::string> ReplacedTerm(Expr formula, const Measurement& answer,
                                          Workspace& workspace) const;
  Measurement MeasureTerms(Graph& graph, const std::vector<Term>& terms) const;

  const Question& question_;
  const SampleSet& samples_;
  const KeyedKind kind_;
  std::vector<Row> key_;  // Its measure at each sample.
  std::vector<KeyTerm> key_terms_;
  Measurement terms_;  // The measure of each of those.
};

// The values of `formulas` at each sample.
Measurement MeasureValues(const Question& question, Graph& graph, absl::Span<const Expr> formulas);

}  // namespace atwood::symbolic_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYED_RULE_H_
