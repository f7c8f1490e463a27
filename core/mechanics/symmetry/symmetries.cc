#include "core/mechanics/symmetry/symmetries.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/mechanics/symmetry/linear_motions.h"
#include "core/mechanics/symmetry/rigid_motions.h"
#include "core/mechanics/symmetry/rolling.h"
#include "core/mechanics/symmetry/row_space.h"
#include "core/mechanics/symmetry/variation.h"

namespace atwood {
namespace symmetry_internal {
namespace {

// The gradients at this many states tell the momenta apart.
constexpr int kStates = 3;

std::vector<Expr> MomentaOf(const std::vector<Symmetry>& symmetries) {
  std::vector<Expr> momenta(symmetries.size());
  std::ranges::transform(symmetries, momenta.begin(), &Symmetry::momentum);
  return momenta;
}

// Keeps each of `candidates` that is independent of those before it.
std::vector<Symmetry> Independent(const Model& model, const Graph& graph,
                                  std::vector<Symmetry> candidates) {
  const std::vector<Expr> formulas = MomentaOf(candidates);
  RandomPoint point(graph, formulas);
  const std::vector<Expr> state = StateSymbols(model);
  std::vector<Residues> gradients(candidates.size());
  for (int seed = 0; seed < kStates; ++seed) {
    point.MoveTo({.state = seed});
    for (size_t k = 0; k < candidates.size(); ++k) {
      point.Pull(formulas[k]);
      std::ranges::copy(point.TakeGradient(state), std::back_inserter(gradients[k]));
    }
  }
  RowSpace space(kStates * static_cast<int>(state.size()));
  std::vector<Symmetry> kept;
  for (size_t k = 0; k < candidates.size(); ++k) {
    Symmetry& each = candidates[k];
    if (space.Add(gradients[k]) || each.cyclic) {
      kept.push_back(std::move(each));
      continue;
    }
    // It may still say what a cyclic coordinate means.
    for (Symmetry& known : kept) {
      if (known.cyclic && known.kind == Symmetry::Kind::kShift &&
          point[known.momentum] == point[each.momentum]) {
        known.kind = each.kind;
        absl::StrAppend(&known.motion, " (", each.motion, ")");
      }
    }
  }
  return kept;
}

void MarkListed(const Model& model, const Graph& graph, std::vector<Symmetry>& found) {
  std::vector<Expr> formulas = MomentaOf(found);
  for (const NamedFormula& invariant : model.invariants) formulas.push_back(invariant.formula);
  RandomPoint here(graph, formulas), there = here;
  here.MoveTo({.state = 0});
  there.MoveTo({.state = 1});
  for (Symmetry& each : found) {
    each.listed = std::ranges::any_of(model.invariants, [&](const NamedFormula& invariant) {
      return !here[invariant.formula].is_zero() &&
             here[invariant.formula] * there[each.momentum] ==
                 there[invariant.formula] * here[each.momentum];
    });
  }
}

// Whether a column has the name of `symmetry`, and holds something else.
bool NamesAnotherColumn(const Model& model, const Graph& graph, const Symmetry& symmetry) {
  if (std::ranges::count(model.coordinates, symmetry.name, &Coordinate::name) > 0 ||
      std::ranges::count(model.constraints, symmetry.name, &Constraint::name) > 0) {
    return true;
  }
  for (const auto* columns : {&model.outputs, &model.invariants}) {
    const auto column = std::ranges::find(*columns, symmetry.name, &NamedFormula::name);
    if (column == columns->end()) continue;
    RandomPoint point(graph, std::vector{column->formula, symmetry.momentum});
    point.MoveTo({.state = 0});
    return point[column->formula] != point[symmetry.momentum];
  }
  return false;
}

void MakeNamesUnique(const Model& model, const Graph& graph, std::vector<Symmetry>& found) {
  absl::flat_hash_set<std::string> names;
  for (Symmetry& each : found) {
    const std::string stem = each.name;
    for (int count = 2; NamesAnotherColumn(model, graph, each) || !names.insert(each.name).second;
         ++count)
      each.name = absl::StrCat(stem, count);
  }
}

std::vector<Symmetry> Search(const Model& model, Graph& graph) {
  std::vector<Symmetry> found = LinearSymmetries(model, graph);
  // What has a meaning in space comes straight after the cyclic coordinates.
  const std::vector<Symmetry> rigid = RigidSymmetries(model, graph);
  const auto is_cyclic = [](const Symmetry& each) { return each.cyclic.has_value(); };
  found.insert(std::ranges::find_if_not(found, is_cyclic), rigid.begin(), rigid.end());
  std::ranges::move(RollingSymmetries(model, graph), std::back_inserter(found));
  if (graph.exhausted()) return {};
  if (!std::ranges::all_of(found, is_cyclic)) found = Independent(model, graph, std::move(found));
  if (!found.empty() && !model.invariants.empty()) MarkListed(model, graph, found);
  MakeNamesUnique(model, graph, found);
  return found;
}

}  // namespace
}  // namespace symmetry_internal

Symmetries FindSymmetries(const Model& model) {
  Symmetries symmetries{model.graph};
  symmetries.found = symmetry_internal::Search(model, symmetries.graph);
  return symmetries;
}

}  // namespace atwood
