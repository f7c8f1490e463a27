// Measures how far the energy E and each invariant I stray from their initial values:
//
//   |E(t) - E(0) - W(t)| / |E(0)|,     |I(t) - I(0)| / |I(0)|
//
// W is the work done on the system. An initial value that is lost in round-off is no divisor, and
// Drift then says what is used instead.
//
// It also judges a run of the method `auto`, whose steps keep the error e = E - E(0) - W near their
// tolerance τ. A large drift alone proves nothing, since E(0) may be small beside the terms of E.
// So e is compared with a scale S: the largest of the divisor, of |W| so far, and of the terms of E
// at the start and now, as their round-off shows them. The motion is wrong if, after N steps,
//
//   |change of e in one step| > max(1e-6, 100 τ) S     or     |e| > max(1e-2, 10 N τ) S

#ifndef ATWOOD_CORE_INTEGRATE_DRIFT_MONITOR_H_
#define ATWOOD_CORE_INTEGRATE_DRIFT_MONITOR_H_

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "core/integrate/momentum_monitor.h"
#include "core/integrate/snapshot/archive.h"
#include "core/integrate/state/options.h"
#include "core/integrate/state/results.h"
#include "core/integrate/state/state.h"
#include "core/mechanics/start.h"
#include "core/mechanics/system.h"

namespace atwood::integrate_internal {

class DriftMonitor {
 public:
  // Settles what each drift is divided by. If E(0) is lost in round-off, the system's energy
  // scale is its kinetic energy, found if need be by a short trial run.
  DriftMonitor(const System& system, const Start& start, const Plan& plan, Dynamics& dynamics);

  // The energy, then each invariant.
  const std::vector<Drift>& drifts() const { return drifts_; }
  // Empty unless the plan asks for them.
  std::vector<Drift> MomentumDrifts() const {
    return momenta_ ? momenta_->Drifts() : std::vector<Drift>();
  }
  // Takes over `drifts`, which were measured further elsewhere.
  void Adopt(const std::vector<Drift>& drifts) { drifts_ = drifts; }
  bool scale_grows() const { return scale_grows_; }

  // The drift of quantity `index`, which has `value` at the state in `lane`. It counts towards the
  // maximum.
  double Measure(int index, double value, int lane) {
    Drift& drift = drifts_[index];
    const double work = index == 0 ? WorkIn(lane) : 0;
    const double change = std::abs(value - drift.initial_value - work);
    if (!std::isfinite(change)) return change;
    return Count(drift, change / std::max(drift.divisor, scale_grows_ ? std::abs(work) : 0));
  }

  // Counts the end of step number `steps` towards the maxima, at the latest when Flush is called.
  // Returns how the run ends if it is found wrong. That is said only after every eighth step, so it
  // does not depend on when else there was a Flush.
  std::optional<Ending> NoteStep(const State& state, int64_t steps) {
    if (steps >= next_sample_) SampleMomenta(state, steps);
    queue_.Push(state);
    steps_ = steps;
    const bool due = steps % kLanes == 0;
    if (due || queue_.full() || !can_wait_) Flush();
    return due && fault_ > 0 ? std::optional(Inaccurate(state.time)) : std::nullopt;
  }
  void Flush();
  // How a run ends that has come to `ending`. `last` is its state then, if that is no failure.
  Ending Conclude(Ending ending, const State& last);
  // For a run whose state is replaced, or is moved on elsewhere.
  void StopJudging() { judges_ = false; }

  // Saves or restores the maxima as a flush would leave them, the energy's divisor, and the verdict
  // so far.
  void VisitPortable(Archive& archive);

 private:
  // Of the energy, with the states in the lanes of the dynamics.
  double WorkIn(int lane) const { return work_ != nullptr ? (*work_)[lane] : 0; }
  static double Count(Drift& drift, double measured) {
    measured = std::min(measured, std::numeric_limits<double>::max());
    drift.maximum = std::max(drift.maximum, measured);
    return measured;
  }
  // Judges the first `count` lanes, which are the ends of the latest steps, and have `energies`.
  void Judge(Lanes energies, int count);
  void SampleMomenta(const State& state, int64_t steps);
  double TermsOfEnergy(int lane);
  Ending Inaccurate(double time) const;

  Dynamics& dynamics_;
  const Lanes* const work_;  // Its register; null if no work can be done.
  std::vector<Drift> drifts_;
  StateQueue queue_;
  // False if the values depend on something besides the state, which may have changed by then.
  bool can_wait_;
  bool scale_grows_ = false;  // With the work done on a system that starts with no energy.

  bool judges_;
  const double tolerance_, longest_step_;
  int64_t steps_ = 0;
  double least_scale_;     // The part of S that is known without measuring.
  double last_error_ = 0;  // e, at the end of the last step that was judged.
  double fault_ = 0;       // The first |e|, or change of it, that was too large.
  std::vector<double> noise_, spread_;
  std::vector<Lanes> kept_lanes_;

  std::optional<MomentumMonitor> momenta_;
  int64_t next_sample_ = std::numeric_limits<int64_t>::max();  // No earlier step is sampled.
};

}  // namespace atwood::integrate_internal

#endif  // ATWOOD_CORE_INTEGRATE_DRIFT_MONITOR_H_
