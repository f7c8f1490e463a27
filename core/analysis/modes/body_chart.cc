#include "core/analysis/modes/body_chart.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/modes/symmetry.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/graph/evaluate.h"

namespace atwood::modes_internal {
namespace {

using Eigen::Vector3d;
using EulerParameters = std::array<Expr, kEulerParameters>;

// An Euler parameter under this is the round-off of one that is zero, such as cos(π/2).
constexpr double kRoundedZero = 4 * kEpsilon;
// A component of the angular momentum under this share of the whole is none.
constexpr double kNoMomentum = 1e-12;
// A top whose two momenta are the same within this share is taken to sleep, with its axes in line.
// Precession and spin are then one motion, and telling them apart costs the digits of this.
constexpr double kSleeping = 1e-6;

Eigen::Quaterniond QuaternionAt(const std::vector<double>& list, int first) {
  return {list[first], list[first + 1], list[first + 2], list[first + 3]};
}

Vector3d ColumnOf(const EstimateMatrix& matrix, int j) {
  return {matrix(0, j).value, matrix(1, j).value, matrix(2, j).value};
}

struct SymmetryAxis {
  Vector3d direction;
  double momentum;  // About it; 0 if there is none to speak of.
};

// Where any axis will do, it is that of the angular momentum.
std::optional<SymmetryAxis> AxisOf(const TurningSymmetry& symmetry) {
  if (symmetry.axes.columns == 0) return std::nullopt;
  const Vector3d momentum = ColumnOf(symmetry.momentum, 0);
  const bool any = symmetry.axes.columns == 3 && momentum.norm() > 0;
  const Vector3d direction = (any ? momentum : ColumnOf(symmetry.axes, 0)).normalized();
  const double along = direction.dot(momentum);
  return SymmetryAxis{direction, std::abs(along) > kNoMomentum * momentum.norm() ? along : 0};
}

// Two unit vectors across `axis`, as near as may be to the two axes that follow its nearest.
std::array<Vector3d, 2> Across(const Vector3d& axis) {
  Eigen::Index nearest;
  axis.cwiseAbs().maxCoeff(&nearest);
  const Vector3d second = axis.cross(Vector3d::Unit((nearest + 1) % 3)).normalized();
  return {second.cross(axis), second};
}

EulerParameters Product(Graph& g, const EulerParameters& a, const EulerParameters& b) {
  EulerParameters product{g.Sub(g.Mul(a[0], b[0]), g.Dot({a[1], a[2], a[3]}, {b[1], b[2], b[3]}))};
  for (int i = 1; i <= 3; ++i) {
    const int j = i % 3 + 1, k = j % 3 + 1;
    product[i] = g.Dot({a[0], a[i], a[j], g.Neg(a[k])}, {b[i], b[0], b[k], b[j]});
  }
  return product;
}

EulerParameters TurnAbout(Graph& g, const Vector3d& axis, Expr angle) {
  const Expr half = g.Div(angle, g.Number(2));
  EulerParameters turn{g.Make(Op::kCos, half)};
  for (int i = 0; i < 3; ++i) turn[i + 1] = g.Mul(g.Number(axis[i]), g.Make(Op::kSin, half));
  return turn;
}

// (1 - |u|²/16, u/2) / (1 + |u|²/16), which for a small u is the turn by u.
EulerParameters TiltBy(Graph& g, const std::array<Expr, 3>& u) {
  const Expr square = g.Div(g.Dot(u, u), g.Number(16)), length = g.Add(g.Number(1), square);
  EulerParameters tilt{g.Div(g.Sub(g.Number(1), square), length)};
  for (int i = 0; i < 3; ++i) tilt[i + 1] = g.Div(g.Div(u[i], g.Number(2)), length);
  return tilt;
}

// Every formula that equilibria and modes read.
std::vector<Expr*> FormulasOf(Model& model) {
  std::vector<Expr*> places = {&model.lagrangian, &model.energy};
  for (Coordinate& q : model.coordinates) places.push_back(&q.force);
  for (Stop& stop : model.stops) places.push_back(&stop.excess);
  for (Constraint& each : model.constraints) {
    places.insert(places.end(), {&each.left, &each.right, &each.function});
  }
  for (Friction& each : model.frictions) {
    places.insert(places.end(), {&each.kinetic, &each.static_limit});
    for (Expr& slip : each.slip) places.push_back(&slip);
  }
  return places;
}

}  // namespace

Eigen::Quaterniond OrientationOf(const Body& body, const Instant& instant) {
  Eigen::Quaterniond e = QuaternionAt(instant.positions, body.euler_parameters).normalized();
  for (double& part : e.coeffs()) part = std::abs(part) < kRoundedZero ? 0 : part;
  return e;
}

Vector3d SpinOf(const Body& body, const Instant& instant) {
  const int first = body.euler_parameters;
  const Vector3d spin =
      2 *
      (QuaternionAt(instant.positions, first).inverse() * QuaternionAt(instant.rates, first)).vec();
  return (spin.array().abs() <= kRoundedZero * spin.norm()).select(0, spin);
}

Eigen::Matrix3d BodyChart::Axes() const {
  Eigen::Matrix3d axes = Eigen::Matrix3d::Identity();
  if (precession_axis) axes.col(0) = centre.conjugate() * *precession_axis;
  if (spin_axis) axes.col(2) = *spin_axis;
  if (precession_axis && spin_axis) {
    axes.col(1) = axes.col(0).cross(axes.col(2)).normalized();
  } else if (precession_axis || spin_axis) {
    const int tilt = precession_axis ? 1 : 0;
    const std::array<Vector3d, 2> across = Across(axes.col(precession_axis ? 0 : 2));
    for (int k = 0; k < 2; ++k) axes.col(tilt + k) = across[k];
  }
  return axes;
}

std::vector<BodyChart> ChartsAt(Linearisation& equations, const Instant& start) {
  std::vector<BodyChart> charts;
  const TurningSymmetries symmetries(equations, start);
  for (const Body& body : equations.model().bodies) {
    if (!body.is_free()) continue;
    BodyChart& chart = charts.emplace_back(BodyChart{&body, OrientationOf(body, start)});
    const std::optional<SymmetryAxis> in_space = AxisOf(symmetries.Of(body, Frame::kSpace));
    const std::optional<SymmetryAxis> own = AxisOf(symmetries.Of(body, Frame::kBody));
    chart.has_symmetry = in_space || own;
    const double p_space = in_space ? std::abs(in_space->momentum) : 0;
    const double p_own = own ? std::abs(own->momentum) : 0;
    if (p_space == 0 && p_own == 0) continue;
    if (own) chart.spin_axis = own->direction;
    if (in_space && (!own || std::abs(p_space - p_own) > kSleeping * p_own)) {
      chart.precession_axis = in_space->direction;
    }
  }
  return charts;
}

ChartedModel::ChartedModel(const Model& original, std::vector<BodyChart> charts)
    : model_(original), charts_(std::move(charts)) {
  Graph& g = model_.graph;
  model_.coordinates.clear();
  model_.bodies.clear();
  absl::flat_hash_map<Expr, Expr> replacements;
  std::vector<Expr> rates;
  auto chart = charts_.begin();
  for (int i = 0; i < original.coordinates.size(); ++i) {
    if (chart == charts_.end() || chart->body->euler_parameters != i) {
      const Coordinate& q = model_.coordinates.emplace_back(original.coordinates[i]);
      sources_.push_back(i);
      original_state_.push_back(q.position);
      rates.push_back(q.rate);
      continue;
    }
    chart->first = static_cast<int>(sources_.size());
    sources_.insert(sources_.end(), 3, i);
    const std::vector<Expr> e = AddAngles(*chart);
    const absl::Span<Coordinate> angles = absl::MakeSpan(model_.coordinates).last(3);
    Seeds motion;
    for (const Coordinate& angle : angles) motion[angle.position] = angle.rate;
    const std::vector<Expr> e_rates = DerivativeAlong(g, e, std::move(motion));
    std::vector<Expr> forces;
    for (int k = 0; k < kEulerParameters; ++k) {
      const Coordinate& q = original.coordinates[i + k];
      original_state_.push_back(replacements[q.position] = e[k]);
      rates.push_back(replacements[q.rate] = e_rates[k]);
      forces.push_back(q.force);
    }
    for (Coordinate& angle : angles) {
      angle.force = g.Dot(forces, DerivativeAlong(g, e, {{angle.position, g.Number(1)}}));
    }
    replacements[chart->body->swelling] = Expr();
    ++chart;
    i += kEulerParameters - 1;
  }
  original_state_.insert(original_state_.end(), rates.begin(), rates.end());

  const std::vector<Expr*> places = FormulasOf(model_);
  std::vector<Expr> formulas(places.size());
  std::ranges::transform(places, formulas.begin(), [](const Expr* place) { return *place; });
  formulas = g.Substitute(formulas, replacements);
  for (size_t k = 0; k < places.size(); ++k) *places[k] = formulas[k];
}

std::vector<Expr> ChartedModel::AddAngles(const BodyChart& chart) {
  Graph& g = model_.graph;
  const Eigen::Matrix3d axes = chart.Axes();
  const bool spins = chart.precession_axis || chart.spin_axis;
  EulerParameters precession{g.Number(1)}, spin{g.Number(1)};
  std::array<Expr, 3> tilt{};
  for (int k = 0, tilts = 0; k < 3; ++k) {
    const bool is_precession = k == 0 && chart.precession_axis, is_spin = k == 2 && chart.spin_axis;
    const std::string part = is_precession ? "precession"
                             : is_spin     ? "spin"
                                           : absl::StrCat(spins ? "tilt" : "turn", ++tilts);
    Coordinate& q = model_.coordinates.emplace_back(
        Coordinate{absl::StrCat(chart.body->name, "_", part), chart.body->key});
    q.position = g.Symbol(q.name, kPosition);
    q.velocity = q.rate = g.Symbol(q.name + "'", kRate);
    q.acceleration = g.Symbol(q.name + "''", kAcceleration);
    if (is_precession) {
      precession = TurnAbout(g, *chart.precession_axis, q.position);
    } else if (is_spin) {
      spin = TurnAbout(g, *chart.spin_axis, q.position);
    } else {
      for (int i = 0; i < 3; ++i) tilt[i] = g.Add(tilt[i], g.Mul(g.Number(axes(i, k)), q.position));
    }
  }
  const Eigen::Quaterniond& c = chart.centre;
  const EulerParameters centre{g.Number(c.w()), g.Number(c.x()), g.Number(c.y()), g.Number(c.z())};
  const EulerParameters e =
      Product(g, precession, Product(g, Product(g, centre, TiltBy(g, tilt)), spin));
  return {e.begin(), e.end()};
}

Instant ChartedModel::Charted(const Instant& instant) const {
  Instant charted;
  for (const int source : sources_) {
    charted.positions.push_back(instant.positions[source]);
    charted.rates.push_back(instant.rates[source]);
  }
  for (const BodyChart& chart : charts_) {
    const Vector3d rates = chart.Axes().inverse() * SpinOf(*chart.body, instant);
    std::fill_n(charted.positions.begin() + chart.first, 3, 0);
    std::ranges::copy(rates, charted.rates.begin() + chart.first);
  }
  return charted;
}

Instant ChartedModel::Original(const Instant& instant) const {
  const Graph& g = model_.graph;
  std::vector<double> symbols(g.symbol_count());
  for (size_t i = 0; i < sources_.size(); ++i) {
    symbols[g[model_.coordinates[i].position].symbol] = instant.positions[i];
    symbols[g[model_.coordinates[i].rate].symbol] = instant.rates[i];
  }
  const std::vector<double> state = Evaluator<double>(g, original_state_).CopyAt(symbols);
  const auto middle = state.begin() + std::ssize(state) / 2;
  return {{state.begin(), middle}, {middle, state.end()}};
}

}  // namespace atwood::modes_internal
