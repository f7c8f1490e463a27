#include "core/integrate/ensemble/ensemble_step.h"

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "core/integrate/ensemble/ensemble_writer.h"
#include "core/integrate/ensemble/scheduling.h"
#include "core/integrate/gauss/step_control.h"
#include "core/numeric/exact_sum.h"

namespace atwood::ensemble_internal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// What keeps failing needs the care of a Run, which measures its noise.
constexpr double kMaxFailuresInARow = 3;
// So do stiff equations, whose iteration fails every few steps.
constexpr double kMaxStalls = 4, kStallFading = 0.97;
// A stop is out of reach if a fit of its function keeps clear of zero by this many times its last
// coefficients, and those are at most this share of the rest.
constexpr double kTailSafety = 300, kConvergingTail = 1e-3;
// A function that hardly varies may have last coefficients of this share of its value instead.
constexpr double kRoundOffTail = 1e-11;
// Steps that have shrunk to this share of the time are left to a Run.
constexpr double kShortestShare = 1e-12;

}  // namespace

Supplement EnsembleWriter::Write() && {
  Guess();
  FindFactors();
  const TapeValue solved = Iterate();
  const TapeValue roughness = Fit();
  const TapeValue smooth = solved * Less(roughness, kMaxRoughness);
  // This is a long chain of divisions and roots, and the next two lines need not wait for it.
  const TapeValue factor = ChooseFactor(solved, smooth, roughness);
  const TapeValue taken = smooth * IsClearOfStops();
  MeasureDrift(taken);
  Take(taken);
  Set(LaneScalar::kDue, Get(LaneScalar::kOccupied) * Larger(smooth - taken, Resize(factor)));
  std::vector<Routine> routines;
  const Block lasting{blocks_.front().first, folded_.first - blocks_.front().first};
  routines.push_back(Scheduled(w_.Take({lasting}), w_));
  return w_.Finish(std::move(routines), blocks_);
}

EnsembleWriter::Series EnsembleWriter::SeriesOf(int i, const Series& scales) {
  Series c;
  const int source = passes_.IsNystrom(i) ? n_ + i : i;
  c[0] = HalfMean(source) * 2 * H();
  for (int k = 1; k < kLanes; ++k) c[k] = Dot(tableau_.to_legendre[k], source, k) * scales[k];
  return c;
}

TapeValue EnsembleWriter::Fit() {
  TapeValue roughness = w_.Constant(Lanes::All(0));
  const auto note = [&](int i, const Series& c) {
    w_.Set(increments_.first + i, c[0]);
    w_.Set(bends_.first + i, Abs(c[1]) + Abs(c[2]) + (Abs(c[3]) + Abs(c[4])));
    const TapeValue change = Abs(c[0]) + Abs(c[1]);
    w_.Set(At(kChanges, i), Choose(Less(change, kInfinity), change, Get(kChanges, i)));
    for (int m = 0; m < kLanes && NeedsGuess(i); ++m) {
      TapeValue sum = c[m] * tableau_.to_powers[m][m];
      for (int k = m + 2; k < kLanes; k += 2)
        sum = MultiplyAdd(c[k], tableau_.to_powers[m][k], sum);
      w_.Set(At(kPowers, i * kLanes + m), std::move(sum));
    }
    Aims aims{Get(LaneScalar::kAim), Get(LaneScalar::kMiddleAim)};
    if (const double slack = SlackOf(program_, i); slack != 1)
      aims = {aims.first * slack, aims.middle * slack};
    roughness =
        Larger(roughness, RoughnessOf(c, 0, Larger(Abs(Get(kState, i)), Negligible(i)), 0, aims));
  };
  Series scales;
  for (int k = 1; k < kLanes; ++k) scales[k] = H() * tableau_.to_legendre[k].scale;
  for (int i = 0; i < size_; ++i) {
    if (passes_.IsNystrom(i)) continue;
    const Series c = SeriesOf(i, scales);
    note(i, c);
    if (!IsNystromMomentum(i)) continue;
    const TapeValue gained =
        MultiplyAdd(HalfMoment(i) * 2, H(), MultiplyAdd(c[0], 0.5, Get(kCarries, i)));
    note(i - n_, IntegratedSeries(c, Span(i - n_), Get(kState, i), gained));
  }
  if (program_.sharp_features.empty() && !HasCurvedStops()) return roughness;

  // Whether the last updates were made depends on the other lanes, so all are made again.
  for (int i = 0; i < size_; ++i) Update(i);
  for (int j = 0; j < kLanes; ++j) {
    w_.Set(passes_.RegisterOf(program_.time.first, j), TimeOfStage(j));
    Observe(program_.features, j);
    if (HasCurvedStops()) Observe(program_.watched, j);
  }
  for (int k = 0; k < program_.sharp_features.size(); ++k) {
    roughness = Larger(roughness, RoughnessOfFeature(program_.sharp_features[k].kind,
                                                     SeriesOf(program_.features, k)));
  }
  return roughness;
}

void EnsembleWriter::Observe(const Probe& probe, int bank) {
  if ((probe.roles & kRate) != 0) passes_.Run(program_.find_rates, bank);
  passes_.Run(probe.routine, bank);
}

EnsembleWriter::Series EnsembleWriter::SeriesOf(const Probe& probe, int k) {
  const auto at = [&](int j) { return w_[passes_.RegisterOf(probe.results.first + k, j)]; };
  Series folded, c;
  for (int j = 0; j < kPairs; ++j) {
    folded[j] = at(j) + at(kLanes - 1 - j);
    folded[kPairs + j] = at(j) - at(kLanes - 1 - j);
  }
  for (int m = 0; m < kLanes; ++m) {
    c[m] = Dot(tableau_.to_legendre[m], [&](int j) { return folded[m % 2 * kPairs + j]; }) *
           tableau_.to_legendre[m].scale;
  }
  return c;
}

void EnsembleWriter::LoadEnd(bool of_step_tried) {
  const TapeValue time = Get(LaneScalar::kTime);
  w_.Set(program_.time.first, of_step_tried ? time + (Get(LaneScalar::kTimeCarry) + H()) : time);
  for (int i = 0; i < size_; ++i) {
    const TapeValue start = Get(kState, i);
    w_.Set(passes_.Stage(i),
           of_step_tried ? start + (Get(kCarries, i) + w_[increments_.first + i]) : start);
  }
}

TapeValue EnsembleWriter::IsClearOfStops() {
  const Probe& stops = program_.watched;
  TapeValue clear = w_.Constant(Lanes::All(1));
  if (stops.results.size == 0) return clear;
  if (!HasCurvedStops()) {
    // No coordinate strays from its chord by more than a quarter of its bend.
    TapeValue bend = w_.Constant(Lanes::All(0));
    for (const int i : program_.watched_coordinates)
      bend = Larger(bend, w_[bends_.first + i] * 0.3);
    Observe(program_.watched_gains, 0);
    for (const bool at_end : {false, true}) {
      LoadEnd(at_end);
      Observe(stops, 0);
      for (int k = 0; k < stops.results.size; ++k) {
        const TapeValue gain = w_[program_.watched_gains.results.first + k];
        clear = clear * Less(MultiplyAdd(gain, bend, w_[stops.results.first + k]), 0);
      }
    }
    return clear;
  }
  std::vector<TapeValue> at_end,
      misfits;  // What each fit gives there, and how far off it may be.
  for (int k = 0; k < stops.results.size; ++k) {
    const Series c = SeriesOf(stops, k);
    const TapeValue tail = Abs(c[6]) + Abs(c[7]);
    const TapeValue variation = (Abs(c[1]) + Abs(c[2])) + (Abs(c[3]) + Abs(c[4])) + Abs(c[5]);
    misfits.push_back(MultiplyAdd(-kRoundOffTail, c[0], kConvergingTail * variation));
    const TapeValue highest = c[0] + variation + MultiplyAdd(kTailSafety, tail, misfits[k]);
    clear = clear * Less(highest, 0) * Less(tail, misfits[k]);
    at_end.push_back(((c[0] + c[1]) + (c[2] + c[3])) + ((c[4] + c[5]) + (c[6] + c[7])));
  }
  // Such a function may do what it likes after the last stage.
  LoadEnd(true);
  Observe(stops, 0);
  for (int k = 0; k < stops.results.size; ++k) {
    clear = clear * Less(Abs(w_[stops.results.first + k] - at_end[k]), misfits[k]);
  }
  return clear;
}

void EnsembleWriter::Take(const TapeValue& taken) {
  const auto add = [&](int value, int carry, const TapeValue& increment) {
    TapeValue sum, error;
    AddExactly(w_[value], w_[carry] + increment, sum, error);
    w_.Set(value, Choose(taken, sum, w_[value]));
    w_.Set(carry, Choose(taken, error, w_[carry]));
  };
  add(At(kScalars, static_cast<int>(LaneScalar::kTime)),
      At(kScalars, static_cast<int>(LaneScalar::kTimeCarry)), H());
  for (int i = 0; i < size_; ++i) add(At(kState, i), At(kCarries, i), w_[increments_.first + i]);
  Set(LaneScalar::kSteps, Get(LaneScalar::kSteps) + taken);
}

TapeValue EnsembleWriter::ChooseFactor(const TapeValue& solved, const TapeValue& smooth,
                                       const TapeValue& roughness) {
  using enum LaneScalar;
  static_assert(kRoughnessOrder == 4);
  const TapeValue ideal = Smaller(1 / Sqrt(Sqrt(roughness)), std::exp2(kFastestRise));
  const TapeValue trend = Larger(Smaller(ideal * (1 / Get(kSuitable)), 1), 0.5);
  const TapeValue wanted = ideal * Choose(smooth, trend, std::exp2(kRetreat));
  const TapeValue fitted = solved * Less(roughness, kInfinity);
  TapeValue factor = Larger(Choose(fitted, wanted, 0), std::exp2(kFastestFall));
  Set(kSuitable, Choose(smooth, ideal, Get(kSuitable)) / factor);
  Set(kFailures, Choose(smooth, 0, Get(kFailures) + 1));
  Set(kStalls, MultiplyAdd(Get(kStalls), kStallFading, 1 - solved));
  Set(kAnchor, fitted * MultiplySubtract(smooth, 2, 1));
  return factor;
}

TapeValue EnsembleWriter::Resize(const TapeValue& factor) {
  using enum LaneScalar;
  const TapeValue time = Get(LaneScalar::kTime);
  Set(kRatio, Smaller(factor, LongestStep(Get(kLongest), Get(kTimeScale), time) / H()));
  const TapeValue size = H() * Get(kRatio);
  Set(kSize, Choose(Get(kOccupied), size, H()));
  const TapeValue struggles =
      Larger(Less(kMaxFailuresInARow - 1, Get(kFailures)), Less(kMaxStalls, Get(kStalls)));
  const TapeValue ends = 1 - Less(MultiplyAdd(size, 1.25, time), Get(kEndTime));
  return Larger(Larger(struggles, ends), Less(size, kShortestShare * time));
}

void EnsembleWriter::MeasureDrift(const TapeValue& taken) {
  LoadEnd(true);
  Observe(program_.conserved, 0);
  for (int k = 0; k < program_.conserved.results.size; ++k) {
    TapeValue error = w_[program_.conserved.results.first + k] - Get(kInitialValues, k);
    if (k == 0 && size_ > 2 * n_) {
      const TapeValue work = w_[passes_.Stage(2 * n_)];
      w_.Set(At(kDivisors, 0),
             Larger(Get(kDivisors, 0), Choose(taken * Get(LaneScalar::kScaleGrows), Abs(work), 0)));
      error = error - work;
    }
    const TapeValue drift = Abs(error) / Get(kDivisors, k);
    w_.Set(At(kMaxima, k),
           Larger(Get(kMaxima, k), Choose(taken * Less(drift, kInfinity), drift, 0)));
  }
}

const Supplement& EnsembleStepFor(const Program& program) {
  return program.supplements.Get({}, [&] { return EnsembleWriter(program).Write(); });
}

}  // namespace atwood::ensemble_internal
