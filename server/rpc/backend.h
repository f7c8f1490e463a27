// What all the calls of one server share.

#ifndef ATWOOD_SERVER_RPC_BACKEND_H_
#define ATWOOD_SERVER_RPC_BACKEND_H_

#include <atomic>

#include "server/api/systems.h"
#include "server/metrics/metrics.h"
#include "server/scheduler/worker_pool.h"

namespace atwood::server {

// Every member is thread-safe.
struct Backend {
  Backend(Metrics& metrics, int threads) : metrics(metrics), systems(metrics), workers(threads) {}

  Metrics& metrics;
  Systems systems;
  std::atomic<bool> shutting_down = false;
  WorkerPool workers;  // Last, so that its tasks end before what they use.
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_RPC_BACKEND_H_
