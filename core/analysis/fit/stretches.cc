#include "core/analysis/fit/stretches.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/integrate/run.h"

namespace atwood::fit_internal {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
// A prediction that is this far off, as a share of the amplitude, is at the edge of its basin.
constexpr double kBasin = 0.4;
// The trust region for a stretch that was predicted.
constexpr double kWideRadius = 1e6;

}  // namespace

Stretches::Stretches(Flights& flights, std::function<void(const Motion*)> stepped)
    : flights_(flights), survey_(flights.survey()), stepped_(std::move(stepped)) {
  // However precise the rows are, a short stretch must not make much of a slight error of the
  // model.
  constexpr double kLeastNoise = 0.003;
  for (int s = 0; s < survey_.series.size(); ++s) {
    const std::vector<double>& times = flights.problem().series[s].measured.times;
    times_.insert(times_.end(), times.begin(), times.end());
    amplitudes_.resize(times_.size(), survey_.series[s].amplitude);
  }
  objective_.weights.resize(times_.size());
  for (int row = 0; row < times_.size(); ++row) {
    if (survey_.stray[row]) continue;
    objective_.weights[row] =
        1 / std::max(1 / survey_.noise_weights[row], kLeastNoise * amplitudes_[row]);
  }
}

double Stretches::NextRowTime(int table, double after) const {
  double next = kNever;
  for (const int s : survey_.tables[table].series) {
    const std::vector<double>& times = flights_.problem().series[s].measured.times;
    const auto later = std::upper_bound(times.begin(), times.end(), after);
    if (later != times.end()) next = std::min(next, *later);
  }
  return next;
}

Motion Stretches::Whole(const std::vector<double>& numbers) const {
  Motion motion{numbers};
  for (int table = 0; table < survey_.tables.size(); ++table) {
    motion.chains.push_back({Segment{table, 0, survey_.tables[table].last_time}});
  }
  return motion;
}

Motion Stretches::FirstStretch(const Attempt& attempt) const {
  constexpr int kLeastRows = 6;
  Motion motion = Whole(attempt.start);
  for (Chain& chain : motion.chains) {
    Segment& segment = chain[0];
    const TableSurvey& table = survey_.tables[segment.table];
    double end = table.first_time;
    for (int row = 1; row < kLeastRows; ++row) end = NextRowTime(segment.table, end);
    end = std::max(end, table.first_time + attempt.first_stretch * table.swing_time);
    if (NextRowTime(segment.table, end) < segment.end) segment.end = end;
    if (attempt.detaches && table.first_time > table.swing_time / 2) {
      segment.state = StateAtFirstRow(flights_, attempt.start, segment.table);
      if (!segment.state.empty()) segment.begin = table.first_time;
    }
  }
  return motion;
}

bool Stretches::IsComplete(const Motion& motion) const {
  return std::all_of(motion.chains.begin(), motion.chains.end(), [&](const Chain& chain) {
    return chain.back().end >= survey_.tables[chain[0].table].last_time;
  });
}

// The noise is not trusted to be most of the motion: it is overrated where rows are far apart.
double Stretches::InverseAllowance(int row, double misfit) const {
  if (survey_.stray[row]) return 0;
  const double noise = 1.6 / survey_.noise_weights[row], amplitude = amplitudes_[row];
  const double believed = amplitude > 0 ? std::min(noise, 0.6 * amplitude) : noise;
  return 1 / (believed * believed + misfit * misfit * amplitude * amplitude);
}

bool Stretches::Follows(const Motion& motion, double misfit) const {
  for (const Chain& chain : motion.chains) {
    double excess = 0;
    for (const Segment& segment : chain) {
      const Flight& flight = *segment.flight;
      for (int i = 0; i < flight.rows.size(); ++i) {
        const double residual = flight.residuals[i];
        excess += residual * residual * InverseAllowance(flight.rows[i], misfit) - 1;
      }
    }
    if (!(excess <= 0)) return false;
  }
  return true;
}

Track Stretches::TrackOf(Motion motion) const {
  Track track{std::move(motion)};
  int count = 0;
  for (const Chain& chain : track.motion.chains) {
    for (const Segment& segment : chain) {
      const Flight& flight = *segment.flight;
      count += flight.rows.size();
      for (int i = 0; i < flight.rows.size(); ++i) {
        const double residual = objective_.weights[flight.rows[i]] * flight.residuals[i];
        track.squares += residual * residual;
      }
    }
  }
  track.squares /= std::max(count, 1);
  track.share = 1.0 * count / times_.size();
  return track;
}

// A weak prior holds the unknowns that a stretch does not yet determine.
std::optional<Descended> Stretches::Fit(double radius, Motion& motion, bool numbers_fixed) {
  const Descent descent = {.scales = Scales(flights_, motion.numbers),
                           .radius = radius,
                           .most_steps = radius < kWideRadius ? 40 : 25,
                           .gain = 2,
                           .share = 0.01};
  objective_.prior.resize(descent.scales.size());
  for (int j = 0; j < descent.scales.size(); ++j) {
    objective_.prior[j] = 1 / std::max(descent.scales[j], std::abs(objective_.centre[j]));
  }
  objective_.numbers_fixed = numbers_fixed;
  return Minimize(
      objective_, descent, flights_, [&] { stepped_(numbers_fixed ? nullptr : &motion); }, motion);
}

bool Stretches::FitsWithin(double misfit, Motion& motion) {
  return Fit(kWideRadius, motion) && Follows(motion, misfit);
}

// How far beyond its end the segment's motion predicts the rows.
double Stretches::EndOfPrediction(const std::vector<double>& numbers, const Segment& segment) {
  constexpr double kMostGrowth = 12;
  const TableSurvey& table = survey_.tables[segment.table];
  const double next = NextRowTime(segment.table, segment.end);
  Segment probe = segment;
  probe.end = std::max(table.first_time + kMostGrowth * (segment.end - table.first_time),
                       next + table.swing_time);
  if (probe.end > 0.7 * table.last_time + 0.3 * table.first_time) probe.end = table.last_time;
  for (int tries = 0; !flights_.Fly(numbers, false, probe); ++tries) {
    if (tries == 5) return segment.end;
    probe.end = std::lerp(segment.end, probe.end, 0.4);
  }
  double end = probe.end, recent = 0, last_time = kNever;
  const Flight& flight = *probe.flight;
  for (int i = 0; i < flight.rows.size(); ++i) {
    const int row = flight.rows[i];
    const double time = times_[row], step = time - last_time;
    last_time = time;
    if (step < 0) recent = 0;  // The next series begins.
    if (time <= segment.end || time >= end) continue;
    const double excess = flight.residuals[i] * flight.residuals[i] * InverseAllowance(row, kBasin);
    recent += std::clamp(3 * step / table.swing_time, 1e-4, 0.4) * (excess - recent);
    if (recent > 1) end = time;
  }
  return end;
}

// Beyond a gap the phase may be out by whole turns. This tries values that `known` leaves possible.
bool Stretches::FitFromDraws(const Motion& known, double misfit, Motion& motion) {
  constexpr int kRounds = 6, kDraws = 8;
  objective_.numbers_fixed = false;
  Motion fitted = known;
  if (!flights_.Fly(true, fitted)) return false;
  const Linearization linear = Linearization::Of(fitted, objective_, flights_);
  for (int round = 0; round < kRounds; ++round) {
    std::optional<Track> best;
    for (int draw = 0; draw < kDraws; ++draw) {
      Eigen::VectorXd offsets(known.numbers.size());
      for (double& offset : offsets) offset = 0.5 * (1 + round) * random_.Bell();
      const std::vector<double> step = linear.Solve(std::move(offsets));
      Motion trial = motion;
      for (int j = 0; j < step.size(); ++j) {
        const std::optional<int> table = flights_.problem().unknowns[j].table;
        if (!table || known.chains[*table][0].state.empty()) trial.numbers[j] += step[j];
      }
      if (!flights_.Fly(false, trial)) continue;
      Track track = TrackOf(std::move(trial));
      if (!best || track.squares < best->squares) best = std::move(track);
    }
    if (best && FitsWithin(misfit, best->motion)) {
      motion = std::move(best->motion);
      return true;
    }
  }
  return false;
}

bool Stretches::Lengthen(double misfit, Motion& motion) {
  const double least_growth = misfit > kStrictMisfit ? 1.5 : 1.15;
  std::vector<double> least(motion.chains.size()), most(least.size());
  bool crosses_gap = false;
  for (int t = 0; t < least.size(); ++t) {
    const Segment& segment = motion.chains[t][0];
    const TableSurvey& table = survey_.tables[t];
    least[t] = most[t] = table.last_time;
    if (segment.end >= table.last_time) continue;
    least[t] = std::lerp(table.first_time, segment.end, least_growth);
    const double next = NextRowTime(t, segment.end);
    const double after = std::min(NextRowTime(t, next), table.last_time);
    // Rows that are all far apart are taken one by one.
    const bool gap = next > least[t] + table.swing_time && next - segment.end > 4 * (after - next);
    crosses_gap |= gap;
    least[t] = std::min(std::max(least[t], gap ? next + table.swing_time : next), table.last_time);
    most[t] = std::max(least[t], EndOfPrediction(motion.numbers, segment));
  }
  Motion longer;
  for (const double share : {1.0, 0.3, 0.0}) {
    longer = motion;
    for (int t = 0; t < least.size(); ++t) {
      longer.chains[t][0].end = std::lerp(least[t], most[t], share);
    }
    Motion trial = longer;
    if (FitsWithin(misfit, trial)) {
      motion = std::move(trial);
      return true;
    }
    if (least == most || flights_.stopped()) break;
  }
  if (!crosses_gap || !FitFromDraws(motion, misfit, longer)) return false;
  motion = std::move(longer);
  return true;
}

// Makes every chain begin at the model's own start.
bool Stretches::Attach(double misfit, Motion& motion) {
  Motion attached = motion;
  bool detached = false;
  for (Chain& chain : attached.chains) {
    if (chain[0].state.empty()) continue;
    detached = true;
    Rewind(chain[0], flights_, attached.numbers);
    chain[0].state.clear();
    chain[0].begin = 0;
  }
  if (!detached) return true;
  objective_.centre = attached.numbers;
  Motion trial = attached;
  if (FitsWithin(misfit, trial)) {
    attached = std::move(trial);
  } else if (motion.segmented() || !FitFromDraws(motion, misfit, attached)) {
    return false;
  }
  motion = std::move(attached);
  return true;
}

double Stretches::FirstSquares(const Attempt& attempt) {
  Motion motion = FirstStretch(attempt);
  return flights_.Fly(false, motion) ? TrackOf(std::move(motion)).squares : kNever;
}

Track Stretches::FitWhole(const std::vector<double>& start, double misfit) {
  objective_.centre = start;
  Motion motion = Whole(start);
  if (!FitsWithin(misfit, motion)) return {std::move(motion), false, 0, kNever};
  Track track = TrackOf(std::move(motion));
  track.complete = true;
  return track;
}

Track Stretches::Follow(const Attempt& attempt) {
  const double misfit = attempt.strict ? kStrictMisfit : kLenientMisfit;
  objective_.centre = attempt.start;
  Motion motion = FirstStretch(attempt);
  // Motion that never turns is nearly linear in most unknowns.
  const double boldness = IsComplete(motion) && attempt.radius > 100 ? 1e4 : 1;
  if (!Fit(boldness * attempt.radius, motion)) return {std::move(motion), false, 0, kNever};
  if (!Follows(motion, misfit)) {
    Track track = TrackOf(std::move(motion));
    track.share = 0;
    return track;
  }
  bool sensitive = false, lengthened = false;
  while (!IsComplete(motion) && !sensitive && Lengthen(misfit, motion)) {
    lengthened = true;
    sensitive = attempt.strict && IsTooSensitive(motion);
  }
  if (sensitive || (attempt.insists && !IsComplete(motion))) {
    PreferGuessedSigns(flights_, motion);
    objective_.centre = motion.numbers;
    if (Motion segments = motion; FollowInSegments(segments)) {
      if (IsChaotic(segments)) {
        motion = std::move(segments);
      } else if (Attach(misfit, segments)) {
        // Regular motion has no need of segments, and they must not hide what the model lacks.
        if (Track whole = FitWhole(segments.numbers, misfit); whole.complete) return whole;
      }
    }
    if (!flights_.Fly(false, motion)) return {std::move(motion), false, 0, kNever};
    // An unstable start, as near the top of a swing, does not make the motion chaotic.
    while (sensitive && !motion.segmented() && !IsComplete(motion)) {
      if (!Lengthen(misfit, motion)) break;
    }
  }
  const bool complete = IsComplete(motion) && Attach(misfit, motion);
  Track track = TrackOf(std::move(motion));
  track.complete = complete;
  track.lengthened = lengthened;
  return track;
}

// Each change in the number of impacts or of slips before sticking makes a minimum of its own.
Track Stretches::Hop(Track track) {
  constexpr int kHops = 12;
  const int64_t most_work = 2 * flights_.work() + 100 * kWorkPerMillisecond;
  objective_.numbers_fixed = false;
  objective_.centre = track.motion.numbers;
  if (!flights_.Fly(true, track.motion)) return track;
  const Linearization linear = Linearization::Of(track.motion, objective_, flights_);
  Eigen::VectorXd offsets(track.motion.numbers.size());
  for (int hop = 0; hop < kHops && flights_.work() < most_work; ++hop) {
    // In pairs of opposite hops, from 10 to 300 standard errors long.
    for (double& offset : offsets)
      offset = hop % 2 == 1 ? -offset : (10 << hop / 2) * random_.Bell();
    std::vector<double> start = linear.Solve(offsets);
    for (int j = 0; j < start.size(); ++j) start[j] += track.motion.numbers[j];
    Track other = FitWhole(start, kLenientMisfit);
    if (other.squares < 0.98 * track.squares) track = std::move(other);
  }
  return track;
}

void Stretches::Sharpen() {
  for (int row = 0; row < times_.size(); ++row) {
    if (survey_.stray[row] || amplitudes_[row] == 0) continue;
    objective_.weights[row] =
        std::max(objective_.weights[row], 1 / (kCloseMisfit * amplitudes_[row]));
  }
}

bool Stretches::NoiseIsLarge() const {
  return std::any_of(survey_.series.begin(), survey_.series.end(), [&](const SeriesSurvey& series) {
    return survey_.noise_weights[series.offset] * kStrictMisfit * series.amplitude < 1;
  });
}

}  // namespace atwood::fit_internal
