// The services of atwood.v1, on gRPC's callback API.

#ifndef ATWOOD_SERVER_RPC_SERVICE_H_
#define ATWOOD_SERVER_RPC_SERVICE_H_

#include <memory>

#include "server/rpc/backend.h"

namespace grpc {
class Service;
}  // namespace grpc

namespace atwood::server {

// `backend` must outlive the service.
std::unique_ptr<grpc::Service> NewSimulationService(Backend& backend);
std::unique_ptr<grpc::Service> NewAnalysisService(Backend& backend);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_RPC_SERVICE_H_
