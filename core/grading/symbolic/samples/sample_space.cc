#include "core/grading/symbolic/samples/sample_space.h"

#include <algorithm>
#include <utility>

#include "core/grading/symbolic/samples/draws.h"

namespace atwood {

SampleSpace::SampleSpace(const Setup& setup, Graph& graph, const Laws& laws, Margins margins,
                         bool kinematic)
    : setup_(setup),
      kinematic_(kinematic),
      dynamics_(setup.model, graph, laws),
      positions_(graph, laws.gaps, EachCoordinate(setup.model, &Coordinate::position)),
      rates_(graph, laws.gap_rates, EachCoordinate(setup.model, &Coordinate::rate)),
      accelerations_(graph, laws.gap_curvatures,
                     EachCoordinate(setup.model, &Coordinate::acceleration)),
      margins_(std::move(margins)),
      ties_(graph, setup.ties),
      margin_values_(graph, margins_.formulas) {
  const std::vector<Expr> assumed = graph.Beneath(margins_.formulas);
  assumes_frequencies_ = std::ranges::find_first_of(assumed, setup.frequencies) != assumed.end();
}

absl::StatusOr<std::unique_ptr<const SampleSpace>> SampleSpace::Make(const Assignment& assignment,
                                                                     const Part& part,
                                                                     const Setup& setup,
                                                                     const SamplePlan& plan,
                                                                     bool kinematic) {
  const Model& model = setup.model;
  Graph graph = model.graph;
  const Laws laws(model, graph, model.lagrangian);
  ATWOOD_ASSIGN_OR_RETURN(Margins margins, MarginsOf(part, setup, graph));
  margins.formulas.insert(margins.formulas.end(), plan.slips.begin(), plan.slips.end());
  margins.strict.resize(margins.formulas.size(), true);
  std::unique_ptr<SampleSpace> space(
      new SampleSpace(setup, graph, laws, std::move(margins), kinematic));
  ATWOOD_ASSIGN_OR_RETURN(
      space->samples_, DrawSamples(assignment, part, setup, graph, laws, space->dynamics_, plan));

  samples_internal::SeededRandom random;
  const samples_internal::Draws draws(assignment, setup, random);
  for (size_t i = 0; i < model.parameters.size(); ++i) {
    const Expr symbol = model.parameter_symbols[i];
    if (setup.ties[i] == symbol) space->AddVariable(symbol, draws.IsAngle(i));
  }
  for (Variable& parameter : space->variables_) space->OpenSign(graph, parameter);
  space->AddVariable(model.time, false);
  for (size_t i = 0; i < model.coordinates.size(); ++i) {
    const Coordinate& q = model.coordinates[i];
    space->AddVariable(q.position, draws.CoordinateIsAngle(i));
    space->AddVariable(q.rate, false);
    if (!kinematic) continue;
    for (Sample& sample : space->samples_.all) {
      Assign(graph, {q.acceleration}, {Ball(random.SignedOctaves(-4, 4))}, sample.point);
    }
    space->AddVariable(q.acceleration, false);
  }
  Allowance allowance(10'000'000);
  for (Sample& sample : space->samples_.all) {
    if (kinematic) space->accelerations_.Apply(sample.closed, sample.point, allowance);
  }
  return space;
}

// A bound on a parameter alone that lies beyond zero, as in `x > -100`, gives it both signs.
void SampleSpace::OpenSign(const Graph& graph, Variable& variable) const {
  constexpr double kLittle = 1e-3;
  if (variable.either_sign) return;
  Allowance allowance(1'000'000);
  Point point = samples().front().point;
  point[variable.rank] = Ball(0);
  const Row at_zero = margin_values_.At(point, allowance);
  point[variable.rank] = Ball(-kLittle * variable.values[variable.values.size() / 2]);
  const Row beyond = margin_values_.At(point, allowance);
  const auto is_other = [&](Expr e) {
    return e != variable.symbol && graph[e].op == Op::kSymbol && graph[e].roles != 0;
  };
  for (size_t k = 0; k < at_zero.size() && !variable.either_sign; ++k) {
    variable.either_sign = at_zero[k].finite() && at_zero[k].value() > 0 &&
                           beyond[k].value() < at_zero[k].value() &&
                           std::ranges::none_of(graph.Beneath({margins_.formulas[k]}), is_other);
  }
  if (!variable.either_sign) return;
  for (const double value : std::vector(variable.values)) variable.values.push_back(-value);
  std::ranges::sort(variable.values);
}

void SampleSpace::AddVariable(Expr symbol, bool angle) {
  Variable variable{.symbol = symbol, .rank = setup_.model.graph[symbol].symbol, .angle = angle};
  for (const Sample& sample : samples()) {
    variable.values.push_back(sample.point[variable.rank].value());
  }
  std::ranges::sort(variable.values);
  variable.either_sign = variable.values.front() <= 0 && variable.values.back() >= 0;
  variables_.push_back(std::move(variable));
}

bool SampleSpace::SettleParameters(Point& point, Allowance& allowance) const {
  const Model& model = setup_.model;
  allowance.Spend(static_cast<int64_t>(point.size()));
  const Row values = ties_.At(point, allowance);
  for (size_t i = 0; i < values.size(); ++i) {
    const bool tied = setup_.ties[i] != model.parameter_symbols[i];
    const bool flipped = values[i].value() * setup_.values.parameters[i].value < 0;
    if (!values[i].finite() || (tied && flipped)) return false;
  }
  Assign(model.graph, model.parameter_symbols, values, point);
  return true;
}

bool SampleSpace::SettleState(Point& point, const std::vector<bool>& closed,
                              Allowance& allowance) const {
  if (!closed.empty()) {
    if (!positions_.Apply(closed, point, allowance)) return false;
    const Row gaps = positions_.ValuesAt(point, allowance);
    for (size_t k = 0; k < gaps.size(); ++k) {
      if (!closed[k] && (gaps[k].lost() || !(gaps[k].value() > 0))) return false;
    }
    if (!rates_.Apply(closed, point, allowance)) return false;
  }
  return kinematic_ ? accelerations_.Apply(closed, point, allowance)
                    : dynamics_.Solve(point, closed, allowance).has_value();
}

bool SampleSpace::Admits(const Point& point, Allowance& allowance) const {
  for (const Variable& variable : variables_) {
    const double product = point[variable.rank].value() * variable.values.front();
    if (!variable.either_sign && !(product > 0)) return false;
  }
  const Row margins = margin_values_.At(point, allowance);
  for (size_t k = 0; k < margins.size(); ++k) {
    if (margins[k].lost() ? margins_.strict[k] : !(margins[k].value() > 0)) return false;
  }
  return true;
}

}  // namespace atwood
