#include "server/health/database_watch.h"

#include <chrono>

#include "server/os/guarded.h"
#include "server/store/database.h"

namespace atwood::server {
namespace {

constexpr absl::Duration kWatchInterval = absl::Seconds(1);
// Long enough for a turn at the connections of a busy server.
constexpr std::chrono::seconds kLongestSilence(5);

}  // namespace

DatabaseWatch::DatabaseWatch(Database& database) : thread_([this, &database] { Run(database); }) {
  asked_.WaitForNotificationWithTimeout(kWatchInterval);
}

void DatabaseWatch::Run(Database& database) {
  const auto nothing = [](Session& /*session*/) { return absl::OkStatus(); };
  do {
    // Every transaction reads the version of the schema.
    const absl::Status status = Guarded([&] { return database.Transact(Access::kRead, nothing); });
    trusted_until_ = status.ok() ? Clock::now() + kLongestSilence : Clock::time_point::min();
    if (!asked_.HasBeenNotified()) asked_.Notify();
  } while (!stopped_.WaitForNotificationWithTimeout(kWatchInterval));
}

}  // namespace atwood::server
