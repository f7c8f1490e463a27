// Formats problems, grades and how an answer was read, as text for people.

#ifndef ATWOOD_CLIENT_CLI_GRADE_WORDING_H_
#define ATWOOD_CLIENT_CLI_GRADE_WORDING_H_

#include <string>

#include "atwood/v1/grading.pb.h"
#include "client/cli/output/json.h"

namespace atwood::cli {

// " (30 deg)". An angle is mostly drawn in round degrees, which its radians hide. Empty for any
// other value.
std::string InDegrees(const v1::Quantity& value);
// "CORRECT".
std::string VerdictWord(v1::Verdict verdict);
// The LaTeX of a formula, or the notes on a table. Empty if there is neither.
std::string ReadAs(const v1::Reading& reading);
// "cause; fix", after "file:line:column: " or as much of it as there is.
std::string DiagnosticText(const v1::Diagnostic& diagnostic);

// These are Printable, in whole lines.
std::string ReadingText(const v1::Reading& reading);
std::string GradeText(const v1::Grade& grade);
// A text that is for no one student leaves out the labels of options, which hold for nobody else.
enum class Labels { kShown, kLeftOut };
std::string ProblemText(const v1::Problem& problem, Labels labels = Labels::kShown);

}  // namespace atwood::cli

#endif  // ATWOOD_CLIENT_CLI_GRADE_WORDING_H_
