// An assignment that begins with the part `p`, for tests of its judge.

#ifndef ATWOOD_TESTS_CORE_GRADING_ONE_PART_H_
#define ATWOOD_TESTS_CORE_GRADING_ONE_PART_H_

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/vector/vector_judge.h"
#include "tests/core/harness.h"

namespace atwood {

class OnePart {
 public:
  // `model` is a catalogue name or a map on one line, and `part` is a map on one line.
  OnePart(const std::string& model, const std::string& part, const std::string& more = "")
      : assignment_(OrFail(ReadAssignment(
            absl::StrCat("model: ", model, "\nparts:\n  p: ", part, "\n", more), "a.yaml"))) {
    const Part& asked = assignment_.parts[0];
    const auto make = asked.kind == PartKind::kNumber       ? &NewNumberJudge
                      : asked.kind == PartKind::kTrajectory ? &NewTrajectoryJudge
                      : asked.kind == PartKind::kCondition  ? &NewConditionJudge
                      : asked.kind == PartKind::kMode       ? &NewModeJudge
                                                            : &NewSymbolicJudge;
    const atwood::Setup setup = OrFail(MakeSetup(assignment_, asked));
    judge_ = asked.answers.empty() ? make(assignment_, asked, setup)
                                   : NewVectorJudge(assignment_, asked, setup);
  }
  OnePart(const OnePart&) = delete;
  OnePart& operator=(const OnePart&) = delete;

  const Judge& judge() const {
    if (!judge_.ok()) throw std::runtime_error(judge_.status().ToString());
    return **judge_;
  }
  Grade Assess(const std::string& answer, const std::vector<Setting>& variant = {}) const {
    return OrFail(judge().Assess({answer}, variant));
  }
  // The verdict and then the feedback: "incorrect: Your answer has the wrong sign".
  std::string Says(const std::string& answer, const std::vector<Setting>& variant = {}) const {
    const Grade grade = Assess(answer, variant);
    return absl::StrCat(NameOf(grade.verdict), grade.feedback.empty() ? "" : ": ",
                        absl::StrJoin(grade.feedback, " "));
  }
  std::string VerdictOn(const std::string& answer) const {
    return std::string(NameOf(Assess(answer).verdict));
  }
  // The fault of the part, as it is made or else as an answer is graded; "" if there is none.
  std::string Fault() const {
    return std::string(
        (judge_.ok() ? judge().Assess({"1"}, {}).status() : judge_.status()).message());
  }

 private:
  const Assignment assignment_;
  MadeJudge judge_;
};

}  // namespace atwood

#endif  // ATWOOD_TESTS_CORE_GRADING_ONE_PART_H_
