// Finds the vectors of a model's particles that do not line up. A component that is left out is 0,
// so `position: [y]` lies along the first axis and does not feel `gravity: [0, -g]`.

#ifndef ATWOOD_CORE_MODEL_READER_COMPONENT_CHECK_H_
#define ATWOOD_CORE_MODEL_READER_COMPONENT_CHECK_H_

#include <vector>

#include "absl/status/status.h"
#include "core/model/model.h"

namespace atwood::reader_internal {

// Refuses a model in which a short vector takes away a particle's weight or its whole `force`,
// unless the particle is plainly meant to move on the level, as a cart at `[x]` is.
absl::Status CheckComponents(const Model& model);

// Names each particle that has no weight for that reason, where that may be meant.
std::vector<Diagnostic> NoticesOnComponents(const Model& model);

}  // namespace atwood::reader_internal

#endif  // ATWOOD_CORE_MODEL_READER_COMPONENT_CHECK_H_
