// gRPC's standard services, which need no token: health checks and reflection. The library's own
// cannot refuse a call, and so could have no quotas.

#ifndef ATWOOD_SERVER_GRPC_TOKENLESS_H_
#define ATWOOD_SERVER_GRPC_TOKENLESS_H_

#include "grpcpp/generic/generic_stub.h"
#include "server/call/backend.h"
#include "server/grpc/service.h"

namespace atwood::server::grpc_internal {

// The arguments must outlive the results.
void AddHealth(Backend& backend, Services& services);
// Passes each question that the quotas admit on to `library`, which has the library's reflection.
void AddReflection(Backend& backend, grpc::GenericStub& library, Services& services);

}  // namespace atwood::server::grpc_internal

#endif  // ATWOOD_SERVER_GRPC_TOKENLESS_H_
