// Brings a start back onto the constraints after some of its values have been changed by hand.
//
// The coordinates, and then the rates, move as little as they must, by the Levenberg-Marquardt
// method on the constraints' residuals. If only coordinates were changed, the rates are carried
// along from the old place to the new: they turn with the constraints and keep their size, so a
// sleigh that is turned round still has its speed.

#ifndef ATWOOD_CORE_DRAWING_ADJUSTMENT_H_
#define ATWOOD_CORE_DRAWING_ADJUSTMENT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/model/values.h"

namespace atwood {

// `after.GivenStart()`, with other numbers where the constraints need them. The initial values
// named in `held` stay if the rest can follow; if not, they give way one by one, from the last. The
// work is bounded, and a start that cannot be mended comes back as it is, for a run to say what is
// wrong.
absl::StatusOr<std::vector<Quantity>> AdjustStart(const Model& model, const Values& before,
                                                  const Values& after,
                                                  absl::Span<const std::string> held = {});

}  // namespace atwood

#endif  // ATWOOD_CORE_DRAWING_ADJUSTMENT_H_
