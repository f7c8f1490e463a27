// Judges a number whose part has `figures` or `uncertainty`, and so asks how well it is known.

#ifndef ATWOOD_CORE_GRADING_NUMBER_PRECISION_JUDGE_H_
#define ATWOOD_CORE_GRADING_NUMBER_PRECISION_JUDGE_H_

#include <memory>

#include "core/grading/assignment/judge.h"
#include "core/grading/number/number_measure.h"

namespace atwood::number_internal {

// `plain` judges the value as if the part had neither key. `formula` is part.answer, read into
// `setup`.
MadeJudge NewPrecisionJudge(const Part& part, Setup setup, Expr formula, Measure measure,
                            std::unique_ptr<const Judge> plain);

}  // namespace atwood::number_internal

#endif  // ATWOOD_CORE_GRADING_NUMBER_PRECISION_JUDGE_H_
