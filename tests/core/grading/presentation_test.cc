#include <memory>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "core/grading/check.h"
#include "core/grading/grader.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace atwood {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

Problem Posed(const std::string& text, absl::string_view student = "",
              Grader::Solutions solutions = Grader::Solutions::kWithheld) {
  const auto grader = Grader::Make(text, "a.yaml");
  const auto problem = grader.ok() ? (*grader)->Pose(student, solutions) : grader.status();
  EXPECT_TRUE(problem.ok()) << problem.status();
  return problem.value_or(Problem{.parts = {{}, {}, {}}, .figure = Problem::Figure()});
}

// Each as "line: cause".
std::vector<std::string> Errors(const std::string& text) {
  const auto grader = Grader::Make(text, "a.yaml");
  if (!grader.ok()) return {std::string(grader.status().message())};
  AssignmentCheck check(*grader, 0);
  while (!check.done()) check.Step();
  std::vector<std::string> errors;
  for (const Finding& finding : check.findings()) {
    if (finding.severity != Severity::kError) continue;
    errors.push_back(absl::StrCat(finding.diagnostic.place.line, ": ", finding.diagnostic.cause));
  }
  return errors;
}

constexpr char kSlope[] = R"(
description: '{{m}}, {{R}}, {{α}}, {{I}}, {{mu}}, {{w}}; $\frac{{m}}{2} = {{alpha}} + {{R}}^2 {{I}}$'
parameters: {m: 0.20 kg, R: 2.5 cm, alpha: 30 deg, I: 1.8e-6 kg*m^2, mu: 0.3, g: 9.8 m/s^2, w: m*g/3}
seed: s
vary: {R: {from: 2.1 cm, to: 2.9 cm, step: 0.1 cm}, alpha: {from: 21 deg, to: 29 deg, step: 1 deg}}
parts:
  pull: {kind: number, answer: m*g*sin(alpha), given: {m: 500 g}, ask: 'With {{m}} at {{g}}'}
  width: {kind: number, answer: 2*R, unit: mm}
  pick: {kind: choice, options: {a: '{{m}}', b: <i>}, answer: a}
solution: '{{pull}} and {{width}}'
)";

TEST(Presentation, FillsInValuesAsTheirAuthorWroteThem) {
  const Problem problem = Posed(kSlope);
  EXPECT_EQ(
      problem.description,
      R"(0.20 kg, 2.5 cm, 30°, 1.8×10⁻⁶ kg m², 0.3, 0.65333 N; $\frac{{m}}{2} = )"
      R"({30\mathrm{{}^\circ }} + (2.5\mathrm{\,cm})^2 {1.8\times 10^{-6}\mathrm{\,kg\,m^{2}}}$)");
  EXPECT_EQ(problem.parts[0].ask_html, "<p>With 500 g at 9.8 m/s²</p>\n");
  ASSERT_EQ(problem.parts[2].options.size(), 2);
  EXPECT_EQ(problem.parts[2].options[0].prose.text, "0.20 kg");
  EXPECT_EQ(problem.parts[2].options[1].prose.html, "<p>&lt;i&gt;</p>\n");
  EXPECT_EQ(problem.solution.text + problem.solution.html, "");
  EXPECT_EQ(Posed(kSlope, "", Grader::Solutions::kShown).solution.html,
            "<p>2.450 N and 50.00 mm</p>\n");
  EXPECT_THAT(Errors(kSlope), IsEmpty());
}

TEST(Presentation, EachStudentReadsTheirOwnValuesAndKeys) {
  for (const char* student : {"ada", "bo", "cy", "di"}) {
    const Problem problem = Posed(kSlope, student, Grader::Solutions::kShown);
    ASSERT_GT(problem.parameters.size(), 2);
    const double radius = problem.parameters[1].value, angle = problem.parameters[2].value;
    EXPECT_THAT(problem.description,
                HasSubstr(absl::StrFormat("%.1f cm, %.0f°", 100 * radius, angle * 57.29578)));
    EXPECT_THAT(problem.solution.text, HasSubstr(absl::StrFormat("%.2f mm", 2000 * radius)));
  }
}

constexpr char kSecret[] = R"(description: |
  The rod is {{l}} long,
  which is half of {{span}}, {{nonsense}} and {{height}}.
model:
  parameters: {m: 1 kg, l: LENGTH m, span: 2*l, d: 40 cm, g: 9.8 m/s^2}
  coordinates: [theta]
  particles: {bob: {mass: m, position: [l*sin(theta), -l*cos(theta)]}}
  gravity: [0, -g]
  initial: {theta: 30 deg}
  drawing:
    roof: {kind: surface, through: [[span, 0], [-d, 0]]}
    rod: {kind: rod, through: [[0, 0], bob]}
figure: drawing
hide: [l]
parts:
  height: {kind: number, answer: 3*d, ask: 'Is it {{l}}?'}
  pick: {kind: choice, options: {a: '${{l}}$', b: '{{span}}'}, answer: a}
solution: '{{l}}'
)";

std::string WithLength(absl::string_view length) {
  return absl::StrReplaceAll(kSecret, {{"LENGTH", length}});
}

std::string AllShown(const Problem& problem) {
  std::string all =
      absl::StrCat(problem.description, problem.description_html, problem.solution.text,
                   problem.figure.value().content, problem.figure.value().alt);
  for (const Problem::Question& part : problem.parts) {
    absl::StrAppend(&all, part.ask, part.ask_html);
    for (const Problem::Option& option : part.options)
      absl::StrAppend(&all, option.prose.text, option.prose.html);
  }
  return all;
}

TEST(Presentation, NothingThatAStudentSeesDependsOnAHiddenValue) {
  const std::string shown = AllShown(Posed(WithLength("0.731")));
  EXPECT_THAT(shown, HasSubstr("the length l"));
  EXPECT_EQ(shown, AllShown(Posed(WithLength("4.219"))));
  const std::string varied = WithLength("1") + "seed: s\nvary: {l: {from: 1 m, to: 9 m}}";
  for (const char* student : {"ada", "bo"}) {
    EXPECT_EQ(Posed(varied, student).figure->content, Posed(WithLength("0.731")).figure->content);
  }
  EXPECT_EQ(Posed(WithLength("0.731"), "", Grader::Solutions::kShown).solution.text, "0.731 m");
}

TEST(Presentation, TheCheckNamesEachBlankThatCannotBeFilled) {
  EXPECT_THAT(
      Errors(WithLength("0.731")),
      ElementsAre(HasSubstr("2: the value of `l` cannot be shown to students, since it is hidden"),
                  HasSubstr("3: the value of `span` cannot be shown"),
                  HasSubstr("3: there is no value `nonsense`"), HasSubstr("3: `height` is a part"),
                  HasSubstr("16: the value of `l`"), HasSubstr("17: the value of `l`"),
                  HasSubstr("17: the value of `span`")));
}

constexpr char kPart[] = "\nparts: {a: {kind: number, answer: 7}}";

TEST(Presentation, AProblemWithNoMotionHasADrawingOfItsOwn) {
  const std::string loop = absl::StrCat(R"(parameters: {h: 2 m, R: 0.5 m, v: 1 m/s}
hide: [h]
drawing:
  ramp: {kind: surface, through: [[-4*R, h], [-R, 0], [2*R, 0]]}
  loop: {kind: curve, at: [R*sin(s), R - R*cos(s)], along: s, from: 0, to: 2*pi})",
                                        kPart, "\nfigure: ");
  EXPECT_THAT(Posed(loop + "drawing").figure->alt, HasSubstr("the distance h and the radius R"));
  EXPECT_NE(Posed(loop + "{at: {h: 3*R}}").figure->content,
            Posed(loop + "drawing").figure->content);
  EXPECT_THAT(Posed(loop + "{labels: [R]}").figure->alt, Not(HasSubstr("distance")));
  EXPECT_EQ(Posed(loop + "{alt: A loop}").figure->alt, "A loop");
  EXPECT_THAT(Errors(loop + "{labels: [R, v]}"),
              ElementsAre("7: nothing in the drawing has the size `v`"));
  EXPECT_THAT(Errors(absl::StrCat("figure: drawing", kPart)),
              ElementsAre(HasSubstr("nothing to draw")));
}

TEST(Presentation, AnSvgInTheSheetIsCleanedOrRefused) {
  const auto sheet = [](absl::string_view inside) {
    return absl::StrCat("figure: {alt: A dot, svg: '<svg>", inside, "</svg>'}", kPart);
  };
  const Problem::Figure figure = *Posed(sheet("<!-- 7 --><circle r=\"1\"/>")).figure;
  EXPECT_EQ(figure.media_type, "image/svg+xml");
  EXPECT_THAT(figure.content, HasSubstr("><circle r=\"1\"></circle></svg>"));
  EXPECT_THAT(figure.content, Not(HasSubstr("7")));
  EXPECT_THAT(Errors(sheet("<script/>")), ElementsAre(HasSubstr("a.yaml:1:")));
  EXPECT_FALSE(Grader::Make(absl::StrCat("figure: {file: a.svg, alt: A}", kPart), "a.yaml", "",
                            {{"a.svg", "<svg onload='f()'/>"}})
                   .ok());
}

}  // namespace
}  // namespace atwood
