#include "server/quota/accounts.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "server/scheduler/fair_queue.h"

namespace atwood::server {

absl::StatusOr<std::unique_ptr<Meter>> Accounts::Admit(const std::string& user,
                                                       const Limits& limits) {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Account>& account = users_[user];
  if (account == nullptr) {
    account = std::make_shared<Account>(Account{.share = std::make_shared<Share>()});
  }
  account->ledger.CatchUp(account->limits, now);
  account->limits = limits;
  server_.CatchUp(server_limits_, now);
  absl::Status status = account->ledger.CheckCall(limits);
  status.Update(server_.CheckCall(server_limits_));
  if (!status.ok()) return status;
  account->ledger.Open();
  server_.Open();
  peak_ = std::max(peak_, server_.streams());
  return std::unique_ptr<Meter>(new Meter(*this, account, limits));
}

void Accounts::ForgetIdleUsers() {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(mutex_);
  std::erase_if(users_, [&](const auto& entry) {
    Account& account = *entry.second;
    account.ledger.CatchUp(account.limits, now);
    return account.ledger.blank();
  });
}

int Accounts::open_calls() const {
  const std::lock_guard lock(mutex_);
  return server_.streams();
}

int Accounts::TakePeakOfOpenCalls() {
  const std::lock_guard lock(mutex_);
  return std::exchange(peak_, server_.streams());
}

int Accounts::active_users() const {
  const std::lock_guard lock(mutex_);
  return static_cast<int>(std::ranges::count_if(
      users_, [](const auto& entry) { return entry.second->ledger.streams() > 0; }));
}

Meter::Meter(Accounts& accounts, std::shared_ptr<Accounts::Account> account, const Limits& limits)
    : accounts_(accounts), account_(std::move(account)), limits_(limits) {}

absl::Status Meter::HoldUpload(size_t bytes) {
  const auto size = static_cast<double>(bytes);
  const std::lock_guard lock(accounts_.mutex_);
  if (!open_ || size < upload_bytes_) return absl::OkStatus();
  const auto hold = [this](double change) {
    account_->ledger.Hold(change);
    accounts_.server_.Hold(change);
  };
  // What it holds already is judged anew with the rest, so that the refusal says if waiting helps.
  hold(-upload_bytes_);
  absl::Status status = account_->ledger.CheckUpload(limits_, size);
  status.Update(accounts_.server_.CheckUpload(accounts_.server_limits_, size));
  if (status.ok()) upload_bytes_ = size;
  hold(upload_bytes_);
  return status;
}

void Meter::Close() {
  const std::lock_guard lock(accounts_.mutex_);
  if (!std::exchange(open_, false)) return;
  account_->ledger.Close(upload_bytes_);
  accounts_.server_.Close(upload_bytes_);
}

void Meter::Charge(const Usage& usage) {
  const Clock::time_point now = Clock::now();
  const std::lock_guard lock(accounts_.mutex_);
  account_->ledger.CatchUp(account_->limits, now);
  account_->ledger.Charge(usage);
  accounts_.server_.CatchUp(accounts_.server_limits_, now);
  accounts_.server_.Charge(usage);
  used_.compute += usage.compute;
  used_.frames += usage.frames;
}

void Meter::CarryOver(const Usage& usage) {
  const std::lock_guard lock(accounts_.mutex_);
  used_.compute += usage.compute;
  used_.frames += usage.frames;
}

Usage Meter::used() const {
  const std::lock_guard lock(accounts_.mutex_);
  return used_;
}

std::optional<std::string> Meter::Exhausted() const {
  const std::lock_guard lock(accounts_.mutex_);
  if (used_.compute >= limits_.compute_per_call) {
    return absl::StrFormat("the quota of %.15g seconds of compute for one call is used up",
                           limits_.compute_per_call);
  }
  if (limits_.frames_per_call - used_.frames < 1) {
    return absl::StrFormat("the quota of %.15g frames and events for one call is used up",
                           limits_.frames_per_call);
  }
  if (auto quota = account_->ledger.Exhausted(limits_)) return quota;
  return accounts_.server_.Exhausted(accounts_.server_limits_);
}

int Meter::Grant(int wanted) const {
  const std::lock_guard lock(accounts_.mutex_);
  const double left =
      std::min({limits_.frames_per_call - used_.frames, account_->ledger.FramesLeft(limits_),
                accounts_.server_.FramesLeft(accounts_.server_limits_)});
  return static_cast<int>(std::clamp<double>(left, 1, wanted));
}

}  // namespace atwood::server
