#include "core/mechanics/switch_start.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "core/mechanics/dynamics/mode_choice.h"

namespace atwood::mechanics_internal {
namespace {

int SignOf(const Estimate& estimate) {
  return estimate.lost() ? 0 : estimate.value > 0 ? 1 : estimate.value < 0 ? -1 : 0;
}

// With each constraint's force at 1, since most are 0 as yet.
absl::Status CheckFrictions(const System& system, const Start& start) {
  const Model& model = system.model();
  std::vector<double> symbols = SymbolValues(system, start);
  for (const Constraint& each : model.constraints) symbols[model.graph[each.force].symbol] = 1;
  for (const Friction& friction : model.frictions) {
    const std::vector<Estimate> sizes =
        Evaluate(model.graph, {friction.kinetic, friction.static_limit}, symbols);
    const double kinetic = sizes[0].value, limit = sizes[1].value;
    const std::string name = Quoted(friction.name);
    if (!std::isfinite(kinetic + limit)) {
      return BadInput(friction.key.PlaceAt(),
                      absl::StrCat("the friction ", name, " is not a finite number at the start"));
    }
    if (kinetic < 0 && model.graph.IsConstant(friction.kinetic)) {
      return BadInput(friction.key.PlaceAt(), absl::StrCat("the friction ", name, " is negative"),
                      "give the size of the force; it acts against the slip by itself");
    }
    if (std::abs(limit) + sizes[1].round_off < std::abs(kinetic) - sizes[0].round_off) {
      return BadInput(friction.key.PlaceAt(),
                      absl::StrCat("the static friction of ", name, " is less than the kinetic"),
                      "a body could then neither stay nor slide; they may have been swapped");
    }
  }
  return absl::OkStatus();
}

}  // namespace

void PlaceSwitches(const System& system, Start& start) {
  const Program& program = system.program();
  if (program.switches.empty()) return;
  std::vector<double> symbols = SymbolValues(system, start);
  for (const Switch& each : program.switches) {
    const auto sign = [&](int reading) {
      return SignOf(Evaluate(program.graph, each.readings[reading], symbols));
    };
    double& value = symbols[program.graph[each.values[0]].symbol];
    int side = sign(Switch::kArgument) != 0 ? sign(Switch::kArgument) : sign(Switch::kSpeed);
    if (side == 0 && each.stepped) {
      // At rest on a step, it is at the foot.
      value = 1;
      side = sign(Switch::kBarrier) < 0 ? -1 : 1;
    }
    if (each.is_surface) side = 0;
    value = each.is_friction ? 0 : side;
    start.modes.push_back(side == 0 ? SwitchMode{} : SwitchMode{SwitchMode::Kind::kSide, side});
  }
}

absl::Status ChooseFirstModes(const System& system, Start& start) {
  ATWOOD_RETURN_IF_ERROR(CheckFrictions(system, start));
  const Model& model = system.model();
  Dynamics dynamics(system.program(), start);
  ConstraintSet constraints(model, dynamics);
  Contacts contacts(constraints, dynamics, start.restitutions);
  ModeChoice choice(dynamics, constraints, start.duration);
  std::vector<double> y = dynamics.initial_state();
  if (!choice.Choose(start.time, absl::MakeSpan(y), {}, contacts.all())) {
    const std::string names = choice.CoupledFrictions();
    return BadInput(
        model.frictions.empty() ? Place{model.file_name} : model.frictions[0].key.PlaceAt(),
        names.empty()
            ? "no choice of branches for abs, sign, min and max lets the motion begin"
            : absl::StrCat("the equations have no solution at the start with the friction ", names,
                           ", which jams the motion (Painlevé's paradox)"),
        names.empty() ? "" : "use less friction, or another start");
  }
  start.modes = dynamics.switches().modes();
  for (int k = 0; k < constraints.size(); ++k) start.acting[k] = constraints.acts(k) ? 1 : 0;
  for (int j = 0; j < start.modes.size(); ++j) start.engaged.push_back(choice.engaged(j));
  if (choice.ambiguous()) start.ambiguous_frictions = choice.CoupledFrictions();
  return absl::OkStatus();
}

}  // namespace atwood::mechanics_internal
