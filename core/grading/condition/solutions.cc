#include "core/grading/condition/solutions.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace atwood::condition_internal {
namespace {

// The shortest step towards the zeros of `equations`, in units of `scales`. Forces and frequencies
// have no formulas to differentiate, so the gradients are differences.
std::optional<Row> NewtonStep(const Domain& domain, const Gauge& gauge,
                              absl::Span<const size_t> equations, const Point& point,
                              const std::vector<bool>& closed, absl::Span<const double> scales,
                              Allowance& allowance) {
  constexpr double kDifference = 1e-7, kSlopeError = 1e-5;
  const Row here = gauge.Features(point, allowance);
  std::vector<Row> gradients(equations.size());
  for (size_t j = 0; j < scales.size(); ++j) {
    Point moved = point;
    moved[domain.variables()[j].rank] += Ball(kDifference * scales[j]);
    if (!domain.Settle(moved, closed, gauge.needs(), allowance)) return std::nullopt;
    const Row there = gauge.Features(moved, allowance);
    for (size_t i = 0; i < equations.size(); ++i) {
      const Ball slope = (there[equations[i]] - here[equations[i]]) / Ball(kDifference);
      gradients[i].push_back(slope.Widened(kSlopeError * slope.size()));
    }
  }
  Echelon independent(static_cast<int>(scales.size()));
  std::vector<Row> rows;
  Row residuals;
  for (size_t i = 0; i < equations.size(); ++i) {
    if (!independent.Add(gradients[i], allowance)) continue;
    Row& row = rows.emplace_back();
    for (const Ball& slope : gradients[i]) row.push_back(slope.Middle());
    residuals.push_back(here[equations[i]].Middle());
  }
  Echelon normal(static_cast<int>(rows.size()));
  for (size_t i = 0; i < rows.size(); ++i) {
    normal.Add(Times(rows, rows[i]), -residuals[i], allowance);
  }
  const std::optional<Row> weights = normal.Solution();
  if (!weights) return std::nullopt;
  Row step(scales.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    for (size_t j = 0; j < step.size(); ++j) step[j] += (*weights)[i] * rows[i][j];
  }
  return step;
}

std::optional<Solution> SolveFrom(const Domain& domain, const Gauge& gauge,
                                  absl::Span<const size_t> equations, Point point,
                                  const std::vector<bool>& closed, Allowance& allowance) {
  constexpr int kMostSteps = 20;
  constexpr double kSettled = 1e-13;
  const std::vector<SampleSpace::Variable>& variables = domain.variables();
  std::vector<double> scales(variables.size());
  for (int i = 0; i < kMostSteps; ++i) {
    // One that may change sign may be on its way to zero.
    for (size_t j = 0; j < scales.size(); ++j) {
      scales[j] =
          std::max(variables[j].either_sign ? scales[j] : 0, point[variables[j].rank].size());
    }
    const auto step = NewtonStep(domain, gauge, equations, point, closed, scales, allowance);
    if (!step || !AllFinite(*step)) return std::nullopt;
    double damping = 1;
    for (size_t j = 0; j < scales.size(); ++j) {
      if (!variables[j].either_sign) damping = std::max(damping, 1.25 * (*step)[j].size());
    }
    for (size_t j = 0; j < scales.size(); ++j) {
      Ball& value = point[variables[j].rank];
      value = (value + (*step)[j] * Ball(scales[j] / damping)).Middle();
    }
    if (!domain.Settle(point, closed, gauge.needs(), allowance)) return std::nullopt;
    if (LargestOf(*step) < kSettled)
      return WithNeighbours(domain, point, closed, scales, allowance);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Solution> WithNeighbours(const Domain& domain, Point point,
                                       const std::vector<bool>& closed,
                                       absl::Span<const double> scales, Allowance& allowance) {
  // Far beyond the error of a root. Of two directions, hardly ever are both along the solutions.
  constexpr double kDistance = 1e-10;
  if (!domain.Settle(point, closed, allowance)) return std::nullopt;
  Solution solution{.neighbours = {point, point}};
  double phase = 0;
  for (Point& neighbour : solution.neighbours) {
    for (size_t j = 0; j < scales.size(); ++j) {
      Ball& value = neighbour[domain.variables()[j].rank];
      phase += 1;
      value += Ball(kDistance * std::max(scales[j], value.size()) * std::sin(phase * phase));
    }
    if (!domain.Settle(neighbour, closed, allowance)) return std::nullopt;
  }
  solution.point = std::move(point);
  return solution;
}

std::vector<Solution> CommonSolutions(const Domain& domain, const Gauge& gauge,
                                      absl::Span<const Line> lines, Allowance& allowance) {
  constexpr size_t kStarts = 32;
  const Condition& condition = gauge.condition();
  Alternatives systems = condition.alternatives;
  for (std::vector<size_t>& system : systems) {
    std::erase_if(system, [&](size_t k) { return condition.kinds[k] != Condition::Kind::kZero; });
  }
  std::erase_if(systems, [](const std::vector<size_t>& system) { return system.size() < 2; });
  std::vector<Solution> solutions;
  for (size_t i = 0; i < std::min(kStarts, lines.size()) && !systems.empty(); ++i) {
    const Line& line = lines[i];
    const Point& start = line.stations[(1 + i % 3) * line.stations.size() / 4].point;
    auto found =
        SolveFrom(domain, gauge, systems[i % systems.size()], start, line.closed, allowance);
    if (found) solutions.push_back(*std::move(found));
  }
  return solutions;
}

}  // namespace atwood::condition_internal
