// One call of any method, from its arrival to its last message:
//
//   sign-in and quotas → request → checkpoint → model or assignment → a Driver, in slices
//
// It is the same for gRPC and for HTTP. Every call is counted in the metrics, and logs one line.

#ifndef ATWOOD_SERVER_CALL_CALL_H_
#define ATWOOD_SERVER_CALL_CALL_H_

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "server/call/backend.h"
#include "server/call/identity.h"
#include "server/call/routes.h"
#include "server/work/call_context.h"

namespace atwood::server {

// How a call reaches its client. One write is in flight at a time, and Finish comes last, once.
class Transport {
 public:
  virtual ~Transport() = default;
  // Turns what was received into a serialised message. Called on a worker.
  virtual absl::StatusOr<std::string> Decode(std::string request) const { return request; }
  // Call::OnWritten follows. `message` is not needed after this returns.
  virtual void Write(const google::protobuf::Message& message) = 0;
  virtual void Finish(const absl::Status& status) = 0;
  // Makes the write in flight fail soon, without waiting or calling back. A transport needs this
  // unless it drops by itself a client that does not read.
  virtual void Abort() {}
  // Has Call::OnCancel called soon if the client has gone, without waiting. A transport needs this
  // unless it notices by itself while it is not writing.
  virtual void CheckClient() {}
};

// Does the work of a call, and ends it.
class Driver {
 public:
  virtual ~Driver() = default;
  // Called on a worker.
  virtual void Start() = 0;
  // Called on a thread that must not compute. Not `ok` means that the client is gone.
  virtual void OnWritten(bool ok) = 0;
};

// Must be owned by a shared_ptr. Its tasks keep it alive, and with it its driver.
class Call : public std::enable_shared_from_this<Call> {
 public:
  // `transport` must last until it is finished, and the other two for ever.
  Call(Backend& backend, const Route& route, Transport& transport, std::string peer,
       absl::Time deadline);

  // For the transport. Admit checks sign-in and quotas before the request is read, so that a
  // stranger's is never held. If it is OK, call AwaitRequest and then read; otherwise call End.
  absl::Status Admit(absl::string_view authorization);
  // From now until Receive, the call may be ended at any time for a request that is slow or large.
  void AwaitRequest();
  // Takes the size of the request, or why it did not come. `take` gives the request itself, and is
  // not called if the size is enough to refuse it.
  void Receive(const absl::StatusOr<size_t>& bytes, absl::FunctionRef<std::string()> take);
  // For Transport::Decode. The unpacked request is held to the limits of one that came plain.
  absl::StatusOr<std::string> Unpack(absl::string_view packed, bool is_json = false);
  void OnWritten(bool ok) { driver_->OnWritten(ok); }
  void OnCancel() { cancelled_ = true; }

  // For the driver. These are thread-safe.
  Backend& backend() const { return backend_; }
  const Caller& caller() const { return caller_; }
  // The largest request that the caller's quota and the server's allow.
  double upload_bytes() const;
  absl::Time received() const { return received_; }
  const google::protobuf::Message& request() const { return *request_; }
  const CallContext& context() const { return *context_; }
  // Queues `task` for a worker. A call is served promptly while it has computed little since it
  // began or last slept.
  void Post(std::function<void()> task, Clock::time_point not_before = {});
  // Whether all the work of the request comes in short slices.
  bool is_sliced() const { return route_.is_sliced(*request_); }
  // Queues work that cannot be sliced. `then` is called once: with OK on a worker when there is
  // room for it, or on a thread that must not compute with the reason why the call waits no longer.
  void AwaitRoom(std::function<void(const absl::Status&)> then);
  // Does `work` and charges the user for its processor time, unless the call has been cut short.
  absl::Status Slice(absl::FunctionRef<absl::Status()> work);
  void Write(const google::protobuf::Message& message);

  // For either. Why the call was cut short, given that it was.
  absl::Status Cancellation() const;
  void End(const absl::Status& status);

 private:
  struct Wait;

  // Why the call should not go on, or OK. Thread-safe.
  absl::Status Interruption() const;
  // Whether the token that was admitted still holds. Thread-safe.
  absl::Status CheckToken() const;
  void PostOpening(std::function<void()> task);
  void Open(std::string request);
  absl::Status Read(std::string request);
  // Whether the driver would begin with work that cannot be sliced.
  bool NeedsRoom() const { return !route_.blocks && !is_sliced(); }
  // Goes on with `task` when there is room, or ends the call. The request is not there meanwhile.
  void OpenWithRoom(std::function<void()> task);
  // Prepares, after waiting for room if the call needs that anyway.
  void StartPreparing();
  // Finds the model or assignment, and drives. Only a call that `has_room` compiles one.
  void Prepare(bool has_room);
  static void WatchWait(const std::shared_ptr<Wait>& wait);
  void Drive(const Caches::Result& compiled);
  // Checks the token now and then, since a stream whose client does not read has no slices.
  void WatchToken(absl::Time abort_time);
  // Frees the call's quotas and logs it, the first time that it is called. It needs `ending_`.
  void Close(const absl::Status& status);

  Backend& backend_;
  const Route& route_;
  Transport& transport_;
  const absl::Time deadline_;
  absl::Time received_;
  const Stopwatch stopwatch_;
  // For the log.
  const std::string peer_;
  std::string model_name_;
  absl::string_view resumed_ = "no";

  call_internal::Uploads::Ticket upload_;
  std::atomic<bool> cancelled_ = false, has_written_ = false;
  std::atomic<double> busy_seconds_ = 0;
  std::mutex ending_;  // For the next two.
  bool closed_ = false, finished_ = false;

  // Each may refer to those before it.
  Caller caller_;
  std::unique_ptr<call_internal::Credential> credential_;  // Null without sign-in.
  std::unique_ptr<Meter> meter_;
  std::unique_ptr<google::protobuf::Message> request_;
  std::unique_ptr<Resumption> resumption_;
  std::unique_ptr<const CallContext> context_;
  std::unique_ptr<Driver> driver_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_CALL_CALL_H_
