// The state of rest or the steady motion that is nearest to a start, and its modes, for a model
// whose coordinates are all real freedoms and whose state is q and q'.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_BALANCE_H_
#define ATWOOD_CORE_ANALYSIS_MODES_BALANCE_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/modes/dry_friction.h"
#include "core/analysis/modes/equilibrium.h"
#include "core/analysis/modes/modes.h"
#include "core/analysis/modes/statics.h"

namespace atwood::modes_internal {

class Balance {
 public:
  // `model` must outlive the result. `closed` lists the inequalities that are closed at `start`.
  // Refuses what CheckAutonomous and FindEquilibrium do.
  static absl::StatusOr<std::unique_ptr<Balance>> Find(const Model& model,
                                                       absl::Span<const double> parameters,
                                                       const Instant& start,
                                                       const std::vector<int>& closed,
                                                       double duration);
  // Use Find.
  explicit Balance(const Model& model) : friction_(model) {}

  const Equilibrium& equilibrium() const { return equilibrium_; }
  const Statics& statics() const { return *statics_; }

  // `state` names the coordinates and their rates. `moving` says whether the user's start has any
  // rate. `notices` come before its own.
  absl::StatusOr<Modes> Report(std::vector<Quantity> state, bool moving,
                               std::vector<std::string> notices);

 private:
  const DryFriction friction_;
  std::optional<Linearisation> equations_;
  std::optional<Statics> statics_;
  Equilibrium equilibrium_;
};

// The parts of a report that every kind of model shares.

// Whether the coordinates in `cyclic` are so at `instant` too. A force of short range may not have
// reached the start.
bool StillCyclic(Linearisation& equations, const std::vector<int>& cyclic, const Instant& instant);
// Refuses one that is not finite.
absl::StatusOr<double> EnergyAt(Linearisation& equations, const Instant& instant);
std::string SteadyMotionNotice(const Model& model, const std::vector<int>& cyclic);
void NoteStopsAndCorners(Linearisation& equations, const Instant& instant,
                         std::vector<std::string>& notices);
// Tells of the well at `position`, if `modes` are unstable.
void NoteDownhill(const std::string& position, Modes& modes);
Stability StabilityOf(const std::vector<Mode>& modes);
// Where every coordinate is cyclic, there is nothing to report but that each is free.
std::vector<Mode> FreeModes(int size);

}  // namespace atwood::modes_internal

#endif  // ATWOOD_CORE_ANALYSIS_MODES_BALANCE_H_
