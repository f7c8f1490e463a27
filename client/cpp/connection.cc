#include "client/cpp/connection.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "client/cpp/address.h"
#include "client/cpp/details.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"

namespace atwood::client::cpp_internal {
namespace {

using Security = ConnectOptions::Security;

// Batches are small, but the equations of a large model can pass gRPC's default of 4 MiB.
constexpr int kMaxResponseBytes = 64 * 1024 * 1024;
// How far the server may run ahead of a stream's reader. Left to itself, gRPC takes a slow reader
// for a long network path, and widens the window until it holds 40 MB or more.
constexpr int kStreamWindowBytes = 2 * 1024 * 1024;
// A network that vanishes without a word is noticed within the sum of these. The server allows a
// ping every 5 s.
constexpr int kPingIntervalMilliseconds = 20'000;
constexpr int kPingTimeoutMilliseconds = 15'000;
// gRPC's own range, of 1 s to 2 min, would leave a class waiting long after a restart.
constexpr int kFirstReconnectMilliseconds = 100;
constexpr int kLongestReconnectMilliseconds = 2'000;
// For finding out why a connection failed, which takes a few round trips.
constexpr absl::Duration kDiagnosisTimeout = absl::Seconds(2);

absl::Status Check(absl::string_view address, const ConnectOptions& options) {
  if (address.empty()) return absl::InvalidArgumentError("the server's address is empty");
  if (!std::ranges::all_of(options.token, absl::ascii_isprint)) {
    return absl::InvalidArgumentError(
        "the token has a line break or another character that is not printable ASCII");
  }
  if (!options.root_certificates.empty() &&
      !absl::StrContains(options.root_certificates, "CERTIFICATE-----")) {
    return absl::InvalidArgumentError(
        "the certificates to trust are not in PEM form, which has a line BEGIN CERTIFICATE");
  }
  return absl::OkStatus();
}

bool UsesTls(absl::string_view address, const ConnectOptions& options) {
  if (options.security != Security::kAuto) return options.security == Security::kTls;
  return !options.root_certificates.empty() || !IsOnThisMachine(address);
}

std::shared_ptr<grpc::Channel> NewChannel(
    absl::string_view address, const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxResponseBytes);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, kStreamWindowBytes);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMilliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMilliseconds);
  // The reader of a stream sends no data, so the default would stop its pings after two.
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // GRPC_ARG_MIN_RECONNECT_BACKOFF_MS is left alone: it is really the timeout of a connection.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstReconnectMilliseconds);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kLongestReconnectMilliseconds);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, kLongestReconnectMilliseconds);
  // A shared pool would hand a new client the back-off of an earlier one that failed.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  if (IsOnThisMachine(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(std::string(address), credentials, arguments);
}

enum class Answer { kAccepted, kFailed, kNone };

// Unlike Channel::WaitForConnected, this gives up at the first failure.
Answer AwaitConnection(grpc::Channel& channel, absl::Duration timeout) {
  const auto deadline = absl::ToChronoTime(absl::Now() + timeout);
  while (true) {
    const grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
    if (state == GRPC_CHANNEL_READY) return Answer::kAccepted;
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE || state == GRPC_CHANNEL_SHUTDOWN) {
      return Answer::kFailed;
    }
    if (!channel.WaitForStateChange(state, deadline)) return Answer::kNone;
  }
}

// gRPC says why a channel failed only in the status of a call on it. This one has no token.
std::string LastError(const Connection& connection) {
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + kDiagnosisTimeout));
  v1::ListModelsResponse unwanted;
  return absl::AsciiStrToLower(
      connection.simulation->ListModels(&context, {}, &unwanted).error_message());
}

absl::Status Diagnosis(const Connection& connection, absl::string_view address, bool uses_tls) {
  const std::string failure = absl::StrCat("cannot reach a server at ", address);
  const auto because = [&](TlsFault fault, absl::string_view cause) {
    absl::Status status = absl::UnavailableError(absl::StrCat(failure, ": ", cause));
    AddTlsFault(fault, status);
    return status;
  };
  const std::string error = LastError(connection);
  const auto says = [&](absl::string_view words) { return absl::StrContains(error, words); };
  if (says("dns resolution failed")) return absl::UnavailableError(failure + ": unknown host");
  if (!uses_tls) {
    return says("socket closed") || says("reset by peer") || says("broken pipe")
               ? because(TlsFault::kServerMayWantTls, "it hung up, and may want TLS")
               : absl::UnavailableError(failure);
  }
  if (says("not in peer certificate")) {
    return because(TlsFault::kWrongName, "its TLS certificate is for another name");
  }
  if (!says("handshake")) return absl::UnavailableError(failure);
  // gRPC has the same words for both faults. No call is made on this channel.
  const auto plain = NewChannel(address, grpc::InsecureChannelCredentials());
  return AwaitConnection(*plain, kDiagnosisTimeout) == Answer::kAccepted
             ? because(TlsFault::kServerHasNoTls, "it does not use TLS")
             : because(TlsFault::kUntrustedCertificate,
                       "the TLS handshake failed, most likely because its certificate has expired "
                       "or is not from a trusted authority");
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Connection>> Connection::Open(absl::string_view address,
                                                                   const ConnectOptions& options) {
  if (absl::Status status = Check(address, options); !status.ok()) return status;
  const bool uses_tls = UsesTls(address, options);
  auto connection = std::make_shared<Connection>();
  connection->channel = NewChannel(
      address, uses_tls ? grpc::SslCredentials({.pem_root_certs = options.root_certificates})
                        : grpc::InsecureChannelCredentials());
  connection->simulation = v1::SimulationService::NewStub(connection->channel);
  connection->analysis = v1::AnalysisService::NewStub(connection->channel);
  connection->grading = v1::GradingService::NewStub(connection->channel);
  connection->bank = v1::BankService::NewStub(connection->channel);
  connection->course = v1::CourseService::NewStub(connection->channel);
  connection->lti = v1::LtiService::NewStub(connection->channel);
  if (!options.token.empty()) connection->authorization = "Bearer " + options.token;

  const Answer answer = AwaitConnection(*connection->channel, options.timeout);
  if (answer == Answer::kAccepted) return std::shared_ptr<const Connection>(std::move(connection));
  if (answer == Answer::kFailed) return Diagnosis(*connection, address, uses_tls);
  return absl::UnavailableError(absl::StrCat("cannot reach a server at ", address,
                                             ": no answer in ",
                                             absl::FormatDuration(options.timeout)));
}

}  // namespace atwood::client::cpp_internal
