// Any text gets a verdict from each kind of typed part, with a reason for a loss of marks.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/match.h"
#include "core/grading/grader.h"
#include "tests/fuzz/require.h"

namespace atwood {
namespace {

constexpr char kAssignment[] = R"(
model:
  parameters: {m: 1 kg, M: 3 kg, g: 2 m/s^2, l_0: 1 m, unspoken: 1 N}
  coordinates: [r, theta]
  define: {y: -r*cos(theta)}
  kinetic: (M + m)*r'^2/2 + m*r^2*theta'^2/2
  potential: M*g*r + m*g*y + unspoken*r
  initial: {r: 1 m, theta: 1 rad}
hide: [unspoken]
show: [y]
parts:
  lagrangian: {kind: lagrangian}
  equations: {kind: equations, follow_through: lagrangian}
  hamiltonian: {kind: hamiltonian}
  formula: {kind: formula, answer: r''}
  choice: {kind: choice, options: {up: {text: It rises, when: m > M}, down: {text: It falls, when: m <= M}}}
  condition: {kind: condition, answer: M > m and r' > 0}
  mode: {kind: mode, given: {M: m, unspoken: 0 N}, about: {r: l_0, theta: 0}, mode: 2}
  invariant: {kind: invariant, besides: [energy]}
  hamilton: {kind: equations, form: hamilton}
  instant: {kind: formula, answer: r', at: 0.1 s, up_to: factor}
  series: {kind: formula, answer: r'', order: {theta: 2, theta': 2}, up_to: constant}
  relation: {kind: formula, satisfies: "bracket(r, answer) = 1 and answer' <= 0"}
  force: {kind: formula, answer: [m*g*cos(theta), -m*g*sin(theta), 0]}
  weights: {kind: number, answer: [m*g, M*g], figures: 2}
  weight: {kind: number, answer: m*g, uncertainty: m*g/50}
)";

void Try(const Judge& judge, const std::string& text) {
  const absl::StatusOr<Grade> grade = judge.Assess({text, text}, {});
  Require(grade.ok(), "no answer is a fault of the assignment", grade.status().message());
  Require(grade->verdict == Verdict::kCorrect || !grade->feedback.empty(), "a loss has a reason");
  Require(grade->reading.fault.has_value() == (grade->verdict == Verdict::kInvalid),
          "just the invalid answers have a fault");
  for (const std::string& sentence : grade->feedback) {
    RequireClearRefusal(BadInput({}, sentence));
    Require(!absl::StrContains(sentence, "unspoken") || absl::StrContains(text, "spo"),
            "a hidden name stays so", sentence);
  }
}

}  // namespace
}  // namespace atwood

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto* const grader =
      new std::shared_ptr(*atwood::Grader::Make(atwood::kAssignment, "a.yaml"));
  for (int part = 0; part < (*grader)->part_count(); ++part) {
    atwood::Try((*grader)->judge(part), std::string(data, data + size));
  }
  return 0;
}
