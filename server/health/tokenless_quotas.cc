#include "server/health/tokenless_quotas.h"

#include "absl/strings/match.h"
#include "server/quota/refusal.h"

namespace atwood::server {
namespace {

// A burst is five seconds' worth, and a tool reads the whole API in some tens of questions.
constexpr Limits kPeerLimits = {.streams = 32, .calls_per_second = 20};
constexpr Limits kAllStreamsLimits = {.streams = 2000, .calls_per_second = 200};

}  // namespace

std::string AccountOfPeer(absl::string_view peer) {
  const bool loopback = absl::StartsWith(peer, "ipv4:127.") ||
                        absl::StartsWith(peer, "ipv6:%5B::1%5D:") ||
                        absl::StartsWith(peer, "ipv6:[::1]:");
  return std::string(loopback ? peer : peer.substr(0, peer.rfind(':')));
}

TokenlessQuotas::TokenlessQuotas(Metrics& metrics)
    : metrics_(metrics), checks_(Limits{}), streams_(kAllStreamsLimits) {}

absl::StatusOr<std::unique_ptr<Meter>> TokenlessQuotas::AdmitCheck(const std::string& peer) {
  // The connections to a Unix socket all have one name.
  return Admit(checks_, peer, absl::StartsWith(peer, "unix") ? Limits{} : kPeerLimits);
}

absl::StatusOr<std::unique_ptr<Meter>> TokenlessQuotas::AdmitStream(const std::string& account) {
  return Admit(streams_, account, kPeerLimits);
}

void TokenlessQuotas::ForgetIdlePeers() {
  checks_.ForgetIdleUsers();
  streams_.ForgetIdleUsers();
}

absl::StatusOr<std::unique_ptr<Meter>> TokenlessQuotas::Admit(Accounts& accounts,
                                                              const std::string& account,
                                                              const Limits& limits) {
  constexpr char kReason[] = "tokenless_calls";
  absl::StatusOr<std::unique_ptr<Meter>> meter = accounts.Admit(account, limits);
  if (meter.ok()) return meter;
  metrics_.refusals.With({kReason}).Increment();
  return OverQuota(kReason, "there are too many health checks or reflection calls",
                   RetryDelayOf(meter.status()));
}

}  // namespace atwood::server
