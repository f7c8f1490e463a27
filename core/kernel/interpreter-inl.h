// The tape interpreter. It keeps the last result in the processor's own registers, which spares a
// chain of operations the wait for memory.

// Highway includes this once for each instruction set.
#if defined(ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
#undef ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
#else
#define ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>

#include "core/kernel/elementary.h"
#include "core/kernel/lane_operations-inl.h"
#include "core/kernel/tape/shared_constants.h"
#include "core/kernel/tape/tape.h"

#ifndef ATWOOD_INLINE_LAMBDA
#define ATWOOD_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

HWY_BEFORE_NAMESPACE();
namespace atwood::HWY_NAMESPACE {

// Runs `code` on the first kWidth lanes of `registers`. Only a formula may be run on half of them.
template <int kWidth>
void Interpret(const Instruction* code, Lanes* registers, const double* const* arrays) {
  using Ops = LaneOperations<kWidth>;
  using Part = typename Ops::Part;
  constexpr int kParts = Ops::kParts;
  // A branch between these two would often be mispredicted.
  constexpr size_t kSharedOffset = OffsetOf(kFirstSharedConstant);
  char* const bases[] = {reinterpret_cast<char*>(registers),
                         reinterpret_cast<char*>(const_cast<Lanes*>(SharedConstants()))};
  const auto at = [&bases](size_t offset) {
    return reinterpret_cast<double*>(bases[offset / kSharedOffset] + offset % kSharedOffset);
  };
  Part last[kParts];
  const auto load = [&](const double* from) ATWOOD_INLINE_LAMBDA {
#pragma GCC unroll 8
    for (int v = 0; v < kParts; ++v) last[v] = hn::LoadU(Ops::kTag, from + v * Ops::kStride);
  };
  const auto store_at = [&](double* to) ATWOOD_INLINE_LAMBDA {
#pragma GCC unroll 8
    for (int v = 0; v < kParts; ++v) hn::StoreU(last[v], Ops::kTag, to + v * Ops::kStride);
  };
  const auto splat = [&](double value) ATWOOD_INLINE_LAMBDA {
#pragma GCC unroll 8
    for (Part& part : last) part = Ops::Set(value);
  };
  splat(0);
  for (const Instruction* next = code;;) {
    const Instruction& x = *next++;
    const auto load_a = [&]() ATWOOD_INLINE_LAMBDA {
      if (!x.is_chained) load(at(x.a));
    };
    // The loads of operands that an operation does not use are optimised away.
    const auto apply = [&](auto operation) ATWOOD_INLINE_LAMBDA {
      load_a();
      const double *b = at(x.b), *c = at(x.c);
#pragma GCC unroll 8
      for (int v = 0; v < kParts; ++v)
        last[v] = operation(last[v], Ops::Load(b, v), Ops::Load(c, v));
    };
    const auto in_array = [&](size_t offset) ATWOOD_INLINE_LAMBDA {
      if (x.array == 0) return at(offset);
      const size_t index = offset / sizeof(double);
      return const_cast<double*>(&arrays[x.array][index]);
    };
    // clang-format off
#define ATWOOD_GIVES(result)                                                                   \
  apply([](Part a, [[maybe_unused]] Part b, [[maybe_unused]] Part c) HWY_ATTR { return (result); }); \
  break
    switch (x.code) {
      case Code::kMul:           ATWOOD_GIVES(hn::Mul(a, b));
      case Code::kMulAdd:        ATWOOD_GIVES(hn::MulAdd(a, b, c));
      case Code::kNegMulAdd:     ATWOOD_GIVES(hn::NegMulAdd(a, b, c));
      case Code::kAddProduct:    ATWOOD_GIVES(hn::MulAdd(b, c, a));
      case Code::kSubProduct:    ATWOOD_GIVES(hn::NegMulAdd(b, c, a));
      case Code::kAdd:           ATWOOD_GIVES(hn::Add(a, b));
      case Code::kSub:           ATWOOD_GIVES(hn::Sub(a, b));
      case Code::kSubFrom:       ATWOOD_GIVES(hn::Sub(b, a));
      case Code::kDiv:           ATWOOD_GIVES(hn::Div(a, b));
      case Code::kDivInto:       ATWOOD_GIVES(hn::Div(b, a));
      case Code::kNegMul:        ATWOOD_GIVES(hn::NegMulAdd(a, b, Ops::Set(-0.0)));
      case Code::kMulSub:        ATWOOD_GIVES(hn::MulSub(a, b, c));
      case Code::kNegMulSub:     ATWOOD_GIVES(hn::NegMulSub(a, b, c));
      case Code::kProductSub:    ATWOOD_GIVES(hn::MulSub(b, c, a));
      case Code::kNegProductSub: ATWOOD_GIVES(hn::NegMulSub(b, c, a));
      case Code::kCopy:          ATWOOD_GIVES(a);
      case Code::kNeg:           ATWOOD_GIVES(hn::Neg(a));
      case Code::kSqrt:          ATWOOD_GIVES(hn::Sqrt(a));
      case Code::kAbs:           ATWOOD_GIVES(hn::Abs(a));
      case Code::kGate:          ATWOOD_GIVES(hn::IfThenZeroElse(hn::Eq(a, Ops::Set(0)), b));
      case Code::kMin:           ATWOOD_GIVES(hn::IfThenElse(hn::Lt(a, b), a, b));
      case Code::kMax:           ATWOOD_GIVES(hn::IfThenElse(hn::Gt(a, b), a, b));
      case Code::kLess:          ATWOOD_GIVES(hn::IfThenElseZero(hn::Lt(a, b), Ops::Set(1)));
      case Code::kChoose:        ATWOOD_GIVES(hn::IfThenElse(hn::Eq(a, Ops::Set(0)), c, b));
#undef ATWOOD_GIVES
      // clang-format on
      case Code::kSinCos:
        Ops::SinCos(at(x.a), at(x.out), at(x.c));
        load(at(x.out));
        continue;
      case Code::kSinCosNear:
        Ops::SinCosNear(at(x.a), at(x.b), at(x.out), at(x.c));
        load(at(x.out));
        continue;
      case Code::kSinCosLagged:
        Ops::SinCosLagged(at(x.a), at(x.b), at(x.out), at(x.c));
        load(at(x.out));
        continue;
      case Code::kExp:
        Ops::Exp(at(x.a), at(x.out));
        load(at(x.out));
        continue;
      case Code::kCall:
        ApplyToLanes(x.function, at(x.a), at(x.b), at(x.out), kWidth);
        load(at(x.out));
        continue;
      case Code::kExchange:
        load_a();
        if (x.count == 1) Ops::template Exchange<1>(last);
        if (x.count == 2) Ops::template Exchange<2>(last);
        if (x.count == 4) Ops::template Exchange<4>(last);
        break;
      case Code::kTranspose:
        Ops::Transpose(at(x.a), x.count, at(x.out));
        splat(0);
        continue;
      case Code::kCross:
        load_a();
        Ops::Cross(at(x.b), at(x.c), last);
        break;
      case Code::kColumns:
        Ops::Columns(at(x.b), in_array(x.a), x.array == 0 ? 1 : kLanes, x.count, at(x.c), last);
        break;
      case Code::kSplat:
        splat(*in_array(x.a));
        break;
      case Code::kFetch:
        load(in_array(x.a));
        break;
      case Code::kPut:
        load_a();
        store_at(in_array(x.b));
        continue;
      case Code::kJumpUnlessLess:
        if (*at(x.a) < *at(x.b)) continue;
        [[fallthrough]];
      case Code::kJump:
        next = code + x.c;
        continue;
      case Code::kEnd:
        return;
    }
    store_at(reinterpret_cast<double*>(reinterpret_cast<char*>(registers) + x.out));
  }
}

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
