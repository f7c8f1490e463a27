// The part of Stretches that does multiple shooting.

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/analysis/fit/stretches.h"

namespace atwood::fit_internal {
namespace {

// While the rows are being followed, a jump costs this many times its effect on one segment.
constexpr double kLooseTightness = 3;

Segment SegmentAfter(const Segment& last, double end) {
  return {last.table, std::nextafter(last.end, std::numeric_limits<double>::infinity()), end,
          last.flight->shot.end_state};
}

}  // namespace

std::vector<double> StateWeights(const Motion& motion, const std::vector<double>& weights) {
  std::vector<std::vector<double>> squares;
  for (const Chain& chain : motion.chains) {
    for (const Segment& segment : chain) {
      const Flight& flight = *segment.flight;
      const int p = motion.numbers.size(), n = segment.state.size();
      squares.resize(flight.shot.end_state.size());
      for (int j = 0; j < n && !flight.rows.empty(); ++j) {
        double sum = 0;
        for (int i = 0; i < flight.rows.size(); ++i) {
          const double effect =
              weights[flight.rows[i]] * flight.shot.sensitivities[size_t{1} * i * (p + n) + p + j];
          sum += effect * effect;
        }
        squares[j].push_back(sum);
      }
    }
  }
  // An entry that no row depends on is joined all the same.
  std::vector<double> state_weights(squares.size(), 1e-2);
  for (int j = 0; j < squares.size(); ++j) {
    if (squares[j].empty()) continue;
    const auto median = squares[j].begin() + squares[j].size() / 2;
    std::nth_element(squares[j].begin(), median, squares[j].end());
    state_weights[j] = std::max(state_weights[j], std::sqrt(*median));
  }
  return state_weights;
}

// In regular motion errors grow no faster than a low power of the time.
bool IsChaotic(const Motion& motion) {
  const int p = motion.numbers.size();
  for (const Chain& chain : motion.chains) {
    const int n = chain.back().state.size();
    std::vector<double> error(n), next(n);
    for (int i = 0; i < n; ++i) error[i] = std::cos(1 + 2.0 * i);
    double growth = 0;
    for (int k = 1; k < chain.size(); ++k) {
      const std::vector<double>& derivatives = chain[k].flight->shot.end_sensitivities;
      double size = 0;
      for (int i = 0; i < n; ++i) {
        next[i] = 0;
        for (int j = 0; j < n; ++j) next[i] += derivatives[i * (p + n) + p + j] * error[j];
        size = std::hypot(size, next[i]);
      }
      if (size == 0) break;
      for (int i = 0; i < n; ++i) error[i] = next[i] / size;
      growth += std::log(size);
      if (growth > std::log(100.0 * chain.size())) return true;
    }
  }
  return false;
}

// Whether the sensitivities of some table's one shot outgrow the cube of the time.
bool Stretches::IsTooSensitive(const Motion& motion) const {
  const std::vector<double> scales = Scales(flights_, motion.numbers);
  for (const Chain& chain : motion.chains) {
    const Flight& flight = *chain[0].flight;
    const size_t width = scales.size() + flight.state.size();
    const double span = flight.end - flight.begin;
    double early = 0, early_span = 0, most = 0;
    for (int i = 0; i < flight.rows.size(); ++i) {
      double size = 0;
      for (int j = 0; j < width; ++j) {
        const double scale = j < scales.size() ? scales[j] : 1;
        size += std::abs(scale * flight.shot.sensitivities[i * width + j]);
      }
      const double time = times_[flight.rows[i]] - flight.begin;
      size *= objective_.weights[flight.rows[i]];
      most = std::max(most, size);
      if (time > span / 2) continue;
      early = std::max(early, size);
      early_span = std::max(early_span, time);
    }
    if (early_span < survey_.tables[chain[0].table].swing_time) continue;
    if (most > 3 * early * std::pow(span / early_span, 3)) return true;
  }
  return false;
}

// Cuts each table's one shot into segments, without changing the motion.
bool Stretches::Cut(Motion& motion) {
  constexpr int kLeastSegments = 4, kMostSegments = 2000;
  segment_lengths_.clear();
  for (Chain& chain : motion.chains) {
    const TableSurvey& table = survey_.tables[chain[0].table];
    const double end = chain[0].end;
    const double length =
        std::max(std::min(table.swing_time * 0.7, (end - table.first_time) / kLeastSegments),
                 (table.last_time - table.first_time) / kMostSegments);
    segment_lengths_.push_back(length);
    chain[0].end = std::min(end, table.first_time + length);
    while (true) {
      if (!flights_.Fly(motion.numbers, true, chain.back())) return false;
      if (chain.back().end >= end) break;
      const double next = chain.back().end + length;
      chain.push_back(SegmentAfter(chain.back(), next + length / 2 > end ? end : next));
    }
  }
  return true;
}

// Adds at least one segment, and then as many as predict their rows, up to half as many again.
bool Stretches::AddSegments(double length, const std::vector<double>& numbers, Chain& chain) {
  constexpr double kPredicted = 0.2;
  const double last_time = survey_.tables[chain[0].table].last_time;
  const int before = chain.size();
  bool has_rows = false;
  while (chain.back().end < last_time && (!has_rows || 2 * chain.size() < 3 * before)) {
    const double next = chain.back().end + length;
    Motion added = {
        numbers, {{SegmentAfter(chain.back(), next + length / 2 > last_time ? last_time : next)}}};
    if (!flights_.Fly(true, added)) return has_rows;
    const bool predicted = Follows(added, kPredicted);
    if (!predicted && has_rows) break;
    chain.push_back(std::move(added.chains[0][0]));
    has_rows |= !chain.back().flight->rows.empty();
    if (!predicted) break;
  }
  return true;
}

// New segments are fitted along with a few before them, and with the unknowns held. All are fitted
// together only as their number grows by half, so the work is linear in the length of the tables.
bool Stretches::FollowInSegments(Motion& motion) {
  constexpr int kOverlap = 5;
  constexpr double kRadius = 1e6;
  const auto count = [&] {
    size_t sum = 0;
    for (const Chain& chain : motion.chains) sum += chain.size();
    return sum;
  };
  size_t fitted_together = 0;
  const auto fit_together = [&] {
    if (!flights_.Fly(true, motion)) return false;
    objective_.jump_weights = StateWeights(motion, objective_.weights);
    for (double& weight : objective_.jump_weights) weight *= kLooseTightness;
    fitted_together = count();
    return FitsWithin(kStrictMisfit, motion);
  };
  if (!Cut(motion) || !fit_together()) return false;
  while (!IsComplete(motion)) {
    bool lost = false;
    for (int table = 0; table < motion.chains.size(); ++table) {
      Chain& chain = motion.chains[table];
      const int before = chain.size(), first = std::max(0, before - kOverlap);
      if (!AddSegments(segment_lengths_[table], motion.numbers, chain)) return false;
      if (chain.size() == before) continue;
      Motion window = {motion.numbers, {Chain(chain.begin() + first, chain.end())}};
      if (!Fit(kRadius, window, true)) return false;
      lost |= !Follows(window, kStrictMisfit);
      // The window's first states have moved to suit it alone, and are left as they were.
      const int kept = first > 0 ? 1 : 0;
      std::move(window.chains[0].begin() + kept, window.chains[0].end(),
                chain.begin() + first + kept);
    }
    const bool due = 2 * count() >= 3 * fitted_together || IsComplete(motion);
    if ((lost || due) && !fit_together()) return false;
  }
  return true;
}

}  // namespace atwood::fit_internal
