#include "server/lti/platform/platforms.h"

#include <algorithm>

#include "absl/strings/cord.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "nlohmann/json.hpp"
#include "server/auth/digest.h"
#include "server/auth/token.h"
#include "server/jwt/jose.h"
#include "server/net/origins.h"

namespace atwood::server {
namespace {

constexpr char kHttpStatusPayload[] = "atwood/http-status";

// Moodle has it in the status line, beside a body that is an empty list, or one that repeats the
// request. Canvas has it in the body.
std::string ReasonOf(const Fetched& refusal) {
  constexpr size_t kMostQuotedBytes = 200;
  if (refusal.status / 100 == 3) return "(redirects are not followed)";
  const Json body = ParseJsonObject(refusal.body).value_or(Json::object());
  const std::string reason =
      StringMember(body, "reason")
          .value_or(StringMember(body.value("errors", Json()), "message").value_or(refusal.body));
  return utf8::Clipped(reason.empty() || reason == "[]" ? refusal.reason : reason,
                       kMostQuotedBytes);
}

absl::StatusOr<std::vector<v1::Platform>> Select(Database& database, const std::string& column,
                                                 const std::string& value) {
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      database.Query(Access::kRead, "SELECT registration FROM platforms WHERE " + column + " = $1",
                     {value}));
  std::vector<v1::Platform> platforms;
  for (const Row& row : rows) platforms.emplace_back().ParseFromString(row.text(0));
  return platforms;
}

}  // namespace

std::string NameFrom(std::initializer_list<absl::string_view> parts) {
  constexpr size_t kBytes = 16;
  std::string joined;
  for (const absl::string_view part : parts) absl::StrAppend(&joined, part.size(), ":", part);
  return absl::BytesToHexString(Sha256(joined).substr(0, kBytes));
}

std::string SubjectOf(const v1::Platform& platform, absl::string_view sub) {
  return absl::StrCat(kLtiPrefix, NameFrom({platform.issuer(), platform.client_id(), sub}));
}

absl::StatusOr<v1::Platform> ReadPlatform(Database& database, const std::string& id) {
  ATWOOD_ASSIGN_OR_RETURN(const auto found, Select(database, "id", id));
  if (found.empty()) return absl::NotFoundError("the platform is no longer registered");
  return found[0];
}

absl::StatusOr<v1::Platform> FindPlatform(Database& database, const std::string& issuer,
                                          const std::string& client_id) {
  std::vector<v1::Platform> found;
  if (CheckSubject(issuer).ok()) {
    ATWOOD_ASSIGN_OR_RETURN(found, Select(database, "issuer", issuer));
  }
  std::erase_if(found, [&](const v1::Platform& platform) {
    return !client_id.empty() && platform.client_id() != client_id;
  });
  if (found.size() == 1) return found[0];
  return absl::NotFoundError(
      found.empty() ? absl::StrCat("no platform is registered with the issuer ", Quoted(issuer),
                                   " and the client id ", Quoted(client_id))
                    : "the issuer has several registrations, and the login has no `client_id`");
}

std::vector<std::string> OriginsOf(const v1::Platform& platform) {
  std::vector<std::string> origins(platform.origins().begin(), platform.origins().end());
  for (const std::string& url : {platform.auth_url(), platform.token_url(), platform.keys_url()}) {
    const absl::StatusOr<std::string> origin = OriginOf(url);
    if (origin.ok() && std::ranges::count(origins, *origin) == 0) origins.push_back(*origin);
  }
  return origins;
}

bool AddOrigin(const std::string& url, v1::Platform& platform) {
  const absl::StatusOr<std::string> origin = OriginOf(url);
  if (!origin.ok() || platform.origins_size() >= kMostOrigins ||
      std::ranges::count(OriginsOf(platform), *origin) > 0) {
    return false;
  }
  platform.add_origins(*origin);
  return true;
}

absl::Status CheckReferral(const std::string& from, const std::string& url) {
  const auto is_loopback = [](const std::string& origin) {
    return IsLoopbackName(origin.substr(origin.rfind('/') + 1));
  };
  ATWOOD_ASSIGN_OR_RETURN(const std::string origin, OriginOf(url));
  if (!is_loopback(origin) || is_loopback(OriginOf(from).value_or("/"))) return absl::OkStatus();
  return absl::InvalidArgumentError("names this server's own machine");
}

absl::Status StoreOrigins(Session& session, const v1::Platform& platform) {
  const std::string id = IdOf(platform);
  // The update holds the row, so that no change of an operator's or another launch's is lost.
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("UPDATE platforms SET issuer = issuer WHERE id = $1 RETURNING registration",
                    {id}));
  v1::Platform stored;
  if (rows.empty() || !stored.ParseFromString(rows[0].text(0)) || !stored.learn_from_launches()) {
    return absl::OkStatus();
  }
  for (const std::string& origin : platform.origins()) AddOrigin(origin, stored);
  return session.Run("UPDATE platforms SET registration = $2 WHERE id = $1",
                     {id, Bytes{stored.SerializeAsString()}});
}

absl::Status CheckBelongs(const v1::Platform& platform, const std::string& url,
                          absl::string_view what) {
  const absl::StatusOr<std::string> origin = OriginOf(url);
  if (origin.ok() && std::ranges::count(OriginsOf(platform), *origin) > 0) return absl::OkStatus();
  return absl::FailedPreconditionError(
      origin.ok() ? absl::StrCat(what, " is at ", *origin,
                                 ", which the operator has not registered as an origin of the "
                                 "platform")
                  : absl::StrCat("the address of ", what, " ", origin.status().message()));
}

absl::StatusOr<Fetched> AskWhole(const v1::Platform& platform, absl::string_view what,
                                 const std::string& url, const std::vector<std::string>& headers,
                                 const std::string& body, size_t most_bytes) {
  ATWOOD_RETURN_IF_ERROR(CheckBelongs(platform, url, what));
  absl::StatusOr<Fetched> answer = Fetch(url, headers, body, nullptr, most_bytes);
  if (!answer.ok()) {
    return absl::UnavailableError(
        absl::StrCat(what, " could not be reached: ", answer.status().message()));
  }
  const int status = answer->status;
  if (status / 100 == 2) return answer;
  // Canvas throttles with status 403.
  const bool passes = status >= 500 || status == 408 || status == 429 ||
                      (status == 403 && absl::StrContains(answer->body, "Rate Limit Exceeded"));
  const std::string reason = ReasonOf(*answer);
  absl::Status error(
      status == 401   ? absl::StatusCode::kUnauthenticated
      : status == 422 ? absl::StatusCode::kInvalidArgument
      : passes        ? absl::StatusCode::kUnavailable
                      : absl::StatusCode::kFailedPrecondition,
      absl::StrCat(what, " answered with status ", status, reason.empty() ? "" : ": ", reason));
  error.SetPayload(kHttpStatusPayload, absl::Cord(absl::StrCat(status)));
  return error;
}

int HttpStatusOf(const absl::Status& error) {
  const auto payload = error.GetPayload(kHttpStatusPayload);
  int status = 0;
  return payload && absl::SimpleAtoi(std::string(*payload), &status) ? status : 0;
}

absl::StatusOr<std::string> Ask(const v1::Platform& platform, absl::string_view what,
                                const std::string& url, const std::vector<std::string>& headers,
                                const std::string& body) {
  ATWOOD_ASSIGN_OR_RETURN(Fetched answer,
                          AskWhole(platform, what, url, headers, body, kMostAnswerBytes));
  return std::move(answer.body);
}

}  // namespace atwood::server
