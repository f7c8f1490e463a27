#include "core/integrate/drift_monitor.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "absl/strings/str_format.h"
#include "core/integrate/gauss/step_control.h"
#include "core/integrate/steppers/stepper.h"

namespace atwood::integrate_internal {
namespace {

// A value within this many roundings of zero has too few digits to measure a drift against.
constexpr double kLostRoundings = 256;
constexpr int kTrialAttempts = 400;
// Motion with less than this share of the energy's terms is itself near their round-off.
constexpr double kFeebleMotion = 1e-3;

// A body that is held has this share, at most, of the energy that its forces could give.
constexpr double kHeldMotion = 1e-26;
// Steps that have shrunk this much are heading into a close approach, where energies are untypical.
constexpr double kShrinkage = 0.25;

// The shares of the scale in the header, and their multiples of the tolerance. The first is a
// hundred times what the passage of a linkage through a flat position may cost.
constexpr double kLargestJump = 2 * kDriftInDoubt, kTolerancesInJump = 100;
constexpr double kLargestError = 1e-2, kTolerancesInStep = 10;

// The energy that the forces would give in a step `h`, if no constraint or friction held against
// them.
double UnresistedEnergy(Dynamics& dynamics, double h) {
  const Program& program = dynamics.program();
  Machine& machine = dynamics.machine();
  dynamics.Differentiate();
  dynamics.switches().Clear();
  machine.Run(program.find_matrices);
  machine.Run(program.find_inertial_forces);
  double energy = 0;
  for (int i = 0; i < program.coordinates; ++i) {
    const double mass = std::abs(machine[program.mass_matrix][SymmetricMatrix::IndexOf(i, i)][0]);
    if (mass > 0) energy += std::pow(h * machine[program.right_side][i][0], 2) / (2 * mass);
  }
  return energy;
}

// The kinetic energy at the start, if that is above `feeble`. Otherwise the largest in the first
// steps of the default method, whatever the run's own. If that is only the round-off of a body that
// is held, it is what the forces could have given.
double TypicalKineticEnergy(const System& system, const Start& start, double time_scale,
                            double feeble) {
  const Program& program = system.program();
  Dynamics dynamics(program, start);
  const auto stepper = MakeStepper({.stages = kLanes, .time_scale = time_scale}, dynamics);
  Step step(dynamics.initial_state());
  step.start.time = start.time;
  const bool driven = !program.equations.power.is_zero();
  double peak = 0, longest = 0;
  for (int i = 0; i < kTrialAttempts && step.start.time < start.time + time_scale; ++i) {
    step.start.LoadInto(dynamics);
    if (dynamics.needs_guess()) dynamics.RenewGuess();
    const absl::Span<const Lanes> watched = dynamics.Observe(program.watched);
    // The trial knows nothing of stops and contacts, so it ends at the first.
    bool ends = false;
    for (size_t k = 0; k < watched.size() && step.start.time > start.time; ++k) {
      ends = ends || (program.watches[k].one_sided && watched[k][0] > 0);
    }
    if (ends) break;
    const double kinetic = std::abs(dynamics.Observe(program.kinetic)[0][0]);
    if (std::isfinite(kinetic)) peak = std::max(peak, kinetic);
    if (step.start.time == start.time && peak > feeble) break;
    if (stepper->Attempt(step, time_scale) != StepResult::kTaken) continue;
    if (step.size < kShrinkage * longest && !driven) break;
    longest = std::max(longest, step.size);
    step.start.Swap(step.end);
  }
  step.start.LoadInto(dynamics);
  const double unresisted = UnresistedEnergy(dynamics, kLongestShare * time_scale);
  return peak < kHeldMotion * unresisted ? unresisted : peak;
}

}  // namespace

DriftMonitor::DriftMonitor(const System& system, const Start& start, const Plan& plan,
                           Dynamics& dynamics)
    : dynamics_(dynamics),
      work_(dynamics.size() > 2 * system.program().coordinates
                ? &dynamics.state()[2 * system.program().coordinates]
                : nullptr),
      queue_(dynamics.size()),
      can_wait_(!dynamics.needs_guess() &&
                !(dynamics.program().constrained() &&
                  (dynamics.program().conserved.roles & (kAcceleration | kAuxiliary)) != 0)),
      judges_(plan.method == Method::kAuto),
      tolerance_(plan.tolerance.value_or(0)),
      longest_step_(kLongestShare * plan.time_scale),
      least_scale_(start.energy.round_off / kEpsilon),
      noise_(system.program().conserved.results.size),
      spread_(dynamics.size()),
      kept_lanes_(dynamics.size()) {
  const Program& program = system.program();
  const std::vector<NamedFormula>& invariants = system.model().invariants;
  State first(dynamics.initial_state());
  first.time = start.time;
  first.LoadInto(dynamics);
  dynamics.MeasureNoise([&] { return dynamics.Observe(program.conserved); },
                        absl::MakeSpan(noise_));
  // The same probe as for the frames, so that the first has no drift at all.
  const absl::Span<const Lanes> columns = dynamics.Observe(program.columns);

  Drift energy{"energy", columns[0][0], DriftBasis::kInitialValue, std::abs(columns[0][0])};
  if (energy.divisor <= kLostRoundings * start.energy.round_off) {
    const double terms = start.energy.round_off / kEpsilon;
    const double kinetic =
        TypicalKineticEnergy(system, start, plan.time_scale, kFeebleMotion * terms);
    energy.basis = DriftBasis::kEnergyScale;
    energy.divisor = kinetic > kFeebleMotion * terms ? kinetic : terms > 0 ? terms : 1;
    scale_grows_ = !program.equations.power.is_zero();
    can_wait_ = can_wait_ && !scale_grows_;
  }
  drifts_.push_back(energy);
  for (size_t i = 0; i < invariants.size(); ++i) {
    const double value = columns[columns.size() - invariants.size() + i][0];
    const bool lost = std::abs(value) <= kLostRoundings * noise_[i + 1];
    drifts_.push_back({invariants[i].name, value,
                       lost ? DriftBasis::kAbsolute : DriftBasis::kInitialValue,
                       lost ? 1 : std::abs(value)});
  }
  if (!plan.measures_momenta) return;
  if (momenta_.emplace(system, start, dynamics).empty()) momenta_.reset();
  if (momenta_) next_sample_ = 1;
}

void DriftMonitor::SampleMomenta(const State& state, int64_t steps) {
  // A restored run comes here at its first step, whatever the count.
  if (momenta_ && MomentumMonitor::NextSample(steps) == steps) momenta_->Measure(state);
  next_sample_ = MomentumMonitor::NextSample(steps + 1);
}

void DriftMonitor::Flush() {
  if (queue_.size() == 0) return;
  const int count = queue_.Unload(dynamics_);
  const absl::Span<const Lanes> values = dynamics_.Observe(dynamics_.program().conserved);
  if (scale_grows_) {
    drifts_[0].divisor = std::max(drifts_[0].divisor, std::abs(WorkIn(0)));
  }
  for (int i = 0; i < values.size(); ++i) {
    if (i == 0 && work_ != nullptr) {
      for (int lane = 0; lane < count; ++lane) Measure(i, values[i][lane], lane);
      continue;
    }
    // With no work to allow for, only the value that is furthest off matters.
    double furthest = 0;
    for (int lane = 0; lane < count; ++lane) {
      const double change = std::abs(values[i][lane] - drifts_[i].initial_value);
      furthest = std::max(furthest, std::isfinite(change) ? change : 0);
    }
    Count(drifts_[i], furthest / drifts_[i].divisor);
  }
  if (!judges_) return;
  if (drifts_[0].maximum > kDriftInDoubt) return Judge(values[0], count);
  last_error_ = values[0][count - 1] - drifts_[0].initial_value - WorkIn(count - 1);
  if (work_ == nullptr) return;
  for (int lane = 0; lane < count; ++lane) {
    least_scale_ = std::max(least_scale_, std::abs(WorkIn(lane)));
  }
}

void DriftMonitor::Judge(Lanes energies, int count) {
  for (int lane = 0; lane < count && fault_ == 0; ++lane) {
    const double work = WorkIn(lane), error = energies[lane] - drifts_[0].initial_value - work;
    const double jump = std::abs(error - std::exchange(last_error_, error));
    least_scale_ = std::max(least_scale_, std::abs(work));
    const auto steps = static_cast<double>(steps_ - (count - 1 - lane));
    // The least scale that would explain each of the two.
    const double for_jump = jump / std::max(kLargestJump, kTolerancesInJump * tolerance_);
    const double for_error =
        std::abs(error) / std::max(kLargestError, kTolerancesInStep * steps * tolerance_);
    const double needed = std::fmax(for_jump, for_error);
    if (!std::isfinite(needed) || needed <= std::max(drifts_[0].divisor, least_scale_)) continue;
    if (needed > TermsOfEnergy(lane)) fault_ = std::fmax(jump, std::abs(error));
  }
}

// It leaves the lanes as they were.
double DriftMonitor::TermsOfEnergy(int lane) {
  const Lanes times = dynamics_.time();
  std::ranges::copy(dynamics_.state(), kept_lanes_.begin());
  dynamics_.time() = Lanes::All(times[lane]);
  for (Lanes& component : dynamics_.state()) component = Lanes::All(component[lane]);
  // Forces that balance leave a body at rest only to their round-off, wherever it is.
  dynamics_.MeasureNoise(longest_step_, absl::MakeSpan(spread_));
  for (double& spread : spread_) spread *= longest_step_;
  dynamics_.MeasureNoise([&] { return dynamics_.Observe(dynamics_.program().conserved); },
                         absl::MakeSpan(noise_), spread_);
  dynamics_.time() = times;
  std::ranges::copy(kept_lanes_, dynamics_.state().begin());
  return noise_[0] / kEpsilon;
}

Ending DriftMonitor::Inaccurate(double time) const {
  return {Outcome::kInaccurate, time,
          absl::StrFormat("the motion is wrong: its energy has changed by %.2g in SI units, which "
                          "no work, friction or impact accounts for; look for a jump, a pole or a "
                          "very close approach",
                          fault_)};
}

Ending DriftMonitor::Conclude(Ending ending, const State& last) {
  Flush();
  if (ending.outcome != Outcome::kCompleted && ending.outcome != Outcome::kStopped) return ending;
  if (momenta_) momenta_->Measure(last);
  if (!judges_) return ending;
  // The last frame has counted towards the maxima, but the step that holds it is still open.
  if (drifts_[0].maximum > kDriftInDoubt) {
    last.LoadInto(dynamics_);
    Judge(dynamics_.Observe(dynamics_.program().conserved)[0], 1);
  }
  return fault_ > 0 ? Inaccurate(ending.time) : std::move(ending);
}

void DriftMonitor::VisitPortable(Archive& archive) {
  std::vector<Drift> kept = drifts_;
  StateQueue waiting = queue_;
  const auto verdict = std::tuple(least_scale_, last_error_, fault_);
  Flush();
  for (Drift& drift : drifts_) archive.Number(drift.maximum, 0);
  double divisor = drifts_[0].divisor;
  archive.Number(divisor, std::numeric_limits<double>::denorm_min());
  if (scale_grows_) drifts_[0].divisor = divisor;
  // A snapshot without this field has no last error, and then the first step is not compared.
  if (archive.reading()) last_error_ = NAN;
  archive.OptionalField(1, [&] {
    bool judges = judges_;
    archive.Flag(judges);
    judges_ = judges_ && judges;
    archive.Raw(last_error_);
    archive.Raw(least_scale_);
    archive.Number(fault_, 0);
  });
  if (momenta_) archive.OptionalField(2, [&] { momenta_->VisitPortable(archive); });
  if (archive.reading()) return;
  std::tie(least_scale_, last_error_, fault_) = verdict;
  // Saving must change nothing. States wait only where counting them later gives the same maxima.
  drifts_ = std::move(kept);
  queue_ = std::move(waiting);
}

}  // namespace atwood::integrate_internal
