// The judge of one entry of a vector of formulas. That of any other symbolic part is made by
// NewSymbolicJudge.

#ifndef ATWOOD_CORE_GRADING_SYMBOLIC_SYMBOLIC_JUDGE_H_
#define ATWOOD_CORE_GRADING_SYMBOLIC_SYMBOLIC_JUDGE_H_

#include "core/grading/assignment/judge.h"
#include "core/grading/symbolic/reading/answer_reader.h"

namespace atwood {

// It is given the whole vector, and compares `entry` of that with `part.answer`.
MadeJudge NewEntryJudge(const Assignment& assignment, const Part& part, Setup setup,
                        VectorEntry entry);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_SYMBOLIC_SYMBOLIC_JUDGE_H_
