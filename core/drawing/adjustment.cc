#include "core/drawing/adjustment.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/graph/evaluate.h"

namespace atwood {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int64_t kAdjustingWork = 150'000'000;
// Distances from a constraint, as shares of the values' size. A run forgives the first in silence.
constexpr double kUnbroken = 5e-14, kMended = 1e-11;

// What one constraint asks of the coordinates, or of the rates.
enum class Demand { kNothing, kZero, kNotNegative };

// The constraints at one level, that of the coordinates or of the rates. A point `x` holds every
// symbol by rank, and only those in `unknowns` are moved.
class ConstraintLevel {
 public:
  ConstraintLevel(Evaluator<double> evaluator, std::vector<int> unknowns,
                  std::vector<Demand> demands, int64_t& work)
      : evaluator_(std::move(evaluator)),
        unknowns_(std::move(unknowns)),
        demands_(std::move(demands)),
        work_(work) {}

  void Require(int constraint) { demands_[constraint] = Demand::kZero; }

  VectorXd Of(const VectorXd& x) const {
    VectorXd own(count());
    for (int j = 0; j < count(); ++j) own[j] = x[unknowns_[j]];
    return own;
  }

  void Set(const VectorXd& own, VectorXd& x) const {
    for (int j = 0; j < count(); ++j) x[unknowns_[j]] = own[j];
  }

  // Whether each constraint's function is zero, whatever is demanded of it.
  std::vector<bool> Vanishing(const VectorXd& x) {
    const VectorXd distances = At(x).cwiseProduct(Weights(Slopes(x)));
    std::vector<bool> zero;
    for (const double each : distances) zero.push_back(std::abs(each) <= kMended * Size(x));
    return zero;
  }

  // Moves `x` onto the constraints, and as many of the ranks in `held` stay as can.
  bool Mend(VectorXd& x, std::vector<int> held = {}) {
    const VectorXd weights = Weights(Slopes(x));
    if (Broken(x).cwiseProduct(weights).norm() <= kUnbroken * Size(x)) return true;
    std::erase_if(held, [&](int rank) { return std::ranges::count(unknowns_, rank) == 0; });
    VectorXd nearest = x;
    for (; !held.empty() && work_ > 0; held.pop_back()) {
      nearest = x;
      VectorXd nudged = Nudged(x, held);
      if (Descend(nearest, held, weights)) return Accept(nearest, x);
      if (Descend(nudged, held, weights)) return Accept(nudged, x);
    }
    return Descend(nearest, {}, weights) && Accept(nearest, x);
  }

  // Mends `x`, and gives each set of unknowns that the constraints join its old length again.
  void Turn(VectorXd& x) {
    const VectorXd old = Of(x);
    if (!Mend(x) || Of(x) == old) return;
    const MatrixXd slopes = Slopes(x);
    const std::vector<int> groups = Groups(slopes);
    VectorXd own = Of(x), old_squares = VectorXd::Zero(count()), squares = old_squares;
    for (int j = 0; j < count(); ++j) {
      old_squares[groups[j]] += old[j] * old[j];
      squares[groups[j]] += own[j] * own[j];
    }
    for (int j = 0; j < count(); ++j) {
      // Little is left where the constraints have locked the motion, and that is not blown up.
      const double ratio = old_squares[groups[j]] / squares[groups[j]];
      if (ratio < 100) own[j] *= std::sqrt(ratio);
    }
    // A constraint that moves may set the length itself.
    VectorXd stretched = x;
    Set(own, stretched);
    if (Broken(stretched).cwiseProduct(Weights(slopes)).norm() <= kMended * Size(x)) x = stretched;
  }

 private:
  int count() const { return static_cast<int>(unknowns_.size()); }
  int rows() const { return static_cast<int>(demands_.size()); }
  double Size(const VectorXd& x) const { return std::max(1.0, Of(x).norm()); }

  VectorXd At(const VectorXd& x) {
    work_ -= evaluator_.cost();
    return Eigen::Map<const VectorXd>(evaluator_.With([&](int rank) { return x[rank]; }).data(),
                                      rows());
  }

  VectorXd Broken(const VectorXd& x) {
    VectorXd gaps = At(x);
    for (int k = 0; k < rows(); ++k) {
      const bool is_open = demands_[k] == Demand::kNotNegative && gaps[k] > 0;
      if (demands_[k] == Demand::kNothing || is_open) gaps[k] = 0;
    }
    return gaps;
  }

  // By central differences. A constraint with no finite slope is left out.
  MatrixXd Slopes(VectorXd x) {
    const double size = Of(x).norm(), least = size > 0 ? 1e-3 * size : 1;
    MatrixXd slopes(rows(), count());
    for (int j = 0; j < count(); ++j) {
      const double middle = x[unknowns_[j]], step = 1e-6 * (std::abs(middle) + least);
      x[unknowns_[j]] = middle + step;
      const VectorXd ahead = At(x);
      x[unknowns_[j]] = middle - step;
      slopes.col(j) = (ahead - At(x)) / (2 * step);
      x[unknowns_[j]] = middle;
    }
    for (int k = 0; k < rows(); ++k) {
      if (!slopes.row(k).allFinite()) slopes.row(k).setZero();
    }
    return slopes;
  }

  // They turn each residual into a distance, so that a constraint's unit does not matter.
  static VectorXd Weights(const MatrixXd& slopes) {
    VectorXd weights = slopes.rowwise().norm();
    for (double& each : weights) each = each > 0 ? 1 / each : 1;
    return weights;
  }

  // At a symmetric place, as at the bottom of a circle, no way is downhill until one is chosen.
  VectorXd Nudged(VectorXd x, const std::vector<int>& held) {
    const MatrixXd slopes = Slopes(x);
    const VectorXd gaps = At(x);
    const double size = Of(x).norm(), nudge = 0.01 * (size > 0 ? size : 1);
    for (int j = 0; j < count(); ++j) {
      if (std::ranges::count(held, unknowns_[j]) > 0) continue;
      VectorXd moved = x;
      moved[unknowns_[j]] += nudge;
      if (slopes.col(j).norm() <= 1e-6 * slopes.norm() && At(moved) != gaps) x = moved;
    }
    return x;
  }

  // Goes downhill as far as it can, and says whether that reached the constraints.
  bool Descend(VectorXd& x, const std::vector<int>& held, const VectorXd& weights) {
    constexpr int kMostIterations = 60;
    VectorXd gaps = Broken(x).cwiseProduct(weights);
    double damping = 1e-3;
    for (int i = 0; i < kMostIterations && work_ > 0 && damping < 1e6; ++i) {
      if (!(gaps.norm() > 1e-16 * Of(x).norm())) break;
      MatrixXd slopes = Slopes(x);
      for (int k = 0; k < rows(); ++k) {
        slopes.row(k) *= demands_[k] == Demand::kZero || gaps[k] != 0 ? weights[k] : 0;
      }
      for (int j = 0; j < count(); ++j) {
        if (std::ranges::count(held, unknowns_[j]) > 0) slopes.col(j).setZero();
      }
      MatrixXd normal = slopes.transpose() * slopes;
      normal.diagonal().array() += damping;
      work_ -= int64_t{count()} * count() * (count() + rows()) / 16;
      VectorXd next = x;
      Set(Of(x) - normal.ldlt().solve(slopes.transpose() * gaps), next);
      const VectorXd next_gaps = Broken(next).cwiseProduct(weights);
      if (next_gaps.norm() < gaps.norm()) {
        x = next;
        gaps = next_gaps;
        damping = std::max(damping / 10, 1e-9);
      } else if (gaps.norm() <= kUnbroken * Size(x)) {
        break;
      } else {
        damping *= 10;
      }
    }
    return gaps.norm() <= kMended * Size(x);
  }

  // What has been moved to within round-off of zero becomes zero.
  bool Accept(const VectorXd& mended, VectorXd& x) const {
    const double round_off = 1e-14 * Of(x).norm();
    for (const int rank : unknowns_) {
      if (mended[rank] != x[rank]) x[rank] = std::abs(mended[rank]) < round_off ? 0 : mended[rank];
    }
    return true;
  }

  // A label for each unknown, which it shares with all that constraints join it to.
  std::vector<int> Groups(const MatrixXd& slopes) const {
    std::vector<int> groups(count());
    std::iota(groups.begin(), groups.end(), 0);
    for (int k = 0; k < rows(); ++k) {
      for (int j = 0, first = -1; j < count() && demands_[k] != Demand::kNothing; ++j) {
        if (slopes(k, j) == 0) continue;
        const int own = groups[j];
        if (first < 0) first = own;
        if (own != first) std::ranges::replace(groups, own, first);
      }
    }
    return groups;
  }

  Evaluator<double> evaluator_;
  const std::vector<int> unknowns_;
  std::vector<Demand> demands_;
  int64_t& work_;
};

// The constraints as formulas of the initial values that a user gives.
struct StartEquations {
  explicit StartEquations(const Model& model) : graph(model.graph) {
    Seeds motion = {{model.time, graph.Number(1)}};
    absl::flat_hash_map<Expr, Expr> derived;
    std::vector<Expr> places;
    for (const Coordinate& q : model.coordinates) {
      motion[q.position] = q.rate;
      places.push_back(q.start_position.value_or(q.position));
      if (q.start_position) derived[q.position] = *q.start_position;
      if (!q.start_position) given.push_back(q.position);
    }
    for (const Coordinate& q : model.coordinates) {
      if (q.start_rate) derived[q.rate] = *q.start_rate;
      if (!q.start_rate) given.push_back(q.rate);
    }
    for (const StandIn& each : model.stand_ins) given.push_back(each.symbol);
    const std::vector<Expr> placing = graph.Beneath(places);
    for (const Expr symbol : given) {
      (std::ranges::count(placing, symbol) > 0 ? coordinates : rates).push_back(Rank(symbol));
    }

    for (const Constraint& each : model.constraints) {
      const bool on_rates = each.kind == ConstraintKind::kVelocity;
      const bool one_sided = each.kind == ConstraintKind::kInequality;
      gaps.push_back(on_rates ? graph.Number(0) : each.function);
      gap_demands.push_back(one_sided ? Demand::kNotNegative : Demand::kZero);
      // An inequality may start with an impact.
      rate_demands.push_back(one_sided ? Demand::kNothing : Demand::kZero);
    }
    gap_rates = DerivativeAlong(graph, gaps, motion);
    for (size_t k = 0; k < gaps.size(); ++k) {
      const Constraint& each = model.constraints[k];
      if (each.kind == ConstraintKind::kVelocity) gap_rates[k] = each.function;
    }
    gaps = graph.Substitute(gaps, derived);
    gap_rates = graph.Substitute(gap_rates, derived);
  }

  int Rank(Expr symbol) const { return graph[symbol].symbol; }

  VectorXd PointOf(const Model& model, const Values& values) const {
    VectorXd x = VectorXd::Zero(graph.symbol_count());
    for (size_t i = 0; i < values.parameters.size(); ++i) {
      x[Rank(model.parameter_symbols[i])] = values.parameters[i].value;
    }
    const std::vector<Quantity> start = values.GivenStart();
    for (size_t i = 0; i < start.size(); ++i) x[Rank(given[i])] = start[i].value;
    return x;
  }

  Graph graph;
  std::vector<Expr> given;              // In the order of Values::GivenStart.
  std::vector<int> coordinates, rates;  // Their ranks.
  std::vector<Expr> gaps, gap_rates;    // One for each constraint, as are the demands.
  std::vector<Demand> gap_demands, rate_demands;
};

// Turns the rates in `x` step by step along the straight way from the coordinates of `from`.
void CarryRates(ConstraintLevel& coordinates, ConstraintLevel& rates, const VectorXd& from,
                VectorXd& x, const int64_t& work) {
  constexpr int kLegs = 16;
  // What slid along a surface at the old place, and touches it at the new, slides there too.
  const std::vector<bool> touched = coordinates.Vanishing(from), slid = rates.Vanishing(from),
                          touches = coordinates.Vanishing(x);
  for (int k = 0; k < static_cast<int>(slid.size()); ++k) {
    if (touched[k] && slid[k] && touches[k]) rates.Require(k);
  }
  const VectorXd begin = coordinates.Of(from), end = coordinates.Of(x);
  for (int leg = 1; leg < kLegs && work > kAdjustingWork / 2; ++leg) {
    coordinates.Set(begin + (end - begin) * (static_cast<double>(leg) / kLegs), x);
    rates.Turn(x);
  }
  coordinates.Set(end, x);
  rates.Turn(x);
}

}  // namespace

absl::StatusOr<std::vector<Quantity>> AdjustStart(const Model& model, const Values& before,
                                                  const Values& after,
                                                  absl::Span<const std::string> held) {
  std::vector<Quantity> start = after.GivenStart();
  if (model.constraints.empty()) return start;
  const StartEquations equations(model);
  if (equations.graph.exhausted()) return TooLarge(model);
  std::vector<int> ranks;
  for (const std::string& name : held) {
    const auto found = std::ranges::find(start, name, &Quantity::name);
    if (found == start.end()) continue;
    const int rank = equations.Rank(equations.given[found - start.begin()]);
    if (std::ranges::count(ranks, rank) == 0) ranks.push_back(rank);
  }
  int64_t work = kAdjustingWork;
  ConstraintLevel coordinates(Evaluator<double>(equations.graph, equations.gaps),
                              equations.coordinates, equations.gap_demands, work);
  ConstraintLevel rates(Evaluator<double>(equations.graph, equations.gap_rates), equations.rates,
                        equations.rate_demands, work);
  const VectorXd from = equations.PointOf(model, before);
  VectorXd x = equations.PointOf(model, after);
  if (!coordinates.Mend(x, ranks)) return start;
  if (rates.Of(x) == rates.Of(from) && coordinates.Of(x) != coordinates.Of(from)) {
    CarryRates(coordinates, rates, from, x, work);
  }
  rates.Mend(x, ranks);
  for (size_t i = 0; i < start.size(); ++i) start[i].value = x[equations.Rank(equations.given[i])];
  return start;
}

}  // namespace atwood
