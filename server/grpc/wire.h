// Between gRPC's types and ours.

#ifndef ATWOOD_SERVER_GRPC_WIRE_H_
#define ATWOOD_SERVER_GRPC_WIRE_H_

#include <string>

#include "absl/status/status.h"
#include "google/protobuf/message.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/byte_buffer.h"

namespace atwood::server::grpc_internal {

// Whether a message came compressed. The port leaves it so, since gRPC would unpack any amount.
bool IsCompressed(const grpc::ByteBuffer& buffer);
// Leaves `buffer` empty.
std::string Drain(grpc::ByteBuffer& buffer);
grpc::ByteBuffer BufferOf(const google::protobuf::Message& message);
// The status with which to finish a call. Any delay is also put in its trailers.
grpc::Status Conclusion(const absl::Status& status, grpc::CallbackServerContext& context);

}  // namespace atwood::server::grpc_internal

#endif  // ATWOOD_SERVER_GRPC_WIRE_H_
