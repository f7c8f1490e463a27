// What the measurements show by themselves: how fast and how far things move, and which rows stray.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_SURVEY_H_
#define ATWOOD_CORE_ANALYSIS_FIT_SURVEY_H_

#include <optional>
#include <vector>

#include "core/analysis/fit/problem/fit_problem.h"

namespace atwood::fit_internal {

struct SeriesSurvey {
  int offset = 0;  // Of its first measurement, in a list of those of all series.
  // The root mean square of a swing; the largest among the table's series of this dimension.
  double amplitude = 0;
  // Extrapolated from the first rows.
  double first_value = 0, first_slope = 0;
};

struct TableSurvey {
  std::vector<int> series;
  double first_time = 0, last_time = 0;
  // About a third of a period, or the whole table's span if the motion does not turn.
  double swing_time = 0;
};

struct Survey {
  explicit Survey(const FitProblem& problem);

  std::vector<SeriesSurvey> series;
  std::vector<TableSurvey> tables;
  // These have an entry for each measurement.
  std::vector<double> noise_weights;  // The inverse of its noise.
  std::vector<bool> stray;            // It is out of line with its neighbours.
};

// The place in the state of an unknown that is the initial value of a coordinate or a rate.
std::optional<int> StateIndex(const FitProblem& problem, int unknown);
// The series of `table` that measures that entry of the state.
std::optional<int> SeriesOfState(const FitProblem& problem, int table, int index);

}  // namespace atwood::fit_internal

#endif  // ATWOOD_CORE_ANALYSIS_FIT_SURVEY_H_
