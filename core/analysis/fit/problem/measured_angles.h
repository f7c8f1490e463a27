// Angles as lab software writes them: in degrees with no unit, and kept within one turn.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_MEASURED_ANGLES_H_
#define ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_MEASURED_ANGLES_H_

#include "core/data/measurements.h"
#include "core/model/values.h"

namespace atwood::problem_internal {

// Whether the initial value `coordinate` is an angle: by its unit or, with none, by its name.
bool IsAngle(const Quantity& coordinate);

// Converts and unwraps the measurements of the coordinate `start`, with notes on what was done.
// `angle` and `rate` are series of `table`, and `rate` may be null.
void MendAngle(const Quantity& start, MeasuredSeries& angle, MeasuredSeries* rate,
               MeasuredTable& table);

}  // namespace atwood::problem_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_MEASURED_ANGLES_H_
