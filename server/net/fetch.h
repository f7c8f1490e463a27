// An HTTP client for calls to other servers, with the parsing of URLs and the encoding of forms.

#ifndef ATWOOD_SERVER_NET_FETCH_H_
#define ATWOOD_SERVER_NET_FETCH_H_

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace atwood::server {

inline constexpr absl::Duration kLongestFetch = absl::Seconds(8);
inline constexpr size_t kMostAnswerBytes = 128 << 10;

// "https://host:port" in lower case, without a default port, as Fetch itself reads `url`. It must
// be https, or http on loopback, with no user name and no fragment. The error continues a sentence.
absl::StatusOr<std::string> OriginOf(const std::string& url);

using Fields = std::vector<std::pair<std::string, std::string>>;
std::string EncodeForm(const Fields& fields);
// Of a name that comes twice, the first counts.
std::map<std::string, std::string> DecodeForm(absl::string_view form);

struct Fetched {
  int status = 0;
  std::string body;
  std::string reason;  // The words after the status, which HTTP/2 does not have.
  std::string links;   // All its Link headers, with commas between them.
};

// A GET, or a POST if there is a `body`. It follows no redirect, and waits up to kLongestFetch.
// Gives UNAVAILABLE if no whole answer came. `customize` may change the options of libcurl's
// handle.
absl::StatusOr<Fetched> Fetch(const std::string& url, const std::vector<std::string>& headers,
                              const std::string& body,
                              const std::function<void(void* curl)>& customize = nullptr,
                              size_t most_bytes = kMostAnswerBytes);

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_NET_FETCH_H_
