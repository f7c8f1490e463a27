// Keeps contestants on the same core. Left to the scheduler, atwood and a peer's process each keep
// to a core of their own, which has another load and goes idle between its turns.

#ifndef ATWOOD_TESTS_BENCH_ONE_CORE_H_
#define ATWOOD_TESTS_BENCH_ONE_CORE_H_

#include <sched.h>

#include <stdexcept>

namespace atwood {

// While this lives, the thread that made it runs only on the last core that it was allowed. A
// process that it starts meanwhile stays there for good.
class OneCore {
 public:
  OneCore() {
    if (sched_getaffinity(0, sizeof(allowed_), &allowed_) != 0)
      throw std::runtime_error("cannot tell which cores are allowed");
    int last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &allowed_)) --last;
    cpu_set_t one{};
    CPU_SET(last, &one);
    if (sched_setaffinity(0, sizeof(one), &one) != 0)
      throw std::runtime_error("cannot keep to one core");
  }
  ~OneCore() { sched_setaffinity(0, sizeof(allowed_), &allowed_); }

  OneCore(const OneCore&) = delete;
  OneCore& operator=(const OneCore&) = delete;

 private:
  cpu_set_t allowed_{};
};

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_ONE_CORE_H_
