#include "core/analysis/fit/shots/placement.h"

#include <algorithm>
#include <cmath>

#include "core/mechanics/equations/equations.h"
#include "core/numeric/linear_algebra.h"

namespace atwood::shots_internal {
namespace {

constexpr int kMostCorrections = 60;
constexpr double kLastCorrection = 1e-12;
// How readily a held value moves, compared with another.
constexpr double kHeldMobility = 1e-9;
// Added to the diagonal, as a share of it, so that redundant constraints can be solved for.
constexpr double kRedundancy = 1e-13;
// A contact touches if a change of this share of the coordinates or rates would close it.
constexpr double kTouching = 1e-10;

}  // namespace

Placement::Placement(const Model& model)
    : model_(model), n_(static_cast<int>(model.coordinates.size())) {
  if (model.constraints.empty()) return;
  Graph graph = model.graph;
  std::vector<Expr> formulas;
  for (const Constraint& constraint : model.constraints) {
    const ConstraintEquations equations = DeriveConstraint(model, graph, constraint);
    formulas.insert(formulas.end(), {equations.gap, equations.gap_rate});
    formulas.insert(formulas.end(), equations.gradient.begin(), equations.gradient.end());
  }
  constraints_ = Evaluator<double>(graph, formulas);
  closed_.resize(2 * model.constraints.size());
  symbols_.resize(graph.symbol_count());
  phase_ranks_.resize(size_t{2} * n_);
  for (int i = 0; i < n_; ++i) {
    phase_ranks_[i] = graph[model.coordinates[i].position].symbol;
    phase_ranks_[n_ + i] = graph[model.coordinates[i].rate].symbol;
  }
}

void Placement::Place(double time, const std::vector<bool>& held, bool clears_obstacles,
                      Values& values) {
  if (model_.constraints.empty()) return;
  symbols_[model_.graph[model_.time].symbol] = time;
  for (size_t i = 0; i < values.parameters.size(); ++i) {
    symbols_[model_.graph[model_.parameter_symbols[i]].symbol] = values.parameters[i].value;
  }
  for (int i = 0; i < 2 * n_; ++i) symbols_[phase_ranks_[i]] = values.initial[i].value;
  if (!Settle(0, held, clears_obstacles) || !Settle(1, held, /*clears_obstacles=*/false)) return;
  for (int i = 0; i < 2 * n_; ++i) values.initial[i].value = symbols_[phase_ranks_[i]];
}

void Placement::CloseContacts() {
  const absl::Span<const double> results = constraints_.At(symbols_);
  for (size_t k = 0; k < model_.constraints.size(); ++k) {
    const absl::Span<const double> own = results.subspan(k * (n_ + 2), n_ + 2);
    const double slope = Norm(own.subspan(2));
    closed_[2 * k] = std::abs(own[0]) <= kTouching * slope * Largest(0);
    closed_[2 * k + 1] = closed_[2 * k] && std::abs(own[1]) <= kTouching * slope * Largest(1);
  }
}

double Placement::Largest(int level) const {
  double size = 0;
  for (int i = 0; i < n_; ++i) {
    size = std::max(size, std::abs(symbols_[phase_ranks_[level * n_ + i]]));
  }
  return size;
}

bool Placement::Settle(int level, const std::vector<bool>& held, bool clears_obstacles) {
  const int first = level * n_, stride = n_ + 2;
  const auto mobility = [&](int i) { return held[first + i] ? kHeldMobility : 1; };
  std::vector<int> kept;  // The constraints that have been found broken, or may be.
  double size = Largest(level);

  for (int correction = 0; correction < kMostCorrections; ++correction) {
    const absl::Span<const double> results = constraints_.At(symbols_);
    const auto gap = [&](int k) { return results[k * stride + level]; };
    const auto gradient = [&](int k) { return results.subspan(k * stride + 2, n_); };
    for (int k = 0; k < model_.constraints.size(); ++k) {
      const ConstraintKind kind = model_.constraints[k].kind;
      const bool counts = kind == ConstraintKind::kInequality
                              ? closed_[2 * k + level] || (clears_obstacles && gap(k) < 0)
                              : kind == ConstraintKind::kPosition || level == 1;
      if (counts && Norm(gradient(k)) > 0 && std::ranges::count(kept, k) == 0) kept.push_back(k);
    }
    if (std::ranges::all_of(kept, [&](int k) { return gap(k) == 0; })) return true;

    const int count = static_cast<int>(kept.size());
    PivotedSolver solver(count);
    std::vector<double> pushes(count);
    for (int a = 0; a < count; ++a) {
      pushes[a] = -gap(kept[a]);
      for (int b = 0; b < count; ++b) {
        const absl::Span<const double> one = gradient(kept[a]), other = gradient(kept[b]);
        double sum = 0;
        for (int i = 0; i < n_; ++i) sum += one[i] * mobility(i) * other[i];
        solver.matrix()(a, b) = a == b ? sum * (1 + kRedundancy) : sum;
      }
    }
    solver.Factor();
    solver.Solve(absl::MakeSpan(pushes));
    double largest = 0;
    for (int i = 0; i < n_; ++i) {
      double change = 0;
      for (int a = 0; a < count; ++a) change += mobility(i) * gradient(kept[a])[i] * pushes[a];
      if (!std::isfinite(change)) return false;
      double& value = symbols_[phase_ranks_[first + i]];
      value += change;
      largest = std::max(largest, std::abs(change));
      size = std::max(size, std::abs(value));
    }
    if (largest <= kLastCorrection * size) return true;
  }
  return false;
}

}  // namespace atwood::shots_internal
