// JWTs signed with RSA and SHA-256 (RFC 7518), and their keys as JWKs (RFC 7517).

#ifndef ATWOOD_SERVER_JWT_RS256_H_
#define ATWOOD_SERVER_JWT_RS256_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "server/jwt/jwt.h"

struct evp_pkey_st;

namespace atwood::server {

// What we sign is dated so much earlier, since a platform with a slow clock refuses the future.
inline constexpr absl::Duration kBackdating = absl::Seconds(30);

// Refuses any `alg` but RS256, and a header that is very large or has no `kid`.
absl::StatusOr<Jwt> ParseRs256(absl::string_view text);

// A public or private RSA key. Immutable, and cheap to copy.
class RsaKey {
 public:
  static std::string NewPrivatePem();
  static absl::StatusOr<RsaKey> FromPrivatePem(const std::string& pem);
  // Refuses a key of under 2,048 bits, and one that is meant for something else.
  static absl::StatusOr<RsaKey> FromJwk(const Json& jwk);

  bool Verifies(const Jwt& jwt) const;
  std::string PublicPem() const;
  // These need a private key. Its `kid` is its thumbprint (RFC 7638).
  Json PublicJwk() const;
  std::string Sign(const Json& claims) const;

 private:
  explicit RsaKey(evp_pkey_st* owned);

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_JWT_RS256_H_
