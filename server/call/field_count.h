// Guards the parser against a large request of very many small fields, which would grow fortyfold.

#ifndef ATWOOD_SERVER_CALL_FIELD_COUNT_H_
#define ATWOOD_SERVER_CALL_FIELD_COUNT_H_

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "google/protobuf/descriptor.h"

namespace atwood::server::call_internal {

// Counts the fields of the serialised `request` at every depth, and refuses too many. Any other
// fault is the parser's to report.
absl::Status CheckFieldCount(absl::string_view request, const google::protobuf::Descriptor& type);

}  // namespace atwood::server::call_internal

#endif  // ATWOOD_SERVER_CALL_FIELD_COUNT_H_
