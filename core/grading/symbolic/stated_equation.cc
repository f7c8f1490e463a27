#include "core/grading/symbolic/stated_equation.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace atwood::symbolic_internal {
namespace {

// Between `a` and `b`, `f` changes sign: at a root, or else at a pole.
template <typename Function>
bool CrossesZero(Function f, double a, double b) {
  constexpr int kHalvings = 24;
  const Ball first = f(a);
  const double outside = std::max(first.size(), f(b).size());
  Ball middle;
  for (int i = 0; i < kHalvings; ++i) {
    middle = f((a + b) / 2);
    if (!middle.finite() || middle.lost()) return middle.finite();
    ((middle.value() > 0) == (first.value() > 0) ? a : b) = (a + b) / 2;
  }
  return middle.size() < outside / 16;
}

// The indices of the `unknowns` that a slope or a corner of `residual` depends on.
std::vector<size_t> CurvedIn(Graph& graph, Expr residual, absl::Span<const Expr> unknowns) {
  std::vector<Expr> formulas = Gradient(graph, residual, unknowns);
  std::ranges::copy(SwitchingFunctions(graph, {residual}), std::back_inserter(formulas));
  const std::vector<Expr> used = graph.Beneath(formulas);
  std::vector<size_t> indices;
  for (size_t j = 0; j < unknowns.size(); ++j) {
    if (std::ranges::binary_search(used, unknowns[j])) indices.push_back(j);
  }
  return indices;
}

}  // namespace

StatedEquation::StatedEquation(const Question& question, Graph& graph, Expr residual)
    : dynamics_(*question.dynamics), residual_(residual) {
  const std::vector<Expr> unknowns = Unknowns(question.model());
  sides_ = Linearised(graph, {residual}, unknowns);
  linear_ = IsLinearIn(graph, residual, unknowns);
  if (linear_) return;
  value_ = Circuit(graph, {residual});
  if (question.part.hamilton_form) curved_in_ = CurvedIn(graph, residual, unknowns);
  if (dynamics_.linear()) return;
  const std::vector<Expr> slopes = Gradient(graph, residual, unknowns);
  const auto is_constant = [&](Expr slope) {
    return !slope.is_zero() && !graph.Uses(slope, kAcceleration | kAuxiliary);
  };
  const auto holds_acceleration = [&](Expr slope) { return graph.Uses(slope, kAcceleration); };
  curved_as_laws_ =
      std::ranges::any_of(slopes, is_constant) && std::ranges::none_of(slopes, holds_acceleration);
}

Tally::Result StatedEquation::Test(const SampleSet& samples, int count, Allowance& allowance) {
  constexpr int kScans = 8;
  known_.assign(count, false);
  normals_.assign(count, {});
  Tally tally;
  for (int i = 0; i < count; ++i) {
    const Sample& sample = samples.all[i];
    auto [values, gradients] = sides_.At(sample.point, allowance);
    if (allowance.spent()) return Tally::Result::kUnclear;
    const Ball& value = values[0];
    if (AnyNonzero({value})) return Tally::Result::kFails;
    if (!value.defined()) {
      ++tally.undefined;
      continue;
    }
    Row& normal = gradients[0];
    // The square of an equation has no slope at its root.
    if (!linear_ && !AnyNonzero(normal)) {
      normal = sides_.At(dynamics_.Moved(sample.point, sample.direction), allowance).gradients[0];
    }
    const Row unknowns = dynamics_.Read(sample.point);
    double scale = 0;
    for (size_t j = 0; j < normal.size(); ++j) {
      scale += normal[j].size() * (unknowns[j].size() + sample.offset[j].size());
    }
    const bool says_nothing = AllLost(normal) || !AnyNonzero({Dot(normal, sample.offset)});
    if (!value.finite() || !AllFinite(normal) ||
        !(says_nothing || value.radius() <= samples.precision * scale)) {
      ++tally.imprecise;
      continue;
    }
    if (!linear_ && !curved_as_laws_ && !says_nothing && tally.precise < kScans && !ambiguous_) {
      ambiguous_ = !IsJustAPlane(sample, normal, allowance);
    }
    ++tally.precise;
    known_[i] = true;
    normals_[i] = std::move(normal);
  }
  return allowance.spent() ? Tally::Result::kUnclear : tally.Outcome();
}

bool StatedEquation::HasNoForce(const Question& question, Allowance& allowance) const {
  const Model& model = question.model();
  const std::vector<Expr> accelerations = EachCoordinate(model, &Coordinate::acceleration);
  bool defined = false;
  for (int i = 0; i < question.samples.CountFor(sides_.branches()); ++i) {
    Point point = question.samples.all[i].point;
    Assign(model.graph, accelerations, Row(accelerations.size()), point);
    const Row values = sides_.At(point, allowance).values;
    if (AnyNonzero(values)) return false;
    defined = defined || AllDefined(values);
  }
  return defined && !allowance.spent();
}

bool StatedEquation::IsJustAPlane(const Sample& sample, const Row& normal,
                                  Allowance& allowance) const {
  const Ball back = -Dot(normal, sample.offset) / Dot(normal, sample.direction);
  const Point in_plane =
      dynamics_.Moved(dynamics_.Moved(sample.point, sample.offset), sample.direction, back);
  return !AnyNonzero(value_.At(in_plane, allowance)) && !HasAnotherRoot(sample, allowance);
}

// Along a line through the true u. Newton's step f/f' rises through zero at a root of any order,
// even one at which f keeps its sign.
bool StatedEquation::HasAnotherRoot(const Sample& sample, Allowance& allowance) const {
  constexpr int kNearest = -24, kFarthest = 48;
  for (const double side : {-1.0, 1.0}) {
    const auto at = [&](double distance) {
      allowance.Spend(static_cast<int64_t>(sample.point.size()));
      const auto [values, gradients] = sides_.At(
          dynamics_.Moved(sample.point, sample.direction, Ball(side * distance)), allowance);
      return std::pair(values[0], values[0] / (Ball(side) * Dot(gradients[0], sample.direction)));
    };
    const auto rises = [](const Ball& a, const Ball& b) {
      return AnyNonzero({a}) && AnyNonzero({b}) && a.value() < 0 && b.value() > 0;
    };
    std::pair before(Ball::Undefined(), Ball::Undefined());
    for (int octave = kNearest; octave <= kFarthest && !allowance.spent(); ++octave) {
      const double far = std::ldexp(1, octave), near = far / 2;
      const auto here = at(far);
      if (octave == 0 && here.first.finite() && here.first.lost()) return true;
      const bool flips = rises(before.first, here.first) || rises(here.first, before.first);
      if (flips && CrossesZero([&](double x) { return at(x).first; }, near, far)) return true;
      if (rises(before.second, here.second) &&
          CrossesZero([&](double x) { return at(x).second; }, near, far)) {
        return true;
      }
      before = here;
    }
  }
  return false;
}

SolutionSet::SolutionSet(const Question& question, const Sample& sample, Allowance& allowance)
    : question_(question), full_rank_(sample.rank), rows_(static_cast<int>(sample.offset.size())) {
  for (const Row& bound : sample.bounds) rows_.Add(bound, allowance);
}

bool SolutionSet::Fixes(size_t unknown, Allowance& allowance) const {
  Row unit(unknown + 1);
  unit[unknown] = Ball(1);
  return !Echelon(rows_).Add(std::move(unit), allowance);
}

bool SolutionSet::settled() const {
  const Model& model = question_.model();
  const int n = static_cast<int>(model.coordinates.size());
  if (!question_.part.multipliers) return rows_.Fixes(n);
  // Equations that have a friction written out need not name its force.
  return rows_.rank() >= full_rank_ ||
         (!model.frictions.empty() && rows_.Fixes(n + static_cast<int>(model.constraints.size())));
}

}  // namespace atwood::symbolic_internal
