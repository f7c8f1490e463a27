// The handlers of AnalysisService that take tables of measurements. They run on workers.

#ifndef ATWOOD_SERVER_FIT_CALLS_H_
#define ATWOOD_SERVER_FIT_CALLS_H_

#include <memory>

#include "absl/status/statusor.h"
#include "atwood/v1/fit.pb.h"
#include "server/work/source.h"

namespace atwood::server {

absl::StatusOr<v1::ReadTableResponse> ReadTable(const v1::ReadTableRequest& request,
                                                const CallContext& context);
std::unique_ptr<Source> Fit(const v1::FitRequest& request, const CallContext& context);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_FIT_CALLS_H_
