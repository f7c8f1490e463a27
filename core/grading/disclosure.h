// Decides which values a student sees.
//
// A secret is a value in `hide`, or one that the model works out to be the key of a part. Secrets
// are withheld, and so are the values that are worked out from them. If a part needs one of the
// latter, it states the formula in place of the number. If even that is not enough, or if a part
// needs the key of another, the number is shown and the check fails. So a course takes no new
// assignment that leaks, and one that it already has can still be solved.

#ifndef ATWOOD_CORE_GRADING_DISCLOSURE_H_
#define ATWOOD_CORE_GRADING_DISCLOSURE_H_

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/assignment/problem.h"

namespace atwood::grading_internal {

// Immutable and thread-safe.
class Disclosure {
 public:
  struct Remarks {
    std::vector<Diagnostic> errors, warnings;
  };

  // The arguments must outlive this, and there is a judge for each part. If there are values to
  // withhold, it integrates the motion a few times to find which are needed.
  Disclosure(const Assignment& assignment, absl::Span<const std::unique_ptr<const Judge>> judges);

  // The problem as a student with this variant sees it, but with its solution, and with options in
  // the file's order and without labels.
  absl::StatusOr<Problem> Pose(absl::Span<const Setting> variant) const;

  // Whether the part's key is among the values shown, or the part needs one that gives a secret
  // away. This may integrate the motion a few times.
  Remarks Check(size_t part) const;

 private:
  using Names = std::set<std::string>;

  // What is decided for one part.
  struct PartView {
    Names withheld;
    std::vector<std::string> formulas;  // Such as "`I = m*R^2/2`".
    std::vector<Diagnostic> errors;
    int trials = 0;  // How often its answer has been worked out with a value changed.
  };

  // A value that a student sees, and could type as the answer.
  struct ShownKey {
    std::string name;
    bool derived = false;  // The file gives it as a formula.
    bool given = false;    // It is shown with one part only.
  };

  std::vector<ShownKey> ShownKeys(size_t part) const;
  // For one of the part's keys, which is at `index` in Judge::AllKeys.
  std::vector<ShownKey> ValuesThatShow(size_t part, size_t index, double key) const;
  Names KeysToWithhold();
  void WithholdFollowers(const Names& keys);
  void StateFormulas(const Names& keys);
  Names FollowersOf(const std::string& source, const Part& part) const;
  bool Needs(size_t part, const std::string& name);

  const Assignment& assignment_;
  const absl::Span<const std::unique_ptr<const Judge>> judges_;
  // A typical student's draw and values. A value that is drawn follows no other.
  std::vector<Setting> variant_;
  std::vector<Quantity> values_;
  Names derived_;   // The values that are formulas of others.
  Names withheld_;  // From the values that hold for every part.
  std::vector<PartView> views_;
};

}  // namespace atwood::grading_internal

#endif  // ATWOOD_CORE_GRADING_DISCLOSURE_H_
