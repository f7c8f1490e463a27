#include "server/grpc/wire.h"

#include <optional>
#include <type_traits>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/call/status.h"
#include "server/quota/refusal.h"

namespace atwood::server::grpc_internal {

bool IsCompressed(const grpc::ByteBuffer& buffer) {
  // Only the C struct tells, and a ByteBuffer is nothing but a pointer to that.
  static_assert(std::is_standard_layout_v<grpc::ByteBuffer> &&
                sizeof(grpc::ByteBuffer) == sizeof(void*));
  const grpc_byte_buffer* const raw = *reinterpret_cast<grpc_byte_buffer* const*>(&buffer);
  return raw != nullptr && raw->data.raw.compression != GRPC_COMPRESS_NONE;
}

std::string Drain(grpc::ByteBuffer& buffer) {
  std::vector<grpc::Slice> slices;
  std::string bytes;
  if (!buffer.Dump(&slices).ok()) return bytes;
  bytes.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) bytes.append(slice.begin(), slice.end());
  buffer.Clear();
  return bytes;
}

grpc::ByteBuffer BufferOf(const google::protobuf::Message& message) {
  grpc_slice bytes = grpc_slice_malloc(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(GRPC_SLICE_START_PTR(bytes));
  const grpc::Slice slice(bytes, grpc::Slice::STEAL_REF);
  return {&slice, 1};
}

grpc::Status Conclusion(const absl::Status& status, grpc::CallbackServerContext& context) {
  if (const std::optional<absl::Duration> delay = RetryDelayOf(status)) {
    // For clients that leave retrying to gRPC.
    context.AddTrailingMetadata("grpc-retry-pushback-ms",
                                absl::StrCat(absl::ToInt64Milliseconds(*delay)));
  }
  const WireStatus wire = ToWire(status);
  return {static_cast<grpc::StatusCode>(status.code()), wire.message, wire.details};
}

}  // namespace atwood::server::grpc_internal
