// Tests an assignment before students see it.

#ifndef ATWOOD_CORE_GRADING_CHECK_H_
#define ATWOOD_CORE_GRADING_CHECK_H_

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "core/grading/assignment/range.h"
#include "core/grading/grader.h"
#include "core/model/values.h"

namespace atwood {

inline constexpr int kDefaultCheckedVariants = 32;
inline constexpr int kMaxCheckedVariants = 10000;

// After an error some student would be graded wrongly, or not at all.
enum class Severity { kWarning, kError };

// For the instructor only: it may quote a key.
struct Finding {
  Severity severity = Severity::kError;
  std::string part;  // Empty if it concerns the whole assignment.
  Diagnostic diagnostic;
  // The first variant that showed it. Empty for the model's own values, and for a finding that no
  // variant bears on.
  std::vector<Setting> variant;
  int count = 1;  // Of the sets of values that showed it.
};

// Checks each part at the model's own values and at each variant, and grades its samples. The
// findings depend only on the arguments. Not thread-safe.
class AssignmentCheck {
 public:
  // `variants` is from 0 to kMaxCheckedVariants. Up to half of them are corners of the ranges, and
  // the rest are drawn as for students.
  AssignmentCheck(std::shared_ptr<const Grader> grader, int variants);
  AssignmentCheck(const AssignmentCheck&) = delete;
  AssignmentCheck& operator=(const AssignmentCheck&) = delete;

  // Checks one part at one variant, or grades one sample: usually a millisecond, and at most a few
  // seconds. Does nothing once done.
  void Step();
  bool done() const { return steps_taken_ == steps(); }
  int steps() const;
  int steps_taken() const { return steps_taken_; }

  // How many are checked besides the model's own values: 0 if no problem has `vary`.
  int variants() const { return variants_; }
  // How many sample answers are graded.
  int samples() const { return samples_; }
  // So far, in the order found. A fault is listed once, however many variants show it.
  const std::vector<Finding>& findings() const { return findings_; }
  // No finding so far is an error.
  bool passed() const;

 private:
  // `index` is 0 for the model's own values.
  absl::StatusOr<std::vector<Setting>> VariantAt(int problem, int index) const;
  void NoteProblem(int problem);
  void CheckPart(int part, int variant_index);
  void GradeSample(int index);
  void Report(Finding finding);

  const std::shared_ptr<const Grader> grader_;
  std::vector<std::vector<DrawRange>> ranges_;  // Of each problem.
  std::vector<int> numeric_parts_;              // Those that a variant bears on.
  int variants_ = 0;
  int samples_ = 0;
  int steps_taken_ = 0;
  std::vector<Finding> findings_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_CHECK_H_
