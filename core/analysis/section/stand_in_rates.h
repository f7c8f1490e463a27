// The stand-ins that a user gives in place of rates: the angular velocity of a free body, and the
// momenta of a Hamiltonian that was turned into its Lagrangian. Each is n·q' + b, where n and b
// depend on the positions.

#ifndef ATWOOD_CORE_ANALYSIS_SECTION_STAND_IN_RATES_H_
#define ATWOOD_CORE_ANALYSIS_SECTION_STAND_IN_RATES_H_

#include <algorithm>
#include <vector>

#include "absl/types/span.h"
#include "core/formula/graph/evaluate.h"
#include "core/model/model.h"

namespace atwood::section_internal {

// With n coordinates, a section numbers their rates from 0, and stand-in k as rate n + k.
class StandInRates {
 public:
  explicit StandInRates(const Model& model);

  // In order. A stand-in for positions, such as one of Euler's angles, has none.
  const std::vector<int>& numbers() const { return numbers_; }
  bool Has(int number) const { return std::ranges::binary_search(numbers_, number); }
  int size_of_formulas() const { return formulas_.size(); }

  // Works out each n and b. `symbols` are the values of the model's, by rank.
  void MoveTo(absl::Span<const double> symbols);
  absl::Span<const double> Normal(int number) const { return Row(number).subspan(1); }
  double Offset(int number) const { return Row(number)[0]; }

 private:
  absl::Span<const double> Row(int number) const;

  int n_;
  std::vector<int> numbers_;
  Evaluator<double> formulas_;
  std::vector<double> rows_;  // b and then n, for each.
};

}  // namespace atwood::section_internal

#endif  // ATWOOD_CORE_ANALYSIS_SECTION_STAND_IN_RATES_H_
