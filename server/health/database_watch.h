// Knows whether the database answers, so that a health check need not ask it.

#ifndef ATWOOD_SERVER_HEALTH_DATABASE_WATCH_H_
#define ATWOOD_SERVER_HEALTH_DATABASE_WATCH_H_

#include <atomic>
#include <thread>

#include "absl/synchronization/notification.h"
#include "server/os/clocks.h"

namespace atwood::server {

class Database;

// Runs an empty transaction each second, on a thread of its own. Thread-safe.
class DatabaseWatch {
 public:
  // Waits a moment for the first answer. `database` must outlive this object.
  explicit DatabaseWatch(Database& database);
  ~DatabaseWatch() { stopped_.Notify(); }

  // False if the latest transaction failed, or if the present one hangs.
  bool answers() const { return Clock::now() < trusted_until_.load(); }

 private:
  void Run(Database& database);

  std::atomic<Clock::time_point> trusted_until_ = Clock::time_point::min();
  absl::Notification asked_, stopped_;
  std::jthread thread_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_HEALTH_DATABASE_WATCH_H_
