// The fits that a part of kind `fit` makes: of a student's table, and of a synthetic one.

#ifndef ATWOOD_CORE_GRADING_EXPERIMENT_EXPERIMENT_H_
#define ATWOOD_CORE_GRADING_EXPERIMENT_EXPERIMENT_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/analysis/fit/problem/fit_problem.h"
#include "core/analysis/fit/problem/fit_result.h"
#include "core/grading/assignment/judge.h"
#include "core/integrate/run.h"

namespace atwood::experiment_internal {

// Of all the fits for one answer.
inline constexpr int64_t kWorkForAnswer = 4000 * kWorkPerMillisecond;

struct FittedTable {
  bool ok() const { return result.outcome == FitResult::Outcome::kFitted; }

  FitResult result;         // Its values are those of `free`, and then those of `also_free`.
  bool noise_free = false;  // The motion explains the table to its last digit.
};

// Immutable and thread-safe.
class Experiment {
 public:
  // `part` outlives the result. A fault in it gives INVALID_ARGUMENT with a Diagnostic.
  static absl::StatusOr<Experiment> Make(const Part& part, const Setup& setup);

  const Model& model() const { return system_->model(); }
  size_t bytes() const { return system_->bytes(); }
  // The columns that are fitted if a table has them.
  const std::vector<std::string>& columns() const { return columns_; }

  // Fills in the headings and the notes of `reading`. An error is the table's fault.
  absl::Status Read(const Answer& answer, AnswerReading& reading) const;
  // Fits a table that Read has passed, starting from `settings`, and takes its cost from `work`. An
  // error is the answer's fault, and tells nothing of the model's values.
  absl::StatusOr<FittedTable> FitTo(const Answer& answer, std::vector<Setting> settings,
                                    int64_t& work) const;
  // The motion over the model's duration, with a little noise that is the same each time.
  absl::StatusOr<std::string> SyntheticTable(absl::Span<const Setting> settings) const;

 private:
  explicit Experiment(const Part& part) : part_(part) {}

  absl::Status ChooseColumns();
  TableSelection SelectionOf(const Answer& answer) const;

  const Part& part_;
  std::shared_ptr<const System> system_;
  Values values_;  // The model's own.
  std::vector<std::string> unknowns_;
  Measurable measurable_;
  std::vector<std::string> columns_, ignored_;  // Together, all that are measurable.
};

}  // namespace atwood::experiment_internal

#endif  // ATWOOD_CORE_GRADING_EXPERIMENT_EXPERIMENT_H_
