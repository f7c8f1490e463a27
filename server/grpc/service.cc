#include "server/grpc/service.h"

#include <utility>

#include "grpcpp/impl/codegen/server_callback_handlers.h"
#include "grpcpp/server_context.h"
#include "grpcpp/support/byte_buffer.h"
#include "grpcpp/support/server_callback.h"
#include "server/call/call.h"
#include "server/grpc/wire.h"

namespace atwood::server::grpc_internal {
namespace {

// Empty unless there is exactly one.
absl::string_view AuthorizationOf(const grpc::CallbackServerContext& context) {
  if (context.client_metadata().count("authorization") != 1) return "";
  const grpc::string_ref value = context.client_metadata().find("authorization")->second;
  return {value.data(), value.size()};
}

// Only passes bytes between gRPC and a Call, so that gRPC's threads are always free. On the wire a
// call of any shape is a two-way stream, and gRPC hands over such a call before it reads a request.
// It deletes itself when the call is done.
class Reactor final : public BytesReactor, public Transport {
 public:
  Reactor(Backend& backend, const Route& route, grpc::CallbackServerContext& context)
      : context_(context),
        call_(std::make_shared<Call>(backend, route, *this, context.peer(),
                                     absl::FromChrono(context.deadline()))) {
    if (const absl::Status status = call_->Admit(AuthorizationOf(context)); !status.ok()) {
      call_->End(status);
      return;
    }
    call_->AwaitRequest();
    StartRead(&buffer_);
  }

  void OnReadDone(bool ok) override {
    absl::StatusOr<size_t> bytes = buffer_.Length();
    if (!ok) {
      bytes = context_.IsCancelled() ? call_->Cancellation()
                                     : absl::InvalidArgumentError("the call has no request");
    }
    is_compressed_ = IsCompressed(buffer_);
    call_->Receive(bytes, [this] { return Drain(buffer_); });
  }

  absl::StatusOr<std::string> Decode(std::string request) const override {
    if (is_compressed_) return call_->Unpack(request);
    return request;
  }

  void Write(const google::protobuf::Message& message) override {
    buffer_ = BufferOf(message);
    StartWrite(&buffer_);
  }

  void OnWriteDone(bool ok) override {
    buffer_.Clear();
    call_->OnWritten(ok);
  }

  void Finish(const absl::Status& status) override {
    ServerBidiReactor::Finish(Conclusion(status, context_));
  }

  void Abort() override { context_.TryCancel(); }

  void OnCancel() override { call_->OnCancel(); }
  void OnDone() override { delete this; }

 private:
  grpc::CallbackServerContext& context_;
  const std::shared_ptr<Call> call_;
  grpc::ByteBuffer buffer_;
  bool is_compressed_ = false;
};

}  // namespace

void RoutedService::Add(const Route& route, Backend& backend) {
  Add(route.path(), [&backend, &route](grpc::CallbackServerContext* context) {
    return new Reactor(backend, route, *context);
  });
}

void RoutedService::Add(std::string path,
                        std::function<BytesReactor*(grpc::CallbackServerContext*)> start) {
  using Handler = grpc::internal::CallbackBidiHandler<grpc::ByteBuffer, grpc::ByteBuffer>;
  AddMethod(new grpc::internal::RpcServiceMethod(paths_.emplace_back(std::move(path)).c_str(),
                                                 grpc::internal::RpcMethod::BIDI_STREAMING,
                                                 nullptr));
  MarkMethodRawCallback(static_cast<int>(paths_.size()) - 1, new Handler(std::move(start)));
}

}  // namespace atwood::server::grpc_internal
