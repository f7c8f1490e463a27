#include "core/analysis/modes/symmetry.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "absl/strings/str_cat.h"

namespace atwood::modes_internal {
namespace {

// How far the trial states are from the start, as shares of each value, or of 1 where that is 0.
// A formula may be undefined at the larger ones and nearly flat at the smaller.
constexpr double kReaches[] = {0.7, 1e-3, 1e-9};
constexpr int kTimesInDuration = 48;
constexpr int kDecadesOfTime = 12;  // Either side of a second.
// Beyond this much work, the times that remain are not tried.
constexpr int64_t kMaxWork = 50'000'000;

bool IsPlain(Estimate e) { return std::isfinite(e.value) && !e.lost(); }

std::vector<Instant> TrialStates(const Instant& start, int seed = 0) {
  std::vector<Instant> states;
  for (const double reach : kReaches) {
    Instant& state = states.emplace_back(start);
    state.accelerations.resize(start.positions.size());
    for (std::vector<double>* list : {&state.positions, &state.rates, &state.accelerations}) {
      for (double& value : *list) value += reach * Irregular(++seed) * (value != 0 ? value : 1);
    }
  }
  return states;
}

std::vector<double> TrialTimes(double duration) {
  std::vector<double> times;
  for (int k = 0; k < kTimesInDuration; ++k) {
    times.push_back(duration * (kTimesInDuration - k - 1 + std::abs(Irregular(k))) /
                    kTimesInDuration);
    const int decade = k % 2 == 0 ? k / 2 : -k / 2 - 1;
    if (std::abs(decade) <= kDecadesOfTime) {
      times.push_back(std::abs(Irregular(k)) * std::pow(10.0, decade));
    }
  }
  return times;
}

// The index of one of `formulas` that changes with time.
std::optional<int> FindChanging(Linearisation& equations, absl::Span<const Expr> formulas,
                                std::vector<Instant> states, absl::Span<const double> times) {
  if (!equations.Uses(formulas, kTime)) return std::nullopt;
  const int64_t limit = equations.work() + kMaxWork;
  for (Instant& state : states) {
    const EstimateMatrix first = equations.ValuesAt(formulas, state);
    for (const double time : times) {
      state.time = time;
      const EstimateMatrix change = equations.ValuesAt(formulas, state) - first;
      for (int i = 0; i < change.rows; ++i) {
        if (IsPlain(change(i))) return i;
      }
      if (equations.work() > limit) break;
    }
  }
  return std::nullopt;
}

// How the four Euler parameters at `e`, or their rates, change for a turn about each axis.
EstimateMatrix TurnsOf(const double* e, Frame frame) {
  const double side = frame == Frame::kBody ? 0.5 : -0.5;
  EstimateMatrix turns(kEulerParameters, 3);
  for (int j = 0; j < 3; ++j) {
    const int k = (j + 1) % 3, l = (j + 2) % 3;
    turns(0, j).value = -e[1 + j] / 2;
    turns(1 + j, j).value = e[0] / 2;
    turns(1 + k, j).value = side * e[1 + l];
    turns(1 + l, j).value = -side * e[1 + k];
  }
  return turns;
}

}  // namespace

absl::Status CheckAutonomous(Linearisation& equations, const Instant& start, double duration) {
  const Model& model = equations.model();
  const Linearisation::Formulas& formulas = equations.formulas();
  const std::vector<Instant> states = TrialStates(start);
  const std::vector<double> times = TrialTimes(duration);
  if (const auto i = FindChanging(equations, formulas.residuals, states, times)) {
    const Coordinate& q = model.coordinates[*i];
    return BadInput(q.key.PlaceAt(),
                    absl::StrCat("there is no equilibrium with modes: the equation of ",
                                 Quoted(q.name), " depends on time"),
                    "set the drive to zero, or use coordinates that move with it");
  }
  std::optional<int> moving = FindChanging(equations, formulas.gaps, states, times);
  if (!moving) moving = FindChanging(equations, formulas.offsets, states, times);
  if (const auto entry = FindChanging(equations, formulas.gradients, states, times)) {
    moving = *entry / equations.coordinates();
  }
  if (moving) {
    const Constraint& constraint = model.constraints[*moving];
    return BadInput(constraint.key.PlaceAt(),
                    absl::StrCat("there is no equilibrium with modes: the constraint ",
                                 Quoted(constraint.name), " depends on time"),
                    "hold it still, or use coordinates that move with it");
  }
  for (const Instant& state : states) {
    const EstimateMatrix offsets = equations.ValuesAt(formulas.offsets, state);
    for (int k = 0; k < offsets.rows; ++k) {
      if (!IsPlain(offsets(k))) continue;
      const Constraint& constraint = model.constraints[k];
      return BadInput(constraint.key.PlaceAt(),
                      absl::StrCat("there is no equilibrium with modes: the constraint ",
                                   Quoted(constraint.name), " drives the motion"),
                      "set its speed to zero, or write that motion into the positions");
    }
  }
  return absl::OkStatus();
}

std::vector<int> CyclicCoordinates(Linearisation& equations, const Instant& start) {
  std::vector<int> cyclic = OtherIndices({}, equations.coordinates());
  const auto drop_where_plain = [&](const EstimateMatrix& matrix) {
    std::erase_if(cyclic,
                  [&](int j) { return std::ranges::any_of(matrix.Columns({j}).entries, IsPlain); });
  };
  std::vector<Instant> states = TrialStates(start);
  states.push_back(start);
  for (Instant& state : states) {
    drop_where_plain(equations.ValuesAt(equations.formulas().momentum_rates, state).Transposed());
    drop_where_plain(equations.GradientsAt(state));
    if (cyclic.empty()) break;
    state.multipliers.resize(equations.constraints());
    for (int k = 0; k < equations.constraints(); ++k) state.multipliers[k] = Irregular(k);
    drop_where_plain(equations.DerivativeAt(Linearisation::kStiffness, state));
  }
  return cyclic;
}

TurningSymmetries::TurningSymmetries(Linearisation& equations, const Instant& start) {
  // It takes three that are far apart to rule out every axis.
  constexpr int kRounds = 3;
  const auto add = [&](const Instant& state) {
    const Linearisation::Formulas& formulas = equations.formulas();
    trials_.push_back({state, equations.ValuesAt(formulas.momenta, state).Transposed(),
                       equations.ValuesAt(formulas.momentum_rates, state).Transposed(),
                       equations.GradientsAt(state)});
  };
  add(start);
  for (int round = 0; round < kRounds; ++round) {
    for (const Instant& state : TrialStates(start, round * 3 * equations.coordinates())) add(state);
  }
}

TurningSymmetry TurningSymmetries::Of(const Body& body, Frame frame) const {
  const int first = body.euler_parameters;
  const std::vector<int> own = {first, first + 1, first + 2, first + 3};
  std::vector<Estimate> torques;  // Three at a time.
  const auto add = [&](const EstimateMatrix& rows) {
    for (int i = 0; i < rows.rows; ++i) {
      const EstimateMatrix row = rows.Rows({i}).Flushed();
      if (row.finite()) torques.insert(torques.end(), row.entries.begin(), row.entries.end());
    }
  };
  for (const auto& [state, momenta, momentum_rates, gradients] : trials_) {
    const EstimateMatrix turns = TurnsOf(&state.positions[first], frame);
    add(momentum_rates.Columns(own) * turns +
        momenta.Columns(own) * TurnsOf(&state.rates[first], frame));
    add(gradients.Columns(own) * turns);
  }
  EstimateMatrix columns(3, static_cast<int>(torques.size() / 3));
  columns.entries = std::move(torques);
  const Trial& start = trials_.front();
  const EstimateMatrix momentum =
      start.momenta.Columns(own) * TurnsOf(&start.state.positions[first], frame);
  return {Elimination(columns.Transposed()).NullSpace(), momentum.Transposed().Flushed()};
}

}  // namespace atwood::modes_internal
