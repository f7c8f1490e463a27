#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "core/grading/check.h"
#include "core/grading/grader.h"
#include "tests/core/harness.h"

namespace atwood {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr char kRace[] = "options: {hoop: A hoop, disc: A disc, ball: 'A ball, solid'}";
constexpr char kLoop[] = R"(
parameters: {h: 2 m, R: 0.3 m}
seed: s
vary: {h: {from: 0.45 m, to: 1.05 m, step: 0.1 m}}
)";

class Choice {
 public:
  explicit Choice(const std::string& keys, const std::string& more = "")
      : grader_(Grader::Make(absl::StrCat("parts: {p: {kind: choice, ", keys, "}}\n", more),
                             "a.yaml")) {}

  Grade Assess(const std::string& answer, const std::string& student = "") const {
    return OrFail(OrFail(grader_)->Assess(0, student, {answer}));
  }
  std::string Says(const std::string& answer, const std::string& student = "") const {
    return std::string(NameOf(Assess(answer, student).verdict));
  }
  Problem Pose(const std::string& student) const { return OrFail(OrFail(grader_)->Pose(student)); }
  // The fault of the file, or else what the check finds.
  std::string Findings() const {
    if (!grader_.ok()) return std::string(grader_.status().message());
    AssignmentCheck check(*grader_, kDefaultCheckedVariants);
    while (!check.done()) check.Step();
    std::string all;
    for (const Finding& each : check.findings()) {
      absl::StrAppend(&all, each.severity == Severity::kError ? "error: " : "warning: ",
                      each.diagnostic.cause, "\n");
    }
    return all;
  }

 private:
  const absl::StatusOr<std::shared_ptr<const Grader>> grader_;
};

TEST(Choice, TakesAKeyATextOrALabel) {
  const Choice race(absl::StrCat(kRace, ", answer: ball"));
  for (const char* right : {"ball", " Ball ", "A ball, solid", "a ball,  solid.", "C", "(c)",
                            "C. A ball, solid", "[ball]"}) {
    EXPECT_EQ(race.Says(right), "correct") << right;
  }
  for (const char* wrong : {"hoop", "A", "A hoop", "ball, disc", "A B C"}) {
    EXPECT_EQ(race.Says(wrong), "incorrect") << wrong;
  }
  for (const char* unreadable : {"", "D", "bal", "none", "A sphere", "A ball", "\xff"}) {
    EXPECT_EQ(race.Says(unreadable), "invalid") << unreadable;
  }
  EXPECT_THAT(race.Assess("bal").feedback[0], Not(HasSubstr("ball")));
  EXPECT_EQ(race.Findings(), "");
}

TEST(Choice, NeedsTheWholeSet) {
  const Choice race(absl::StrCat(kRace, ", answer: [hoop, disc]"));
  EXPECT_TRUE(race.Pose("ada").parts[0].several);
  for (const char* right : {"hoop, disc", "[disc, hoop]", "B and A", "a b", "A, and B",
                            "hoop and disc", "A hoop\nA disc"}) {
    EXPECT_EQ(race.Says(right), "correct") << right;
  }
  for (const char* wrong : {"hoop", "A, B, C", "none"}) EXPECT_EQ(race.Says(wrong), "incorrect");
}

TEST(Choice, ShufflesEvenlyAndGradesWhatEachStudentSaw) {
  for (const char* options : {"{a: One, b: Two, c: Three}", "{c: Three, 1: One, x: Two}"}) {
    const Choice choice(absl::StrCat("answer: c, options: ", options));
    std::map<std::string, int> orders;
    for (int i = 0; i < 300; ++i) {
      const std::string student = absl::StrCat("s", i);
      const Problem problem = choice.Pose(student);
      std::string order;
      for (const Problem::Option& option : problem.parts[0].options) {
        order += option.prose.text;
        EXPECT_EQ(choice.Says(option.label, student) == "correct", option.prose.text == "Three");
      }
      ++orders[order];
      EXPECT_EQ(choice.Says("c", student), "correct");
    }
    EXPECT_EQ(orders.size(), 6);
    for (const auto& [order, count] : orders) EXPECT_NEAR(count, 50, 25) << order;
  }
}

TEST(Choice, LetsNoStudentGuessAKey) {
  const Choice told("options: {right: It falls, wrong: It rises}, answer: right");
  EXPECT_EQ(told.Says("right", "ada"), "invalid");
  EXPECT_EQ(told.Says("It falls", "ada"), "correct");
  EXPECT_EQ(told.Says("right"), "correct");
  EXPECT_THAT(told.Findings(), HasSubstr("could be guessed"));
  const Choice sides("options: {right: East, left: West}, answer: right");
  EXPECT_EQ(sides.Says("right", "ada"), "correct");
}

TEST(Choice, FollowsEachStudentsValues) {
  const Choice loop(
      "options: {stays: {text: Stays, when: h >= 5*R/2}, falls: {text: Falls, when: 60 cm < h < "
      "5*R/2, feedback: Think of the top.}, back: {text: Back, when: h <= 2*R and h > 0 or h < 0}}",
      kLoop);
  EXPECT_EQ(loop.Findings(), "");
  for (int i = 0; i < 40; ++i) {
    const std::string student = absl::StrCat("s", i);
    const double h = loop.Pose(student).parameters[0].value;
    const std::string right = h > 0.7 ? "stays" : h > 0.6 ? "falls" : "back";
    for (const char* key : {"stays", "falls", "back"}) {
      EXPECT_EQ(loop.Says(key, student) == "correct", key == right) << h;
    }
  }
  EXPECT_THAT(absl::StrJoin(loop.Assess("falls").feedback, " "), HasSubstr("Think of the top."));
}

TEST(Choice, ComparesTheMotionAtAnInstant) {
  const Choice swing(
      "at: 1 s, options: {far: {text: Far side, when: theta < 0}, near: {text: Near side, when: "
      "theta > 0}}",
      "model: {parameters: {w: 3 1/s}, coordinates: [theta], initial: {theta: 1}, lagrangian: "
      "theta'^2/2 - w^2*theta^2/2}");
  EXPECT_EQ(swing.Says("far"), "correct");
  EXPECT_EQ(swing.Says("near"), "incorrect");
  EXPECT_EQ(swing.Findings(), "");
}

TEST(Choice, IsCheckedForGapsAndOverlaps) {
  const auto with = [](const std::string& high, const std::string& low, const std::string& more) {
    return Choice(absl::StrCat("options: {hi: {text: High, when: ", high,
                               "}, lo: {text: Low, when: ", low, "}}", more),
                  kLoop);
  };
  EXPECT_THAT(with("h > 3*R", "h < 2*R", "").Findings(), HasSubstr("error: no option is right"));
  EXPECT_THAT(with("h > 2*R", "h < 3*R", ", several: false").Findings(),
              HasSubstr("error: students pick one option"));
  EXPECT_THAT(with("h > 2*R", "h < 3*R", "").Findings(), HasSubstr("warning: several options"));
  EXPECT_EQ(with("h > 2*R", "h < 3*R", ", several: true").Findings(), "");
  EXPECT_THAT(with("h > 5*R/2", "h < 5*R/2", "").Findings(),
              AllOf(HasSubstr("on the boundary"), Not(HasSubstr("error"))));
  EXPECT_THAT(with("h", "h < R", "").Findings(), HasSubstr("needs a comparison"));
  EXPECT_THAT(with("h > 2 s", "h < R", "").Findings(), HasSubstr("one side is in m"));
}

TEST(Choice, SaysWhatToWrite) {
  EXPECT_THAT(Choice(kRace).Findings(), HasSubstr("needs `answer`"));
  EXPECT_THAT(Choice(absl::StrCat(kRace, ", answer: bal")).Findings(), HasSubstr("`ball`"));
  EXPECT_THAT(Choice("options: [a, b], answer: a").Findings(), HasSubstr("hoop: A hoop"));
  EXPECT_THAT(Choice("options: {a: Yes, it does, b: No}, answer: a").Findings(),
              HasSubstr("put quotes round a text with a comma"));
  EXPECT_THAT(Choice("options: {a: Yes, b: Yes}, answer: a").Findings(), HasSubstr("same text"));
}

}  // namespace
}  // namespace atwood
