#include "core/model/columns.h"

#include <algorithm>
#include <optional>

#include "core/formula/units/units.h"

namespace atwood {

std::vector<std::optional<Dimension>> SymbolDimensions(const Model& model, const Values& values) {
  std::vector<std::optional<Dimension>> dimensions(model.graph.symbol_count());
  const auto of = [&](Expr symbol) -> auto& { return dimensions[model.graph[symbol].symbol]; };
  of(model.time) = kTimeDimension;
  for (size_t i = 0; i < model.parameters.size(); ++i) {
    of(model.parameter_symbols[i]) = values.parameters[i].dimension;
  }
  const size_t n = model.coordinates.size();
  for (size_t i = 0; i < n; ++i) {
    const std::optional<Dimension>& rate = values.initial[n + i].dimension;
    std::optional<Dimension> position = values.initial[i].dimension;
    if (model.canonical) {
      of(model.coordinates[i].position) = position;
      of(model.coordinates[i].rate) = rate;
      continue;
    }
    if (!position && rate) position = rate->Times(kTimeDimension);
    if (!position) continue;
    of(model.coordinates[i].position) = position;
    of(model.coordinates[i].rate) = position->Times(kTimeDimension, -1);
    of(model.coordinates[i].acceleration) = position->Times(kTimeDimension, -2);
  }
  // λ f is an energy, or a power for a constraint on velocities.
  const std::optional<Dimension> energy =
      InferDimensions(model.graph, {model.lagrangian}, dimensions)[0];
  for (size_t i = 0; i < n && model.canonical; ++i) {
    const Coordinate& q = model.coordinates[i];
    // q p is an action. Beside a coordinate that has a unit, H is an energy.
    if (!of(q.rate) && of(q.position)) {
      of(q.rate) =
          energy.value_or(kEnergyDimension).Times(kTimeDimension).Times(*of(q.position), -1);
    }
    if (of(q.rate)) of(q.acceleration) = of(q.rate)->Times(kTimeDimension, -1);
  }
  std::vector<Expr> functions;
  functions.reserve(model.constraints.size());
  for (const Constraint& constraint : model.constraints) functions.push_back(constraint.function);
  const auto function_dimensions = InferDimensions(model.graph, functions, dimensions);
  for (size_t k = 0; k < functions.size(); ++k) {
    const std::optional<Dimension>& function = function_dimensions[k];
    if (!energy || !function) continue;
    const bool on_rates = model.constraints[k].kind == ConstraintKind::kVelocity;
    of(model.constraints[k].force) =
        energy->Times(*function, -1).Times(kTimeDimension, on_rates ? -1 : 0);
  }
  for (const Friction& friction : model.frictions) {
    const auto slips = InferDimensions(model.graph, friction.slip, dimensions);
    for (size_t k = 0; k < slips.size() && energy; ++k) {
      if (slips[k]) of(friction.forces[k]) = energy->Times(*slips[k], -1).Times(kTimeDimension, -1);
    }
  }
  return dimensions;
}

std::vector<Column> ColumnsOf(const Model& model, const Values& values) {
  std::vector<Column> columns;
  std::vector<Expr> formulas;
  const auto add = [&](const std::string& name, ColumnKind kind, Expr formula,
                       const std::string& unit = "") {
    columns.push_back({name, kind, unit});
    formulas.push_back(formula);
  };
  add("t", ColumnKind::kTime, model.time);
  const size_t n = model.coordinates.size();
  for (size_t i = 0; i < 2 * n; ++i) {
    const Coordinate& q = model.coordinates[i % n];
    add(values.initial[i].name, i < n ? ColumnKind::kCoordinate : ColumnKind::kRate,
        i < n ? q.position : q.rate, values.initial[i].unit);
  }
  // A moment of inertia that is typed as a bare number is in SI units, and is no pure number.
  add("energy", ColumnKind::kEnergy, model.lagrangian, model.bodies.empty() ? "" : "J");
  add("energy_drift", ColumnKind::kEnergyDrift, {});
  for (const Expr force : ForceSymbols(model)) {
    add(model.graph.NameOf(force), ColumnKind::kConstraintForce, force);
  }
  for (const NamedFormula& output : model.outputs) {
    const auto given = std::ranges::find(values.stand_ins, output.name, &Quantity::name);
    add(output.name, ColumnKind::kOutput, output.formula,
        given != values.stand_ins.end() ? given->unit : "");
  }
  for (const NamedFormula& invariant : model.invariants) {
    add(invariant.name, ColumnKind::kInvariant, invariant.formula);
  }
  const auto dimensions = InferDimensions(model.graph, formulas, SymbolDimensions(model, values));
  for (size_t i = 0; i < columns.size(); ++i) {
    if (const auto& dimension = dimensions[i]; dimension && columns[i].unit.empty()) {
      columns[i].unit = UnitText(*dimension);
    }
  }
  return columns;
}

}  // namespace atwood
