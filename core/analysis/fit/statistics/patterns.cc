#include "core/analysis/fit/statistics/patterns.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <string>
#include <unsupported/Eigen/FFT>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/analysis/fit/statistics/phrases.h"
#include "core/analysis/fit/statistics/tails.h"

namespace atwood::fit::statistics_internal {
namespace {

// The chance that each test finds a pattern in white noise, over all series of a fit.
constexpr double kFalsePatterns = 0.0015;
constexpr int kLeastRowsForPattern = 8;

// The power at 1, 2, ... cycles in `length` rows, for white noise exponentially distributed about
// the variance. That fails within half a cycle in the table of the highest frequency, so it stops
// there.
std::vector<double> Periodogram(std::vector<double> residuals, size_t length) {
  const double count = residuals.size();
  residuals.resize(length);
  std::vector<std::complex<double>> spectrum(length);
  Eigen::FFT<double>().fwd(spectrum.data(), residuals.data(), length);
  std::vector<double> powers(length / 2 - std::lround(std::ceil(length / (2 * count))));
  for (size_t k = 0; k < powers.size(); ++k) powers[k] = std::norm(spectrum[k + 1]) / count;
  return powers;
}

// The lag-one autocorrelation, in standard deviations. These come from the products themselves, so
// that noise whose size varies along the table is still noise.
double LikenessOfNeighbours(absl::Span<const double> residuals) {
  double sum = 0, squares = 0;
  for (size_t i = 1; i < residuals.size(); ++i) {
    const double product = residuals[i - 1] * residuals[i];
    sum += product;
    squares += product * product;
  }
  return squares > 0 ? sum / std::sqrt(squares) : 0;
}

// The largest ratio of an unknown's error by the block jackknife, which leaves out one stretch of
// time after another and so allows for any pattern within one, to its standard error.
double ErrorFactor(absl::Span<const SeriesRows> all, absl::Span<const double> residuals,
                   const Covariance& covariance, const FitResult& result) {
  constexpr int kBlocks = 8;
  std::vector<double> variances(result.values.size());
  for (int block = 0; block < kBlocks; ++block) {
    std::vector<int> left_out;
    for (const SeriesRows& rows : all) {
      const int end = rows.count * (block + 1) / kBlocks;
      for (int i = rows.count * block / kBlocks; i < end; ++i) left_out.push_back(rows.first + i);
    }
    const std::vector<double> shifts = covariance.Without(left_out, residuals).numbers;
    for (size_t j = 0; j < shifts.size(); ++j) {
      variances[j] += shifts[j] * shifts[j] * (kBlocks - 1) / kBlocks;
    }
  }
  double factor = 0;
  for (size_t j = 0; j < variances.size(); ++j) {
    if (!result.values[j].value) continue;
    factor = std::max(factor, std::sqrt(variances[j]) / *result.values[j].uncertainty);
  }
  return factor;
}

std::string Describe(const Pattern& pattern) {
  if (pattern.kind == Pattern::Kind::kOffset) return "lie to one side of it";
  if (pattern.kind == Pattern::Kind::kRuns) return "stay above or below it for many rows together";
  return absl::StrCat("swing about it with a period of about ", Roughly(pattern.period), " s");
}

}  // namespace

Pattern FindPattern(const SeriesRows& rows, absl::Span<const double> residuals, double rounding,
                    int series_count) {
  const double size = RootMeanSquare(residuals), count = rows.count;
  Pattern pattern{.noise = size * size};
  // A pattern well within the stated uncertainties does not make the errors too small.
  if (rows.count < kLeastRowsForPattern || size <= rounding || (rows.has_sigmas() && size < 0.3)) {
    return pattern;
  }
  const double chance = kFalsePatterns / series_count;
  const double mean = absl::c_accumulate(residuals, 0.0) / count;
  std::vector<double> centred(residuals.begin(), residuals.end());
  for (double& residual : centred) residual -= mean;
  const double variance = std::pow(RootMeanSquare(centred), 2);

  // Fisher's test. Padding brings a frequency close to that of any peak.
  const size_t length = std::bit_ceil(centred.size() * 3 / 2);
  const std::vector<double> powers = Periodogram(centred, length);
  const auto peak = absl::c_max_element(powers);
  const double share = variance > 0 ? std::min(2 * *peak / (count * variance), 1.0) : 0;
  const bool has_peak = powers.size() * std::pow(1 - share, (count - 3) / 2) < chance;
  const bool has_runs = LikenessOfNeighbours(centred) > NormalQuantile(chance);
  const bool has_offset =
      std::abs(mean) >
      StudentEquivalent(NormalQuantile(chance / 2), count - 1) * std::sqrt(variance / (count - 1));
  if (!has_peak && !has_runs && !has_offset) return pattern;

  const double rows_in_period = length / (peak - powers.begin() + 1.0);
  if (has_offset && (mean * mean > variance || (!has_peak && !has_runs))) {
    pattern.kind = Pattern::Kind::kOffset;
  } else if (has_peak && rows_in_period < count / 3) {
    const std::vector<double>& times = rows.measured().times;
    pattern.kind = Pattern::Kind::kPeriodic;
    pattern.period = rows_in_period * (times.back() - times.front()) / (count - 1);
  } else {
    pattern.kind = Pattern::Kind::kRuns;
  }
  // A pattern takes few frequencies, so the median power is that of the noise.
  pattern.noise = std::min(Median(powers) / std::numbers::ln2, variance);
  // Noisier series with the same weight pull the fit about by a few standard errors, which shows in
  // a quiet one and is no fault of the model.
  constexpr double kPullOfOthers = 12;  // In χ².
  const double squared = size * size;
  if (series_count > 1 && count * (squared - pattern.noise) < kPullOfOthers * (1 - squared) &&
      squared < 1) {
    return {.noise = squared};
  }
  return pattern;
}

FitWarning PatternWarning(const FitProblem& problem, absl::Span<const SeriesRows> all,
                          absl::Span<const Pattern> patterns, absl::Span<const double> residuals,
                          const Covariance& covariance, const FitResult& result) {
  constexpr size_t kMostDescribed = 3;
  FitWarning warning;
  warning.kind = FitWarning::Kind::kNotNoise;
  std::vector<std::string> findings;
  for (size_t s = 0; s < all.size(); ++s) {
    if (patterns[s].kind == Pattern::Kind::kNone) continue;
    const FitSeries& series = *all[s].series;
    if (!absl::c_linear_search(warning.names, series.name)) warning.names.push_back(series.name);
    if (findings.size() == kMostDescribed) continue;
    findings.push_back(
        absl::StrCat("the values of ", Mention(problem, series), " ", Describe(patterns[s])));
  }
  const double factor = ErrorFactor(all, residuals, covariance, result);
  warning.message = absl::StrCat(
      "The residuals from the fitted motion are not noise: ", absl::StrJoin(findings, "; "),
      ". The model is missing something, and the standard errors are too small",
      factor >= 1.5
          ? absl::StrCat(", by a factor of up to about ", Roughly(std::round(factor)), ".")
          : ", though perhaps by little.");
  return warning;
}

}  // namespace atwood::fit::statistics_internal
