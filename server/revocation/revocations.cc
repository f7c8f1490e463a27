#include "server/revocation/revocations.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "absl/time/clock.h"
#include "base/diagnostic.h"
#include "base/whole_file.h"
#include "nlohmann/json.hpp"
#include "server/log/logging.h"
#include "server/os/guarded.h"
#include "server/os/secret_file.h"
#include "server/quota/refusal.h"

namespace atwood::server {
namespace {

constexpr absl::Duration kRefreshInterval = absl::Seconds(1);
// How far a minter's clock may be ahead of ours.
constexpr absl::Duration kMinterLead = absl::Seconds(5);
constexpr size_t kMaxCopyBytes = 64 << 20;
constexpr char kRevocationsLock[] = "revocations";

// A token that is dated in the future does not say when it was really minted.
bool Outlives(const Caller& caller, absl::Time cutoff) {
  return caller.issued >= cutoff && caller.issued <= absl::Now() + kMinterLead;
}

}  // namespace

absl::StatusOr<absl::Time> Revoke(Session& session, const std::string& subject) {
  ATWOOD_RETURN_IF_ERROR(session.Lock(kRevocationsLock));
  const absl::Time cutoff = absl::FromUnixSeconds(absl::ToUnixSeconds(absl::Now()) + 1);
  ATWOOD_RETURN_IF_ERROR(
      session.Run("INSERT INTO revocations (subject, cutoff) VALUES ($1, $2)"
                  " ON CONFLICT (subject) DO UPDATE SET cutoff = $2 WHERE revocations.cutoff < $2",
                  {subject, cutoff}));
  ATWOOD_RETURN_IF_ERROR(session.Run("DELETE FROM staff WHERE subject = $1", {subject}));
  return cutoff;
}

absl::StatusOr<bool> IsRevoked(Session& session, const Caller& caller) {
  ATWOOD_RETURN_IF_ERROR(session.Share(kRevocationsLock));
  ATWOOD_ASSIGN_OR_RETURN(
      const Rows rows,
      session.Query("SELECT cutoff FROM revocations WHERE subject = $1", {caller.subject}));
  return !rows.empty() && !Outlives(caller, rows[0].time(0));
}

Revocations::Revocations(Database* database, const std::string& key_file)
    : database_(database), copy_path_(absl::StrCat(key_file, ".revoked")) {
  if (database == nullptr) return;
  ReadCopy();
  // The database logs its own failures.
  Refresh().IgnoreError();
  follower_ = std::jthread([this](const std::stop_token& stop) {
    absl::Notification stopped;
    const std::stop_callback on_stop(stop, [&] { stopped.Notify(); });
    while (!stopped.WaitForNotificationWithTimeout(kRefreshInterval)) {
      Guarded([this] { return Refresh(); }).IgnoreError();
    }
  });
}

absl::Status Revocations::Check(const Caller& caller) const {
  const std::lock_guard lock(mutex_);
  const auto found = cutoffs_.find(caller.subject);
  if (found == cutoffs_.end() || Outlives(caller, found->second)) return absl::OkStatus();
  const bool is_dated = caller.issued > absl::UnixEpoch() && caller.issued < found->second;
  return Refusal("revoked",
                 absl::UnauthenticatedError(absl::StrCat(
                     absl::FormatTime("the token was revoked at %Y-%m-%dT%H:%M:%SZ", found->second,
                                      absl::UTCTimeZone()),
                     "; ask for a new one",
                     is_dated ? "" : ", whose `iat` must be the time at which it is minted")));
}

absl::Status Revocations::CatchUp() { return is_current_ ? absl::OkStatus() : Refresh(); }

absl::Status Revocations::Refresh() {
  std::string summary;
  Cutoffs stored;
  absl::Status status = database_->Transact(Access::kRead, [&](Session& session) {
    ATWOOD_ASSIGN_OR_RETURN(Rows rows,
                            session.Query("SELECT COUNT(*), SUM(cutoff) FROM revocations"));
    summary = absl::StrCat(rows[0].text(0), " ", rows[0].text(1));
    if (const std::lock_guard lock(mutex_); summary == summary_) return absl::OkStatus();
    ATWOOD_ASSIGN_OR_RETURN(rows, session.Query("SELECT subject, cutoff FROM revocations"));
    for (const Row& row : rows) stored[row.text(0)] = row.time(1);
    return absl::OkStatus();
  });
  if (status.ok()) {
    if (Add(stored)) WriteCopy();
    const std::lock_guard lock(mutex_);
    summary_ = std::move(summary);
  }
  is_current_ = status.ok();
  return status;
}

bool Revocations::Add(const Cutoffs& cutoffs) {
  const std::lock_guard lock(mutex_);
  bool any_new = false;
  for (const auto& [subject, cutoff] : cutoffs) {
    absl::Time& known = cutoffs_[subject];
    if (cutoff <= known) continue;
    known = cutoff;
    any_new = true;
  }
  if (any_new) Log(Level::kInfo, "revocations_loaded", {{"subjects", cutoffs_.size()}});
  return any_new;
}

// The copy is a JSON object with each subject's cutoff, in seconds since 1970.
void Revocations::ReadCopy() {
  const auto copy = nlohmann::json::parse(ReadWholeFile(copy_path_, kMaxCopyBytes).value_or(""),
                                          nullptr, /*allow_exceptions=*/false);
  if (!copy.is_object()) return;
  Cutoffs cutoffs;
  for (const auto& [subject, seconds] : copy.items()) {
    if (!seconds.is_number_integer()) continue;
    cutoffs[subject] = absl::FromUnixSeconds(seconds.get<int64_t>());
  }
  Add(cutoffs);
}

void Revocations::WriteCopy() {
  const std::lock_guard writing(writing_copy_);
  Cutoffs cutoffs;
  {
    const std::lock_guard lock(mutex_);
    cutoffs = cutoffs_;
  }
  nlohmann::json copy;
  for (const auto& [subject, cutoff] : cutoffs) copy[subject] = absl::ToUnixSeconds(cutoff);
  const std::string text = copy.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  absl::Status status = CreateSecretFile(copy_path_, text);
  if (absl::IsAlreadyExists(status)) {
    status = EditSecretFile(copy_path_, [&]() -> absl::StatusOr<std::string> { return text; });
  }
  if (!status.ok()) Log(Level::kInfo, "revocations_not_copied", {{"error", status.message()}});
}

}  // namespace atwood::server
