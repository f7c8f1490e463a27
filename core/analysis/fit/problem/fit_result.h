// What a fit finds. The messages of fit.proto say what each field means.

#ifndef ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_FIT_RESULT_H_
#define ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_FIT_RESULT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace atwood {

struct FittedValue {
  std::optional<double> value, uncertainty;
  std::vector<double> correlations;
};

struct FittedCombination {
  std::string formula;
  double value = 0, uncertainty = 0;
  std::string unit;
};

struct FitWarning {
  enum class Kind { kUndetermined, kNotNoise, kStrayRows, kChiSquared };

  Kind kind = Kind::kUndetermined;
  std::string message;
  std::vector<std::string> names;
};

struct StrayRow {
  int index = 0;
  double deviations = 0;
};

struct SeriesResiduals {
  double rms = 0;
  std::vector<double> residuals;
  std::vector<StrayRow> strays;
};

struct FitCurve {
  std::vector<double> times, values;
};

struct FitResult {
  enum class Outcome { kFitted, kFailed };

  Outcome outcome = Outcome::kFailed;
  std::string reason;
  std::vector<FittedValue> values;  // One for each unknown.
  std::vector<FittedCombination> combinations;
  std::optional<double> chi_squared;
  int64_t degrees_of_freedom = 0;
  double information_criterion = 0;
  std::vector<FitWarning> warnings;
  std::vector<SeriesResiduals> residuals;  // One for each series.
  int iterations = 0;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_ANALYSIS_FIT_PROBLEM_FIT_RESULT_H_
