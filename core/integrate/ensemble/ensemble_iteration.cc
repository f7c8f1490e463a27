// The part of EnsembleWriter that guesses the stages of a step, and iterates until they converge.

#include <algorithm>
#include <optional>
#include <utility>

#include "core/integrate/ensemble/ensemble_writer.h"
#include "core/integrate/gauss/convergence.h"
#include "core/integrate/gauss/step_control.h"

namespace atwood::ensemble_internal {
namespace {

// One run's slow iteration holds up all the others.
constexpr int kMaxIterations = 24;
// About the mean of FoldedTableau::half_moments.
constexpr double kMeanHalfMoment = 1.0 / 64;

}  // namespace

bool EnsembleWriter::NeedsGuess(int i) const {
  const Relaxation& relaxation = program_.relaxation;
  const auto place = std::ranges::find(relaxation.order, i);
  if (!passes_.NeedsStages(i)) return false;
  if (place == relaxation.order.end() || relaxation.components[i].is_still) return true;
  const auto before =
      absl::MakeSpan(relaxation.pass.code).first(relaxation.ends[place - relaxation.order.begin()]);
  return std::ranges::any_of(before, [&](const Instruction& x) {
    const uint32_t operands[] = {x.a, x.b, x.c};
    return std::count(operands, operands + OperandsOf(x.code), OffsetOf(program_.state.first + i)) >
           0;
  });
}

EnsembleWriter::Factors EnsembleWriter::FactorsOf(const FoldedTableau::Matrix& matrix,
                                                  TapeValue span, TapeValue whole) {
  Factors factors{std::move(span), std::move(whole)};
  for (int j = 0; j < kPairs; ++j) {
    factors.shared[j] = factors.whole * matrix.shared[j].scale;
    factors.apart[j] = factors.whole * matrix.apart[j].scale;
  }
  return factors;
}

void EnsembleWriter::FindFactors() {
  for (int i = 0; i < size_; ++i) {
    if (factors_.contains(KindOf(i))) continue;
    factors_[KindOf(i)] = passes_.IsNystrom(i) ? FactorsOf(tableau_.nystrom, Span(i), Span(i) * H())
                                               : FactorsOf(tableau_.first_order, {}, H());
  }
}

void EnsembleWriter::Guess() {
  const TapeValue anchor = Get(LaneScalar::kAnchor), length = Get(LaneScalar::kRatio) * 2;
  Series points;
  for (int j = 0; j < kLanes; ++j) {
    if (program_.uses_time) passes_.SetTime(TimeOfStage(j), j);
    points[j] = MultiplyAdd(length, GaussTableauFor(kLanes).nodes[j], anchor);
  }
  for (int i = 0; i < size_; ++i) {
    if (!NeedsGuess(i)) continue;
    Series d;
    for (int k = 0; k < kLanes; ++k) d[k] = Choose(anchor, Get(kPowers, i * kLanes + k), 0);
    const TapeValue middle = Get(kState, i) - MultiplyAdd(anchor, (d[0] + d[2]) + (d[4] + d[6]),
                                                          (d[1] + d[3]) + (d[5] + d[7]));
    Series sums;
    sums.fill(d.back());
    for (int k = kLanes - 2; k >= 0; --k) {
      for (int j = 0; j < kLanes; ++j) sums[j] = MultiplyAdd(sums[j], points[j], d[k]);
    }
    for (int j = 0; j < kLanes; ++j)
      w_.Set(passes_.Stage(i, j), MultiplyAdd(sums[j], points[j], middle));
  }
  for (int kind = 0; kind < 2; ++kind) {
    TapeValue greatest = Get(kChanges, kind * n_);
    for (int i = 1; i < n_; ++i) greatest = Larger(greatest, Get(kChanges, kind * n_ + i));
    if (kind == 0) w_.Set(negligible_.first, NegligibleChange(greatest));
    for (int i = 0; i < size_ - n_ && kind == 1; ++i) {
      TapeValue negligible = NegligibleChange(greatest);
      if (i < n_ && passes_.IsNystrom(i))
        negligible = NegligibleInPair(negligible, Negligible(0) / Abs(Span(i)));
      w_.Set(negligible_.first + 1 + i, std::move(negligible));
    }
  }
  for (int i = 0; i < size_; ++i) {
    if (passes_.IsNystrom(i)) continue;
    w_.Set(inverse_scales_.first + i,
           InverseScale(Abs(Get(kState, i)), Get(kChanges, i), Negligible(i)));
  }
}

void EnsembleWriter::Update(int i) {
  const bool is_nystrom = passes_.IsNystrom(i);
  const int source = is_nystrom ? n_ + i : i;
  const FoldedTableau::Matrix& matrix = is_nystrom ? tableau_.nystrom : tableau_.first_order;
  const Factors& factors = factors_.at(KindOf(i));
  // The stages are the start, plus `middle`, plus the products with the matrix.
  TapeValue middle = MultiplyAdd(H(), HalfMean(source), Get(kCarries, source)), drift;
  if (is_nystrom) {
    drift = factors.span * (middle + Get(kState, source));
    middle =
        MultiplyAdd(drift, 0.5, MultiplyAdd(factors.whole, HalfMoment(source), Get(kCarries, i)));
  }
  for (int j = 0; j < kPairs; ++j) {
    const TapeValue shared =
        MultiplyAdd(Dot(matrix.shared[j], source, is_nystrom ? 0 : 1), factors.shared[j], middle);
    TapeValue apart = Dot(matrix.apart[j], source, is_nystrom ? 1 : 0) * factors.apart[j];
    if (is_nystrom) apart = MultiplyAdd(drift, tableau_.offsets[j], apart);
    w_.Set(passes_.Stage(i, j), Get(kState, i) + (shared + apart));
    w_.Set(passes_.Stage(i, kLanes - 1 - j), Get(kState, i) + (shared - apart));
  }
}

TapeValue EnsembleWriter::Iterate() {
  const Block variables = w_.Allocate(3);
  const int frozen = variables.first, last = frozen + 1, before_last = frozen + 2;
  std::optional<TapeValue> change;
  const auto take_slopes = [&](int i) {
    for (int j = 0; j < kPairs; ++j) {
      const TapeValue early = passes_.Slope(i, j), late = passes_.Slope(i, kLanes - 1 - j);
      for (int parity = 0; parity < 2; ++parity) {
        TapeValue fresh = parity == 0 ? early + late : early - late;
        if (change) fresh = Choose(w_[frozen], w_[Folded(i, parity, j)], fresh);
        w_.Set(Folded(i, parity, j), std::move(fresh));
      }
    }
    // Where the moment only shows the change, equal weights will do, and need no multiplications.
    const bool is_exact = IsNystromMomentum(i);
    const auto odd = [&](int j) { return w_[Folded(i, 1, j)]; };
    TapeValue mean = Dot(tableau_.half_weights, i, 0);
    TapeValue moment =
        is_exact ? Dot(tableau_.half_moments, i, 1) : (odd(0) + odd(1)) + (odd(2) + odd(3));
    if (change) {
      const TapeValue moved = MultiplyAdd(
          Abs(moment - HalfMoment(i)), is_exact ? 2 : 2 * kMeanHalfMoment, Abs(mean - HalfMean(i)));
      change = MultiplyAdd(moved, w_[inverse_scales_.first + i], *change);
    }
    w_.Set(moments_.first + 2 * i, std::move(mean));
    w_.Set(moments_.first + 2 * i + 1, std::move(moment));
  };
  const auto update = [&](int i) { Update(i); };
  passes_.Write(/*first=*/true, {take_slopes, update, [] {}});
  w_.Set(last, kUnknownChange);
  w_.Set(before_last, kUnknownChange);
  Set(LaneScalar::kPasses, 1);

  const RoutineWriter::Label again = w_.NewLabel(), done = w_.NewLabel();
  const TapeValue tolerance = Get(LaneScalar::kTolerance);
  const ChangeBounds<TapeValue> bounds{tolerance, tolerance * kForecastReach,
                                       tolerance * kLeftoverShare};
  const auto test = [&] {
    const TapeValue total = *change * H();
    const TapeValue converged =
        Less(ExcessOf(bounds, total, w_[last], w_[before_last]), kSmallestScale);
    const TapeValue at_round_off =
        Less(total, 2 * kRoundOffBand * size_) - Less(total, w_[before_last]);
    w_.Set(frozen, Larger(converged, Larger(w_[frozen], at_round_off)));
    w_.Set(before_last, w_[last]);
    w_.Set(last, total);
    Set(LaneScalar::kPasses, Get(LaneScalar::kPasses) + 1);
    w_.JumpUnlessLess(SumOfLanes(w_[frozen]), kLanes, done);
    w_.JumpUnlessLess(Get(LaneScalar::kPasses), kMaxIterations, done);
  };
  w_.Set(frozen, 1 - Get(LaneScalar::kOccupied));
  w_.Bind(again);
  change = w_.Constant(Lanes::All(0));
  passes_.Write(/*first=*/false, {take_slopes, update, test});
  w_.Jump(again);
  w_.Bind(done);
  return w_[frozen];
}

}  // namespace atwood::ensemble_internal
