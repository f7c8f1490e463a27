// The surface of a Poincaré section, as the only event of a system.

#ifndef ATWOOD_CORE_ANALYSIS_SECTION_SECTION_SURFACE_H_
#define ATWOOD_CORE_ANALYSIS_SECTION_SECTION_SURFACE_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/analysis/section/section.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"

namespace atwood::section_internal {

struct CompiledSurface {
  // Whether the event at which the columns were `row` is a crossing of the section.
  bool Counts(absl::Span<const double> row) const;

  std::shared_ptr<const System> system;
  SectionSurface description;
  // Set for a surface θ = θ₀ that comes again at every turn. The event is then sin(θ - θ₀) = 0,
  // which rises with θ at every turn alike, but is also met half a turn away.
  struct Angle {
    int column;
    double value;
  };
  std::optional<Angle> angle;
};

// Reads or chooses the surface as `options` ask, for a model with the values of `rules`. With no
// direction, an event that is named keeps its own, and any other surface is rising. A fault gives
// INVALID_ARGUMENT with a Diagnostic.
absl::StatusOr<CompiledSurface> CompileSurface(std::shared_ptr<const System> system,
                                               const ValueRules& rules,
                                               const SectionOptions& options);

}  // namespace atwood::section_internal

#endif  // ATWOOD_CORE_ANALYSIS_SECTION_SECTION_SURFACE_H_
