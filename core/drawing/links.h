// The rods and strings that a model's particles and constraints imply, for a model with no drawing.

#ifndef ATWOOD_CORE_DRAWING_LINKS_H_
#define ATWOOD_CORE_DRAWING_LINKS_H_

#include <vector>

#include "absl/types/span.h"
#include "core/model/values.h"

namespace atwood::drawing_internal {

// A rod joins two of `particles`, or one and a support, whose distance cannot change. An
// inequality that keeps a distance short is a string. A support is the origin, or another point
// that the formulas show a particle to go round, and it gets a pivot if anything hangs from it.
// `graph` is a copy of the model's.
std::vector<Shape> FindLinks(const Model& model, const Values& values,
                             absl::Span<const Particle> particles, Graph& graph);

}  // namespace atwood::drawing_internal

#endif  // ATWOOD_CORE_DRAWING_LINKS_H_
