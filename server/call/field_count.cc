#include "server/call/field_count.h"

#include <cstdint>

#include "base/diagnostic.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/wire_format_lite.h"
#include "server/call/routes.h"

namespace atwood::server::call_internal {
namespace {

// Above the limit on submissions, so that a class is mostly refused in its own words.
constexpr int kMaxFieldsOfMessage = 100'000;
// As many as a small request can hold.
constexpr int kMaxFieldsOfRequest = kSmallRequestBytes / 2;

// Reads one message, and takes its fields from `allowance`. No type of request contains itself.
bool FieldsFit(google::protobuf::io::CodedInputStream& input,
               const google::protobuf::Descriptor& type, int& allowance) {
  using Wire = google::protobuf::internal::WireFormatLite;
  for (int fields = 0; fields <= kMaxFieldsOfMessage && allowance-- > 0; ++fields) {
    const uint32_t tag = input.ReadTag();
    if (tag == 0) return true;
    const auto* field = type.FindFieldByNumber(Wire::GetTagFieldNumber(tag));
    if (field == nullptr || field->message_type() == nullptr ||
        Wire::GetTagWireType(tag) != Wire::WIRETYPE_LENGTH_DELIMITED) {
      if (!Wire::SkipField(&input, tag)) return true;
      continue;
    }
    const auto outer = input.ReadLengthAndPushLimit();
    if (!FieldsFit(input, *field->message_type(), allowance)) return false;
    input.PopLimit(outer);
  }
  return false;
}

}  // namespace

absl::Status CheckFieldCount(absl::string_view request, const google::protobuf::Descriptor& type) {
  if (request.size() <= kSmallRequestBytes) return absl::OkStatus();
  google::protobuf::io::CodedInputStream input(reinterpret_cast<const uint8_t*>(request.data()),
                                               static_cast<int>(request.size()));
  if (int allowance = kMaxFieldsOfRequest; FieldsFit(input, type, allowance)) {
    return absl::OkStatus();
  }
  return BadInput({}, "the request has too many submissions or other fields",
                  "send them in several requests");
}

}  // namespace atwood::server::call_internal
