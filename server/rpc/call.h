// What calls of every shape have in common: how they get a worker, are interrupted, and end.

#ifndef ATWOOD_SERVER_RPC_CALL_H_
#define ATWOOD_SERVER_RPC_CALL_H_

#include <chrono>
#include <exception>
#include <functional>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "grpcpp/server_context.h"
#include "server/rpc/backend.h"
#include "server/rpc/call_record.h"
#include "server/rpc/status.h"

namespace atwood::server {

// For one thread at a time.
class Call {
 public:
  // `method` and `model` are as for CallRecord.
  Call(Backend& backend, const grpc::CallbackServerContext& context, absl::string_view method,
       absl::string_view model)
      : backend_(backend),
        context_(context),
        record_(backend.metrics, method, context.peer(), model) {}

  void Post(std::function<void()> task) { backend_.workers.Post(std::move(task)); }
  int workers() const { return backend_.workers.size(); }

  // OK for as long as it is worth working on this call.
  absl::Status Interruption() const {
    return backend_.shutting_down || context_.IsCancelled() ? Cancellation() : absl::OkStatus();
  }

  // Why the call was cut short, given that it was.
  absl::Status Cancellation() const {
    // A client cancels when its own clock reaches the deadline, which is a little before ours does.
    constexpr std::chrono::milliseconds kDeadlineSlack(20);
    if (backend_.shutting_down) return absl::UnavailableError("the server is shutting down");
    if (std::chrono::system_clock::now() + kDeadlineSlack >= context_.deadline()) {
      return absl::DeadlineExceededError("the deadline passed");
    }
    return absl::CancelledError("the client cancelled the call or went away");
  }

  // Records the end of the call, and returns what to finish it with.
  grpc::Status End(const absl::Status& status) {
    record_.End(status);
    const WireStatus wire = ToWire(status);
    return {static_cast<grpc::StatusCode>(status.code()), wire.message, wire.details};
  }

 private:
  Backend& backend_;
  const grpc::CallbackServerContext& context_;
  CallRecord record_;
};

// Returns the absl::StatusOr that `work` does. Our code throws nothing, but the libraries under it
// can, and that should cost one call and not everyone's.
template <typename Work>
auto Guarded(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception& error) {
    return absl::InternalError(absl::StrCat("internal error: ", error.what()));
  }
}

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_RPC_CALL_H_
