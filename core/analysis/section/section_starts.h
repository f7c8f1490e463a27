// The starts of a Poincaré section, which all have one energy. They are the model's own start, the
// points of a grid, or a given number that are spread over the accessible states.

#ifndef ATWOOD_CORE_ANALYSIS_SECTION_SECTION_STARTS_H_
#define ATWOOD_CORE_ANALYSIS_SECTION_SECTION_STARTS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/section/energy_shell.h"
#include "core/analysis/section/section.h"
#include "core/analysis/section/start_spread.h"
#include "core/analysis/sweep/grid.h"

namespace atwood::section_internal {

// A start is worked out when it is asked for, and depends on its number alone. Not thread-safe, but
// copies are independent.
class SectionStarts {
 public:
  // The only event of `system` is the surface, and `rules` are those of `options`. A fault gives
  // INVALID_ARGUMENT with a Diagnostic, as does an energy that no start can have. The grid of a
  // stroboscopic section is taken as it is, unless an energy or a rate to adjust is given.
  static absl::StatusOr<SectionStarts> Make(const std::shared_ptr<const System>& system,
                                            const ValueRules& rules, const SectionOptions& options,
                                            bool stroboscopic);

  int size() const { return size_; }
  double energy() const { return shell_.energy(); }
  const std::vector<Axis>& axes() const { return axes_; }
  const std::vector<std::string>& notices() const { return notices_; }

  // Adds to `work` what it cost. A failure says why that start cannot be had.
  absl::StatusOr<Values> At(int index, int64_t& work);

 private:
  // A start with the energy, or why there is none and the least energy that there could be.
  struct Candidate {
    absl::StatusOr<Values> values;
    std::optional<double> least;
  };

  SectionStarts(const System& system, Values values, const Start& start, double energy);

  absl::Status ReadAxes(const Model& model, const ValueRules& rules, const SectionOptions& options);
  absl::Status ReadAdjust(const ValueRules& rules, const std::string& name);
  absl::Status Spread(const std::shared_ptr<const System>& system, std::optional<double> least);
  absl::Status CheckGrid();

  // A point of the grid before it is given the energy, or with no grid the model's own start.
  absl::StatusOr<Values> Given(int index) const;
  // The model's own start, or a point of the grid.
  Candidate WithEnergy(int index);
  std::optional<RateLine> LineThrough(const Point& positions, const Point& rates);
  absl::Status Unreachable(double least, std::string fix) const;

  int n_;
  Values values_;
  Start start_;
  EnergyShell shell_;
  int size_ = 1;
  std::optional<int> adjusted_;  // Rates are numbered as in StandInRates.
  std::optional<Grid> grid_;
  std::vector<Axis> axes_;
  std::vector<int> varied_;  // The axes, among the initial values.
  std::vector<int> fixed_positions_, fixed_rates_;
  std::optional<StartSpread> spread_;
  bool shares_energy_ = true;
  bool spread_holds_contacts_ = true;
  std::vector<std::string> notices_;
};

}  // namespace atwood::section_internal

#endif  // ATWOOD_CORE_ANALYSIS_SECTION_SECTION_STARTS_H_
