// Serves routes through gRPC's callback API.

#ifndef ATWOOD_SERVER_GRPC_SERVICE_H_
#define ATWOOD_SERVER_GRPC_SERVICE_H_

#include <functional>
#include <list>
#include <map>
#include <string>

#include "grpcpp/impl/service_type.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/server_callback.h"
#include "server/call/backend.h"
#include "server/call/routes.h"

namespace atwood::server::grpc_internal {

using BytesReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// Registers its methods as generated code does, but all as two-way streams of bytes.
class RoutedService final : public grpc::Service {
 public:
  // Both must outlive the service.
  void Add(const Route& route, Backend& backend);
  void Add(std::string path, std::function<BytesReactor*(grpc::CallbackServerContext*)> start);

 private:
  std::list<std::string> paths_;  // gRPC keeps pointers into them.
};

using Services = std::map<std::string, RoutedService>;  // By full name.

}  // namespace atwood::server::grpc_internal

#endif  // ATWOOD_SERVER_GRPC_SERVICE_H_
