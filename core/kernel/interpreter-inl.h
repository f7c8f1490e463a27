// The tape interpreter, for registers of any width.
//
// It keeps the last result in the processor's own registers, which saves most loads and stores.
// Operations are told apart by conditional branches, the commonest first, and never by a jump to a
// computed address: under the defences against Spectre that shared machines run, such jumps are
// hardly predicted, and cost three times as much as the arithmetic.

// Highway includes this once for each instruction set.
#if defined(ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
#undef ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
#else
#define ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "core/kernel/elementary.h"
#include "core/kernel/sincos-inl.h"
#include "core/kernel/tape.h"

#ifndef ATWOOD_INLINE_LAMBDA
#define ATWOOD_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

HWY_BEFORE_NAMESPACE();
namespace atwood::HWY_NAMESPACE {

// Runs `code` on the first kWidth doubles of each of `registers`. For kRelax it calls
// relax(component, vectors, old_stages), which turns the vectors from slopes into new stages.
template <int kWidth, typename Register, typename Relax = std::nullptr_t>
HWY_INLINE void Interpret(const Instruction* code, Register* registers, Relax relax = nullptr) {
  using Tag = hn::CappedTag<double, std::min(kWidth, kLanes)>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr ptrdiff_t kStride = hn::MaxLanes(kTag);
  static constexpr int kVectors = kWidth / kStride;
  const auto at = [base = reinterpret_cast<char*>(registers)](size_t offset) {
    return reinterpret_cast<double*>(base + offset * (sizeof(Register) / sizeof(Lanes)));
  };
  Vector last[kVectors];
  const auto load = [&](const double* from) ATWOOD_INLINE_LAMBDA {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) last[v] = hn::Load(kTag, from + v * kStride);
  };
  load(at(code->a));

  for (const Instruction* next = code;; ++next) {
    // The loads of operands that an operation does not use are optimised away.
    const auto apply = [&](auto operation) ATWOOD_INLINE_LAMBDA {
      const double *b = at(next->b), *c = at(next->c);
#pragma GCC unroll 16
      for (int v = 0; v < kVectors; ++v) {
        last[v] =
            operation(last[v], hn::Load(kTag, b + v * kStride), hn::Load(kTag, c + v * kStride));
      }
    };
    const uint32_t bits = next->bits;
    // clang-format off
#define ATWOOD_IS(name) HWY_UNLIKELY((bits & BitOf(Code::name)) != 0)
#define ATWOOD_APPLY(result)                                                          \
  apply([](Vector a, [[maybe_unused]] Vector b, [[maybe_unused]] Vector c) HWY_ATTR { \
    return (result);                                                                  \
  })
    if ((bits & BitOf(Code::kMul)) != 0) { ATWOOD_APPLY(hn::Mul(a, b));
    } else if (ATWOOD_IS(kSubProduct))   { ATWOOD_APPLY(hn::NegMulAdd(b, c, a));
    } else if (ATWOOD_IS(kNegMulAdd))    { ATWOOD_APPLY(hn::NegMulAdd(a, b, c));
    } else if (ATWOOD_IS(kAddProduct))   { ATWOOD_APPLY(hn::MulAdd(b, c, a));
    } else if (ATWOOD_IS(kAdd))          { ATWOOD_APPLY(hn::Add(a, b));
    } else if (!std::is_null_pointer_v<Relax> && ATWOOD_IS(kRelax)) {
      if constexpr (!std::is_null_pointer_v<Relax>) relax(next->b, last, at(next->out));
    } else if (ATWOOD_IS(kSinCos)) {
      SinCos<kVectors>(kTag, at(next->a), at(next->out), at(next->c), last);
      if (kVectors > 4) load(at(next->out));  // To hold so many would crowd the rest out.
    } else if (ATWOOD_IS(kMulAdd))        { ATWOOD_APPLY(hn::MulAdd(a, b, c));
    } else if (ATWOOD_IS(kEnd))           { return;
    } else if (ATWOOD_IS(kDivInto))       { ATWOOD_APPLY(hn::Div(b, a));
    } else if (ATWOOD_IS(kNegMul))        { ATWOOD_APPLY(hn::Neg(hn::Mul(a, b)));
    } else if (ATWOOD_IS(kMulSub))        { ATWOOD_APPLY(hn::MulSub(a, b, c));
    } else if (ATWOOD_IS(kNegProductSub)) { ATWOOD_APPLY(hn::NegMulSub(b, c, a));
    } else if (ATWOOD_IS(kSub))           { ATWOOD_APPLY(hn::Sub(a, b));
    } else if (ATWOOD_IS(kDiv))           { ATWOOD_APPLY(hn::Div(a, b));
    } else if (ATWOOD_IS(kSubFrom))       { ATWOOD_APPLY(hn::Sub(b, a));
    } else if (ATWOOD_IS(kNegMulSub))     { ATWOOD_APPLY(hn::NegMulSub(a, b, c));
    } else if (ATWOOD_IS(kProductSub))    { ATWOOD_APPLY(hn::MulSub(b, c, a));
    } else if (ATWOOD_IS(kNeg))           { ATWOOD_APPLY(hn::Neg(a));
    } else if (ATWOOD_IS(kSqrt))          { ATWOOD_APPLY(hn::Sqrt(a));
    } else if (ATWOOD_IS(kGate)) {
      ATWOOD_APPLY(hn::IfThenZeroElse(hn::Eq(a, hn::Zero(kTag)), b));
    } else if (ATWOOD_IS(kAbs))           { ATWOOD_APPLY(hn::Abs(a));
    } else if (ATWOOD_IS(kCall)) {
      ApplyToLanes(next->function, at(next->a), at(next->b), at(next->out), kWidth);
      load(at(next->out));
    }
#undef ATWOOD_APPLY
#undef ATWOOD_IS
    // clang-format on
    if ((bits & (kStores | kLoadsNext)) == 0) continue;
    if (HWY_LIKELY((bits & kStores) != 0)) {
      double* const out = at(next->out);
#pragma GCC unroll 16
      for (int v = 0; v < kVectors; ++v) hn::Store(last[v], kTag, out + v * kStride);
    }
    if (HWY_LIKELY((bits & kLoadsNext) != 0)) load(at(next[1].a));
  }
}

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
