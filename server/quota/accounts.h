// Enforces the quotas of each user and of the whole server. Each call has a Meter, which counts
// what it uses.

#ifndef ATWOOD_SERVER_QUOTA_ACCOUNTS_H_
#define ATWOOD_SERVER_QUOTA_ACCOUNTS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "server/quota/ledger.h"
#include "server/quota/limits.h"

namespace atwood::server {

class Meter;
class Share;

// Thread-safe. It must outlive its meters.
class Accounts {
 public:
  explicit Accounts(const Limits& server_limits) : server_limits_(server_limits) {}

  // Counts a new call of `user`, or refuses it as OverQuota does, at no cost to the user.
  absl::StatusOr<std::unique_ptr<Meter>> Admit(const std::string& user, const Limits& limits);

  // Drops the users who have nothing open and have earned back all that they used.
  void ForgetIdleUsers();
  int open_calls() const;
  // The most that were open at once since this was last called.
  int TakePeakOfOpenCalls();
  int active_users() const;

 private:
  friend class Meter;
  struct Account {
    Ledger ledger{Ledger::Holder::kUser};
    Limits limits;  // Those of the latest call, which set the rate at which use is earned back.
    std::shared_ptr<Share> share;
  };

  const Limits server_limits_;
  mutable std::mutex mutex_;  // Also for the meters.
  Ledger server_{Ledger::Holder::kServer};
  int peak_ = 0;
  std::map<std::string, std::shared_ptr<Account>> users_;
};

// What one call has used. Thread-safe.
class Meter {
 public:
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter() { Close(); }

  // The user's place in the queue of work.
  const std::shared_ptr<Share>& share() const { return account_->share; }

  // Counts the request as in flight until the call is closed, or refuses it. A later call raises
  // the count to `bytes`, for a request that turns out larger when it is unpacked.
  absl::Status HoldUpload(size_t bytes);
  // The call no longer counts as open.
  void Close();

  void Charge(const Usage& usage);
  // Counts what the call used before it was resumed, which the user has already paid for.
  void CarryOver(const Usage& usage);
  Usage used() const;

  // If a quota that applies to this call is used up, a phrase for people that says which.
  std::optional<std::string> Exhausted() const;
  // `wanted`, or as many frames as the quotas leave; at least 1.
  int Grant(int wanted) const;

 private:
  friend class Accounts;
  Meter(Accounts& accounts, std::shared_ptr<Accounts::Account> account, const Limits& limits);

  Accounts& accounts_;
  const std::shared_ptr<Accounts::Account> account_;
  const Limits limits_;
  Usage used_;
  double upload_bytes_ = 0;
  bool open_ = true;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_QUOTA_ACCOUNTS_H_
