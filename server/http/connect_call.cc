#include "server/http/connect_call.h"

#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "google/protobuf/descriptor.h"
#include "server/call/call.h"
#include "server/http/connect_format.h"
#include "server/http/json_writer.h"

namespace atwood::server::http_internal {
namespace {

absl::StatusOr<absl::Time> DeadlineOf(const HttpRequest& request) {
  const absl::string_view text = request.Header("connect-timeout-ms");
  if (text.empty()) return absl::InfiniteFuture();
  if (uint64_t milliseconds = 0; text.size() <= 10 && absl::SimpleAtoi(text, &milliseconds)) {
    return absl::Now() + absl::Milliseconds(milliseconds);
  }
  return BadInput({}, "Connect-Timeout-Ms must be a whole number of at most ten digits");
}

bool IsGzip(absl::string_view encoding) {
  return absl::EqualsIgnoreCase(encoding, "gzip") || absl::EqualsIgnoreCase(encoding, "x-gzip");
}

absl::Status CheckEncodings(const HttpRequest& request) {
  for (const char* name : {"content-encoding", "connect-content-encoding"}) {
    const absl::string_view encoding = request.Header(name);
    if (encoding.empty() || absl::EqualsIgnoreCase(encoding, "identity") || IsGzip(encoding)) {
      continue;
    }
    return absl::UnimplementedError("this server takes only the encodings `gzip` and `identity`");
  }
  const absl::string_view version = request.Header("connect-protocol-version");
  if (version.empty() || version == "1") return absl::OkStatus();
  return BadInput({}, "this server speaks version 1 of the Connect protocol");
}

// It owns itself until it is finished.
class ConnectTransport final : public Transport,
                               public std::enable_shared_from_this<ConnectTransport> {
 public:
  ConnectTransport(Backend& backend, const Route& route, std::shared_ptr<Exchange> exchange,
                   ConnectFormat format)
      : backend_(backend), route_(route), exchange_(std::move(exchange)), format_(format) {}

  void Start() {
    self_ = shared_from_this();
    const std::shared_ptr<Exchange> exchange = exchange_;
    const HttpRequest& request = exchange->request();
    const absl::StatusOr<absl::Time> deadline = DeadlineOf(request);
    call_ = std::make_shared<Call>(backend_, route_, *this, request.peer,
                                   deadline.value_or(absl::InfiniteFuture()));
    absl::Status status = call_->Admit(request.Header("authorization"));
    status.Update(deadline.status());
    status.Update(CheckEncodings(request));
    if (!status.ok()) return call_->End(status);

    is_body_packed_ = IsGzip(request.Header("content-encoding"));
    may_pack_message_ = IsGzip(request.Header("connect-content-encoding"));
    call_->AwaitRequest();
    const size_t limit = route_.max_body_bytes(format_.json);
    exchange->ReadBody(limit, [self = shared_from_this()](absl::StatusOr<std::string> body) {
      self->Receive(std::move(body));
    });
  }

  absl::StatusOr<std::string> Decode(std::string request) const override {
    if (is_body_packed_) {
      ATWOOD_ASSIGN_OR_RETURN(request, call_->Unpack(request, format_.json));
    }
    if (format_.streams) {
      ATWOOD_ASSIGN_OR_RETURN(Enveloped message, OpenEnvelope(std::move(request)));
      if (message.is_compressed && !may_pack_message_) {
        return BadInput({}, "the envelope says that its message is compressed, but not how",
                        "send the header Connect-Content-Encoding: gzip");
      }
      request = std::move(message.bytes);
      if (message.is_compressed) {
        ATWOOD_ASSIGN_OR_RETURN(request, call_->Unpack(request, format_.json));
      }
    }
    if (format_.json) return JsonToBinary(*route_.method->input_type(), request);
    return request;
  }

  void Write(const google::protobuf::Message& message) override {
    if (!format_.json) return Send(message.SerializeAsString());
    // JSON costs more than the physics, so it is the user's own work.
    const std::shared_ptr<google::protobuf::Message> copy(message.New());
    copy->CopyFrom(message);
    call_->Post([this, copy] {
      std::string json;
      failure_ = call_->Slice([&]() -> absl::Status {
        ATWOOD_ASSIGN_OR_RETURN(json, JsonOf(*copy));
        return absl::OkStatus();
      });
      failure_.ok() ? Send(std::move(json)) : call_->OnWritten(false);
    });
  }

  void CheckClient() override {
    exchange_->IfPeerHasLeft([call = call_] { call->OnCancel(); });
  }

  void Finish(const absl::Status& outcome) override {
    const std::shared_ptr<ConnectTransport> last = std::move(self_);
    const absl::Status& status = failure_.ok() ? outcome : failure_;
    if (format_.streams) {
      Begin();
      exchange_->End(EndOfStream(status));
    } else if (status.ok()) {
      exchange_->Respond({200, {{"Content-Type", format_.content_type()}}, std::move(answer_)});
    } else {
      exchange_->Respond(UnaryError(status));
    }
    exchange_.reset();
  }

 private:
  void Receive(absl::StatusOr<std::string> body) {
    absl::StatusOr<size_t> bytes;
    if (body.ok()) {
      bytes = CountedBytes(body->size(), format_.json);
    } else {
      bytes = absl::IsOutOfRange(body.status()) ? RequestTooLarge(route_) : body.status();
    }
    call_->Receive(bytes, [&] { return *std::move(body); });
  }

  void Begin() {
    if (std::exchange(begun_, true)) return;
    // The last keeps nginx from holding frames back.
    exchange_->Begin(
        {200, {{"Content-Type", format_.content_type()}, {"X-Accel-Buffering", "no"}}});
  }

  void Send(std::string message) {
    if (!format_.streams) {
      answer_ = std::move(message);
      return call_->Post([call = call_] { call->OnWritten(true); });
    }
    Begin();
    exchange_->Write(Envelope(message), [call = call_](bool sent) { call->OnWritten(sent); });
  }

  Backend& backend_;
  const Route& route_;
  std::shared_ptr<Exchange> exchange_;
  const ConnectFormat format_;
  std::shared_ptr<ConnectTransport> self_;
  std::shared_ptr<Call> call_;
  std::string answer_;  // Of a unary call, whose status comes first in this protocol.
  absl::Status failure_;
  bool is_body_packed_ = false, may_pack_message_ = false;
  bool begun_ = false;
};

}  // namespace

void ServeCall(Backend& backend, const Route& route, std::shared_ptr<Exchange> exchange) {
  const bool streams = route.method->server_streaming();
  if (const auto format = ConnectFormat::Of(exchange->request().Header("content-type"), streams)) {
    return std::make_shared<ConnectTransport>(backend, route, std::move(exchange), *format)
        ->Start();
  }
  const std::string types = absl::StrCat(ConnectFormat{streams, true}.content_type(), ", ",
                                         ConnectFormat{streams, false}.content_type());
  HttpResponse refusal = PlainText(415, absl::StrCat("Content-Type must be one of: ", types, "."));
  refusal.headers.emplace_back("Accept-Post", types);
  exchange->Respond(std::move(refusal));
}

}  // namespace atwood::server::http_internal
