// Draws the sample points of one part. They keep the constraints and `assume`, and depend on
// nothing but the assignment, so an answer always gets the same verdict.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_SAMPLER_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_SAMPLER_H_

#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/assignment/setup.h"
#include "core/grading/symbolic/samples/sample.h"

namespace atwood {

struct SamplePlan {
  std::vector<Expr> keys;  // A sample at which one of these is not real is dropped.
  // Symbols that are not the model's: some with the formulas that give their values, and some whose
  // values are random.
  std::vector<Expr> derived, derivations, arbitrary;
  // These are positive at every sample, unless that leaves too few.
  std::vector<Expr> slips;
  bool needs_frequencies = false;
  // Otherwise inequalities are left open where closing them would leave nothing free to move.
  bool always_closed = false;
  bool always_open = false;  // Unless that leaves too few samples.
  // The indices of the parameters that differ within a pair of samples, as the state does.
  std::vector<size_t> variables;
};

// Formulas that are positive at every sample, or if they are not strict may be zero.
struct Margins {
  std::vector<Expr> formulas;
  std::vector<bool> strict;
};

// Those of the part's `assume`. `graph` is the model's, or a copy.
absl::StatusOr<Margins> AssumedMargins(const Part& part, const Setup& setup, Graph& graph);
// The same, with those of the model's stops.
absl::StatusOr<Margins> MarginsOf(const Part& part, const Setup& setup, Graph& graph);

// `graph` is a copy of the model's, in which `laws` and `dynamics` were made. It is a fault of the
// part if too few can be found.
absl::StatusOr<SampleSet> DrawSamples(const Assignment& assignment, const Part& part,
                                      const Setup& setup, Graph& graph, const Laws& laws,
                                      const LawSolver& dynamics, const SamplePlan& plan);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_SAMPLES_SAMPLER_H_
