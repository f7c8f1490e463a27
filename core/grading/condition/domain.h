// The key of a `condition` part, and the values over which an answer has to agree with it.

#ifndef ATWOOD_CORE_GRADING_CONDITION_DOMAIN_H_
#define ATWOOD_CORE_GRADING_CONDITION_DOMAIN_H_

#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/condition/region.h"
#include "core/grading/symbolic/reading/answer_names.h"
#include "core/grading/symbolic/samples/instant_sampler.h"
#include "core/grading/symbolic/samples/sample_space.h"

namespace atwood::condition_internal {

// Immutable and thread-safe.
class Domain {
 public:
  // What some formulas need beyond the parameters, which is the costly part of a point.
  struct Needs {
    bool state = false, frequencies = false;
  };

  static absl::StatusOr<std::unique_ptr<const Domain>> Make(const Assignment& assignment,
                                                            const Part& part, Setup setup);

  const Setup& setup() const { return setup_; }
  const Condition& key() const { return key_; }
  const std::vector<AnswerName>& names() const { return names_; }
  const std::vector<Sample>& samples() const { return runs_ ? starts_ : space_->samples(); }
  // Those of the space that the key or an answer can depend on.
  const std::vector<SampleSpace::Variable>& variables() const { return variables_; }
  // Whether the key states a hidden constraint, which has therefore been lifted.
  bool asks_for_constraint() const { return asks_for_constraint_; }
  // Whether values are known only as well as doubles give them.
  bool coarse() const { return needs_.frequencies || costly(); }
  // Whether each point takes a run of the model, as it does with `at`.
  bool costly() const { return runs_.has_value(); }

  // `condition` with each ω² made negative where ω is imaginary. `graph` is a copy of the model's.
  Condition WithSignedSquares(Condition condition, Graph& graph) const;
  Needs NeedsOf(const Graph& graph, absl::Span<const Expr> formulas) const;

  // Brings the rest of `point` into line with its variables, and says whether it is in the domain.
  // If it is not, only because the instant of `at` never comes, `unreached` is set.
  bool Settle(Point& point, const std::vector<bool>& closed, Allowance& allowance,
              bool* unreached = nullptr) const;
  // The same, but only as far as is needed, and with no regard to `assume`.
  bool Settle(Point& point, const std::vector<bool>& closed, Needs needs, Allowance& allowance,
              bool* unreached = nullptr) const;

 private:
  Domain(const Assignment& assignment, const Part& part, Setup setup);

  absl::Status ReadKey();
  absl::Status Draw();
  absl::Status LiftStatedConstraints();
  bool KeyFailsSomewhere() const;
  void ChooseVariables();
  absl::Status PrepareRuns();
  bool RunTo(Point& point, Allowance& allowance, bool* unreached) const;

  const Assignment& assignment_;
  const Part& part_;
  Setup setup_;
  Expr stable_;  // A symbol for Stability::sign, with `about`.
  int free_roots_ = 0;
  Condition key_;
  std::vector<AnswerName> names_;
  SamplePlan plan_;
  bool asks_for_constraint_ = false;
  Needs needs_;
  std::unique_ptr<const SampleSpace> space_;
  std::vector<SampleSpace::Variable> variables_;
  std::optional<InstantSampler> runs_;
  std::vector<Sample> starts_;         // Its samples.
  std::vector<int> principal_angles_;  // The ranks of the key's coordinates that stay within ±π.
};

}  // namespace atwood::condition_internal

#endif  // ATWOOD_CORE_GRADING_CONDITION_DOMAIN_H_
