#include "core/mechanics/dynamics/dynamics.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

namespace atwood {
namespace {

constexpr int kMaxNewtonIterations = 60;
// Newton's method squares the error, so the step after one this small is under round-off.
constexpr double kLastNewtonStep = 1e-10;
// A residual that stops falling below this, relative to the momenta, is round-off.
constexpr double kResidualAtRoundOff = 1e-12;
// Noise is followed further while it exceeds, by this factor, what a component was known to have.
constexpr double kNewNoise = 10;
constexpr int kMaxCouplings = 8;
// No product of a model's numbers is likely to leave the range of doubles unless one is beyond
// this.
constexpr double kExtreme = 1e20;

}  // namespace

Dynamics::Dynamics(const Program& program, const Start& start)
    : program_(program),
      machine_(program.tape),
      switches_(program, machine_, start.modes),
      has_pass_(program.has_one_pass && start.definite),
      initial_time_(start.time),
      initial_state_(size()),
      guess_(start.rates),
      column_(program.coordinates + program.compiled_constraints.size()),
      newton_step_(program.coordinates),
      kept_state_(size()),
      jittered_(std::max({size(), program.watched.results.size, program.conserved.results.size,
                          program.gaps.results.size, program.switch_readings.size})),
      spread_(size()) {
  if (!start.definite) pivoted_.emplace(static_cast<int>(column_.size()));
  if (program.compiled_constraints.size() < program.multipliers.size)
    contacts_.emplace(program, machine_);
  machine_.Broadcast(program.parameters, start.parameters);
  machine_.Broadcast(program.acting, start.acting);
  machine_.Run(program.tape.setup);
  WidenIfNeeded(start);
  machine_.Run(program.set_matrices);
  one_pass_ = has_pass_ && !program.solves_switches && !contacts_ && !machine_.widened();
  std::vector<double> phase = start.positions;
  phase.insert(phase.end(), start.rates.begin(), start.rates.end());
  StateOf(start.time, phase, absl::MakeSpan(initial_state_));
}

void Dynamics::WidenIfNeeded(const Start& start) {
  const auto is_extreme = [](double value) {
    return value != 0 && (std::abs(value) > kExtreme || std::abs(value) < 1 / kExtreme);
  };
  bool any = false;
  for (const auto* values : {&start.parameters, &start.positions, &start.rates}) {
    any = any || std::ranges::any_of(*values, is_extreme);
  }
  for (const auto& [index, value] : program_.tape.numbers) any = any || is_extreme(value);
  if (!any) return;
  const int n = program_.coordinates;
  machine_.Broadcast(program_.state.Part(0, n), start.positions);
  machine_.Broadcast(program_.rates, start.rates);
  machine_.WidenIfNeeded({&program_.find_momenta, &program_.find_matrices, &program_.find_forces,
                          &program_.conserved.routine, &program_.differentiate});
}

void Dynamics::StateOf(double time, absl::Span<const double> phase, absl::Span<double> y) {
  const int n = program_.coordinates;
  this->time() = Lanes::All(time);
  machine_.Broadcast(program_.state.Part(0, n), phase.first(n));
  machine_.Broadcast(program_.rates, phase.subspan(n));
  machine_.Run(program_.find_momenta);
  std::ranges::copy(phase, y.begin());
  std::ranges::copy(phase.subspan(n), guess_.begin());
  for (int i = 0; i < n && !program_.constrained(); ++i) {
    y[n + i] = machine_[program_.right_side][i][0];
  }
}

void Dynamics::FindAccelerations() {
  const int n = program_.coordinates;
  machine_.Run(program_.find_matrices);
  machine_.Run(program_.find_inertial_forces);
  Solve();
  const absl::Span<const Lanes> solution = machine_[program_.solution];
  std::ranges::copy(solution.first(n), machine_[program_.accelerations].begin());
  std::ranges::copy(solution.subspan(n), machine_[program_.multipliers].begin());
}

void Dynamics::DifferentiateInPasses() {
  if (!switches_.has_work()) return DifferentiateOnce();
  switches_.Solve([&](bool with_accelerations) {
    DifferentiateOnce();
    if (with_accelerations && !program_.constrained()) FindAccelerations();
  });
}

void Dynamics::DifferentiateOnce() {
  if (has_pass_ && !(contacts_ && contacts_->Any())) return machine_.Run(program_.differentiate);
  if (!program_.constrained()) {
    FindRates();
    return machine_.Run(program_.find_forces);
  }
  const int n = program_.coordinates;
  std::ranges::copy(rates(), derivative().begin());
  FindAccelerations();
  if (size() == 2 * n) return;
  machine_.Run(program_.find_forces);
  machine_.Run(program_.find_reactions);
  for (int i = n; i < program_.forces.size; ++i) {
    for (int lane = 0; lane < kLanes; ++lane) {
      derivative()[n + i][lane] =
          machine_[program_.forces][i][lane] + machine_[program_.reactions][i][lane];
    }
  }
}

absl::Span<const Lanes> Dynamics::Observe(const Probe& probe) {
  if (switches_.has_work() && (probe.roles & (kAcceleration | kAuxiliary | kMode)) != 0) {
    Differentiate();
  } else if ((probe.roles & (kAcceleration | (program_.constrained() ? kAuxiliary : kRate))) != 0) {
    has_pass_ && !program_.constrained() ? machine_.Run(program_.find_rates) : Differentiate();
  }
  if ((probe.roles & kAcceleration) != 0 && !program_.constrained()) FindAccelerations();
  machine_.Run(probe.routine);
  return machine_[probe.results];
}

absl::Span<const Lanes> Dynamics::ObserveSwitches() {
  Differentiate();
  if (!program_.constrained()) FindAccelerations();
  machine_.Run(program_.find_switch_laws);
  machine_.Run(program_.find_switch_rates);
  machine_.Run(program_.find_constraint_readings);
  return machine_[program_.switch_readings];
}

void Dynamics::MeasureNoise(absl::FunctionRef<absl::Span<const Lanes>()> evaluate,
                            absl::Span<double> noise, absl::Span<const double> spread) {
  const Lanes kept_time = time();
  std::ranges::copy(state(), kept_state_.begin());
  machine_.SetJitter(true);
  machine_.Jitter(time());
  for (Lanes& component : state()) machine_.Jitter(component);
  for (size_t i = 0; i < spread.size(); ++i) {
    // Each component has its own pattern of signs, so that no sum of them cancels in every lane.
    Lanes shifts{{spread[i]}};
#pragma GCC unroll 8
    for (unsigned lane = 1; lane < kLanes; ++lane) {
      const unsigned bit = std::bit_floor(lane);
      shifts[lane] = ((i + 1) & bit) == 0 ? shifts[lane - bit] : -shifts[lane - bit];
    }
    Lanes& component = state()[i];
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes; ++lane) component[lane] += shifts[lane];
  }
  std::ranges::copy(evaluate(), jittered_.begin());
  machine_.SetJitter(false);
  time() = kept_time;
  std::ranges::copy(kept_state_, state().begin());
  const absl::Span<const Lanes> plain = evaluate();
  for (size_t i = 0; i < noise.size(); ++i) {
    double largest = 0;
    for (int lane = 0; lane < kLanes; ++lane) {
      const double difference = std::abs(jittered_[i][lane] - plain[i][lane]);
      if (std::isfinite(difference)) largest = std::max(largest, difference);
    }
    noise[i] = largest;
  }
}

void Dynamics::MeasureNoise(double h, absl::Span<double> noise) {
  const auto differentiate = [&] {
    Differentiate();
    return derivative();
  };
  MeasureNoise(differentiate, noise);
  const int n = program_.coordinates;
  std::ranges::fill(spread_, 0);
  for (int i = n; i < 2 * n; ++i) spread_[i] = h * noise[i];
  MeasureNoise(differentiate, noise, spread_);
  const auto known = [&](int i) { return spread_[i] + kEpsilon * std::abs(state()[i][0]); };
  // A small component can have most of its noise from a large one that is several couplings away.
  // That may spread but not grow, or a step that is far too long would seem to be all noise.
  double most[2] = {};
  for (int i = 0; i < 2 * n; ++i) most[i / n] = std::max(most[i / n], known(i));
  for (int coupling = 0; coupling < kMaxCouplings; ++coupling) {
    bool spreads = false;
    for (int i = 0; i < 2 * n; ++i) {
      const double reached = std::min(h * noise[i], most[i / n]);
      if (reached <= kNewNoise * known(i)) continue;
      spreads = true;
      spread_[i] = reached;
    }
    if (!spreads) return;
    MeasureNoise(differentiate, noise, spread_);
  }
}

void Dynamics::RenewGuess() {
  FindRates();
  for (int i = 0; i < program_.coordinates; ++i) {
    if (std::isfinite(derivative()[i][0])) guess_[i] = derivative()[i][0];
  }
}

// Newton's method on p(q') = p, in each lane by itself. A step that leaves the domain of the
// Lagrangian, or makes the residual grow, is halved.
void Dynamics::FindRates() {
  const int n = program_.coordinates;
  const absl::Span<Lanes> rates = machine_[program_.rates];
  const absl::Span<const Lanes> momenta = state().subspan(n, n);
  const absl::Span<Lanes> residual = machine_[program_.right_side];
  const absl::Span<const Lanes> solution = machine_[program_.solution];
  machine_.Broadcast(program_.derivative.Part(0, n), guess_);
  // If the guess itself is outside the domain, halving this "step" moves it towards rest.
  std::ranges::copy(rates, newton_step_.begin());
  Lanes last_mismatch = Lanes::All(std::numeric_limits<double>::infinity());
  std::array<bool, kLanes> done{};

  for (int iteration = 0; iteration < kMaxNewtonIterations; ++iteration) {
    machine_.Run(program_.find_momenta);
    machine_.Run(program_.find_matrices);
    machine_.Charge(int64_t{4} * kLanes * n);
    Lanes mismatch = Lanes::All(0), size = Lanes::All(0);
    for (int i = 0; i < n; ++i) {
      for (int lane = 0; lane < kLanes; ++lane) {
        residual[i][lane] = momenta[i][lane] - residual[i][lane];
        mismatch[lane] += std::abs(residual[i][lane]);
        size[lane] += std::abs(momenta[i][lane]);
      }
    }
    Solve();
    for (int lane = 0; lane < kLanes; ++lane) {
      if (done[lane]) continue;
      const bool improved = mismatch[lane] < last_mismatch[lane];
      if (improved) last_mismatch[lane] = mismatch[lane];
      const bool at_round_off = !improved && mismatch[lane] <= kResidualAtRoundOff * size[lane];
      bool small = improved;
      for (int i = 0; i < n && !at_round_off; ++i) {
        double& step = newton_step_[i][lane];
        step = improved ? solution[i][lane] : step / 2;
        rates[i][lane] += improved ? step : -step;
        small = small && std::abs(step) <= kLastNewtonStep * std::abs(rates[i][lane]);
      }
      done[lane] = small || at_round_off;
    }
    if (std::ranges::all_of(done, std::identity())) return;
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    for (int i = 0; i < n && !done[lane]; ++i)
      rates[i][lane] = std::numeric_limits<double>::quiet_NaN();
  }
}

void Dynamics::Solve(Width width) {
  if (!contacts_) return SolveCompiled(width);
  contacts_->Solve([&] { SolveCompiled(width); });
}

void Dynamics::SolveCompiled(Width width) {
  if (!pivoted_) return machine_.Run(program_.solve, width);
  const int n = program_.coordinates;
  const int size = static_cast<int>(column_.size());
  // The row in the registers of each row here.
  const auto row_of = [&](int i) { return i < n ? i : n + program_.compiled_constraints[i - n]; };
  Matrix& matrix = pivoted_->matrix();
  machine_.Charge(int64_t{kLanes} * (30 + size * size * size / 8));
  for (int lane = 0; lane < static_cast<int>(width); ++lane) {
    for (int i = 0; i < size; ++i) {
      const int row = row_of(i);
      const bool idle = i >= n && acting()[row - n][lane] == 0;
      column_[i] = idle ? 0 : machine_[program_.right_side][row][lane];
      for (int j = 0; j <= i; ++j) {
        if (i < n) {
          matrix(i, j) = machine_[program_.mass_matrix][SymmetricMatrix::IndexOf(i, j)][lane];
        } else if (idle || j >= n) {
          matrix(i, j) = idle && i == j ? 1 : 0;
        } else {
          matrix(i, j) = -machine_[program_.jacobian][(row - n) * n + j][lane];
        }
        matrix(j, i) = matrix(i, j);
      }
    }
    pivoted_->Factor();
    pivoted_->Solve(absl::MakeSpan(column_));
    for (int i = 0; i < size; ++i) machine_[program_.solution][row_of(i)][lane] = column_[i];
  }
}

}  // namespace atwood
