#include "server/call/backend.h"

#include <malloc.h>

#include <algorithm>
#include <chrono>

namespace atwood::server {
namespace {

constexpr std::chrono::seconds kHousekeepingInterval(1);

// Forgets idle users, counts the active ones, and after a busy spell gives free memory back to the
// system. `peak` is the most calls that were open at once since memory was last given back.
void ScheduleHousekeeping(Backend& backend, int peak) {
  backend.alarms.Set(Clock::now() + kHousekeepingInterval, [&backend, peak] {
    backend.accounts.ForgetIdleUsers();
    backend.tokenless.ForgetIdlePeers();
    backend.metrics.active_users->Set(backend.accounts.active_users());
    const int open = backend.accounts.open_calls();
    const int most = std::max(peak, backend.accounts.TakePeakOfOpenCalls());
    const bool ebbed = most > 0 && open <= most / 2;
    // Left to itself, malloc keeps all that lies below the last block in use.
    if (ebbed) malloc_trim(0);
    ScheduleHousekeeping(backend, ebbed ? open : most);
  });
}

}  // namespace

Backend::Backend(const Settings& settings, KeyFile* keys, Database* database, Metrics& metrics)
    : settings(settings),
      keys(keys),
      database(database),
      metrics(metrics),
      revocations(database, settings.key_file),
      caches(metrics, settings.model_cache_bytes),
      accounts(settings.server_limits),
      uploads(alarms, settings.upload_time, settings.server_limits.upload_bytes),
      workers(settings.workers, [&metrics](Urgency urgency, Seconds wait) {
        const char* const work = urgency == Urgency::kLong       ? "long"
                                 : urgency == Urgency::kUnsliced ? "unsliced"
                                                                 : "prompt";
        metrics.queue_wait_seconds.With({work}).Observe(wait.count());
      }) {
  if (database != nullptr) database_watch.emplace(*database);
  ScheduleHousekeeping(*this, 0);
}

}  // namespace atwood::server
