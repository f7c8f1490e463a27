// Finishes a problem for its reader: fills the student's values into its texts, gives those as HTML
// too, and adds its figure.
//
// Only a value that `posed` already lists is filled in or drawn to scale, so nothing here can show
// what was withheld. The exception is the worked solution, which may use every value and key.

#ifndef ATWOOD_CORE_GRADING_PRESENTATION_PRESENTATION_H_
#define ATWOOD_CORE_GRADING_PRESENTATION_PRESENTATION_H_

#include <memory>
#include <vector>

#include "absl/types/span.h"
#include "core/grading/assignment/judge.h"
#include "core/grading/assignment/problem.h"

namespace atwood {

// In these, `posed` has the texts as they were written and the options in the file's order.
// Each gives the faults that the author should mend, but does its best in spite of them: a blank
// that cannot be filled shows its name, and a figure that cannot be drawn is left out.

// The description, the asks and the options.
std::vector<Diagnostic> PresentTexts(const Assignment& problem, Problem& posed);

std::vector<Diagnostic> PresentFigure(const Assignment& problem, absl::Span<const Setting> variant,
                                      Problem& posed);

// There is a judge for each part. This integrates the motion for each key that the solution uses.
std::vector<Diagnostic> PresentSolution(const Assignment& problem,
                                        absl::Span<const std::unique_ptr<const Judge>> judges,
                                        absl::Span<const Setting> variant, Problem& posed);

// The description of a whole sheet, which has no values to fill in.
std::vector<Diagnostic> PresentPreamble(const SourceText& description, Problem& posed);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_PRESENTATION_PRESENTATION_H_
