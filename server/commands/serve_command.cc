// `atwood-server` with no command.

#include <sys/resource.h>

#include <csignal>
#include <iostream>
#include <memory>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "server/auth/key_ring.h"
#include "server/commands/commands.h"
#include "server/commands/lab_link.h"
#include "server/commands/storage.h"
#include "server/grpc/grpc_port.h"
#include "server/grpc/library_log.h"
#include "server/http/site.h"
#include "server/log/logging.h"
#include "server/lti/gradebook/score_sender.h"
#include "server/metrics/metrics.h"
#include "server/net/private_directory.h"
#include "server/os/stop_signals.h"

namespace atwood::server::commands_internal {
namespace {

// How long shutting down waits for slow readers to take the last of their streams.
constexpr absl::Duration kShutdownGrace = absl::Seconds(2);

// Each connection takes a descriptor, and the usual soft limit is 1,024. Returns the limit now.
rlim_t RaiseOpenFileLimit() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised = {.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

// Who may use a port that other machines can reach, and who may listen in on it.
absl::Status CheckPublicPort(const Settings& settings, const Address& address) {
  if (settings.key_file.empty()) {
    if (settings.allow_anonymous) return absl::OkStatus();
    return absl::FailedPreconditionError(absl::StrCat(
        "other machines could use ", address.ToString(),
        " without signing in; give --data-dir (ATWOOD_DATA_DIR), in which a key is then made, or "
        "--key-file (ATWOOD_KEY_FILE), or else --allow-anonymous (ATWOOD_ALLOW_ANONYMOUS=true)"));
  }
  if (settings.tls || settings.behind_tls_proxy || settings.localhost_only) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(
      "tokens would cross the network to ", address.ToString(),
      " in clear; give --tls-cert and --tls-key (ATWOOD_TLS_CERT, ATWOOD_TLS_KEY), or "
      "--behind-tls-proxy (ATWOOD_BEHIND_TLS_PROXY=true) if a proxy ends TLS, or --localhost-only "
      "(ATWOOD_LOCALHOST_ONLY=true) in a container whose ports are published on 127.0.0.1 alone"));
}

absl::Status CheckPorts(const Settings& settings) {
  for (const std::optional<Address>& address : {std::optional(settings.listen), settings.http}) {
    if (!address) continue;
    ATWOOD_ASSIGN_OR_RETURN(const bool local, IsLocal(*address));
    if (!local) ATWOOD_RETURN_IF_ERROR(CheckPublicPort(settings, *address));
  }
  if (settings.tls) return CheckTlsFiles(*settings.tls);
  if (settings.behind_tls_proxy || settings.localhost_only) return absl::OkStatus();
  // What is left carries no token: the metrics, or a server without sign-in.
  for (const std::optional<Address>& address :
       {std::optional(settings.listen), settings.http, settings.metrics}) {
    if (!address) continue;
    ATWOOD_ASSIGN_OR_RETURN(const bool local, IsLocal(*address));
    if (local) continue;
    Log(Level::kWarning, "port_without_tls",
        {{"address", address->ToString()},
         {"fix", "give --tls-cert and --tls-key, or --behind-tls-proxy if a proxy ends TLS"}});
  }
  return absl::OkStatus();
}

// With the port that was bound, which a request for port 0 leaves open.
Address Bound(Address address, const Listener& listener) {
  address.port = listener.port();
  return address;
}

// The ports that serve calls, and the threads behind them.
class Server {
 public:
  Server(const Settings& settings, KeyFile* keys, Database* database, Metrics& metrics)
      : backend_(settings, keys, database, metrics) {}

  // Ends the open calls, and waits for the workers.
  ~Server() {
    const absl::Duration grace =
        backend_.settings.is_private ? absl::ZeroDuration() : kShutdownGrace;
    if (grpc_ == nullptr) return;
    StartDraining();
    backend_.shutting_down = true;
    if (http_ != nullptr) http_->Stop(grace);
    grpc_->Stop(grace);
  }

  // Returns once calls are being accepted.
  absl::Status Start() {
    const Settings& settings = backend_.settings;
    ATWOOD_ASSIGN_OR_RETURN(grpc_, GrpcPort::Start(backend_));
    if (settings.http) {
      const ListenerOptions options = {.address = *settings.http,
                                       .tls = settings.tls,
                                       .patience = settings.upload_time,
                                       .keepalive = settings.keepalive};
      ATWOOD_ASSIGN_OR_RETURN(http_, Listener::Start(options, NewSite(backend_)));
    }
    if (backend_.database != nullptr)
      score_sender_ = StartSendingScores(*backend_.database, backend_.metrics);
    return absl::OkStatus();
  }

  void StartDraining() { backend_.draining = true; }

  Address address() const { return Bound(backend_.settings.listen, *grpc_); }
  Address http_address() const { return Bound(*backend_.settings.http, *http_); }

 private:
  Backend backend_;
  std::jthread score_sender_;
  std::unique_ptr<GrpcPort> grpc_;
  std::unique_ptr<Listener> http_;
};

// Whoever started the server may take this line to mean that it is ready.
void Announce(const Server& server) {
  std::cout << "listening on " << server.address().ToString() << '\n' << std::flush;
}

void AnnounceLab(const Settings& settings, const Address& bound) {
  const std::string local = LocalUrl(bound, settings.tls.has_value());
  std::cout << "the lab is at " << local << '\n';
  if (settings.key_file.empty()) return;
  std::cout << "for an instructor's link, run: "
            << LinkCommandLine(settings.key_file,
                               settings.public_url.empty() ? local : settings.public_url)
            << '\n';
}

absl::Status ServeParent(Settings settings, const StopSignals& signals) {
  ATWOOD_ASSIGN_OR_RETURN(const auto directory, PrivateDirectory::Create());
  settings.listen = directory->socket();
  Metrics metrics;
  Server server(settings, nullptr, nullptr, metrics);
  ATWOOD_RETURN_IF_ERROR(server.Start());
  Announce(server);
  signals.WaitForSignalOrEndOfInput();
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Listener>> Expose(const Settings& settings, const Metrics& metrics) {
  if (!settings.metrics) return nullptr;
  ATWOOD_ASSIGN_OR_RETURN(auto exposer, ExposeMetrics(*settings.metrics, settings.tls, metrics));
  const Address bound = Bound(*settings.metrics, *exposer);
  std::cout << "metrics on " << (settings.tls ? "https://" : "http://") << bound.ToString()
            << "/metrics\n";
  return exposer;
}

absl::Status ServeAll(const Settings& settings, const StopSignals& signals) {
  WarnOfMisspeltVariables();
  ATWOOD_RETURN_IF_ERROR(CheckPorts(settings));
  if (settings.makes_key) ATWOOD_RETURN_IF_ERROR(MakeFirstKey(settings.key_file));
  if (settings.key_file.empty() && !settings.data_directory.empty()) {
    Log(Level::kWarning, "sign_in_off",
        {{"fix", "leave out --allow-anonymous, to serve the courses in --data-dir"}});
  }
  std::unique_ptr<KeyFile> keys;
  if (!settings.key_file.empty()) {
    ATWOOD_ASSIGN_OR_RETURN(keys, KeyFile::Open(settings.key_file));
  }
  const rlim_t open_files = RaiseOpenFileLimit();

  Metrics metrics;
  ATWOOD_ASSIGN_OR_RETURN(const auto database, OpenStorage(settings, metrics));
  auto server = std::make_unique<Server>(settings, keys.get(), database.get(), metrics);
  ATWOOD_RETURN_IF_ERROR(server->Start());
  ATWOOD_ASSIGN_OR_RETURN(const auto exposer, Expose(settings, metrics));
  Log(Level::kInfo, "started",
      {{"version", ATWOOD_VERSION},
       {"address", server->address().ToString()},
       {"sign_in", keys ? "on" : "off"},
       {"tls", settings.tls ? "on" : "off"},
       {"workers", settings.workers},
       {"open_files", open_files}});
  if (settings.http) AnnounceLab(settings, server->http_address());
  Announce(*server);

  if (signals.Wait() == SIGTERM) {
    server->StartDraining();
    Log(Level::kInfo, "draining", {{"seconds", absl::ToDoubleSeconds(settings.drain)}});
    signals.Wait(absl::Now() + settings.drain);
  }
  server.reset();  // While the metrics can still be collected.
  Log(Level::kInfo, "stopped");
  return absl::OkStatus();
}

}  // namespace

absl::Status ServeCommand(const Settings& settings) {
  std::signal(SIGPIPE, SIG_IGN);
  ATWOOD_ASSIGN_OR_RETURN(const StopSignals signals, StopSignals::Catch());
  // Debian builds Abseil with the detector on, and it taxes every lock inside gRPC.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  SetLogLevel(settings.log_level);
  LogLibraryMessages();
  return settings.is_private ? ServeParent(settings, signals) : ServeAll(settings, signals);
}

}  // namespace atwood::server::commands_internal
