#include "server/lti/platform/keys.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "nlohmann/json.hpp"
#include "server/lti/platform/platforms.h"

namespace atwood::server {
namespace {

// A key that the platform has withdrawn is trusted no longer than this.
constexpr absl::Duration kFreshness = absl::Minutes(10);
constexpr absl::Duration kLeastInterval = absl::Seconds(1);

}  // namespace

absl::StatusOr<RsaKey> ToolKey(Database& database) {
  const auto read = [](Session& session) {
    return session.Query("SELECT pem FROM signing_keys ORDER BY number DESC LIMIT 1");
  };
  ATWOOD_ASSIGN_OR_RETURN(Rows rows, database.Get(Access::kRead, read));
  if (rows.empty()) {
    const std::string pem = RsaKey::NewPrivatePem();
    const auto keep = [&](Session& session) -> absl::StatusOr<Rows> {
      ATWOOD_RETURN_IF_ERROR(session.Run(
          "INSERT INTO signing_keys VALUES (1, $1) ON CONFLICT DO NOTHING", {Bytes{pem}}));
      return read(session);
    };
    ATWOOD_ASSIGN_OR_RETURN(rows, database.Get(Access::kWrite, keep));
  }
  return RsaKey::FromPrivatePem(rows.at(0).text(0));
}

absl::Status PlatformKeys::Refresh(const v1::Platform& platform, Set& set) {
  ATWOOD_ASSIGN_OR_RETURN(
      const std::string text,
      Ask(platform, "the platform's key set", platform.keys_url(), {"Accept: application/json"}));
  const absl::StatusOr<Json> json = ParseJsonObject(text);
  if (!json.ok() || !json->contains("keys") || !json->at("keys").is_array()) {
    return absl::UnavailableError("the platform's key set is not a JWK Set");
  }
  set.keys.clear();
  for (const Json& jwk : json->at("keys")) {
    const absl::StatusOr<RsaKey> key = RsaKey::FromJwk(jwk);
    if (key.ok()) set.keys.emplace(StringMember(jwk, "kid").value_or(""), *key);
  }
  set.fetched = absl::Now();
  return absl::OkStatus();
}

absl::StatusOr<RsaKey> PlatformKeys::Find(const v1::Platform& platform, const std::string& key_id) {
  std::unique_lock all(mutex_);
  Set& set = sets_[platform.keys_url()];
  all.unlock();
  const absl::Time asked = absl::Now();
  std::unique_lock lock(set.mutex);
  const auto has_it = [&] {
    return absl::Now() < set.fetched + kFreshness && set.keys.contains(key_id);
  };
  // The key may be newer than the last fetch, so a launch waits for the next one.
  const auto awaits_fetch = [&] { return set.last_try.ok() && set.tried < asked; };
  if (!has_it() && awaits_fetch()) {
    const absl::Duration rest = std::min(set.tried + kLeastInterval - absl::Now(), kLeastInterval);
    lock.unlock();
    absl::SleepFor(rest);
    lock.lock();
  }
  if (!has_it() && (awaits_fetch() || absl::Now() >= set.tried + kLeastInterval)) {
    set.last_try = Refresh(platform, set);
    set.tried = absl::Now();
  }
  if (has_it()) return set.keys.at(key_id);
  if (!set.last_try.ok()) return absl::UnavailableError(set.last_try.message());
  return absl::UnauthenticatedError(absl::StrCat(
      "the launch is signed with the key ", Quoted(key_id), ", which the platform does not list"));
}

}  // namespace atwood::server
