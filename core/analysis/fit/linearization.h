// The sum of squares that a search minimises, and its linear model about one motion.
//
// The model has a block for each segment, with its rows reduced to a triangle by QR. The states at
// which segments start are then eliminated one by one, as in a square-root information smoother, so
// the work grows only linearly with the number of segments.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_LINEARIZATION_H_
#define ATWOOD_CORE_ANALYSIS_FIT_LINEARIZATION_H_

#include <Eigen/Core>
#include <vector>

#include "core/analysis/fit/motion.h"

namespace atwood::fit_internal {

// The squares are those of the weighted residuals, of the weighted jumps in the state from each
// segment to the next, and of `prior` × (numbers - `centre`).
struct Objective {
  std::vector<double> weights;        // For each measurement.
  std::vector<double> jump_weights;   // For each entry of the state, if there are segments.
  std::vector<double> prior, centre;  // For each unknown.
  bool numbers_fixed = false;         // Only the states are varied.
};

// Replaces `matrix` by the square upper triangle R for which RᵀR = matrixᵀ matrix.
void Triangulate(Eigen::MatrixXd& matrix);

// The triangle of [J r] for a flight with sensitivities: its weighted Jacobian and residuals. J has
// a column for each of the flight's own unknowns, and then for each entry of its state.
Eigen::MatrixXd Compress(const Flight& flight, const std::vector<double>& weights,
                         Flights& flights);

struct Linearization {
  // Every flight must be up to date, with sensitivities. `blocks` has what Compress gives for each.
  Linearization(const Motion& motion, const Objective& objective,
                const std::vector<Eigen::MatrixXd>& blocks);
  static Linearization Of(const Motion& motion, const Objective& objective, Flights& flights);

  // The derivatives of the predictions by the unknowns, with the states following these as the
  // objective demands. They are mixed, so that with weights they have the product JᵀJ of `data`.
  // A row for each measurement.
  std::vector<double> Jacobian(const Motion& motion, const Objective& objective) const;

  // The change in the unknowns for which `posterior` gives these weighted residuals.
  std::vector<double> Solve(Eigen::VectorXd residuals) const;

  double squares = 0;
  double gain = 0;  // How far a Gauss-Newton step would lower `squares`.
  // Triangles of [J r] for the unknowns, without the prior and with it.
  Eigen::MatrixXd data, posterior;
  // For each segment, the rows [state, next state, own unknowns, r] by which its state was
  // eliminated.
  std::vector<Eigen::MatrixXd> pivots;
};

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_LINEARIZATION_H_
