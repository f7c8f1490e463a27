// A whole short step of a Gauss method with few stages, from a forecast of its slopes. Such a step
// is mostly one pass over the tape, so all that goes round that pass is done here at once.

// Highway includes this once for each instruction set.
#if defined(ATWOOD_CORE_KERNEL_FORECAST_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ATWOOD_CORE_KERNEL_FORECAST_INL_H_
#undef ATWOOD_CORE_KERNEL_FORECAST_INL_H_
#else
#define ATWOOD_CORE_KERNEL_FORECAST_INL_H_
#endif

#include <hwy/highway.h>

#include "core/kernel/interpreter-inl.h"
#include "core/kernel/simd.h"

HWY_BEFORE_NAMESPACE();
namespace atwood::HWY_NAMESPACE {

// `Kernels` gives the vector type and the sums over the stages. See Simd::step_from_forecast.
template <typename Kernels>
int StepFromForecast(const Instruction* code, Lanes* registers, const StageSum& sum,
                     const Forecast& forecast, double* ends, double* carries) {
  using Vector = typename Kernels::Vector;
  constexpr int kVectors = Kernels::kVectors;
  constexpr typename Kernels::Tag kTag;
  const int count = sum.count;
  const auto set_stages = [&](int i, Vector(&slopes)[kVectors]) ATWOOD_INLINE_LAMBDA {
    for (int v = 0; v < kVectors; ++v) Kernels::Store(slopes[v], sum.increments[i].data(), v);
    Kernels::Renew(sum, i, slopes);
    for (int v = 0; v < kVectors; ++v) Kernels::Store(slopes[v], sum.stages[i].data(), v);
  };

  for (int i = 0; i < count; ++i) {
    Vector slopes[kVectors];
    for (int v = 0; v < kVectors; ++v) {
      Vector halves[2] = {hn::Zero(kTag), hn::Zero(kTag)};
#pragma GCC unroll 8
      for (int k = 0; k < kLanes; ++k) {
        halves[k % 2] = hn::MulAdd(hn::Set(kTag, forecast.weights[k]),
                                   Kernels::Load(forecast.past[i][k].data(), v), halves[k % 2]);
      }
      slopes[v] = hn::Add(halves[0], halves[1]);
    }
    set_stages(i, slopes);
  }

  for (int pass = 1; pass <= forecast.max_passes; ++pass) {
    Interpret<kLanes / 2>(code, registers);
    const Vector tolerance = hn::Set(kTag, forecast.tolerances[pass > 1 ? 1 : 0]);
    auto good = hn::Eq(tolerance, tolerance);
    for (int i = 0; i < count; ++i) {
      const Vector start = hn::Abs(hn::Set(kTag, sum.start[i]));
      Vector total = hn::Zero(kTag);
      for (int v = 0; v < kVectors; ++v) {
        const Vector weights = Kernels::Load(sum.weights.data(), v);
        const Vector slope = Kernels::Load(sum.slopes[i].data(), v);
        const Vector increment = hn::Mul(weights, slope);
        const Vector error = hn::Sub(slope, Kernels::Load(sum.increments[i].data(), v));
        // An infinite slope makes this NaN, which fails.
        const Vector margin = hn::MulSub(tolerance, hn::Add(start, hn::Abs(increment)),
                                         hn::Abs(hn::Mul(weights, error)));
        good = hn::And(good, hn::Ge(margin, hn::Zero(kTag)));
        total = v == 0 ? increment : hn::Add(total, increment);
      }
      AddExactly(sum.start[i], sum.carry[i] + hn::GetLane(hn::SumOfLanes(kTag, total)), ends[i],
                 carries[i]);
    }
    if (hn::AllTrue(kTag, good)) return pass;
    for (int i = 0; i < count; ++i) {
      Vector slopes[kVectors];
      for (int v = 0; v < kVectors; ++v) slopes[v] = Kernels::Load(sum.slopes[i].data(), v);
      set_stages(i, slopes);
    }
  }
  return 0;
}

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_FORECAST_INL_H_
