#include "core/analysis/fit/polish.h"

#include <algorithm>
#include <cmath>
#include <numeric>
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

// The sum of the columns of unpinned unknowns that equals column `pinned`, as a factor for each.
// Empty if there is none.
std::vector<double> StandIns(const Eigen::MatrixXd& triangle, const std::vector<double>& pins,
                             int pinned) {
  constexpr double kNegligible = 1e-5;
  std::vector<int> kept;
  for (int j = 0; j < pins.size(); ++j) {
    if (pins[j] == 0) kept.push_back(j);
  }
  const int count = kept.size();
  Eigen::MatrixXd rows(triangle.rows(), count + 1);
  for (int k = 0; k <= count; ++k) rows.col(k) = triangle.col(k < count ? kept[k] : pinned);
  Triangulate(rows);
  const double least = kNegligible * triangle.col(pinned).norm();
  if (std::abs(rows(count, count)) >= least) return {};
  std::vector<double> factors(pins.size());
  for (int k = count - 1; k >= 0; --k) {
    const double factor = rows(k, count) / rows(k, k);
    rows.col(count).head(k) -= factor * rows.col(k).head(k);
    if (std::abs(factor) * triangle.col(kept[k]).norm() > least) factors[kept[k]] = factor;
  }
  return factors;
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
    if (motion.segmented()) RestoreDependence(motion, minimum.jacobian);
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
    return {std::move(motion), std::move(minimum), objective_, linear, settled};
  }

 private:
  // Tight joints magnify the errors of the derivatives, until unknowns that are interchangeable no
  // longer quite seem so. Loose joints show how they stand in for each other.
  void RestoreDependence(const Motion& motion, std::vector<double>& jacobian) const {
    const std::vector<double>& pins = objective_.prior;
    if (std::ranges::all_of(pins, [](double pin) { return pin == 0; })) return;
    Objective loose = objective_;
    loose.jump_weights = StateWeights(motion, loose.weights);
    const Eigen::MatrixXd triangle = Linearization::Of(motion, loose, flights_).data;
    for (int j = 0; j < pins.size(); ++j) {
      if (pins[j] == 0) continue;
      const std::vector<double> factors = StandIns(triangle, pins, j);
      if (factors.empty()) continue;
      for (auto row = jacobian.begin(); row != jacobian.end(); row += pins.size()) {
        row[j] = std::inner_product(factors.begin(), factors.end(), row, 0.0);
      }
    }
  }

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

// The surroundings of a minimum that has one shot to a table. Squares are in units of the variance
// of a weighted residual, so that they are differences in χ².
class Surroundings {
 public:
  Surroundings(Flights& flights, const Polished& polished)
      : flights_(flights),
        polished_(polished),
        numbers_(polished.motion.numbers),
        weights_(polished.objective.weights),
        residuals_(flights.Residuals(polished.motion)),
        scales_(Scales(flights, numbers_)),
        squares_(SumOfSquares(weights_, residuals_)),
        variance_(squares_ / std::max(1.0 * weights_.size() - numbers_.size(), 1.0)) {
    const auto has_sigmas = [](const FitSeries& series) { return !series.measured.sigmas.empty(); };
    if (std::ranges::any_of(flights.problem().series, has_sigmas)) {
      variance_ = std::max(variance_, 1.0);
    }
  }

  // Whether the unknown has no effect at the minimum, but has one when it is far larger or smaller.
  bool IsBounded(int j) {
    if (polished_.objective.prior[j] == 0 ||
        scales_[j] * polished_.linearization.data.col(j).norm() > std::sqrt(variance_)) {
      return false;
    }
    for (const double change : {30 * std::copysign(scales_[j], numbers_[j]), -0.97 * numbers_[j]}) {
      std::vector<double> step(numbers_.size());
      step[j] = change;
      const double departure = Departure(step);
      if (std::isfinite(departure) && departure > kFlatRise) return true;
    }
    return false;
  }

  // The unknowns that move far along a valley in which χ² hardly rises.
  std::vector<int> Loose() {
    constexpr int kMostHeld = 8;
    const int count = numbers_.size();
    // One shot, with every direction changed at once, clears most fits.
    Eigen::VectorXd offsets(count);
    for (int j = 0; j < count; ++j) offsets[j] = (j % 2 == 0 ? 1 : -1) * std::sqrt(variance_);
    if (Departure(polished_.linearization.Solve(kStride * offsets)) < 1) return {};
    std::vector<int> order(count), loose;
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_partition(order,
                                  [&](int j) { return !flights_.problem().unknowns[j].table; });
    order.resize(std::min(count, kMostHeld));
    for (const int held : order) {
      if (polished_.objective.prior[held] > 0 || std::ranges::count(loose, held) > 0) continue;
      const std::vector<double> end = EndOfValley(held);
      for (int j = 0; j < end.size(); ++j) {
        // An initial value that the first rows show stays close to them along any valley.
        const double least = flights_.problem().unknowns[j].table ? 0.2 * scales_[j] : 0;
        if (std::abs(end[j] - numbers_[j]) > std::max(kStride * Direction(j)[j], least)) {
          loose.push_back(j);
        }
      }
    }
    return loose;
  }

 private:
  // A valley is flat if χ² rises by less than kFlatRise over two strides, where 100 is predicted.
  static constexpr double kStride = 5, kFlatRise = 16;

  // The change of all unknowns that goes with one standard error in this one.
  std::vector<double> Direction(int unknown) const {
    const Eigen::MatrixXd& triangle = polished_.linearization.posterior;
    Eigen::VectorXd offsets = Eigen::VectorXd::Zero(numbers_.size());
    for (int j = unknown; j < offsets.size(); ++j) {
      if (triangle(j, j) == 0) continue;
      offsets[j] =
          ((j == unknown ? 1 : 0) - triangle.col(j).head(j).dot(offsets.head(j))) / triangle(j, j);
    }
    return polished_.linearization.Solve(std::sqrt(variance_) * offsets.normalized());
  }

  // The squares by which the predictions after `step` differ from those of the linear model, beyond
  // the errors of integration.
  double Departure(const std::vector<double>& step) {
    Motion motion = polished_.motion;
    for (int j = 0; j < step.size(); ++j) motion.numbers[j] += step[j];
    if (!flights_.Fly(false, motion)) return INFINITY;
    std::vector<double> misses = flights_.Residuals(motion);
    auto row = polished_.minimum.jacobian.begin();
    for (int i = 0; i < misses.size(); ++i, row += step.size()) {
      misses[i] += std::inner_product(step.begin(), step.end(), row, -residuals_[i]);
    }
    double numerical = 0;
    for (const SeriesSurvey& series : flights_.survey().series) {
      numerical += std::pow(1e-5 * series.amplitude * weights_[series.offset], 2);
    }
    return SumOfSquares(weights_, misses) / (variance_ + numerical);
  }

  // Holds the unknown ever further away and fits the rest. Empty unless the valley is flat.
  std::vector<double> EndOfValley(int held) {
    std::vector<double> stride = Direction(held);
    const double error = stride[held];
    if (!(error > 1e-6 * scales_[held])) return {};
    for (double& change : stride) change *= kStride;
    if (Departure(stride) < 2) return {};
    Objective objective = polished_.objective;
    objective.prior[held] = 100 * std::sqrt(variance_) / error;
    const Descent descent = {
        .scales = scales_, .radius = 1e6, .most_steps = 20, .gain = 0.3 * variance_};
    for (const double side : {1.0, -1.0}) {
      // Beyond zero there may be a mirror image of the minimum.
      if (side * numbers_[held] < 0 && std::abs(numbers_[held]) < 2 * stride[held]) continue;
      Motion motion = polished_.motion;
      bool flat = true;
      for (int strides = 0; strides < 2 && flat; ++strides) {
        for (int j = 0; j < stride.size(); ++j) {
          motion.numbers[j] += strides == 0 ? side * stride[j] : motion.numbers[j] - numbers_[j];
        }
        objective.centre = motion.numbers;
        flat =
            Minimize(
                objective, descent, flights_, [] {}, motion) &&
            SumOfSquares(weights_, flights_.Residuals(motion)) < squares_ + kFlatRise * variance_;
      }
      if (flat && std::abs(motion.numbers[held] - numbers_[held]) > 1.5 * stride[held]) {
        return motion.numbers;
      }
    }
    return {};
  }

  Flights& flights_;
  const Polished& polished_;
  const std::vector<double>&numbers_, &weights_;
  std::vector<double> residuals_, scales_;
  double squares_, variance_;
};

}  // namespace

void LookAround(Flights& flights, Polished& polished) {
  if (polished.motion.segmented()) return;
  Surroundings surroundings(flights, polished);
  polished.minimum.loose = surroundings.Loose();
  for (int j = 0; j < polished.motion.numbers.size(); ++j) {
    if (surroundings.IsBounded(j)) polished.minimum.bounded.push_back(j);
  }
}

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
