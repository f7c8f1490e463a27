// `atwood-server health`.

#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "curl/curl.h"
#include "server/commands/commands.h"
#include "server/net/fetch.h"

namespace atwood::server::commands_internal {
namespace {

using namespace std::string_literals;

// The bytes of the reply to gRPC's health check.
absl::StatusOr<std::string> Ask(Address address, bool tls, const std::string& request) {
  if (address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "[::]") address.host = "[::1]";
  const std::string url = absl::StrCat(tls ? "https://" : "http://",
                                       address.is_unix() ? "localhost" : address.ToString(),
                                       "/grpc.health.v1.Health/Check");
  const auto customize = [&](CURL* curl) {
    if (address.is_unix()) curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, address.path.c_str());
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_2_PRIOR_KNOWLEDGE);
    // The certificate is for the server's public name, and nothing secret is sent.
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 4L);  // In seconds.
  };
  const absl::StatusOr<Fetched> reply =
      Fetch(url, {"content-type: application/grpc", "te: trailers"}, request, customize);
  if (reply.ok()) return reply->body;
  return absl::UnavailableError(
      absl::StrCat("no answer at ", address.ToString(), ": ", reply.status().message()));
}

}  // namespace

absl::Status HealthCommand(const Settings& settings, bool is_live_enough) {
  // Each has five bytes of framing. Then come nothing, `service: "readiness"` and `status:
  // SERVING`.
  const std::string liveness = "\0\0\0\0\0"s, readiness = "\0\0\0\0\13\12\11readiness"s;
  const std::string serving = "\0\0\0\0\2\10\1"s;
  bool tls = settings.tls && !settings.listen.is_unix();
  absl::StatusOr<std::string> reply = Ask(settings.listen, tls, liveness);
  // A container's check has the server's variables, but not a --tls-cert among its flags.
  if (!reply.ok() && !tls) {
    tls = true;
    if (auto secure = Ask(settings.listen, tls, liveness); secure.ok()) reply = std::move(secure);
  }
  if (!reply.ok()) return reply.status();
  if (*reply != serving) {
    return absl::UnavailableError(absl::StrCat(settings.listen.ToString(), " is not serving"));
  }
  if (!is_live_enough) reply = Ask(settings.listen, tls, readiness);
  if (!reply.ok()) return reply.status();
  if (*reply != serving) {
    return absl::UnavailableError(absl::StrCat(
        settings.listen.ToString(), " serves simulations, but its database does not answer"));
  }
  std::cout << "serving\n";
  return absl::OkStatus();
}

}  // namespace atwood::server::commands_internal
