// How the method `auto` chooses its steps, for a single run and for an ensemble alike.
//
// Over a step of size h, the derivative of each component is a series Σ cₖ Pₖ in Legendre's
// polynomials. Its coefficients fall roughly as hᵏ, and the error of the step is about c₁₆. So
//
//   roughness = max over the components of C₆ / (aim C₁ + middle aim C₃ + round-off)
//   ideal h   = h roughness^(-1/4)
//
// holds the error to about the cube of the aim. Cₖ is |cₖ| plus a multiple of |cₖ₊₁| that makes up
// for its usual fall, so that it hardly depends on the phase of an oscillation. The term in C₃
// allows longer steps where the coefficients fall ever faster, as those of a sine do.
//
// Each component is judged against itself, so neither units nor offsets matter. IAS15 also steers
// by the last coefficient of its polynomial (Rein and Spiegel, MNRAS 446, 2015), and following the
// trend of the ideal size is Gustafsson's predictive control (Hairer and Wanner, Solving Ordinary
// Differential Equations II, IV.8).

#ifndef ATWOOD_CORE_INTEGRATE_GAUSS_STEP_CONTROL_H_
#define ATWOOD_CORE_INTEGRATE_GAUSS_STEP_CONTROL_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "core/kernel/tape/routine_writer.h"
#include "core/mechanics/equations/program.h"
#include "core/numeric/estimate.h"

namespace atwood {

// Roughness grows as about this power of the step: between those of c₆/c₃ and of c₆/c₁.
inline constexpr int kRoughnessOrder = 4;
// From one attempt to the next, the step changes by a factor between these powers of two.
inline constexpr double kFastestFall = -2, kFastestRise = 1.25;
// After a rejection, the step is this power of two of the ideal one.
inline constexpr double kRetreat = -0.125;
// A step is rejected if its roughness is above this.
inline constexpr double kMaxRoughness = 3;
// Noise in the stage values reaches the last coefficients magnified by up to about this.
inline constexpr double kNoiseGain = 8;
// A force that acts only briefly can be seen only if some stage falls on it. However smooth the
// motion, a step is therefore at most this share of the duration, or of the time so far.
inline constexpr double kLongestShare = 1.0 / 32;
// A change that has stopped falling is round-off if no stage value moves by more than about this.
inline constexpr double kRoundOffBand = 16 * kEpsilon;
// A component that starts from rest can be smaller than the others by any factor. Below this factor
// its own relative accuracy is given up. It is a lower bound and not a term, so that the units of
// the others have no effect on a component that is above it.
inline constexpr double kNegligibleShare = 1e-12;
// The same in a stiff step, in which round-off passes freely among the components.
inline constexpr double kStiffShare = 1e-6;
// Keeps the inverse of a scale, and a change divided by it, finite.
inline constexpr double kSmallestScale = 1e-200;

// The fraction of its first Legendre coefficients to which a derivative's last ones are held.
inline double AimFor(std::optional<double> tolerance) {
  constexpr double kAimAtRoundOff = 1e-6;
  // Beyond this the coefficients do not fall fast enough to say anything about the error.
  constexpr double kLoosestAim = 2e-3;
  const double looseness = std::max(1.0, tolerance.value_or(kEpsilon) / kEpsilon);
  return std::min(kAimAtRoundOff * std::cbrt(looseness), kLoosestAim);
}

// That of the middle coefficients, which are two orders nearer to the last than the first are.
inline double MiddleAimFor(double aim) {
  constexpr double kShare = 0.7;
  return kShare * std::pow(aim, 3.0 / 5);
}

// The change in the stages at which their iteration may stop.
inline double IterationToleranceFor(std::optional<double> tolerance) {
  return std::max(kEpsilon, tolerance.value_or(0) / 16);
}

// The iteration may also stop on a forecast that what it leaves in the step's end is under this
// share of that tolerance. Unlike a rounding, that error has one sign from step to step.
inline constexpr double kLeftoverShare = 1.0 / 128;
// A forecast is not believed while the change is more than this many times the tolerance.
inline constexpr double kForecastReach = 1e4;

// The change that is negligible in a step, beside a component that changes by `greatest`.
inline TapeValue NegligibleChange(const TapeValue& greatest) {
  return MultiplyAdd(kNegligibleShare, greatest, kSmallestScale);
}

// A light body's momentum is small beside the others, but still moves its coordinate. `moving` is
// the momentum that would make a negligible change in that.
inline TapeValue NegligibleInPair(const TapeValue& among_momenta, const TapeValue& moving) {
  return Smaller(among_momenta, moving + kSmallestScale);
}

// The inverse of what a change in the stages of a component is measured against.
inline TapeValue InverseScale(const TapeValue& size, const TapeValue& change,
                              const TapeValue& negligible) {
  return 1 / Larger(size + change, negligible);
}

// How many times rougher than usual component `i` may be. The work oscillates twice as fast as
// the motion, but its increment is the energy's own, by Gauss's quadrature along the step, so it
// need not halve the steps. It must still have a say, since a weak, fast force may show in nothing
// else.
//
// Linear equations have no overtones, and the method keeps their energy at any step. What is left
// is an error in the phase of 2e-19 (ωh)¹⁷, which is still under a rounding with ωh = 1.4.
inline double SlackOf(const Program& program, int i) {
  const bool follows_energy = i == 2 * program.coordinates && !program.has_corners &&
                              !program.constrained() && !program.graph.Uses(program.energy, kTime);
  // An invariant is read only at the ends of steps, and one with the time in it can vary faster
  // than the motion.
  const bool is_linear = program.relaxation.is_linear && !program.has_corners &&
                         (program.conserved.roles & kTime) == 0;
  return (follows_energy ? 8 : 1) * (is_linear ? 3 : 1);
}

// The series of a coordinate, from that of its momentum. `span` is h/m, and the mean momentum is
// `start` + `gained`.
inline std::array<TapeValue, kLanes> IntegratedSeries(
    const std::array<TapeValue, kLanes>& of_momentum, const TapeValue& span, const TapeValue& start,
    const TapeValue& gained) {
  std::array<TapeValue, kLanes> c = {MultiplyAdd(span, start, span * gained)};
  for (int k = kLanes - 1; k > 0; --k) {
    TapeValue integral = of_momentum[k - 1] * (0.5 / (2 * k - 1));
    if (k + 1 < kLanes) integral = MultiplyAdd(of_momentum[k + 1], -0.5 / (2 * k + 3), integral);
    c[k] = span * integral;
  }
  return c;
}

// What a step is aimed at: the shares of the first and of the middle coefficients.
struct Aims {
  TapeValue first, middle;
};

// For one component after a step. `c` is its series and `noise` the measured round-off in its
// derivative, both times h. `size` is its own, and at least the negligible change. `floor` is a
// further error that is allowed in the step.
inline TapeValue RoughnessOf(const std::array<TapeValue, kLanes>& c, const TapeValue& noise,
                             const TapeValue& size, const TapeValue& floor, const Aims& aims) {
  // What moves the state by less than its round-off need not be smooth. That lets the steps close
  // in on a jump in the forces and cross it.
  const TapeValue unseen = MultiplyAdd(kEpsilon / kMaxRoughness, size, floor);
  const TapeValue round_off =
      MultiplyAdd(kNoiseGain, MultiplyAdd(kEpsilon, Abs(c[0]), noise), unseen);
  const auto pair = [&](int k, double fall) { return MultiplyAdd(fall, Abs(c[k + 1]), Abs(c[k])); };
  const TapeValue allowed = MultiplyAdd(aims.middle, pair(3, 12), aims.first * pair(1, 7));
  // The gain on c₇ magnifies its round-off too.
  constexpr double kLastFall = 16;
  return pair(6, kLastFall) / MultiplyAdd(kLastFall / 2, round_off, allowed);
}

// Below, Real is a number or a TapeValue.

// The same measure for a SharpFeature, from the coefficients of its function over the step. An
// exponent may vary by a few units, or by as much as keeps it clear of the band in which it has any
// effect. A distance may vary by half of itself.
template <typename Real>
Real RoughnessOfFeature(SharpFeature::Kind kind, const std::array<Real, kLanes>& c) {
  constexpr double kSeenExponent = 40, kFreeExponent = 4;
  // A series whose last two coefficients are not small may stray by this many times as much as
  // they.
  constexpr double kTailSafety = 4;
  const Real mean = Abs(c[0]);
  Real variation = Real{kTailSafety} * (Abs(c[6]) + Abs(c[7]));
  for (int k = 1; k < kLanes - 2; ++k) variation = variation + Abs(c[k]);
  const Real share = variation / (kind == SharpFeature::Kind::kExponent
                                      ? Larger(mean - Real{kSeenExponent}, Real{kFreeExponent})
                                      : MultiplyAdd(Real{0.5}, mean, Real{kSmallestScale}));
  const Real square = share * share;
  return Real{kMaxRoughness} * share * (square * square);
}
// A step under this share of the time, or of the duration, has closed in on a feature far enough.
inline constexpr double kSharpestShare = 1e-14;

// The longest step that the user allows, and that sees every swing of each drive however weak it
// is. Over this phase, Gauss's quadrature of a sine is good to 3e-11.
inline double BoundOnSteps(std::optional<double> step, absl::Span<const Lanes> drive_frequencies) {
  constexpr double kMostPhase = 3;
  double bound = step.value_or(INFINITY);
  for (const Lanes& frequency : drive_frequencies)
    bound = std::min(bound, kMostPhase / std::abs(frequency[0]));
  return bound;
}

// `bound` is from BoundOnSteps.
template <typename Real>
[[gnu::always_inline]] inline Real LongestStep(const Real& bound, const Real& time_scale,
                                               const Real& time) {
  return Smaller(bound, Real{kLongestShare} * Larger(time_scale, time));
}

}  // namespace atwood

#endif  // ATWOOD_CORE_INTEGRATE_GAUSS_STEP_CONTROL_H_
