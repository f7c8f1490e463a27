#include "server/scheduler/worker_pool.h"

#include <atomic>
#include <functional>
#include <latch>
#include <string>

#include "gtest/gtest.h"

namespace atwood::server {
namespace {

TEST(WorkerPool, TasksThatPostThemselvesTakeTurnsAndAllFinish) {
  std::string order;
  std::function<void(char, int)> slice;
  {
    WorkerPool pool(1);
    slice = [&](char name, int left) {
      order += name;
      if (left > 1) pool.Post([&, name, left] { slice(name, left - 1); });
    };
    pool.Post([&] {
      slice('a', 4);
      slice('b', 2);
      slice('c', 3);
    });
  }
  EXPECT_EQ(order, "abcabcaca");
}

TEST(WorkerPool, RunsAsManyTasksAtOnceAsItHasThreads) {
  constexpr int kThreads = 3;
  std::latch all_started(kThreads);
  std::atomic<int> finished = 0;
  {
    WorkerPool pool(kThreads);
    for (int i = 0; i < kThreads; ++i) {
      pool.Post([&] {
        all_started.arrive_and_wait();
        ++finished;
      });
    }
  }
  EXPECT_EQ(finished, kThreads);
}

}  // namespace
}  // namespace atwood::server
