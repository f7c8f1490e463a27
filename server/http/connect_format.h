// How the Connect protocol writes messages and errors. See https://connectrpc.com/docs/protocol.

#ifndef ATWOOD_SERVER_HTTP_CONNECT_FORMAT_H_
#define ATWOOD_SERVER_HTTP_CONNECT_FORMAT_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/net/exchange.h"

namespace google::protobuf {
class Descriptor;
}

namespace atwood::server::http_internal {

struct ConnectFormat {
  // Nothing unless `content_type` is one for a method of that shape.
  static std::optional<ConnectFormat> Of(absl::string_view content_type, bool streams);
  std::string content_type() const;

  bool streams = false;
  bool json = false;
};

// A stream's message, with its flags and length in front.
std::string Envelope(absl::string_view message);
struct Enveloped {
  std::string bytes;
  bool is_compressed = false;
};
// The one message of a stream's request.
absl::StatusOr<Enveloped> OpenEnvelope(std::string body);
// The last envelope of a stream, whether it went well or not.
std::string EndOfStream(const absl::Status& status);
HttpResponse UnaryError(const absl::Status& status);

// An unknown field is refused, since it is most likely a slip.
absl::StatusOr<std::string> JsonToBinary(const google::protobuf::Descriptor& type,
                                         const std::string& json);

}  // namespace atwood::server::http_internal

#endif  // ATWOOD_SERVER_HTTP_CONNECT_FORMAT_H_
