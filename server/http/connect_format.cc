#include "server/http/connect_format.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "atwood/v1/model.pb.h"
#include "base/diagnostic.h"
#include "base/utf8.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/util/json_util.h"
#include "google/protobuf/util/type_resolver_util.h"
#include "nlohmann/json.hpp"
#include "server/call/status.h"
#include "server/http/json_writer.h"
#include "server/quota/refusal.h"

namespace atwood::server::http_internal {
namespace {

namespace util = google::protobuf::util;

constexpr char kTypePrefix[] = "type.googleapis.com";
constexpr size_t kEnvelopeBytes = 5;
constexpr char kCompressedFlag = 1, kEndFlag = 2;

// By absl::StatusCode.
constexpr std::pair<const char*, int> kCodes[] = {{"ok", 200},
                                                  {"canceled", 499},
                                                  {"unknown", 500},
                                                  {"invalid_argument", 400},
                                                  {"deadline_exceeded", 504},
                                                  {"not_found", 404},
                                                  {"already_exists", 409},
                                                  {"permission_denied", 403},
                                                  {"resource_exhausted", 429},
                                                  {"failed_precondition", 400},
                                                  {"aborted", 409},
                                                  {"out_of_range", 400},
                                                  {"unimplemented", 501},
                                                  {"internal", 500},
                                                  {"unavailable", 503},
                                                  {"data_loss", 500},
                                                  {"unauthenticated", 401}};

util::TypeResolver* Resolver() {
  static util::TypeResolver* const resolver = util::NewTypeResolverForDescriptorPool(
      kTypePrefix, google::protobuf::DescriptorPool::generated_pool());
  return resolver;
}

std::string Text(const nlohmann::json& json) {
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

nlohmann::json ErrorOf(const absl::Status& status) {
  nlohmann::json error = {{"code", kCodes[static_cast<int>(status.code())].first},
                          {"message", ToWire(status).message}};
  google::protobuf::Any detail;
  if (!PackDetail(status, detail)) return error;
  const std::string type = detail.type_url().substr(sizeof(kTypePrefix));
  std::string value = absl::Base64Escape(detail.value());
  value.erase(value.find_last_not_of('=') + 1);
  nlohmann::json& entry = error["details"][0] = {{"type", type}, {"value", value}};
  // For a client with no protobuf library.
  if (v1::Diagnostic diagnostic; detail.UnpackTo(&diagnostic)) {
    entry["debug"] = nlohmann::json::parse(JsonOf(diagnostic).value_or("{}"));
  } else if (const std::optional<absl::Duration> delay = RetryDelayOf(status)) {
    entry["debug"] = {{"retryDelay", absl::StrCat(absl::ToDoubleSeconds(*delay), "s")}};
  }
  return error;
}

// Protobuf's own parser bounds neither the depth of arrays nor its work, which grows as the square.
class ShapeCheck final : public nlohmann::json::json_sax_t {
 public:
  bool null() override { return Count(); }
  bool boolean(bool /*value*/) override { return Count(); }
  bool number_integer(number_integer_t /*value*/) override { return Count(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return Count(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return Count(); }
  bool string(string_t& /*value*/) override { return Count(); }
  bool binary(binary_t& /*value*/) override { return Count(); }
  bool key(string_t& /*name*/) override { return true; }
  bool start_object(size_t /*size*/) override { return Descend(); }
  bool start_array(size_t /*size*/) override { return Descend(); }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }
  bool parse_error(size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return Fail(absl::StrCat("it is not JSON in UTF-8 at byte ", position));
  }

  const std::string& fault() const { return fault_; }

 private:
  // Well above those of any request, a class of 50,000 submissions included.
  static constexpr int kMaxDepth = 12, kMaxValues = 500'000;

  bool Count() { return ++values_ <= kMaxValues || Fail("it has too many values"); }
  bool Descend() { return ++depth_ <= kMaxDepth ? Count() : Fail("it is nested too deeply"); }
  bool Fail(std::string fault) {
    fault_ = std::move(fault);
    return false;
  }

  int depth_ = 0, values_ = 0;
  std::string fault_;
};

}  // namespace

std::optional<ConnectFormat> ConnectFormat::Of(absl::string_view content_type, bool streams) {
  const std::string type = absl::AsciiStrToLower(
      absl::StripAsciiWhitespace(content_type.substr(0, content_type.find(';'))));
  for (const bool json : {false, true}) {
    if (const ConnectFormat format{streams, json}; format.content_type() == type) return format;
  }
  return std::nullopt;
}

std::string ConnectFormat::content_type() const {
  return absl::StrCat("application/", streams ? "connect+" : "", json ? "json" : "proto");
}

std::string Envelope(absl::string_view message) {
  std::string bytes(1, 0);
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(message.size() >> shift);
  return bytes.append(message.data(), message.size());
}

absl::StatusOr<Enveloped> OpenEnvelope(std::string body) {
  size_t length = 0;
  for (size_t i = 1; i < std::min(kEnvelopeBytes, body.size()); ++i) {
    length = length << 8 | static_cast<unsigned char>(body[i]);
  }
  if (body.size() != kEnvelopeBytes + length || (body[0] != 0 && body[0] != kCompressedFlag)) {
    return BadInput(
        {}, "the request of a stream must be one message in an envelope",
        "put a zero byte before it, and then its length as four bytes, the highest first");
  }
  const bool is_compressed = body[0] == kCompressedFlag;
  body.erase(0, kEnvelopeBytes);
  return Enveloped{std::move(body), is_compressed};
}

std::string EndOfStream(const absl::Status& status) {
  std::string bytes = Envelope(status.ok() ? "{}" : Text({{"error", ErrorOf(status)}}));
  bytes[0] = kEndFlag;
  return bytes;
}

HttpResponse UnaryError(const absl::Status& status) {
  HttpResponse response = {kCodes[static_cast<int>(status.code())].second,
                           {{"Content-Type", "application/json"}},
                           Text(ErrorOf(status))};
  if (const std::optional<absl::Duration> delay = RetryDelayOf(status)) {
    response.headers.emplace_back(
        "Retry-After", absl::StrCat(absl::ToInt64Seconds(absl::Ceil(*delay, absl::Seconds(1)))));
  }
  if (absl::IsUnauthenticated(status)) response.headers.emplace_back("WWW-Authenticate", "Bearer");
  return response;
}

absl::StatusOr<std::string> JsonToBinary(const google::protobuf::Descriptor& type,
                                         const std::string& json) {
  constexpr size_t kMostQuotedBytes = 200;
  const auto refusal = [&](absl::string_view cause) {
    return BadInput({}, absl::StrCat("the request is not the JSON of ", type.full_name(), ": ",
                                     utf8::Clipped(cause, kMostQuotedBytes)));
  };
  if (ShapeCheck shape; !nlohmann::json::sax_parse(json, &shape)) return refusal(shape.fault());
  // The check takes a zero byte for the end, and protobuf does not.
  if (json.find('\0') != std::string::npos) return refusal("it has a zero byte");
  std::string binary;
  const auto status = util::JsonToBinaryString(
      Resolver(), absl::StrCat(kTypePrefix, "/", type.full_name()), json, &binary);
  if (status.ok()) return binary;
  // Its later lines quote the request.
  const std::string cause(status.message());
  return refusal(cause.substr(0, cause.find('\n')));
}

}  // namespace atwood::server::http_internal
