#include "core/analysis/fit/curves.h"

#include <algorithm>
#include <cmath>

namespace atwood::fit_internal {
namespace {

constexpr int kMostPoints = 4000;

// Keeps the lowest and the highest point of each group, so that fast swings keep their envelope.
FitCurve Thinned(FitCurve curve) {
  const int count = curve.times.size();
  if (count <= kMostPoints) return curve;
  const int group = 2 * count / kMostPoints + 1;
  FitCurve thin;
  const auto values = curve.values.begin();
  for (int begin = 0; begin < count; begin += group) {
    const auto [low, high] =
        std::minmax_element(values + begin, values + std::min(begin + group, count));
    for (const auto point : {std::min(low, high), std::max(low, high)}) {
      thin.times.push_back(curve.times[point - values]);
      thin.values.push_back(*point);
    }
  }
  return thin;
}

// Appends a shot's predictions to the curves of its table's series.
void AppendShot(const FitProblem& problem, int table, double begin, double end,
                const std::vector<double>& predictions, std::vector<FitCurve>& curves) {
  auto next = predictions.begin();
  for (int s = 0; s < curves.size(); ++s) {
    if (problem.series[s].table != table) continue;
    const std::vector<double>& times = problem.series[s].measured.times;
    const auto first = std::lower_bound(times.begin(), times.end(), begin);
    const auto last = std::upper_bound(first, times.end(), end);
    curves[s].times.insert(curves[s].times.end(), first, last);
    curves[s].values.insert(curves[s].values.end(), next, next + (last - first));
    next += last - first;
  }
}

double WidestGap(const std::vector<double>& times) {
  double widest = 0;
  for (int i = 1; i < times.size(); ++i) widest = std::max(widest, times[i] - times[i - 1]);
  return widest;
}

}  // namespace

std::vector<FitCurve> CurvesAtRows(const Flights& flights, const Motion& motion) {
  std::vector<FitCurve> curves(flights.problem().series.size());
  for (const Chain& chain : motion.chains) {
    for (const Segment& segment : chain) {
      if (const Flight* flight = segment.flight.get()) {
        AppendShot(flights.problem(), segment.table, flight->begin, flight->end,
                   flight->shot.predictions, curves);
      }
    }
  }
  for (FitCurve& curve : curves) curve = Thinned(std::move(curve));
  return curves;
}

std::vector<FitCurve> CurvesBetweenRows(Flights& flights, const Motion& motion) {
  constexpr int kPointsInSwingTime = 12, kLeastPoints = 60;
  const FitProblem& problem = flights.problem();
  const auto points_for = [&](const TableSurvey& table) {
    return std::clamp<double>(
        kPointsInSwingTime * (table.last_time - table.first_time) / table.swing_time, kLeastPoints,
        kMostPoints);
  };
  if (std::none_of(problem.series.begin(), problem.series.end(), [&](const FitSeries& series) {
        const TableSurvey& table = flights.survey().tables[series.table];
        return WidestGap(series.measured.times) * points_for(table) >
               table.last_time - table.first_time;
      })) {
    return {};
  }
  FitProblem fine = problem;
  for (FitSeries& series : fine.series) {
    const TableSurvey& table = flights.survey().tables[series.table];
    const int count = std::min<int>(2 * points_for(table), kMostPoints);
    series.measured = {.times = std::vector<double>(count), .values = std::vector<double>(count)};
    for (int i = 0; i < count; ++i) {
      series.measured.times[i] = std::lerp(table.first_time, table.last_time, i / (count - 1.0));
    }
  }
  fit::Shooter shooter(fine);
  fit::Shot shot;
  std::vector<FitCurve> curves(problem.series.size());
  for (const Chain& chain : motion.chains) {
    for (const Segment& segment : chain) {
      const fit::ShotRequest request = {segment.table,       motion.numbers,       segment.begin,
                                        segment.end,         segment.state,        false,
                                        flights.tolerance(), /*passes_stops=*/true};
      const auto spend = [&](int64_t work) { return flights.Spend(work); };
      if (!shooter.Shoot(request, spend, shot).ok()) return {};
      AppendShot(fine, segment.table, segment.begin, segment.end, shot.predictions, curves);
    }
  }
  return curves;
}

}  // namespace atwood::fit_internal
