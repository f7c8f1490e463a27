#include "server/call/identity.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "server/auth/token.h"
#include "server/health/tokenless_quotas.h"
#include "server/quota/refusal.h"

namespace atwood::server::call_internal {
namespace {

// Empty unless the scheme is Bearer.
absl::string_view BearerToken(absl::string_view authorization) {
  constexpr absl::string_view kScheme = "Bearer ";
  if (!absl::StartsWithIgnoreCase(authorization, kScheme)) return "";
  return absl::StripAsciiWhitespace(authorization.substr(kScheme.size()));
}

absl::Status Ended(absl::string_view cause) {
  return Refusal("bad_token", absl::UnauthenticatedError(
                                  absl::StrCat(cause, " during the call; ask for a new token")));
}

}  // namespace

absl::StatusOr<Caller> Identify(KeyFile* keys, absl::string_view authorization, Role least_role) {
  if (keys == nullptr) return Caller{};
  const absl::string_view token = BearerToken(authorization);
  if (token.empty()) {
    return Refusal("no_token", absl::UnauthenticatedError("this server needs a bearer token"));
  }
  absl::StatusOr<Caller> caller = VerifyToken(*keys->Current(), token, absl::Now());
  if (!caller.ok()) {
    return Refusal(absl::IsPermissionDenied(caller.status()) ? "role" : "bad_token",
                   caller.status());
  }
  if (caller->role < least_role) {
    return Refusal("role", absl::PermissionDeniedError(
                               absl::StrCat("this call needs the role of ", NameOf(least_role),
                                            ", and the token has that of ", NameOf(caller->role))));
  }
  return caller;
}

std::string AccountOf(const Caller& caller, absl::string_view peer) {
  return caller.subject.empty() ? AccountOfPeer(peer) : caller.subject;
}

Credential::Credential(const KeyFile& keys, absl::string_view authorization)
    : keys_(keys), token_(BearerToken(authorization)), expiry_(ExpiryOf(token_)) {}

absl::Status Credential::Check(absl::Duration grace) {
  const absl::Time now = absl::Now();
  if (now >= expiry_) {
    return Ended(
        absl::FormatTime("the token expired at %Y-%m-%dT%H:%M:%SZ", expiry_, absl::UTCTimeZone()));
  }
  const std::lock_guard lock(mutex_);
  if (std::shared_ptr<const KeyRing> ring = keys_.Current(); ring != last_ring_) {
    if (!IsSignedBy(*ring, token_)) retired_ = std::min(retired_, now);
    last_ring_ = std::move(ring);
  }
  if (absl::Now() < retired_ + grace) return absl::OkStatus();
  return Ended("the key that signed the token was retired");
}

}  // namespace atwood::server::call_internal
