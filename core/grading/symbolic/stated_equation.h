// One equation F(t, q, q', u) = 0 of an answer. At each sample it confines the accelerations and
// constraint forces u = (q'', λ) to a surface, which for a right equation is a plane through the
// true u with the normal ∂F/∂u.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_STATED_EQUATION_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_STATED_EQUATION_H_

#include <vector>

#include "core/grading/symbolic/rule.h"
#include "core/grading/symbolic/samples/comparison.h"

namespace atwood::symbolic_internal {

class StatedEquation {
 public:
  // `residual` is its left side less its right.
  StatedEquation(const Question& question, Graph& graph, Expr residual);

  // Tries it at the first `count` of `samples`.
  Tally::Result Test(const SampleSet& samples, int count, Allowance& allowance);

  // These are valid once Test has found that it holds: whether it could be evaluated precisely at a
  // sample, its normal there, and whether it has other solutions too, which leaves the normal
  // empty.
  bool KnownAt(int sample) const { return known_[sample]; }
  Row NormalAt(int sample) const { return ambiguous_ ? Row() : normals_[sample]; }
  bool ambiguous() const { return ambiguous_; }
  // Whether it is exactly 0 = 0 at that sample. One that is not linear may only have underflowed.
  bool IsTrivialAt(int sample) const { return linear_ && AllLost(normals_[sample]); }

  // For one of Hamilton's that is ambiguous by itself, as p_r' = m r φ'² is: the indices of the
  // unknowns that it is curved in, and the normal that it has once other equations fix those.
  const std::vector<size_t>& curved_in() const { return curved_in_; }
  const Row& TangentAt(int sample) const { return normals_[sample]; }

  // Whether it says no more than that nothing accelerates: it holds at q'' = 0 in every state.
  bool HasNoForce(const Question& question, Allowance& allowance) const;

  bool linear() const { return linear_; }  // In u.
  Expr residual() const { return residual_; }
  const Linearised& sides() const { return sides_; }

 private:
  bool IsJustAPlane(const Sample& sample, const Row& normal, Allowance& allowance) const;
  bool HasAnotherRoot(const Sample& sample, Allowance& allowance) const;

  const LawSolver& dynamics_;
  Expr residual_;
  Linearised sides_;
  Circuit value_;  // Only if it is not linear in u.
  bool linear_ = true;
  // It gives one unknown in terms of the rest, and is nonlinear only in forces, as the laws are
  // with a friction such as μ|λ|. It is then not held to be a plane.
  bool curved_as_laws_ = false;
  bool ambiguous_ = false;
  std::vector<size_t> curved_in_;
  std::vector<bool> known_;
  std::vector<Row> normals_;
};

// The changes in u that some equations and the constraints still allow at one sample.
class SolutionSet {
 public:
  SolutionSet(const Question& question, const Sample& sample, Allowance& allowance);

  // Adds an equation with that normal, and returns whether it was independent of the others.
  bool Narrow(const Row& normal, Allowance& allowance) { return rows_.Add(normal, allowance); }
  // Whether the unknown with that index has just one value.
  bool Fixes(size_t unknown, Allowance& allowance) const;
  // Whether what the part asks for has just one value.
  bool settled() const;

 private:
  const Question& question_;
  int full_rank_;
  Echelon rows_;
};

}  // namespace atwood::symbolic_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_STATED_EQUATION_H_
