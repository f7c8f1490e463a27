// Refuses a rigid body that no distribution of mass could make.

#ifndef ATWOOD_CORE_MODEL_INERTIA_CHECK_H_
#define ATWOOD_CORE_MODEL_INERTIA_CHECK_H_

#include "absl/status/status.h"
#include "core/model/model.h"
#include "core/model/values.h"

namespace atwood {

// At the start that `values` give, no mass or moment may be negative, and no moment may exceed the
// sum of the other two by more than typing three digits could explain.
absl::Status CheckInertias(const Model& model, const Values& values);

}  // namespace atwood

#endif  // ATWOOD_CORE_MODEL_INERTIA_CHECK_H_
