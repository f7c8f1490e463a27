// The space that a part's samples are drawn from, for a judge that has to move through it: in
// search of the boundary of a region, or of the place where two frequencies cross.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_SAMPLE_SPACE_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_SAMPLE_SPACE_H_

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/symbolic/samples/projection.h"
#include "core/grading/symbolic/samples/sampler.h"

namespace atwood {

// Immutable and thread-safe.
class SampleSpace {
 public:
  // A free parameter, t, a coordinate or a rate.
  struct Variable {
    Expr symbol;
    int rank = 0;  // In a Point.
    bool angle = false;
    bool either_sign = false;
    std::vector<double> values;  // Those that it has in the samples, in rising order.
  };

  // With `kinematic` the accelerations are variables too, bound by the constraints alone.
  // `setup` outlives the result, and gains no symbol after this.
  static absl::StatusOr<std::unique_ptr<const SampleSpace>> Make(const Assignment& assignment,
                                                                 const Part& part,
                                                                 const Setup& setup,
                                                                 const SamplePlan& plan,
                                                                 bool kinematic);

  const std::vector<Sample>& samples() const { return samples_.all; }
  const std::vector<Variable>& variables() const { return variables_; }
  // If so, the caller sets them before it asks whether a point is admitted.
  bool assumes_frequencies() const { return assumes_frequencies_; }

  // After a variable of `point` is changed, these bring the rest into line, and say whether the
  // point is still in the space. The first sets the tied parameters. The second moves the state
  // onto the constraints, and solves for the accelerations and forces. The third tries `assume`.
  bool SettleParameters(Point& point, Allowance& allowance) const;
  bool SettleState(Point& point, const std::vector<bool>& closed, Allowance& allowance) const;
  bool Admits(const Point& point, Allowance& allowance) const;

 private:
  SampleSpace(const Setup& setup, Graph& graph, const Laws& laws, Margins margins, bool kinematic);
  void OpenSign(const Graph& graph, Variable& variable) const;
  void AddVariable(Expr symbol, bool angle);

  const Setup& setup_;
  const bool kinematic_;
  const LawSolver dynamics_;
  const Projection positions_, rates_, accelerations_;
  const Margins margins_;
  const Circuit ties_, margin_values_;
  bool assumes_frequencies_ = false;
  SampleSet samples_;
  std::vector<Variable> variables_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_SAMPLE_SPACE_H_
