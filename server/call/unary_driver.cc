#include "server/call/drivers.h"

#include <future>
#include <utility>

#include "base/diagnostic.h"
#include "server/os/guarded.h"

namespace atwood::server::call_internal {
namespace {

class UnaryDriver : public Driver {
 public:
  void OnWritten(bool ok) final { call_.End(ok ? absl::OkStatus() : call_.Cancellation()); }

 protected:
  explicit UnaryDriver(Call& call) : call_(call) {}
  void Send(const Reply& reply) { reply.ok() ? call_.Write(**reply) : call_.End(reply.status()); }

  Call& call_;
};

class ComputingDriver final : public UnaryDriver {
 public:
  ComputingDriver(Call& call, std::function<Reply(const CallContext&)> handler)
      : UnaryDriver(call), handler_(std::move(handler)) {}

  void Start() override {
    Reply reply;
    const absl::Status status = call_.Slice([&] {
      reply = handler_(call_.context());
      return reply.status();
    });
    status.ok() ? Send(reply) : call_.End(status);
  }

 private:
  const std::function<Reply(const CallContext&)> handler_;
};

class BlockingDriver final : public UnaryDriver {
 public:
  BlockingDriver(Call& call, std::function<Reply(const CourseContext&)> handler)
      : UnaryDriver(call), handler_(std::move(handler)) {}

  void Start() override {
    const bool started = call_.backend().blocking_threads.Start(
        [this, alive = call_.shared_from_this()] { Send(Guarded([this] { return Answer(); })); });
    if (!started) call_.End(absl::UnavailableError("the server has no thread to spare"));
  }

 private:
  Reply Answer() {
    Backend& backend = call_.backend();
    if (backend.database == nullptr) {
      return absl::FailedPreconditionError(
          "this server keeps no courses, since it has no sign-in; it needs --key-file");
    }
    ATWOOD_RETURN_IF_ERROR(backend.revocations.CatchUp());
    ATWOOD_RETURN_IF_ERROR(backend.revocations.Check(call_.caller()));
    std::string course;
    const google::protobuf::Message& request = call_.request();
    if (const auto* field = request.GetDescriptor()->FindFieldByName("course")) {
      const std::string named = request.GetReflection()->GetString(request, field);
      ATWOOD_ASSIGN_OR_RETURN(course, CourseFor(call_.caller(), named));
      ATWOOD_RETURN_IF_ERROR(
          EnterCourse(*backend.database, call_.caller(), course, request.GetDescriptor()->name()));
    }
    const std::shared_ptr<const KeyRing> keys = backend.keys->Current();
    return handler_({.caller = call_.caller(),
                     .course = course,
                     .now = absl::FromUnixMillis(absl::ToUnixMillis(call_.received())),
                     .database = *backend.database,
                     .keys = *keys,
                     .call = call_.context(),
                     .compute = std::bind_front(&BlockingDriver::Compute, this),
                     .grader_of = std::bind_front(&BlockingDriver::GraderOf, this),
                     .upload_bytes = call_.upload_bytes(),
                     .public_url = backend.settings.public_url});
  }

  // Only the first piece waits for room, so that work that has been begun is never refused.
  absl::Status Compute(absl::FunctionRef<absl::Status()> work) {
    return OnWorker(work, /*needs_room=*/!std::exchange(has_computed_, true) && !call_.is_sliced());
  }

  absl::Status OnWorker(absl::FunctionRef<absl::Status()> work, bool needs_room) {
    const auto done = std::make_shared<std::promise<absl::Status>>();
    std::future<absl::Status> status = done->get_future();
    const auto task = [this, work, done](const absl::Status& room) {
      done->set_value(room.ok() ? call_.Slice(work) : room);
    };
    needs_room ? call_.AwaitRoom(task) : call_.Post([task] { task(absl::OkStatus()); });
    return status.get();
  }

  GraderOr GraderOf(const v1::AssignmentSource& source) {
    const auto made = std::make_shared<std::promise<Caches::Result>>();
    std::future<Caches::Result> future = made->get_future();
    // It never waits for room: it has passed its check, and a whole class shares it.
    const auto give = [made](Caches::Result result) { made->set_value(std::move(result)); };
    const auto look_up = [&] {
      auto ready = call_.backend().caches.Get(source, absl::OkStatus(), give);
      if (ready) give(*std::move(ready));
      return absl::OkStatus();
    };
    ATWOOD_RETURN_IF_ERROR(OnWorker(look_up, /*needs_room=*/false));
    ATWOOD_ASSIGN_OR_RETURN(const Compiled compiled, future.get());
    return compiled.grader;
  }

  const std::function<Reply(const CourseContext&)> handler_;
  bool has_computed_ = false;
};

}  // namespace

std::unique_ptr<Driver> NewUnaryDriver(Call& call,
                                       std::function<Reply(const CallContext&)> handler) {
  return std::make_unique<ComputingDriver>(call, std::move(handler));
}

std::unique_ptr<Driver> NewUnaryDriver(Call& call,
                                       std::function<Reply(const CourseContext&)> handler) {
  return std::make_unique<BlockingDriver>(call, std::move(handler));
}

}  // namespace atwood::server::call_internal
