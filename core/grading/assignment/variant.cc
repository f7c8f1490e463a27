#include "core/grading/assignment/variant.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/grading/assignment/range.h"

namespace atwood {
namespace {

// The encoding is frozen, since a change would give every student other numbers in mid-term.
constexpr absl::string_view kPurpose = "atwood-vary-1", kOrderPurpose = "atwood-order-1";

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

// The SHA-256 of the netstrings of `fields`, and of `secret` if there is one.
absl::StatusOr<Digest> DigestOf(std::vector<absl::string_view> fields, absl::string_view secret) {
  if (!secret.empty()) fields.push_back(secret);
  std::string message;
  for (const absl::string_view field : fields) {
    absl::StrAppend(&message, field.size(), ":", field, ",");
  }
  Digest digest{};
  if (EVP_Digest(message.data(), message.size(), digest.data(), nullptr, EVP_sha256(), nullptr) !=
      1) {
    return absl::InternalError("OpenSSL could not compute SHA-256");
  }
  return digest;
}

// `digest` as a big-endian number, modulo `count`. Its bias is under count/2^256.
int64_t IndexFrom(const Digest& digest, int64_t count) {
  int64_t index = 0;
  for (const unsigned char byte : digest) index = (index * 256 + byte) % count;
  return index;
}

}  // namespace

absl::StatusOr<std::vector<Setting>> DrawVariant(const Assignment& assignment,
                                                 absl::string_view student,
                                                 absl::string_view secret) {
  ATWOOD_ASSIGN_OR_RETURN(const std::vector<DrawRange> ranges, ReadRanges(assignment));
  std::vector<Setting> variant;
  if (student.empty()) return variant;
  for (const DrawRange& range : ranges) {
    const std::string name = assignment.Qualified(range.name);
    ATWOOD_ASSIGN_OR_RETURN(const Digest digest,
                            DigestOf({kPurpose, assignment.seed, student, name}, secret));
    variant.push_back(range.At(IndexFrom(digest, range.count)));
  }
  return variant;
}

absl::StatusOr<std::vector<int>> DrawOptionOrder(const Assignment& assignment, const Part& part,
                                                 absl::string_view student,
                                                 absl::string_view secret) {
  std::vector<int> order;
  if (student.empty()) return order;
  std::vector<Digest> digests;
  for (const ChoiceOption& option : part.options) {
    order.push_back(static_cast<int>(digests.size()));
    ATWOOD_ASSIGN_OR_RETURN(
        digests.emplace_back(),
        DigestOf({kOrderPurpose, assignment.seed, student, part.name, option.key.text}, secret));
  }
  std::ranges::sort(order, [&](int a, int b) { return digests[a] < digests[b]; });
  return order;
}

}  // namespace atwood
