#include "core/integrate/follower.h"

#include <utility>

namespace atwood {

Follower::Follower(Run run) : run_(std::move(run)), batch_(run_.NewBatch(1)) {}

absl::StatusOr<Follower> Follower::Start(std::shared_ptr<const System> system, const Values& values,
                                         const RunOptions& options) {
  ATWOOD_ASSIGN_OR_RETURN(Run run, Run::Start(std::move(system), values, options));
  Follower follower(std::move(run));
  int64_t work = kWorkPerMillisecond;
  while (follower.AdvanceTo(0, work) == Progress::kOnTheWay) continue;
  return follower;
}

Follower::Progress Follower::AdvanceTo(double time, int64_t& work) {
  if (ended_) return Progress::kEnded;
  run_.SetNextFrame(time);
  do {
    batch_.Clear();
    work -= run_.Advance(work, batch_);
  } while (work > 0 && batch_.frames.rows() == 0 && !run_.finished() && !run_.Paused());

  ended_ = run_.finished();
  const bool cut_short = ended_ && run_.WriteFailure(batch_.frames);
  if (batch_.frames.rows() > 0) {
    row_.assign(batch_.frames.row(0).begin(), batch_.frames.row(0).end());
  } else if (cut_short) {
    row_.clear();
  }
  return ended_                      ? Progress::kEnded
         : batch_.frames.rows() == 0 ? Progress::kOnTheWay
                                     : Progress::kThere;
}

Follower::Progress Follower::AdvanceToStep(int64_t steps, int64_t& work) {
  run_.PauseAt(steps);
  const Progress progress = AdvanceTo(run_.plan().end_time, work);
  return progress == Progress::kOnTheWay && run_.Paused() ? Progress::kThere : progress;
}

}  // namespace atwood
