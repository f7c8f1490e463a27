// A model's equations of motion as a residual, and its exact derivatives:
//
//   R = ∂L/∂q + Q + Gᵀλ - dp/dt,     K = -∂R/∂q,   C = -∂R/∂q',   M = -∂R/∂q''
//
// so that a small motion about a solution obeys M δq'' + C δq' + K δq = Gᵀδλ. K includes the
// curvature of the constraints, -λ ∂G/∂q.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_LINEARISATION_H_
#define ATWOOD_CORE_ANALYSIS_MODES_LINEARISATION_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/modes/vibration/irregular.h"
#include "core/formula/graph/jacobian.h"
#include "core/model/model.h"
#include "core/numeric/estimate_matrix.h"

namespace atwood::modes_internal {

// Where the equations are evaluated. A list that is empty stands for zeros.
struct Instant {
  std::vector<double> positions, rates, accelerations, multipliers;
  double time = 0;
};

// Where a formula gives 0/0 because coordinates or rates are exactly zero, as the derivative of a
// quadratic drag does at rest, its limit is given if it has one.
class Linearisation {
 public:
  enum Derivative { kStiffness, kDamping, kMass };

  struct Formulas {
    std::vector<Expr> residuals, momenta;
    std::vector<Expr> momentum_rates;  // ∂L/∂q + Q
    std::vector<Expr> gaps, offsets;   // As in ConstraintEquations.
    std::vector<Expr> gradients;       // G, row by row.
    std::vector<Expr> angles;          // What the sines, cosines and tangents are taken of.
    std::vector<Expr> switches;        // Their zeros are the corners and jumps of the equations.
  };

  // `model` must outlive the result. Refuses a model whose derivatives are too large.
  static absl::StatusOr<Linearisation> Derive(const Model& model,
                                              absl::Span<const double> parameters);

  const Model& model() const { return model_; }
  const Formulas& formulas() const { return formulas_; }
  int coordinates() const { return static_cast<int>(model_.coordinates.size()); }
  int constraints() const { return static_cast<int>(model_.constraints.size()); }
  bool Uses(absl::Span<const Expr> formulas, int roles) const;

  // A column. The formulas may also be the model's own.
  EstimateMatrix ValuesAt(absl::Span<const Expr> formulas, const Instant& instant);
  EstimateMatrix GradientsAt(const Instant& instant);
  EstimateMatrix DerivativeAt(Derivative derivative, const Instant& instant) {
    return DerivativeTimes(derivative, instant, EstimateMatrix::Identity(coordinates())).Flushed();
  }
  // See Jacobian::Times.
  EstimateMatrix DerivativeTimes(Derivative derivative, const Instant& instant,
                                 const EstimateMatrix& directions);

  // The work done so far, in arithmetic operations, to which a caller may add its own.
  int64_t work() const { return work_; }
  void Charge(int64_t work) { work_ += work; }

 private:
  explicit Linearisation(const Model& model) : model_(model), graph_(model.graph) {}

  void DeriveFormulas();
  void Set(const Instant& instant);
  void ChargeFor(absl::Span<const Expr> formulas);
  EstimateMatrix LimitAt(const Instant& instant, absl::FunctionRef<EstimateMatrix()> evaluate);

  const Model& model_;
  Graph graph_;
  Formulas formulas_;
  std::vector<Jacobian> jacobians_;  // For each Derivative.
  std::vector<double> symbols_;
  int64_t work_ = 0;
};

}  // namespace atwood::modes_internal

#endif  // ATWOOD_CORE_ANALYSIS_MODES_LINEARISATION_H_
