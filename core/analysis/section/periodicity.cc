#include "core/analysis/section/periodicity.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "core/formula/graph/derivative.h"

namespace atwood::section_internal {
namespace {

constexpr double kWholeTurn = 2 * std::numbers::pi;
// Enough to meet a pulse that lasts a twentieth of its period.
constexpr int kInstants = 48;
constexpr int kMostPhases = 8;
// A period is looked for among the multiples of each phase's own, up to this one.
constexpr int kMostMultiple = 16;

// From 0 to 1, and spread evenly over any run of k.
double Scattered(int k) { return std::fmod((k + 1) * std::numbers::phi, 1); }

// What is not finite, outside the model's domain, must be so in both.
bool Agree(const std::vector<Estimate>& a, const std::vector<Estimate>& b) {
  return std::ranges::equal(a, b, [](const Estimate& x, const Estimate& y) {
    if (!std::isfinite(x.value) || !std::isfinite(y.value)) {
      return std::isfinite(x.value) == std::isfinite(y.value);
    }
    return x.value == y.value || Estimate{x.value - y.value, x.round_off + y.round_off}.lost();
  });
}

}  // namespace

Periodicity::Periodicity(const Model& model, const Values& values)
    : model_(model), values_(values), graph_(model.graph) {
  pulls_ = Gradient(graph_, model.lagrangian, EachCoordinate(model, &Coordinate::position));
  laws_ = Gradient(graph_, model.lagrangian, EachCoordinate(model, &Coordinate::rate));
  for (size_t i = 0; i < pulls_.size(); ++i) {
    pulls_[i] = graph_.Add(pulls_[i], model.coordinates[i].force);
    laws_.push_back(pulls_[i]);
  }
  for (const Constraint& constraint : model.constraints) laws_.push_back(constraint.function);
  for (const Friction& friction : model.frictions) {
    laws_.insert(laws_.end(), {friction.kinetic, friction.static_limit});
    laws_.insert(laws_.end(), friction.slip.begin(), friction.slip.end());
  }
  for (const Expr e : graph_.Beneath(laws_)) {
    const Node node = graph_[e];
    if (node.op == Op::kSin || node.op == Op::kCos || node.op == Op::kTan) {
      phases_.push_back(node.a);
    }
  }
  in_phases_ = graph_.Beneath(phases_);
  std::ranges::sort(in_phases_);
}

std::vector<double> Periodicity::Sample(int number) const {
  std::vector<double> symbols(graph_.symbol_count());
  const auto share = [&](int rank) { return Scattered(7 * rank + number); };
  for (int rank = 0; rank < graph_.symbol_count(); ++rank) symbols[rank] = share(rank);
  for (size_t i = 0; i < model_.parameter_symbols.size(); ++i) {
    symbols[RankOf(model_.parameter_symbols[i])] = values_.parameters[i].value;
  }
  const size_t n = model_.coordinates.size();
  for (size_t i = 0; i < 2 * n; ++i) {
    const int rank =
        RankOf(i < n ? model_.coordinates[i].position : model_.coordinates[i - n].rate);
    const double start = values_.initial[i].value;
    symbols[rank] = start == 0 ? share(rank) / 8 : start * (1 - share(rank) / 8);
  }
  return symbols;
}

std::vector<Estimate> Periodicity::LawsAt(const std::vector<double>& symbols) const {
  return Evaluate(graph_, laws_, symbols);
}

// The time in which each phase that grows steadily makes a turn.
std::vector<double> Periodicity::BasicPeriods() {
  std::vector<Expr> timed = phases_;
  std::erase_if(timed, [&](Expr phase) { return !graph_.Uses(phase, kTime); });
  std::vector<Expr> rates = DerivativeAlong(graph_, timed, {{model_.time, graph_.Number(1)}});
  std::erase_if(rates, [&](Expr rate) { return !graph_.IsConstant(rate); });
  std::vector<double> periods;
  for (const Estimate& rate : Evaluate(graph_, rates, Sample(0))) {
    const double period = kWholeTurn / std::abs(rate.value);
    if (std::isnormal(period) && periods.size() < kMostPhases &&
        std::ranges::count(periods, period) == 0) {
      periods.push_back(period);
    }
  }
  return periods;
}

std::optional<double> Periodicity::DrivePeriod() {
  const std::vector<double> basic = BasicPeriods();
  if (basic.empty() || graph_.exhausted()) return std::nullopt;
  const double span = std::numbers::e * std::ranges::max(basic);
  const auto repeats_after = [&](double shift) {
    for (int k = 0; k < kInstants; ++k) {
      std::vector<double> symbols = Sample(k % 5);
      double& time = symbols[RankOf(model_.time)];
      time = span * Scattered(k);
      const std::vector<Estimate> before = LawsAt(symbols);
      time += shift;
      if (!Agree(before, LawsAt(symbols))) return false;
    }
    return true;
  };
  if (repeats_after(span)) return std::nullopt;  // And so after any time.

  // A square or an absolute value halves the period of a sine.
  std::vector<double> candidates;
  for (const double period : basic) {
    candidates.push_back(period / 4);
    for (int halves = 1; halves <= 2 * kMostMultiple; ++halves) {
      candidates.push_back(period * halves / 2);
    }
  }
  std::ranges::sort(candidates);
  const auto least = std::ranges::find_if(candidates, repeats_after);
  return least == candidates.end() ? std::nullopt : std::optional(*least);
}

bool Periodicity::Wraps(int coordinate) const {
  const Expr position = model_.coordinates[coordinate].position;
  const std::string& unit = values_.initial[coordinate].unit;
  const bool is_angle =
      unit == "rad" || (unit.empty() && std::ranges::binary_search(in_phases_, position));
  if (!is_angle || graph_.exhausted()) return false;
  // Many turns find a wall that is far off.
  return std::ranges::all_of(std::array{1, -1, 64, -64}, [&](int turns) {
    std::vector<double> symbols = Sample(std::abs(turns + 1));
    const std::vector<Estimate> before = LawsAt(symbols);
    symbols[RankOf(position)] += turns * kWholeTurn;
    return Agree(before, LawsAt(symbols));
  });
}

bool Periodicity::SwingsAboutZero(int coordinate) const {
  if (!model_.constraints.empty() || graph_.exhausted()) return false;
  std::vector<double> symbols = Sample(0);
  for (const Coordinate& each : model_.coordinates) symbols[RankOf(each.rate)] = 0;
  double& position = symbols[RankOf(model_.coordinates[coordinate].position)];
  position = std::abs(position) / 1024;
  const Estimate near = Evaluate(graph_, pulls_[coordinate], symbols);
  position = 0;
  return near.value < 0 && !near.lost() && Evaluate(graph_, pulls_[coordinate], symbols).lost();
}

std::optional<int> Periodicity::OffsetCoordinate(Expr formula) {
  if (graph_.Uses(formula, ~(kParameter | kPosition))) return std::nullopt;
  const std::vector<Expr> slopes =
      Gradient(graph_, formula, EachCoordinate(model_, &Coordinate::position));
  const auto counts = [](Expr slope) { return !slope.is_zero(); };
  const auto slope = std::ranges::find_if(slopes, counts);
  if (std::ranges::count_if(slopes, counts) != 1 ||
      std::abs(graph_.NumberOf(*slope).value_or(0)) != 1) {
    return std::nullopt;
  }
  return static_cast<int>(slope - slopes.begin());
}

double Periodicity::At(Expr formula, int coordinate, double position) const {
  std::vector<double> symbols = Sample(0);
  symbols[RankOf(model_.coordinates[coordinate].position)] = position;
  return Evaluate(graph_, formula, symbols).value;
}

}  // namespace atwood::section_internal
