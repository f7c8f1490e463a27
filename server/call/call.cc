#include "server/call/call.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "atwood/v1/grading.pb.h"
#include "atwood/v1/model.pb.h"
#include "base/diagnostic.h"
#include "core/mechanics/system.h"
#include "core/model/values.h"
#include "google/protobuf/reflection.h"
#include "server/call/field_count.h"
#include "server/call/gzip.h"
#include "server/log/logging.h"
#include "server/os/guarded.h"
#include "server/quota/refusal.h"

namespace atwood::server {
namespace {

using google::protobuf::Message;

// In seconds of compute. Every catalogue model's own run takes less.
constexpr double kShortWork = 0.02;

constexpr std::chrono::milliseconds kTokenWatchInterval(500);
// Retiring a key also ends the checkpoints that it signed. A stream sends a batch at least four
// times a second, so in this time its client gets one that the new key has signed.
constexpr absl::Duration kLastCheckpointTime = absl::Milliseconds(500);

constexpr std::chrono::milliseconds kWaitWatchInterval(50);
// After this a call is refused, so that its client or a proxy does not take the silence for a
// fault.
constexpr std::chrono::seconds kLongestWaitForRoom(20);

const absl::Status& NoRoom() {
  static const absl::Status* const refusal = new absl::Status(OverQuota(
      "heavy_work", "the server is busy with other large models or answers", absl::Seconds(1)));
  return *refusal;
}

// Fields with these names mean the same in every request that has them.
template <typename Field>
const Field* FieldOf(const Message& request, const std::string& name) {
  const auto* field = request.GetDescriptor()->FindFieldByName(name);
  if (field == nullptr) return nullptr;
  return dynamic_cast<const Field*>(&request.GetReflection()->GetMessage(request, field));
}

std::string ModelNameOf(const Message& request) {
  if (const auto* model = FieldOf<v1::ModelSource>(request, "model")) {
    return model->has_catalog_name() ? model->catalog_name() : model->file_name();
  }
  const auto* assignment = FieldOf<v1::AssignmentSource>(request, "assignment");
  return assignment != nullptr ? assignment->file_name() : "";
}

// The sizes that a request gives the families of its model, if `compiled` has the file's own.
SizeChoice SizesAskedFor(const Message& request, const Caches::Result& compiled) {
  if (!compiled.ok() || compiled->system == nullptr) return {};
  const Model& model = compiled->system->model();
  const auto* preset = request.GetDescriptor()->FindFieldByName("preset");
  const auto* field = request.GetDescriptor()->FindFieldByName("settings");
  if (model.sizes.empty() || !model.size_choice.empty() || !preset || !field) return {};
  std::vector<atwood::Setting> settings;
  size_t bytes = 0;
  for (const auto& setting :
       request.GetReflection()->GetRepeatedFieldRef<v1::Setting>(request, field)) {
    // Too much is refused later.
    bytes += setting.name().size() + setting.value().size();
    if (settings.size() == kMaxEntries || bytes > kMaxModelBytes) return {};
    settings.push_back({setting.name(), setting.value()});
  }
  return SizesChosen(model, request.GetReflection()->GetString(request, preset), settings);
}

std::string TakeCheckpoint(Message& request) {
  const auto* field = request.GetDescriptor()->FindFieldByName("checkpoint");
  if (field == nullptr) return "";
  std::string checkpoint = request.GetReflection()->GetString(request, field);
  request.GetReflection()->ClearField(&request, field);
  return checkpoint;
}

// What a checkpoint is tied to: all that can change a value. It takes over the memory of `spare`.
std::string BoundPartOf(const Message& request, std::string spare) {
  if (request.GetDescriptor()->FindFieldByName("checkpoint") == nullptr) return "";
  const auto* speed = request.GetDescriptor()->FindFieldByName("speed");
  if (speed == nullptr) {
    request.SerializeToString(&spare);
    return spare;
  }
  const std::unique_ptr<Message> copy(request.New());
  copy->CopyFrom(request);
  copy->GetReflection()->ClearField(copy.get(), speed);
  return copy->SerializeAsString();
}

// The usual limits, with room for tables if the caller acts as an instructor. The token's own
// limits override both.
Limits LimitsOf(const Caller& caller, const Route& route, const Settings& settings) {
  Limits limits = settings.user_limits;
  // Without sign-in nobody has a role, and only the call can tell.
  if (std::max(caller.role, route.least_role) >= Role::kInstructor) {
    limits.upload_bytes =
        std::max(limits.upload_bytes, static_cast<double>(settings.instructor_upload_bytes));
  }
  return Overridden(limits, caller.quota);
}

}  // namespace

// It lasts for as long as its task is in the queue.
struct Call::Wait {
  std::shared_ptr<Call> call;
  std::function<void(const absl::Status&)> then;
  Clock::time_point limit = Clock::now() + kLongestWaitForRoom;
};

Call::Call(Backend& backend, const Route& route, Transport& transport, std::string peer,
           absl::Time deadline)
    : backend_(backend),
      route_(route),
      transport_(transport),
      deadline_(deadline),
      peer_(std::move(peer)) {
  backend.metrics.open_calls.With({route.method->name()}).Increment();
}

double Call::upload_bytes() const {
  const Settings& settings = backend_.settings;
  return std::min(LimitsOf(caller_, route_, settings).upload_bytes,
                  settings.server_limits.upload_bytes);
}

absl::Status Call::Admit(absl::string_view authorization) {
  KeyFile* const keys = backend_.keys;
  ATWOOD_ASSIGN_OR_RETURN(caller_, call_internal::Identify(keys, authorization, route_.least_role));
  ATWOOD_RETURN_IF_ERROR(backend_.revocations.Check(caller_));
  ATWOOD_ASSIGN_OR_RETURN(meter_,
                          backend_.accounts.Admit(call_internal::AccountOf(caller_, peer_),
                                                  LimitsOf(caller_, route_, backend_.settings)));
  if (keys != nullptr)
    credential_ = std::make_unique<call_internal::Credential>(*keys, authorization);
  return absl::OkStatus();
}

absl::Status Call::Interruption() const {
  if (backend_.shutting_down || cancelled_ || absl::Now() >= deadline_) return Cancellation();
  return CheckToken();
}

absl::Status Call::CheckToken() const {
  if (credential_ == nullptr) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(backend_.revocations.Check(caller_));
  return credential_->Check(has_written_ ? kLastCheckpointTime : absl::ZeroDuration());
}

void Call::WatchToken(absl::Time abort_time) {
  backend_.alarms.Set(Clock::now() + kTokenWatchInterval, [weak = weak_from_this(), abort_time] {
    const std::shared_ptr<Call> call = weak.lock();
    if (call == nullptr) return;
    const std::lock_guard lock(call->ending_);
    if (call->finished_) return;
    const absl::Status token = call->CheckToken();
    if (token.ok()) return call->WatchToken(abort_time);
    // The status cannot overtake the write in flight, so the client has some time to read both.
    call->Close(token);
    const absl::Time now = absl::Now();
    if (now >= abort_time) return call->transport_.Abort();
    call->WatchToken(std::min(abort_time, now + call->backend_.settings.upload_time));
  });
}

void Call::AwaitRequest() {
  upload_ = backend_.uploads.Begin(
      peer_, route_, [self = shared_from_this()] { return self->CheckToken(); },
      [self = shared_from_this()](const absl::Status& refusal) { self->End(refusal); });
}

void Call::Receive(const absl::StatusOr<size_t>& bytes, absl::FunctionRef<std::string()> take) {
  if (!backend_.uploads.End(upload_, bytes.value_or(0))) return;
  received_ = absl::Now();
  absl::Status status = bytes.ok() ? CheckRequestSize(route_, *bytes) : bytes.status();
  if (status.ok()) status = meter_->HoldUpload(*bytes);
  if (!status.ok()) return End(status);
  PostOpening([this, request = take()]() mutable { Open(std::move(request)); });
}

absl::StatusOr<std::string> Call::Unpack(absl::string_view packed, bool is_json) {
  absl::StatusOr<std::string> plain = Gunzip(packed, route_.max_body_bytes(is_json));
  if (absl::IsOutOfRange(plain.status())) return RequestTooLarge(route_);
  if (plain.ok()) ATWOOD_RETURN_IF_ERROR(meter_->HoldUpload(CountedBytes(plain->size(), is_json)));
  return plain;
}

void Call::PostOpening(std::function<void()> task) {
  backend_.workers.Post(meter_->share(), Urgency::kOpening,
                        [self = shared_from_this(), task = std::move(task)] { task(); });
}

void Call::Open(std::string request) {
  const absl::Status status = Slice([&] { return Read(std::move(request)); });
  status.ok() ? StartPreparing() : End(status);
}

void Call::StartPreparing() {
  if (NeedsRoom()) return OpenWithRoom([this] { Prepare(/*has_room=*/true); });
  Prepare(/*has_room=*/false);
}

// A request waits as bytes, which are what its quota counts. Parsed, it may be forty times as
// large.
void Call::OpenWithRoom(std::function<void()> task) {
  std::string bytes = request_->SerializeAsString();
  request_.reset(request_->New());
  AwaitRoom([this, task = std::move(task), bytes = std::move(bytes)](absl::Status status) mutable {
    if (status.ok()) {
      status = Slice([&] {
        return request_->ParseFromString(std::exchange(bytes, {}))
                   ? absl::OkStatus()
                   : absl::InternalError("a request that had waited could not be read again");
      });
    }
    status.ok() ? task() : End(status);
  });
}

void Call::Prepare(bool has_room) {
  std::optional<Caches::Result> compiled = Compiled{};  // Unset while another call is compiling it.
  const auto later = [self = shared_from_this()](Caches::Result result) {
    self->PostOpening([call = self.get(), result = std::move(result)] {
      if (!SizesAskedFor(*call->request_, result).empty()) return call->StartPreparing();
      if (!result.ok() || !call->NeedsRoom()) return call->Drive(result);
      call->OpenWithRoom([call, result] { call->Drive(result); });
    });
  };
  const absl::Status status = Slice([&] {
    const absl::Status room = has_room ? absl::OkStatus() : NoRoom();
    if (const auto* model = FieldOf<v1::ModelSource>(*request_, "model")) {
      compiled = backend_.caches.Get(*model, room, later);
      const SizeChoice sizes = compiled ? SizesAskedFor(*request_, *compiled) : SizeChoice();
      if (!sizes.empty()) {
        compiled = backend_.caches.Get((*compiled)->system->model(), sizes, room, later);
      }
    } else if (const auto* source = FieldOf<v1::AssignmentSource>(*request_, "assignment")) {
      compiled = backend_.caches.Get(*source, room, later);
    }
    return absl::OkStatus();
  });
  if (!status.ok()) return End(status);
  if (!compiled) return;
  if (compiled->status() == NoRoom()) return OpenWithRoom([this] { Prepare(/*has_room=*/true); });
  Drive(*compiled);
}

absl::Status Call::Read(std::string request) {
  ATWOOD_ASSIGN_OR_RETURN(request, transport_.Decode(std::move(request)));
  ATWOOD_RETURN_IF_ERROR(CheckRequestSize(route_, request.size()));
  const google::protobuf::Descriptor* type = route_.method->input_type();
  ATWOOD_RETURN_IF_ERROR(call_internal::CheckFieldCount(request, *type));
  request_.reset(google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (!request_->ParseFromString(request)) {
    return BadInput({}, absl::StrCat("the request is not a valid ", type->full_name()),
                    "its strings must be UTF-8");
  }
  model_name_ = ModelNameOf(*request_).substr(0, kMaxFileNameBytes);
  const std::string checkpoint = TakeCheckpoint(*request_);
  resumption_ = std::make_unique<Resumption>(backend_.keys,
                                             BindingOf(caller_.subject, route_.method->full_name(),
                                                       BoundPartOf(*request_, std::move(request))),
                                             *meter_);
  if (checkpoint.empty()) return absl::OkStatus();
  ATWOOD_RETURN_IF_ERROR(resumption_->Accept(checkpoint));
  resumed_ = resumption_->fidelity() == Fidelity::kExact ? "exact" : "from_state";
  backend_.metrics.resumes.With({resumed_}).Increment();
  return absl::OkStatus();
}

void Call::Drive(const Caches::Result& compiled) {
  if (!compiled.ok()) return End(compiled.status());
  context_ = std::make_unique<const CallContext>(CallContext{
      .system = compiled->system,
      .grader = compiled->grader,
      .caches = backend_.caches,
      .metrics = backend_.metrics,
      .meter = *meter_,
      .resumption = *resumption_,
      .may_see_equations = !backend_.settings.hide_equations || caller_.role > Role::kStudent});
  driver_ = route_.new_driver(*this);
  driver_->Start();
}

void Call::Post(std::function<void()> task, Clock::time_point not_before) {
  auto post = [self = shared_from_this(), task = std::move(task)] {
    self->backend_.workers.Post(
        self->meter_->share(), self->busy_seconds_ < kShortWork ? Urgency::kPrompt : Urgency::kLong,
        [self, task] { task(); });
  };
  if (not_before <= Clock::now()) return post();
  busy_seconds_ = 0;
  backend_.alarms.Set(not_before, std::move(post));
}

void Call::AwaitRoom(std::function<void(const absl::Status&)> then) {
  auto wait = std::make_shared<Wait>(Wait{shared_from_this(), std::move(then)});
  WatchWait(wait);
  const Wait* const tag = wait.get();
  auto task = [wait = std::move(wait)]() mutable {
    const std::shared_ptr<Call> alive = wait->call;
    const auto go_on = std::move(std::exchange(wait, nullptr)->then);
    go_on(absl::OkStatus());
  };
  backend_.workers.Post(meter_->share(), Urgency::kUnsliced, std::move(task), tag);
}

void Call::WatchWait(const std::shared_ptr<Wait>& wait) {
  wait->call->backend_.alarms.Set(Clock::now() + kWaitWatchInterval, [weak = std::weak_ptr(wait)] {
    const std::shared_ptr<Wait> waiting = weak.lock();
    if (waiting == nullptr) return;
    Call& call = *waiting->call;
    WorkerPool& workers = call.backend_.workers;
    absl::Status status = call.Interruption();
    // A call that waits only for its own user's work is not refused.
    if (Clock::now() >= waiting->limit && workers.saturated()) status.Update(NoRoom());
    if (!status.ok() && workers.Withdraw(*call.meter_->share(), waiting.get())) {
      return waiting->then(status);
    }
    const std::lock_guard lock(call.ending_);
    if (call.finished_) return;
    call.transport_.CheckClient();
    WatchWait(waiting);
  });
}

absl::Status Call::Slice(absl::FunctionRef<absl::Status()> work) {
  ATWOOD_RETURN_IF_ERROR(Interruption());
  const double before = ComputeTime();
  absl::Status status = Guarded(work);
  const double seconds = ComputeTime() - before;
  busy_seconds_ += seconds;
  meter_->Charge({.compute = seconds});
  backend_.metrics.compute_seconds->Increment(seconds);
  return status;
}

void Call::Write(const Message& message) {
  if (!has_written_.exchange(true)) {
    backend_.metrics.first_message_seconds.With({route_.method->name()})
        .Observe(absl::ToDoubleSeconds(stopwatch_.elapsed()));
    if (credential_ != nullptr) WatchToken(absl::InfiniteFuture());
  }
  transport_.Write(message);
}

absl::Status Call::Cancellation() const {
  // A client cancels when its own clock reaches the deadline, which is a little before ours does.
  constexpr absl::Duration kDeadlineSlack = absl::Milliseconds(20);
  if (backend_.shutting_down) return absl::UnavailableError("the server is shutting down");
  if (absl::Now() + kDeadlineSlack >= deadline_) {
    return absl::DeadlineExceededError("the deadline passed");
  }
  return absl::CancelledError("the client cancelled the call or went away");
}

void Call::Close(const absl::Status& status) {
  if (std::exchange(closed_, true)) return;
  if (meter_ != nullptr) meter_->Close();
  const std::string &method = route_.method->name(), code = absl::StatusCodeToString(status.code());
  const double seconds = absl::ToDoubleSeconds(stopwatch_.elapsed());
  Log(absl::IsInternal(status) ? Level::kError : Level::kInfo, "call",
      {{"method", method},
       {"code", code},
       {"seconds", seconds},
       {"compute_seconds", meter_ != nullptr ? meter_->used().compute : 0},
       {"user", caller_.subject},
       {"peer", peer_},
       {"model", model_name_},
       {"resumed", resumed_},
       {"error", status.message()}});
  const Metrics& metrics = backend_.metrics;
  if (const auto reason = RefusalReasonOf(status)) metrics.refusals.With({*reason}).Increment();
  metrics.calls.With({method, code}).Increment();
  metrics.call_seconds.With({method}).Observe(seconds);
  metrics.open_calls.With({method}).Decrement();
}

void Call::End(const absl::Status& status) {
  {
    const std::lock_guard lock(ending_);
    // First, so that a client who has seen one call end has room for the next.
    Close(status);
    finished_ = true;
  }
  transport_.Finish(status);
}

}  // namespace atwood::server
