// What makes one formula a right answer to a `formula` part: it equals the key, perhaps `up_to` a
// constant or a factor; or it is the key's series to some `order`; or it `satisfies` a relation.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_CRITERION_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_CRITERION_H_

#include <memory>

#include "absl/status/statusor.h"
#include "core/grading/symbolic/samples/comparison.h"
#include "core/grading/symbolic/samples/instant_sampler.h"

namespace atwood {

class StatedRelation;

// Immutable and thread-safe.
class Criterion {
 public:
  virtual ~Criterion() = default;

  // `answer` is in `graph`, which is a copy of the model's.
  virtual Judgement Apply(Expr answer, Graph& graph, Allowance& allowance) const = 0;
  // Numbers that every right answer gives at `sample`, if there are any.
  virtual Row KeyValues(const Sample& /*sample*/, Allowance& /*allowance*/) const { return {}; }
};

struct FormulaKey {
  const Part& part;
  const Setup& setup;
  Expr formula;                              // The part's `answer`, or one component of it.
  const StatedRelation* relation = nullptr;  // In place of that.
};

// A key that is taken from a run is widened by this share of itself. That hides the error of the
// run, and also the tiny push that starts a bead from the top of a sphere.
inline constexpr double kSlackAtInstant = 2e-8;

// What `key` refers to, and `samples`, outlive the result. An error is a fault of the part.
using MadeCriterion = absl::StatusOr<std::unique_ptr<const Criterion>>;
MadeCriterion NewCriterion(const FormulaKey& key, const SampleSet& samples);
// For a part with `at`, whose `samples` came from `sampler`.
MadeCriterion NewCriterionAtInstant(const FormulaKey& key, const SampleSet& samples,
                                    InstantSampler& sampler);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_CRITERION_H_
