// Linearises a model about an equilibrium or a steady motion q₀, and finds its normal frequencies.
// With η = q - q₀,
//
//   M η'' + C η' + K η = 0,     det(M s² + C s + K) = 0,     ω = |Im s|
//
// on the displacements that the constraints allow. In a steady motion some cyclic coordinates turn
// evenly. They keep their momenta, and are eliminated as in Routh's procedure. See Goldstein, Poole
// and Safko, Classical Mechanics, 3rd edition, chapter 6 and section 8.3.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_SMALL_OSCILLATIONS_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_SMALL_OSCILLATIONS_H_

#include <optional>
#include <vector>

#include "absl/types/span.h"
#include "core/grading/exact/circuit.h"
#include "core/grading/exact/laws.h"
#include "core/model/model.h"

namespace atwood {

// What one coordinate does in the motion that is linearised about, as formulas of the parameters.
struct SteadyCoordinate {
  Expr position, rate;
  bool cyclic = false;  // Nothing depends on its position, and only then may it have a rate.
};

// Expands the Lagrangian to second order about `steady`, and the forces and constraints to first.
// The coordinates keep their meaning: they are not measured from there. Every inequality is taken
// to be closed, and becomes an equality.
//
// Returns the force that is left on each coordinate, less any that drives it in time, and then what
// is left of each constraint. All are zero if the motion is possible.
std::vector<Expr> LineariseAbout(absl::Span<const SteadyCoordinate> steady, Model& model);

// M, C and K at some values of the parameters, by rows.
struct LinearMotion {
  // The matrix of the first-order system in (η, η'), or nothing if M is singular.
  std::optional<Matrix> System(Allowance& allowance) const;

  std::vector<Row> basis;  // The displacement of the coordinates that each column stands for.
  std::vector<Row> mass, damping, stiffness;
};

// Finds the normal frequencies of a linearised model, for any values of its parameters.
class FrequencyFinder {
 public:
  FrequencyFinder() = default;
  FrequencyFinder(const Model& model, Graph& graph, std::vector<bool> cyclic);

  // For each coordinate, whether it is one of those that a steady motion eliminates.
  const std::vector<bool>& cyclic() const { return cyclic_; }
  // False if M, C or K changes with time.
  bool steady() const { return steady_; }
  // One for each degree of freedom, in rising order; undefined for a mode that grows or dies with
  // no oscillation. They are found in doubles, so their radii are of that order. Only the
  // parameters of `point` matter.
  Row Frequencies(const Point& point, Allowance& allowance) const;
  LinearMotion MotionAt(const Point& point, Allowance& allowance) const;

 private:
  std::vector<bool> cyclic_;
  Linearised forces_;       // In q'', q' and q.
  Linearised constraints_;  // G q' + b, in q'.
  bool steady_ = true;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_SMALL_OSCILLATIONS_H_
