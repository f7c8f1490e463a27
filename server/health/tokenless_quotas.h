// The quotas of the calls that need no token: health checks and reflection.

#ifndef ATWOOD_SERVER_HEALTH_TOKENLESS_QUOTAS_H_
#define ATWOOD_SERVER_HEALTH_TOKENLESS_QUOTAS_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "server/metrics/metrics.h"
#include "server/quota/accounts.h"

namespace atwood::server {

// Who a peer counts as without a token: its address or, on loopback, its connection.
std::string AccountOfPeer(absl::string_view peer);

// They are apart from the quotas of users, so that neither kind of call can crowd out the other.
// Thread-safe. A call counts as open while its Meter lasts, and refusals are as OverQuota's.
class TokenlessQuotas {
 public:
  explicit TokenlessQuotas(Metrics& metrics);

  // For one question about health. It is counted by connection alone: a probe has a connection of
  // its own, but behind a proxy it shares its address with everyone.
  absl::StatusOr<std::unique_ptr<Meter>> AdmitCheck(const std::string& peer);
  // For reflection and for watching health, which are also limited for the whole server.
  absl::StatusOr<std::unique_ptr<Meter>> AdmitStream(const std::string& account);

  void ForgetIdlePeers();

 private:
  absl::StatusOr<std::unique_ptr<Meter>> Admit(Accounts& accounts, const std::string& account,
                                               const Limits& limits);

  Metrics& metrics_;
  Accounts checks_, streams_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_HEALTH_TOKENLESS_QUOTAS_H_
