#include "core/analysis/fit/motion.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/integrate/run.h"

namespace atwood::fit_internal {
namespace {

// Larger numbers could not be squared and summed.
bool AllModerate(const std::vector<double>& numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](double x) { return std::abs(x) < 1e100; });
}

}  // namespace

bool Motion::segmented() const {
  return std::any_of(chains.begin(), chains.end(),
                     [](const Chain& chain) { return chain.size() > 1; });
}

Flights::Flights(const FitProblem& problem, const Survey& survey,
                 std::function<bool(int64_t)> spend)
    : problem_(problem), survey_(survey), spend_(std::move(spend)), shooter_(problem) {}

bool Flights::Spend(int64_t work) {
  work_ += work;
  if (!cancelled_) cancelled_ = !spend_(work);
  return !stopped();
}

// A trial step may land on values for which the motion is very fast or stiff.
int64_t Flights::WorkAllowed(const Segment& segment) const {
  constexpr double kTimesTheLast = 20;
  const Flight* last = segment.flight.get();
  if (last == nullptr || !last->with_sensitivities || last->end <= last->begin) {
    return work_limit_ / 8;
  }
  const double longer = std::max(1.0, (segment.end - segment.begin) / (last->end - last->begin));
  return std::min<double>(work_limit_,
                          kTimesTheLast * longer * last->work + 20 * kWorkPerMillisecond);
}

bool Flights::Fly(const std::vector<double>& numbers, bool with_sensitivities, Segment& segment) {
  if (const Flight* last = segment.flight.get();
      last != nullptr && last->numbers == numbers && last->state == segment.state &&
      last->begin == segment.begin && last->end == segment.end && last->tolerance == tolerance_ &&
      (last->with_sensitivities || !with_sensitivities)) {
    return true;
  }
  constexpr int kWorkOfStarting = 1000;
  if (!Spend(kWorkOfStarting) || !AllModerate(numbers) || !AllModerate(segment.state)) return false;
  auto flight = std::make_shared<Flight>(
      Flight{numbers, segment.state, segment.begin, segment.end, tolerance_, with_sensitivities});
  const int64_t allowed = WorkAllowed(segment);
  fit::Shot& shot = flight->shot;
  const absl::Status status = shooter_.Shoot(
      {segment.table, numbers, segment.begin, segment.end, segment.state, with_sensitivities,
       tolerance_, /*passes_stops=*/true},
      [&](int64_t work) { return Spend(work) && (flight->work += work) <= allowed; }, shot);
  if (!status.ok()) {
    fault_ = stopped() || flight->work > allowed ? "its motion takes too long to compute"
                                                 : std::string(status.message());
    return false;
  }
  if (!AllModerate(shot.predictions) || !AllModerate(shot.sensitivities) ||
      !AllModerate(shot.end_state) || !AllModerate(shot.end_sensitivities)) {
    fault_ = "its motion is not finite";
    return false;
  }
  flight->rows.reserve(shot.predictions.size());
  flight->residuals.reserve(shot.predictions.size());
  for (const int s : survey_.tables[segment.table].series) {
    const MeasuredSeries& measured = problem_.series[s].measured;
    const std::vector<double>& times = measured.times;
    for (int i = std::lower_bound(times.begin(), times.end(), segment.begin) - times.begin();
         i < times.size() && times[i] <= segment.end; ++i) {
      flight->residuals.push_back(measured.values[i] - shot.predictions[flight->rows.size()]);
      flight->rows.push_back(survey_.series[s].offset + i);
    }
  }
  for (int j = 0; j < numbers.size(); ++j) {
    if (problem_.unknowns[j].table.value_or(segment.table) == segment.table) {
      flight->unknowns.push_back(j);
    }
  }
  segment.flight = std::move(flight);
  return true;
}

bool Flights::Fly(bool with_sensitivities, Motion& motion) {
  for (Chain& chain : motion.chains) {
    for (Segment& segment : chain) {
      if (!Fly(motion.numbers, with_sensitivities, segment)) return false;
    }
  }
  return true;
}

std::vector<double> Flights::Residuals(const Motion& motion) const {
  std::vector<double> residuals(survey_.stray.size(), std::numeric_limits<double>::quiet_NaN());
  for (const Chain& chain : motion.chains) {
    for (const Segment& segment : chain) {
      if (segment.flight == nullptr) continue;
      const Flight& flight = *segment.flight;
      for (int i = 0; i < flight.rows.size(); ++i) residuals[flight.rows[i]] = flight.residuals[i];
    }
  }
  return residuals;
}

}  // namespace atwood::fit_internal
