#include "core/integrate/ensemble/ensemble.h"

#include <algorithm>
#include <cmath>

#include "core/integrate/gauss/step_control.h"

namespace atwood {

using ensemble_internal::LaneBlock;
using ensemble_internal::LaneScalar;

std::unique_ptr<Ensemble> Ensemble::For(const System& system, const RunOptions& options) {
  // A single run of a larger model keeps the processor busy by itself.
  constexpr int64_t kMostCost = 300;
  const Program& program = system.program();
  const auto is_stop = [](const Watch& watch) { return watch.kind == Watch::Kind::kStop; };
  const int roles = program.watched.roles | program.conserved.roles | program.features.roles;
  const bool plain = options.method == Method::kAuto && program.has_one_pass &&
                     !program.constrained() && program.switches.empty() &&
                     std::ranges::all_of(program.poles, &Pole::is_spherical) &&
                     std::ranges::all_of(program.watches, is_stop) && (roles & kAcceleration) == 0;
  if (!plain || program.relaxation.pass.cost + int64_t{8} * program.state.size > kMostCost)
    return nullptr;
  return std::make_unique<Ensemble>(program, options);
}

Ensemble::Ensemble(const Program& program, const RunOptions& options)
    : program_(program),
      step_(ensemble_internal::EnsembleStepFor(program)),
      machine_(program.tape) {
  machine_.Add(step_);
  At(LaneScalar::kAim) = Lanes::All(AimFor(options.tolerance));
  At(LaneScalar::kMiddleAim) = Lanes::All(MiddleAimFor(AimFor(options.tolerance)));
  At(LaneScalar::kTolerance) = Lanes::All(IterationToleranceFor(options.tolerance));
}

void Ensemble::Admit(int lane, const Handover& run) {
  // An empty lane is given a copy, so that it holds no values that are slow to compute with.
  for (int other = 0; other < kLanes; ++other) {
    if (other == lane || At(LaneScalar::kOccupied)[other] == 0) Load(other, run);
  }
  At(LaneScalar::kOccupied)[lane] = 1;
}

void Ensemble::Load(int lane, const Handover& run) {
  using enum LaneScalar;
  const absl::Span<Lanes> registers = machine_[{0, program_.tape.register_count}];
  for (size_t r = 0; r < registers.size(); ++r) registers[r][lane] = run.registers[r][0];
  const double last_size = run.before.Until(run.state.time);
  At(LaneScalar::kTime)[lane] = run.state.time;
  At(kTimeCarry)[lane] = run.state.time_carry;
  At(kEndTime)[lane] = run.plan->end_time;
  At(kTimeScale)[lane] = run.plan->time_scale;
  At(kSize)[lane] = std::min(last_size, (run.plan->end_time - run.state.time) / 2);
  At(kSteps)[lane] = static_cast<double>(run.steps);
  At(kScaleGrows)[lane] = run.energy_scale_grows ? 1 : 0;
  for (const LaneScalar name : {kAnchor, kRatio, kFailures, kStalls}) At(name)[lane] = 0;
  At(kSuitable)[lane] = 1;
  const Block frequencies = program_.drive_frequencies.results;
  At(kLongest)[lane] =
      BoundOnSteps(run.plan->step, run.registers.subspan(frequencies.first, frequencies.size));
  for (int i = 0; i < program_.state.size; ++i) {
    At(LaneBlock::kState)[i][lane] = run.state.y[i];
    At(LaneBlock::kCarries)[i][lane] = run.state.carry[i];
    At(LaneBlock::kChanges)[i][lane] = std::abs(run.state.y[i] - run.before.y[i]);
  }
  for (size_t i = 0; i < run.drifts.size(); ++i) {
    At(LaneBlock::kInitialValues)[i][lane] = run.drifts[i].initial_value;
    At(LaneBlock::kDivisors)[i][lane] = run.drifts[i].divisor;
    At(LaneBlock::kMaxima)[i][lane] = run.drifts[i].maximum;
  }
}

unsigned Ensemble::Advance(int64_t& work) {
  const int64_t pass_cost = 2 * (program_.relaxation.pass.cost + int64_t{3} * program_.state.size);
  unsigned due = 0;
  do {
    machine_.Run(step_.routines[0], Arrays{});
    work -= (static_cast<int64_t>(At(LaneScalar::kPasses)[0]) + 3) * pass_cost;
    for (int lane = 0; lane < kLanes; ++lane)
      due |= At(LaneScalar::kDue)[lane] > 0 ? 1U << lane : 0;
  } while (work > 0 && due == 0);
  return due;
}

void Ensemble::Release(int lane, Handover& run) {
  At(LaneScalar::kOccupied)[lane] = 0;
  run.state.time = At(LaneScalar::kTime)[lane];
  run.state.time_carry = At(LaneScalar::kTimeCarry)[lane];
  run.steps = static_cast<int64_t>(At(LaneScalar::kSteps)[lane]);
  run.next_step = At(LaneScalar::kSize)[lane];
  for (int i = 0; i < program_.state.size; ++i) {
    run.state.y[i] = At(LaneBlock::kState)[i][lane];
    run.state.carry[i] = At(LaneBlock::kCarries)[i][lane];
  }
  for (size_t i = 0; i < run.drifts.size(); ++i) {
    run.drifts[i].divisor = At(LaneBlock::kDivisors)[i][lane];
    run.drifts[i].maximum = At(LaneBlock::kMaxima)[i][lane];
  }
}

}  // namespace atwood
