// Starts that are spread evenly over the accessible states of one energy.
//
// Where the surface depends on the positions alone, they lie on it and cross it the way that
// counts, so that every orbit shows in the section. Their momenta along the surface then fill a
// ball evenly, as the points of a chaotic orbit do.

#ifndef ATWOOD_CORE_ANALYSIS_SECTION_START_SPREAD_H_
#define ATWOOD_CORE_ANALYSIS_SECTION_START_SPREAD_H_

#include <memory>
#include <optional>

#include "core/analysis/section/accessible_region.h"
#include "core/analysis/section/energy_shell.h"
#include "core/model/values.h"

namespace atwood::section_internal {

// `values` with another initial state.
Values WithState(Values values, const Point& positions, const Point& rates);

// Rates are numbered as in StandInRates.
const Quantity& GivenRate(const Values& values, int index);

// Immutable. Every method must be given the same shell, or a copy of it.
class StartSpread {
 public:
  // The shell's energy must be enough for `origin`. Rate `signed_rate`, if any, keeps the sign that
  // it has in `values`, or is positive.
  StartSpread(std::shared_ptr<const System> system, Values values, EnergyShell& shell,
              const Point& origin, std::optional<int> signed_rate);

  const AccessibleRegion& region() const { return region_; }
  // Depends on `index` alone. Nothing if, with bounded work, no state was found that can be run.
  std::optional<Values> At(EnergyShell& shell, int index) const;

 private:
  // The state at `positions` whose heading is given by `shares`, from 0 to 1.
  std::optional<Values> Launch(EnergyShell& shell, const Point& positions,
                               absl::Span<const double> shares) const;
  bool CanRun(const Values& values) const;

  std::shared_ptr<const System> system_;
  Values values_;
  std::optional<int> signed_rate_;
  AccessibleRegion region_;
  bool on_surface_ = false;
};

// What Run::Start costs, roughly, as a Run counts work.
int64_t StartingWork(const System& system);

}  // namespace atwood::section_internal

#endif  // ATWOOD_CORE_ANALYSIS_SECTION_START_SPREAD_H_
