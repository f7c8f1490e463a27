#include "core/analysis/fit/statistics/combinations.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/formula/units/units.h"

namespace atwood::fit::statistics_internal {
namespace {

// The null directions in reduced echelon form: each has 1 for its pivot, and the others 0 there.
struct Echelon {
  std::vector<std::vector<double>> directions;
  std::vector<int> pivots;
};

// The unknowns with the simplest dimensions come first, since a pivot ends up as a divisor: that
// gives g/l and k/m.
std::vector<int> PivotOrder(const FitProblem& problem) {
  const auto complexity = [&](int j) {
    double sum = 0;
    for (double power : problem.unknowns[j].dimension.value_or(Dimension{}).powers) {
      sum += std::abs(power);
    }
    return sum;
  };
  std::vector<int> order(problem.unknowns.size());
  std::iota(order.rbegin(), order.rend(), 0);
  absl::c_stable_sort(order, [&](int a, int b) { return complexity(a) < complexity(b); });
  return order;
}

Echelon EchelonOf(const FitProblem& problem, const Covariance& covariance) {
  constexpr double kNegligible = 1e-5;  // Of the largest entry, where the columns have length 1.
  Echelon echelon{.directions = covariance.null_directions(), .pivots = {}};
  std::vector<std::vector<double>>& rows = echelon.directions;
  const auto scaled = [&](const std::vector<double>& row, int j) {
    return row[j] == 0 ? 0 : std::abs(row[j]) / covariance.lone_error(j);
  };
  const std::vector<int> order = PivotOrder(problem);
  for (int j : order) {
    const auto next = rows.begin() + echelon.pivots.size();
    const auto best = std::max_element(next, rows.end(), [&](const auto& a, const auto& b) {
      return scaled(a, j) < scaled(b, j);
    });
    if (best == rows.end() || scaled(*best, j) < kNegligible) continue;
    std::iter_swap(next, best);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      if (row == next) continue;
      const double factor = (*row)[j] / (*next)[j];
      for (int i : order) (*row)[i] -= factor * (*next)[i];
      (*row)[j] = 0;
    }
    echelon.pivots.push_back(j);
  }
  rows.resize(echelon.pivots.size());
  for (size_t k = 0; k < rows.size(); ++k) {
    double largest = 0;
    for (int j : order) largest = std::max(largest, scaled(rows[k], j));
    const double pivot = rows[k][echelon.pivots[k]];
    for (int j : order) {
      const bool counts = j == echelon.pivots[k] || scaled(rows[k], j) > kNegligible * largest;
      rows[k][j] = counts ? rows[k][j] / pivot : 0;
    }
  }
  return echelon;
}

// The least multiple of `ratios` that consists of small whole numbers, if there is one.
std::optional<std::vector<double>> WholeMultiple(const std::vector<double>& ratios, int largest) {
  constexpr double kSlack = 2e-4;
  for (int factor = 1; factor <= largest; ++factor) {
    std::vector<double> whole(ratios.size());
    bool fits = true;
    for (size_t j = 0; j < ratios.size(); ++j) {
      whole[j] = std::round(factor * ratios[j]);
      fits &= std::abs(whole[j]) <= largest &&
              std::abs(factor * ratios[j] - whole[j]) <= kSlack * std::abs(whole[j]);
    }
    if (fits) return whole;
  }
  return std::nullopt;
}

double SumOfSizes(const std::vector<double>& numbers) {
  double sum = 0;
  for (double number : numbers) sum += std::abs(number);
  return sum;
}

class Combiner {
 public:
  Combiner(const FitProblem& problem, absl::Span<const double> numbers,
           const Covariance& covariance)
      : problem_(problem), numbers_(numbers), covariance_(covariance) {}

  // A product or a sum whose gradient is a multiple of `gradient`, which has 1 for `lead`.
  std::optional<FittedCombination> WithGradient(const std::vector<double>& gradient,
                                                int lead) const {
    std::vector<double> logarithmic(gradient.size());
    bool has_zero = false, differ = false, all_known = true;
    double sum = 0, sum_of_sizes = 0;
    const std::optional<Dimension>& dimension = problem_.unknowns[lead].dimension;
    for (size_t j = 0; j < gradient.size(); ++j) {
      if (gradient[j] == 0) continue;
      has_zero |= numbers_[j] == 0;
      logarithmic[j] = gradient[j] * numbers_[j] / numbers_[lead];
      const std::optional<Dimension>& other = problem_.unknowns[j].dimension;
      differ |= dimension && other && dimension != other;
      all_known &= other.has_value();
      sum += gradient[j] * numbers_[j];
      sum_of_sizes += std::abs(gradient[j] * numbers_[j]);
    }
    const auto powers = has_zero ? std::nullopt : WholeMultiple(logarithmic, 4);
    const auto terms = differ ? std::nullopt : WholeMultiple(gradient, 12);
    if (!powers && !terms) return std::nullopt;
    if (!terms) return Product(*powers);
    if (!powers) return Sum(*terms, lead);
    // At a = b, the gradient of a + b is that of a b, and the gradient of a − b that of a/b.
    if (std::abs(sum) < 1e-3 * sum_of_sizes) return Product(*powers);
    if (SumOfSizes(*powers) < SumOfSizes(*terms) && !all_known) return Product(*powers);
    if (SumOfSizes(*terms) < SumOfSizes(*powers) || all_known) return Sum(*terms, lead);
    return std::nullopt;
  }

 private:
  std::string Name(int j) const {
    const FitUnknown& unknown = problem_.unknowns[j];
    if (!unknown.table || problem_.table_names.size() < 2) return unknown.name;
    return absl::StrCat(unknown.name, "[", *unknown.table + 1, "]");
  }

  FittedCombination Product(const std::vector<double>& powers) const {
    std::vector<std::string> above, below;
    std::vector<double> gradient(powers.size());
    std::optional<Dimension> dimension = Dimension{};
    double value = 1;
    for (size_t j = 0; j < powers.size(); ++j) {
      if (powers[j] == 0) continue;
      const double size = std::abs(powers[j]);
      (powers[j] > 0 ? above : below)
          .push_back(size == 1 ? Name(j) : absl::StrCat(Name(j), "^", size));
      value *= std::pow(numbers_[j], powers[j]);
      gradient[j] = powers[j] / numbers_[j];
      const std::optional<Dimension>& own = problem_.unknowns[j].dimension;
      dimension =
          dimension && own ? std::optional(dimension->Times(*own, powers[j])) : std::nullopt;
    }
    std::string formula = absl::StrJoin(above, "*");
    if (below.size() == 1) absl::StrAppend(&formula, "/", below[0]);
    if (below.size() > 1) absl::StrAppend(&formula, "/(", absl::StrJoin(below, "*"), ")");
    return {.formula = formula,
            .value = value,
            .uncertainty = std::abs(value) * covariance_.ErrorOfSum(gradient),
            .unit = dimension ? UnitText(*dimension) : ""};
  }

  FittedCombination Sum(const std::vector<double>& coefficients, int lead) const {
    std::string formula;
    for (const double sign : {1.0, -1.0}) {
      for (size_t j = 0; j < coefficients.size(); ++j) {
        const double size = sign * coefficients[j];
        if (size <= 0) continue;
        if (!formula.empty()) absl::StrAppend(&formula, sign > 0 ? " + " : " - ");
        absl::StrAppend(&formula, size == 1 ? "" : absl::StrCat(size, "*"), Name(j));
      }
    }
    return {.formula = formula,
            .value = Dot(coefficients, numbers_),
            .uncertainty = covariance_.ErrorOfSum(coefficients),
            .unit = problem_.unknowns[lead].unit};
  }

  const FitProblem& problem_;
  absl::Span<const double> numbers_;
  const Covariance& covariance_;
};

}  // namespace

std::vector<ConfoundedSet> ConfoundedSets(const FitProblem& problem,
                                          absl::Span<const double> numbers,
                                          const Covariance& covariance) {
  const int count = numbers.size();
  const Echelon echelon = EchelonOf(problem, covariance);
  // Unknowns that share a null direction get the same label.
  std::vector<int> labels(count);
  absl::c_iota(labels, 0);
  for (size_t k = 0; k < echelon.pivots.size(); ++k) {
    for (int j = 0; j < count; ++j) {
      const int from = labels[j], to = labels[echelon.pivots[k]];
      if (echelon.directions[k][j] != 0) absl::c_replace(labels, from, to);
    }
  }

  const Combiner combiner(problem, numbers, covariance);
  std::vector<ConfoundedSet> sets;
  for (int j = 0; j < count; ++j) {
    if (covariance.standing(j) != Covariance::Standing::kConfounded) continue;
    auto set = absl::c_find_if(
        sets, [&](const ConfoundedSet& other) { return labels[other.members[0]] == labels[j]; });
    if (set == sets.end()) set = sets.emplace(set);
    set->members.push_back(j);
    if (absl::c_linear_search(echelon.pivots, j)) {
      ++set->excess;
      continue;
    }
    std::vector<double> gradient(count);
    for (size_t k = 0; k < echelon.pivots.size(); ++k) {
      gradient[echelon.pivots[k]] = -echelon.directions[k][j];
    }
    if (SumOfSizes(gradient) == 0) continue;
    gradient[j] = 1;
    if (auto combination = combiner.WithGradient(gradient, j)) {
      set->combinations.push_back(*std::move(combination));
    }
  }
  return sets;
}

}  // namespace atwood::fit::statistics_internal
