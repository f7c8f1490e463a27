#include "core/analysis/modes/balance.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "core/analysis/modes/small_motion.h"
#include "core/analysis/modes/symmetry.h"

namespace atwood::modes_internal {
namespace {

using Notices = std::vector<std::string>;

template <typename Entry>
std::string NamesOf(const std::vector<Entry>& entries, const std::vector<int>& indices) {
  std::vector<std::string> names;
  names.reserve(indices.size());
  for (const int i : indices) names.push_back(entries[i].name);
  return QuotedList(names);
}

// The cyclic coordinates, if the start gives any of them a momentum.
std::vector<int> SteadyCoordinates(Linearisation& equations, const Instant& start) {
  const EstimateMatrix momenta = equations.ValuesAt(equations.formulas().momenta, start);
  if (momenta.lost()) return {};
  const std::vector<int> cyclic = CyclicCoordinates(equations, start);
  return momenta.Rows(cyclic).lost() ? std::vector<int>() : cyclic;
}

void NoteRates(const Statics& statics, const Model& model, bool moving, Notices& notices) {
  if (!statics.cyclic().empty()) {
    notices.push_back(SteadyMotionNotice(model, statics.cyclic()));
  } else if (moving) {
    notices.emplace_back(
        "this is a state of rest: the rates of the start play no part, as they give no momentum to "
        "a coordinate that is free of all forces and constraints");
  }
}

void NoteConstraints(const Statics& statics, const Model& model, const Pose& pose,
                     Notices& notices) {
  std::vector<int> redundant, touching;
  for (const int k : OtherIndices(pose.acting, pose.gaps.rows)) {
    if (!statics.IsInequality(k)) {
      redundant.push_back(k);
    } else if (pose.gaps(k).lost() || pose.gaps(k).value < 0) {
      ((pose.gradients.Rows({k}) * pose.freedoms).lost() ? redundant : touching).push_back(k);
    }
  }
  if (!redundant.empty()) {
    notices.push_back(
        absl::StrCat("the constraints are redundant here, so their forces are not "
                     "unique; none is given to ",
                     NamesOf(model.constraints, redundant)));
  }
  if (!touching.empty()) {
    notices.push_back(absl::StrCat("there is contact without force at ",
                                   NamesOf(model.constraints, touching),
                                   ", which the modes treat as open"));
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Balance>> Balance::Find(const Model& model,
                                                       absl::Span<const double> parameters,
                                                       const Instant& start,
                                                       const std::vector<int>& closed,
                                                       double duration) {
  auto balance = std::make_unique<Balance>(model);
  const DryFriction& friction = balance->friction_;
  ATWOOD_ASSIGN_OR_RETURN(Linearisation derived,
                          Linearisation::Derive(friction.model(), parameters));
  Linearisation& equations = balance->equations_.emplace(std::move(derived));
  ATWOOD_RETURN_IF_ERROR(CheckAutonomous(equations, start, duration));
  std::vector<int> cyclic = SteadyCoordinates(equations, start);
  while (true) {
    Statics& statics = balance->statics_.emplace(equations, start, cyclic);
    absl::StatusOr<Equilibrium> equilibrium = FindEquilibrium(statics, start, closed);
    if (!equilibrium.ok()) return friction.Explained(equilibrium.status());
    const Instant& instant = equilibrium->pose.instant;
    const absl::Status at_rest = friction.CheckAtRest(equations, instant);
    if (cyclic.empty() || (at_rest.ok() && StillCyclic(equations, cyclic, instant))) {
      ATWOOD_RETURN_IF_ERROR(at_rest);
      balance->equilibrium_ = *std::move(equilibrium);
      return balance;
    }
    cyclic.clear();
  }
}

absl::StatusOr<Modes> Balance::Report(std::vector<Quantity> state, bool moving, Notices notices) {
  Linearisation& equations = *equations_;
  const Model& model = equations.model();
  const Instant& instant = equilibrium_.pose.instant;
  const int n = equations.coordinates();
  Modes result{.equilibrium = std::move(state)};
  ATWOOD_ASSIGN_OR_RETURN(result.energy, EnergyAt(equations, instant));
  for (int i = 0; i < 2 * n; ++i) {
    // Adding zero turns -0 into 0.
    result.equilibrium[i].value = (i < n ? instant.positions[i] : instant.rates[i - n]) + 0.0;
    result.equilibrium[i].text.clear();
  }
  for (int k = 0; k < equations.constraints(); ++k) {
    result.constraint_forces.push_back({model.constraints[k].name, instant.multipliers[k] + 0.0});
  }
  friction_.Report(equations, instant, result.constraint_forces, notices);
  NoteRates(*statics_, model, moving, notices);
  NoteConstraints(*statics_, model, equilibrium_.pose, notices);
  NoteStopsAndCorners(equations, instant, notices);
  ATWOOD_ASSIGN_OR_RETURN(result.modes, ModesAbout(*statics_, equilibrium_, notices));
  if (statics_->cyclic().size() == n) result.modes = FreeModes(n);
  result.stability = StabilityOf(result.modes);
  result.notices = std::move(notices);
  return result;
}

bool StillCyclic(Linearisation& equations, const std::vector<int>& cyclic, const Instant& instant) {
  return equations.ValuesAt(equations.formulas().momentum_rates, instant).Rows(cyclic).lost() &&
         equations.DerivativeAt(Linearisation::kStiffness, instant).Columns(cyclic).lost();
}

absl::StatusOr<double> EnergyAt(Linearisation& equations, const Instant& instant) {
  const Model& model = equations.model();
  const double energy = equations.ValuesAt({model.energy}, instant)(0).value + 0.0;
  if (std::isfinite(energy)) return energy;
  return BadInput(model.coordinates[0].key.PlaceAt(),
                  absl::StrCat("the forces balance at ", DescribePosition(model, instant),
                               ", but the energy there is not a finite number"),
                  "start nearer to another equilibrium");
}

std::string SteadyMotionNotice(const Model& model, const std::vector<int>& cyclic) {
  return absl::StrCat(
      "this is a steady motion: nothing depends on ", NamesOf(model.coordinates, cyclic),
      ", so the momentum of the start is kept, and the modes are the motions that keep it too");
}

void NoteDownhill(const std::string& position, Modes& modes) {
  if (modes.stability != Stability::kUnstable) return;
  modes.notices.push_back(
      absl::StrCat("this is the nearest equilibrium; downhill from the start there is another, at ",
                   position, "; start near that one for its modes"));
}

void NoteStopsAndCorners(Linearisation& equations, const Instant& instant, Notices& notices) {
  for (const Stop& stop : equations.model().stops) {
    const double excess = equations.ValuesAt({stop.excess}, instant)(0).value;
    if (excess > 0 || (excess == 0 && stop.inclusive)) {
      notices.push_back(absl::StrCat("the equilibrium lies beyond the stop ", Quoted(stop.name),
                                     ", so no run can reach it; the modes are those of the "
                                     "equations, continued past the stop"));
    }
  }
  const EstimateMatrix switches = equations.ValuesAt(equations.formulas().switches, instant);
  if (std::ranges::any_of(switches.entries, &Estimate::lost)) {
    notices.emplace_back(
        "`abs`, `sign`, `min` or `max` switches at this equilibrium; the modes take the mean of "
        "the slopes on the two sides, and leave out any jump, such as dry friction");
  }
}

Stability StabilityOf(const std::vector<Mode>& modes) {
  const auto count = [&](Stability kind) {
    return std::ranges::count(modes, kind, &Mode::stability);
  };
  if (count(Stability::kUnstable) > 0) return Stability::kUnstable;
  if (count(Stability::kNeutral) > 0) return Stability::kNeutral;
  const bool damped = !modes.empty() && count(Stability::kDamped) == modes.size();
  return damped ? Stability::kDamped : Stability::kStable;
}

std::vector<Mode> FreeModes(int size) {
  std::vector<Mode> modes(
      size, {0, 0, std::vector<double>(size), std::vector<double>(size), Stability::kNeutral});
  for (int i = 0; i < size; ++i) modes[i].shape[i] = 1;
  return modes;
}

}  // namespace atwood::modes_internal
