#include "core/analysis/fit/starts.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include "core/analysis/fit/linearization.h"

namespace atwood::fit_internal {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

bool MayBeAngle(const FitUnknown& unknown) {
  return !unknown.dimension || *unknown.dimension == Dimension{};
}

int CoordinateCount(const FitProblem& problem) { return problem.rules.values().initial.size() / 2; }

// What the table's first rows show of one entry of the state, `lead` seconds before they begin.
std::optional<double> Shown(const Flights& flights, int table, int index, double lead) {
  const FitProblem& problem = flights.problem();
  const std::vector<SeriesSurvey>& series = flights.survey().series;
  if (const std::optional<int> s = SeriesOfState(problem, table, index)) {
    return series[*s].first_value - lead * series[*s].first_slope;
  }
  const int count = CoordinateCount(problem);
  if (index < count || problem.system->model().canonical) return std::nullopt;
  if (const std::optional<int> s = SeriesOfState(problem, table, index - count)) {
    return series[*s].first_slope;
  }
  return std::nullopt;
}

std::optional<double> ShownStart(const Flights& flights, int unknown) {
  const std::optional<int> index = StateIndex(flights.problem(), unknown);
  if (!index) return std::nullopt;
  const int table = *flights.problem().unknowns[unknown].table;
  const TableSurvey& survey = flights.survey().tables[table];
  return Shown(flights, table, *index, std::min(survey.first_time, survey.swing_time / 2));
}

// How far one entry of the state is likely to range.
double StateRange(const Flights& flights, int table, int index) {
  const FitProblem& problem = flights.problem();
  const Survey& survey = flights.survey();
  const int count = CoordinateCount(problem);
  const std::optional<int> own = SeriesOfState(problem, table, index);
  if (own && survey.series[*own].amplitude > 0) return survey.series[*own].amplitude;
  if (index >= count) {
    return 2 * StateRange(flights, table, index - count) / survey.tables[table].swing_time;
  }
  const std::optional<Dimension>& dimension = problem.rules.values().initial[index].dimension;
  for (const int s : survey.tables[table].series) {
    if (dimension && dimension == problem.series[s].dimension && survey.series[s].amplitude > 0) {
      return survey.series[s].amplitude;
    }
  }
  return 1;
}

// Newton's method for the state from which `piece` arrives at `target`.
bool ShootAt(const std::vector<double>& target, const std::vector<double>& numbers,
             Flights& flights, Segment& piece) {
  const int n = target.size(), p = numbers.size();
  const double size = Eigen::Map<const Eigen::VectorXd>(target.data(), n).norm();
  for (int step = 0; step < 8 && flights.Fly(numbers, true, piece); ++step) {
    const fit::Shot& shot = piece.flight->shot;
    Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(2 * n, n + 1);
    for (int i = 0; i < n; ++i) {
      for (int j = 0; j < n; ++j) rows(i, j) = shot.end_sensitivities[i * (p + n) + p + j];
      rows(i, n) = target[i] - shot.end_state[i];
      rows(n + i, i) = 1e-4;  // Constraints make the matrix singular.
    }
    if (rows.col(n).norm() <= 1e-6 * size) return true;
    Triangulate(rows);
    for (int j = n - 1; j >= 0; --j) {
      const double change = rows(j, n) / rows(j, j);
      piece.state[j] += change;
      rows.col(n).head(j) -= change * rows.col(j).head(j);
    }
  }
  return false;
}

// Takes `numbers` if the motion is the same with them.
bool TakeIfSame(std::vector<double> numbers, Flights& flights, Motion& motion) {
  if (numbers == motion.numbers) return false;
  Motion other = motion;
  other.numbers = std::move(numbers);
  // Most trials fail on the first table that they change.
  std::vector<bool> changed(motion.chains.size());
  for (int j = 0; j < motion.numbers.size(); ++j) {
    if (other.numbers[j] == motion.numbers[j]) continue;
    if (const std::optional<int> table = flights.problem().unknowns[j].table) {
      changed[*table] = true;
    } else {
      changed.assign(changed.size(), true);
    }
  }
  for (int table = 0; table < motion.chains.size(); ++table) {
    if (!changed[table]) continue;
    if (!flights.Fly(other.numbers, false, other.chains[table][0])) return false;
    const Flight &a = *motion.chains[table][0].flight, &b = *other.chains[table][0].flight;
    double change = 0, size = 0;
    for (int i = 0; i < a.rows.size(); ++i) {
      const double weight = flights.survey().noise_weights[a.rows[i]];
      change += std::pow(weight * (a.residuals[i] - b.residuals[i]), 2);
      size += std::pow(weight * a.shot.predictions[i], 2);
    }
    if (change > 1e-10 * size) return false;
  }
  motion = std::move(other);
  return true;
}

double NearestTurn(double angle, double guess) {
  return angle - 2 * kHalfTurn * std::round((angle - guess) / (2 * kHalfTurn));
}

}  // namespace

std::vector<double> Scales(const Flights& flights, const std::vector<double>& numbers) {
  const FitProblem& problem = flights.problem();
  std::vector<double> scales(numbers.size());
  for (int j = 0; j < numbers.size(); ++j) {
    const FitUnknown& unknown = problem.unknowns[j];
    double least = unknown.guess != 0 ? std::abs(unknown.guess) : 1;
    if (const std::optional<int> index = StateIndex(problem, j)) {
      least = StateRange(flights, *unknown.table, *index);
    }
    scales[j] = std::max(std::abs(numbers[j]), least);
  }
  return scales;
}

std::vector<double> FirstStart(const Flights& flights) {
  const std::vector<FitUnknown>& unknowns = flights.problem().unknowns;
  std::vector<double> numbers(unknowns.size());
  for (int j = 0; j < numbers.size(); ++j) {
    numbers[j] = ShownStart(flights, j).value_or(unknowns[j].guess);
  }
  return numbers;
}

std::vector<double> DrawStart(const Flights& flights, const std::vector<double>& centre,
                              double width, Random& random) {
  const std::vector<double> scales = Scales(flights, centre);
  std::vector<double> numbers = centre;
  for (int j = 0; j < numbers.size(); ++j) {
    const double chance = random.Uniform(), size = random.Bell();
    if (const std::optional<double> shown = ShownStart(flights, j)) {
      numbers[j] = *shown + 0.05 * scales[j] * size;
    } else if (flights.problem().unknowns[j].table) {
      // An initial value is as likely to be wrong by its sign as by its size.
      numbers[j] = chance < -0.3 ? -centre[j] : centre[j];
      if (std::abs(chance) < 0.8) numbers[j] += std::min(width, 1.5) * scales[j] * size;
    } else if (centre[j] == 0) {
      if (chance > 0) numbers[j] = (chance > 0.8 ? -0.5 : 0.5) * std::exp(1.5 * size);
    } else {
      numbers[j] *= (chance > 0.9 ? -1 : 1) * std::exp(width * size);
    }
  }
  return numbers;
}

std::vector<double> StateAtFirstRow(const Flights& flights, const std::vector<double>& numbers,
                                    int table) {
  const absl::StatusOr<Values> values = flights.problem().ValuesFor(table, numbers);
  if (!values.ok()) return {};
  std::vector<double> state(values->initial.size());
  for (int i = 0; i < state.size(); ++i) {
    state[i] = Shown(flights, table, i, 0).value_or(values->initial[i].value);
  }
  return state;
}

void Rewind(const Segment& segment, Flights& flights, std::vector<double>& numbers) {
  const FitProblem& problem = flights.problem();
  const auto is_own = [&](const FitUnknown& unknown) { return unknown.table == segment.table; };
  if (std::none_of(problem.unknowns.begin(), problem.unknowns.end(), is_own)) return;
  const double longest = flights.survey().tables[segment.table].swing_time / 2;
  std::vector<double> state = segment.state;
  double time = segment.begin, length = longest;
  while (true) {
    Segment settled{segment.table, time, time, state};  // Puts it on the constraints.
    if (!flights.Fly(numbers, false, settled)) return;
    state = settled.flight->shot.end_state;
    if (time == 0) break;
    Segment piece{segment.table, std::max(0.0, time - length), time, state};
    if (ShootAt(state, numbers, flights, piece)) {
      state = std::move(piece.state);
      time = piece.begin;
      length = std::min(longest, 1.5 * length);
    } else {
      length /= 3;
      if (length < longest / 100) return;
    }
  }
  for (int j = 0; j < numbers.size(); ++j) {
    const std::optional<int> index = StateIndex(problem, j);
    if (index && is_own(problem.unknowns[j])) numbers[j] = state[*index];
  }
}

int ReversedParameters(const FitProblem& problem, const std::vector<double>& numbers) {
  int count = 0;
  for (int j = 0; j < numbers.size(); ++j) {
    const FitUnknown& unknown = problem.unknowns[j];
    if (!unknown.table && unknown.guess != 0 && numbers[j] / unknown.guess < -0.02) ++count;
  }
  return count;
}

void PreferGuessedSigns(Flights& flights, Motion& motion) {
  if (!flights.Fly(false, motion)) return;
  const std::vector<FitUnknown>& unknowns = flights.problem().unknowns;
  const int count = unknowns.size();
  const auto is_reversed = [&](int j) {
    return unknowns[j].guess != 0 ? motion.numbers[j] * unknowns[j].guess < 0
                                  : motion.numbers[j] < 0 && !unknowns[j].table;
  };
  // Signs may go together, as those of g and l do, or with those of the whole start.
  for (const bool with_start : {false, true}) {
    std::vector<double> numbers = motion.numbers;
    bool any = false;
    for (int j = 0; j < count; ++j) {
      any |= is_reversed(j);
      if ((with_start && unknowns[j].table) || is_reversed(j)) numbers[j] = -numbers[j];
    }
    if (any) TakeIfSame(std::move(numbers), flights, motion);
  }
  for (int j = 0; j < count; ++j) {
    // An initial value that is measured has no mirror.
    if (!is_reversed(j) || ShownStart(flights, j)) continue;
    // Alone, with one other sign, or with half a turn of an angle, as for an amplitude and a phase.
    for (int k = 0; k < count && is_reversed(j); ++k) {
      if (unknowns[j].table && unknowns[k].table != unknowns[j].table) continue;
      std::vector<double> numbers = motion.numbers;
      numbers[j] = -numbers[j];
      std::vector<double> both = numbers;
      both[k] = -motion.numbers[k];
      const bool may_go =
          k == j || is_reversed(k) || (unknowns[j].guess != 0 && unknowns[k].guess == 0);
      if (may_go && TakeIfSame(both, flights, motion)) break;
      if (k == j || unknowns[j].table || !MayBeAngle(unknowns[k]) || count > 12) continue;
      numbers[k] = NearestTurn(numbers[k] + kHalfTurn, unknowns[k].guess);
      both[k] = NearestTurn(both[k] + kHalfTurn, unknowns[k].guess);
      if (!TakeIfSame(std::move(numbers), flights, motion) && may_go) {
        TakeIfSame(std::move(both), flights, motion);
      }
    }
  }
  for (int j = 0; j < count; ++j) {
    const double nearest = NearestTurn(motion.numbers[j], unknowns[j].guess);
    if (!MayBeAngle(unknowns[j]) || nearest == motion.numbers[j]) continue;
    std::vector<double> numbers = motion.numbers;
    numbers[j] = nearest;
    TakeIfSame(std::move(numbers), flights, motion);
  }
}

}  // namespace atwood::fit_internal
