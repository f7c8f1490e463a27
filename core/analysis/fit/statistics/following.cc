#include "core/analysis/fit/statistics/following.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "core/analysis/fit/statistics/assessment.h"
#include "core/analysis/fit/statistics/phrases.h"
#include "core/formula/units/units.h"

namespace atwood::fit {
namespace statistics_internal {
namespace {

// Shares of the variance of the measured motion. An undamped pendulum misses 0.4 of one that dies
// down to a twentieth, and the best false minimum of a sine misses 0.95.
constexpr double kMostMissed = 0.45;
// Less than this is followed, whatever the finer detail does.
constexpr double kLittleMissed = 0.05;

// One series without its strays. The values are weighted, and the variances are theirs.
struct Comparison {
  std::vector<double> times, departures, residuals;  // `departures` are from the mean.
  double measured = 0, residual = 0, predicted = 0;
  double weight = 0;  // The root of the mean square.
};

Comparison Compare(const SeriesRows& rows, absl::Span<const double> weights, const Strays& strays) {
  Comparison comparison;
  std::vector<double> kept_weights;
  double sum = 0, residual_sum = 0;
  for (int i = 0; i < rows.count; ++i) {
    const int row = rows.first + i;
    if (absl::c_binary_search(strays.rows, row)) continue;
    comparison.times.push_back(rows.measured().times[i]);
    comparison.departures.push_back(weights[row] * rows.measured().values[i]);
    comparison.residuals.push_back(strays.other_residuals[row]);
    kept_weights.push_back(weights[row]);
    sum += weights[row] * comparison.departures.back();
    residual_sum += weights[row] * comparison.residuals.back();
  }
  const double total = Dot(kept_weights, kept_weights), count = kept_weights.size();
  for (size_t i = 0; i < kept_weights.size(); ++i) {
    const double departure = comparison.departures[i] -= kept_weights[i] * sum / total;
    const double residual = comparison.residuals[i] - kept_weights[i] * residual_sum / total;
    comparison.predicted += std::pow(departure - residual, 2) / count;
  }
  comparison.measured = std::pow(RootMeanSquare(comparison.departures), 2);
  comparison.residual = std::pow(RootMeanSquare(comparison.residuals), 2);
  comparison.weight = RootMeanSquare(kept_weights);
  return comparison;
}

double MeanSquareStep(absl::Span<const double> values) {
  double sum = 0;
  for (size_t i = 1; i < values.size(); ++i) sum += std::pow(values[i] - values[i - 1], 2);
  return sum / std::max<double>(values.size() - 1, 1);
}

// A false minimum can share a trend with the data, such as the turns of a rotor, and none of the
// changes from row to row.
bool MissesTheSteps(const Comparison& comparison) {
  const double noise = 2 * std::pow(Roughness(comparison.times, comparison.residuals), 2);
  const double measured = MeanSquareStep(comparison.departures) - noise;
  return measured > 3 * noise && MeanSquareStep(comparison.residuals) - noise > 0.8 * measured;
}

// A series that hardly moves is judged as if it had this variance: a share of that of the others of
// its dimension or, if it is constant but for noise, of its square.
double LeastMotion(absl::Span<const SeriesRows> all, absl::Span<const Comparison> comparisons,
                   const Pattern& pattern, size_t index) {
  const FitSeries& series = *all[index].series;
  const Comparison& own = comparisons[index];
  double largest = 0;
  if (pattern.kind != Pattern::Kind::kNone && own.measured < 2 * pattern.noise) {
    largest = std::pow(own.weight * Median(series.measured.values), 2) * kLittleMissed;
  }
  for (size_t s = 0; s < all.size(); ++s) {
    const FitSeries& other = *all[s].series;
    if (s == index || other.table != series.table || !AreAlike(other, series)) continue;
    const double ratio = own.weight / comparisons[s].weight;
    largest = std::max(largest, comparisons[s].measured * ratio * ratio);
  }
  return kLittleMissed * largest;
}

// The rest of a sentence that says how the motion fails to follow a series, if it does fail.
std::optional<std::string> FaultOf(const SeriesRows& rows, const Comparison& comparison,
                                   const Pattern& pattern, double least_motion) {
  const auto off_by = [&](double residual) {
    const auto in_units = [&](double variance) {
      return WithUnit(Roughly(std::sqrt(variance) / comparison.weight), rows.series->unit);
    };
    return absl::StrCat(": it is typically off by ", in_units(residual),
                        ", where the measurements vary by ", in_units(comparison.measured), ".");
  };
  // Few or scattered rows show no pattern, but may still be further off than can be excused.
  const size_t count = comparison.times.size();
  const double spread = std::max(comparison.measured, least_motion);
  if (rows.has_sigmas() ? comparison.residual > std::max(25.0, 0.9 * spread)
                        : comparison.residual > 3 * spread && count > 3) {
    return off_by(comparison.residual);
  }
  if (pattern.kind == Pattern::Kind::kNone) return std::nullopt;

  const double noise = pattern.noise;
  const double motion = std::max({comparison.measured - noise, least_motion, noise / 4});
  const double missed = (comparison.residual - noise) / motion;
  if (missed > kMostMissed || (missed > kLittleMissed && MissesTheSteps(comparison))) {
    return off_by(comparison.residual);
  }
  // A chaotic motion can follow for long, and then have nothing to do with the data.
  const size_t length = std::max<size_t>(count / 12, 8);
  for (size_t end = count; end >= length; end -= length) {
    const auto mean_square = [&](absl::Span<const double> values) {
      return std::pow(RootMeanSquare(values.subspan(end - length, length)), 2);
    };
    const double residual = mean_square(comparison.residuals);
    if (residual > std::max(mean_square(comparison.departures), motion) + 4 * noise) {
      return absl::StrFormat(" from t = %.3g s to %.3g s%s", comparison.times[end - length],
                             comparison.times[end - 1], off_by(residual));
    }
  }
  return std::nullopt;
}

// Asks about units where the table names none, and its numbers are large for SI units.
std::string HintsFor(const FitProblem& problem, const FitSeries& series) {
  constexpr Dimension kLength{{0, 1}}, kSpeed{{0, 1, -1}};
  const MeasuredSeries& measured = series.measured;
  const double size = std::numbers::sqrt2 * RootMeanSquare(measured.values);
  std::string hints;
  if (measured.table_unit.empty() && size > std::numbers::pi) {
    const bool is_length = series.dimension == kLength || series.dimension == kSpeed;
    const bool is_angle = series.is_angle || series.dimension == Dimension{} ||
                          series.dimension == Dimension{}.Times(kTimeDimension, -1);
    if (is_length || is_angle || !series.dimension) {
      absl::StrAppend(&hints, " The table gives no unit for ", Mention(problem, series),
                      ", so it was read in SI units. If it is in ",
                      is_length  ? "cm, mm or pixels"
                      : is_angle ? "degrees"
                                 : "degrees, cm or mm",
                      ", give the column's unit.");
    }
  }
  const double rows = measured.times.size();
  if (rows > 2 && measured.times.back() - measured.times.front() >= rows - 1) {
    absl::StrAppend(&hints, " If the times are in ms or in frames, give them in seconds.");
  }
  return hints;
}

constexpr char kAdvice[] =
    " Try guesses nearer to the truth, free the initial values too, fit a shorter window of time, "
    "or check the columns, their units and where their zero lies.";

}  // namespace

std::optional<std::string> WhyNotFollowing(const FitProblem& problem,
                                           absl::Span<const SeriesRows> all,
                                           absl::Span<const double> weights,
                                           absl::Span<const double> rounding, const Strays& strays,
                                           absl::Span<const Pattern> patterns, int rank) {
  std::vector<Comparison> comparisons;
  comparisons.reserve(all.size());
  for (const SeriesRows& rows : all) comparisons.push_back(Compare(rows, weights, strays));

  // Twice the logarithm of the likelihood ratio against a constant for each series.
  double evidence = 0;
  bool moves = false, explains_most = false;
  for (size_t s = 0; s < all.size(); ++s) {
    const Comparison& comparison = comparisons[s];
    if (comparison.residual <= rounding[s] * rounding[s]) {
      explains_most = true;
      continue;
    }
    const double least_motion = LeastMotion(all, comparisons, patterns[s], s);
    if (const auto fault = FaultOf(all[s], comparison, patterns[s], least_motion)) {
      const FitSeries& series = *all[s].series;
      return absl::StrCat("The nearest motion that was found does not follow ",
                          Mention(problem, series), *fault, HintsFor(problem, series), kAdvice);
    }
    moves |= comparison.predicted > 1e-6 * comparison.residual;
    explains_most |= comparison.residual < 0.2 * comparison.measured;
    evidence += comparison.times.size() *
                std::log(std::max(comparison.measured / comparison.residual, 1.0));
  }
  // A search over frequencies finds this much in pure noise.
  const double by_chance = 2 * std::log(weights.size()) + std::min<double>(rank, 10) + 6;
  if (moves && !explains_most && evidence < by_chance) {
    return absl::StrCat(
        "The nearest motion that was found follows the measurements no better than it would follow "
        "noise.",
        UnitHints(problem), kAdvice);
  }
  return std::nullopt;
}

}  // namespace statistics_internal

std::string UnitHints(const FitProblem& problem) {
  for (const FitSeries& series : problem.series) {
    std::string hints = statistics_internal::HintsFor(problem, series);
    if (!hints.empty()) return hints;
  }
  return "";
}

}  // namespace atwood::fit
