#include "core/mechanics/start.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/mechanics/constrained_start.h"
#include "core/mechanics/equations/program.h"
#include "core/mechanics/switch_start.h"
#include "core/model/inertia_check.h"
#include "core/numeric/linear_algebra.h"

namespace atwood {
namespace {

absl::Status NotFinite(const Coordinate& q, absl::string_view what) {
  return BadInput(q.key.PlaceAt(), absl::StrCat(what, " is not a finite number at the start"),
                  "look for a division by zero, or a root or logarithm of zero or less");
}

absl::Status SingularMassMatrix(const System& system, const std::vector<double>& positions,
                                const std::vector<double>& null_vector) {
  const Model& model = system.model();
  std::vector<std::string> names;
  int first = 0;
  for (int i = 0; i < null_vector.size(); ++i) {
    if (null_vector[i] == 0) continue;
    if (names.empty()) first = i;
    names.push_back(model.coordinates[i].name);
  }
  for (const Pole& pole : system.program().poles) {
    if (pole.is_spherical() || std::ranges::count(pole.aligned, first) == 0 ||
        !pole.IsNear(positions))
      continue;
    return BadInput(model.coordinates[pole.coordinate].key.PlaceAt(),
                    "the mass matrix is singular at the start: " + pole.Cause(model), pole.Fix());
  }
  for (const Body& body : model.bodies) {
    if (!body.is_free() || first < body.euler_parameters ||
        first >= body.euler_parameters + kEulerParameters) {
      continue;
    }
    return BadInput(
        body.inertia_source.PlaceAt(),
        Quoted(body.name) + " has no inertia about one axis, so its spin is undetermined",
        "give it a small moment about that axis, or two `turns` in place of `orientation: free`");
  }
  const bool absent = system.program().equations.mass_matrix(first, first).is_zero();
  return BadInput(
      model.coordinates[first].key.PlaceAt(),
      absl::StrCat(
          "the mass matrix is singular at the start: ", names.size() > 1 ? "a combination of " : "",
          QuotedList(names), " has no inertia"),
      names.size() > 1 ? "use independent coordinates, or start away from where they fail to be"
      : absent         ? "the kinetic energy needs a term in " + Quoted(names[0] + "'^2")
                       : "check for a mass or length of zero, or start away from this position");
}

// Of what can be integrated, but is probably not what was meant.
void AddWarnings(const Model& model, const Matrix& mass_matrix, std::vector<std::string>& notices) {
  for (const Diagnostic& notice : model.notices)
    notices.push_back(notice.cause + "; " + notice.fix);
  for (int i = 0; i < mass_matrix.rows; ++i) {
    if (mass_matrix(i, i) >= 0) continue;
    notices.push_back(absl::StrCat("the inertia of ", Quoted(model.coordinates[i].name),
                                   " is negative; check the masses, and that L is T - V"));
    break;
  }
}

}  // namespace

std::vector<double> SymbolValues(const System& system, const Start& start) {
  const Model& model = system.model();
  const Graph& graph = system.program().graph;
  std::vector<double> symbols(graph.symbol_count());
  symbols[graph[model.time].symbol] = start.time;
  for (size_t i = 0; i < start.parameters.size(); ++i) {
    symbols[graph[model.parameter_symbols[i]].symbol] = start.parameters[i];
  }
  for (size_t i = 0; i < start.positions.size(); ++i) {
    symbols[graph[model.coordinates[i].position].symbol] = start.positions[i];
    symbols[graph[model.coordinates[i].rate].symbol] = start.rates[i];
  }
  for (size_t j = 0; j < start.modes.size(); ++j) {
    const Switch& each = system.program().switches[j];
    if (!each.is_friction) symbols[graph[each.values[0]].symbol] = start.modes[j].side;
  }
  return symbols;
}

absl::StatusOr<Start> ExamineStart(const System& system, const Values& values, double time) {
  const Model& model = system.model();
  const Program& program = system.program();
  const int n = program.coordinates;
  ATWOOD_RETURN_IF_ERROR(CheckInertias(model, values));
  Start start;
  start.time = time;
  for (const Quantity& parameter : values.parameters) start.parameters.push_back(parameter.value);
  for (int i = 0; i < 2 * n; ++i) {
    (i < n ? start.positions : start.rates).push_back(values.initial[i].value);
  }
  if (values.duration.value_or(0) > 0) start.duration = values.duration.value_or(0);
  mechanics_internal::PlaceSwitches(system, start);
  const std::vector<double> symbols = SymbolValues(system, start);
  const auto evaluate = [&](absl::Span<const Expr> formulas) {
    return Evaluate(program.graph, formulas, symbols);
  };

  start.energy = evaluate({program.energy})[0];
  if (!std::isfinite(start.energy.value))
    return NotFinite(model.coordinates[0], model.canonical ? "the Hamiltonian" : "the Lagrangian");
  const std::vector<Estimate> entries = evaluate(program.equations.mass_matrix.entries);
  const std::vector<Estimate> forces = evaluate(program.equations.momentum_rates);
  Matrix mass_matrix(n, n);
  for (int i = 0; i < n; ++i) {
    const Coordinate& q = model.coordinates[i];
    if (!std::isfinite(forces[i].value)) return NotFinite(q, "the force on " + Quoted(q.name));
    for (int j = 0; j < n; ++j) {
      const Estimate entry = entries[SymmetricMatrix::IndexOf(i, j)];
      if (!std::isfinite(entry.value)) return NotFinite(q, "the inertia of " + Quoted(q.name));
      mass_matrix(i, j) = entry.lost() ? 0 : entry.value;
    }
  }
  const Inertia inertia = InertiaOf(mass_matrix);
  start.definite = inertia.definite;
  AddWarnings(model, mass_matrix, start.notices);
  if (program.constrained()) {
    ATWOOD_RETURN_IF_ERROR(
        mechanics_internal::SettleOnConstraints(system, symbols, mass_matrix, start));
    start.energy = Evaluate(program.graph, program.energy, SymbolValues(system, start));
    // Projection spreads the round-off of the largest coordinate over all of them.
    double extent = 0;
    for (const double position : start.positions) extent = std::max(extent, std::abs(position));
    for (const Estimate& force : forces)
      start.energy.round_off += kEpsilon * extent * std::abs(force.value);
  } else if (!inertia.null_vector.empty()) {
    return SingularMassMatrix(system, start.positions, inertia.null_vector);
  }
  if (!program.switches.empty())
    ATWOOD_RETURN_IF_ERROR(mechanics_internal::ChooseFirstModes(system, start));
  return start;
}

}  // namespace atwood
