// Sheets on the command line: their text, their figure files, and a class's answers.

#include <filesystem>
#include <string>

#include "absl/strings/str_cat.h"
#include "client/cli/terminal/plain_maths.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "tests/harness/assignments.h"
#include "tests/harness/files.h"
#include "tests/harness/five_problems.h"
#include "tests/harness/process.h"
#include "tests/harness/test_server.h"

namespace atwood::harness {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr char kSheet[] = R"yaml(title: Rolling
problems:
  race:
    description: The slope has the angle $\alpha$, and $I = \frac{2}{5} m a^2$.
    figure: {file: "my figures/race.svg", alt: A <slope>}
    solution: The least inertia wins.
    parts:
      winner: {kind: choice, options: {hoop: A hoop, ball: 'A ball, $\mu > 0$'}, answer: ball}
  sum:
    parts: {half: {kind: formula, answer: 1/2}}
)yaml";
constexpr char kFigure[] =
    R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><path d="M0 0L9 9"/></svg>)";

class CliSheet : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(folder.path() + "/week/my figures");
    sheet = folder.Write("week/sheet.yaml", kSheet);
    figure = folder.Write("week/my figures/race.svg", kFigure);
  }
  Ended Shell(const std::string& command) const {
    const std::string bin = fs::path(ATWOOD_CLI).parent_path();
    return Process("/bin/sh", {"-ec", "PATH=$ATWOOD_BIN:$PATH; " + command},
                   {.environment = {"ATWOOD_BIN=" + bin, "DEPLOY=" ATWOOD_SOURCE_DIR "/deploy",
                                    "AUTOGRADER_ROOT=.", "GRADE_ROOT=."},
                    .directory = folder.path()})
        .Wait();
  }
  Json Results() const { return Json::parse(ReadFile(folder.path() + "/results/results.json")); }

  ScratchDirectory folder;
  std::string sheet, figure;
};

TEST(PlainMaths, ReadsAsTheLatexDoes) {
  EXPECT_EQ(cli::PlainMaths(R"(\frac{m \dot\theta^2}{2})"), "(m θ'^2)/2");
  EXPECT_EQ(cli::PlainMaths(R"(\tfrac12 m v_0^2 - \frac{a}{b + c})"), "1/2 · m v_0^2 - a/(b + c)");
  EXPECT_EQ(cli::PlainMaths(R"(g\sin\alpha \le \sqrt{2gh}\,\mathrm{m})"), "g sin α ≤ √(2gh) m");
  EXPECT_EQ(cli::PlainMaths(R"(e^{-\gamma t}, 30^\circ, \sqrt[3]{x})"), "e^(-γ t), 30°, (x)^(1/3)");
  EXPECT_EQ(cli::WithPlainMaths(R"(For $\mu$, \$1, $$x^2$$: $5 or $6)"),
            "For μ, $1, x^2: $5 or $6");
}

TEST_F(CliSheet, ShowsLabelsOnlyToOneStudent) {
  const std::string shared = Atwood({"problem", sheet}).out;
  EXPECT_THAT(shared, AllOf(HasSubstr("== race =="), HasSubstr("angle α, and I = 2/5 · m a^2."),
                            HasSubstr("Figure: A <slope>"), HasSubstr("- A ball, μ > 0"),
                            HasSubstr("sum.half"), Not(HasSubstr("inertia"))));
  const std::string own = Atwood({"problem", sheet, "--student", "ada"}).out;
  const std::string label = own.substr(own.find(") A ball") - 1, 1);
  EXPECT_THAT(
      Atwood({"grade", sheet, "--student", "ada", "--part", "race.winner", "--answer", label}).out,
      testing::StartsWith("CORRECT"));
}

TEST_F(CliSheet, SendsFiguresFromTheSheetsFolderOnly) {
  EXPECT_EQ(Atwood({"check", sheet, "--copy-to", folder.path() + "/copy"}).exit_code, 0);
  EXPECT_EQ(ReadFile(folder.path() + "/copy/my figures/race.svg"), kFigure);
  fs::remove(figure);
  EXPECT_THAT(Atwood({"check", sheet}).out, HasSubstr("race.svg` did not come"));
  fs::create_symlink(folder.Write("private.svg", kFigure), figure);
  const Ended linked = Atwood({"problem", sheet});
  EXPECT_EQ(linked.exit_code, 2);
  EXPECT_THAT(linked.err, HasSubstr("leads out of the sheet's folder"));
}

TEST_F(CliSheet, GradesAClassByTheWholeNamesOfParts) {
  const std::string table =
      folder.Write("class.csv", "student,race.winner,Sum half\nada,ball,0.5\nbo,A hoop,1/2\n");
  EXPECT_EQ(Atwood({"grade", sheet, "--class", table, "--format", "gradebook"}).out,
            "student,race.winner,sum.half,total,max_total\nada,1,1,2,2\nbo,0,1,1,2\n");
}

TEST_F(CliSheet, GradescopeShowsOptionsMathsAndFigures) {
  const Ended ended = Shell(R"("$DEPLOY/gradescope/make-autograder.sh" week/sheet.yaml a.zip
      python3 -m zipfile --extract a.zip source
      sh source/setup.sh
      mkdir -p submission/sum
      echo ball > submission/race.winner.txt
      echo 1/2 > submission/sum/half.txt
      echo '{"users": [{"email": "ada@x.edu"}]}' > submission_metadata.json
      sh source/run_autograder)");
  ASSERT_EQ(ended.exit_code, 0) << ended.err;
  const Json results = Results();
  EXPECT_EQ(results["output_format"], "html");
  EXPECT_THAT(results["output"].get<std::string>(),
              AllOf(HasSubstr(") A ball, μ &gt; 0"), HasSubstr("src=\"data:image/svg+xml;base64,"),
                    Not(HasSubstr("<slope>")), Not(HasSubstr("inertia"))));
  for (const Json& test : results["tests"]) {
    EXPECT_EQ(test["score"], 1) << test;
    EXPECT_THAT(test["output"].get<std::string>(), Not(HasSubstr("\\")));
  }
}

TEST_F(CliSheet, PrairieLearnGradesTheLabelsThatItShowed) {
  const Ended made = Shell(R"("$DEPLOY/prairielearn/make-question.sh" week/sheet.yaml q image 5
      cp -r q/tests tests
      mkdir data
      cd q
      python3 -B -c 'import json, server
data = {"params": {}, "options": {"question_path": "."}}
server.generate(data)
print(json.dumps(data))')");
  ASSERT_EQ(made.exit_code, 0) << made.err;
  Json data = Json::parse(made.out);
  EXPECT_THAT(made.out, Not(HasSubstr("inertia")));
  const Json race = data["params"]["problems"][0];
  EXPECT_THAT(race["description"].get<std::string>(), HasSubstr(R"(\(\alpha\))"));
  EXPECT_THAT(race["figure"]["source"].get<std::string>(), HasSubstr("data:image/svg+xml;base64,"));
  for (const Json& option : race["parts"][0]["choices"]) {
    data["submitted_answers"] = {{"race.winner", option["label"]}, {"sum.half", "1/2"}};
    folder.Write("data/data.json", data.dump());
    ASSERT_EQ(Shell("tests/grade.sh").exit_code, 0);
    const bool is_ball = option["html"].get<std::string>().find("ball") != std::string::npos;
    EXPECT_EQ(Results()["score"], is_ball ? 1 : 0.5);
  }
}

TEST(FiveProblems, EachStudentsClosedFormsAreCorrect) {
  const TestServer server;
  auto request = RequestOn<v1::GradeClassRequest>(kFiveProblems);
  for (int i = 0; i < 8; ++i) SolveFiveProblems(server.Connect(), absl::StrCat("s", i), request);
  const ClassResults all = GradeAll(server.Connect(), request);
  ASSERT_EQ(all.results.size(), 8 * 14) << all.status;
  for (const v1::SubmissionResult& result : all.results) {
    EXPECT_EQ(result.grade().verdict(), v1::VERDICT_CORRECT)
        << request.submissions(result.index()).part() << ": " << result.DebugString();
  }
}

}  // namespace
}  // namespace atwood::harness
