// Posts scores to platforms, with the access tokens that it gets from them.

#ifndef ATWOOD_SERVER_LTI_GRADEBOOK_SCORE_CLIENT_H_
#define ATWOOD_SERVER_LTI_GRADEBOOK_SCORE_CLIENT_H_

#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "atwood/v1/lti.pb.h"
#include "server/course/records/outbox.h"
#include "server/lti/gradebook/cell.h"
#include "server/store/database.h"

namespace atwood::server::gradebook_internal {

// Thread-safe.
class ScoreClient {
 public:
  explicit ScoreClient(Database& database) : database_(database) {}

  // Waits for a few fetches, and updates `update.posted`. An error is for the instructor to read,
  // and is UNAVAILABLE if the platform is down. Others are as for PostScore.
  absl::Status Deliver(ScoreUpdate& update);

 private:
  // What is known of one registration.
  struct Account {
    std::mutex mutex;  // Held while a token is fetched.
    GradebookAccess access;
    absl::Time expiry;
    // A platform that hangs is left alone for a while, so that it does not hold up the others.
    absl::Time resting_until;
    absl::Status trouble;
  };

  absl::StatusOr<GradebookAccess> AccessTo(const v1::Platform& platform, bool to_read,
                                           Account& account);
  absl::Status Renew(const v1::Platform& platform, bool to_read, Account& account);

  Database& database_;
  std::mutex mutex_;
  // By the whole registration, which may be replaced, and by whether results are to be read.
  std::map<std::pair<std::string, bool>, Account> accounts_;
};

}  // namespace atwood::server::gradebook_internal

#endif  // ATWOOD_SERVER_LTI_GRADEBOOK_SCORE_CLIENT_H_
