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
// relax(component, vectors, old_stages), which turns the vectors from slopes into new stages. In
// such a routine a sine has an anchor, which the first pass of a step sets and any `later` one
// uses.
template <int kWidth, typename Register, typename Relax = std::nullptr_t>
HWY_INLINE void Interpret(const Instruction* code, Register* registers, bool later = false,
                          Relax relax = nullptr) {
  using Tag = hn::CappedTag<double, std::min(kWidth, kLanes)>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr ptrdiff_t kStride = hn::MaxLanes(kTag);
  static constexpr int kVectors = kWidth / kStride;
  static constexpr size_t kRegisterBytes = sizeof(Register);
  const auto at = [base = reinterpret_cast<char*>(registers)](size_t offset) {
    return reinterpret_cast<double*>(base + offset * (kRegisterBytes / sizeof(Lanes)));
  };
  constexpr bool kRelaxes = !std::is_null_pointer_v<Relax>;
  Vector last[kVectors];
  const auto load = [&](const double* from) ATWOOD_INLINE_LAMBDA {
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) last[v] = hn::Load(kTag, from + v * kStride);
  };
#pragma GCC unroll 16
  for (Vector& vector : last) vector = hn::Zero(kTag);
  const Instruction* next = code;
  uint32_t bits = next->bits;
  // Reads the bits again. Keeping them for the few operations that ask would cost every one a copy.
  const auto reread = [&]() ATWOOD_INLINE_LAMBDA {
    asm volatile("" : "+r"(next));
    return next->bits;
  };
  // The loads of operands that an operation does not use are optimised away.
  const auto apply = [&](auto operation) ATWOOD_INLINE_LAMBDA {
    const double *b = at(next->b), *c = at(next->c);
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) {
      last[v] =
          operation(last[v], hn::Load(kTag, b + v * kStride), hn::Load(kTag, c + v * kStride));
    }
  };
  // A few needless stores cost less than the branch that would skip them.
  const auto store = [&]() ATWOOD_INLINE_LAMBDA {
    if (kVectors > 4 && (bits & kStores) == 0) return;
    double* const out = at(next->out);
#pragma GCC unroll 16
    for (int v = 0; v < kVectors; ++v) hn::Store(last[v], kTag, out + v * kStride);
  };
  const auto sine = [&]() ATWOOD_INLINE_LAMBDA {
    const Anchor anchor{at(next->b), at(next->b + sizeof(Lanes)), at(next->b + 2 * sizeof(Lanes))};
    if (kRelaxes && HWY_LIKELY(later)) {
      return SinCosNear<kVectors>(kTag, anchor, at(next->a), at(next->out), at(next->c), last);
    }
    SinCos<kVectors>(kTag, at(next->a), at(next->out), at(next->c), last);
    if (kRelaxes) SetAnchor<kVectors>(kTag, anchor, at(next->a), at(next->out), at(next->c));
  };

  constexpr uint32_t kSums = BitsOf(Code::kSubProduct) | BitsOf(Code::kAddProduct) |
                             BitsOf(Code::kNegMulAdd, true) | BitsOf(Code::kNegMulAdd) |
                             BitsOf(Code::kAdd);

  // clang-format off
  // NOLINTBEGIN(bugprone-macro-parentheses): these are statements and labels.
#define ATWOOD_IF(...) if (HWY_UNLIKELY((bits & BitsOf(__VA_ARGS__)) != 0))
#define ATWOOD_DISPATCH                                       \
  ATWOOD_IF(Code::kMul) goto mul;                             \
  ATWOOD_IF(Code::kMul, true) goto load_mul;                  \
  if constexpr (kRelaxes) ATWOOD_IF(Code::kRelax) goto renew; \
  if (HWY_UNLIKELY((bits & kSums) == 0)) goto rarer;          \
  ATWOOD_IF(Code::kSubProduct) goto sub_product;              \
  ATWOOD_IF(Code::kAddProduct) goto add_product;              \
  ATWOOD_IF(Code::kNegMulAdd, true) goto load_neg_mul_add;    \
  ATWOOD_IF(Code::kNegMulAdd) goto neg_mul_add;               \
  goto add
// Each operation ends in tests of its own, so that it is left by one jump. The empty assembly keeps
// the compiler from merging them.
#define ATWOOD_NEXT                              \
  bits = (++next)->bits;                         \
  asm volatile("" : "+r"(bits) : "i"(__LINE__)); \
  ATWOOD_DISPATCH
#define ATWOOD_APPLY(result)                                                          \
  apply([](Vector a, [[maybe_unused]] Vector b, [[maybe_unused]] Vector c) HWY_ATTR { \
    return (result);                                                                  \
  })
  // NOLINTEND(bugprone-macro-parentheses)
  ATWOOD_DISPATCH;
load_mul:         load(at(next->a));
mul:              ATWOOD_APPLY(hn::Mul(a, b));          store(); ATWOOD_NEXT;
load_neg_mul_add: load(at(next->a));
neg_mul_add:      ATWOOD_APPLY(hn::NegMulAdd(a, b, c)); store(); ATWOOD_NEXT;
sub_product:      ATWOOD_APPLY(hn::NegMulAdd(b, c, a)); store(); ATWOOD_NEXT;
add_product:      ATWOOD_APPLY(hn::MulAdd(b, c, a));    store(); ATWOOD_NEXT;
load_add:         load(at(next->a));
add:              ATWOOD_APPLY(hn::Add(a, b));          store(); ATWOOD_NEXT;
load_mul_add:     load(at(next->a));
mul_add:          ATWOOD_APPLY(hn::MulAdd(a, b, c));    store(); ATWOOD_NEXT;
sin_cos:          sine();                                        ATWOOD_NEXT;
renew: __attribute__((unused));
  if (HWY_UNLIKELY((reread() & kLoads) != 0)) load(at(next->a));
  if constexpr (kRelaxes) relax(next->b, last, at(next->out));
  store();
  if ((next[1].bits & BitsOf(Code::kEnd)) != 0) return;
  ATWOOD_NEXT;
rarer:
  bits = reread();
  ATWOOD_IF(Code::kSinCos) goto sin_cos;
  ATWOOD_IF(Code::kEnd) return;
  if (HWY_UNLIKELY((bits & kLoads) != 0)) load(at(next->a));
  if (HWY_UNLIKELY((bits & (BitsOf(Code::kDivInto) | BitsOf(Code::kDiv))) != 0)) {
    ATWOOD_IF(Code::kDivInto) { ATWOOD_APPLY(hn::Div(b, a)); }
    else                      { ATWOOD_APPLY(hn::Div(a, b)); }
    store();
    ATWOOD_NEXT;
  }
  ATWOOD_IF(Code::kNegMul)        { ATWOOD_APPLY(hn::Neg(hn::Mul(a, b))); store(); ATWOOD_NEXT; }
  ATWOOD_IF(Code::kMulSub)        { ATWOOD_APPLY(hn::MulSub(a, b, c));    store(); ATWOOD_NEXT; }
  ATWOOD_IF(Code::kNegMulSub)     { ATWOOD_APPLY(hn::NegMulSub(a, b, c)); store(); ATWOOD_NEXT; }
  ATWOOD_IF(Code::kMulAdd, true) goto load_mul_add;
  ATWOOD_IF(Code::kMulAdd) goto mul_add;
  ATWOOD_IF(Code::kAdd, true) goto load_add;
  ATWOOD_IF(Code::kAddProduct, true) { load(at(next->a)); goto add_product; }
  ATWOOD_IF(Code::kSubProduct, true) { load(at(next->a)); goto sub_product; }
  ATWOOD_IF(Code::kSub)                { ATWOOD_APPLY(hn::Sub(a, b)); }
  else ATWOOD_IF(Code::kNegProductSub) { ATWOOD_APPLY(hn::NegMulSub(b, c, a)); }
  else ATWOOD_IF(Code::kSubFrom)       { ATWOOD_APPLY(hn::Sub(b, a)); }
  else ATWOOD_IF(Code::kProductSub)    { ATWOOD_APPLY(hn::MulSub(b, c, a)); }
  else ATWOOD_IF(Code::kNeg)           { ATWOOD_APPLY(hn::Neg(a)); }
  else ATWOOD_IF(Code::kSqrt)          { ATWOOD_APPLY(hn::Sqrt(a)); }
  else ATWOOD_IF(Code::kGate)          { ATWOOD_APPLY(hn::IfThenZeroElse(hn::Eq(a, hn::Zero(kTag)), b)); }
  else ATWOOD_IF(Code::kAbs)           { ATWOOD_APPLY(hn::Abs(a)); }
  else ATWOOD_IF(Code::kCall) {
    ApplyToLanes(next->function, at(next->a), at(next->b), at(next->out), kWidth);
    load(at(next->out));
  }
  store();
  ATWOOD_NEXT;
#undef ATWOOD_APPLY
#undef ATWOOD_NEXT
#undef ATWOOD_DISPATCH
#undef ATWOOD_IF
  // clang-format on
}

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_INTERPRETER_INL_H_
