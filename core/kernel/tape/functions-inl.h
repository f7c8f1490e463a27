// The arithmetic of the sine, the cosine and the exponential, for both back ends. V is a vector of
// the interpreter, or a value of the compiler that records what is done to it. `Ops` has what a
// call cannot find by its arguments.
//
//   x = k π/2 + r,  |r| ≤ π/4,     sin r ≈ r + r³ P(r²),   cos r ≈ 1 - r²/2 + r⁴ Q(r²)
//   x = k ln 2 + r, |r| ≤ ln 2/2,  exp x ≈ 2ᵏ (1 + r + r² R(r))
//
// The reductions hold their constants in parts (Cody and Waite, Software Manual for the Elementary
// Functions, 1980). P and Q have fdlibm's minimax coefficients, and R has Taylor's. The errors are
// under two units in the last place. A step waits on these, so the sums follow Estrin's scheme.

// Highway includes this once for each instruction set.
#if defined(ATWOOD_CORE_KERNEL_TAPE_FUNCTIONS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ATWOOD_CORE_KERNEL_TAPE_FUNCTIONS_INL_H_
#undef ATWOOD_CORE_KERNEL_TAPE_FUNCTIONS_INL_H_
#else
#define ATWOOD_CORE_KERNEL_TAPE_FUNCTIONS_INL_H_
#endif

#include <hwy/highway.h>

#include <array>

HWY_BEFORE_NAMESPACE();
namespace atwood::HWY_NAMESPACE {

// Beyond these sizes of the argument the results are of no use. The first needs fused operations.
inline constexpr double kLargestAngle = 1e11, kLargestExponent = 700;
// Up to this distance from an anchor, two terms of each series are good to 1e-18.
inline constexpr double kAnchorsReach = 0x1p-11;

// Σ c[k] xᵏ, given x, x² and x⁴.
template <class Ops, class V>
HWY_INLINE V Quintic(Ops ops, const std::array<double, 6>& c, V x, V x2, V x4) {
  const V low =
      MulAdd(MulAdd(x, ops.Set(c[3]), ops.Set(c[2])), x2, MulAdd(x, ops.Set(c[1]), ops.Set(c[0])));
  return MulAdd(MulAdd(x, ops.Set(c[5]), ops.Set(c[4])), x4, low);
}

template <class Ops, class V>
HWY_INLINE void SinCosOfReducible(Ops ops, V x, V& sine, V& cosine) {
  // Adding 1.5 × 2⁵² rounds to an integer, and leaves the quadrant in the lowest bits.
  const V shifted = MulAdd(x, ops.Set(0.63661977236758134308), ops.Set(0x1.8p52));
  const V k = Sub(shifted, ops.Set(0x1.8p52));
  V r = NegMulAdd(k, ops.Set(0x1.921fb54442d18p0), x);
  r = NegMulAdd(k, ops.Set(0x1.1a62633145c07p-54), r);
  // The third part counts only where r is so small that its square does not.
  const V z = Mul(r, r);
  r = NegMulAdd(k, ops.Set(-0x1.f1976b7ed8fbcp-110), r);

  const V z2 = Mul(z, z), z4 = Mul(z2, z2);
  const V odd =
      Quintic(ops,
              {-1.66666666666666324348e-01, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
               2.75573137070700676789e-06, -2.50507602534068634195e-08, 1.58969099521155010221e-10},
              z, z2, z4);
  const V even = Quintic(
      ops,
      {4.16666666666666019037e-02, -1.38888888888741095749e-03, 2.48015872894767294178e-05,
       -2.75573143513906633035e-07, 2.08757232129817482790e-09, -1.13596475577881948265e-11},
      z, z2, z4);
  const V sin_r = MulAdd(Mul(r, z), odd, r);
  const V cos_r = MulAdd(z2, even, NegMulAdd(z, ops.Set(0.5), ops.Set(1)));

  // The two bits of the quadrant, each moved to the place of the sign.
  const V odd_quadrant = ops.template ShiftBits<63>(shifted);
  const V lower_half = And(ops.template ShiftBits<62>(shifted), ops.Set(-0.0));
  const V swapped = Xor(odd_quadrant, ops.Set(1));
  sine = Xor(ops.IfNegative(swapped, cos_r, sin_r), lower_half);
  cosine = Xor(ops.IfNegative(swapped, sin_r, cos_r), Xor(lower_half, odd_quadrant));
}

// An iteration moves its angles so little after the first pass that the addition formulas give the
// later sines, as well and for a third of the work. The angle is `x` beyond one whose sine and
// cosine are `s` and `c`. Returns x².
template <class Ops, class V>
HWY_INLINE V SinCosBeyond(Ops ops, V x, V s, V c, V& sine, V& cosine) {
  const V z = Mul(x, x);
  const V sin_x = MulAdd(Mul(x, ops.Set(-1.0 / 6)), z, x);
  const V cos_x_less_1 = Mul(z, MulAdd(z, ops.Set(1.0 / 24), ops.Set(-0.5)));
  sine = Add(s, MulAdd(s, cos_x_less_1, Mul(c, sin_x)));
  cosine = Add(c, MulSub(c, cos_x_less_1, Mul(s, sin_x)));
  return z;
}

// The same with a third of the wait, by the slopes of the chords from the anchor to the last pass's
// angle, which it then renews. That is off by x/2 of the angle's move since, so it comes right as
// the iteration settles.
template <class Ops, class V>
HWY_INLINE V SinCosByChords(Ops ops, V x, V s, V c, V& sine_chord, V& cosine_chord, V& sine,
                            V& cosine) {
  sine = MulAdd(x, sine_chord, s);
  cosine = MulAdd(x, cosine_chord, c);
  const V z = Mul(x, x);
  // (sin x)/x, and (cos x - 1)/x.
  const V even = MulAdd(z, ops.Set(-1.0 / 6), ops.Set(1));
  const V odd = Mul(x, MulAdd(z, ops.Set(1.0 / 24), ops.Set(-0.5)));
  sine_chord = MulAdd(s, odd, Mul(c, even));
  cosine_chord = MulSub(c, odd, Mul(s, even));
  return z;
}

template <class Ops, class V>
HWY_INLINE V ExpOfModerate(Ops ops, V x) {
  // This leaves k in the lowest bits, with the bias that an exponent has.
  const V rounder = ops.Set(0x1.8p52 + 1023);
  const V shifted = MulAdd(x, ops.Set(1.44269504088896340736), rounder);
  const V k = Sub(shifted, rounder);
  const V r =
      NegMulAdd(k, ops.Set(0x1.a39ef35793c76p-33), NegMulAdd(k, ops.Set(0x1.62e42feep-1), x));
  const V r2 = Mul(r, r), r4 = Mul(r2, r2);
  const V low =
      Quintic(ops, {1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040}, r, r2, r4);
  const V high = Quintic(
      ops,
      {1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800},
      r, r2, r4);
  const V power = ops.template ShiftBits<52>(shifted);
  return Mul(Add(MulAdd(high, Mul(r4, r4), MulAdd(low, r2, r)), ops.Set(1)), power);
}

}  // namespace atwood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // ATWOOD_CORE_KERNEL_TAPE_FUNCTIONS_INL_H_
