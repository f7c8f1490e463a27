// Revoking a person's tokens. The database has a cutoff time for each revoked subject, and every
// server follows that table in memory. A token is revoked unless its `iat` is at or after the
// cutoff, so tokens need no claim for it, and minting needs no database.

#ifndef ATWOOD_SERVER_REVOCATION_REVOCATIONS_H_
#define ATWOOD_SERVER_REVOCATION_REVOCATIONS_H_

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <thread>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/auth/caller.h"
#include "server/store/database.h"

namespace atwood::server {

// Records the revocation, and removes `subject` from the staff of every course. Returns its cutoff,
// the next whole second, since `iat` is no finer. Tokens that are minted before then are revoked.
absl::StatusOr<absl::Time> Revoke(Session& session, const std::string& subject);

// For a transaction that writes what a revocation removes. No revocation can come between this and
// its commit, whereas a server's own list may be a second behind.
absl::StatusOr<bool> IsRevoked(Session& session, const Caller& caller);

// A server's list of the revocations. It never forgets one. Thread-safe.
class Revocations {
 public:
  // Reads the list, and starts a thread that follows it. `database` must outlive this, and is null
  // without sign-in. A copy is kept beside `key_file` if that folder can be written, for a start
  // while the database is away.
  Revocations(Database* database, const std::string& key_file);

  // UNAUTHENTICATED if the caller's token has been revoked. It never waits for the database.
  absl::Status Check(const Caller& caller) const;

  // Reads the list now if the last try failed. A call that uses the database does this before it
  // checks, so that an outage leaves no moment in which a revoked token opens a course.
  absl::Status CatchUp();

 private:
  using Cutoffs = std::map<std::string, absl::Time>;

  absl::Status Refresh();
  // Returns whether any was new.
  bool Add(const Cutoffs& cutoffs);
  void ReadCopy();
  void WriteCopy();

  Database* const database_;
  const std::string copy_path_;
  std::atomic<bool> is_current_ = false;
  std::mutex writing_copy_;

  mutable std::mutex mutex_;  // For these two.
  Cutoffs cutoffs_;
  std::string summary_;  // Of the table when it was last read. Every revocation changes it.

  std::jthread follower_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_REVOCATION_REVOCATIONS_H_
