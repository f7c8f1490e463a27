#include "core/analysis/fit/polish.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace atwood::fit_internal {
namespace {

// A strong prior for each unknown that the others can stand in for, or on which nothing depends. It
// would otherwise wander with the errors of the derivatives.
std::vector<double> PinsFor(const Eigen::MatrixXd& triangle, const std::vector<double>& scales,
                            double dependent) {
  constexpr double kNoEffect = 1e-10;
  const int count = scales.size();
  Eigen::MatrixXd columns = triangle.leftCols(count);
  double largest = 1;
  for (int j = 0; j < count; ++j) largest = std::max(largest, scales[j] * columns.col(j).norm());
  std::vector<double> pins(count);
  for (int j = 0; j < count; ++j) {
    const double norm = columns.col(j).norm();
    pins[j] = largest / scales[j];
    columns.col(j) *= scales[j] * norm > kNoEffect * largest ? 1 / norm : 0;
  }
  for (int rank = 0; rank < count; ++rank) {
    int pivot = 0;
    if (columns.colwise().norm().maxCoeff(&pivot) < dependent) break;
    pins[pivot] = 0;
    const Eigen::VectorXd direction = columns.col(pivot).normalized();
    for (int j = 0; j < count; ++j) columns.col(j) -= direction.dot(columns.col(j)) * direction;
  }
  return pins;
}

// The largest relative error in a derivative by an unknown, in a typical segment of any table.
double JacobianError(const Motion& motion) {
  double error = 1e-10;
  for (const Chain& chain : motion.chains) {
    std::vector<double> errors(chain.size());
    for (int k = 0; k < chain.size(); ++k) {
      for (int j = 0; j < motion.numbers.size(); ++j) {
        errors[k] = std::max(errors[k], chain[k].flight->shot.sensitivity_errors[j]);
      }
    }
    std::sort(errors.begin(), errors.end());
    error = std::max(error, errors[errors.size() / 2]);
  }
  return std::min(error, 1e-5);
}

double SumOfSquares(const std::vector<double>& weights, const std::vector<double>& residuals) {
  double sum = 0;
  for (int i = 0; i < weights.size(); ++i) {
    sum += weights[i] * residuals[i] * weights[i] * residuals[i];
  }
  return sum;
}

// How far the weights differ other than by a common factor.
double Imbalance(const std::vector<double>& a, const std::vector<double>& b) {
  double low = a[0] / b[0], high = low;
  for (int i = 0; i < a.size(); ++i) {
    low = std::min(low, a[i] / b[i]);
    high = std::max(high, a[i] / b[i]);
  }
  return high / low - 1;
}

class Polisher {
 public:
  Polisher(Flights& flights, absl::FunctionRef<void(const Motion*)> stepped)
      : flights_(flights), stepped_(stepped) {}

  // The squares of the residuals, with the last weights.
  double Squares(const Motion& motion) const {
    return SumOfSquares(objective_.weights, flights_.Residuals(motion));
  }

  // Minimises until the weights that the residuals imply no longer change. `precision` is the
  // distance from the minimum that is near enough, in standard errors.
  std::optional<Descended> Settle(double tightness, double precision, Motion& motion) {
    constexpr int kMostRounds = 12;
    if (!flights_.Fly(true, motion)) return std::nullopt;
    std::optional<Descended> descended;
    for (int round = 0; round < kMostRounds; ++round) {
      std::vector<double> weights = fit::Weights(flights_.problem(), flights_.Residuals(motion));
      if (round > 0 && Imbalance(weights, objective_.weights) < precision / 10) break;
      objective_.weights = std::move(weights);
      descended = Descend(tightness, precision, motion);
      if (!descended || descended->end == Descended::End::kUnfinished) break;
    }
    return descended;
  }

  Polished Finish(Motion motion, const Descended& descended) const {
    const Linearization& linear = descended.linearization;
    fit::Minimum minimum = {.numbers = motion.numbers,
                            .residuals = flights_.Residuals(motion),
                            .weights = objective_.weights,
                            .jacobian = linear.Jacobian(motion, objective_),
                            .jacobian_error = JacobianError(motion)};
    const int p = motion.numbers.size(), count = minimum.residuals.size();
    const bool settled = descended.end != Descended::End::kUnfinished ||
                         linear.gain <= linear.squares / count + NumericalSquares();
    if (descended.end == Descended::End::kConverged && !motion.segmented()) {
      // The last step is so small that the linear model gives its residuals.
      const std::vector<double> step = linear.Solve(linear.posterior.col(p).head(p));
      const std::vector<double> scales = Scales(flights_, motion.numbers);
      bool small = true;
      for (int j = 0; j < p; ++j) small &= std::abs(step[j]) < 0.01 * scales[j];
      for (int j = 0; j < p && small; ++j) {
        minimum.numbers[j] += step[j];
        for (int i = 0; i < count; ++i) {
          minimum.residuals[i] -= step[j] * minimum.jacobian[size_t{1} * i * p + j];
        }
      }
    }
    return {std::move(motion), std::move(minimum), settled};
  }

 private:
  // What the errors of integration may add to the squares.
  double NumericalSquares() const {
    const double error = std::max(flights_.tolerance(), 1e-13);
    double sum = 0;
    for (const SeriesSurvey& series : flights_.survey().series) {
      sum += std::pow(error * series.amplitude * objective_.weights[series.offset], 2);
    }
    return sum * objective_.weights.size() / flights_.survey().series.size();
  }

  bool Pin(const std::vector<double>& scales, Motion& motion) {
    objective_.prior.assign(scales.size(), 0);
    Eigen::MatrixXd triangle = Linearization::Of(motion, objective_, flights_).data;
    // Rough derivatives will do, unless some unknowns are nearly or wholly interchangeable.
    if (flights_.tolerance() > 0 && PinsFor(triangle, scales, 300 * JacobianError(motion)) !=
                                        PinsFor(triangle, scales, 1e-14)) {
      flights_.set_tolerance(0);
      if (!flights_.Fly(true, motion)) return false;
      triangle = Linearization::Of(motion, objective_, flights_).data;
    }
    objective_.prior = PinsFor(triangle, scales, std::max(10 * JacobianError(motion), 1e-8));
    return true;
  }

  std::optional<Descended> Descend(double tightness, double precision, Motion& motion) {
    if (motion.segmented()) {
      objective_.jump_weights = StateWeights(motion, objective_.weights);
      for (double& weight : objective_.jump_weights) weight *= tightness;
    }
    const Descent descent = {.scales = Scales(flights_, motion.numbers),
                             .radius = motion.segmented() ? 1e14 : 1e10,
                             .most_steps = motion.segmented() ? 30 : 150,
                             .gain = NumericalSquares(),
                             .share = precision * precision / objective_.weights.size()};
    objective_.centre = motion.numbers;
    // Tight joints would make the unknowns of chaotic motion seem interchangeable.
    if (objective_.prior.empty() && !Pin(descent.scales, motion)) return std::nullopt;
    return Minimize(objective_, descent, flights_, [&] { stepped_(&motion); }, motion);
  }

  Flights& flights_;
  absl::FunctionRef<void(const Motion*)> stepped_;
  Objective objective_;
};

constexpr double kFinePrecision = 0.05, kRoughPrecision = 1;

// Tightens the joints tenfold at a time. Jumps add up along a chain, so they cease to matter once
// the tightness is well above the number of segments.
std::optional<Polished> Join(Motion motion, const Stretches& stretches, Polisher& polisher) {
  size_t longest = 0;
  for (const Chain& chain : motion.chains) longest = std::max(longest, chain.size());
  double tightness = 10;
  if (!polisher.Settle(tightness, kRoughPrecision, motion) ||
      !stretches.Follows(motion, kStrictMisfit)) {
    return std::nullopt;
  }
  const Motion loosest = motion;
  bool joined = true;
  while (joined && tightness < 20.0 * longest) {
    Motion tighter = motion;
    joined = polisher.Settle(10 * tightness, kRoughPrecision, tighter) &&
             (polisher.Squares(tighter) < 1.5 * polisher.Squares(loosest) ||
              stretches.Follows(tighter, 1e-5));
    if (!joined) break;
    motion = std::move(tighter);
    tightness *= 10;
  }
  const std::optional<Descended> descended = polisher.Settle(tightness, kFinePrecision, motion);
  if (!descended) return std::nullopt;
  Polished polished = polisher.Finish(std::move(motion), *descended);
  polished.joined = joined;
  return polished;
}

}  // namespace

std::optional<Polished> Polish(Motion motion, const Stretches& stretches, Flights& flights,
                               absl::FunctionRef<void(const Motion*)> stepped) {
  Polisher polisher(flights, stepped);
  if (motion.segmented()) {
    flights.set_tolerance(0);  // Tight joints magnify every error.
    return Join(std::move(motion), stretches, polisher);
  }
  const std::optional<Descended> descended = polisher.Settle(0, kFinePrecision, motion);
  if (!descended) return std::nullopt;
  return polisher.Finish(std::move(motion), *descended);
}

}  // namespace atwood::fit_internal
