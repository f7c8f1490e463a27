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
constexpr double kEulerReach = 3e-4, kSphericalReach = 1e-6;

using Symbols = std::vector<double>;

// Gives the coordinates that can move together with no inertia, at the values of the symbols.
class Degeneracy {
 public:
  Degeneracy(const Graph& graph, const SymmetricMatrix& masses, const Symbols& usual)
      : n_(masses.size), evaluator_(graph, masses.entries), usual_(evaluator_.At(usual)) {}

  std::vector<int> At(const Symbols& symbols) {
    const std::vector<double>& entries = evaluator_.At(symbols);
    Matrix matrix(n_, n_);
    for (int i = 0; i < n_; ++i) {
      for (int j = 0; j < n_; ++j) {
        const int k = SymmetricMatrix::IndexOf(i, j);
        if (!std::isfinite(entries[k])) return {};
        matrix(i, j) = std::abs(entries[k]) < kVanishedShare * std::abs(usual_[k]) ? 0 : entries[k];
      }
    }
    const std::vector<double> direction = InertiaOf(matrix).null_vector;
    std::vector<int> moving;
    for (int j = 0; j < direction.size(); ++j) {
      if (direction[j] != 0) moving.push_back(j);
    }
    return moving;
  }

 private:
  const int n_;
  Evaluator<double> evaluator_;
  const std::vector<double> usual_;
};

// The same for a canonical model, in which the rates of those coordinates are infinite.
class InfiniteRates {
 public:
  InfiniteRates(const Graph& graph, const std::vector<Expr>& rates, const Symbols& usual)
      : evaluator_(graph, rates), usual_(evaluator_.At(usual)) {}

  std::vector<int> At(const Symbols& symbols) {
    const std::vector<double>& rates = evaluator_.At(symbols);
    std::vector<int> moving;
    for (int j = 0; j < rates.size(); ++j) {
      if (!(kVanishedShare * std::abs(rates[j]) <= std::abs(usual_[j]))) moving.push_back(j);
    }
    return moving;
  }

 private:
  Evaluator<double> evaluator_;
  const std::vector<double> usual_;
};

// The coordinates whose own sine or cosine is in `formulas`.
std::vector<int> AnglesIn(const Model& model, const Graph& graph, absl::Span<const Expr> formulas) {
  absl::flat_hash_set<Expr> arguments;
  for (const Expr e : graph.Beneath(formulas)) {
    const Node node = graph[e];
    if (node.op == Op::kSin || node.op == Op::kCos || node.op == Op::kTan) arguments.insert(node.a);
  }
  std::vector<int> angles;
  for (int i = 0; i < model.coordinates.size(); ++i) {
    if (arguments.contains(model.coordinates[i].position)) angles.push_back(i);
  }
  return angles;
}

template <typename Test>
std::vector<Pole> Search(const Model& model, const Graph& graph, const std::vector<int>& angles,
                         Symbols symbols, Test test) {
  if (!test.At(symbols).empty()) return {};
  std::vector<Pole> poles;
  for (const int i : angles) {
    double& value = symbols[graph[model.coordinates[i].position].symbol];
    const double usual = value;
    for (const double angle : {0.0, std::numbers::pi / 2}) {
      value = angle;
      Pole pole{i, angle, test.At(symbols)};
      if (!pole.aligned.empty() && std::ranges::count(pole.aligned, i) == 0) {
        poles.push_back(std::move(pole));
      }
    }
    value = usual;
  }
  return poles;
}

}  // namespace

bool Pole::IsNear(absl::Span<const double> at) const {
  const double turns = (at[coordinate] - angle) / std::numbers::pi;
  return std::numbers::pi * std::abs(turns - std::nearbyint(turns)) <
         (is_spherical() ? kSphericalReach : kEulerReach);
}

bool Pole::IsMet(absl::Span<const double> from, absl::Span<const double> to) const {
  const double before = (from[coordinate] - angle) / std::numbers::pi;
  const double after = (to[coordinate] - angle) / std::numbers::pi;
  if (std::floor(before) == std::floor(after) && !IsNear(to)) return false;
  if (is_spherical() && angle == 0 && std::abs(before) < 0.5 && std::abs(after) < 0.5) return false;
  const double least = kStillShare * std::abs(to[coordinate] - from[coordinate]);
  return std::ranges::any_of(aligned, [&](int i) { return std::abs(to[i] - from[i]) > least; });
}

std::string Pole::Cause(const Model& model) const {
  std::vector<std::string> names;
  names.reserve(aligned.size());
  for (const int i : aligned) names.push_back(model.coordinates[i].name);
  return absl::StrCat(Quoted(model.coordinates[coordinate].name), " is at a pole of ",
                      is_spherical() ? "the" : "Euler's", " angles, where ", QuotedList(names),
                      is_spherical() ? " is undefined" : " are not independent");
}

std::string Pole::Fix() const {
  return absl::StrCat("give the body under `bodies` with `orientation: free`, which has no pole",
                      is_spherical() ? ", or a particle by x, y and z with a constraint" : "");
}

std::vector<Pole> PolesOf(const Model& model, const Graph& graph, const SymmetricMatrix& masses) {
  if (masses.size < 2 || masses.size > kMostCoordinates) return {};
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::velocity);
  const std::vector<int> angles = AnglesIn(model, graph, model.canonical ? rates : masses.entries);
  if (angles.empty()) return {};
  Symbols usual(graph.symbol_count());
  for (size_t i = 0; i < usual.size(); ++i) {
    usual[i] = 0.5 + 0.6 * std::abs(std::sin(static_cast<double>((i + 1) * (i + 7))));
  }
  return model.canonical ? Search(model, graph, angles, usual, InfiniteRates(graph, rates, usual))
                         : Search(model, graph, angles, usual, Degeneracy(graph, masses, usual));
}

}  // namespace atwood
