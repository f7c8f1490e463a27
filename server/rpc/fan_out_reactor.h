// A stream of many independent runs, which uses all the workers at once.

#ifndef ATWOOD_SERVER_RPC_FAN_OUT_REACTOR_H_
#define ATWOOD_SERVER_RPC_FAN_OUT_REACTOR_H_

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "grpcpp/support/server_callback.h"
#include "server/api/outbox.h"
#include "server/rpc/call.h"

namespace atwood::server {

// Streams the results of a Job, such as SweepJob. The job gets a Worker for each thread of the
// pool, and these take their runs from one counter. Each goes round by itself:
//
//   queued → slice, results into the outbox → queued
//                                           → parked, while the outbox is full → queued
//                                           → done
//
// Whoever finds a batch due and no write in flight sends it. The lock is held only to move results
// and to count, never for a slice or a write. The call is finished when no worker is busy and no
// write is in flight, so nothing outlives the reactor, which then deletes itself.
template <typename Response, typename Job>
class FanOutReactor final : public grpc::ServerWriteReactor<Response> {
 public:
  FanOutReactor(Call call, std::unique_ptr<Job> job)
      : call_(std::move(call)), job_(std::move(job)) {
    call_.Post([this] { Start(); });
  }

  void OnWriteDone(bool ok) override {
    std::unique_lock lock(mutex_);
    writing_ = false;
    if (!ok) failure_.Update(call_.Cancellation());
    Proceed(std::move(lock));
  }

  void OnDone() override { delete this; }

 private:
  using Result = typename Job::Result;
  using Worker = std::unique_ptr<typename Job::Worker>;  // Null until its first slice.

  void Start() {
    if (const absl::Status status = call_.Interruption(); !status.ok()) return End(status);
    const absl::StatusOr<int64_t> runs =
        Guarded([this] { return job_->Start(*message_.mutable_header()); });
    if (!runs.ok()) return End(runs.status());
    runs_ = *runs;
    workers_.resize(std::min<int64_t>(runs_, call_.workers()));

    std::unique_lock lock(mutex_);
    writing_ = true;
    for (Worker& worker : workers_) Queue(worker);
    lock.unlock();
    this->StartWrite(&message_);
  }

  // Needs the lock.
  void Queue(Worker& worker) {
    ++busy_;
    call_.Post([this, &worker] { RunSlice(worker); });
  }

  void RunSlice(Worker& worker) {
    std::vector<typename Outbox<Result>::Weighed> found;
    const absl::StatusOr<bool> has_more = Guarded([&]() -> absl::StatusOr<bool> {
      if (absl::Status status = call_.Interruption(); !status.ok()) return status;
      if (worker == nullptr) worker = job_->NewWorker();
      return job_->Advance(
          *worker, [this] { return Take(); },
          [&](Result result) { found.emplace_back(std::move(result)); });
    });

    std::unique_lock lock(mutex_);
    --busy_;
    failure_.Update(has_more.status());
    for (auto& result : found) outbox_.Add(std::move(result));
    if (failure_.ok() && *has_more) {
      if (outbox_.full()) {
        parked_.push_back(&worker);
      } else {
        Queue(worker);
      }
    }
    Proceed(std::move(lock));
  }

  std::optional<int64_t> Take() {
    const int64_t run = next_run_.fetch_add(1, std::memory_order_relaxed);
    return run < runs_ ? std::optional(run) : std::nullopt;
  }

  // Writes or finishes, if it is time to. Afterwards another thread may have deleted the reactor.
  void Proceed(std::unique_lock<std::mutex> lock) {
    if (writing_) return;
    if (!failure_.ok() || wrote_summary_) {
      if (busy_ > 0) return;
      lock.unlock();
      return End(failure_);
    }
    const bool all_done = busy_ == 0 && parked_.empty();
    if (!all_done && !outbox_.due()) return;

    writing_ = true;
    wrote_summary_ = all_done && outbox_.empty();
    std::vector<Result> results = outbox_.TakeBatch();
    if (!outbox_.full()) {
      for (Worker* worker : std::exchange(parked_, {})) Queue(*worker);
    }
    lock.unlock();

    message_.Clear();
    if (wrote_summary_) {
      job_->WriteSummary(*message_.mutable_summary());
    } else {
      job_->WriteBatch(std::move(results), *message_.mutable_batch());
    }
    this->StartWrite(&message_);
  }

  void End(const absl::Status& status) {
    workers_.clear();
    job_.reset();  // It refers to the request, which gRPC may free once the call is finished.
    this->Finish(call_.End(status));
  }

  Call call_;
  std::unique_ptr<Job> job_;
  std::vector<Worker> workers_;
  int64_t runs_ = 0;
  std::atomic<int64_t> next_run_ = 0;
  Response message_;  // Belongs to whoever set `writing_`.

  std::mutex mutex_;  // For all below.
  Outbox<Result> outbox_;
  std::vector<Worker*> parked_;
  int busy_ = 0;  // Workers that are queued or in a slice.
  bool writing_ = false;
  bool wrote_summary_ = false;
  absl::Status failure_;
};

}  // namespace atwood::server

#endif  // ATWOOD_SERVER_RPC_FAN_OUT_REACTOR_H_
