#include "core/grading/symbolic/keys/phase_space.h"

#include <algorithm>
#include <random>
#include <utility>

#include "core/formula/graph/legendre.h"
#include "core/model/columns.h"

namespace atwood {
namespace {

absl::Status Constrained(const Part& part) {
  return BadInput(part.key.PlaceAt(), "Hamilton's equations need independent coordinates",
                  "write the model without `constraints`, and give a free body `turns`");
}

absl::Status CheckHamiltonForm(const Part& part, const Setup& setup) {
  const Model& model = setup.model;
  const auto binds = [](const Constraint& each) {
    return each.kind != ConstraintKind::kInequality;
  };
  if (std::ranges::any_of(model.constraints, binds)) return Constrained(part);
  if (part.multipliers || !part.follow_through.empty()) {
    return BadInput(part.key.PlaceAt(),
                    Quoted(part.multipliers ? "multipliers" : "follow_through") +
                        " is for Lagrange's equations, and does not go with `form: hamilton`",
                    "leave it out");
  }
  for (const Coordinate& q : model.coordinates) {
    const std::string name = "p_" + q.name;
    if (model.canonical || std::ranges::count(setup.momenta, name) > 0 ||
        std::ranges::count(model.stand_ins, name, &StandIn::name) > 0) {
      continue;
    }
    return BadInput(part.key.PlaceAt(),
                    Quoted(name) + " is the name of a momentum in a part of this kind",
                    "give the model's own another name");
  }
  return absl::OkStatus();
}

// ∂L/∂q + Q for each coordinate, with any friction sliding.
std::vector<Expr> RatesOfMomenta(Model& model) {
  Graph& g = model.graph;
  std::vector<Expr> forces = EachCoordinate(model, &Coordinate::force);
  for (const Friction& friction : model.frictions) {
    AddFrictionShares(model, friction, SlidingForces(friction, g), g, forces);
  }
  const std::vector<Expr> pulls =
      Gradient(g, model.lagrangian, EachCoordinate(model, &Coordinate::position));
  for (size_t i = 0; i < forces.size(); ++i) forces[i] = g.Add(pulls[i], forces[i]);
  return forces;
}

absl::flat_hash_map<Expr, Expr> Paired(absl::Span<const Expr> from, absl::Span<const Expr> to) {
  absl::flat_hash_map<Expr, Expr> pairs;
  for (size_t i = 0; i < from.size(); ++i) pairs[from[i]] = to[i];
  return pairs;
}

// Rewrites the forces of `phase`, and the energy of `model`, in the momenta where that can be done.
// The terms that feedback speaks of are then those that a student has.
void WriteInMomenta(Model& model, absl::Span<const Expr> momenta, std::vector<Coordinate>& phase) {
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  const auto transformed = LegendreTransform(model.graph, model.lagrangian, rates, momenta);
  if (!transformed) return;
  const auto in_momenta = Paired(rates, transformed->variables);
  for (Coordinate& each : phase) each.force = model.graph.Substitute({each.force}, in_momenta)[0];
  model.energy = transformed->function;
}

}  // namespace

absl::StatusOr<Setup> EnterPhaseSpace(const Part& part, Setup& setup, SamplePlan& plan) {
  ATWOOD_RETURN_IF_ERROR(CheckHamiltonForm(part, setup));
  Model& model = setup.model;
  Graph& g = model.graph;
  const size_t n = model.coordinates.size();
  const std::vector<Expr> rates = EachCoordinate(model, &Coordinate::rate);
  const std::vector<Expr> forces = RatesOfMomenta(model);
  const std::vector<Expr> formulas = model.canonical ? rates : Gradient(g, model.lagrangian, rates);
  const auto derive = [&](const std::string& name, Role role, Expr formula) {
    plan.derivations.push_back(formula);
    return plan.derived.emplace_back(g.Symbol(name, role));
  };
  std::vector<Coordinate> phase(2 * n);
  std::vector<Expr> momenta, velocities, states(2 * n);
  for (size_t i = 0; i < n; ++i) {
    const Coordinate& q = model.coordinates[i];
    const std::string name = "p_" + q.name;
    const Expr velocity = velocities.emplace_back(derive(q.name + "'", kAcceleration, q.velocity));
    const Expr p =
        momenta.emplace_back(model.canonical ? q.rate : derive(name, kRate, formulas[i]));
    const Expr force =
        model.canonical ? q.acceleration : derive(name + "'", kAcceleration, forces[i]);
    phase[i] = {q.name, q.key, q.position, q.position, velocity, q.velocity, velocity};
    phase[n + i] = {name, q.key, p, p, force, forces[i], force};
    states[i] = q.position;
    states[n + i] = formulas[i];
  }
  plan.always_open = true;
  Setup original = setup;

  const auto dimensions = InferDimensions(g, states, SymbolDimensions(model, setup.values));
  setup.values.initial.clear();
  for (size_t i = 0; i < 4 * n; ++i) {
    setup.values.initial.push_back(
        {.name = phase[i % (2 * n)].name, .dimension = dimensions[i % (2 * n)]});
  }
  if (!model.canonical) {
    WriteInMomenta(model, momenta, phase);
    const auto as_unknowns = Paired(rates, velocities);
    for (const std::string& name : part.show) {
      setup.scope.Define(name, g.Substitute({*setup.scope.Find(name)}, as_unknowns)[0]);
    }
  }
  for (const Coordinate& each : phase) {
    setup.scope.Define(each.name, each.position);
    setup.scope.SetRate(each.position, each.acceleration);
  }
  model.coordinates = std::move(phase);
  model.canonical = true;
  model.lagrangian = {};
  model.constraints.clear();
  model.frictions.clear();
  model.stand_ins.clear();
  setup.momenta.clear();
  if (g.exhausted()) return TooLarge(model);
  return original;
}

absl::Status MoveToPhaseSpace(const Part& part, const Model& model, SampleSet& samples) {
  std::mt19937_64 engine;
  // Of either sign, and from 1 to 2 in size.
  const auto random = [&] {
    const double size = 1 + static_cast<double>(engine() >> 11) * 0x1p-53;
    return engine() % 2 == 0 ? size : -size;
  };
  const size_t size = model.coordinates.size();
  for (Sample& sample : samples.all) {
    if (std::ranges::count(sample.closed, true) > 0) return Constrained(part);
    sample = {.point = std::move(sample.point), .rank = static_cast<int>(size)};
    for (size_t j = 0; j < size; ++j) {
      const Coordinate& each = model.coordinates[j];
      const Row values = ValuesOf(model.graph, {each.position, each.acceleration}, sample.point);
      const double scale = AllLost(values) ? 1 : LargestOf(values);
      sample.offset.emplace_back(scale * random());
      sample.direction.emplace_back(scale * random());
      sample.freedoms.emplace_back(size)[j] = Ball(1);
    }
  }
  return absl::OkStatus();
}

}  // namespace atwood
