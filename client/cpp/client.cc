#include "atwood/client/client.h"

#include <optional>
#include <string>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "atwood/v1/analysis.grpc.pb.h"
#include "atwood/v1/simulation.grpc.pb.h"
#include "google/protobuf/any.pb.h"
#include "google/protobuf/unknown_field_set.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

namespace atwood::client {
namespace {

// Batches are small, but the equations of a large model can pass gRPC's default of 4 MiB.
constexpr int kMaxResponseBytes = 64 * 1024 * 1024;
// How far the server may run ahead of a stream's reader. Left to itself, gRPC takes a slow reader
// for a long network path, and widens the window until it holds 40 MB or more.
constexpr int kStreamWindowBytes = 2 * 1024 * 1024;

// The details are a google.rpc.Status. It is read field by field, because a generated copy of that
// message would clash with the one in a program that also uses Google's libraries.
absl::Status FromWire(const grpc::Status& wire) {
  using google::protobuf::UnknownField;
  constexpr int kDetailsField = 3;
  absl::Status status(static_cast<absl::StatusCode>(wire.error_code()), wire.error_message());
  google::protobuf::UnknownFieldSet fields;
  if (!fields.ParseFromString(wire.error_details())) return status;
  for (int i = 0; i < fields.field_count(); ++i) {
    const UnknownField& field = fields.field(i);
    google::protobuf::Any detail;
    if (field.number() == kDetailsField && field.type() == UnknownField::TYPE_LENGTH_DELIMITED &&
        detail.ParseFromString(field.length_delimited())) {
      status.SetPayload(detail.type_url(), absl::Cord(detail.value()));
    }
  }
  return status;
}

void Apply(const CallOptions& options, grpc::ClientContext& context) {
  context.set_deadline(absl::ToChronoTime(absl::Now() + options.timeout));
}

bool IsOnThisMachine(absl::string_view address) {
  return absl::StartsWith(address, "unix:") || absl::StartsWith(address, "localhost:") ||
         absl::StartsWith(address, "127.") || absl::StartsWith(address, "[::1]:");
}

// Unlike Channel::WaitForConnected, this gives up at the first refusal.
absl::Status AwaitConnection(grpc::Channel& channel, absl::string_view address,
                             absl::Duration timeout) {
  const auto deadline = absl::ToChronoTime(absl::Now() + timeout);
  const std::string failure = absl::StrCat("cannot reach a server at ", address);
  while (true) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    if (state == GRPC_CHANNEL_READY) return absl::OkStatus();
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE || state == GRPC_CHANNEL_SHUTDOWN) {
      return absl::UnavailableError(failure);
    }
    if (!channel.WaitForStateChange(state, deadline)) {
      return absl::UnavailableError(
          absl::StrCat(failure, ": no answer in ", absl::FormatDuration(timeout)));
    }
  }
}

// `call` takes a context and the response to fill in.
template <typename Response, typename Call>
absl::StatusOr<Response> CallUnary(const CallOptions& options, const Call& call) {
  grpc::ClientContext context;
  Apply(options, context);
  Response response;
  if (const grpc::Status status = call(&context, &response); !status.ok()) return FromWire(status);
  return response;
}

template <typename Response>
class GrpcStream final : public Stream<Response> {
 public:
  // `start` takes a context, which keeps the channel alive, and returns the call's reader.
  template <typename Start>
  GrpcStream(const CallOptions& options, const Start& start) {
    Apply(options, context_);
    reader_ = start(&context_);
  }
  ~GrpcStream() override { Finish().IgnoreError(); }

  bool Read(Response& response) override {
    if (status_) return false;
    if (reader_->Read(&response)) return true;
    status_ = FromWire(reader_->Finish());
    return false;
  }

  void Cancel() override { context_.TryCancel(); }

  absl::Status Finish() override {
    if (!status_) {
      Cancel();
      // gRPC holds the status back until the messages that it has already received are taken.
      for (Response unwanted; Read(unwanted);) continue;
      status_ = absl::CancelledError("the stream was not read to its end");
    }
    return *status_;
  }

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReader<Response>> reader_;
  std::optional<absl::Status> status_;
};

}  // namespace

struct Client::Connection {
  std::unique_ptr<v1::SimulationService::Stub> simulation;
  std::unique_ptr<v1::AnalysisService::Stub> analysis;
};

Client::Client(std::shared_ptr<const Connection> connection) : connection_(std::move(connection)) {}

absl::StatusOr<Client> Client::Connect(absl::string_view address, const ConnectOptions& options) {
  if (address.empty()) return absl::InvalidArgumentError("the server's address is empty");
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  // A shared pool would hand a new client the back-off of an earlier one that failed.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  if (IsOnThisMachine(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const std::shared_ptr<grpc::Channel> channel = grpc::CreateCustomChannel(
      std::string(address), grpc::InsecureChannelCredentials(), arguments);
  if (absl::Status status = AwaitConnection(*channel, address, options.timeout); !status.ok()) {
    return status;
  }
  return Client(std::make_shared<Connection>(
      Connection{v1::SimulationService::NewStub(channel), v1::AnalysisService::NewStub(channel)}));
}

absl::StatusOr<v1::ListModelsResponse> Client::ListModels(const v1::ListModelsRequest& request,
                                                          const CallOptions& options) const {
  return CallUnary<v1::ListModelsResponse>(options, [&](auto* context, auto* response) {
    return connection_->simulation->ListModels(context, request, response);
  });
}

absl::StatusOr<v1::DescribeModelResponse> Client::DescribeModel(
    const v1::DescribeModelRequest& request, const CallOptions& options) const {
  return CallUnary<v1::DescribeModelResponse>(options, [&](auto* context, auto* response) {
    return connection_->simulation->DescribeModel(context, request, response);
  });
}

std::unique_ptr<Stream<v1::SimulateResponse>> Client::Simulate(const v1::SimulateRequest& request,
                                                               const CallOptions& options) const {
  return std::make_unique<GrpcStream<v1::SimulateResponse>>(
      options, [&](auto* context) { return connection_->simulation->Simulate(context, request); });
}

std::unique_ptr<Stream<v1::SweepResponse>> Client::Sweep(const v1::SweepRequest& request,
                                                         const CallOptions& options) const {
  return std::make_unique<GrpcStream<v1::SweepResponse>>(
      options, [&](auto* context) { return connection_->analysis->Sweep(context, request); });
}

std::unique_ptr<Stream<v1::TraceSectionResponse>> Client::TraceSection(
    const v1::TraceSectionRequest& request, const CallOptions& options) const {
  return std::make_unique<GrpcStream<v1::TraceSectionResponse>>(options, [&](auto* context) {
    return connection_->analysis->TraceSection(context, request);
  });
}

std::unique_ptr<Stream<v1::EstimateLyapunovResponse>> Client::EstimateLyapunov(
    const v1::EstimateLyapunovRequest& request, const CallOptions& options) const {
  return std::make_unique<GrpcStream<v1::EstimateLyapunovResponse>>(options, [&](auto* context) {
    return connection_->analysis->EstimateLyapunov(context, request);
  });
}

std::unique_ptr<Stream<v1::CompareMethodsResponse>> Client::CompareMethods(
    const v1::CompareMethodsRequest& request, const CallOptions& options) const {
  return std::make_unique<GrpcStream<v1::CompareMethodsResponse>>(options, [&](auto* context) {
    return connection_->analysis->CompareMethods(context, request);
  });
}

absl::StatusOr<v1::FindModesResponse> Client::FindModes(const v1::FindModesRequest& request,
                                                        const CallOptions& options) const {
  return CallUnary<v1::FindModesResponse>(options, [&](auto* context, auto* response) {
    return connection_->analysis->FindModes(context, request, response);
  });
}

}  // namespace atwood::client
