#include "core/analysis/fit/statistics/misreadings.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/fit/statistics/phrases.h"
#include "core/analysis/fit/statistics/series.h"

namespace atwood::fit {
namespace statistics_internal {
namespace {

constexpr double kOneDegree = std::numbers::pi / 180;

double Range(const std::vector<double>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  return most - least;
}

// The usual time between passes through the mean that go `reach` beyond it, or else infinity.
double HalfPeriod(const FitCurve& curve, double reach) {
  const double mean = absl::c_accumulate(curve.values, 0.0) / curve.values.size();
  double side = 0, first = 0, last = 0;
  int passes = 0;
  for (size_t i = 0; i < curve.values.size(); ++i) {
    const double departure = curve.values[i] - mean;
    if (std::abs(departure) <= reach) continue;
    if (departure * side < 0) (passes++ == 0 ? first : last) = curve.times[i];
    side = departure;
  }
  return passes < 3 ? INFINITY : (last - first) / (passes - 1);
}

bool MayBeDegrees(const FitSeries& series) {
  return series.is_angle && series.measured.table_unit.empty();
}

// Whether the largest angle, taken as degrees, is within a factor of 3 of the model's start. Beyond
// a turn, a wrong unit that matters spoils the fit anyway.
bool StartSuitsDegrees(const FitProblem& problem, const FitSeries& series) {
  if (!MayBeDegrees(series)) return false;
  const auto [least, most] = std::ranges::minmax(series.measured.values);
  const double largest = kOneDegree * std::max(-least, most);
  const double start = std::abs(problem.rules.values().initial[series.column - 1].value);
  return largest < 2 * std::numbers::pi * kOneDegree && largest < 3 * start && start < 3 * largest;
}

bool StartSuitsDegrees(const FitProblem& problem) {
  return absl::c_any_of(
      problem.series, [&](const FitSeries& series) { return StartSuitsDegrees(problem, series); });
}

bool LeavesOnlyNoise(const FitResult& result) {
  return result.outcome == FitResult::Outcome::kFitted &&
         absl::c_none_of(result.warnings, [](const FitWarning& warning) {
           return warning.kind == FitWarning::Kind::kNotNoise;
         });
}

// Whether some parameter differs by more than its error.
bool ParametersDiffer(const FitProblem& problem, const FitResult& a, const FitResult& b) {
  for (size_t j = 0; j < problem.unknowns.size(); ++j) {
    const FittedValue &one = a.values[j], &other = b.values[j];
    if (problem.unknowns[j].table || !one.value || !other.value) continue;
    if (std::abs(*one.value - *other.value) > one.uncertainty.value_or(0)) return true;
  }
  return false;
}

}  // namespace
}  // namespace statistics_internal

void WarnOfAliases(const FitProblem& problem, absl::Span<const FitCurve> curves,
                   FitResult& result) {
  namespace internal = statistics_internal;
  for (size_t s = 0; s < curves.size(); ++s) {
    const FitSeries& series = problem.series[s];
    std::vector<double> steps(series.measured.times.size());
    if (steps.size() < 2 || curves[s].values.empty()) continue;
    absl::c_adjacent_difference(series.measured.times, steps.begin());
    steps.erase(steps.begin());
    const double step = internal::Median(std::move(steps));
    const double range = internal::Range(series.measured.values);
    const double half_period = internal::HalfPeriod(curves[s], range / 20);
    if (range == 0 || half_period >= step) continue;
    result.warnings.push_back(
        {FitWarning::Kind::kUndetermined,
         absl::StrCat("The fitted ", internal::Mention(problem, series),
                      " swings with a period of about ", internal::Roughly(2 * half_period),
                      " s, faster than rows ", internal::Roughly(step),
                      " s apart resolve. Slower or faster motions may fit them as well, so the "
                      "values rest on the guesses. Measure more than twice in each period."),
         {series.name}});
    return;
  }
}

void ExplainSticking(const FitProblem& problem, FitResult& result) {
  if (problem.system->model().frictions.empty()) return;
  for (size_t s = 0; s < problem.series.size(); ++s) {
    const std::vector<double>& values = problem.series[s].measured.values;
    const std::vector<double>& residuals = result.residuals[s].residuals;
    if (residuals.size() < 8) continue;
    const double range = statistics_internal::Range(values);
    const double rest = values.back() - residuals.back();
    size_t first = values.size() - 1;
    while (first > 0 && std::abs(values[first - 1] - residuals[first - 1] - rest) < 1e-9 * range) {
      --first;
    }
    if (statistics_internal::Range({values.begin() + first, values.end()}) <= range / 4) continue;
    absl::StrAppend(&result.reason, " In the model ",
                    statistics_internal::Mention(problem, problem.series[s]),
                    " is at rest from t = ",
                    statistics_internal::Roughly(problem.series[s].measured.times[first]),
                    " s on, while the measurements still move. If static friction holds it, lower "
                    "that or free it too.");
    return;
  }
}

std::optional<FitProblem> InDegrees(const FitProblem& problem, const FitResult& result) {
  namespace internal = statistics_internal;
  if (absl::c_none_of(problem.series, internal::MayBeDegrees) ||
      (internal::LeavesOnlyNoise(result) && !internal::StartSuitsDegrees(problem))) {
    return std::nullopt;
  }
  const int coordinates = problem.rules.values().initial.size() / 2;
  FitProblem other = problem;
  for (FitSeries& series : other.series) {
    const auto is_its_angle = [&](const FitSeries& angle) {
      return internal::MayBeDegrees(angle) && angle.table == series.table &&
             (series.column == angle.column || series.column == angle.column + coordinates);
    };
    MeasuredSeries& measured = series.measured;
    if (!measured.table_unit.empty() || absl::c_none_of(problem.series, is_its_angle)) continue;
    for (double& value : measured.values) value *= internal::kOneDegree;
    if (measured.sigmas_have_unit) continue;
    for (double& sigma : measured.sigmas) sigma *= internal::kOneDegree;
  }
  return other;
}

void CompareWithDegrees(const FitProblem& problem, const FitResult& in_degrees, FitResult& result) {
  namespace internal = statistics_internal;
  constexpr double kDecisive = 25;  // As a difference in χ².
  if (in_degrees.outcome != FitResult::Outcome::kFitted) return;
  double evidence = 0, rows = 0;
  std::vector<std::string> names;
  for (size_t s = 0; s < problem.series.size(); ++s) {
    const FitSeries& series = problem.series[s];
    if (!internal::MayBeDegrees(series)) continue;
    if (!absl::c_linear_search(names, series.name)) names.push_back(series.name);
    // Residuals this small are those of the integration.
    const double least = 1e-6 * internal::Range(series.measured.values) + 1e-100;
    const double ratio = (result.residuals[s].rms + least) /
                         (in_degrees.residuals[s].rms / internal::kOneDegree + least);
    rows += series.measured.values.size();
    evidence += 2 * std::log(ratio) * series.measured.values.size();
  }
  const bool clean = internal::LeavesOnlyNoise(in_degrees);
  const bool failed = result.outcome == FitResult::Outcome::kFailed;
  // Where both readings leave a pattern, degrees must halve the squares.
  const bool better = evidence > kDecisive && (clean || evidence > rows * std::numbers::ln2);
  const std::string cause =
      absl::StrCat("The numbers of `", absl::StrJoin(names, "`, `"),
                   "` have no unit and were read as radians, but the model follows them ");
  if (better || (failed && clean)) {
    FitResult failure = {.reason = absl::StrCat(cause, "far better as degrees. Choose `deg` for ",
                                                "them, or `rad` if they are radians.")};
    failure.values.resize(problem.unknowns.size());
    failure.residuals = std::move(result.residuals);
    failure.iterations = result.iterations;
    result = std::move(failure);
  } else if (!failed && evidence > -kDecisive && internal::StartSuitsDegrees(problem) &&
             internal::ParametersDiffer(problem, result, in_degrees)) {
    result.warnings.push_back(
        {FitWarning::Kind::kUndetermined,
         absl::StrCat(cause, "as well as degrees, which suit its start and give other values. ",
                      "Choose `deg` or `rad` for them."),
         std::move(names)});
  }
}

}  // namespace atwood::fit
