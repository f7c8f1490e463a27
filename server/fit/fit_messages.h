// A fit's problem, progress and result as messages of the API.

#ifndef ATWOOD_SERVER_FIT_FIT_MESSAGES_H_
#define ATWOOD_SERVER_FIT_FIT_MESSAGES_H_

#include "absl/types/span.h"
#include "atwood/v1/fit.pb.h"
#include "core/analysis/fit/fit.h"
#include "core/model/columns.h"

namespace atwood::server::fit_internal {

// `columns` are those of a run of the problem's model.
v1::FitHeader HeaderOf(const FitProblem& problem, absl::Span<const Column> columns,
                       bool with_numbers);

// These two leave out the curves.
v1::FitProgress ProgressOf(const FitProgress& progress);
v1::FitResult ResultOf(const FitProblem& problem, const FitResult& result, bool with_residuals);

// Appends the motion so far, and returns the number of its points.
int WriteCurves(const atwood::Fit& fit, google::protobuf::RepeatedPtrField<v1::FitCurve>& curves);

}  // namespace atwood::server::fit_internal

#endif  // ATWOOD_SERVER_FIT_FIT_MESSAGES_H_
