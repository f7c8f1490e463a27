#include "server/grpc/tokenless.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/diagnostic.h"
#include "google/protobuf/wrappers.pb.h"
#include "server/call/gzip.h"
#include "server/grpc/wire.h"
#include "server/quota/refusal.h"

namespace atwood::server::grpc_internal {
namespace {

constexpr char kReflectionPath[] = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
constexpr size_t kMaxQuestionBytes = 16 << 10;
constexpr std::chrono::milliseconds kHealthWatchInterval(200);

// The values of grpc.health.v1.HealthCheckResponse.ServingStatus.
enum class Health { kServing = 1, kNotServing = 2, kServiceUnknown = 3 };

Health HealthOf(const Backend& backend, const std::string& service) {
  bool needs_database = service == "readiness";
  bool is_known = service.empty() || needs_database;
  for (const Route& route : Routes()) {
    if (route.method->service()->full_name() != service) continue;
    is_known = true;
    // Only a handler that may wait for the database has a thread of its own.
    needs_database = needs_database || route.blocks;
  }
  if (!is_known) return Health::kServiceUnknown;
  const bool serves = !backend.draining && (!needs_database || backend.database_answers());
  return serves ? Health::kServing : Health::kNotServing;
}

// Each step of such a call starts the next, so it needs no lock. It deletes itself at the end.
class TokenlessCall : public BytesReactor {
 public:
  TokenlessCall(Backend& backend, grpc::CallbackServerContext& context,
                absl::StatusOr<std::unique_ptr<Meter>> admission)
      : backend_(backend), context_(context), admission_(std::move(admission)) {
    admission_.ok() ? StartRead(&buffer_) : End(admission_.status());
  }

  void OnDone() override { delete this; }

 protected:
  absl::StatusOr<std::string> TakeQuestion() {
    const bool is_compressed = IsCompressed(buffer_);
    if (buffer_.Length() <= kMaxQuestionBytes) {
      absl::StatusOr<std::string> question = Drain(buffer_);
      if (is_compressed) question = Gunzip(*question, kMaxQuestionBytes);
      if (!absl::IsOutOfRange(question.status())) return question;
    }
    return OverQuota("request_bytes", "health checks and reflection take at most 16 KiB",
                     std::nullopt);
  }

  void End(const absl::Status& status) { Finish(Conclusion(status, context_)); }

  Backend& backend_;
  grpc::ByteBuffer buffer_;

 private:
  grpc::CallbackServerContext& context_;
  const absl::StatusOr<std::unique_ptr<Meter>> admission_;
};

// Check, or Watch. On the wire their request is a StringValue, and their response an Int32Value.
class HealthCall final : public TokenlessCall {
 public:
  HealthCall(Backend& backend, grpc::CallbackServerContext& context, bool watches)
      : TokenlessCall(backend, context,
                      watches ? backend.tokenless.AdmitStream(context.peer())
                              : backend.tokenless.AdmitCheck(context.peer())),
        watches_(watches) {}

  void OnReadDone(bool ok) override {
    if (!ok) return End(absl::InvalidArgumentError("the call has no request"));
    const absl::StatusOr<std::string> question = TakeQuestion();
    if (!question.ok()) return End(question.status());
    if (!service_.ParseFromString(*question)) {
      return End(absl::InvalidArgumentError("the request is not a valid HealthCheckRequest"));
    }
    Tell();
  }

  void OnWriteDone(bool ok) override {
    if (!ok) return End(absl::CancelledError());
    watches_ ? Tell() : End(absl::OkStatus());
  }

  void OnCancel() override { cancelled_ = true; }

 private:
  void Tell() {
    if (cancelled_) return End(absl::CancelledError());
    const Health health = HealthOf(backend_, service_.value());
    if (health == Health::kServiceUnknown && !watches_) {
      return End(absl::NotFoundError("there is no such service"));
    }
    if (std::exchange(told_, health) != health) {
      google::protobuf::Int32Value response;
      response.set_value(static_cast<int>(health));
      buffer_ = BufferOf(response);
      return StartWrite(&buffer_);
    }
    if (backend_.shutting_down) return End(absl::UnavailableError("the server is shutting down"));
    backend_.alarms.Set(Clock::now() + kHealthWatchInterval, [this] { Tell(); });
  }

  const bool watches_;
  google::protobuf::StringValue service_;
  std::optional<Health> told_;
  std::atomic<bool> cancelled_ = false;
};

class ReflectionCall final : public TokenlessCall {
 public:
  ReflectionCall(Backend& backend, grpc::CallbackServerContext& context, grpc::GenericStub& library,
                 std::string account)
      : TokenlessCall(backend, context, backend.tokenless.AdmitStream(account)),
        library_(library),
        account_(std::move(account)) {}

  void OnReadDone(bool ok) override {
    if (!ok) return End(absl::OkStatus());
    // One stream may ask any number of questions, so each counts as a call.
    if (const absl::Status status = backend_.tokenless.AdmitStream(account_).status();
        !status.ok()) {
      return End(status);
    }
    const absl::StatusOr<std::string> question = TakeQuestion();
    if (!question.ok()) return End(question.status());
    const grpc::Slice slice(*question);
    question_ = grpc::ByteBuffer(&slice, 1);
    // The callback keeps the context for as long as gRPC needs it.
    const auto asking = std::make_shared<grpc::ClientContext>();
    library_.UnaryCall(asking.get(), kReflectionPath, {}, &question_, &buffer_,
                       [this, asking](const grpc::Status& status) {
                         status.ok() ? StartWrite(&buffer_) : Finish(status);
                       });
  }

  void OnWriteDone(bool ok) override {
    buffer_.Clear();
    ok ? StartRead(&buffer_) : End(absl::CancelledError());
  }

 private:
  grpc::GenericStub& library_;
  const std::string account_;
  grpc::ByteBuffer question_;
};

}  // namespace

void AddHealth(Backend& backend, Services& services) {
  for (const bool watches : {false, true}) {
    services["grpc.health.v1.Health"].Add(
        absl::StrCat("/grpc.health.v1.Health/", watches ? "Watch" : "Check"),
        [&backend, watches](grpc::CallbackServerContext* context) {
          return new HealthCall(backend, *context, watches);
        });
  }
}

void AddReflection(Backend& backend, grpc::GenericStub& library, Services& services) {
  services["grpc.reflection.v1alpha.ServerReflection"].Add(
      kReflectionPath, [&backend, &library](grpc::CallbackServerContext* context) {
        return new ReflectionCall(backend, *context, library, AccountOfPeer(context->peer()));
      });
}

}  // namespace atwood::server::grpc_internal
