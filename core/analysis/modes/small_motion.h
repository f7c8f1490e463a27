// The modes about an equilibrium: the equations are reduced to the freedoms that the constraints
// and the conserved momenta leave, solved, and brought back to the model's coordinates.

#ifndef ATWOOD_CORE_ANALYSIS_MODES_SMALL_MOTION_H_
#define ATWOOD_CORE_ANALYSIS_MODES_SMALL_MOTION_H_

#include <complex>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/modes/equilibrium.h"
#include "core/analysis/modes/modes.h"
#include "core/analysis/modes/statics.h"
#include "core/analysis/modes/vibration/vibration.h"

namespace atwood::modes_internal {

// In the order of the API, and adds to `notices`. Refuses an equilibrium at which the equations
// have no finite derivative, or at which a force acts on something with no inertia.
absl::StatusOr<std::vector<Mode>> ModesAbout(Statics& statics, const Equilibrium& equilibrium,
                                             std::vector<std::string>& notices);

// Weighted. Its round-off includes what the uncertainty of the equilibrium adds.
EstimateMatrix DerivativeAt(Statics& statics, Linearisation::Derivative derivative,
                            const Equilibrium& equilibrium);

// The motion x exp(exponent t), where `weighted` is x times `weights`, and is not zero.
Mode ModeOf(std::complex<double> exponent, const std::vector<std::complex<double>>& weighted,
            const std::vector<double>& weights);

// The `modes` that were made of `vibrations`, in the order of the API. Adds to `notices`. Refuses
// if there are no vibrations, or a mode is not finite.
absl::StatusOr<std::vector<Mode>> InOrder(const Model& model, const Equilibrium& equilibrium,
                                          const std::optional<std::vector<Vibration>>& vibrations,
                                          std::vector<Mode> modes,
                                          std::vector<std::string>& notices);

// The refusal of an equilibrium, at the line of `q`.
absl::Status NoModes(const Model& model, const Equilibrium& equilibrium, const Coordinate& q,
                     absl::string_view cause, std::string fix);

// "`r` = 0.5, `theta` = 0", cut short if there are many.
std::string DescribePosition(const Model& model, const Instant& instant);

}  // namespace atwood::modes_internal

#endif  // ATWOOD_CORE_ANALYSIS_MODES_SMALL_MOTION_H_
