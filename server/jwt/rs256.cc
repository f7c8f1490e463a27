#include "server/jwt/rs256.h"

#include <stdexcept>

#include "absl/strings/escaping.h"
#include "nlohmann/json.hpp"
#include "openssl/core_names.h"
#include "openssl/err.h"
#include "openssl/evp.h"
#include "openssl/param_build.h"
#include "openssl/pem.h"
#include "openssl/rsa.h"
#include "openssl/sha.h"

namespace atwood::server {
namespace {

constexpr size_t kBits = 2048;
constexpr size_t kMaxHeaderBytes = 4 << 10;

template <typename Type, auto kFree>
using Owned = std::unique_ptr<Type, decltype([](Type* owned) { kFree(owned); })>;
using Number = Owned<BIGNUM, BN_free>;
using Digesting = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

// OpenSSL fails at these only without memory.
void Require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL failed");
}

const unsigned char* In(absl::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* Out(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

// Some platforms pad a key's numbers.
Number NumberOf(const Json& jwk, const char* name) {
  std::string bytes;
  if (!absl::WebSafeBase64Unescape(StringMember(jwk, name).value_or(""), &bytes)) return nullptr;
  return Number(BN_bin2bn(In(bytes), static_cast<int>(bytes.size()), nullptr));
}

std::string TextOf(const EVP_PKEY* key, const char* name) {
  BIGNUM* value = nullptr;
  Require(EVP_PKEY_get_bn_param(key, name, &value) == 1);
  const Number owned(value);
  std::string bytes(BN_num_bytes(value), 0);
  BN_bn2bin(value, Out(bytes));
  return ToBase64Url(bytes);
}

std::string Drained(BIO* memory) {
  std::string text(BIO_ctrl_pending(memory), 0);
  BIO_read(memory, text.data(), static_cast<int>(text.size()));
  return text;
}

}  // namespace

absl::StatusOr<Jwt> ParseRs256(absl::string_view text) {
  if (text.substr(0, text.find('.')).size() > kMaxHeaderBytes)
    return absl::UnauthenticatedError("its header is too large");
  absl::StatusOr<Jwt> jwt = Jwt::Parse(text, "RS256");
  if (jwt.ok() && !jwt->key_id) return absl::UnauthenticatedError("it has no `kid`");
  return jwt;
}

RsaKey::RsaKey(evp_pkey_st* owned) : key_(owned, EVP_PKEY_free) {}

std::string RsaKey::NewPrivatePem() {
  const RsaKey key(EVP_RSA_gen(kBits));
  const Owned<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
  Require(key.key_ && memory &&
          PEM_write_bio_PrivateKey(memory.get(), key.key_.get(), nullptr, nullptr, 0, nullptr,
                                   nullptr) == 1);
  return Drained(memory.get());
}

std::string RsaKey::PublicPem() const {
  const Owned<BIO, BIO_free> memory(BIO_new(BIO_s_mem()));
  Require(memory && PEM_write_bio_PUBKEY(memory.get(), key_.get()) == 1);
  return Drained(memory.get());
}

absl::StatusOr<RsaKey> RsaKey::FromPrivatePem(const std::string& pem) {
  const Owned<BIO, BIO_free> memory(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  RsaKey key(PEM_read_bio_PrivateKey(memory.get(), nullptr, nullptr, nullptr));
  ERR_clear_error();
  if (key.key_ == nullptr) return absl::InternalError("the tool's signing key cannot be read");
  return key;
}

absl::StatusOr<RsaKey> RsaKey::FromJwk(const Json& jwk) {
  absl::Status unfit = absl::InvalidArgumentError("not an RS256 key of 2,048 bits or more");
  const Number n = NumberOf(jwk, "n"), e = NumberOf(jwk, "e");
  if (StringMember(jwk, "kty") != "RSA" || StringMember(jwk, "use").value_or("sig") != "sig" ||
      StringMember(jwk, "alg").value_or("RS256") != "RS256" || !n || !e ||
      BN_num_bits(n.get()) < kBits || BN_num_bits(e.get()) < 2) {
    return unfit;
  }
  const Owned<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
  Require(builder && OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, n.get()) == 1 &&
          OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, e.get()) == 1);
  const Owned<OSSL_PARAM, OSSL_PARAM_free> numbers(OSSL_PARAM_BLD_to_param(builder.get()));
  const Owned<EVP_PKEY_CTX, EVP_PKEY_CTX_free> maker(
      EVP_PKEY_CTX_new_from_name(nullptr, "RSA", nullptr));
  Require(numbers && maker && EVP_PKEY_fromdata_init(maker.get()) == 1);
  EVP_PKEY* key = nullptr;
  if (EVP_PKEY_fromdata(maker.get(), &key, EVP_PKEY_PUBLIC_KEY, numbers.get()) != 1) return unfit;
  return RsaKey(key);
}

bool RsaKey::Verifies(const Jwt& jwt) const {
  const Digesting context(EVP_MD_CTX_new());
  Require(context &&
          EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get()) == 1);
  const int verdict = EVP_DigestVerify(context.get(), In(jwt.signature), jwt.signature.size(),
                                       In(jwt.signed_part), jwt.signed_part.size());
  ERR_clear_error();
  return verdict == 1;
}

Json RsaKey::PublicJwk() const {
  Json jwk = {{"e", TextOf(key_.get(), OSSL_PKEY_PARAM_RSA_E)},
              {"kty", "RSA"},
              {"n", TextOf(key_.get(), OSSL_PKEY_PARAM_RSA_N)}};
  const std::string members = jwk.dump();
  std::string thumbprint(SHA256_DIGEST_LENGTH, 0);
  Require(SHA256(In(members), members.size(), Out(thumbprint)) != nullptr);
  jwk.update({{"kid", ToBase64Url(thumbprint)}, {"alg", "RS256"}, {"use", "sig"}});
  return jwk;
}

std::string RsaKey::Sign(const Json& claims) const {
  return WriteJwt("RS256", PublicJwk()["kid"], claims, [this](absl::string_view text) {
    const Digesting context(EVP_MD_CTX_new());
    std::string signature(EVP_PKEY_get_size(key_.get()), 0);
    size_t size = signature.size();
    Require(context &&
            EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get()) == 1 &&
            EVP_DigestSign(context.get(), Out(signature), &size, In(text), text.size()) == 1);
    return signature;
  });
}

}  // namespace atwood::server
