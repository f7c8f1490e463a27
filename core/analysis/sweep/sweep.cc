#include "core/analysis/sweep/sweep.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "core/analysis/lyapunov/lyapunov.h"
#include "core/analysis/sweep/round_off_check.h"
#include "core/integrate/ensemble/ensemble.h"
#include "core/integrate/follower.h"
#include "core/integrate/steppers/stepper.h"
#include "core/mechanics/equations/program.h"

namespace atwood {
namespace {

using sweep_internal::RoundOffCheck;

// What it costs to start a run, beyond what its tape says.
constexpr int64_t kWorkToStart = kWorkPerMillisecond / 30;
// A run takes this many steps by itself before it joins an ensemble, and as many each time that it
// is handed back. If its stay was brief it takes four times as many as the last time.
constexpr int64_t kStepsAlone = 8, kBriefStay = 100;
constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

SweepPoint BadStart(int64_t index, const absl::Status& status) {
  return {.index = index, .outcome = Outcome::kBadStart, .reason = BadStartReason(status)};
}

SweepPoint ResultOf(int64_t index, const Follower& follower) {
  Summary summary = follower.run().summary();
  SweepPoint point{index, summary.outcome, std::move(summary.stop), std::move(summary.reason),
                   summary.end_time};
  for (const Drift& drift : summary.drifts) point.drifts.push_back(drift.maximum);
  point.final_values.assign(follower.row().begin(), follower.row().end());
  point.steps = summary.steps;
  return point;
}

SweepPoint ResultOf(int64_t index, const LyapunovRun& run) {
  SweepPoint point = ResultOf(index, run.motion());
  const std::optional<double> estimate = run.exponent();
  if (!estimate) return point;
  const bool is_clear = run.differs_from_zero();
  point.lyapunov_estimate = estimate;
  point.lyapunov_exponent = is_clear ? *estimate : 0;
  point.lyapunov_uncertainty =
      std::max(run.uncertainty().value_or(0), is_clear ? 0 : std::abs(*estimate));
  return point;
}

struct PointStarter {
  // Follower or LyapunovRun.
  template <typename Kind>
  absl::StatusOr<Kind> Start(int64_t index, int64_t& work) const {
    work -= StartingWork();
    ATWOOD_ASSIGN_OR_RETURN(const Values values, grid.ValuesAt(index));
    return Kind::Start(system, values, options);
  }

  int64_t StartingWork() const { return kWorkToStart + 20 * system->program().differentiate.cost; }

  // Begins the check of `point`, whose run had `plan`, or else appends it to `ended`.
  std::optional<RoundOffCheck> Check(SweepPoint point, const Plan& plan,
                                     std::vector<SweepPoint>& ended) const {
    if (checked_columns != nullptr && RoundOffCheck::Applies(point)) {
      if (absl::StatusOr<Values> values = grid.ValuesAt(point.index); values.ok()) {
        return RoundOffCheck(std::move(point), *std::move(values), plan, *checked_columns);
      }
    }
    ended.push_back(std::move(point));
    return std::nullopt;
  }

  // The twin that `check` needs next. If there is none, its point is appended to `ended`.
  std::optional<Follower> NextTwin(std::optional<RoundOffCheck>& check, int64_t& work,
                                   std::vector<SweepPoint>& ended) const {
    if (!check) return std::nullopt;
    std::optional<Follower> twin = check->NextTwin(system, options);
    if (twin) {
      work -= StartingWork();
    } else {
      ended.push_back(std::move(check->point()));
      check.reset();
    }
    return twin;
  }

  std::shared_ptr<const System> system;
  const Grid& grid;
  const RunOptions& options;
  const std::vector<Column>* checked_columns = nullptr;  // Null if round-off is not checked.
};

// One point at a time. The growth that it finds spares most regular motion the check of round-off.
class LyapunovWorker : public Sweep::Worker {
 public:
  explicit LyapunovWorker(PointStarter starter) : starter_(std::move(starter)) {}

  bool Advance(int64_t work, Take take, std::vector<SweepPoint>& ended) override {
    do {
      if (run_) {
        work -= run_->Advance(work, estimates_);
        estimates_.clear();
        if (!run_->finished()) continue;
        if (run_->errors_stay_small()) {
          ended.push_back(ResultOf(index_, *run_));
        } else {
          check_ = starter_.Check(ResultOf(index_, *run_), run_->motion().run().plan(), ended);
        }
        run_.reset();
      } else if (twin_ && check_) {
        if (twin_->AdvanceToStep(kNever, work) != Follower::Progress::kEnded) continue;
        check_->Judge(ResultOf(index_, *twin_));
      }
      twin_ = starter_.NextTwin(check_, work, ended);
      if (twin_) continue;
      const std::optional<int64_t> next = take();
      if (!next) return false;
      index_ = *next;
      if (auto run = starter_.Start<LyapunovRun>(index_, work); run.ok()) {
        run_ = *std::move(run);
      } else {
        ended.push_back(BadStart(index_, run.status()));
      }
    } while (work > 0);
    return true;
  }

 private:
  const PointStarter starter_;
  int64_t index_ = 0;
  std::optional<LyapunovRun> run_;
  std::vector<LyapunovEstimate> estimates_;
  std::optional<RoundOffCheck> check_;
  std::optional<Follower> twin_;
};

// A point in each lane of an ensemble, or one at a time if the system cannot have one. A lane is
// refilled before the ensemble takes another step: with the twin of its last run, and then with a
// new point.
class RunWorker : public Sweep::Worker {
 public:
  explicit RunWorker(PointStarter starter)
      : starter_(std::move(starter)),
        ensemble_(Ensemble::For(*starter_.system, starter_.options)),
        slots_(ensemble_ ? kLanes : 1) {}

  bool Advance(int64_t work, Take take, std::vector<SweepPoint>& ended) override {
    do {
      const auto waiting = std::ranges::find_if(
          slots_, [&](const Slot& slot) { return slot.follower ? !slot.lent : !exhausted_; });
      if (waiting != slots_.end()) {
        waiting->follower ? StepAlone(*waiting, work, ended) : Refill(*waiting, take, work, ended);
      } else if (std::ranges::any_of(slots_, [](const Slot& s) { return s.lent.has_value(); })) {
        StepInLanes(work);
      } else {
        return false;
      }
    } while (work > 0);
    return true;
  }

 private:
  struct Slot {
    int64_t index = 0;
    std::optional<Follower> follower;
    std::optional<Handover> lent;  // Set while the ensemble has the run.
    int64_t steps_alone = kStepsAlone;
    int64_t join_at = kStepsAlone;  // In steps since the start.
    bool was_lent = false;
    std::optional<RoundOffCheck> check;  // Set while the follower is a twin.
  };

  void Refill(Slot& slot, Take take, int64_t& work, std::vector<SweepPoint>& ended) {
    const std::optional<int64_t> next = take();
    exhausted_ = !next;
    if (!next) return;
    auto follower = starter_.Start<Follower>(*next, work);
    if (!follower.ok()) return ended.push_back(BadStart(*next, follower.status()));
    Seat(slot, *next, *std::move(follower));
  }

  void Seat(Slot& slot, int64_t index, Follower follower) {
    slot = {index, std::move(follower)};
    if (!ensemble_ || !slot.follower->can_lend()) slot.join_at = kNever;
  }

  void StepAlone(Slot& slot, int64_t& work, std::vector<SweepPoint>& ended) {
    const Follower::Progress progress = slot.follower->AdvanceToStep(slot.join_at, work);
    if (progress == Follower::Progress::kThere && !slot.follower->can_lend()) {
      slot.join_at += slot.steps_alone *= 4;
    } else if (progress == Follower::Progress::kThere) {
      slot.lent = slot.follower->Lend();
      slot.was_lent = true;
      ensemble_->Admit(static_cast<int>(&slot - slots_.data()), *slot.lent);
    } else if (progress == Follower::Progress::kEnded) {
      Conclude(slot, *slot.follower, work, ended);
    }
  }

  void Conclude(Slot& slot, const Follower& follower, int64_t& work,
                std::vector<SweepPoint>& ended) {
    SweepPoint point = ResultOf(slot.index, follower);
    std::optional<RoundOffCheck> check = std::exchange(slot.check, std::nullopt);
    if (check) {
      check->Judge(point);
    } else if (slot.was_lent && IsInDoubt(point) && StartAgainAlone(slot, work)) {
      return;
    } else {
      check = starter_.Check(std::move(point), follower.run().plan(), ended);
    }
    slot.follower.reset();
    if (std::optional<Follower> twin = starter_.NextTwin(check, work, ended)) {
      Seat(slot, slot.index, *std::move(twin));
      slot.check = std::move(check);
    }
  }

  // An ensemble measures the drift, but only a run by itself can tell whether that shows a fault.
  bool IsInDoubt(const SweepPoint& point) const {
    const double explained =
        static_cast<double>(point.steps) * starter_.options.tolerance.value_or(0);
    return point.outcome <= Outcome::kStopped &&
           point.drifts[0] > std::max(kDriftInDoubt, explained);
  }

  bool StartAgainAlone(Slot& slot, int64_t& work) {
    auto follower = starter_.Start<Follower>(slot.index, work);
    if (!follower.ok()) return false;
    slot = {slot.index, *std::move(follower)};
    slot.join_at = kNever;
    return true;
  }

  void StepInLanes(int64_t& work) {
    const unsigned due = ensemble_->Advance(work);
    for (int lane = 0; lane < slots_.size(); ++lane) {
      Slot& slot = slots_[lane];
      if ((due >> lane) % 2 == 0 || !slot.lent || !slot.follower) continue;
      ensemble_->Release(lane, *slot.lent);
      slot.follower->TakeBack(*slot.lent);
      const bool brief = slot.lent->steps - slot.join_at < kBriefStay;
      slot.steps_alone = brief ? 4 * slot.steps_alone : kStepsAlone;
      slot.join_at = slot.lent->steps + slot.steps_alone;
      slot.lent.reset();
    }
  }

  const PointStarter starter_;
  const std::unique_ptr<Ensemble> ensemble_;
  std::vector<Slot> slots_;
  bool exhausted_ = false;
};

// A sweep reports no events, and the search for them is costly.
absl::StatusOr<std::shared_ptr<const System>> WithoutEvents(std::shared_ptr<const System> system) {
  if (system->model().events.empty()) return system;
  Model model = system->model();
  model.events.clear();
  return System::Compile(std::move(model));
}

}  // namespace

Sweep::Sweep(std::shared_ptr<const System> system, Grid grid, const SweepOptions& options)
    : system_(std::move(system)),
      grid_(std::move(grid)),
      options_(options.run),
      lyapunov_(options.lyapunov),
      checks_round_off_(options.checks_round_off),
      columns_(ColumnsOf(system_->model(), grid_.base())),
      drift_names_{"energy"} {
  options_.frame_interval.reset();
  for (const NamedFormula& invariant : system_->model().invariants) {
    drift_names_.push_back(invariant.name);
  }
}

absl::StatusOr<std::shared_ptr<const Sweep>> Sweep::Plan(std::shared_ptr<const System> system,
                                                         const SweepOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(system, WithoutEvents(std::move(system)));
  ATWOOD_ASSIGN_OR_RETURN(Grid grid, Grid::Make(system->model(), options.preset, options.settings,
                                                options.axes, kMaxSweepPoints));
  std::shared_ptr<Sweep> sweep(new Sweep(system, std::move(grid), options));
  ATWOOD_ASSIGN_OR_RETURN(const atwood::Plan plan,
                          MakePlan(sweep->options_, sweep->grid_.base().duration));
  ATWOOD_RETURN_IF_ERROR(CheckMethod(plan, system->model()));
  if (options.lyapunov && plan.end_time == 0) {
    return BadInput({}, "a Lyapunov exponent needs an end time greater than zero");
  }
  sweep->notices_ = plan.notices;
  // What is said of the first point, such as that a constraint has a corner, mostly holds for all.
  int64_t work = 0;
  if (const auto first =
          PointStarter{system, sweep->grid_, sweep->options_}.Start<Follower>(0, work);
      first.ok()) {
    const std::vector<std::string>& notices = first->run().plan().notices;
    for (size_t i = plan.notices.size(); i < notices.size(); ++i) {
      sweep->notices_.push_back("at the first point, " + notices[i]);
    }
  }
  return sweep;
}

std::unique_ptr<Sweep::Worker> Sweep::NewWorker() const {
  PointStarter starter{system_, grid_, options_, checks_round_off_ ? &columns_ : nullptr};
  if (lyapunov_) return std::make_unique<LyapunovWorker>(std::move(starter));
  return std::make_unique<RunWorker>(std::move(starter));
}

}  // namespace atwood
