#include "core/analysis/fit/statistics/assessment.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/fit/statistics/covariance.h"
#include "core/analysis/fit/statistics/following.h"
#include "core/analysis/fit/statistics/patterns.h"
#include "core/analysis/fit/statistics/phrases.h"
#include "core/analysis/fit/statistics/series.h"
#include "core/analysis/fit/statistics/strays.h"
#include "core/analysis/fit/statistics/tails.h"
#include "core/analysis/fit/statistics/undetermined.h"

namespace atwood::fit {
namespace statistics_internal {
namespace {

// A series names at most this many of its strays.
constexpr size_t kMostStrays = 100;

struct SumOfSquares {
  double sum = 0, count = 0;
};

// Over the series that have uncertainties, or over those that have none.
SumOfSquares WeightedSquares(absl::Span<const SeriesRows> all, bool with_sigmas,
                             absl::Span<const double> weights, absl::Span<const double> residuals) {
  SumOfSquares squares;
  for (const SeriesRows& rows : all) {
    if (rows.has_sigmas() != with_sigmas) continue;
    squares.count += rows.count;
    for (int i = rows.first; i < rows.first + rows.count; ++i) {
      squares.sum += std::pow(weights[i] * residuals[i], 2);
    }
  }
  return squares;
}

// The inverse of each measurement's standard deviation. Given uncertainties stay as they are. The
// other weights are scaled together, until their χ² is their share of the degrees of freedom.
std::vector<double> InverseDeviations(absl::Span<const SeriesRows> all, const Minimum& minimum,
                                      int rank) {
  std::vector<double> weights = minimum.weights;
  const SumOfSquares squares = WeightedSquares(all, false, weights, minimum.residuals);
  const double total = weights.size();
  const double freedom = squares.count * std::max(total - rank, 1.0) / total;
  const double factor = squares.sum > 0 ? std::sqrt(freedom / squares.sum) : 1;
  for (const SeriesRows& rows : all) {
    for (int i = 0; i < rows.count; ++i) {
      double& weight = weights[rows.first + i];
      weight = rows.has_sigmas() ? 1 / rows.measured().sigmas[i] : weight * factor;
    }
  }
  return weights;
}

// −2 ln L + 2k, for normal noise. Each series with no uncertainties has a variance of its own here,
// since two models of one table need not agree on which columns share a dimension.
double InformationCriterion(absl::Span<const SeriesRows> all, absl::Span<const double> residuals,
                            int rank) {
  double criterion = 2 * rank + residuals.size() * std::log(2 * std::numbers::pi);
  for (const SeriesRows& rows : all) {
    const MeasuredSeries& measured = rows.measured();
    for (size_t i = 0; i < measured.sigmas.size(); ++i) {
      const double sigma = measured.sigmas[i];
      criterion += std::pow(residuals[rows.first + i] / sigma, 2) + 2 * std::log(sigma);
    }
    if (rows.has_sigmas()) continue;
    const double scatter = std::max(
        {RootMeanSquare(rows.Of(residuals)), 1e-13 * RootMeanSquare(measured.values), 1e-100});
    criterion += rows.count * (1 + 2 * std::log(scatter)) + 2;
  }
  return criterion;
}

std::optional<FitWarning> ChiSquaredWarning(absl::Span<const SeriesRows> all, double chi_squared,
                                            double freedom) {
  // Noise goes this far to either side once in 400 fits. In a long table that is so little that the
  // scatter must also differ from the uncertainties by enough to matter.
  constexpr double kDeviations = 3, kScatterThatMatters = 1.1;
  if (freedom < 1 || std::abs(ChiSquaredDeviations(chi_squared, freedom)) < kDeviations) return {};
  const double scatter = std::sqrt(chi_squared / freedom);
  if (scatter < kScatterThatMatters && scatter > 1 / kScatterThatMatters) return {};
  FitWarning warning;
  warning.kind = FitWarning::Kind::kChiSquared;
  for (const SeriesRows& rows : all) {
    if (rows.has_sigmas() && !absl::c_linear_search(warning.names, rows.series->name)) {
      warning.names.push_back(rows.series->name);
    }
  }
  warning.message = absl::StrCat(
      "χ² is ", Roughly(chi_squared), " for ", std::lround(freedom),
      " degrees of freedom: the scatter is ", Roughly(scatter),
      " times the uncertainties that were given. ",
      scatter > 1 ? "Either those are too small or the model is missing something, and the "
                    "standard errors are too small by about that factor."
                  : "Those seem too large, and so do the standard errors.");
  return warning;
}

std::vector<StrayRow> Furthest(std::vector<StrayRow> strays) {
  if (strays.size() <= kMostStrays) return strays;
  absl::c_stable_sort(strays, [](const StrayRow& a, const StrayRow& b) {
    return std::abs(a.deviations) > std::abs(b.deviations);
  });
  strays.resize(kMostStrays);
  absl::c_sort(strays, [](const StrayRow& a, const StrayRow& b) { return a.index < b.index; });
  return strays;
}

bool AreFinite(absl::Span<const double> numbers) {
  return absl::c_all_of(numbers, [](double number) { return std::abs(number) < 1e150; });
}

// Judges the residuals and, if the motion follows the measurements, fills in the values.
void Judge(const FitProblem& problem, absl::Span<const SeriesRows> all, const Minimum& minimum,
           absl::Span<const double> weights, const Covariance& covariance, FitResult& result) {
  std::vector<double> residuals(weights.size()), rounding(all.size());
  for (size_t i = 0; i < weights.size(); ++i) residuals[i] = weights[i] * minimum.residuals[i];
  for (size_t s = 0; s < all.size(); ++s) {
    rounding[s] = RoundingLevel(all[s].measured()) * RootMeanSquare(all[s].Of(weights));
  }
  const Strays strays = FindStrays(all, residuals, rounding, covariance);
  std::vector<Pattern> patterns(all.size());
  for (size_t s = 0; s < all.size(); ++s) {
    patterns[s] = FindPattern(all[s], all[s].Of(strays.other_residuals), rounding[s], all.size());
  }
  if (auto reason =
          WhyNotFollowing(problem, all, weights, rounding, strays, patterns, covariance.rank())) {
    result.reason = *std::move(reason);
    return;
  }

  result.outcome = FitResult::Outcome::kFitted;
  ReportValues(problem, minimum, covariance, result);
  if (absl::c_any_of(patterns, [](const Pattern& p) { return p.kind != Pattern::Kind::kNone; })) {
    result.warnings.push_back(
        PatternWarning(problem, all, patterns, strays.other_residuals, covariance, result));
  }
  if (!strays.rows.empty()) result.warnings.push_back(StrayWarning(problem, strays, result));
  for (size_t s = 0; s < all.size(); ++s)
    result.residuals[s].strays = Furthest(strays.of_series[s]);
}

}  // namespace
}  // namespace statistics_internal

FitResult Assess(const FitProblem& problem, const Minimum& minimum) {
  namespace internal = statistics_internal;
  const std::vector<internal::SeriesRows> all = internal::RowsOfSeries(problem);
  FitResult result;
  result.values.resize(problem.unknowns.size());
  result.residuals.resize(all.size());
  if (!internal::AreFinite(minimum.residuals) || !internal::AreFinite(minimum.jacobian)) {
    result.reason =
        "The motion, or its dependence on the free names, grows without bound. Try other guesses, "
        "or a shorter window of time.";
    return result;
  }
  for (size_t s = 0; s < all.size(); ++s) {
    const absl::Span<const double> residuals = all[s].Of(minimum.residuals);
    result.residuals[s].rms = internal::RootMeanSquare(residuals);
    result.residuals[s].residuals.assign(residuals.begin(), residuals.end());
  }

  // The scatter depends on the rank, which is nearly always full.
  const int total = minimum.residuals.size();
  const int columns = minimum.numbers.size() + minimum.extra_columns;
  std::vector<double> weights = internal::InverseDeviations(all, minimum, columns);
  internal::Covariance covariance(problem, minimum, weights);
  if (covariance.rank() != columns) {
    weights = internal::InverseDeviations(all, minimum, covariance.rank());
    covariance = internal::Covariance(problem, minimum, weights);
  }
  result.degrees_of_freedom = total - covariance.rank();
  result.information_criterion =
      internal::InformationCriterion(all, minimum.residuals, covariance.rank());
  const auto given = internal::WeightedSquares(all, true, weights, minimum.residuals);
  if (given.count == total) {
    result.chi_squared = given.sum;
  } else if (result.degrees_of_freedom < 1) {
    result.reason =
        "There are no more measurements than unknowns, so nothing is left to tell their scatter "
        "by. Add rows, free fewer names, or give the uncertainties.";
    return result;
  }

  internal::Judge(problem, all, minimum, weights, covariance, result);
  if (result.outcome == FitResult::Outcome::kFitted) {
    const double freedom = given.count * result.degrees_of_freedom / total;
    if (auto warning = internal::ChiSquaredWarning(all, given.sum, freedom)) {
      result.warnings.push_back(*std::move(warning));
    }
  }
  return result;
}

}  // namespace atwood::fit
