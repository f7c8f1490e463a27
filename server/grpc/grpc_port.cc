#include "server/grpc/grpc_port.h"

#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/impl/server_builder_option.h"
#include "grpcpp/resource_quota.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/security/tls_certificate_provider.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "server/grpc/service.h"
#include "server/grpc/tokenless.h"

namespace atwood::server {
namespace {

// Above the limit of any route, so that a request that is merely too large is refused in our words.
constexpr int kMaxRequestBytes = 64 << 20;

// Clients may ping this often. Those that ping more are sent away.
constexpr int kClientPingMilliseconds = 5'000;
// A connection that has no call, or has not finished its handshake, is closed after these.
constexpr int kIdleMilliseconds = 300'000;
constexpr int kHandshakeMilliseconds = 20'000;
// Only reflection runs on threads of gRPC's own making, one for each question.
constexpr int kMaxReflectionThreads = 16;

std::shared_ptr<grpc::ServerCredentials> CredentialsFor(const Settings& settings) {
  if (!settings.tls || settings.listen.is_unix()) return grpc::InsecureServerCredentials();
  // A renewed certificate is taken up within this.
  constexpr unsigned kRefreshSeconds = 10;
  grpc::experimental::TlsServerCredentialsOptions tls(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          settings.tls->key, settings.tls->certificate, kRefreshSeconds));
  tls.watch_identity_key_cert_pairs();
  tls.set_cert_request_type(GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE);
  return grpc::experimental::TlsServerCredentials(tls);
}

// The kernel tells of a dead peer on a Unix socket, and one that is only suspended should be kept.
void DropDeadPeers(absl::Duration keepalive, grpc::ServerBuilder& builder) {
  const int milliseconds = static_cast<int>(absl::ToInt64Milliseconds(keepalive));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, milliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, milliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_MAX_CONNECTION_IDLE_MS, kIdleMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, kHandshakeMilliseconds);
}

// The last resort, for what Uploads cannot see: health checks, reflection and Unix sockets. At this
// bound gRPC resets streams, whoever's they are, so it lies well above that of Uploads.
void BoundTransport(const Limits& limits, grpc::ServerBuilder& builder) {
  constexpr double kSpareBytes = 128 << 20, kBytesPerStream = 128 << 10, kMostBytes = 0x1p50;
  const double bytes = kSpareBytes + kBytesPerStream * limits.streams + limits.upload_bytes;
  grpc::ResourceQuota quota;
  if (bytes < kMostBytes) quota.Resize(static_cast<size_t>(bytes));
  builder.SetResourceQuota(quota);
}

// Once it is linked, the library's reflection adds itself to every server.
class WithoutPlugins final : public grpc::ServerBuilderOption {
 public:
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>* plugins) override {
    plugins->clear();
  }
};

void AddRoutes(Backend& backend, grpc_internal::Services& services) {
  for (const Route& route : Routes())
    services[route.method->service()->full_name()].Add(route, backend);
}

// A server without a port, which has the same services only so that its reflection lists them.
class Mirror {
 public:
  explicit Mirror(Backend& backend)
      : server_(Build(backend)), stub_(server_->InProcessChannel({})) {}

  grpc::GenericStub& stub() { return stub_; }

 private:
  std::unique_ptr<grpc::Server> Build(Backend& backend) {
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMaxReflectionThreads));
    AddRoutes(backend, services_);
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    return builder.BuildAndStart();
  }

  grpc_internal::Services services_;
  std::unique_ptr<grpc::Server> server_;
  grpc::GenericStub stub_;
};

class StartedPort final : public GrpcPort {
 public:
  explicit StartedPort(Backend& backend) : mirror_(backend) {}

  absl::Status Listen(Backend& backend) {
    const Settings& settings = backend.settings;
    grpc::ServerBuilder builder;
    builder.SetOption(std::make_unique<WithoutPlugins>());
    builder.AddListeningPort(settings.listen.ToString(), CredentialsFor(settings), &port_);
    // By default a second server would silently share the port, and take half of the calls.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.SetMaxReceiveMessageSize(kMaxRequestBytes);
    // gRPC would unpack all of a message before it looked at the size.
    builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
    BoundTransport(settings.server_limits, builder);
    // Probing would widen the window for requests, which is how much a stranger can make us hold.
    builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                               kClientPingMilliseconds);
    if (!settings.listen.is_unix()) DropDeadPeers(settings.keepalive, builder);
    AddRoutes(backend, services_);
    grpc_internal::AddHealth(backend, services_);
    grpc_internal::AddReflection(backend, mirror_.stub(), services_);
    for (auto& [name, service] : services_) builder.RegisterService(&service);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) {
      return absl::UnavailableError(absl::StrCat("cannot listen on ", settings.listen.ToString()));
    }
    return absl::OkStatus();
  }

  int port() const override { return port_; }
  void Stop(absl::Duration grace) override {
    server_->Shutdown(absl::ToChronoTime(absl::Now() + grace));
  }

 private:
  int port_ = 0;
  Mirror mirror_;
  grpc_internal::Services services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcPort>> GrpcPort::Start(Backend& backend) {
  ATWOOD_RETURN_IF_ERROR(CheckAvailable(backend.settings.listen));
  auto port = std::make_unique<StartedPort>(backend);
  ATWOOD_RETURN_IF_ERROR(port->Listen(backend));
  return port;
}

}  // namespace atwood::server
