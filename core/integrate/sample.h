// A run whose frames are at listed times, and which may begin at any time. Fits are made of these.

#ifndef ATWOOD_CORE_INTEGRATE_SAMPLE_H_
#define ATWOOD_CORE_INTEGRATE_SAMPLE_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/integrate/state/results.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"

namespace atwood {

struct Path;

struct Sampling {
  // At least one, rising and not negative. The initial values hold at the first.
  absl::Span<const double> times;
  bool passes_stops = false;  // Whether the motion goes on through the model's stops.
  Path* path = nullptr;       // If set, it is given the run's steps.
};

struct Sampled {
  Ending ending;
  std::optional<Ending> passed_stop;  // The first.
};

// Integrates by the method `auto`, to round-off, and gives `take` each batch with the work that it
// cost, which is at most about a millisecond's. There is a frame for each time, but those within a
// rounding of the last share one. Fails as Run::Start does, or with CANCELLED if `take` returns
// false.
absl::StatusOr<Sampled> Sample(std::shared_ptr<const System> system, const Values& values,
                               const Sampling& sampling,
                               absl::FunctionRef<bool(const Batch&, int64_t work)> take);

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_SAMPLE_H_
