#include "core/analysis/fit/survey.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/analysis/fit/statistics/assessment.h"

namespace atwood::fit_internal {
namespace {

// The rows of `values` that lie much further from the line through their neighbours than most rows
// nearby do. The few rows about a sharp corner are among them, which costs the search nothing.
std::vector<bool> StrayRows(const std::vector<double>& times, const std::vector<double>& values) {
  constexpr int kBlock = 48;
  constexpr double kTimesTypical = 6;
  const int count = values.size();
  std::vector<bool> stray(count);
  if (count < 12) return stray;
  std::vector<double> bends(count);
  for (int i = 1; i + 1 < count; ++i) {
    const double span = times[i + 1] - times[i - 1];
    const double share = span > 0 ? (times[i] - times[i - 1]) / span : 0.5;
    bends[i] = std::abs(values[i] - std::lerp(values[i - 1], values[i + 1], share));
  }
  bends[0] = bends[1];
  bends[count - 1] = bends[count - 2];
  std::array<double, kBlock> sorted;
  const int size = std::min(kBlock, count);
  for (int begin = 0; begin < count; begin += kBlock) {
    std::copy_n(bends.begin() + std::min(begin, count - size), size, sorted.begin());
    const auto typical = sorted.begin() + size * 2 / 3;
    std::nth_element(sorted.begin(), typical, sorted.begin() + size);
    if (*typical == 0) continue;
    for (int i = begin; i < std::min(begin + kBlock, count); ++i) {
      stray[i] = bends[i] > kTimesTypical * *typical;
    }
  }
  return stray;
}

// The mean square of the second differences between rows that are `lag` apart.
double MeanSquareBend(const std::vector<double>& values, int lag) {
  constexpr int kMostSamples = 1000;
  const int count = static_cast<int>(values.size()) - 2 * lag;
  const int stride = 1 + count / kMostSamples;
  double sum = 0;
  int samples = 0;
  for (int i = 0; i < count; i += stride, ++samples) {
    const double bend = values[i] - 2 * values[i + lag] + values[i + 2 * lag];
    sum += bend * bend;
  }
  return sum / samples;
}

struct Swing {
  int rows = 0;
  double amplitude = 0;
};

// Second differences grow as lag² while the motion is like a parabola. For a sine they grow less
// than linearly from a lag of 0.37 periods on, where they are 3.4 times its root mean square.
Swing FindSwing(const std::vector<double>& values) {
  const int count = values.size();
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  const Swing whole = {count, (*high - *low) / 3};
  if (count < 8) return whole;
  const double noise = MeanSquareBend(values, 1);
  double last = noise;
  for (int last_lag = 1, lag = 2; 3 * lag < count; last_lag = lag, lag += (lag + 2) / 3) {
    const double bend = MeanSquareBend(values, lag);
    const double ratio = 1.0 * lag / last_lag;
    if (last > 2.5 * noise && bend - noise < (last - noise) * ratio * ratio) {
      return {last_lag, std::sqrt(last) / 3.4};
    }
    last = bend;
  }
  // With a few rows to a swing, the differences are as large as the motion from the first lag on.
  if (noise > whole.amplitude * whole.amplitude) return {2, whole.amplitude};
  return whole;
}

// The line through the first `rows`, less the bias that a parabola would give it.
void ExtrapolateStart(const std::vector<double>& times, const std::vector<double>& values, int rows,
                      SeriesSurvey& survey) {
  survey.first_value = values[0];
  const int third = std::min<int>(std::max(rows / 3, 1), values.size() / 3);
  if (third == 0) return;
  std::array<double, 3> t{}, y{};
  for (int i = 0; i < 3 * third; ++i) {
    t[i / third] += (times[i] - times[0]) / third;
    y[i / third] += values[i] / third;
  }
  if (!(t[0] < t[1] && t[1] < t[2])) return;
  const double slope = (y[1] - y[0]) / (t[1] - t[0]);
  const double curve = ((y[2] - y[1]) / (t[2] - t[1]) - slope) / (t[2] - t[0]);
  survey.first_value = y[0] - slope * t[0] + curve * t[0] * t[1];
  survey.first_slope = slope - curve * (t[0] + t[1]);
}

}  // namespace

Survey::Survey(const FitProblem& problem)
    : series(problem.series.size()),
      tables(problem.tables.size()),
      noise_weights(fit::Weights(problem, {})) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  for (TableSurvey& table : tables) table.first_time = table.swing_time = kInfinity;
  for (int s = 0; s < series.size(); ++s) {
    const MeasuredSeries& measured = problem.series[s].measured;
    const std::vector<bool> strays = StrayRows(measured.times, measured.values);
    series[s].offset = stray.size();
    stray.insert(stray.end(), strays.begin(), strays.end());
    std::vector<double> times, values;
    times.reserve(strays.size());
    values.reserve(strays.size());
    for (int i = 0; i < strays.size(); ++i) {
      if (strays[i]) continue;
      times.push_back(measured.times[i]);
      values.push_back(measured.values[i]);
    }
    const Swing swing = FindSwing(values);
    series[s].amplitude = swing.amplitude;
    ExtrapolateStart(times, values, swing.rows / 2, series[s]);

    TableSurvey& table = tables[problem.series[s].table];
    table.series.push_back(s);
    table.first_time = std::min(table.first_time, measured.times.front());
    table.last_time = std::max(table.last_time, measured.times.back());
    if (swing.rows >= times.size()) continue;
    // The median, so that gaps do not count.
    std::array<double, 5> spans;
    for (int k = 0; k < spans.size(); ++k) {
      const size_t i = (times.size() - 1 - swing.rows) * k / (spans.size() - 1);
      spans[k] = times[i + swing.rows] - times[i];
    }
    std::sort(spans.begin(), spans.end());
    if (spans[2] > 0) table.swing_time = std::min(table.swing_time, spans[2]);
  }
  for (TableSurvey& table : tables) {
    table.swing_time = std::min(table.swing_time, table.last_time - table.first_time);
    if (!(table.swing_time > 0)) table.swing_time = table.last_time > 0 ? table.last_time : 1;
    for (const int a : table.series) {
      for (const int b : table.series) {
        const std::optional<Dimension>& dimension = problem.series[a].dimension;
        if (!dimension || dimension != problem.series[b].dimension) continue;
        series[a].amplitude = std::max(series[a].amplitude, series[b].amplitude);
      }
    }
  }
}

std::optional<int> StateIndex(const FitProblem& problem, int unknown) {
  const Values& values = problem.rules.values();
  const int index = problem.unknowns[unknown].rule - static_cast<int>(values.parameters.size());
  if (index < 0 || index >= values.initial.size()) return std::nullopt;
  return index;
}

std::optional<int> SeriesOfState(const FitProblem& problem, int table, int index) {
  for (int s = 0; s < problem.series.size(); ++s) {
    if (problem.series[s].table == table && problem.series[s].column == index + 1) return s;
  }
  return std::nullopt;
}

}  // namespace atwood::fit_internal
