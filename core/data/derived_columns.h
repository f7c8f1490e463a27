// Tells the columns that lab software works out from others, which are no further measurements.

#ifndef ATWOOD_CORE_DATA_DERIVED_COLUMNS_H_
#define ATWOOD_CORE_DATA_DERIVED_COLUMNS_H_

#include "core/data/measurements.h"

namespace atwood::data_internal {

// Whether `rate` is a mean of centred differences of `position` over up to seven rows, noise and
// all.
bool IsDifferenceOf(const MeasuredSeries& rate, const MeasuredSeries& position);

// Whether the `sigmas` of `series` are rather its steps, its rate or its distance from its start.
bool SigmasAreChanges(const MeasuredSeries& series);

}  // namespace atwood::data_internal

#endif  // ATWOOD_CORE_DATA_DERIVED_COLUMNS_H_
