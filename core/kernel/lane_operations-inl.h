// The interpreter's longer instructions, on registers of kWidth lanes.

// Highway includes this once for each instruction set.
#if defined(ATWOOD_CORE_KERNEL_LANE_OPERATIONS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ATWOOD_CORE_KERNEL_LANE_OPERATIONS_INL_H_
#undef ATWOOD_CORE_KERNEL_LANE_OPERATIONS_INL_H_
#else
#define ATWOOD_CORE_KERNEL_LANE_OPERATIONS_INL_H_
#endif

#include <hwy/highway.h>

#include <cmath>
#include <cstddef>

#include "core/kernel/tape/functions-inl.h"
#include "core/kernel/tape/lanes.h"

HWY_BEFORE_NAMESPACE();
namespace atwood::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <int kWidth>
struct LaneOperations {
  using Tag = hn::CappedTag<double, kWidth>;
  using Part = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr ptrdiff_t kStride = hn::MaxLanes(kTag);
  static constexpr int kParts = kWidth / kStride;
  static constexpr double kLargestReducible = HWY_NATIVE_FMA ? kLargestAngle : 0.75;

  static HWY_INLINE Part Load(const double* lanes, int v) {
    return hn::Load(kTag, lanes + v * kStride);
  }
  static HWY_INLINE void Store(Part x, double* lanes, int v) {
    hn::Store(x, kTag, lanes + v * kStride);
  }

  // These three are for functions-inl.h.
  static HWY_INLINE Part Set(double value) { return hn::Set(kTag, value); }
  template <int kBits>
  static HWY_INLINE Part ShiftBits(Part x) {
    return hn::BitCast(kTag, hn::ShiftLeft<kBits>(hn::BitCast(hn::RebindToUnsigned<Tag>(), x)));
  }
  static HWY_INLINE Part IfNegative(Part x, Part yes, Part no) {
    return hn::IfThenElse(hn::Lt(x, Set(0)), yes, no);
  }

  static HWY_INLINE bool AllUnder(Part squares, double bound) {
    return hn::AllTrue(kTag, hn::Lt(squares, Set(bound * bound)));
  }

  static HWY_INLINE void SinCos(const double* angles, double* sines, double* cosines) {
    Part squares = Set(0);
#pragma GCC unroll 4
    for (int v = 0; v < kParts; ++v) {
      const Part x = Load(angles, v);
      squares = hn::MulAdd(x, x, squares);
      Part sine, cosine;
      SinCosOfReducible(LaneOperations(), x, sine, cosine);
      Store(sine, sines, v);
      Store(cosine, cosines, v);
    }
    if (HWY_UNLIKELY(!AllUnder(squares, kLargestReducible))) SinCosOfLarge(angles, sines, cosines);
  }

  static HWY_NOINLINE void SinCosOfLarge(const double* angles, double* sines, double* cosines) {
    for (int i = 0; i < kWidth; ++i) {
      if (std::abs(angles[i]) <= kLargestReducible) continue;
      sines[i] = std::sin(angles[i]);
      cosines[i] = std::cos(angles[i]);
    }
  }

  // `anchor` is three registers: angles, their sines and their cosines.
  static HWY_INLINE void SinCosNear(const double* angles, double* anchor, double* sines,
                                    double* cosines) {
    Part squares = Set(0);
#pragma GCC unroll 4
    for (int v = 0; v < kParts; ++v) {
      Part sine, cosine;
      squares =
          hn::Add(squares, SinCosBeyond(LaneOperations(), hn::Sub(Load(angles, v), Load(anchor, v)),
                                        Load(anchor + kLanes, v), Load(anchor + 2 * kLanes, v),
                                        sine, cosine));
      Store(sine, sines, v);
      Store(cosine, cosines, v);
    }
    if (HWY_UNLIKELY(!AllUnder(squares, kAnchorsReach))) Reanchor(angles, anchor, sines, cosines);
  }

  // `anchor` also has the two chords.
  static HWY_INLINE void SinCosLagged(const double* angles, double* anchor, double* sines,
                                      double* cosines) {
    double *const sine_chords = anchor + 3 * kLanes, *const cosine_chords = anchor + 4 * kLanes;
    bool all_near = true;
#pragma GCC unroll 4
    for (int v = 0; v < kParts; ++v) {
      Part sine, cosine, sine_chord = Load(sine_chords, v), cosine_chord = Load(cosine_chords, v);
      const Part x = hn::Sub(Load(angles, v), Load(anchor, v));
      const Part square =
          SinCosByChords(LaneOperations(), x, Load(anchor + kLanes, v),
                         Load(anchor + 2 * kLanes, v), sine_chord, cosine_chord, sine, cosine);
      all_near = all_near && AllUnder(square, kAnchorsReach);
      Store(sine, sines, v);
      Store(cosine, cosines, v);
      Store(sine_chord, sine_chords, v);
      Store(cosine_chord, cosine_chords, v);
    }
    if (HWY_LIKELY(all_near)) return;
    // Nothing here reads the chords, which compiled code has renewed by the time that it calls
    // this.
    SinCos(angles, sines, cosines);
    for (int v = 0; v < kParts; ++v) {
      Store(Load(angles, v), anchor, v);
      Store(Load(sines, v), anchor + kLanes, v);
      Store(Load(cosines, v), anchor + 2 * kLanes, v);
      Store(Load(cosines, v), sine_chords, v);
      Store(hn::Neg(Load(sines, v)), cosine_chords, v);
    }
  }

  // Replaces the results that are out of reach, and anchors them afresh. It leaves the others, so
  // that no lane's depends on another's.
  static HWY_NOINLINE void Reanchor(const double* angles, double* anchor, double* sines,
                                    double* cosines) {
    Lanes fresh[2];
    SinCos(angles, fresh[0].data(), fresh[1].data());
    for (int v = 0; v < kParts; ++v) {
      const auto near =
          hn::Le(hn::Abs(hn::Sub(Load(angles, v), Load(anchor, v))), Set(kAnchorsReach));
      const auto replace = [&](double* kept, const double* by) HWY_ATTR {
        Store(hn::IfThenElse(near, Load(kept, v), Load(by, v)), kept, v);
      };
      replace(sines, fresh[0].data());
      replace(cosines, fresh[1].data());
      replace(anchor, angles);
      replace(anchor + kLanes, fresh[0].data());
      replace(anchor + 2 * kLanes, fresh[1].data());
    }
  }

  static HWY_INLINE void Exp(const double* exponents, double* powers) {
    Part squares = Set(0);
#pragma GCC unroll 4
    for (int v = 0; v < kParts; ++v) {
      const Part x = Load(exponents, v);
      squares = hn::MulAdd(x, x, squares);
      Store(ExpOfModerate(LaneOperations(), x), powers, v);
    }
    if (HWY_LIKELY(AllUnder(squares, kLargestExponent))) return;
    for (int i = 0; i < kWidth; ++i) {
      if (!(std::abs(exponents[i]) <= kLargestExponent)) powers[i] = std::exp(exponents[i]);
    }
  }

  // Part `v` of what has lane i ^ kDistance of `x` in lane i, for a distance of 1 or an even one.
  // The calls are unqualified, as the scalar target has none of them.
  template <int kDistance>
  static HWY_INLINE Part Exchanged(const Part (&x)[kParts], int v) {
    constexpr int kWithin = kDistance % kStride;
    const Part part = x[(v ^ (kDistance / kStride)) % kParts];
    if constexpr (kWithin == 0) {
      return part;
    } else if constexpr (kWithin == 1) {
      return Reverse2(kTag, part);
    } else if constexpr (2 * kWithin == kStride) {
      return ConcatLowerUpper(kTag, part, part);
    } else if constexpr (kWithin == 2) {
      return SwapAdjacentBlocks(part);
    } else {
      return ReverseBlocks(kTag, part);
    }
  }

  template <int kDistance>
  static HWY_INLINE void Exchange(Part (&x)[kParts]) {
    Part moved[kParts];
#pragma GCC unroll 8
    for (int v = 0; v < kParts; ++v) moved[v] = Exchanged<kDistance>(x, v);
#pragma GCC unroll 8
    for (int v = 0; v < kParts; ++v) x[v] = moved[v];
  }

  static HWY_INLINE void Cross(const double* crossed, const double* first, Part (&x)[kParts]) {
    Part pairs[4][kParts];
#pragma GCC unroll 8
    for (int v = 0; v < kParts; ++v) {
#pragma GCC unroll 4
      for (int k = 0; k < 4; ++k) {
        const Part entries = Load(crossed + 2 * k * kLanes, v);
        pairs[k][v] =
            hn::MulAdd(Load(crossed + (2 * k + 1) * kLanes, v), Exchanged<1>(x, v),
                       k == 0 ? hn::MulAdd(entries, x[v], Load(first, v)) : hn::Mul(entries, x[v]));
      }
    }
#pragma GCC unroll 8
    for (int v = 0; v < kParts; ++v) {
      x[v] = hn::Add(hn::Add(pairs[0][v], Exchanged<2>(pairs[1], v)),
                     hn::Add(Exchanged<4>(pairs[2], v), Exchanged<6>(pairs[3], v)));
    }
  }

  // sum = first + Σⱼ numbers[j spacing] columns[j], in four parts that do not wait for one another.
  static HWY_INLINE void Columns(const double* columns, const double* numbers, ptrdiff_t spacing,
                                 int count, const double* first, Part (&sum)[kParts]) {
#pragma GCC unroll 8
    for (int v = 0; v < kParts; ++v) {
      // Adding -0 changes nothing, not even the sign of a zero.
      Part sums[4] = {Load(first, v), Set(-0.0), Set(-0.0), Set(-0.0)};
#pragma GCC unroll 8
      for (ptrdiff_t j = 0; j < kLanes; ++j) {
        if (j == count) break;
        sums[j % 4] =
            hn::MulAdd(Load(columns + j * kLanes, v), Set(numbers[j * spacing]), sums[j % 4]);
      }
      sum[v] = hn::Add(hn::Add(sums[0], sums[1]), hn::Add(sums[2], sums[3]));
    }
  }

  static HWY_NOINLINE void Transpose(const double* from, int count, double* to) {
    for (int i = 0; i < kLanes; ++i) {
#pragma GCC unroll 8
      for (int j = 0; j < kLanes; ++j) to[j * kLanes + i] = i < count ? from[i * kLanes + j] : 0;
    }
  }
};

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_LANE_OPERATIONS_INL_H_
