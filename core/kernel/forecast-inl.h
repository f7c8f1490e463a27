// A whole short step of a Gauss method with few stages, from a forecast of its slopes. Such a step
// is mostly one pass over the tape, so all that goes round that pass is done here at once.
//
// An error of one sign, however far under a rounding, makes the energy drift. So however good the
// forecast is, the iteration goes on until the rounded stages stand still.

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

// `Kernels` gives the vector type and the sums over the stages. kTerms is as for their Renew.
// See Simd::step_from_forecast.
template <typename Kernels, int kTerms>
int StepFromForecast(const Instruction* __restrict code, Lanes* registers,
                     const StageSum& __restrict sum, const Forecast& forecast, double* ends,
                     double* carries) {
  using Vector = typename Kernels::Vector;
  constexpr int kVectors = Kernels::kVectors;
  constexpr typename Kernels::Tag kTag;
  const int count = sum.count;

  Vector weights[kLanes];
#pragma GCC unroll 8
  for (int k = 0; k < kLanes; ++k) weights[k] = hn::Set(kTag, forecast.weights[k]);
  for (int i = 0; i < count; ++i) {
    Vector x[kVectors];
    for (int v = 0; v < kVectors; ++v) {
      const auto past = [&](int k)
                            HWY_ATTR { return Kernels::Load(forecast.past[i][k].data(), v); };
      Vector halves[2] = {hn::Mul(weights[0], past(0)), hn::Mul(weights[1], past(1))};
#pragma GCC unroll 8
      for (int k = 2; k < kLanes; ++k)
        halves[k % 2] = hn::MulAdd(weights[k], past(k), halves[k % 2]);
      x[v] = hn::Add(halves[0], halves[1]);
    }
    Kernels::template Renew<kTerms>(sum, i, x);
    for (int v = 0; v < kVectors; ++v) Kernels::Store(x[v], sum.stages[i].data(), v);
  }

  // Stages that stay within the noise for this many passes are only swapping roundings.
  constexpr int kPassesToSettle = 3;
  for (int pass = 1, settled = 0; pass <= forecast.max_passes; ++pass) {
    Interpret<kLanes / 2>(code, registers);
    Vector change = hn::Zero(kTag);
    for (int i = 0; i < count; ++i) {
      Vector x[kVectors];
      for (int v = 0; v < kVectors; ++v) x[v] = Kernels::Load(sum.slopes[i].data(), v);
      Kernels::template Renew<kTerms>(sum, i, x);
      for (int v = 0; v < kVectors; ++v) {
        change = hn::MulAdd(hn::Abs(hn::Sub(x[v], Kernels::Load(sum.stages[i].data(), v))),
                            hn::Set(kTag, sum.inverse_scales[i]), change);
        Kernels::Store(x[v], sum.stages[i].data(), v);
      }
    }
    const auto within = [&](double bound) HWY_ATTR {
      return hn::AllTrue(kTag, hn::Le(change, hn::Set(kTag, bound)));
    };
    if (!within(forecast.tolerance)) {
      settled = within(forecast.noise) ? settled + 1 : 0;
      if (settled < kPassesToSettle) continue;
    }
    Kernels::Close(sum, ends, carries);
    return pass;
  }
  return 0;
}

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_FORECAST_INL_H_
