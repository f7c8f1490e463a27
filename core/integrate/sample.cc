#include "core/integrate/sample.h"

#include <algorithm>
#include <utility>

#include "core/integrate/engine.h"
#include "core/integrate/run.h"

namespace atwood {

absl::StatusOr<Sampled> Sample(std::shared_ptr<const System> system, const Values& values,
                               const Sampling& sampling,
                               absl::FunctionRef<bool(const Batch&, int64_t work)> take) {
  constexpr size_t kLargestBatch = 128;
  // The checks of the start run no routine, so nothing else counts them.
  constexpr int64_t kWorkOfStart = kWorkPerMillisecond / 100;
  const absl::Span<const double> times = sampling.times;
  const RunOptions options{.end_time = times.back()};
  ATWOOD_ASSIGN_OR_RETURN(Plan plan, MakePlan(options, values.duration));
  ATWOOD_ASSIGN_OR_RETURN(const Start start, ExamineStart(*system, values, times.front()));
  const auto engine = std::make_unique<integrate_internal::Engine>(std::move(system), values, start,
                                                                   std::move(plan));
  engine->ListFrames(times);
  if (sampling.passes_stops) engine->PassStops();
  if (Path* const path = sampling.path) {
    path->start = start;
    path->legs.clear();
    path->stages.clear();
    path->modes.clear();
    path->complete = false;
    engine->trajectory().Trace(*path);
  }
  Batch batch = engine->NewBatch(static_cast<int>(std::min(times.size() + 1, kLargestBatch)));
  for (int64_t work = kWorkOfStart;; work = 0) {
    batch.Clear();
    work += engine->Advance(kWorkPerMillisecond, batch);
    if (!take(batch, work)) return absl::CancelledError("the run was abandoned");
    if (const std::optional<Ending>& ending = engine->ending()) {
      return Sampled{*ending, engine->passed_stop()};
    }
  }
}

}  // namespace atwood
