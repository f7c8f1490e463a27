#include "server/auth/token.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "nlohmann/json.hpp"
#include "server/jwt/jwt.h"

namespace atwood::server {
namespace {

constexpr const char* kRoleNames[] = {"student", "assistant", "instructor", "operator"};
constexpr char kAlgorithm[] = "HS256";
constexpr char kAudience[] = "atwood";
constexpr size_t kMaxSubjectBytes = 256;

template <typename... Words>
absl::Status Refusal(const Words&... words) {
  return absl::UnauthenticatedError(absl::StrCat("the token ", words...));
}

template <typename... Words>
absl::Status Malformed(const Words&... words) {
  return Refusal("is malformed: ", words...);
}

std::string Written(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", time, absl::UTCTimeZone());
}

// The claims of a token that one of the keys has signed.
absl::StatusOr<Json> SignedClaims(const KeyRing& ring, absl::string_view token) {
  if (token.size() > kMaxTokenBytes) return Malformed("it has over ", kMaxTokenBytes, " bytes");
  const absl::StatusOr<Jwt> jwt = Jwt::Parse(token, kAlgorithm);
  if (!jwt.ok()) return Malformed(jwt.status().message());
  if (jwt->key_id && ring.Find(*jwt->key_id) == nullptr) {
    return Refusal("was signed with an unknown key, perhaps a retired one; ask for a new token");
  }
  const auto has_signed = [&](const Key& key) {
    return jwt->key_id.value_or(key.id) == key.id &&
           key.tokens.Verify({jwt->signed_part}, jwt->signature);
  };
  if (std::ranges::none_of(ring.keys(), has_signed)) {
    return Refusal("was altered, or signed with an unknown key; check that all of it was copied");
  }
  absl::StatusOr<Json> claims = jwt->Claims();
  if (!claims.ok()) return Malformed(claims.status().message());
  return claims;
}

absl::StatusOr<JwtTimes> CheckedTimes(const Json& claims, absl::Time now) {
  absl::StatusOr<JwtTimes> times = TimesOf(claims);
  if (!times.ok()) return Malformed(times.status().message());
  if (now >= times->expiry)
    return Refusal("expired at ", Written(times->expiry), "; ask for a new one");
  if (now + kJwtClockLeeway >= times->not_before) return times;
  return Refusal("is not valid until ", Written(times->not_before));
}

absl::StatusOr<LimitOverrides> QuotaOf(const Json& claims) {
  LimitOverrides overrides;
  const auto quota = claims.find("quota");
  if (quota == claims.end()) return overrides;
  if (!quota->is_object()) return Malformed("its `quota` is not an object");
  for (const LimitField& field : kLimitFields) {
    const auto limit = quota->find(field.name);
    if (limit == quota->end()) continue;
    if (*limit == "off") {
      overrides[field.name] = kNoLimit;
    } else if (limit->is_number() && limit->get<double>() > 0) {
      overrides[field.name] = limit->get<double>();
    } else {
      return Malformed("its quota `", field.name, R"(` is neither a number above zero nor "off")");
    }
  }
  return overrides;
}

}  // namespace

absl::string_view NameOf(Role role) { return kRoleNames[static_cast<int>(role)]; }

std::optional<Role> RoleNamed(absl::string_view name) {
  for (const Role role : {Role::kStudent, Role::kAssistant, Role::kInstructor, Role::kOperator}) {
    if (NameOf(role) == name) return role;
  }
  return std::nullopt;
}

absl::Status CheckSubject(absl::string_view subject) {
  if (subject.empty()) return absl::InvalidArgumentError("the subject is empty");
  if (subject.size() > kMaxSubjectBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("the subject has more than ", kMaxSubjectBytes, " bytes"));
  }
  while (!subject.empty()) {
    const char32_t character = TakeCharacter(subject);
    if (character == kBrokenCharacter)
      return absl::InvalidArgumentError("the subject is not UTF-8");
    if (utf8::IsControl(character)) {
      return absl::InvalidArgumentError("the subject has a control character");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckCourse(absl::string_view course) {
  const absl::Status fit = CheckSubject(course);
  return {fit.code(), absl::StrReplaceAll(fit.message(), {{"the subject", "the course"}})};
}

absl::Status CheckRosterSubject(absl::string_view subject) {
  if (!absl::StartsWith(subject, kLtiPrefix)) return CheckSubject(subject);
  return absl::InvalidArgumentError(absl::StrCat("the subject begins with `", kLtiPrefix,
                                                 "`, which is kept for learning platforms"));
}

std::string MintToken(const KeyRing& ring, const Caller& caller, absl::Time now,
                      absl::Time expiry) {
  const Key& key = ring.signer();
  Json claims = {{"sub", caller.subject},
                 {"role", std::string(NameOf(caller.role))},
                 {"aud", kAudience},
                 {"iat", absl::ToUnixSeconds(now)},
                 {"exp", std::min<int64_t>(absl::ToUnixSeconds(expiry), kMaxJwtSeconds)}};
  if (!caller.course.empty()) claims["course"] = caller.course;
  if (caller.link) claims["link"] = *caller.link;
  for (const auto& [name, limit] : caller.quota) {
    claims["quota"][name] = limit == kNoLimit ? Json("off") : Json(limit);
  }
  return WriteJwt(kAlgorithm, key.id, claims,
                  [&](absl::string_view text) { return key.tokens.Sign({text}); });
}

absl::StatusOr<Caller> VerifyToken(const KeyRing& ring, absl::string_view token, absl::Time now) {
  ATWOOD_ASSIGN_OR_RETURN(const Json claims, SignedClaims(ring, token));
  if (!HasAudience(claims, kAudience))
    return Refusal("is not for this service: its `aud` must be ", kAudience);
  ATWOOD_ASSIGN_OR_RETURN(const JwtTimes times, CheckedTimes(claims, now));
  const std::optional<std::string> subject = StringMember(claims, "sub");
  if (!subject) return Malformed("its `sub` is missing or not a string");
  if (const absl::Status fit = CheckSubject(*subject); !fit.ok()) return Malformed(fit.message());
  const std::string course = StringMember(claims, "course").value_or("");
  if (const absl::Status fit = CheckCourse(course); claims.contains("course") && !fit.ok()) {
    return Malformed("its `course` is not a string of the same kind as a subject");
  }
  ATWOOD_ASSIGN_OR_RETURN(LimitOverrides quota, QuotaOf(claims));
  const std::optional<Role> role = RoleNamed(StringMember(claims, "role").value_or(""));
  if (!role) {
    return absl::PermissionDeniedError(
        "the token has no known `role`; it must be student, assistant, instructor or operator");
  }
  return Caller{.subject = *subject,
                .role = *role,
                .quota = std::move(quota),
                .course = course,
                .issued = times.issued,
                .link = StringMember(claims, "link")};
}

absl::Time ExpiryOf(absl::string_view token) {
  return TimesOf(Jwt::Parse(token, kAlgorithm).value().Claims().value()).value().expiry;
}

bool IsSignedBy(const KeyRing& ring, absl::string_view token) {
  return SignedClaims(ring, token).ok();
}

}  // namespace atwood::server
