#include "core/analysis/lyapunov/lyapunov.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "core/analysis/lyapunov/growth_record.h"
#include "core/analysis/lyapunov/neighbour.h"
#include "core/analysis/lyapunov/phase_scales.h"
#include "core/integrate/bare_system.h"
#include "core/integrate/lockstep.h"
#include "core/integrate/snapshot/snapshot_format.h"
#include "core/integrate/state/frame_clock.h"

namespace atwood {
namespace {

using lyapunov_internal::GrowthRecord;
using lyapunov_internal::Neighbour;
using lyapunov_internal::PhaseScales;
using Progress = Follower::Progress;

constexpr double kNever = std::numeric_limits<double>::infinity();
constexpr size_t kMostEstimates = 1024;
// The work of comparing two states, for each coordinate, and of starting a neighbour afresh.
constexpr int64_t kWorkToCompare = 40;
constexpr int64_t kWorkToRestart = kWorkPerMillisecond;

// The first check is after this share of the model's time scale, and they are never further apart
// than the second share of it, or of the time so far.
constexpr double kFirstShare = 1e-6;
constexpr double kLongestShare = 1.0 / 32;
// Checks are spaced so that the logarithm of the separation changes by about this between two.
constexpr double kGrowthPerCheck = 2;
// The separation is left alone while it is within this factor of the length aimed at.
constexpr double kSlack = 32;
// One this near to round-off has no direction left.
constexpr double kLostInNoise = 16;
// A check that falls between one motion's impact and the other's is put off by this share of the
// interval. If that does not help, they really have had different impacts.
constexpr double kPostponement = 0.137;
constexpr int kMostPostponements = 4;
// The pilot has seen enough when some component has crossed its range this often.
constexpr double kPilotCrossings = 2;
constexpr int kMostPilotChecks = 40;
// Each has to repeat the run so far.
constexpr int kMostRestarts = 4;
// Regular motion that passes near a saddle also parts exponentially for a while. So growth counts
// once some component has crossed its range this often, or once it is more than such a pass gives.
constexpr double kFewestCrossings = 8, kGrowthOfOnePass = 18;
// Round-off that has grown by e to this power is still under a billionth.
constexpr double kHarmlessGrowth = 10;

}  // namespace

// A state machine, like a Run. The separation is changed only at "checks", whose times depend on
// neither the slices nor the frames; a frame only reads it.
class LyapunovRun::Pair {
 public:
  Pair(std::shared_ptr<const System> system, Values values, const RunOptions& options,
       Follower motion, Follower pilot, Neighbour neighbour)
      : system_(std::move(system)),
        values_(std::move(values)),
        options_(options),
        motion_(std::move(motion)),
        plan_(motion_.run().plan()),
        pilot_(std::move(pilot)),
        neighbour_(std::move(neighbour)),
        scales_(*system_, values_, PhaseIn(motion_.row(), *system_)),
        clock_(plan_.frame_interval, plan_.end_time),
        offset_(values_.initial.size()),
        interval_(kFirstShare * std::min(plan_.time_scale, plan_.end_time)) {
    clock_.Tick();
    next_check_ = fixed_step() ? *plan_.step : interval_;
  }

  bool finished() const { return finished_; }
  const Follower& motion() const { return motion_; }
  std::optional<double> exponent() const { return exponent_; }
  std::optional<double> uncertainty() const { return record_.StandardError(); }

  bool DiffersFromZero() const {
    if (!exponent_ || !record_.HasRate()) return false;
    if (growth_ < 0) return true;
    return motion_.run().summary().outcome != Outcome::kSingularity &&
           (scales_.time() > kFewestCrossings * scales_.crossing_time() ||
            growth_ > kGrowthOfOnePass);
  }

  // A neighbour cannot show what round-off decides at an impact, a switch or a stop.
  bool ErrorsStaySmall() const {
    return placed_ && restarts_ == 0 && !system_->program().has_jumps() &&
           motion_.run().summary().outcome == Outcome::kCompleted &&
           std::max(growth_, record_.GreatestRise()) < kHarmlessGrowth;
  }

  int64_t Advance(int64_t work, std::vector<LyapunovEstimate>& estimates) {
    const size_t most = estimates.size() + kMostEstimates;
    int64_t left = work;
    while (!finished_ && estimates.size() < most) {
      pilot_ ? RunPilot(left) : Follow(left, estimates);
      if (left <= 0) break;
    }
    return work - left;
  }

  // The fields of a snapshot.
  void Visit(Archive& portable, Archive* exact) {
    bool in_pilot = pilot_.has_value();
    portable.Flag(in_pilot);
    portable.Field(1, [&] { scales_.Visit(portable); });
    if (in_pilot) {
      // Nothing else has moved yet.
      return portable.Field(2, [&] {
        portable.Number(next_check_, 0);
        portable.Integer(pilot_checks_, 0, kMostPilotChecks);
        pilot_->Visit(portable, exact);
      });
    }
    pilot_.reset();
    portable.Field(3, [&] { motion_.Visit(portable, exact, /*with_first_events=*/true); });
    portable.Field(4, [&] { VisitEstimate(portable); });
    portable.Field(5, [&] { VisitNeighbour(portable, exact); });
  }

 private:
  void VisitEstimate(Archive& archive) {
    int64_t frames = clock_.count();
    archive.Integer(frames, 1, Archive::kMostCount);
    clock_.Seek(frames);
    archive.Number(last_frame_, 0);
    archive.Flag(finished_);
    archive.Require(!finished_ || motion_.run().finished());
    for (double* growth : {&growth_, &removed_growth_})
      archive.Number(*growth, -GrowthRecord::kMostGrowth, GrowthRecord::kMostGrowth);
    bool estimated = exponent_.has_value();
    double exponent = exponent_.value_or(0);
    archive.Flag(estimated);
    archive.Number(exponent);
    if (estimated) exponent_ = exponent;
    record_.Visit(archive);
  }

  void VisitNeighbour(Archive& portable, Archive* exact) {
    bool accompanied = neighbour_.has_value();
    portable.Flag(accompanied);
    if (!accompanied) return GiveUp();
    portable.Integer(restarts_, 0, kMostRestarts);
    if (portable.reading() && restarts_ > 0) portable.Require(StartBareNeighbour());
    portable.Field(1, [&] { neighbour_->Visit(portable, exact); });
    portable.Field(2, [&] { VisitSchedule(portable); });
  }

  void VisitSchedule(Archive& portable) {
    portable.Number(next_check_, GrowthRecord::kEarliest);
    portable.Number(last_check_, 0);
    portable.Number(interval_, 0);
    portable.Integer(postponements_, 0, kMostPostponements);
    portable.Flag(at_step_end_);
    portable.Flag(placed_);
    portable.NumbersOrNone(first_offset_, offset_.size());
    portable.Require(!placed_ || !first_offset_.empty());
  }

  bool fixed_step() const { return plan_.method != Method::kAuto; }
  // Halfway, in digits, between round-off and the size of the motion.
  double AimedLength() const { return std::sqrt(scales_.noise()); }

  // The first separation needs scales, so a pilot run goes a little way ahead.
  void RunPilot(int64_t& work) {
    const Progress progress = pilot_->AdvanceTo(next_check_, work);
    if (progress == Progress::kOnTheWay) return;
    const absl::Span<const double> row = pilot_->row();
    // The last state before a singularity is typical of nothing.
    if (progress == Progress::kThere || (scales_.time() == 0 && !row.empty() && row[0] > 0))
      scales_.NoteMotion(row[0], PhaseIn(row, *system_));
    next_check_ += std::min(scales_.crossing_time() / 2, LongestInterval(next_check_));
    if (progress == Progress::kThere && ++pilot_checks_ < kMostPilotChecks &&
        scales_.time() < kPilotCrossings * scales_.crossing_time()) {
      return;
    }
    pilot_.reset();
    next_check_ = interval_;
    if (scales_.time() == 0 || motion_.run().finished()) return GiveUp();
    Seed(work);
  }

  void Follow(int64_t& work, std::vector<LyapunovEstimate>& estimates) {
    const double time = std::min(clock_.next(), next_check_);
    const Progress progress = Reach(motion_, time, work);
    if (progress == Progress::kOnTheWay) return;
    if (progress == Progress::kEnded) return Close(work, estimates);
    // A twin that was placed inside a fixed step would go on with other steps than the motion's.
    if (time == next_check_ && fixed_step() && !std::exchange(at_step_end_, true)) {
      next_check_ = std::max(time, motion_.step_end());
      return;
    }
    if (neighbour_ && !neighbour_->AdvanceTo(time, work)) return;
    work -= kWorkToCompare * static_cast<int64_t>(offset_.size());
    if (time < clock_.next()) return Check(time, work);
    const std::optional<double> growth = CanCompare(time) ? Growth() : std::nullopt;
    if (growth || exponent_) estimates.push_back({time, growth ? *growth / time : *exponent_});
    last_frame_ = time;
    clock_.Tick();
  }

  // After a stop or a failure the estimate stays that of the last check.
  void Close(int64_t& work, std::vector<LyapunovEstimate>& estimates) {
    const double time = motion_.run().time();
    if (time == plan_.end_time && neighbour_) {
      if (!neighbour_->AdvanceTo(time, work)) return;
      const bool comparable = IsAt(motion_, time) && CanCompare(time);
      if (comparable) growth_ = Growth().value_or(growth_);
      if (comparable || !placed_) Record(time);
    }
    if (exponent_ && time > last_frame_) estimates.push_back({time, *exponent_});
    finished_ = true;
  }

  void Check(double time, int64_t& work) {
    if (!neighbour_->IsAt(time)) return Restart(work);
    at_step_end_ = false;
    if (placed_ && neighbour_->Straddles(motion_) && ++postponements_ <= kMostPostponements) {
      return ScheduleCheck(time, kPostponement * interval_);
    }
    postponements_ = 0;
    neighbour_->Align(motion_);
    if (time > scales_.time()) scales_.NoteMotion(time, PhaseIn(motion_.row(), *system_));

    const double span = time - last_check_, before = growth_;
    if (placed_) growth_ = Growth().value_or(growth_);
    Record(time);
    Renormalise(span, work);

    const double change = std::max(std::abs(growth_ - before), kGrowthPerCheck / 2);
    interval_ = std::min({std::max(span * kGrowthPerCheck / change, interval_ / 4),
                          scales_.crossing_time() / 2, LongestInterval(time)});
    last_check_ = time;
    ScheduleCheck(time, interval_);
  }

  double LongestInterval(double time) const {
    return kLongestShare * std::max(plan_.time_scale, time);
  }

  void ScheduleCheck(double time, double wait) {
    next_check_ = time + std::max(wait, fixed_step() ? *plan_.step / 2 : 4 * TimeSlack(time));
  }

  bool CanCompare(double time) const {
    return placed_ && neighbour_->IsAt(time) && !neighbour_->Straddles(motion_);
  }

  // The logarithm of the separation's growth since the start, with both ends in the present norm.
  // It leaves the separation in `offset_`.
  std::optional<double> Growth() {
    const double growth = removed_growth_ + std::log(std::max(ReadLength(), scales_.noise())) -
                          std::log(scales_.Norm(first_offset_));
    return std::isfinite(growth) ? std::optional(growth) : std::nullopt;
  }

  double ReadLength() {
    neighbour_->ReadOffset(motion_, absl::MakeSpan(offset_));
    return scales_.Norm(offset_);
  }

  void Record(double time) {
    exponent_ = growth_ / time;
    record_.Note(time, growth_);
  }

  void Renormalise(double span, int64_t& work) {
    const double length = placed_ ? ReadLength() : 0;
    if (!(length > kLostInNoise * scales_.noise() && std::isfinite(length))) return Seed(work);
    scales_.NoteDifference(span, offset_);
    const double ratio = length / AimedLength();
    if (ratio > 1 / kSlack && ratio < kSlack && !neighbour_->strays()) return;
    for (double& component : offset_) component /= ratio;
    Place(work);
  }

  // In a direction that no symmetry of a model is likely to share. A neighbour that has ended is
  // followed by one on the other side.
  void Seed(int64_t& work) {
    const double length = (restarts_ % 2 == 0 ? 1 : -1) * AimedLength();
    for (int i = 0; i < offset_.size(); ++i) {
      const double weight = 0.25 + std::fmod((i + 1) * std::numbers::phi, 1);
      offset_[i] = length * weight * scales_.scale(i);
    }
    Place(work);
  }

  // Constraints may leave no room for the offset, as when a body is at rest on a floor, or move the
  // neighbour far off. Nothing is then counted until a later check has placed it.
  void Place(int64_t& work) {
    neighbour_->Place(motion_, offset_, work);
    const double length = neighbour_->IsAt(motion_.row()[0]) ? ReadLength() : 0;
    placed_ = length > kLostInNoise * scales_.noise() && length < kSlack * AimedLength();
    if (!placed_) return;
    if (first_offset_.empty()) first_offset_ = offset_;
    removed_growth_ = growth_ - std::log(length) + std::log(scales_.Norm(first_offset_));
  }

  // The neighbour has met a stop or a singularity that the motion has missed. Another, which knows
  // of no stops, catches up and is placed at this same check.
  void Restart(int64_t& work) {
    placed_ = false;
    if (++restarts_ > kMostRestarts) return GiveUp();
    work -= kWorkToRestart;
    if (!StartBareNeighbour()) GiveUp();
  }

  bool StartBareNeighbour() {
    const absl::StatusOr<std::shared_ptr<const System>> bare = BareSystem(system_);
    if (!bare.ok()) return false;
    system_ = *bare;
    absl::StatusOr<Neighbour> neighbour = Neighbour::Start(system_, values_, options_);
    if (!neighbour.ok()) return false;
    neighbour_ = *std::move(neighbour);
    return true;
  }

  // The motion goes on alone, and the estimate stays as it is.
  void GiveUp() {
    neighbour_.reset();
    placed_ = false;
    next_check_ = kNever;
  }

  std::shared_ptr<const System> system_;  // The neighbour's.
  const Values values_;
  const RunOptions options_;
  Follower motion_;
  const Plan plan_;
  std::optional<Follower> pilot_;
  std::optional<Neighbour> neighbour_;
  PhaseScales scales_;
  FrameClock clock_;
  GrowthRecord record_;
  std::vector<double> offset_, first_offset_;
  double interval_;
  double next_check_ = 0, last_check_ = 0;
  double last_frame_ = 0;
  double growth_ = 0;  // As of the last check.
  double removed_growth_ =
      0;  // The part of it that placing the neighbour has taken out of the separation.
  std::optional<double> exponent_;
  int pilot_checks_ = 0;
  int postponements_ = 0;
  int restarts_ = 0;
  bool at_step_end_ = false;  // Whether `next_check_` has been moved to one.
  bool placed_ = false;
  bool finished_ = false;
};

absl::StatusOr<LyapunovRun> LyapunovRun::Start(std::shared_ptr<const System> system,
                                               const Values& values, const RunOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(Follower motion, Follower::Start(system, values, options));
  const Plan& plan = motion.run().plan();
  if (plan.end_time == 0) {
    return BadInput({}, "a Lyapunov exponent needs an end time (until) greater than zero");
  }
  RunOptions resolved = options;
  resolved.tolerance = plan.tolerance;
  ATWOOD_ASSIGN_OR_RETURN(Follower pilot, Follower::Start(system, values, resolved));
  ATWOOD_ASSIGN_OR_RETURN(Neighbour neighbour, Neighbour::Start(system, values, resolved));
  return LyapunovRun(std::make_unique<Pair>(std::move(system), values, resolved, std::move(motion),
                                            std::move(pilot), std::move(neighbour)));
}

LyapunovRun::LyapunovRun(std::unique_ptr<Pair> pair) : pair_(std::move(pair)) {}
LyapunovRun::LyapunovRun(LyapunovRun&& other) noexcept = default;
LyapunovRun& LyapunovRun::operator=(LyapunovRun&& other) noexcept = default;
LyapunovRun::~LyapunovRun() = default;

int64_t LyapunovRun::Advance(int64_t work, std::vector<LyapunovEstimate>& estimates) {
  return pair_->Advance(work, estimates);
}
bool LyapunovRun::finished() const { return pair_->finished(); }
const Follower& LyapunovRun::motion() const { return pair_->motion(); }
std::optional<double> LyapunovRun::exponent() const { return pair_->exponent(); }
std::optional<double> LyapunovRun::uncertainty() const { return pair_->uncertainty(); }
bool LyapunovRun::differs_from_zero() const { return pair_->DiffersFromZero(); }
bool LyapunovRun::errors_stay_small() const { return pair_->ErrorsStaySmall(); }

Snapshot LyapunovRun::Save() const {
  return WriteSnapshot(SnapshotKind::kLyapunov, motion().identity(),
                       [&](Archive& portable, Archive* exact) { pair_->Visit(portable, exact); });
}

absl::Status LyapunovRun::Restore(const Snapshot& snapshot, Fidelity fidelity) {
  return ReadSnapshot(snapshot, fidelity, SnapshotKind::kLyapunov, motion().identity(),
                      [&](Archive& portable, Archive* exact) { pair_->Visit(portable, exact); });
}

}  // namespace atwood
