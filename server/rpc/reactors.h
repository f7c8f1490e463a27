// Calls that use one worker at a time. A reactor only hands work to the pool and results to gRPC,
// so that gRPC's threads are always free to serve other calls. Each one deletes itself when its
// call is done.

#ifndef ATWOOD_SERVER_RPC_REACTORS_H_
#define ATWOOD_SERVER_RPC_REACTORS_H_

#include <functional>
#include <memory>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "grpcpp/support/server_callback.h"
#include "server/api/pace.h"
#include "server/rpc/call.h"

namespace atwood::server {

// Answers with the result of `compute`, unless the call ends while it waits for a worker.
template <typename Response>
class UnaryReactor final : public grpc::ServerUnaryReactor {
 public:
  UnaryReactor(Call call, Response& response, std::function<absl::StatusOr<Response>()> compute)
      : call_(std::move(call)), response_(response), compute_(std::move(compute)) {
    call_.Post([this] { Finish(call_.End(Answer())); });
  }

  void OnDone() override { delete this; }

 private:
  absl::Status Answer() {
    if (absl::Status status = call_.Interruption(); !status.ok()) return status;
    absl::StatusOr<Response> result = Guarded(compute_);
    if (!result.ok()) return result.status();
    response_ = *std::move(result);
    return absl::OkStatus();
  }

  Call call_;
  Response& response_;
  std::function<absl::StatusOr<Response>()> compute_;
};

// Streams what a Source, such as Simulation, yields:
//
//   queued → slice on a worker → nothing yet → queued
//                              → a message   → being written → queued
//
// A stream is in one of these states at a time, so it needs no lock, has at most one write in
// flight, and costs nothing while that write waits for a slow reader.
template <typename Response, typename Source>
class StreamReactor final : public grpc::ServerWriteReactor<Response> {
 public:
  StreamReactor(Call call, std::unique_ptr<Source> source)
      : call_(std::move(call)), source_(std::move(source)) {
    Queue();
  }

  void OnWriteDone(bool ok) override {
    if (!ok) return End(call_.Cancellation());
    if (wrote_last_) return End(absl::OkStatus());
    Queue();
  }

  void OnDone() override { delete this; }

 private:
  void Queue() {
    call_.Post([this] { RunSlice(); });
  }

  // Each path ends by passing the stream on, after which another thread may have deleted it.
  void RunSlice() {
    if (const absl::Status status = call_.Interruption(); !status.ok()) return End(status);
    const absl::StatusOr<Yield> yield = Guarded([this] { return source_->Advance(); });
    if (!yield.ok()) return End(yield.status());
    if (*yield == Yield::kNothingYet) return Queue();
    wrote_last_ = *yield == Yield::kLastMessage;
    this->StartWrite(&source_->message());
  }

  void End(const absl::Status& status) {
    source_.reset();  // It refers to the request, which gRPC may free once the call is finished.
    this->Finish(call_.End(status));
  }

  Call call_;
  std::unique_ptr<Source> source_;
  bool wrote_last_ = false;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_RPC_REACTORS_H_
