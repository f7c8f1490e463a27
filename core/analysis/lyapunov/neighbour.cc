#include "core/analysis/lyapunov/neighbour.h"

#include <algorithm>
#include <utility>

#include "core/analysis/lyapunov/body_phase.h"
#include "core/integrate/lockstep.h"
#include "core/integrate/snapshot/archive.h"

namespace atwood::lyapunov_internal {
namespace {

using Progress = Follower::Progress;

// A tolerance up to this is as good as round-off.
constexpr double kTightTolerance = 1e-14;

void Put(Follower& follower, absl::Span<const double> phase, int64_t& work) {
  const double time = follower.row()[0];
  follower.Displace(phase);
  while (follower.AdvanceTo(time, work) == Progress::kOnTheWay) continue;
}

}  // namespace

Neighbour::Neighbour(std::shared_ptr<const System> system, Follower twin,
                     std::optional<Follower> base)
    : system_(std::move(system)),
      twin_(std::move(twin)),
      base_(std::move(base)),
      phase_(2 * system_->model().coordinates.size()) {}

absl::StatusOr<Neighbour> Neighbour::Start(std::shared_ptr<const System> system,
                                           const Values& values, RunOptions options) {
  std::optional<Follower> base;
  if (options.tolerance > kTightTolerance) {
    options.tolerance.reset();
    ATWOOD_ASSIGN_OR_RETURN(base, Follower::Start(system, values, options));
  }
  ATWOOD_ASSIGN_OR_RETURN(Follower twin, Follower::Start(system, values, options));
  return Neighbour(std::move(system), std::move(twin), std::move(base));
}

bool Neighbour::AdvanceTo(double time, int64_t& work) {
  return Reach(twin_, time, work) != Progress::kOnTheWay &&
         (!base_ || Reach(*base_, time, work) != Progress::kOnTheWay);
}

bool Neighbour::IsAt(double time) const {
  const auto is_there = [&](const Follower& follower) {
    const Run& run = follower.run();
    return atwood::IsAt(follower, time) && (!run.finished() || time == run.plan().end_time);
  };
  return is_there(twin_) && (!base_ || is_there(*base_));
}

bool Neighbour::Straddles(const Follower& motion) const {
  const int64_t changes = ModeChanges(motion, *system_);
  return ModeChanges(twin_, *system_) != changes + twin_lead_ ||
         (base_ && ModeChanges(*base_, *system_) != changes + base_lead_);
}

void Neighbour::Align(const Follower& motion) {
  const int64_t changes = ModeChanges(motion, *system_);
  twin_lead_ = ModeChanges(twin_, *system_) - changes;
  if (base_) base_lead_ = ModeChanges(*base_, *system_) - changes;
}

void Neighbour::ReadOffset(const Follower& motion, absl::Span<double> offset) const {
  const absl::Span<const double> from = PhaseIn((base_ ? *base_ : motion).row(), *system_);
  std::ranges::copy(PhaseIn(twin_.row(), *system_), offset.begin());
  MatchSwelling(system_->model(), from, offset);
  for (size_t i = 0; i < offset.size(); ++i) offset[i] -= from[i];
}

void Neighbour::Place(const Follower& motion, absl::Span<const double> offset, int64_t& work) {
  const absl::Span<const double> from = PhaseIn(motion.row(), *system_);
  for (size_t i = 0; i < offset.size(); ++i) phase_[i] = from[i] + offset[i];
  MatchSwelling(system_->model(), from, absl::MakeSpan(phase_));
  Put(twin_, phase_, work);
  if (base_) Put(*base_, from, work);
}

void Neighbour::Visit(Archive& portable, Archive* exact) {
  portable.Field(1, [&] { twin_.Visit(portable, exact); });
  portable.Field(2, [&] { portable.Difference(twin_lead_); });
  if (!base_) return;
  portable.Field(3, [&] { base_->Visit(portable, exact); });
  portable.Field(4, [&] { portable.Difference(base_lead_); });
}

}  // namespace atwood::lyapunov_internal
