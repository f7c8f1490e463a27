// A function on a stack of its own, which can be paused from inside calls that know nothing of it,
// such as Ceres's Solve.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_COROUTINE_H_
#define ATWOOD_CORE_ANALYSIS_FIT_COROUTINE_H_

#include <boost/context/fiber.hpp>
#include <cstddef>
#include <functional>

namespace atwood::fit_internal {

// It may be resumed on any thread, so its body must hold no lock while it is paused. It must not be
// destroyed between the start of the body and its end.
class Coroutine {
 public:
  explicit Coroutine(std::function<void()> body) : body_(std::move(body)) {}

  bool started() const { return started_; }
  bool finished() const { return finished_; }
  // Runs the body until it pauses or ends.
  void Resume();
  // Only the body calls this.
  void Pause();

 private:
  struct Stack {
    const void* bottom = nullptr;
    size_t size = 0;
  };

  void Start();

  std::function<void()> body_;
  boost::context::fiber inside_, outside_;
  Stack own_stack_, outer_stack_;
  bool started_ = false, finished_ = false;
};

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_COROUTINE_H_
