// Poincaré sections: the states at which the motion crosses a surface, from starts of one energy,
// or those at each period of a drive.

#ifndef ATWOOD_CORE_ANALYSIS_SECTION_SECTION_H_
#define ATWOOD_CORE_ANALYSIS_SECTION_SECTION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/sweep/grid.h"
#include "core/integrate/run.h"

namespace atwood {

inline constexpr int kMaxSectionStarts = 4096;

// As in TraceSectionRequest, of the API.
struct SectionOptions {
  std::string preset;
  std::vector<Setting> settings;
  std::string surface;
  std::optional<Direction> direction;
  std::optional<int64_t> max_crossings;
  std::string energy;
  std::optional<int> starts;
  std::vector<AxisRequest> axes;
  std::string adjust;
  RunOptions run;  // Its frame interval is not used.
  bool choose_surface = false;
  bool stroboscopic = false;
  std::string period;
  std::optional<bool> wrap_angles;
};

// As in SectionHeader, of the API.
struct SectionSurface {
  std::string text;
  Direction direction = Direction::kBoth;
  std::optional<double> period;
  std::vector<int> wrapped_columns;
};

struct Crossings {
  int start = 0;
  Table values;  // A row for each crossing, one value for each column.
};

struct Orbit {
  int start = 0;
  std::vector<double> initial_values;  // The coordinates and their rates; empty after a bad start.
  Outcome outcome = Outcome::kCompleted;
  std::string stop, reason;
  double end_time = 0;
  int64_t crossings = 0;
  double energy_drift = 0;
  int64_t steps = 0;
};

struct SectionFinds {
  std::vector<Crossings> crossings;
  std::vector<Orbit> orbits;
};

// Immutable, so workers on any threads can share one. What a start gives depends on neither the
// workers nor the slices.
class Section {
 public:
  // A fault gives INVALID_ARGUMENT with a Diagnostic, as does an energy that no start can have.
  static absl::StatusOr<std::shared_ptr<const Section>> Plan(
      const std::shared_ptr<const System>& system, const SectionOptions& options);
  virtual ~Section() = default;

  virtual const std::vector<Column>& columns() const = 0;
  virtual const SectionSurface& surface() const = 0;
  virtual double energy() const = 0;
  virtual int starts() const = 0;
  virtual const std::vector<Axis>& axes() const = 0;
  virtual const std::vector<std::string>& notices() const = 0;

  // Each call of Advance appends some 64 kB at most.
  using Worker = PointWorker<SectionFinds>;
  // This section must outlive it.
  virtual std::unique_ptr<Worker> NewWorker() const = 0;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_SECTION_SECTION_H_
