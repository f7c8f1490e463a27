// The platforms that an operator has registered, and the one way to call them.

#ifndef ATWOOD_SERVER_LTI_PLATFORM_PLATFORMS_H_
#define ATWOOD_SERVER_LTI_PLATFORM_PLATFORMS_H_

#include <initializer_list>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "atwood/v1/lti.pb.h"
#include "server/net/fetch.h"
#include "server/store/database.h"

namespace atwood::server {

// A short name that no other list of parts has. Stored names are made of it, so it never changes.
std::string NameFrom(std::initializer_list<absl::string_view> parts);
inline std::string IdOf(const v1::Platform& platform) {
  return NameFrom({platform.issuer(), platform.client_id()});
}
// The subject of the user whom the platform knows as `sub`.
std::string SubjectOf(const v1::Platform& platform, absl::string_view sub);

// Both give NOT_FOUND if there is none. `client_id` may be empty if the issuer has just one.
absl::StatusOr<v1::Platform> ReadPlatform(Database& database, const std::string& id);
absl::StatusOr<v1::Platform> FindPlatform(Database& database, const std::string& issuer,
                                          const std::string& client_id);

inline constexpr int kMostOrigins = 20;  // Besides those of a platform's three URLs.
std::vector<std::string> OriginsOf(const v1::Platform& platform);
// Makes the origin of `url` one of them, if there is room. Returns whether it was added.
bool AddOrigin(const std::string& url, v1::Platform& platform);
// Whether the server at `from` may send us to `url`: only one on loopback may name loopback. The
// error continues a sentence.
absl::Status CheckReferral(const std::string& from, const std::string& url);
// Adds the origins of `platform` to its stored registration, if that still learns from launches.
absl::Status StoreOrigins(Session& session, const v1::Platform& platform);
// FAILED_PRECONDITION unless `url` is at one of them. `what` names it: "the gradebook".
absl::Status CheckBelongs(const v1::Platform& platform, const std::string& url,
                          absl::string_view what);

// Fetch, from a URL that belongs to `platform`. A status outside 200 to 299 is an error too:
// UNAUTHENTICATED for 401, INVALID_ARGUMENT for 422, UNAVAILABLE for one that says to wait, and
// else FAILED_PRECONDITION. The error has the platform's reason.
absl::StatusOr<Fetched> AskWhole(const v1::Platform& platform, absl::string_view what,
                                 const std::string& url, const std::vector<std::string>& headers,
                                 const std::string& body, size_t most_bytes);
// The status with which the platform refused, if `error` is of that kind. Otherwise 0.
int HttpStatusOf(const absl::Status& error);
// The same as AskWhole, for the body of a short answer.
absl::StatusOr<std::string> Ask(const v1::Platform& platform, absl::string_view what,
                                const std::string& url, const std::vector<std::string>& headers,
                                const std::string& body = "");

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_LTI_PLATFORM_PLATFORMS_H_
