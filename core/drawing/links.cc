#include "core/drawing/links.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/drawing/frame_evaluator.h"

namespace atwood::drawing_internal {
namespace {

constexpr double kNegligible = 1e-6;

// Larger models get no supports but the origin, which bounds the search.
constexpr int kMostNodesSearched = 20'000;
constexpr size_t kMostConstraintsSearched = 64;

// A point that a particle may hang from.
struct Support {
  size_t particle = 0;
  Components position;
  bool from_constraint = false;
};

// Where `constraint` compares a particle's coordinates with fixed values, as in (x - d)^2 + y^2.
Components CentreIn(const Constraint& constraint, const Components& position, Graph& g) {
  Components centre(position.size());
  for (const Expr part : g.Beneath({constraint.function})) {
    const Node node = g[part];
    if (node.op != Op::kAdd && node.op != Op::kSub) continue;
    for (const auto& [own, other] : {std::pair(node.a, node.b), std::pair(node.b, node.a)}) {
      const auto found = std::ranges::find(position, own);
      if (found == position.end() || g.Uses(other, kPosition)) continue;
      centre[found - position.begin()] = node.op == Op::kSub ? other : g.Neg(other);
    }
  }
  return centre;
}

// These are only guesses, which Linkage then tests.
std::vector<Support> GuessSupports(const Model& model, absl::Span<const Particle> particles,
                                   Graph& g) {
  std::vector<Support> supports;
  if (g.size() > kMostNodesSearched) return supports;
  std::vector<Expr> components;
  for (const Particle& each : particles) {
    components.insert(components.end(), each.position.begin(), each.position.end());
  }
  // Without the sines and cosines of its angles, d + l sin θ is the centre of its circle.
  components = g.Rebuild(components, [&](Expr old, Expr rebuilt) {
    return (g[old].op == Op::kSin || g[old].op == Op::kCos) && g.Uses(old, kPosition) ? Expr{}
                                                                                      : rebuilt;
  });
  auto next = components.begin();
  for (size_t i = 0; i < particles.size(); ++i) {
    const Components& position = particles[i].position;
    const auto add = [&](const Components& centre, bool from_constraint) {
      const bool is_known = std::ranges::any_of(supports, [&](const Support& each) {
        return each.particle == i && each.position == centre;
      });
      if (is_known || centre == position || std::ranges::all_of(centre, &Expr::is_zero)) return;
      if (std::ssize(supports) < kMaxShapes) supports.push_back({i, centre, from_constraint});
    };
    add(Components(next, next + std::ssize(position)), false);
    next += std::ssize(position);
    if (std::max(model.constraints.size(), particles.size()) > kMostConstraintsSearched) continue;
    for (const Constraint& each : model.constraints) add(CentreIn(each, position, g), true);
  }
  return supports;
}

// Some points at a configuration and a time with nothing special about them.
class Linkage {
 public:
  Linkage(const Model& model, const Values& values, const Graph& graph,
          absl::Span<const Components> points)
      : model_(model), first_gap_(3 * points.size()) {
    std::vector<Expr> formulas;
    for (const Components& point : points) {
      const size_t end = formulas.size() + 3;
      formulas.insert(formulas.end(), point.begin(), point.end());
      formulas.resize(end);
    }
    for (const Constraint& constraint : model.constraints) formulas.push_back(constraint.function);
    FrameEvaluator evaluator(model, values, graph, formulas);
    std::vector<double> state = StartingState(values);
    state[0] = 0.0137;
    for (size_t j = 1; j < state.size(); ++j) {
      state[j] += (0.1 + 0.05 * std::sin(j * j)) * (state[j] != 0 ? std::abs(state[j]) : 1);
    }
    values_ = evaluator.At(state);
    slopes_ = SlopesAt(evaluator, state, model.coordinates.size());
    gap_norms_.resize(model.constraints.size());
    for (const std::vector<double>& row : slopes_) {
      for (size_t k = 0; k < gap_norms_.size(); ++k) {
        gap_norms_[k] = std::hypot(gap_norms_[k], row[first_gap_ + k]);
      }
    }
  }

  std::optional<ShapeKind> Between(size_t a, size_t b) const {
    // The slopes of half the squared distance that are not zero, each with its coordinate.
    std::vector<std::pair<size_t, double>> stretch;
    double size = 0, length = 0;
    for (size_t j = 0; j < slopes_.size(); ++j) {
      const std::vector<double>& row = slopes_[j];
      double slope = 0;
      for (size_t k = 0; k < 3; ++k) {
        const double term =
            (values_[3 * a + k] - values_[3 * b + k]) * (row[3 * a + k] - row[3 * b + k]);
        slope += term;
        size += std::abs(term);
      }
      if (slope == 0) continue;
      stretch.emplace_back(j, slope);
      length = std::hypot(length, slope);
    }
    if (!(size > 0)) return std::nullopt;
    if (length < kNegligible * size) return ShapeKind::kRod;
    for (size_t k = 0; k < model_.constraints.size(); ++k) {
      const double norm = gap_norms_[k];
      double along = 0;
      for (const auto& [j, slope] : stretch) along += slope * slopes_[j][first_gap_ + k];
      // With one coordinate, all gradients are parallel.
      if (slopes_.size() == 1 || !(std::abs(along) > (1 - kNegligible) * length * norm)) continue;
      const ConstraintKind kind = model_.constraints[k].kind;
      if (kind == ConstraintKind::kPosition) return ShapeKind::kRod;
      if (kind == ConstraintKind::kInequality && along < 0) return ShapeKind::kString;
    }
    return std::nullopt;
  }

 private:
  const Model& model_;
  const size_t first_gap_;
  std::vector<double> values_;
  std::vector<std::vector<double>> slopes_;
  std::vector<double> gap_norms_;  // The length of each constraint's gradient.
};

}  // namespace

std::vector<Shape> FindLinks(const Model& model, const Values& values,
                             absl::Span<const Particle> particles, Graph& graph) {
  const std::vector<Support> supports = GuessSupports(model, particles, graph);
  std::vector<Components> points = {Components(1)};
  for (const Particle& each : particles) points.push_back(each.position);
  for (const Support& each : supports) points.push_back(each.position);
  const Linkage linkage(model, values, graph, points);
  std::vector<Shape> shapes, pivots;
  const auto link = [&](size_t a, size_t b) {
    const std::optional<ShapeKind> kind =
        shapes.size() < kMaxShapes ? linkage.Between(a, b) : std::nullopt;
    if (!kind) return false;
    shapes.push_back({.name = absl::StrCat("link ", shapes.size() + 1),
                      .kind = *kind,
                      .points = {{points[a]}, {points[b]}}});
    return true;
  };
  const auto pivot = [&](std::string name, size_t at) {
    pivots.push_back(
        {.name = std::move(name), .kind = ShapeKind::kPivot, .points = {{points[at]}}});
  };
  std::vector<bool> hangs(particles.size());
  for (size_t b = 1; b <= particles.size(); ++b) {
    for (size_t a = 0; a < b; ++a) {
      if (!link(a, b)) continue;
      hangs[b - 1] = true;
      if (a == 0 && pivots.empty()) pivot("origin", 0);
    }
  }
  for (size_t k = 0; k < supports.size(); ++k) {
    const size_t at = 1 + particles.size() + k, particle = supports[k].particle;
    // The centre of a circle may be a particle, which then has its rod already.
    if ((hangs[particle] && !supports[k].from_constraint) || !link(at, particle + 1)) continue;
    pivot(absl::StrCat("support ", k + 1), at);
  }
  shapes.insert(shapes.end(), pivots.begin(), pivots.end());
  return shapes;
}

}  // namespace atwood::drawing_internal
