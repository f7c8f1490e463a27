#include "core/kernel/simd.h"

#include "core/kernel/elementary.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/kernel/simd.cc"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "core/kernel/sincos-inl.h"

HWY_BEFORE_NAMESPACE();
namespace atwood::HWY_NAMESPACE {
namespace {

template <int kWidth>
struct Kernels {
  using Tag = hn::CappedTag<double, kWidth>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr int kStride = hn::MaxLanes(kTag);
  static constexpr int kVectors = kWidth / kStride;

  static HWY_INLINE Vector Load(const double* lanes, int v) {
    return hn::Load(kTag, lanes + static_cast<ptrdiff_t>(v) * kStride);
  }
  static HWY_INLINE void Store(Vector value, double* lanes, int v) {
    hn::Store(value, kTag, lanes + static_cast<ptrdiff_t>(v) * kStride);
  }

  static void Execute(const Instruction* code, Lanes* registers) {
    char* const base = reinterpret_cast<char*>(registers);
    const auto at = [base](uint32_t offset) { return reinterpret_cast<double*>(base + offset); };
    const Instruction* next = code;
    // Operands that an operation does not use are register 0, and their loads are optimised away.
    const auto apply = [&](auto operation) HWY_ATTR {
      double* const out = at(next->out);
      const double *a = at(next->a), *b = at(next->b), *c = at(next->c);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v)
        Store(operation(Load(a, v), Load(b, v), Load(c, v)), out, v);
    };
    // Each operation ends in a jump of its own, which the processor predicts far better than the one
    // jump of a switch. The labels are in the order of Code.
    static constexpr const void* kOperations[] = {
        &&copy, &&neg, &&add, &&sub, &&mul, &&neg_mul, &&div, &&mul_add, &&mul_sub, &&neg_mul_add,
        &&neg_mul_sub, &&sqrt, &&abs, &&sin_cos, &&call, &&end};
    // clang-format off
#define ATWOOD_NEXT goto* kOperations[static_cast<int>((++next)->code)]
#define ATWOOD_APPLY(result)                                                          \
  apply([](Vector a, [[maybe_unused]] Vector b, [[maybe_unused]] Vector c) HWY_ATTR { \
    return (result);                                                                  \
  });                                                                                 \
  ATWOOD_NEXT
    goto* kOperations[static_cast<int>(next->code)];
    copy:        ATWOOD_APPLY(a);
    neg:         ATWOOD_APPLY(hn::Neg(a));
    add:         ATWOOD_APPLY(hn::Add(a, b));
    sub:         ATWOOD_APPLY(hn::Sub(a, b));
    mul:         ATWOOD_APPLY(hn::Mul(a, b));
    neg_mul:     ATWOOD_APPLY(hn::Neg(hn::Mul(a, b)));
    div:         ATWOOD_APPLY(hn::Div(a, b));
    mul_add:     ATWOOD_APPLY(hn::MulAdd(a, b, c));
    mul_sub:     ATWOOD_APPLY(hn::MulSub(a, b, c));
    neg_mul_add: ATWOOD_APPLY(hn::NegMulAdd(a, b, c));
    neg_mul_sub: ATWOOD_APPLY(hn::NegMulSub(a, b, c));
    sqrt:        ATWOOD_APPLY(hn::Sqrt(a));
    abs:         ATWOOD_APPLY(hn::Abs(a));
    sin_cos:
#pragma GCC unroll 8
      for (int i = 0; i < kWidth; i += kStride) {
        SinCos(kTag, at(next->a) + i, at(next->out) + i, at(next->c) + i);
      }
      ATWOOD_NEXT;
    call:
      ApplyToLanes(next->function, at(next->a), at(next->b), at(next->out), kWidth);
      ATWOOD_NEXT;
    end:
      return;
#undef ATWOOD_APPLY
#undef ATWOOD_NEXT
    // clang-format on
  }

  // first + Σ_j matrix[j] in[j], for vector `v`. Two partial sums halve the chain of latencies.
  template <int kColumns>
  static HWY_INLINE Vector Combine(const LaneMatrix& matrix, const Lanes& in, Vector first, int v) {
    Vector sums[2] = {first, hn::Zero(kTag)};
#pragma GCC unroll 8
    for (int j = 0; j < kColumns; ++j) {
      sums[j % 2] = hn::MulAdd(Load(matrix[j].data(), v), hn::Set(kTag, in[j]), sums[j % 2]);
    }
    return hn::Add(sums[0], sums[1]);
  }

  template <int kColumns>
  static double SumStagesOf(const StageSum& sum) {
    const StageSum s = sum;
    Vector change = hn::Zero(kTag);
    for (int i = 0; i < s.count; ++i) {
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        Store(hn::Mul(Load(s.weights->data(), v), Load(s.slopes[i].data(), v)),
              s.increments[i].data(), v);
      }
      Vector moved[kVectors];
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        moved[v] = Combine<kColumns>(*s.matrix, s.increments[i], hn::Set(kTag, s.carry[i]), v);
      }
      Vector difference = hn::Zero(kTag);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) {
        const Vector stage = hn::Add(hn::Set(kTag, s.start[i]), moved[v]);
        difference = hn::Add(difference, hn::Abs(hn::Sub(stage, Load(s.stages[i].data(), v))));
        Store(stage, s.stages[i].data(), v);
      }
      change = hn::MulAdd(difference, hn::Set(kTag, s.inverse_scales[i]), change);
    }
    return hn::GetLane(hn::SumOfLanes(kTag, change));
  }

  template <int kColumns>
  static void TransformOf(const LaneMatrix& matrix, const Lanes* in, Lanes* out, int count) {
    for (int i = 0; i < count; ++i) {
      Vector results[kVectors];
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v)
        results[v] = Combine<kColumns>(matrix, in[i], hn::Zero(kTag), v);
#pragma GCC unroll 8
      for (int v = 0; v < kVectors; ++v) Store(results[v], out[i].data(), v);
    }
  }

  template <int... kColumns>
  struct ByColumns {
    static double SumStages(const StageSum& sum) {
      static constexpr double (*kVersions[])(const StageSum&) = {SumStagesOf<kColumns>...};
      return kVersions[sum.columns - 1](sum);
    }
    static void Transform(const LaneMatrix& matrix, int columns, const Lanes* in, Lanes* out,
                          int count) {
      static constexpr void (*kVersions[])(const LaneMatrix&, const Lanes*, Lanes*,
                                           int) = {TransformOf<kColumns>...};
      kVersions[columns - 1](matrix, in, out, count);
    }
  };
  using AnyColumns = ByColumns<1, 2, 3, 4, 5, 6, 7, 8>;

  static void IntegrateLegendre(const Lanes& limits, LaneMatrix& basis) {
#pragma GCC unroll 8
    for (int v = 0; v < kVectors; ++v) {
      const Vector limit = Load(limits.data(), v);
      const Vector x = hn::MulSub(hn::Set(kTag, 2.0), limit, hn::Set(kTag, 1.0));
      Store(limit, basis[0].data(), v);
      Vector before = hn::Set(kTag, 1.0);
      Vector current = x;
#pragma GCC unroll 8
      for (int k = 1; k < kLanes; ++k) {
        const Vector after = hn::MulSub(hn::Mul(hn::Set(kTag, (2.0 * k + 1) / (k + 1)), x), current,
                                        hn::Mul(hn::Set(kTag, k / (k + 1.0)), before));
        Store(hn::Mul(hn::Sub(after, before), hn::Set(kTag, 0.5 / (2 * k + 1))), basis[k].data(),
              v);
        before = current;
        current = after;
      }
    }
  }

  static constexpr Simd kSimd = {Execute, AnyColumns::SumStages, AnyColumns::Transform,
                                 IntegrateLegendre};
};

const Simd* Choose(Width width) {
  return width == Width::kFull ? &Kernels<kLanes>::kSimd : &Kernels<kLanes / 2>::kSimd;
}

}  // namespace
}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace atwood {

HWY_EXPORT(Choose);

const Simd& SimdFor(Width width) { return *HWY_DYNAMIC_DISPATCH(Choose)(width); }

}  // namespace atwood
#endif
