#include "core/analysis/modes/linearisation.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/formula/graph/derivative.h"
#include "core/formula/graph/evaluate.h"
#include "core/mechanics/equations/equations.h"

namespace atwood::modes_internal {
namespace {

// What Evaluate takes for a node and for a call, in steps of a Jacobian's column.
constexpr int kWorkPerNode = 30;
constexpr int kWorkPerCall = 500;
// Two distances from zero at which a limit is tried. Their sixth powers do not underflow.
constexpr double kNearZero[] = {1e-30, 1e-40};
constexpr double kLimitTolerance = 1e-9;
// A value that falls by this factor between the two is on its way to zero.
constexpr double kVanishing = 1e-3;

Instant OffZero(Instant instant, double distance, int seed) {
  instant.rates.resize(instant.positions.size());
  for (std::vector<double>* list : {&instant.positions, &instant.rates}) {
    for (double& value : *list) {
      if (value == 0) value = distance * Irregular(++seed);
    }
  }
  return instant;
}

}  // namespace

absl::StatusOr<Linearisation> Linearisation::Derive(const Model& model,
                                                    absl::Span<const double> parameters) {
  Linearisation result(model);
  result.DeriveFormulas();
  for (const auto member : {&Coordinate::position, &Coordinate::rate, &Coordinate::acceleration}) {
    result.jacobians_.emplace_back(result.graph_, result.formulas_.residuals,
                                   EachCoordinate(model, member));
  }
  if (result.graph_.exhausted()) return TooLarge(model);
  result.symbols_.resize(result.graph_.symbol_count());
  for (size_t i = 0; i < parameters.size(); ++i) {
    result.symbols_[model.graph[model.parameter_symbols[i]].symbol] = parameters[i];
  }
  return result;
}

// From the Lagrangian as it was written, whose derivatives are only a few times its own size. The
// program's equations hold the whole mass matrix, and have spent much of their graph's allowance.
void Linearisation::DeriveFormulas() {
  Graph& g = graph_;
  Formulas& f = formulas_;
  f.momenta = Gradient(g, model_.lagrangian, EachCoordinate(model_, &Coordinate::rate));
  f.momentum_rates = Gradient(g, model_.lagrangian, EachCoordinate(model_, &Coordinate::position));
  Seeds motion = Coasting(model_, g);
  for (const Coordinate& q : model_.coordinates) motion[q.rate] = q.acceleration;
  f.residuals = DerivativeAlong(g, f.momenta, std::move(motion));
  for (int i = 0; i < coordinates(); ++i) {
    f.momentum_rates[i] = g.Add(f.momentum_rates[i], model_.coordinates[i].force);
    f.residuals[i] = g.Sub(f.momentum_rates[i], f.residuals[i]);
  }
  f.switches = SwitchingFunctions(g, f.residuals);
  for (const Constraint& constraint : model_.constraints) {
    const ConstraintEquations equations = DeriveConstraint(model_, g, constraint);
    f.gaps.push_back(equations.gap);
    f.offsets.push_back(equations.offset);
    for (int i = 0; i < coordinates(); ++i) {
      f.gradients.push_back(equations.gradient[i]);
      // An open inequality need not have a gradient.
      const Expr gradient = g.Make(Op::kGate, constraint.force, equations.gradient[i]);
      f.residuals[i] = g.Add(f.residuals[i], g.Mul(gradient, constraint.force));
    }
  }
  for (const Expr e : g.Visit(f.residuals)) {
    const Node node = g[e];
    const bool periodic = node.op == Op::kSin || node.op == Op::kCos || node.op == Op::kTan;
    if (periodic && g.Uses(e, kPosition)) f.angles.push_back(node.a);
  }
}

bool Linearisation::Uses(absl::Span<const Expr> formulas, int roles) const {
  return std::ranges::any_of(formulas, [&](Expr e) { return graph_.Uses(e, roles); });
}

void Linearisation::Set(const Instant& instant) {
  const auto set = [&](Expr symbol, const std::vector<double>& list, int i) {
    symbols_[graph_[symbol].symbol] = list.empty() ? 0 : list[i];
  };
  for (int i = 0; i < coordinates(); ++i) {
    set(model_.coordinates[i].position, instant.positions, i);
    set(model_.coordinates[i].rate, instant.rates, i);
    set(model_.coordinates[i].acceleration, instant.accelerations, i);
  }
  for (int k = 0; k < constraints(); ++k) set(model_.constraints[k].force, instant.multipliers, k);
  symbols_[graph_[model_.time].symbol] = instant.time;
}

void Linearisation::ChargeFor(absl::Span<const Expr> formulas) {
  work_ += kWorkPerCall + formulas.size() + kWorkPerNode * graph_.Beneath(formulas).size();
}

EstimateMatrix Linearisation::LimitAt(const Instant& instant,
                                      absl::FunctionRef<EstimateMatrix()> evaluate) {
  Set(instant);
  EstimateMatrix result = evaluate();
  if (result.finite()) return result;
  Set(OffZero(instant, kNearZero[0], 0));
  const EstimateMatrix near = evaluate();
  Set(OffZero(instant, kNearZero[1], 2 * coordinates()));
  const EstimateMatrix nearer = evaluate();
  for (size_t k = 0; k < result.entries.size(); ++k) {
    Estimate& entry = result.entries[k];
    const Estimate a = near.entries[k], b = nearer.entries[k];
    if (std::isfinite(entry.value + entry.round_off) || !std::isfinite(a.value + b.value)) continue;
    const Estimate change = {a.value - b.value, a.round_off + b.round_off};
    if (std::abs(b.value) <= kVanishing * std::abs(a.value)) {
      entry = {};
    } else if (change.lost() || std::abs(change.value) <= kLimitTolerance * std::abs(b.value)) {
      entry = b;
    }
  }
  return result;
}

EstimateMatrix Linearisation::ValuesAt(absl::Span<const Expr> formulas, const Instant& instant) {
  return LimitAt(instant, [&] {
    ChargeFor(formulas);
    EstimateMatrix values(static_cast<int>(formulas.size()), 1);
    values.entries = Evaluate(graph_, formulas, symbols_);
    return values;
  });
}

EstimateMatrix Linearisation::GradientsAt(const Instant& instant) {
  EstimateMatrix transposed(coordinates(), constraints());
  transposed.entries = ValuesAt(formulas_.gradients, instant).entries;
  return transposed.Transposed().Flushed();
}

EstimateMatrix Linearisation::DerivativeTimes(Derivative derivative, const Instant& instant,
                                              const EstimateMatrix& directions) {
  const Jacobian& jacobian = jacobians_[derivative];
  const auto evaluate = [&] {
    ChargeFor(jacobian.coefficients());
    work_ += jacobian.operations() * directions.columns;
    return jacobian.Times(directions, graph_, symbols_);
  };
  return -1 * LimitAt(instant, evaluate);
}

}  // namespace atwood::modes_internal
