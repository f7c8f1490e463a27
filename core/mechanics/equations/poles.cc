#include "core/mechanics/equations/poles.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "core/formula/graph/evaluate.h"
#include "core/numeric/linear_algebra.h"

namespace atwood {
namespace {

// Turning by less than this share of θ's own change is round-off.
constexpr double kStillShare = 1e-9;
// An entry this much smaller than it usually is has vanished, as cos(π/2) does.
constexpr double kVanishedShare = 1e-14;
// The search takes of the order of n⁴ operations.
constexpr int kMostCoordinates = 48;

}  // namespace

bool Pole::IsMet(absl::Span<const double> from, absl::Span<const double> to) const {
  const double before = (from[coordinate] - angle) / std::numbers::pi;
  const double after = (to[coordinate] - angle) / std::numbers::pi;
  const bool is_near = std::abs(after - std::nearbyint(after)) < kReach / std::numbers::pi;
  if (!is_near && std::floor(before) == std::floor(after)) return false;
  const double least = kStillShare * std::abs(to[coordinate] - from[coordinate]);
  return std::ranges::any_of(aligned, [&](int i) { return std::abs(to[i] - from[i]) > least; });
}

std::string Pole::Cause(const Model& model) const {
  std::vector<std::string> names;
  names.reserve(aligned.size());
  for (const int i : aligned) names.push_back(model.coordinates[i].name);
  return absl::StrCat(Quoted(model.coordinates[coordinate].name),
                      " is at a pole of Euler's angles, where ", QuotedList(names),
                      " are not independent");
}

std::string Pole::Fix() {
  return "give the body under `bodies` with `orientation: free`, which has no pole";
}

std::vector<Pole> PolesOf(const Model& model, const Graph& graph, const SymmetricMatrix& masses) {
  const int n = masses.size;
  if (n < 3 || n > kMostCoordinates) return {};
  absl::flat_hash_set<Expr> angles;
  for (const Expr e : graph.Beneath(masses.entries)) {
    const Node node = graph[e];
    const bool is_trigonometric = node.op == Op::kSin || node.op == Op::kCos;
    if (is_trigonometric && graph[node.a].op == Op::kSymbol) angles.insert(node.a);
  }
  if (angles.empty()) return {};
  std::vector<double> symbols(graph.symbol_count());
  for (size_t i = 0; i < symbols.size(); ++i) {
    symbols[i] = 0.5 + 0.6 * std::abs(std::sin(static_cast<double>((i + 1) * (i + 7))));
  }
  Evaluator<double> evaluator(graph, masses.entries);
  const std::vector<double> usual = evaluator.At(symbols);
  const auto null_vector = [&] {
    const std::vector<double>& entries = evaluator.At(symbols);
    Matrix matrix(n, n);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) {
        const int k = SymmetricMatrix::IndexOf(i, j);
        if (!std::isfinite(entries[k])) return std::vector<double>();
        matrix(i, j) = std::abs(entries[k]) < kVanishedShare * std::abs(usual[k]) ? 0 : entries[k];
      }
    }
    return InertiaOf(matrix).null_vector;
  };
  if (!null_vector().empty()) return {};

  std::vector<Pole> poles;
  for (int i = 0; i < n; ++i) {
    if (!angles.contains(model.coordinates[i].position)) continue;
    double& value = symbols[graph[model.coordinates[i].position].symbol];
    const double usual_value = value;
    for (const double angle : {0.0, std::numbers::pi / 2}) {
      value = angle;
      const std::vector<double> direction = null_vector();
      Pole pole{i, angle};
      for (int j = 0; j < direction.size(); ++j) {
        if (direction[j] != 0) pole.aligned.push_back(j);
      }
      if (pole.aligned.size() > 1 && direction[i] == 0) poles.push_back(std::move(pole));
    }
    value = usual_value;
  }
  return poles;
}

}  // namespace atwood
