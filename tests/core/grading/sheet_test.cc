// Sheets of several problems, and problems in which nothing moves.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "core/grading/check.h"
#include "core/grading/grader.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kSheet[] = R"(
title: Week 3
seed: spring-term
problems:
  swing:
    model:
      parameters: {m: 2 kg, l: 0.7 m, g: 9.81 m/s^2}
      coordinates: [theta]
      lagrangian: m*l^2*theta'^2/2 + m*g*l*cos(theta)
      initial: {theta: 0.3 rad}
    vary: {m: {from: 1 kg, to: 2 kg, step: 0.001 kg}}
    parts:
      L: {kind: lagrangian}
      motion: {kind: equations, follow_through: L}
      weight: {kind: number, answer: m*g, ask: Why?}
  loop:
    parameters: {m: 1.5 kg, h: 2 m, R: 0.5 m, r: 2 cm, g: 9.81 m/s^2, W: m*g}
    define: {drop: h - 2*R}
    show: [drop]
    hide: [g]
    assume: [h > 2*R]
    vary: {m: {from: 1 kg, to: 2 kg, step: 0.001 kg}}
    solution: Energy is conserved.
    parts:
      ratio: {kind: formula, answer: sqrt(drop/h)}
      moment: {kind: number, answer: m*R^2, unit: kg m^2}
      least: {kind: number, answer: drop, given: {h: 5*R/2}}
  pure:
    parts:
      half: {kind: formula, answer: cos(pi/3)}
      turn: {kind: number, answer: 2*pi, unit: "1"}
)";

std::string Says(const Grader& grader, const std::string& part, const std::string& answer,
                 const std::string& student = "") {
  return std::string(
      NameOf(OrFail(grader.Assess(OrFail(grader.FindPart(part)), student, {answer})).verdict));
}

std::string Fault(const std::string& text, const FigureFiles& files = {}) {
  return std::string(Grader::Make(text, "a.yaml", "", files).status().message());
}

std::vector<std::string> Errors(const std::string& text) {
  AssignmentCheck check(OrFail(Grader::Make(text, "a.yaml")), 8);
  while (!check.done()) check.Step();
  std::vector<std::string> errors;
  for (const Finding& each : check.findings()) {
    if (each.severity == Severity::kError)
      errors.push_back(each.part + ": " + each.diagnostic.cause);
  }
  return errors;
}

TEST(Sheet, NamesItsPartsByTheirProblems) {
  const auto grader = OrFail(Grader::Make(kSheet, "a.yaml"));
  const Problem sheet = OrFail(grader->Pose("ada"));
  EXPECT_EQ(sheet.title, "Week 3");
  EXPECT_TRUE(sheet.varies);
  ASSERT_EQ(sheet.problems.size(), 3);
  ASSERT_EQ(sheet.parts.size(), 8);
  EXPECT_EQ(sheet.parts[1].follow_through, "swing.L");
  EXPECT_EQ(sheet.parts[2].ask, "Why?");
  EXPECT_EQ(sheet.problems[1].parts[0].name, "loop.ratio");
  EXPECT_THAT(grader->FindPart("ratio").status().message(), HasSubstr("`loop.ratio`"));
  const Grade grade = OrFail(grader->Assess(
      1, "ada", {"l theta'' = g sin(theta)", "m l^2 theta'^2/2 - m g l cos(theta)"}));
  EXPECT_TRUE(grade.followed_through);
  EXPECT_THAT(Errors(kSheet), IsEmpty());
}

// The indices are those of the manual's Python, for the names `swing.m` and `loop.m`.
TEST(Sheet, DrawsEachProblemOnItsOwn) {
  const auto grader = OrFail(Grader::Make(kSheet, "a.yaml"));
  const Problem sheet = OrFail(grader->Pose("ada"));
  const double first = sheet.problems[0].parameters[0].value;
  const double second = sheet.problems[1].parameters[0].value;
  EXPECT_DOUBLE_EQ(first, 1 + 445 * 0.001);
  EXPECT_DOUBLE_EQ(second, 1 + 909 * 0.001);
  EXPECT_EQ(Says(*grader, "swing.weight", absl::StrCat(first * 9.81), "ada"), "correct");
  EXPECT_EQ(Says(*grader, "loop.moment", absl::StrCat(second / 4), "ada"), "correct");
  EXPECT_EQ(Says(*grader, "loop.moment", absl::StrCat(first / 4), "ada"), "incorrect");
}

TEST(Sheet, GradesProblemsWithNoMotion) {
  const auto grader = OrFail(Grader::Make(kSheet, "a.yaml"));
  EXPECT_EQ(Says(*grader, "loop.ratio", "sqrt(1 - 2 R/h)"), "correct");
  EXPECT_EQ(Says(*grader, "loop.ratio", "sqrt(abs(drop)/h)"), "correct");
  EXPECT_EQ(Says(*grader, "loop.ratio", "sqrt(1 - R/h)"), "incorrect");
  EXPECT_EQ(Says(*grader, "loop.least", "25 cm"), "correct");
  EXPECT_EQ(Says(*grader, "loop.least", "1 m"), "incorrect");
  EXPECT_EQ(Says(*grader, "pure.half", "1/2"), "correct");
  EXPECT_EQ(Says(*grader, "pure.half", "0.51"), "incorrect");
  EXPECT_EQ(Says(*grader, "pure.turn", "6.28"), "correct");
  const Grade length = OrFail(grader->Assess(OrFail(grader->FindPart("loop.ratio")), "", {"drop"}));
  EXPECT_THAT(length.feedback, testing::Contains(HasSubstr("Your answer is in m")));
  const Problem loop = OrFail(grader->Pose("")).problems[1];
  EXPECT_THAT(loop.parts[0].names, ElementsAre("m", "h", "R", "r", "W", "drop"));
  EXPECT_EQ(loop.parameters.size(), 4) << "neither g nor the weight, which would tell it";
}

TEST(Sheet, WithholdsSolutionsUnlessAsked) {
  const auto grader = OrFail(Grader::Make(kSheet, "a.yaml"));
  EXPECT_EQ(OrFail(grader->Pose("ada")).problems[1].solution.text, "");
  EXPECT_EQ(OrFail(grader->Pose("ada", Grader::Solutions::kShown)).problems[1].solution.text,
            "Energy is conserved.");
}

TEST(Sheet, IsCheckedThroughout) {
  EXPECT_THAT(Errors(R"(
seed: s
problems:
  a: {parts: {p: {kind: formula, answer: 1/2, samples: [{answer: 1/3, verdict: correct}]}}}
  b:
    parameters: {x: 2}
    vary: {x: {from: -1, to: 3}}
    figure: {file: b.svg, alt: A line}
    parts: {p: {kind: number, answer: sqrt(x), unit: "1"}}
)"),
              ElementsAre(HasSubstr("`b.svg` did not come"), HasSubstr("a.p: the sample"),
                          HasSubstr("b.p: `answer` is not a finite")));
}

TEST(Sheet, ReadsQuestionMarksInBraces) {
  for (const std::string ask : {"Why?", "Why ? And how ?", "?", "?x", "a - ? b"}) {
    const std::string text = absl::StrCat("parts: {p: {ask: ", ask, ", kind: number, answer: 1}}");
    EXPECT_EQ(OrFail(ReadAssignment(text, "a.yaml")).parts[0].ask.text, ask);
  }
  EXPECT_EQ(Fault("? parts\n: {? p : {kind: number, answer: 1}}"), "");
}

TEST(Sheet, KeepsLatexInDoubleQuotes) {
  const std::string maths = R"($\nu$, $\theta + \alpha = \frac{\rho}{\beta} \neq \vec\eta \Phi$)";
  const std::string text =
      absl::StrCat("parts: {p: {kind: number, answer: 1, ask: \"", maths, R"(\tand\nmore"}})");
  EXPECT_EQ(OrFail(ReadAssignment(text, "a.yaml")).parts[0].ask.text, maths + "\tand\nmore");
}

TEST(Sheet, SaysWhatToWrite) {
  const std::string parts = "parts: {p: {kind: number, answer: 1}}";
  const auto asking = [](const std::string& ask) {
    return absl::StrCat("parts: {p: {kind: number, answer: 1, ask: ", ask, "}}");
  };
  for (const auto& [text, advice] : std::vector<std::pair<std::string, std::string>>{
           {asking("Find $\\frac{a}{b}$"), "put single quotes"},
           {asking("{{m}}"), "starts with `{{`"},
           {asking("\"Find $\\omega$\""), "single quotes round a text with LaTeX"},
           {asking("*Why*"), "starts with `*`"},
           {"parts: {p: {kind: lagrangian}}", "there is no `model`"},
           {"parts: {p: {kind: number, answer: 1, at: 2 s}}", "there is no `model`"},
           {"parts: {p: {kind: number, answer: 2*t}}", "`t` has no value"},
           {"parameters: {m: 2 kg, R: 3 cm}\nparts: {p: {kind: number, answer: m*R, unit: kg m^2}}",
            "correct one of them"},
           {"model: pendulum\nparameters: {a: 1}\n" + parts, "beside `model`"},
           {absl::StrCat("problems: {a: {", parts, "}}\n", parts), "belongs to a problem"},
           {"problems: {a.b: {" + parts + "}}", "cannot hold `.`"},
           {"problems: {a: {title: T}}", "the problem `a` has no `parts`"},
           {"problems: {a: {description: One, two, " + parts + "}}", "a comma ends"},
           {"problems: [a]", "`problems` must hold"},
           {"problems: {}", "has no `problems`"},
           {"figure: a.svg\n" + parts, "needs `alt`"},
           {"figure: {file: a.jpg, alt: A}\n" + parts, ".png or .svg"},
           {"figure: {file: ../a.png, alt: A}\n" + parts, "in the sheet's folder"},
           {"figure: {file: /a.png, alt: A}\n" + parts, "in the sheet's folder"}}) {
    EXPECT_THAT(Fault(text), HasSubstr(advice)) << text;
  }
  EXPECT_THAT(
      Fault("figure: a.png\nalt: A\n" + parts, {{"a.png", std::string(kMaxFigureBytes + 1, 'x')}}),
      HasSubstr("too large"));
  std::string many = "problems:\n";
  for (int i = 0; i <= kMaxProblems; ++i) absl::StrAppend(&many, "  p", i, ": {", parts, "}\n");
  EXPECT_THAT(Fault(many), HasSubstr("at most 64 problems"));
}

TEST(StillProblem, ShowsNoComponentOfAKeyAndNoUncertainty) {
  const auto grader = OrFail(Grader::Make(R"(
parameters: {m: 2 kg, g: 9.81 m/s^2, a: 25 deg, dm: 0.1 kg, Fx: m*g*sin(a), Fy: m*g*cos(a), dW: dm*g}
parts:
  force: {kind: number, answer: [Fx, Fy], unit: N}
  weight: {kind: number, answer: m*g, uncertainty: dW}
)",
                                          "a.yaml"));
  std::vector<std::string> shown;
  const Problem problem = OrFail(grader->Pose("ada"));
  shown.reserve(problem.parameters.size());
  for (const Quantity& each : problem.parameters) shown.push_back(each.name);
  EXPECT_THAT(shown, ElementsAre("m", "g", "a", "dm"));
}

TEST(StillProblem, AFreeConstantNeedsVariables) {
  const std::string head = "parameters: {k: 2 N/m, x: 0.1 m, a: 1 m, b: 2*a}\nparts:\n";
  const auto grader = OrFail(Grader::Make(head + R"(
  named: {kind: formula, answer: k*x^2/2, up_to: {constant: [x]}}
  series: {kind: formula, answer: k*a*sqrt(a^2 + x^2), order: {x: 2}, up_to: constant}
)",
                                          "a.yaml"));
  for (const char* part : {"named", "series"}) {
    for (const char* right : {"k x^2/2", "k (x^2 - b^2)/2", "k x^2/2 + C"}) {
      EXPECT_EQ(Says(*grader, part, right), "correct") << part << right;
    }
    for (const char* wrong : {"0", "k x^2", "k x^2/2 + k a x"}) {
      EXPECT_EQ(Says(*grader, part, wrong), "incorrect") << part << wrong;
    }
  }
  EXPECT_THAT(Fault(head + "  p: {kind: formula, answer: k*x^2, up_to: constant}"),
              HasSubstr("up_to: {constant: [r]}"));
  EXPECT_THAT(Fault(head + "  p: {kind: formula, answer: k*b^2, up_to: {constant: [b]}}"),
              HasSubstr("cannot vary"));
}

TEST(StillProblem, AComputedParameterDoesNotAnswerForItself) {
  const auto grader = OrFail(Grader::Make(R"(
parameters: {R: 40 cm, h: 1.3 m, hc: 5*R/2}
parts:
  least: {kind: formula, answer: hc}
  loops: {kind: condition, answer: h > hc}
  spare: {kind: formula, answer: h - hc}
)",
                                          "a.yaml"));
  EXPECT_EQ(Says(*grader, "least", "hc"), "invalid");
  EXPECT_EQ(Says(*grader, "least", "5R/2"), "correct");
  EXPECT_EQ(Says(*grader, "loops", "h > hc"), "invalid");
  EXPECT_EQ(Says(*grader, "loops", "h > 5R/2"), "correct");
  EXPECT_EQ(Says(*grader, "spare", "h - hc"), "correct");
}

}  // namespace
}  // namespace atwood
