// The equations of motion of one run, y' = f(t, y), evaluated at eight states at once: one in each
// SIMD lane. Program says what the state y is.

#ifndef ATWOOD_CORE_MECHANICS_DYNAMICS_DYNAMICS_H_
#define ATWOOD_CORE_MECHANICS_DYNAMICS_DYNAMICS_H_

#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/types/span.h"
#include "core/kernel/machine.h"
#include "core/mechanics/dynamics/closed_contacts.h"
#include "core/mechanics/dynamics/start_state.h"
#include "core/mechanics/dynamics/switch_solver.h"
#include "core/mechanics/equations/program.h"
#include "core/numeric/linear_algebra.h"

namespace atwood {

// The caller writes time() and state(), and then asks for the derivative or for a probe. Where the
// equations have no solution the results are not finite. Nothing here allocates after construction.
class Dynamics {
 public:
  // `program` must outlive this.
  Dynamics(const Program& program, const Start& start);

  Dynamics(const Dynamics&) = delete;
  Dynamics& operator=(const Dynamics&) = delete;

  const Program& program() const { return program_; }
  Machine& machine() { return machine_; }
  int size() const { return program_.state.size; }
  double initial_time() const { return initial_time_; }
  const std::vector<double>& initial_state() const { return initial_state_; }

  Lanes& time() { return machine_[program_.time][0]; }
  absl::Span<Lanes> state() { return machine_[program_.state]; }
  absl::Span<Lanes> derivative() { return machine_[program_.derivative]; }

  absl::Span<Lanes> rates() { return machine_[program_.rates]; }
  // Whether each constraint acts, as 1 or 0. It lasts until it is changed.
  absl::Span<Lanes> acting() { return machine_[program_.acting]; }

  // The modes of the switches, which last likewise.
  SwitchSolver& switches() { return switches_; }

  // Whether Differentiate is the one routine of that name.
  bool one_pass() const { return one_pass_; }
  void Differentiate(Width width = Width::kFull) {
    if (one_pass_) return machine_.Run(program_.differentiate, width);
    DifferentiateInPasses();
  }

  // Writes all of a state but the work done, given the coordinates and then their rates.
  void StateOf(double time, absl::Span<const double> phase, absl::Span<double> y);

  // If the probe uses the rates, they are left in rates().
  absl::Span<const Lanes> Observe(const Probe& probe);

  // Differentiates, and gives Program::switch_readings.
  absl::Span<const Lanes> ObserveSwitches();

  // The size of the round-off in each value that `evaluate` gives at the present states, which are
  // kept. `evaluate` is called twice, the second time plainly. `spread`, unless it is empty, is how
  // uncertain each component of the state is, beyond its own rounding.
  void MeasureNoise(absl::FunctionRef<absl::Span<const Lanes>()> evaluate, absl::Span<double> noise,
                    absl::Span<const double> spread = {});
  // What `evaluate` gave the first time, with round-off of its own.
  absl::Span<const Lanes> jittered() const { return jittered_; }
  // As MeasureNoise, for the derivative during a step of size `h`, within which round-off in the
  // forces unsettles the momenta, and they in turn the rates, and so on.
  void MeasureNoise(double h, absl::Span<double> noise);

  // Solves the linear system in the program's registers.
  void Solve(Width width = Width::kFull);

  // Without constraints, a Lagrangian that is not quadratic in the rates gives them by Newton's
  // method, from a guess that changes only here: it becomes the rates of the state in the first
  // lane.
  bool needs_guess() const { return !program_.has_one_pass; }
  void RenewGuess();
  // For saving and restoring it.
  const std::vector<double>& guess() const { return guess_; }
  void SetGuess(const std::vector<double>& rates) { guess_ = rates; }

 private:
  void FindRates();
  void FindAccelerations();
  void DifferentiateInPasses();
  // With the values that the switches have now.
  void DifferentiateOnce();
  void SolveCompiled(Width width);
  void WidenIfNeeded(const Start& start);

  const Program& program_;
  Machine machine_;
  SwitchSolver switches_;
  const bool has_pass_;  // Whether the routine `differentiate` is of any use.
  bool one_pass_ = false;
  std::optional<dynamics_internal::ClosedContacts> contacts_;  // Only if they are not compiled.
  std::optional<PivotedSolver> pivoted_;  // Only for a mass matrix that is not definite.
  const double initial_time_;
  std::vector<double> initial_state_;
  std::vector<double> guess_;
  std::vector<double> column_;
  std::vector<Lanes> newton_step_;
  std::vector<Lanes> kept_state_;
  std::vector<Lanes> jittered_;
  std::vector<double> spread_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_MECHANICS_DYNAMICS_DYNAMICS_H_
