#include "core/mechanics/symmetry/rolling.h"

#include <algorithm>
#include <optional>

#include "absl/strings/str_cat.h"
#include "core/formula/graph/derivative.h"
#include "core/formula/print/print.h"
#include "core/mechanics/symmetry/variation.h"

namespace atwood::symmetry_internal {
namespace {

// Only the first few are tried, since each costs an evaluation of the model.
constexpr size_t kMostTies = 8;

// `tie` is zero along the shift, and is a formula of the positions or else linear in the rates.
std::optional<Symmetry> RollingOn(const Model& model, Graph& g, Expr tie) {
  const std::vector<Expr> normal = Gradient(
      g, tie,
      EachCoordinate(model, g.Uses(tie, kRate) ? &Coordinate::rate : &Coordinate::position));
  std::vector<int> tied;
  for (int i = 0; i < std::ssize(normal); ++i) {
    if (!g.IsConstant(normal[i])) return std::nullopt;
    if (!normal[i].is_zero()) tied.push_back(i);
  }
  if (tied.size() != 2) return std::nullopt;
  const int a = tied[0], b = tied[1];
  if (!g.Uses(normal[a], kParameter) && !g.Uses(normal[b], kParameter)) return std::nullopt;
  const bool turned = g[normal[a]].op == Op::kNeg || g[normal[a]].number < 0;
  const Expr of_a = turned ? normal[b] : g.Neg(normal[b]),
             of_b = turned ? g.Neg(normal[a]) : normal[a];

  std::vector<Expr> formulas = LawsOfMotion(model);
  formulas.insert(formulas.end(), {of_a, of_b});
  RandomPoint point(g, formulas);
  const Variation at = VariationAt(model, point, {});
  const auto vanishes = [&](const Residues& force) {
    return (force[a] * point[of_a] + force[b] * point[of_b]).is_zero();
  };
  const std::optional<Printed> first = Print(g, of_a), second = Print(g, of_b);
  if (!vanishes(at.slopes) || !vanishes(at.pushes) || !first || !second) return std::nullopt;
  const Coordinate &qa = model.coordinates[a], &qb = model.coordinates[b];
  return Symmetry{Symmetry::Kind::kShift, "J",
                  absl::StrCat("shifting ", qa.name, " by ", first->text, " and ", qb.name, " by ",
                               second->text),
                  g.Dot({of_a, of_b}, Gradient(g, model.lagrangian, {qa.rate, qb.rate}))};
}

}  // namespace

std::vector<Symmetry> RollingSymmetries(const Model& model, Graph& graph) {
  std::vector<Expr> ties;
  for (const Friction& friction : model.frictions)
    ties.insert(ties.end(), friction.slip.begin(), friction.slip.end());
  for (const Constraint& constraint : model.constraints) ties.push_back(constraint.function);
  ties.resize(std::min(ties.size(), kMostTies));
  std::vector<Symmetry> found;
  for (const Expr tie : ties) {
    if (std::optional<Symmetry> symmetry = RollingOn(model, graph, tie))
      found.push_back(*std::move(symmetry));
  }
  return found;
}

}  // namespace atwood::symmetry_internal
