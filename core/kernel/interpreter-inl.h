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

#include "core/kernel/elementary.h"
#include "core/kernel/sincos-inl.h"
#include "core/kernel/tape.h"

HWY_BEFORE_NAMESPACE();
namespace atwood::HWY_NAMESPACE {

// Runs `code` on the first kWidth doubles of each of `registers`.
template <int kWidth, typename Register>
HWY_INLINE void Interpret(const Instruction* code, Register* registers) {
  using Tag = hn::CappedTag<double, std::min(kWidth, kLanes)>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr ptrdiff_t kStride = hn::MaxLanes(kTag);
  static constexpr int kVectors = kWidth / kStride;
  const auto at = [base = reinterpret_cast<char*>(registers)](size_t offset) {
    return reinterpret_cast<double*>(base + offset * (sizeof(Register) / sizeof(Lanes)));
  };
  Vector last[kVectors];
#pragma GCC unroll 16
  for (Vector& vector : last) vector = hn::Zero(kTag);

  for (const Instruction* next = code;; ++next) {
    // The loads of operands that an operation does not use are optimised away.
    const auto apply = [&](auto operation) HWY_ATTR __attribute__((always_inline)) {
      const double *b = at(next->b), *c = at(next->c);
#pragma GCC unroll 16
      for (int v = 0; v < kVectors; ++v) {
        last[v] =
            operation(last[v], hn::Load(kTag, b + v * kStride), hn::Load(kTag, c + v * kStride));
      }
    };
    const auto load = [&](const double* from) HWY_ATTR __attribute__((always_inline)) {
#pragma GCC unroll 16
      for (int v = 0; v < kVectors; ++v) last[v] = hn::Load(kTag, from + v * kStride);
    };
    // clang-format off
#define ATWOOD_APPLY(result)                                                          \
  apply([](Vector a, [[maybe_unused]] Vector b, [[maybe_unused]] Vector c) HWY_ATTR { \
    return (result);                                                                  \
  })
    if (next->loads) load(at(next->a));
    const Code op = next->code;
    if (op == Code::kMul) {
      ATWOOD_APPLY(hn::Mul(a, b));
    } else if (op <= Code::kNegMulAdd) {
      if (op == Code::kMulAdd) ATWOOD_APPLY(hn::MulAdd(a, b, c));
      else                     ATWOOD_APPLY(hn::NegMulAdd(a, b, c));
    } else if (op <= Code::kSubProduct) {
      if (op == Code::kAddProduct) ATWOOD_APPLY(hn::MulAdd(b, c, a));
      else                         ATWOOD_APPLY(hn::NegMulAdd(b, c, a));
    } else {
      switch (op) {
        case Code::kAdd:           ATWOOD_APPLY(hn::Add(a, b)); break;
        case Code::kSub:           ATWOOD_APPLY(hn::Sub(a, b)); break;
        case Code::kSubFrom:       ATWOOD_APPLY(hn::Sub(b, a)); break;
        case Code::kDiv:           ATWOOD_APPLY(hn::Div(a, b)); break;
        case Code::kDivInto:       ATWOOD_APPLY(hn::Div(b, a)); break;
        case Code::kNegMul:        ATWOOD_APPLY(hn::Neg(hn::Mul(a, b))); break;
        case Code::kMulSub:        ATWOOD_APPLY(hn::MulSub(a, b, c)); break;
        case Code::kNegMulSub:     ATWOOD_APPLY(hn::NegMulSub(a, b, c)); break;
        case Code::kProductSub:    ATWOOD_APPLY(hn::MulSub(b, c, a)); break;
        case Code::kNegProductSub: ATWOOD_APPLY(hn::NegMulSub(b, c, a)); break;
        case Code::kNeg:           ATWOOD_APPLY(hn::Neg(a)); break;
        case Code::kSqrt:          ATWOOD_APPLY(hn::Sqrt(a)); break;
        case Code::kAbs:           ATWOOD_APPLY(hn::Abs(a)); break;
        case Code::kGate:
          ATWOOD_APPLY(hn::IfThenZeroElse(hn::Eq(a, hn::Zero(kTag)), b));
          break;
        case Code::kSinCos:
          SinCos<kVectors>(kTag, at(next->a), at(next->out), at(next->c));
          load(at(next->out));
          continue;
        case Code::kCall:
          ApplyToLanes(next->function, at(next->a), at(next->b), at(next->out), kWidth);
          load(at(next->out));
          continue;
        case Code::kEnd:
          return;
        default:  // A copy.
          break;
      }
    }
#undef ATWOOD_APPLY
    // clang-format on
    if (!next->stores) continue;
    double* const out = at(next->out);
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) hn::Store(last[v], kTag, out + v * kStride);
  }
}

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
