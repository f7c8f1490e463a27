#include "core/grading/assignment/small_oscillations.h"

#include <algorithm>
#include <complex>
#include <optional>
#include <utility>

#include "core/formula/graph/simplify.h"
#include "core/numeric/linear_algebra.h"

namespace atwood {
namespace {

class Taylor {
 public:
  Taylor(absl::Span<const SteadyCoordinate> steady, Model& model) : g_(model.graph) {
    for (size_t i = 0; i < steady.size(); ++i) {
      const Coordinate& q = model.coordinates[i];
      at_rest_[q.position] = steady[i].position;
      at_rest_[q.rate] = steady[i].rate;
      symbols_.insert(symbols_.end(), {q.position, q.rate});
      offsets_.push_back(steady[i].cyclic ? Expr{} : g_.Sub(q.position, steady[i].position));
      offsets_.push_back(g_.Sub(q.rate, steady[i].rate));
    }
  }

  Expr Constant(Expr formula) { return g_.Substitute({formula}, at_rest_)[0]; }
  Expr Linear(Expr formula) {
    return g_.Dot(g_.Substitute(Gradient(g_, formula, symbols_), at_rest_), offsets_);
  }
  Expr Quadratic(Expr formula) {
    std::vector<Expr> gradient = Gradient(g_, formula, symbols_);
    for (Expr& slope : gradient) slope = Linear(slope);
    return g_.Div(g_.Dot(gradient, offsets_), g_.Number(2));
  }
  Expr FirstOrder(Expr formula) { return g_.Add(Constant(formula), Linear(formula)); }
  Expr SecondOrder(Expr formula) { return g_.Add(FirstOrder(formula), Quadratic(formula)); }

 private:
  Graph& g_;
  absl::flat_hash_map<Expr, Expr> at_rest_;
  std::vector<Expr> symbols_, offsets_;
};

// The λ for which Gᵀλ is nearest to `load`. G Gᵀ is definite, so no pivot is needed.
std::vector<Expr> Balance(Graph& g, const std::vector<std::vector<Expr>>& gradients,
                          absl::Span<const Expr> load) {
  std::vector<std::vector<Expr>> rows;
  for (const auto& gradient : gradients) {
    std::vector<Expr>& row = rows.emplace_back();
    for (const auto& other : gradients) row.push_back(g.Dot(gradient, other));
    row.push_back(g.Dot(gradient, load));
  }
  for (size_t k = 0; k < rows.size(); ++k) {
    for (size_t i = 0; i < rows.size() && !g.exhausted(); ++i) {
      if (i == k) continue;
      const Expr factor = g.Div(rows[i][k], rows[k][k]);
      for (size_t j = k; j <= rows.size(); ++j) {
        rows[i][j] = g.Sub(rows[i][j], g.Mul(factor, rows[k][j]));
      }
    }
  }
  std::vector<Expr> forces(rows.size());
  for (size_t k = 0; k < rows.size(); ++k) forces[k] = g.Div(rows[k].back(), rows[k][k]);
  return forces;
}

// `formula` less those of its terms that use the time.
Expr Undriven(Graph& g, Expr formula) {
  if (!g.Uses(formula, kTime)) return formula;
  // In a frame that turns, the time may be there only in cos²(ω t) + sin²(ω t).
  Effort effort{100'000};
  if (const Expr plain = SimplifyForReading(g, formula, effort); !g.Uses(plain, kTime))
    return plain;
  absl::flat_hash_map<Expr, Expr> kept;
  for (const Expr e : g.Visit({formula})) {
    const Node node = g[e];
    const bool is_sum = node.op == Op::kAdd || node.op == Op::kSub || node.op == Op::kNeg;
    const Expr a = kept[node.a], b = kept[node.b];
    kept[e] = !g.Uses(e, kTime) ? e : is_sum ? g.Make(node.op, a, b) : Expr{};
  }
  return kept[formula];
}

// Each root once, the one of a pair that has the larger imaginary part, or failing that real part.
std::vector<std::complex<double>> Roots(Matrix matrix) {
  std::vector<std::complex<double>> all =
      Eigenvalues(std::move(matrix)).value_or(std::vector<std::complex<double>>());
  std::ranges::sort(all, {}, [](std::complex<double> s) {
    return std::pair(std::abs(s.imag()), std::abs(s.real()));
  });
  std::vector<std::complex<double>> roots;
  for (size_t i = 1; i < all.size(); i += 2) roots.push_back(all[i]);
  return roots;
}

// How far the roots move when the entries do shows how well they are known.
Row FrequenciesOf(const Matrix& matrix) {
  constexpr double kNudge = 1e-14, kMargin = 4;
  const std::vector<std::complex<double>> roots = Roots(matrix);
  double largest = 0;
  for (const std::complex<double> root : roots) largest = std::max(largest, std::abs(root));
  std::vector<double> radii(roots.size(), kNudge * largest);
  for (const int period : {2, 3, 5}) {
    Matrix nudged = matrix;
    for (size_t k = 0; k < nudged.entries.size(); ++k) {
      nudged.entries[k] *= (k + k / matrix.rows) % period == 0 ? 1 + kNudge : 1 - kNudge;
    }
    const std::vector<std::complex<double>> moved = Roots(std::move(nudged));
    for (size_t i = 0; i < std::min(roots.size(), moved.size()); ++i) {
      radii[i] =
          std::max(radii[i], std::abs(std::abs(moved[i].imag()) - std::abs(roots[i].imag())));
    }
  }
  Row frequencies(matrix.rows / 2, Ball::Undefined());
  for (size_t i = 0; i < roots.size(); ++i) {
    // A free mode is a double root, which round-off splits by its square root.
    if (std::abs(roots[i]) <= std::sqrt(kNudge) * largest) {
      frequencies[i] = Ball(0, std::abs(roots[i]));
    } else if (roots[i].imag() != 0) {
      frequencies[i] = Ball(std::abs(roots[i].imag()), kMargin * radii[i]);
    }
  }
  return frequencies;
}

// Eliminates the last coordinate c, which is cyclic. Its momentum M η' + C η does not change, and
// that gives c' and c''.
void EliminateLast(LinearMotion& motion) {
  const size_t c = motion.basis.size() - 1;
  auto& [basis, mass, damping, stiffness] = motion;
  for (size_t j = 0; j < c; ++j) {
    const Ball by_rate = mass[c][j] / mass[c][c], by_position = damping[c][j] / mass[c][c];
    for (size_t i = 0; i < c; ++i) {
      mass[i][j] -= mass[i][c] * by_rate;
      damping[i][j] -= mass[i][c] * by_position + damping[i][c] * by_rate;
      stiffness[i][j] -= damping[i][c] * by_position;
    }
  }
  basis.pop_back();
  for (std::vector<Row>* matrix : {&mass, &damping, &stiffness}) {
    matrix->pop_back();
    for (Row& row : *matrix) row.pop_back();
  }
}

}  // namespace

std::vector<Expr> LineariseAbout(absl::Span<const SteadyCoordinate> steady, Model& model) {
  Graph& g = model.graph;
  Taylor taylor(steady, model);
  const size_t n = steady.size();
  const std::vector<Expr> positions = EachCoordinate(model, &Coordinate::position);
  std::vector<Expr> load = Gradient(g, model.lagrangian, positions);
  for (size_t i = 0; i < n; ++i) {
    load[i] = g.Neg(Undriven(g, taylor.Constant(g.Add(load[i], model.coordinates[i].force))));
  }
  std::vector<std::vector<Expr>> gradients, gradients_at_rest;
  for (const Constraint& constraint : model.constraints) {
    gradients.push_back(DeriveConstraint(model, g, constraint).gradient);
    for (Expr& entry : gradients_at_rest.emplace_back(gradients.back())) {
      entry = taylor.Constant(entry);
    }
  }
  const std::vector<Expr> forces = Balance(g, gradients_at_rest, load);

  for (Expr* part : {&model.lagrangian, &model.kinetic, &model.potential, &model.unsplit}) {
    *part = taylor.SecondOrder(*part);
  }
  for (Coordinate& q : model.coordinates) q.force = taylor.FirstOrder(q.force);
  for (size_t k = 0; k < forces.size(); ++k) {
    Constraint& constraint = model.constraints[k];
    for (size_t i = 0; i < n; ++i)
      load[i] = g.Sub(load[i], g.Mul(forces[k], gradients_at_rest[k][i]));
    // A steady force that turns with its constraint is a stiffness.
    if (constraint.kind == ConstraintKind::kVelocity) {
      for (size_t i = 0; i < n; ++i) {
        Expr& force = model.coordinates[i].force;
        force = g.Add(force, g.Mul(forces[k], taylor.Linear(gradients[k][i])));
      }
    } else {
      const Expr stiffness = g.Mul(forces[k], taylor.Quadratic(constraint.function));
      model.lagrangian = g.Add(model.lagrangian, stiffness);
      model.potential = g.Sub(model.potential, stiffness);
      constraint.kind = ConstraintKind::kPosition;
    }
    load.push_back(Undriven(g, taylor.Constant(constraint.function)));
    constraint.left = constraint.function = taylor.FirstOrder(constraint.function);
    constraint.right = constraint.restitution = {};
  }
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  model.energy = g.Sub(g.Dot(rates, Gradient(g, model.lagrangian, rates)), model.lagrangian);
  // Dry friction has no linear part.
  for (Friction& friction : model.frictions) friction.kinetic = friction.static_limit = {};
  // They belong to the full motion.
  model.invariants.clear();
  return load;
}

FrequencyFinder::FrequencyFinder(const Model& model, Graph& graph, std::vector<bool> cyclic)
    : cyclic_(std::move(cyclic)) {
  const Laws laws(model, graph, model.lagrangian);
  std::vector<Expr> symbols;
  for (const auto member : {&Coordinate::acceleration, &Coordinate::rate, &Coordinate::position}) {
    for (const Coordinate& q : model.coordinates) symbols.push_back(q.*member);
  }
  forces_ = Linearised(graph, laws.motion, symbols);
  constraints_ = Linearised(graph, laws.gap_rates, EachCoordinate(model, &Coordinate::rate));

  // By value, since cos²(ω t) + sin²(ω t) uses the time and does not change.
  Allowance allowance(10'000'000);
  Point point;
  for (int k = 0; k < graph.symbol_count(); ++k) point.emplace_back(1 + 1 / (k + 2.5));
  const std::vector<Row> early = forces_.At(point, allowance).gradients;
  point[graph[model.time].symbol] += Ball(0.618);
  const std::vector<Row> late = forces_.At(point, allowance).gradients;
  for (size_t i = 0; i < early.size(); ++i) {
    for (size_t j = 0; j < symbols.size(); ++j) {
      const Ball change = late[i][j] - early[i][j];
      steady_ = steady_ && (change.lost() || !change.defined());
    }
  }
}

LinearMotion FrequencyFinder::MotionAt(const Point& point, Allowance& allowance) const {
  const size_t n = cyclic_.size();
  const std::vector<Row> gradients = constraints_.At(point, allowance).gradients;
  // The displacements that move only the cyclic coordinates, or only the others.
  const auto displacements = [&](bool cyclic) {
    Echelon constraints(static_cast<int>(n));
    for (size_t i = 0; i < n; ++i) {
      if (cyclic_[i] == cyclic) continue;
      Row held(n);
      held[i] = Ball(1);
      constraints.Add(std::move(held), allowance);
    }
    for (const Row& row : gradients) constraints.Add(row, allowance);
    return constraints.NullSpace();
  };
  LinearMotion motion{.basis = displacements(false)};
  const size_t freedoms = motion.basis.size();
  if (std::ranges::count(cyclic_, true) > 0) {
    std::ranges::move(displacements(true), std::back_inserter(motion.basis));
  }

  const std::vector<Row> rows = forces_.At(point, allowance).gradients;
  const size_t d = motion.basis.size();
  size_t block = 0;
  for (std::vector<Row>* matrix : {&motion.mass, &motion.damping, &motion.stiffness}) {
    matrix->assign(d, Row(d));
    for (size_t j = 0; j < d; ++j) {
      Row full;
      for (const Row& row : rows) {
        full.push_back(Dot(absl::MakeConstSpan(row).subspan(block), motion.basis[j]));
      }
      for (size_t i = 0; i < d; ++i) (*matrix)[i][j] = Dot(motion.basis[i], full);
    }
    block += n;
  }
  while (motion.basis.size() > freedoms) EliminateLast(motion);
  return motion;
}

std::optional<Matrix> LinearMotion::System(Allowance& allowance) const {
  const int d = static_cast<int>(basis.size());
  Matrix system(2 * d, 2 * d);
  for (int j = 0; j < 2 * d; ++j) {
    const std::vector<Row>& forces = j < d ? stiffness : damping;
    Echelon equations(d);
    for (int i = 0; i < d; ++i) equations.Add(mass[i], -forces[i][j % d], allowance);
    const std::optional<Row> solution = equations.Solution();
    if (!solution || equations.rank() < d) return std::nullopt;
    for (int i = 0; i < d; ++i)
      system(d + i, j) = (*solution)[i].lost() ? 0 : (*solution)[i].value();
    if (j >= d) system(j - d, j) = 1;
  }
  return system;
}

Row FrequencyFinder::Frequencies(const Point& point, Allowance& allowance) const {
  const LinearMotion motion = MotionAt(point, allowance);
  if (motion.basis.empty()) return {};
  const std::optional<Matrix> system = motion.System(allowance);
  return system ? FrequenciesOf(*system) : Row(motion.basis.size(), Ball::Undefined());
}

}  // namespace atwood
