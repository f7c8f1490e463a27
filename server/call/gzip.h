// Unpacks compressed requests.

#ifndef ATWOOD_SERVER_CALL_GZIP_H_
#define ATWOOD_SERVER_CALL_GZIP_H_

#include <cstddef>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace atwood::server {

// Takes gzip, or zlib's format, which gRPC calls `deflate`. No bytes unpack to none. It stops with
// OUT_OF_RANGE as soon as there are more than `limit`.
absl::StatusOr<std::string> Gunzip(absl::string_view packed, size_t limit);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_CALL_GZIP_H_
