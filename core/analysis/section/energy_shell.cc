#include "core/analysis/section/energy_shell.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/formula/graph/derivative.h"
#include "core/mechanics/dynamics/constraint_set.h"
#include "core/mechanics/equations/program.h"

namespace atwood::section_internal {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr int kMaxNewtonIterations = 24;
// Newton's method squares the error, so the step after one this small is under round-off.
constexpr double kLastNewtonStep = 1e-10;
// A bracket grows by this factor, this many times at most: enough for rates of 1e77.
constexpr double kBracketGrowth = 16;
constexpr int kMaxBracketSteps = 64;
constexpr int kMaxBisections = 256;
// In operations of a tape.
constexpr int kWorkPerNode = 3;
constexpr int kWorkPerEstimate = 40;
constexpr int kWorkPerCall = 100;

SymmetricMatrix CurvatureInMomenta(const Model& model, Graph& graph) {
  const std::vector<Expr> momenta = EachCoordinate(model, &Coordinate::rate);
  SymmetricMatrix curvature(static_cast<int>(momenta.size()));
  for (int i = 0; i < curvature.size; ++i) {
    const std::vector<Expr> row = Gradient(graph, model.coordinates[i].velocity, momenta);
    for (int j = 0; j <= i; ++j) curvature(i, j) = row[j];
  }
  return curvature;
}

// f, b and G for the constraint e·e/2 = 1/2 on a free body.
std::vector<Expr> UnitLength(const Model& model, const Body& body, Graph& graph) {
  std::vector<Expr> row(model.coordinates.size() + 2);
  for (int i = body.euler_parameters; i < body.euler_parameters + kEulerParameters; ++i) {
    row[2 + i] = model.coordinates[i].position;
  }
  row[0] = graph.Div(graph.Sub(graph.Dot(row, row), graph.Number(1)), graph.Number(2));
  return row;
}

}  // namespace

EnergyShell::EnergyShell(const System& system, const Start& start, double energy)
    : system_(&system),
      n_(system.program().coordinates),
      canonical_(system.model().canonical),
      energy_(energy),
      stand_ins_(system.model()) {
  const Model& model = system.model();
  symbols_ = SymbolValues(system, start);
  for (const Coordinate& q : model.coordinates) {
    position_ranks_.push_back(model.graph[q.position].symbol);
    rate_ranks_.push_back(model.graph[q.rate].symbol);
  }
  energy_formula_ = Evaluator<double>(model.graph, {model.energy});
  // The program's own equations are frozen on one branch of each switch.
  Graph graph = model.graph;
  const Equations derived = DeriveEquations(model, graph, /*simplify=*/false);
  masses_ = Evaluator<double>(
      graph, (canonical_ ? CurvatureInMomenta(model, graph) : derived.mass_matrix).entries);

  std::vector<Expr> rows, margins, contact_margins;
  for (const Body& body : model.bodies) {
    if (!body.is_free()) continue;
    held_.push_back({.on_positions = true, .contact = false});
    std::ranges::copy(UnitLength(model, body, graph), std::back_inserter(rows));
  }
  for (size_t k = 0; k < model.constraints.size(); ++k) {
    const Constraint& constraint = model.constraints[k];
    const bool contact = constraint.kind == ConstraintKind::kInequality;
    const bool held = !contact || (start.acting[k] != 0 && start.restitutions[k] == 0);
    if (contact) (held ? contact_margins : margins).push_back(constraint.function);
    if (!held) continue;
    const ConstraintEquations& equations = derived.constraints[k];
    held_.push_back({constraint.kind != ConstraintKind::kVelocity, contact});
    driven_ = driven_ || !equations.offset.is_zero();
    rows.insert(rows.end(), {equations.gap, equations.offset});
    rows.insert(rows.end(), equations.gradient.begin(), equations.gradient.end());
  }
  constraints_ = Evaluator<double>(graph, rows);
  for (const Stop& stop : model.stops) {
    if (!graph.Uses(stop.excess, ~(kParameter | kTime | kPosition)) &&
        Evaluate(graph, stop.excess, symbols_).value <= 0) {
      margins.push_back(graph.Neg(stop.excess));
    }
  }
  bound_count_ = static_cast<int>(margins.size());
  margins.insert(margins.end(), contact_margins.begin(), contact_margins.end());
  margins_ = Evaluator<double>(graph, margins);
  if (canonical_) {
    const std::vector<Expr> velocities = EachCoordinate(model, &Coordinate::velocity);
    velocities_ = Evaluator<double>(graph, velocities);
    const std::optional<AllowedRates> allowed = Allowed(start.positions, Point(n_));
    driven_ = !std::ranges::all_of(AtRest(model, graph, velocities), &Expr::is_zero) || !allowed ||
              !allowed->positive;
  }

  const Crossing& event = model.events[0];
  if (graph.Uses(event.difference, ~(kParameter | kPosition))) return;
  const Expr rising =
      event.direction == Direction::kFalling ? graph.Neg(event.difference) : event.difference;
  std::vector<Expr> surface = Gradient(graph, rising, EachCoordinate(model, &Coordinate::position));
  surface.insert(surface.begin(), rising);
  if (!graph.exhausted()) surface_ = Evaluator<double>(graph, surface);
}

void EnergyShell::Load(const Point& positions, const Point& rates) {
  for (int i = 0; i < n_; ++i) {
    symbols_[position_ranks_[i]] = positions[i];
    symbols_[rate_ranks_[i]] = rates[i];
  }
}

absl::Span<const double> EnergyShell::Compute(Evaluator<double>& formulas) {
  Charge(kWorkPerCall + kWorkPerNode * formulas.size());
  return formulas.At(symbols_);
}

bool EnergyShell::Project(Point& positions, absl::Span<const int> fixed, bool onto_surface) {
  if (held_.empty() && !onto_surface) return true;
  if (onto_surface && surface_.size() == 0) return false;
  double scale = Norm(positions);
  for (int iteration = 0; iteration < kMaxNewtonIterations; ++iteration) {
    Load(positions, Point(n_));
    AffineSpace steps(n_, kDependent);
    for (const int i : fixed) steps.Fix(i, 0);
    // Redundant constraints agree only once they are all but met.
    double conflict = 0;
    const auto require = [&](double gap, absl::Span<const double> normal) {
      if (!steps.Require(normal, -gap)) conflict += std::abs(gap) / Norm(normal);
    };
    const absl::Span<const double> rows = Compute(constraints_);
    for (size_t k = 0; k < held_.size(); ++k) {
      const absl::Span<const double> row = rows.subspan(k * (n_ + 2), n_ + 2);
      if (held_[k].on_positions && Holds(held_[k])) require(row[0], row.subspan(2));
    }
    if (onto_surface) {
      const absl::Span<const double> surface = Compute(surface_);
      require(surface[0], surface.subspan(1));
    }
    Charge(std::ssize(held_) * std::ssize(held_) * n_);
    const Point step = steps.Nearest(Point(n_));
    positions = Moved(std::move(positions), 1, step);
    scale = std::max(scale, Norm(positions));
    if (Norm(step) <= kLastNewtonStep * scale) return conflict <= kLastNewtonStep * scale;
  }
  return false;
}

Point EnergyShell::SurfaceNormal(const Point& positions) {
  Point normal(n_);
  if (surface_.size() == 0) return normal;
  Load(positions, Point(n_));
  const absl::Span<const double> gradient = Compute(surface_).subspan(1);
  if (std::isfinite(Norm(gradient))) std::ranges::copy(gradient, normal.begin());
  if (!canonical_) return normal;
  // A change d in the momenta changes the velocity by M d.
  const std::optional<AllowedRates> allowed = Allowed(positions, Point(n_));
  if (!allowed || !allowed->positive) return normal;
  Load(positions, allowed->slowest);
  return Momenta({normal})[0];
}

double EnergyShell::LeastEnergy(const Point& positions) {
  const Point rest(n_);
  Load(positions, rest);
  absl::Span<const double> margins = Compute(margins_);
  if (holds_contacts_) margins = margins.first(bound_count_);
  if (!std::ranges::all_of(margins, [](double margin) { return margin >= 0; })) return kNan;
  if (!driven_) return EnergyAt(positions, rest);
  const std::optional<AllowedRates> allowed = Allowed(positions, rest);
  if (allowed && canonical_ && !allowed->positive) return LeastAlongEach(positions, *allowed);
  return allowed ? EnergyAt(positions, allowed->slowest) : kNan;
}

void EnergyShell::LoadStandIns(const Point& positions) {
  Load(positions, Point(n_));
  Charge(int64_t{kWorkPerNode} * stand_ins_.size_of_formulas());
  stand_ins_.MoveTo(symbols_);
}

double EnergyShell::RateOf(int index, const Point& positions, const Point& rates) {
  if (index < n_) return rates[index];
  LoadStandIns(positions);
  const double offset = stand_ins_.Offset(index),
               rate = Dot(stand_ins_.Normal(index), rates) + offset;
  // One that was given as 0 must not come back with a sign.
  const double size = Norm(stand_ins_.Normal(index)) * Norm(rates) + std::abs(offset);
  return Estimate{rate, n_ * kEpsilon * size}.lost() ? 0 : rate;
}

Point EnergyShell::Matching(const Point& positions, const Point& rates,
                            absl::FunctionRef<double(int)> wanted) {
  if (stand_ins_.numbers().empty()) return rates;
  LoadStandIns(positions);
  AffineSpace space(n_, kDependent);
  for (const int i : stand_ins_.numbers()) {
    space.Require(stand_ins_.Normal(i), wanted(i) - stand_ins_.Offset(i));
  }
  return space.Nearest(rates);
}

std::optional<AffineSpace> EnergyShell::RateSpace(const Point& positions, const Point& rates,
                                                  absl::Span<const int> fixed, bool homogeneous) {
  AffineSpace space(n_, kDependent);
  for (const int i : fixed) {
    if (i < n_) space.Fix(i, rates[i]);
  }
  for (const int i : fixed) {
    if (i < n_) continue;
    LoadStandIns(positions);
    space.Require(stand_ins_.Normal(i), Dot(stand_ins_.Normal(i), rates));
  }
  Load(positions, rates);
  const absl::Span<const double> rows = Compute(constraints_);
  Charge(std::ssize(held_) * std::ssize(held_) * n_);
  for (size_t k = 0; k < held_.size(); ++k) {
    const absl::Span<const double> row = rows.subspan(k * (n_ + 2), n_ + 2);
    if (Holds(held_[k]) && !space.Require(row.subspan(2), homogeneous ? 0 : -row[1])) {
      return std::nullopt;
    }
  }
  return space;
}

std::vector<Point> EnergyShell::Momenta(absl::Span<const Point> vectors) {
  const absl::Span<const double> masses = Compute(masses_);
  std::vector<Point> momenta(vectors.size(), Point(n_));
  for (size_t k = 0; k < vectors.size(); ++k) {
    for (int i = 0; i < n_; ++i) {
      for (int j = 0; j < n_; ++j) {
        momenta[k][i] += masses[SymmetricMatrix::IndexOf(i, j)] * vectors[k][j];
      }
    }
  }
  return momenta;
}

std::optional<AllowedRates> EnergyShell::Allowed(const Point& positions, const Point& rates,
                                                 absl::Span<const int> fixed) {
  const std::optional<AffineSpace> space = RateSpace(positions, rates, fixed);
  if (!space) return std::nullopt;
  AllowedRates plain{space->Nearest(Point(n_)), space->Directions()};
  if (canonical_) return LowestMomenta(positions, plain);
  std::optional<std::vector<Point>> directions = Orthonormal(plain.directions);
  if (!directions) return plain;
  const Point momentum = Momenta({plain.slowest})[0];
  AllowedRates allowed{plain.slowest, *std::move(directions), true};
  for (const Point& direction : allowed.directions) {
    allowed.slowest = Moved(allowed.slowest, -Dot(momentum, direction), direction);
  }
  return allowed;
}

std::optional<std::vector<Point>> EnergyShell::Orthonormal(std::vector<Point> directions) {
  Charge(kWorkPerCall * n_ + int64_t{2} * n_ * n_ * n_);
  std::vector<Point> momenta = Momenta(directions);
  for (size_t k = 0; k < directions.size(); ++k) {
    for (size_t l = 0; l < k; ++l) {
      const double share = Dot(directions[k], momenta[l]);
      directions[k] = Moved(directions[k], -share, directions[l]);
      momenta[k] = Moved(momenta[k], -share, momenta[l]);
    }
    const double factor = 1 / std::sqrt(Dot(directions[k], momenta[k]));
    if (!std::isfinite(factor) || factor == 0) return std::nullopt;
    directions[k] = Moved(Point(n_), factor, directions[k]);
    momenta[k] = Moved(Point(n_), factor, momenta[k]);
  }
  return directions;
}

std::optional<Point> EnergyShell::Nearest(const Point& positions, const Point& rates,
                                          absl::Span<const int> fixed) {
  const std::optional<AffineSpace> space = RateSpace(positions, rates, fixed);
  return space ? std::optional(space->Nearest(rates)) : std::nullopt;
}

std::optional<RateLine> EnergyShell::Adjusting(int index, const Point& positions, Point rates,
                                               std::vector<int> fixed) {
  const double sign = RateOf(index, positions, rates) < 0 ? -1 : 1;
  Point unit(n_);
  if (index < n_) {
    unit[index] = sign;
    rates[index] = 0;
  } else {
    unit = Matching(positions, unit,
                    [&](int i) { return stand_ins_.Offset(i) + (i == index ? sign : 0); });
    rates = Moved(rates, -sign * RateOf(index, positions, rates), unit);
  }
  if (canonical_) return RateLine{LowestMomenta(positions, {rates, {unit}}).slowest, unit};
  fixed.push_back(index);
  const std::optional<AffineSpace> changes = RateSpace(positions, unit, fixed, true);
  const std::optional<Point> from = Nearest(positions, rates, fixed);
  if (!changes || !from) return std::nullopt;
  RateLine line{*from, changes->Nearest(unit)};
  // Where the masses couple the rates, the energy may fall before it rises.
  const Point momentum = Momenta({line.direction})[0];
  const double dip = -Dot(*from, momentum) / Dot(line.direction, momentum);
  const Point lowest = Moved(*from, dip, line.direction);
  if (dip > 0 && EnergyAt(positions, lowest) < EnergyAt(positions, *from)) line.slowest = lowest;
  return line;
}

double EnergyShell::EnergyAt(const Point& positions, const Point& rates) {
  Load(positions, rates);
  return Compute(energy_formula_)[0];
}

bool EnergyShell::Contains(const Point& positions, const Point& rates) {
  Load(positions, rates);
  Charge(int64_t{kWorkPerEstimate} * energy_formula_.size());
  const Estimate found = Evaluate(system_->model().graph, system_->model().energy, symbols_);
  return std::isfinite(found.value) && Estimate{found.value - energy_, found.round_off}.lost();
}

bool EnergyShell::IsBelow(const Point& positions, const RateLine& line, double s) {
  return EnergyAt(positions, Moved(line.slowest, s, line.direction)) < energy_;
}

std::optional<Point> EnergyShell::Bisect(const Point& positions, const RateLine& line, double below,
                                         double above) {
  for (int k = 0; k < kMaxBisections && std::abs(above - below) > kEpsilon * above; ++k) {
    const double middle = (below + above) / 2;
    (IsBelow(positions, line, middle) ? below : above) = middle;
  }
  Point rates = Moved(line.slowest, above, line.direction);
  return Contains(positions, rates) ? std::optional(std::move(rates)) : std::nullopt;
}

std::optional<Point> EnergyShell::Reach(const Point& positions, const RateLine& line) {
  if (Contains(positions, line.slowest)) return line.slowest;
  if (IsBelow(positions, line, 0)) {
    double low = 0, high = 1;
    for (int k = 0; k < kMaxBracketSteps && IsBelow(positions, line, high); ++k) {
      low = std::exchange(high, high * kBracketGrowth);
    }
    if (std::optional<Point> rates = Bisect(positions, line, low, high)) return rates;
  }
  return canonical_ ? SearchLine(positions, line) : std::nullopt;
}

}  // namespace atwood::section_internal
