// The gRPC port: all routes, with health checks and reflection.

#ifndef ATWOOD_SERVER_GRPC_GRPC_PORT_H_
#define ATWOOD_SERVER_GRPC_GRPC_PORT_H_

#include <memory>

#include "absl/status/statusor.h"
#include "server/call/backend.h"
#include "server/net/listener.h"

namespace atwood::server {

class GrpcPort : public Listener {
 public:
  // Listens at the backend's `listen` address, and returns once calls are being accepted. `backend`
  // must outlive the result.
  static absl::StatusOr<std::unique_ptr<GrpcPort>> Start(Backend& backend);
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_GRPC_GRPC_PORT_H_
