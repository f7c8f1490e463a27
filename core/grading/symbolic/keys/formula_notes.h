// What an instructor and a student are told about a `formula` part, apart from any answer.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_FORMULA_NOTES_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_FORMULA_NOTES_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/grading/assignment/setup.h"
#include "core/grading/symbolic/samples/sample.h"

namespace atwood {

// Refuses keys of the part that do not go together.
absl::Status CheckFormulaKeys(const Part& part);

// For the instructor. `zero_passes` if the answer 0 is CORRECT.
std::vector<Diagnostic> FormulaWarnings(const Part& part, const Setup& setup,
                                        const SampleSet& samples, bool zero_passes);

// For the student: what form the answer takes. Empty for a plain formula.
std::string FormulaInstructions(const Assignment& assignment, const Part& part, const Setup& setup);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_KEYS_FORMULA_NOTES_H_
