#include "core/analysis/fit/coroutine.h"

#include <boost/context/protected_fixedsize_stack.hpp>
#include <memory>
#include <utility>

#include "absl/base/config.h"

#ifdef ABSL_HAVE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace atwood::fit_internal {
namespace {

// As much as a thread has, since formulas are walked by recursion. Only what is used takes memory.
constexpr size_t kStackBytes = size_t{8} << 20;

// AddressSanitizer must be told of each change of stack.
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
void LeaveStack(void** frames, const void* bottom, size_t size) {
  __sanitizer_start_switch_fiber(frames, bottom, size);
}
void EnterStack(void* frames, const void** bottom, size_t* size) {
  __sanitizer_finish_switch_fiber(frames, bottom, size);
}
void ForgetStack(const void* bottom, size_t size) { __asan_unpoison_memory_region(bottom, size); }
#else
void LeaveStack(void**, const void*, size_t) {}
void EnterStack(void*, const void**, size_t*) {}
void ForgetStack(const void*, size_t) {}
#endif

}  // namespace

void Coroutine::Start() {
  namespace context = boost::context;
  context::protected_fixedsize_stack allocator(kStackBytes);
  const context::stack_context stack = allocator.allocate();
  own_stack_ = {static_cast<char*>(stack.sp) - stack.size, stack.size};
  started_ = true;
  inside_ = context::fiber(std::allocator_arg, context::preallocated(stack.sp, stack.size, stack),
                           allocator, [this](context::fiber&& caller) {
                             EnterStack(nullptr, &outer_stack_.bottom, &outer_stack_.size);
                             outside_ = std::move(caller);
                             body_();
                             finished_ = true;

                             return std::move(outside_);
                           });
}

void Coroutine::Resume() {
  if (!started_) Start();
  void* frames = nullptr;
  LeaveStack(&frames, own_stack_.bottom, own_stack_.size);
  inside_ = std::move(inside_).resume();
  // The body's frames are in use until it has returned, so it cannot announce that itself.
  if (finished_) LeaveStack(nullptr, outer_stack_.bottom, outer_stack_.size);
  EnterStack(frames, nullptr, nullptr);
  if (finished_) ForgetStack(own_stack_.bottom, own_stack_.size);
}

void Coroutine::Pause() {
  void* frames = nullptr;
  LeaveStack(&frames, outer_stack_.bottom, outer_stack_.size);
  outside_ = std::move(outside_).resume();
  EnterStack(frames, &outer_stack_.bottom, &outer_stack_.size);
}

}  // namespace atwood::fit_internal
