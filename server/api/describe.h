// The calls that answer questions about models. They compute, so run them on a worker.

#ifndef ATWOOD_SERVER_API_DESCRIBE_H_
#define ATWOOD_SERVER_API_DESCRIBE_H_

#include "absl/status/statusor.h"
#include "atwood/v1/simulation.pb.h"
#include "server/api/systems.h"

namespace atwood::server {

absl::StatusOr<v1::ListModelsResponse> ListModels(Systems& systems);

absl::StatusOr<v1::DescribeModelResponse> DescribeModel(Systems& systems,
                                                        const v1::DescribeModelRequest& request);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_API_DESCRIBE_H_
