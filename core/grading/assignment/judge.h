// The interface through which a part is graded. There is one implementation for each AnswerForm.

#ifndef ATWOOD_CORE_GRADING_ASSIGNMENT_JUDGE_H_
#define ATWOOD_CORE_GRADING_ASSIGNMENT_JUDGE_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "core/data/headings/column_choice.h"
#include "core/grading/assignment/assignment.h"
#include "core/grading/assignment/setup.h"
#include "core/grading/assignment/verdict.h"

namespace atwood {

struct Answer {
  absl::string_view content;  // What was typed, or the bytes of a file.
  // What the student gave for the part that this one follows through from.
  std::optional<absl::string_view> lagrangian;
  std::vector<ColumnChoice> columns;  // For a table.
  bool decimal_comma = false;         // For a number: a comma is known to mark decimals.
  // For a choice: the index in Part::options at each place of the student's list, and the text that
  // they saw for each index. Either is as in the file if it is empty.
  std::vector<int> option_order;
  std::vector<std::string> option_texts;
  // For a fit, whose content is the table. If it is empty, the values are sought in the content.
  absl::string_view fitted_values;
};

// Immutable and thread-safe. Its work on any answer is bounded by a count of operations, to about a
// second, or a few for a fit. `variant` is what `vary` drew for one student.
class Judge {
 public:
  virtual ~Judge() = default;

  // Says nothing of whether the answer is right.
  virtual AnswerReading Preview(const Answer& answer) const = 0;
  // Leaves the score to the caller. An error is a fault of the assignment, never of the answer.
  virtual absl::StatusOr<Grade> Assess(const Answer& answer,
                                       absl::Span<const Setting> variant) const = 0;
  // Whether the part is sound for this variant: its key can be found and trusted, and earns full
  // marks. If not, INVALID_ARGUMENT with a Diagnostic for the instructor.
  virtual absl::Status Check(absl::Span<const Setting> variant) const = 0;
  // What else the instructor should know of a part that has passed Check for this variant.
  virtual std::vector<Diagnostic> Warnings(absl::Span<const Setting> /*variant*/) const {
    return {};
  }
  // The right answer in SI units, if it is one number and can be found.
  virtual std::optional<double> Key(absl::Span<const Setting> /*variant*/) const {
    return std::nullopt;
  }
  // The SI unit of that; empty for a pure number, or if it is not known.
  virtual std::string key_unit() const { return ""; }
  // Every number that a right answer states, in SI units: a vector's components, or a value and its
  // uncertainty. Each has the same place for every variant, and is unset if it cannot be found.
  virtual std::vector<std::optional<double>> AllKeys(absl::Span<const Setting> variant) const {
    return {Key(variant)};
  }
  // Whether two variants have different right answers. It is true if either cannot be found.
  virtual bool Differs(absl::Span<const Setting> /*a*/, absl::Span<const Setting> /*b*/) const {
    return false;
  }
  // The names that an answer may use, less those that are hidden.
  virtual std::vector<std::string> names() const { return {}; }
  // How to write the answer, where the kind of part does not tell: a sentence or two.
  virtual std::string instructions() const { return ""; }
  // Of a choice: whether the student is to pick all that are right, and not just one.
  virtual bool takes_several() const { return false; }
  // The memory that it holds beyond a copy or two of the model, roughly.
  virtual size_t bytes() const { return 0; }
};

// `assignment` and `part` outlive the judge. A fault in the part gives INVALID_ARGUMENT with a
// Diagnostic.
using MadeJudge = absl::StatusOr<std::unique_ptr<const Judge>>;
MadeJudge NewSymbolicJudge(const Assignment& assignment, const Part& part, Setup setup);
MadeJudge NewChoiceJudge(const Assignment& assignment, const Part& part, Setup setup);
MadeJudge NewConditionJudge(const Assignment& assignment, const Part& part, Setup setup);
MadeJudge NewModeJudge(const Assignment& assignment, const Part& part, Setup setup);
MadeJudge NewNumberJudge(const Assignment& assignment, const Part& part, Setup setup);
MadeJudge NewFitJudge(const Assignment& assignment, const Part& part, Setup setup);
MadeJudge NewTrajectoryJudge(const Assignment& assignment, const Part& part, Setup setup);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_ASSIGNMENT_JUDGE_H_
