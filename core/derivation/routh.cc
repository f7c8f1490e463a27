#include "core/derivation/routh.h"

#include <algorithm>

#include "core/derivation/squares.h"
#include "core/mechanics/symmetry/random_point.h"

namespace atwood::derivation_internal {
namespace {

// The Legendre transform of -H in the momentum of q, at 0, is the value of H where q' = 0.
std::optional<EffectivePotential> FromHamiltonian(const Model& model, const Coordinate& q,
                                                  FormulaWriter& writer) {
  Graph& g = writer.graph();
  SumOfSquares sum;
  if (CompleteSquares(writer, g.Neg(model.energy), {q.rate}, {Expr{}}, std::nullopt, sum) !=
      Obstacle::kNone) {
    return std::nullopt;
  }
  const auto [base, divisor] = sum.squares[0];
  const Expr potential = g.Add(sum.rest, g.Div(g.Pow(base, 2), g.Mul(g.Number(2), divisor)));
  return EffectivePotential{q.name, writer.Written(writer.Shorter(potential)),
                            writer.Tidied(g.Div(g.Number(-1), divisor))};
}

}  // namespace

std::optional<EffectivePotential> EffectivePotentialOf(const Model& model, Expr lagrangian,
                                                       const std::vector<bool>& cyclic,
                                                       FormulaWriter& writer) {
  Graph& g = writer.graph();
  const auto binds = [](const Constraint& each) {
    return each.kind != ConstraintKind::kInequality;
  };
  if (std::ranges::count(cyclic, false) != 1 || std::ranges::any_of(model.constraints, binds) ||
      !IsIndependentOf(g, lagrangian, model.time)) {
    return std::nullopt;
  }
  const int left = static_cast<int>(std::ranges::find(cyclic, false) - cyclic.begin());
  // Another coordinate may keep its momentum only because a force cancels its slope.
  for (int i = 0; i < std::ssize(cyclic); ++i) {
    if (i != left && !model.coordinates[i].force.is_zero() &&
        !IsIndependentOf(g, lagrangian, model.coordinates[i].position)) {
      return std::nullopt;
    }
  }
  if (model.canonical) return FromHamiltonian(model, model.coordinates[left], writer);
  const std::vector<Expr> momenta = MomentumSymbols(model, g);
  SumOfSquares sum;
  if (CompleteSquares(writer, lagrangian, EachCoordinate(model, &Coordinate::rate), momenta, left,
                      sum) != Obstacle::kNone) {
    return std::nullopt;
  }
  const Expr inertia = sum.squares.back().divisor;
  sum.squares.pop_back();
  return EffectivePotential{model.coordinates[left].name,
                            writer.Written(WriteOut(writer, sum).total), writer.Written(inertia)};
}

}  // namespace atwood::derivation_internal
