// A system that only moves, for the runs that accompany another.

#ifndef ATWOOD_CORE_ANALYSIS_BARE_SYSTEM_H_
#define ATWOOD_CORE_ANALYSIS_BARE_SYSTEM_H_

#include <memory>
#include <utility>

#include "absl/status/statusor.h"
#include "core/mechanics/system.h"

namespace atwood {

// The same equations without stops, events, outputs and invariants, so that nothing but the motion
// itself can end a run or cost time. It is compiled anew if there are any to leave out.
inline absl::StatusOr<std::shared_ptr<const System>> BareSystem(
    std::shared_ptr<const System> system) {
  const Model& full = system->model();
  if (full.stops.empty() && full.events.empty() && full.outputs.empty() && full.invariants.empty())
    return system;
  Model model = full;
  model.stops.clear();
  model.events.clear();
  model.outputs.clear();
  model.invariants.clear();
  return System::Compile(std::move(model));
}

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_BARE_SYSTEM_H_
