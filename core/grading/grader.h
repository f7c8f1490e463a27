// Reads a sheet, poses it to each student, and grades their answers. This and check.h are the
// entry points of grading.

#ifndef ATWOOD_CORE_GRADING_GRADER_H_
#define ATWOOD_CORE_GRADING_GRADER_H_

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/grading/assignment/assignment.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/assignment/problem.h"
#include "core/grading/assignment/sheet.h"

namespace atwood {

namespace grading_internal {
class Disclosure;
}

// Immutable and thread-safe. An empty `student` has the model's own values. Every error is
// INVALID_ARGUMENT with a Diagnostic, is a fault of the assignment or of the call, and may quote a
// key.
class Grader {
 public:
  // Takes some milliseconds for each part, so keep the result. DrawVariant says what
  // `draw_secret` does.
  static absl::StatusOr<std::shared_ptr<const Grader>> Make(absl::string_view text,
                                                            absl::string_view file_name,
                                                            absl::string_view draw_secret = "",
                                                            const FigureFiles& files = {});

  ~Grader();

  const Sheet& sheet() const { return sheet_; }
  // The parts of all the problems are counted in one list, in the file's order.
  int part_count() const { return static_cast<int>(places_.size()); }
  absl::StatusOr<int> FindPart(absl::string_view name) const;
  // The index of a part's problem, and its index among that problem's parts.
  struct PartPlace {
    int problem, part;
  };
  PartPlace place_of(int part) const { return places_[part]; }
  const Assignment& problem_of(int part) const { return sheet_.problems[places_[part].problem]; }
  const Part& part(int part) const { return problem_of(part).parts[places_[part].part]; }
  const Judge& judge(int part) const { return *judges_[part]; }
  const grading_internal::Disclosure& disclosure(int problem) const {
    return *disclosures_[problem];
  }
  // Not OK if the part rests on a value that was most likely meant in another way than it reads, as
  // `M: 3 m` beside a mass m. Assess then gives this error. Such an assignment can still be posed,
  // so that a course which holds one opens.
  const absl::Status& misreading(int part) const { return misreadings_[part]; }
  // The first among all the parts.
  absl::Status misreading() const;

  // The worked solutions hold the keys, and so are left out unless they are asked for.
  enum class Solutions { kWithheld, kShown };
  absl::StatusOr<Problem> Pose(absl::string_view student,
                               Solutions solutions = Solutions::kWithheld) const;
  // One of sheet().problems. What its author should mend in its texts and its figure does not stop
  // it from being posed, and is added to any `faults`.
  absl::StatusOr<Problem> PoseProblem(int problem, absl::string_view student,
                                      Solutions solutions = Solutions::kWithheld,
                                      std::vector<Diagnostic>* faults = nullptr) const;
  // The same at less cost, for its values alone: its texts are as written, and it has no figure.
  absl::StatusOr<Problem> PoseValues(int problem, absl::string_view student) const;
  AnswerReading Preview(int part, absl::string_view student, const Answer& answer) const;
  absl::StatusOr<Grade> Assess(int part, absl::string_view student, const Answer& answer) const;

  // Of a choice: the label under which `student` sees each option, and the keys of those that an
  // answer picks. The second fails if the answer cannot be read.
  absl::StatusOr<std::map<std::string, std::string>> LabelsByKey(int part,
                                                                 absl::string_view student) const;
  absl::StatusOr<std::vector<std::string>> PickedKeys(int part, absl::string_view student,
                                                      const Answer& answer) const;

  // The memory that it holds, to within a factor of two.
  size_t bytes() const;

 private:
  Grader(Sheet sheet, absl::string_view draw_secret);

  absl::Status AddJudges(int problem);
  // `answer` with the options as `student` saw them, if the part is a choice.
  absl::StatusOr<Answer> WithOptions(int part, absl::string_view student, Answer answer) const;

  const Sheet sheet_;
  const std::string draw_secret_;
  // These three have an entry for each part.
  std::vector<PartPlace> places_;
  std::vector<std::unique_ptr<const Judge>> judges_;
  std::vector<absl::Status> misreadings_;
  std::vector<std::unique_ptr<const grading_internal::Disclosure>> disclosures_;
};

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_GRADER_H_
