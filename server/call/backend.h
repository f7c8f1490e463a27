// What all the calls of one server share.

#ifndef ATWOOD_SERVER_CALL_BACKEND_H_
#define ATWOOD_SERVER_CALL_BACKEND_H_

#include <atomic>
#include <optional>

#include "server/call/uploads.h"
#include "server/config/settings.h"
#include "server/health/database_watch.h"
#include "server/health/tokenless_quotas.h"
#include "server/metrics/metrics.h"
#include "server/quota/accounts.h"
#include "server/revocation/revocations.h"
#include "server/scheduler/alarm_clock.h"
#include "server/scheduler/blocking_threads.h"
#include "server/scheduler/worker_pool.h"
#include "server/work/caches.h"

namespace atwood::server {

class KeyFile;

// Every member is thread-safe. It may be destroyed once all calls have ended.
struct Backend {
  // `keys` and `database` are null without sign-in. They and `metrics` must outlive this object.
  Backend(const Settings& settings, KeyFile* keys, Database* database, Metrics& metrics);

  // True also if there is none. It does not wait.
  bool database_answers() const { return !database_watch || database_watch->answers(); }

  const Settings settings;
  KeyFile* const keys;
  Database* const database;
  Metrics& metrics;
  Revocations revocations;
  Caches caches;
  Accounts accounts;
  TokenlessQuotas tokenless{metrics};
  std::optional<DatabaseWatch> database_watch;
  call_internal::Uploads uploads;
  // While it is draining, the server fails its health checks but still serves. Once it is shutting
  // down, open calls end with UNAVAILABLE, so that their clients resume them elsewhere.
  std::atomic<bool> draining = false, shutting_down = false;
  // Last, so that their tasks end before what they use.
  WorkerPool workers;
  AlarmClock alarms;
  BlockingThreads blocking_threads;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_CALL_BACKEND_H_
