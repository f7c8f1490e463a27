// The parts of StepWriter that come before and after the iteration, and have the components in the
// lanes.

#include <algorithm>
#include <optional>
#include <utility>

#include "core/integrate/gauss/step_control.h"
#include "core/integrate/gauss/step_writer.h"
#include "core/numeric/exact_sum.h"

namespace atwood::gauss_internal {
namespace {

// What a foretold end leaves has one sign from step to step. So for that a scale allows for only
// this share of the noise, and grows by it at most so many times.
constexpr double kShareOfNoise = 1.0 / 1024, kMostNoise = 128;

void KeepLarger(std::optional<TapeValue>& largest, const TapeValue& value) {
  largest = largest ? Larger(*largest, value) : value;
}

}  // namespace

TapeValue StepWriter::Pick(int group, absl::FunctionRef<bool(int)> picks, const TapeValue& yes,
                           const TapeValue& no) {
  Lanes mask;
  for (int lane = 0; lane < kLanes; ++lane) mask[lane] = picks(group * kLanes + lane) ? 1 : 0;
  if (mask == Lanes::All(mask[0])) return mask[0] != 0 ? yes : no;
  return Choose(w_.Constant(mask), yes, no);
}

void StepWriter::Scale(bool is_strict) {
  const auto is_coordinate = [&](int i) { return i < n_; };
  const auto is_momentum = [&](int i) { return i >= n_ && i < 2 * n_; };
  const TapeValue ratio = Input(StepInput::kRatio),
                  per_noise =
                      Input(StepInput::kSize) * ((is_strict ? kShareOfNoise : 1) / kEpsilon);
  std::vector<TapeValue> changes;
  std::optional<TapeValue> greatest[2];
  for (int g = 0; g < groups_; ++g) {
    const TapeValue mean = Abs(w_.Fetch(kPast, PlaceOf(g * kLanes, 0)));
    changes.push_back(ratio * (mean + Abs(w_.Fetch(kPast, PlaceOf(g * kLanes, 1)))));
    if (g * kLanes < n_) KeepLarger(greatest[0], Pick(g, is_coordinate, changes[g], 0));
    if ((g + 1) * kLanes > n_ && g * kLanes < 2 * n_) {
      KeepLarger(greatest[1], Pick(g, is_momentum, changes[g], 0));
    }
  }
  const TapeValue of_coordinates = NegligibleChange(LargestOfLanes(*greatest[0], size_));
  const TapeValue of_momenta = NegligibleChange(LargestOfLanes(*greatest[1], size_));
  const TapeValue per_mass = of_coordinates * (1 / Input(StepInput::kSize));
  for (int g = 0; g < groups_; ++g) {
    TapeValue negligible = Pick(g, is_coordinate, of_coordinates, of_momenta);
    if (adaptive_ && (g + 1) * kLanes > n_) {
      negligible =
          NegligibleInPair(negligible, per_mass * w_[BlockOf(StepBlock::kMasses).first + g]);
    }
    w_.Set(negligible_.first + g, std::move(negligible));
    const TapeValue size = Abs(w_.Fetch(kStart, g * kLanes)) + changes[g];
    TapeValue noise = per_noise * w_.Fetch(kNoise, g * kLanes);
    if (is_strict)
      noise = Smaller(noise, MultiplyAdd(w_[negligible_.first + g], kMostNoise / kNegligibleShare,
                                         kMostNoise * size));
    w_.Set(inverse_scales_.first + g, InverseScale(size, noise, w_[negligible_.first + g]));
  }
}

// The nodes are symmetric about the middle of the step. So an even coefficient needs only the sums
// of opposite stages, and an odd one only their differences.
StepWriter::Coefficients StepWriter::Fit(Block source, TapeValue* moment) {
  const int s = tableau_.stages;
  w_.Transpose(source, rows_);
  std::vector<TapeValue> folded[2];
  for (int j = 0; j < s / 2; ++j) {
    const TapeValue early = w_[rows_.first + j], late = w_[rows_.first + s - 1 - j];
    folded[0].push_back(early + late);
    folded[1].push_back(early - late);
  }
  if (s % 2 == 1) folded[0].push_back(w_[rows_.first + s / 2]);
  const auto dot = [&](const std::vector<TapeValue>& terms, const auto& weight) {
    TapeValue halves[2];
    for (int j = 0; j < terms.size(); ++j) {
      halves[j % 2] =
          j < 2 ? terms[j] * weight(j) : MultiplyAdd(terms[j], weight(j), halves[j % 2]);
    }
    return terms.size() == 1 ? halves[0] : halves[0] + halves[1];
  };
  Coefficients c;
  for (int k = s - 1; k > 0; --k) {
    c[k] =
        dot(folded[k % 2], [&](int j) { return tableau_.to_legendre[j][k] / tableau_.weights[j]; });
  }
  if (moment != nullptr)
    *moment = dot(folded[1], [&](int j) { return 0.5 - tableau_.grid_nodes[j]; });
  std::vector<TapeValue>& sums = folded[0];
  for (size_t gap = 1; gap < sums.size(); gap *= 2) {
    for (size_t j = 0; j + gap < sums.size(); j += 2 * gap) sums[j] = sums[j] + sums[j + gap];
  }
  c[0] = sums[0];
  return c;
}

// The lane of such a coordinate is given the increments of its momentum, and the series that comes
// of them is then integrated.
StepWriter::Coefficients StepWriter::FitPairs(int group) {
  const auto is_paired = [&](int i) { return i < n_ && passes_.IsNystrom(i); };
  const int first = group * kLanes, count = std::min(kLanes, size_ - first);
  int pairs = 0;
  for (int i = first; i < first + count; ++i) pairs += is_paired(i) ? 1 : 0;
  if (pairs == 0) return Fit({Increments(first), count});
  for (int i = first; i < first + count && pairs < count; ++i) {
    if (is_paired(i)) w_.Set(Increments(i), w_[Increments(n_ + i)]);
  }
  TapeValue moment;
  const Coefficients a = Fit({Increments(pairs == count ? n_ + first : first), count}, &moment);
  const TapeValue span = w_[spans_.first + group];
  const TapeValue gained = MultiplyAdd(a[0], 0.5, moment) + w_.Fetch(kStartCarry, n_ + first);
  Coefficients c = IntegratedSeries(a, span, w_.Fetch(kStart, n_ + first), gained);
  for (int k = 0; k < kLanes; ++k) c[k] = Pick(group, is_paired, c[k], a[k]);
  return c;
}

void StepWriter::Close(bool pairs, bool judges) {
  std::optional<TapeValue> roughness;
  for (int g = 0; g < groups_; ++g) {
    const int first = g * kLanes;
    const Coefficients c =
        pairs ? FitPairs(g) : Fit({Increments(first), std::min(kLanes, size_ - first)});
    if (judges) KeepLarger(roughness, Roughness(g, c, 0));
    TapeValue end, carry;
    AddExactly(w_.Fetch(kStart, first), c[0] + w_.Fetch(kStartCarry, first), end, carry);
    w_.Put(kEnd, first, end);
    w_.Put(kEndCarry, first, carry);
    for (int k = 0; k < tableau_.stages; ++k) w_.Put(kTrial, PlaceOf(first, k), c[k]);
  }
  if (judges) w_.Set(Output(StepOutput::kRoughness).first, LargestOfLanes(*roughness, size_));
}

TapeValue StepWriter::Roughness(int group, const Coefficients& c, const TapeValue& floor) {
  TapeValue size = Larger(Abs(w_.Fetch(kStart, group * kLanes)), w_[negligible_.first + group]);
  if (program_.has_corners)
    size = Larger(size, w_[BlockOf(StepBlock::kLargestSoFar).first + group]);
  const TapeValue h = Input(StepInput::kSize);
  Aims aims{Input(StepInput::kAim), Input(StepInput::kMiddleAim)};
  Lanes slack;
  for (int lane = 0; lane < kLanes; ++lane)
    slack[lane] = SlackOf(program_, std::min(group * kLanes + lane, size_ - 1));
  if (slack != Lanes::All(1))
    aims = {aims.first * w_.Constant(slack), aims.middle * w_.Constant(slack)};
  return RoughnessOf(c, h * w_.Fetch(kNoise, group * kLanes), size, floor, aims);
}

Routine StepWriter::WriteJudge() {
  std::optional<TapeValue> roughness;
  for (int g = 0; g < groups_; ++g) {
    Coefficients c;
    for (const int k : {0, 1, 2, 3, 4, 6, 7}) c[k] = w_.Fetch(kTrial, PlaceOf(g * kLanes, k));
    const TapeValue of_coordinates = Input(StepInput::kCoordinateFloor);
    const TapeValue floor =
        Pick(g, [&](int i) { return i < n_; }, of_coordinates, Input(StepInput::kMomentumFloor));
    KeepLarger(roughness, Roughness(g, c, floor));
  }
  w_.Set(Output(StepOutput::kRoughness).first, LargestOfLanes(*roughness, size_));
  return w_.Take({Output(StepOutput::kRoughness)});
}

void StepWriter::JudgeFeatures() {
  passes_.Run(program_.features.routine, 0);
  const Block gathered = w_.Allocate(kLanes);
  TapeValue roughness = w_.Constant(Lanes::All(0));
  for (const auto kind : {SharpFeature::Kind::kExponent, SharpFeature::Kind::kDistance}) {
    std::vector<int> registers;
    for (int k = 0; k < program_.sharp_features.size(); ++k) {
      if (program_.sharp_features[k].kind == kind)
        registers.push_back(program_.features.results.first + k);
    }
    for (int first = 0; first < registers.size(); first += kLanes) {
      const int count = std::min(kLanes, static_cast<int>(registers.size()) - first);
      for (int k = 0; k < count; ++k) {
        w_.Set(gathered.first + k, w_[registers[first + k]] * w_.Constant(tableau_.weights));
      }
      roughness = Larger(roughness, RoughnessOfFeature(kind, Fit(gathered.Part(0, count))));
    }
  }
  w_.Set(Output(StepOutput::kSharpRoughness).first,
         LargestOfLanes(roughness, program_.features.results.size));
}

}  // namespace atwood::gauss_internal
