// Draws parameters and states at random over wide ranges, with no regard to constraints or stops.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_DRAWS_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_DRAWS_H_

#include <vector>

#include "core/grading/assignment/setup.h"
#include "core/grading/symbolic/samples/seeded_random.h"

namespace atwood::samples_internal {

// `failures` counts the draws that have lately been of no use. The more there are, the more values
// are taken from near the model's own, where it is known to be defined.
class Draws {
 public:
  // The arguments must outlive this.
  Draws(const Assignment& assignment, const Setup& setup, SeededRandom& random);

  enum class Spread {
    kWide,
    kNarrow,    // Within a factor of four of the model's values, which it falls back to.
    kOrderOne,  // Everything is about 1, so that no term is small.
  };

  // One for each parameter, tied or not.
  std::vector<double> Parameters(int failures, Spread spread);
  // Sets t, q and q' in `point`, which has the parameters.
  void State(int failures, Spread spread, Point& point);
  // From now on this coordinate keeps the sign of its initial value, unless it is an angle.
  void KeepSign(size_t coordinate) { coordinates_[coordinate].either_sign = false; }
  bool IsAngle(size_t parameter) const { return parameters_[parameter].angle; }
  bool CoordinateIsAngle(size_t i) const { return coordinates_[i].angle; }
  // Whether a parameter is so large or small that it could hide a term.
  bool HasExtremes() const;

 private:
  struct Variable {
    double own = 0;
    bool angle = false;
    bool either_sign = false;
    std::vector<int> same_dimension;  // The indices of such parameters.
  };

  Variable Describe(const Quantity& quantity, Expr symbol) const;
  bool FallsBack(int failures);
  double Near(double own, double scale, int failures);

  const Setup& setup_;
  SeededRandom& random_;
  std::vector<Expr> under_sines_;
  std::vector<Variable> parameters_, coordinates_;
};

}  // namespace atwood::samples_internal

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_DRAWS_H_
