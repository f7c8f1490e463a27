// What the options of a choice are called, and how an answer picks among them.

#ifndef ATWOOD_CORE_GRADING_CHOICE_OPTION_NAMES_H_
#define ATWOOD_CORE_GRADING_CHOICE_OPTION_NAMES_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "core/grading/assignment/judge.h"

namespace atwood {

// One for each place in a student's list: A, B, C. Where an option's key or text is one of those,
// they are 1, 2, 3, or failing that A1, A2, A3, so that no answer has two meanings.
std::vector<std::string> OptionLabels(const Part& part);

// A key such as `correct`, which a student could guess without knowing the answer.
std::optional<SourceText> TellingKey(const Part& part);

// The indices in part.options that `answer` picks, in rising order. It may name each by its label,
// its text or its key, whatever the case. If there is a TellingKey, keys count only where the
// options are not shuffled. An error is the answer's fault, and names no key.
absl::StatusOr<std::vector<int>> PickedOptions(const Part& part, const Answer& answer);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_CHOICE_OPTION_NAMES_H_
