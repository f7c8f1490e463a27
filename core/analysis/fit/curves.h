// A motion's predictions as lines to draw.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_CURVES_H_
#define ATWOOD_CORE_ANALYSIS_FIT_CURVES_H_

#include <vector>

#include "core/analysis/fit/motion.h"
#include "core/analysis/fit/problem/fit_result.h"

namespace atwood::fit_internal {

// For each series, the predictions that the motion's flights have, thinned to a few thousand.
std::vector<FitCurve> CurvesAtRows(const Flights& flights, const Motion& motion);

// Where rows are too far apart to be joined by lines, the motion is run again at closer times.
// Empty if there is no need, or it cannot be.
std::vector<FitCurve> CurvesBetweenRows(Flights& flights, const Motion& motion);

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_CURVES_H_
