// Judges a `formula` or a `number` whose `answer` is a list. Each component has a judge of the
// scalar kind, so every key of that kind applies to it.

#ifndef ATWOOD_CORE_GRADING_VECTOR_VECTOR_JUDGE_H_
#define ATWOOD_CORE_GRADING_VECTOR_VECTOR_JUDGE_H_

#include "core/grading/assignment/judge.h"

namespace atwood {

// As the makers in judge.h.
MadeJudge NewVectorJudge(const Assignment& assignment, const Part& part, const Setup& setup);

}  // namespace atwood

#endif  // ATWOOD_CORE_GRADING_VECTOR_VECTOR_JUDGE_H_
