// Tests whether two formulas are identical, or proportional, by evaluating them at random points.
// Different analytic functions agree only on a set of measure zero, so a few points are enough. For
// polynomials see Schwartz, "Fast probabilistic algorithms for verification of polynomial
// identities", Journal of the ACM 27 (1980).

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_COMPARISON_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_COMPARISON_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "core/grading/assignment/verdict.h"
#include "core/grading/symbolic/samples/sample.h"

namespace atwood {

// The verdict is kInvalid if too little of the answer could be evaluated to judge it.
struct Judgement {
  Verdict verdict = Verdict::kInvalid;
  std::vector<std::string> feedback;
};

// The numbers by which a rule compares some formulas, such as their values, or the Euler-Lagrange
// expressions that they give as Lagrangians. They are linear in each formula.
struct Measurement {
  // A row for each formula, at the sample with that index.
  std::function<std::vector<Row>(int, Allowance&)> read;
  bool branches = false;  // As Circuit::branches.
};

// The values of `formulas` at each of `samples`, which outlive the result.
Measurement ValuesAt(const SampleSet& samples, const Graph& graph, absl::Span<const Expr> formulas);
// The change in `values` from each sample to the other of its pair, which leaves out any constant.
Measurement ChangesOf(Measurement values);

inline bool IsMinusOne(const Ball& ratio) { return (ratio + Ball(1)).lost(); }
Row Difference(const Row& a, const Row& b);
bool AllDefined(absl::Span<const Ball> balls);
// Whether one of them is certainly not zero.
bool AnyNonzero(absl::Span<const Ball> balls);

// Counts the samples at which a claim was tested and did not fail.
struct Tally {
  enum class Result { kHolds, kFails, kUnclear };
  // It fails if it is hardly anywhere real, and is unclear if round-off mostly swamps it.
  Result Outcome() const;

  int undefined = 0, imprecise = 0, precise = 0;
};

// Whether the one formula that `answer` measures agrees with `key` at each sample. Unless
// `may_be_undefined`, it has to be real at all of them.
Tally::Result Compare(const Measurement& answer, absl::Span<const Row> key,
                      const SampleSet& samples, bool may_be_undefined, Allowance& allowance);

// `read` gives the same number of rows for each sample up to `count`, or none. For each row k after
// the first, this finds the number c ≠ 0 for which row 0 = c × row k at every sample, if there is
// one.
std::vector<std::optional<Ball>> CommonRatios(int count,
                                              absl::FunctionRef<std::vector<Row>(int)> read);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_COMPARISON_H_
