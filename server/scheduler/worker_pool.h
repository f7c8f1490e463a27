// The threads on which all computing happens.

#ifndef ATWOOD_SERVER_SCHEDULER_WORKER_POOL_H_
#define ATWOOD_SERVER_SCHEDULER_WORKER_POOL_H_

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace atwood::server {

// Starts tasks in the order in which they were posted. Long work that does one slice and then posts
// itself again therefore takes turns with all other work. Thread-safe.
class WorkerPool {
 public:
  explicit WorkerPool(int threads);
  WorkerPool(const WorkerPool&) = delete;
  WorkerPool& operator=(const WorkerPool&) = delete;
  // Waits for every task, including those that tasks post meanwhile.
  ~WorkerPool();

  int size() const { return static_cast<int>(threads_.size()); }

  // Never runs `task` on the calling thread, and never waits for a worker.
  void Post(std::function<void()> task);

 private:
  void Work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_SCHEDULER_WORKER_POOL_H_
