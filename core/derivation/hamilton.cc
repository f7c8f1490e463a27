#include "core/derivation/hamilton.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "core/derivation/squares.h"

namespace atwood::derivation_internal {
namespace {

// The parts of one explicit equation, unless the implicit one is as long: some ten lines.
constexpr int kLongestEquation = 400;

Printed MomentumRate(const Coordinate& q) {
  return {"p_" + q.name + "'", "\\dot{p}_{" + LatexName(q.name) + "}"};
}

std::string ReasonFor(Obstacle obstacle) {
  switch (obstacle) {
    case Obstacle::kNotQuadratic:
      return "L is not quadratic in the rates";
    case Obstacle::kSingular:
      return "the momenta cannot be solved for one rate after another";
    default:
      return "H would be too long to read in terms of the momenta";
  }
}

HamiltonsEquations Implicit(const Model& model, const LagrangianParts& parts, const Printed& energy,
                            Obstacle obstacle, FormulaWriter& writer) {
  Graph& g = writer.graph();
  HamiltonsEquations hamilton{energy, {}, ReasonFor(obstacle)};
  for (size_t i = 0; i < model.coordinates.size(); ++i) {
    const Coordinate& q = model.coordinates[i];
    const Expr force = g.Add(g.Add(parts.slopes[i], parts.gyroscopic[i]), parts.pushes[i]);
    hamilton.pairs.push_back({q.name,
                              Equation(Subscripted("p", q.name), writer.Tidied(parts.momenta[i])),
                              Equation(MomentumRate(q), writer.Tidied(force))});
  }
  return hamilton;
}

// `a` + `b`, each of them tidy, with no brackets round a sum.
Expr Appended(Graph& g, Expr a, Expr b) {
  std::vector<std::pair<Op, Expr>> terms;
  for (; g[b].op == Op::kAdd || g[b].op == Op::kSub; b = g[b].a)
    terms.emplace_back(g[b].op, g[b].b);
  a = g.Add(a, b);
  for (auto term = terms.rbegin(); term != terms.rend(); ++term)
    a = g.Make(term->first, a, term->second);
  return a;
}

}  // namespace

HamiltonsEquations HamiltonsEquationsOf(const Model& model, const LagrangianParts& parts,
                                        const Printed& energy, const Kinematics& kinematics,
                                        FormulaWriter& writer) {
  Graph& g = writer.graph();
  const size_t n = model.coordinates.size();
  const std::vector<Expr> symbols = MomentumSymbols(model, g);
  SumOfSquares sum;
  const Obstacle obstacle =
      CompleteSquares(writer, parts.lagrangian, EachCoordinate(model, &Coordinate::rate), symbols,
                      std::nullopt, sum);
  if (obstacle != Obstacle::kNone) return Implicit(model, parts, energy, obstacle, writer);

  const WrittenOut written = WriteOut(writer, sum, symbols, &kinematics);
  absl::flat_hash_map<Expr, Expr> velocities;
  for (size_t i = 0; i < n; ++i) velocities[model.coordinates[i].rate] = written.by_momenta[i];
  for (size_t i = 0; i < n; ++i) {
    const bool long_anyway = !Print(g, parts.slopes[i], kLongestEquation);
    if (g.exhausted() || !Print(g, written.by_momenta[i], kLongestEquation) ||
        (!long_anyway && !Print(g, written.against_positions[i], kLongestEquation))) {
      return Implicit(model, parts, energy, Obstacle::kTooLong, writer);
    }
  }
  std::vector<Expr> pushes = kinematics.Gyroscopic(symbols);
  for (size_t i = 0; i < n; ++i) pushes[i] = g.Add(pushes[i], parts.pushes[i]);
  pushes = g.Substitute(pushes, velocities);
  HamiltonsEquations hamilton{writer.WrittenWhole(written.total)};
  for (size_t i = 0; i < n; ++i) {
    const Coordinate& q = model.coordinates[i];
    const Expr force = Appended(g, written.against_positions[i], writer.Tidy(pushes[i]));
    hamilton.pairs.push_back(
        {q.name, Equation(writer.Written(q.rate), writer.Written(written.by_momenta[i])),
         Equation(MomentumRate(q), writer.Written(force))});
  }
  return hamilton;
}

HamiltonsEquations GivenEquations(const Model& model, FormulaWriter& writer) {
  Graph& g = writer.graph();
  const std::vector<Expr> slopes =
      Gradient(g, model.energy, EachCoordinate(model, &Coordinate::position));
  HamiltonsEquations hamilton{writer.WrittenWhole(writer.Shorter(model.energy))};
  for (size_t i = 0; i < slopes.size(); ++i) {
    const Coordinate& q = model.coordinates[i];
    hamilton.pairs.push_back(
        {q.name, Equation({q.name + "'", LatexName(q.name + "'")}, writer.Tidied(q.velocity)),
         Equation(MomentumRate(q), writer.Tidied(g.Sub(q.force, slopes[i])))});
  }
  return hamilton;
}

std::optional<Expr> LagrangianOf(const Model& model, FormulaWriter& writer) {
  std::vector<Expr> velocities;
  velocities.reserve(model.coordinates.size());
  for (const Coordinate& q : model.coordinates)
    velocities.push_back(writer.graph().Symbol(q.name + "'", kRate));
  SumOfSquares sum;
  if (CompleteSquares(writer, model.energy, EachCoordinate(model, &Coordinate::rate), velocities,
                      std::nullopt, sum) != Obstacle::kNone) {
    return std::nullopt;
  }
  return writer.Shorter(WriteOut(writer, sum).total);
}

}  // namespace atwood::derivation_internal
