#include "core/analysis/fit/statistics/undetermined.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "core/analysis/fit/statistics/combinations.h"
#include "core/analysis/fit/statistics/phrases.h"
#include "core/analysis/fit/statistics/series.h"

namespace atwood::fit::statistics_internal {
namespace {

// An error of this many times an unknown's size leaves nothing of its value.
constexpr double kMeaninglessError = 1000;

std::string Mentions(const FitProblem& problem, absl::Span<const int> unknowns) {
  std::vector<std::string> mentions;
  mentions.reserve(unknowns.size());
  for (int j : unknowns) mentions.push_back(Mention(problem, problem.unknowns[j]));
  return Listed(std::move(mentions));
}

void WarnOf(const FitProblem& problem, absl::Span<const int> unknowns, std::string message,
            FitResult& result) {
  if (unknowns.empty()) return;
  FitWarning& warning = result.warnings.emplace_back();
  warning.kind = FitWarning::Kind::kUndetermined;
  warning.message = std::move(message);
  for (int j : unknowns) {
    const std::string& name = problem.unknowns[j].name;
    if (!absl::c_linear_search(warning.names, name)) warning.names.push_back(name);
  }
}

std::string Describe(const FitProblem& problem, const ConfoundedSet& set) {
  const std::string names = Mentions(problem, set.members);
  if (set.members.size() == 1) {
    return absl::StrCat("The data do not determine ", names, ". Measure it in another way.");
  }
  std::string message = absl::StrCat("The data cannot tell ", names, " apart");
  std::vector<std::string> known;
  known.reserve(set.combinations.size());
  for (const FittedCombination& combination : set.combinations) {
    known.push_back(absl::StrCat(
        combination.formula, " = ",
        WithUnit(WithError(combination.value, combination.uncertainty), combination.unit)));
  }
  if (known.empty()) {
    absl::StrAppend(&message, ": a change in one can be made up for by the rest");
  } else {
    const bool is_all = known.size() + set.excess == set.members.size();
    absl::StrAppend(&message, ": they determine ", is_all ? "only " : "", Listed(known));
  }
  const auto is_initial = [&](int j) { return problem.unknowns[j].table.has_value(); };
  if (absl::c_all_of(set.members, is_initial) && !problem.system->model().constraints.empty()) {
    return absl::StrCat(
        message, ". If a constraint ties them, free only ", set.members.size() - set.excess,
        " of them, and the rest will follow. If not, measure the rest in another way.");
  }
  return absl::StrCat(message, ". Measure ", set.excess > 1 ? absl::StrCat(set.excess) : "one",
                      " of them in another way, and fit the rest.");
}

}  // namespace

void ReportValues(const FitProblem& problem, const Minimum& minimum, const Covariance& covariance,
                  FitResult& result) {
  const std::vector<double>& numbers = minimum.numbers;
  const int count = numbers.size();
  result.values.assign(count, {});
  std::vector<int> without_effect, bounded, faint, loose;
  for (int j = 0; j < count; ++j) {
    if (covariance.standing(j) == Covariance::Standing::kWithoutEffect) {
      (absl::c_linear_search(minimum.bounded, j) ? bounded : without_effect).push_back(j);
    }
    if (covariance.standing(j) != Covariance::Standing::kDetermined) continue;
    const double error = covariance.Error(j);
    if (error > kMeaninglessError * UsualSize(problem.unknowns[j], numbers[j])) {
      faint.push_back(j);
      continue;
    }
    if (absl::c_linear_search(minimum.loose, j)) {
      loose.push_back(j);
      continue;
    }
    result.values[j].value = numbers[j];
    result.values[j].uncertainty = error;
  }
  WarnOf(
      problem, without_effect,
      absl::StrCat("The measured motion does not depend on ", Mentions(problem, without_effect),
                   ", so the data cannot determine ", without_effect.size() > 1 ? "them." : "it."),
      result);
  WarnOf(problem, bounded,
         absl::StrCat("The data only set a bound on ", Mentions(problem, bounded),
                      ": large changes alter the measured motion, but small ones do not."),
         result);
  WarnOf(problem, loose,
         absl::StrCat("The data do not determine ", Mentions(problem, loose),
                      ": values far from the best fit them about as well. Measure ",
                      loose.size() > 1 ? "one of them" : "it",
                      " in another way, or record a motion that shows more, such as its start."),
         result);
  WarnOf(problem, faint,
         absl::StrCat("The measured motion depends so little on ", Mentions(problem, faint),
                      " that the data cannot determine ", faint.size() > 1 ? "them." : "it."),
         result);
  for (const ConfoundedSet& set : ConfoundedSets(problem, numbers, covariance)) {
    WarnOf(problem, set.members, Describe(problem, set), result);
    absl::c_copy(set.combinations, std::back_inserter(result.combinations));
  }

  // A value near zero is a finding. One whose error exceeds also what the user expected is not.
  std::vector<int> vague;
  for (int j = 0; j < count; ++j) {
    FittedValue& fitted = result.values[j];
    if (!fitted.value) continue;
    fitted.correlations.resize(count);
    for (int i = 0; i < count; ++i) {
      if (result.values[i].value) fitted.correlations[i] = covariance.Correlation(j, i);
    }
    if (*fitted.uncertainty > UsualSize(problem.unknowns[j], numbers[j])) vague.push_back(j);
  }
  WarnOf(problem, vague,
         absl::StrCat("The data hardly determine ", Mentions(problem, vague),
                      ": the standard error is larger than the value. Measure for longer, or free "
                      "fewer names."),
         result);
}

}  // namespace atwood::fit::statistics_internal
