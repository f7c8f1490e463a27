// Long, deep and explosive answers to tests/data/grading/swinging-atwood.yaml.

#ifndef ATWOOD_TESTS_BENCH_COSTLY_ANSWERS_H_
#define ATWOOD_TESTS_BENCH_COSTLY_ANSWERS_H_

#include <functional>
#include <string>

namespace atwood {

using AnswerVisitor =
    std::function<void(const std::string& part, const std::string& name, const std::string& bytes)>;

// One at a time, since many have 20 MiB.
void ForEachCostlyAnswer(const AnswerVisitor& visit);
// The same for tests/bench/models/every-kind.yaml.
void ForEachCostlyAnswerOfOtherKinds(const AnswerVisitor& visit);

}  // namespace atwood

#endif  // ATWOOD_TESTS_BENCH_COSTLY_ANSWERS_H_
