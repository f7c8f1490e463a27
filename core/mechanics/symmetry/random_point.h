// Formulas and their gradients at a random point, in exact arithmetic modulo a large prime.
//
// A rational function that is not identically zero almost never vanishes at such a point (Schwartz,
// "Fast probabilistic algorithms for verification of polynomial identities", JACM 27, 1980). So one
// evaluation tests an identity, with no tolerance, and no term is too small or too far away to
// count. Other functions get stand-ins that obey only laws which the real ones obey too:
//
//   exp, sin, cos and their kin   powers of fixed residues, which keeps every addition formula
//   abs, sign, min, max           random functions with the same parity, on all branches at once
//   the rest                      random functions of their operands
//
// The slope of a random function is another one. That holds for sign too, so a jump counts as a
// dependence. A true identity such as log(a*b) = log(a) + log(b) can be missed; a false one passes
// with a chance of about its degree in 10¹⁸.

#ifndef ATWOOD_CORE_MECHANICS_SYMMETRY_RANDOM_POINT_H_
#define ATWOOD_CORE_MECHANICS_SYMMETRY_RANDOM_POINT_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "core/formula/graph/graph.h"
#include "core/mechanics/symmetry/residue.h"

namespace atwood {

// Whether `formula` is zero for all values of its symbols, by the laws above.
bool IsIdenticallyZero(const Graph& graph, Expr formula);
// Whether `formula` neither slopes nor jumps as `symbol`, which is no parameter, changes.
bool IsIndependentOf(const Graph& graph, Expr formula, Expr symbol);

namespace symmetry_internal {

using Residues = std::vector<Residue>;

// The same seeds give the same points.
struct PointSeeds {
  int state = 0;
  int parameters = 0;
  bool reversed = false;  // Every rate has the opposite sign.
};

class RandomPoint {
 public:
  // Only `formulas`, their parts and the graph's symbols may be asked about. The graph may grow.
  RandomPoint(const Graph& graph, absl::Span<const Expr> formulas);

  int size() const { return static_cast<int>(steps_.size()); }
  void MoveTo(PointSeeds seeds);
  Residue operator[](Expr formula) const { return steps_[slots_[formula.id]].value; }
  // A further random number of this point, for each `index`.
  Residue Weight(int index) const;

  // Gradients are summed: Pull adds `weight` times a formula to the sum, and TakeGradient gives its
  // derivative by each of `symbols` and empties it. They may not be parameters.
  void Pull(Expr formula, Residue weight = Residue(1));
  Residues TakeGradient(absl::Span<const Expr> symbols);

 private:
  struct Step {
    Node node;
    int a = 0, b = 0;       // The slots of the operands.
    bool in_angle = false;  // Whether `exponent` is needed.
    Residue value;
    Exponent exponent;   // The same formula, as it counts inside exp, sin or cos.
    Residue by_a, by_b;  // The partial derivatives.
    Residue adjoint;     // The derivative of the sum that is being pulled.
  };

  void Compute(Step& step) const;
  void ComputeFunction(Step& step) const;

  std::vector<int>
      slots_;  // For each node of the graph. What is not used has slot 0, the number 0.
  std::vector<Step> steps_;
  int highest_pulled_ = 0, lowest_pulled_ = 0;  // Slots, between which is all that has been pulled.
  PointSeeds seeds_;
};

}  // namespace symmetry_internal
}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_SYMMETRY_RANDOM_POINT_H_
