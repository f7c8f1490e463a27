// Assignments and answers whose verdicts are known.

#ifndef ATWOOD_TESTS_HARNESS_ASSIGNMENTS_H_
#define ATWOOD_TESTS_HARNESS_ASSIGNMENTS_H_

#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "atwood/client/client.h"

namespace atwood::harness {

inline constexpr char kSpring[] = R"yaml(title: A spring
model:
  parameters: {m: 2 kg, k: 18 N/m}
  coordinates: [x]
  lagrangian: m*x'^2/2 - k*x^2/2
  initial: {x: 0.5 m}
seed: autumn
vary:
  k: {from: 30 N/m, to: 90 N/m, step: 0.01 N/m}
parts:
  lagrangian: {kind: lagrangian, points: 2, ask: Write the Lagrangian.}
  motion: {kind: equations, points: 3, follow_through: lagrangian, ask: Derive its equation.}
  period: {kind: number, answer: 2*pi*sqrt(m/k), unit: s, tolerance: 1e-5, ask: Find the period.}
  path: {kind: trajectory, points: 4, columns: [x], until: 2 s, ask: Upload x against t.}
)yaml";
inline constexpr double kOwnStiffness = 18;
inline constexpr char kSpringLagrangian[] = "1/2 m x'^2 - 1/2 k x^2";
inline constexpr char kSpringEquation[] = "m x'' = -k x";
// The second follows from the first.
inline constexpr char kWrongLagrangian[] = "1/2 m x'^2 - k x^2";
inline constexpr char kWrongEquation[] = "m x'' = -2 k x";

// From the closed form of the motion.
std::string SpringPeriod(double stiffness);
std::string SpringTable(double stiffness, int rows = 101);

// Its key is not real for the students whose c is negative.
inline constexpr char kFaultyForSome[] = R"yaml(model:
  parameters: {c: 4}
  coordinates: [x]
  lagrangian: x'^2/2
  initial: {x: 0}
seed: autumn
vary:
  c: {from: -3, to: 3, step: 2}
parts:
  root: {kind: number, answer: sqrt(c)}
)yaml";

// A line of answers.jsonl, in one of the folders of tests/data.
struct KnownAnswer {
  std::string assignment_path, part;
  std::string text;
  std::string path;                // Empty unless the answer is a file.
  std::set<std::string> verdicts;  // Those that it may get, as Verdict_Name gives them.
  std::string why;
};
std::vector<KnownAnswer> KnownAnswers();

template <typename Request>
Request RequestOn(const std::string& assignment) {
  Request request;
  request.mutable_assignment()->set_text(assignment);
  request.mutable_assignment()->set_file_name("test.yaml");
  return request;
}

v1::Submission& Submit(v1::GradeClassRequest& request, const std::string& student,
                       const std::string& part, const std::string& text);

// The value of one of the student's parameters.
double ParameterOf(const client::Client& client, const std::string& assignment,
                   const std::string& student, const std::string& name);

struct ClassResults {
  absl::Status status;
  std::vector<v1::SubmissionResult> results;  // In order of index.
  v1::ClassSummary summary;
};
ClassResults GradeAll(const client::Client& client, const v1::GradeClassRequest& request);

}  // namespace atwood::harness

#endif  // ATWOOD_TESTS_HARNESS_ASSIGNMENTS_H_
