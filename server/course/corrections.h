// Tells a correction of an assignment from another assignment that is given the same id.

#ifndef ATWOOD_SERVER_COURSE_CORRECTIONS_H_
#define ATWOOD_SERVER_COURSE_CORRECTIONS_H_

#include <optional>
#include <string>

#include "core/grading/assignment/sheet.h"

namespace atwood::server::course_internal {

// Why `next` seems to be another assignment than `last`, as a clause such as "its model is of
// another system". Unset for a correction, which keeps the coordinates and at least half of the
// questions, and changes at most one of these: the titles and descriptions, the model's formulas,
// the values, or which questions are asked. Of a sheet, at least half of the problems must be
// corrections in that sense, with the same names. It errs towards giving a reason, since an
// instructor can overrule one, but would not notice a replacement.
std::optional<std::string> WhyNotACorrection(const Sheet& last, const Sheet& next);

// Whether both have a part of this name, and it is the same question. Its wording or its key may
// have been mended, but not both.
bool KeepsQuestion(const Sheet& last, const Sheet& next, const std::string& part);

}  // namespace atwood::server::course_internal

#endif  // ATWOOD_SERVER_COURSE_CORRECTIONS_H_
